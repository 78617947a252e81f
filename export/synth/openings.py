"""How a document starts: a cover, a statute's title, a letterhead and so on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from . import exhibits, tables, text
from .blocks import Block, Box, PageBreak, Paragraph, Placed, Space, Span, height_of
from .decoration import backdrop
from .pictures import picture
from .style import WHITE, colour
from .writer import Writer


@dataclass
class Opening:
    blocks: list[Block] = field(default_factory=list)  # across all columns
    placed: list[Placed] = field(default_factory=list)  # on the last bare page, or else on the first page
    own_pages: int = 0  # pages that the body does not share; each ends with a page break
    bare_pages: int = 0  # the first pages, which have no running lines
    notes: list[Block] = field(default_factory=list)  # a float for the foot of the first column


def _title(writer: Writer, low: float, high: float, align: str, words: str = "", label: str = "title") -> Paragraph:
    style = writer.style
    ink = style.accent if style.colourful and writer.chance(0.7) else style.body.colour
    font = writer.display(writer.rng.uniform(low, high), bold=writer.chance(0.7), colour=ink)
    words = words or writer.wording.title()
    font = font._replace(size=min(font.size, writer.width / 10))
    words = words.upper() if writer.chance(0.2) else words
    leading, after = writer.rng.uniform(1.05, 1.35), style.line * writer.rng.uniform(0.6, 2)
    return writer.line(label, words, font, align=align, leading=leading, after=after)


def _lines(writer: Writer, patterns: list[str], align: str, scale: float = 1.0) -> list[Block]:
    font, gap = writer.font(scale), writer.style.line * writer.rng.uniform(0.5, 1.3)
    texts = map(writer.wording.fill, patterns)
    return [writer.line("text", words, font, align=align, before=gap, after=gap) for words in texts]


def _logo(writer: Writer, align: str) -> Block:
    height = writer.rng.uniform(22, 55)
    return Box([picture(writer, "logo", height * writer.rng.uniform(1.2, 3.5), height, align)], 12, 12)


def cover(writer: Writer) -> Opening:
    rng, style = writer.rng, writer.style
    placed = []
    if style.colourful and writer.chance(0.5):
        placed = [backdrop(writer, colour(style.hue, rng.uniform(0.15, 0.45), 0.7))]
        writer = writer.restyled(body=writer.font(colour=WHITE), accent=WHITE)
    elif not style.paper and writer.chance(0.15):
        placed = [backdrop(writer, None)]
    align, height = rng.choice(["center", "center", "left", "left", "right"]), style.text_height
    company = ["{company}"] * writer.chance(0.4)
    blocks = [_logo(writer, align)] if writer.chance(0.5) else _lines(writer, company, align, 1.3)
    has_photo = style.colourful and height > 500 and writer.chance(0.5)
    blocks.append(Space(height * rng.uniform(0.02, 0.1 if has_photo else 0.3)))
    blocks.append(_title(writer, 1.6, 4.2 if height > 500 else 2.4, align))
    blocks += _lines(writer, ["{Words}"] * writer.chance(0.6), align, rng.uniform(1.1, 1.6))
    space = Space(height * rng.uniform(0.02, 0.2))
    blocks.append(picture(writer, "photo", writer.width, height * 0.35) if has_photo else space)
    patterns = ["{date}", "{person}", "{company}", "Version {1-9}.{0-9}", "{url}"]
    details = rng.sample(patterns, rng.randint(0, 3 if height > 500 else 1))
    return Opening([*blocks, *_lines(writer, details, align), PageBreak()], placed, own_pages=1, bare_pages=1)


def filing(writer: Writer) -> Opening:
    """The crowded cover of a report to a regulator."""
    font = writer.style.body._replace(size=writer.rng.uniform(7, 9))
    writer = writer.restyled(body=font, leading=1.15, body_left=0.0)
    wording, rng = writer.wording, writer.rng
    inset = writer.width * rng.choice([0, 0.35])
    rule = Box([], 4, 4, inset, inset, rules="t", rule=(rng.uniform(0.5, 2), writer.style.body.colour))

    def field(frame: Writer, _: int = 0) -> list[Block]:
        words = wording.fill(rng.choice(["{town}", "{street}", "{10-99}-{1000000-9999999}"]))
        value = frame.line("text", words, frame.font(bold=True), align="center", before=5)
        return [value, frame.line("text", wording.fill("({Words})"), frame.font(0.85), align="center", before=1)]

    facts = ["□  {CLAUSE}", "For the fiscal year ended {date}", "Commission file number {1-9}-{1000-9999}"]
    questions = ["Indicate by check mark whether {clause}, {clause}.   Yes □   No □"] * rng.randint(2, 6)
    company = _title(writer, 1.6, 2.8, "center", wording.phrase("company"))
    blocks: list[Block] = [
        rule,
        _title(writer, 1.3, 1.8, "center", wording.fill("{WORDS}¶{WORD} COMMISSION")),
        *_lines(writer, ["{town}"], "center"),
        _title(writer, 1.5, 2.2, "center", wording.fill("FORM {10-40}-{initial}")),
        *_lines(writer, facts, "center"),
        _logo(writer, "center") if writer.chance(0.4) else company,
        *(exhibits.side_by_side(writer, [1, 1], field, 4) for _ in range(2)),
        rule,
        *exhibits.table_part(writer.within(writer.width, 50), tables.grid, 0.0, lead_share=1.0),
        *_lines(writer, questions, "left"),
    ]
    return Opening([*blocks, PageBreak()], own_pages=1, bare_pages=1)


def divider(writer: Writer) -> Opening:
    """A nearly empty page: a part's name, perhaps with what is in it, or a line that says that the page is blank."""
    blocks: list[Block] = [Space(writer.room * writer.rng.uniform(0, 0.35))]
    if writer.chance(0.25):
        blocks += _lines(writer, [writer.rng.choice(["This page intentionally left blank", "({Words})"])], "center")
    else:
        align = writer.rng.choice(["left", "center"])
        blocks.append(_title(writer, 1.4, 3.5, align, writer.wording.label(1, 5), "section-header"))
        rest = writer.rng.choice([text.paragraph, text.bullet_list, text.short_lines])
        blocks += rest(writer.within(writer.width, writer.room / 4)) if writer.chance(0.7) else []
    return Opening([*blocks, PageBreak()], own_pages=1)


def banner(writer: Writer) -> Opening:
    """The start of a chapter, which is a section header however large it is."""
    align = writer.rng.choice(["left", "left", "center", "right"])
    blocks: list[Block] = [Space(writer.rng.uniform(0, 50))]
    if writer.kind.register != "financial" and writer.chance(0.5):
        blocks.append(_title(writer, 1.2, 2, align, writer.wording.fill("Chapter {1-20}"), "section-header"))
    blocks.append(_title(writer, 1.5, 3, align, writer.wording.heading(), "section-header"))
    rule = Box([], after=writer.style.line, rules="t" * writer.chance(0.4), rule=(1, writer.style.accent))
    return Opening([*blocks, rule])


def nameplate(writer: Writer) -> Opening:
    """The display title of a newsletter or a brochure."""
    align = writer.rng.choice(["left", "center"])
    title = _title(writer, 3.5, 7, align, writer.wording.label(1, 3))
    return Opening([title, *_lines(writer, ["{Words}"] * writer.chance(0.6), align, 1.4)])


def statute(writer: Writer) -> Opening:
    align = writer.rng.choice(["center", "center", "left"])
    blocks: list[Block] = [_logo(writer, "center")] if writer.chance(0.2) else []
    if writer.chance(0.35):
        blocks.append(_title(writer, 1.2, 1.5, align, writer.wording.fill("{year} No. {1-3000}")))
    blocks.append(_title(writer, 1.15, 1.8, align))
    forms = ["{Words}: {date}", "({words} {date})", "{Word}", "{Clause}."]
    patterns = writer.rng.sample(forms, writer.rng.randint(1, 3))
    return Opening([*blocks, *_lines(writer, patterns, align), Space(writer.style.line)])


def feature(writer: Writer) -> Opening:
    align = writer.rng.choice(["left", "left", "center"])
    standfirst, byline = _lines(writer, ["{Clause}."], align, 1.35), _lines(writer, ["By {person}"], align)
    blocks = [_title(writer, 2, 4.5, align), *standfirst, *byline]
    if writer.chance(0.6):
        photo = picture(writer, "photo", writer.width, writer.style.text_height * writer.rng.uniform(0.2, 0.4))
        blocks.insert(writer.rng.choice([0, len(blocks)]), Box([photo], 10, 14))
    return Opening([*blocks, Space(writer.style.line)])


def bleed(writer: Writer) -> Opening:
    """A page that starts with a photograph from edge to edge, or with its heading reversed out of a band."""
    style, rng = writer.style, writer.rng
    if writer.chance(0.6):
        width = style.width * rng.choice([0.998, 0.998, rng.uniform(0.4, 0.7)])
        height = style.height * rng.uniform(0.25, 0.55)
        photo = picture(writer, "photo", width, height, rng.choice(["left", "right"]))
        placed = [Placed(0, 0, style.width - 0.5, [photo])]
        return Opening([Space(height - style.margins.top + 16)], placed, bare_pages=1)
    reversed_out = writer.restyled(body=writer.font(colour=style.paper or WHITE), colourful=False)
    name = _title(reversed_out, 1.6, 3, "left", writer.wording.heading()[:45], "section-header")
    height = height_of([name], writer.width * 0.8) + rng.uniform(5, 40)
    band = Box([Space(style.margins.top + height)], fill=style.accent)
    heading = Placed(style.margins.left, style.margins.top, writer.width, [name])
    placed = [Placed(0, 0, style.width - 0.5, [band]), heading]
    return Opening([Space(height + 16)], placed, bare_pages=1)


def patent(writer: Writer) -> Opening:
    font = writer.style.body._replace(size=9)
    writer = writer.restyled(body=font, leading=1.15, body_left=0.0, indent=0.0, spacing=5.0)
    wording, bold = writer.wording, writer.font(bold=True)

    def masthead(frame: Writer, side: int) -> list[Block]:
        numbers = ["(10) Pub. No.: {patent_head}", "(43) Pub. Date: {date}"]
        patterns = numbers if side else ["{patent_office}", "{name} et al."]
        return [
            frame.line("title", wording.fill(pattern), bold._replace(size=11 if side or at else 14), after=2)
            for at, pattern in enumerate(patterns)
        ]

    def fields(frame: Writer, side: int) -> list[Block]:
        title = frame.phrase("title", "patent_title", bold, marker=Span("(54)", frame.style.body), hang=26.0, after=8)
        blocks: list[Block] = [] if side else [title]
        for _ in range(frame.rng.randint(1, 3) if side else frame.rng.randint(4, 8)):
            if frame.chance(0.25):
                blocks.append(frame.phrase("section-header", "patent_section", bold, align="center", before=7))
            blocks.append(text.item(frame, wording.fill("({21-76})"), wording.phrase("patent_field"), 0, 2.9, 0.8))
        if side:
            blocks.append(frame.line("section-header", "(57)          ABSTRACT", bold, before=8))
            blocks.append(text.body_text(frame, wording.sentences(4)))
        return blocks

    blocks: list[Block] = [
        picture(writer, "raster", writer.width * 0.45, 22, "right"),
        exhibits.side_by_side(writer, [1.2, 1], masthead),
        Box([], rules="t", rule=(1.2, bold.colour)),
        exhibits.side_by_side(writer, [1, 1], fields),
    ]
    if writer.chance(0.6):
        blocks.append(picture(writer, writer.weighted(writer.kind.pictures), writer.width * 0.7, writer.room * 0.22))
    return Opening([*blocks, PageBreak()], own_pages=1, bare_pages=1)


def drawings(writer: Writer) -> Opening:
    """Two of a patent's sheets of drawings."""
    font = writer.font(writer.rng.uniform(1.1, 2), bold=writer.chance(0.6), italic=writer.chance(0.3))
    is_above = writer.chance(0.4)
    name, blocks = writer.rng.choice(["FIG.", "Fig.", "Figure"]), list[Block]()
    for count in (writer.rng.randint(1, 3) for _ in range(2)):
        for _ in range(count):
            size = writer.width * writer.rng.uniform(0.6, 1), (writer.room / count - 60) * writer.rng.uniform(0.7, 1)
            drawn = picture(writer, writer.rng.choice(["sketch", "sketch", "diagram", "plot"]), *size)
            named = writer.line("caption", f"{name} {writer.count('figure')}", font, align="center", before=8, after=8)
            blocks.append(Box([named, drawn] if is_above else [drawn, named], after=14, whole=True))
        blocks.append(PageBreak())
    return Opening(blocks, own_pages=2)


def _letterhead(writer: Writer) -> list[Block]:
    """A logo and an address, unless the stationery has a head of its own or the sheet is plain."""
    if writer.style.head != "line":
        return []
    side = writer.rng.randrange(2)

    def half(frame: Writer, position: int) -> list[Block]:
        align = "right" if position else "left"
        if position == side:
            return [_logo(frame, align)]
        return [frame.phrase("page-header", "address", frame.font(0.85), align=align)]

    return [exhibits.side_by_side(writer, [1, 1], half)]


def letter(writer: Writer) -> Opening:
    blocks = [*_letterhead(writer), *_lines(writer, ["{date}", "{person}¶{address}"], "left")]
    if writer.chance(0.6):
        blocks += text.heading(writer, 2, writer.wording.fill("Subject: {Words}"))
    blocks += _lines(writer, ["{salutation}"], "left")
    for _ in range(writer.rng.randint(2, 4)):
        blocks += text.paragraph(writer)
    is_bare = "block" not in (writer.style.head, writer.style.foot)
    return Opening([*blocks, *exhibits.signature(writer), PageBreak()], own_pages=1, bare_pages=is_bare)


def invoice(writer: Writer) -> Opening:
    align = writer.rng.choice(["left", "right", "center"])
    title = _title(writer, 1.4, 2.6, align, writer.wording.phrase("invoice_title"))

    def party(frame: Writer, side: int) -> list[Block]:
        return [*text.heading(frame, 2, ("Bill to", "Ship to")[side]), frame.phrase("text", "address")]

    items = writer.rng.choice([tables.grid, lambda frame: tables.accounts(frame, frame.rng.randint(3, 12))])
    blocks = [*_letterhead(writer), title, *_lines(writer, ["Date: {date}¶Reference: {1000-99999}"], "left")]
    blocks.append(exhibits.side_by_side(writer, [1, 1], party))
    blocks += exhibits.table_part(replace(writer, room=writer.room / 3), items, 0.0)
    return Opening([*blocks, *_lines(writer, ["{tender_sentence}"], "left", 0.9), PageBreak()], own_pages=1)


def form(writer: Writer) -> Opening:
    title = _title(writer, 1.3, 2, writer.rng.choice(["left", "center"]), writer.wording.phrase("form_title"))
    return Opening([*_letterhead(writer) * writer.chance(0.5), title])


OPENINGS: dict[str, Callable[[Writer], Opening]] = {
    "none": lambda _: Opening(),
    "cover": cover,
    "filing": filing,
    "divider": divider,
    "banner": banner,
    "nameplate": nameplate,
    "statute": statute,
    "feature": feature,
    "bleed": bleed,
    "patent": patent,
    "drawings": drawings,
    "letter": letter,
    "invoice": invoice,
    "form": form,
}
