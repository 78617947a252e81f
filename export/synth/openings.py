"""How a document starts: a cover, a statute's title, a letterhead and so on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from . import exhibits, tables, text
from .blocks import Block, Box, PageBreak, Paragraph, Placed, Space, height_of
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


def title_line(writer: Writer, low: float, high: float, align: str, words: str = "", label: str = "title") -> Paragraph:
    style = writer.style
    ink = style.accent if style.colourful and writer.chance(0.7) else style.body.colour
    font = writer.display(writer.rng.uniform(low, high), bold=writer.chance(0.7), colour=ink)
    words = words or writer.wording.title()
    font = font._replace(size=min(font.size, writer.width / 10))
    words = words.upper() if writer.chance(0.2) else words
    leading, after = writer.rng.uniform(1.05, 1.35), style.line * writer.rng.uniform(0.6, 2)
    return writer.line(label, words, font, align=align, leading=leading, after=after)


def detail_lines(writer: Writer, patterns: list[str], align: str, scale: float = 1.0) -> list[Block]:
    font, gap = writer.font(scale), writer.style.line * writer.rng.uniform(0.5, 1.3)
    texts = map(writer.wording.fill, patterns)
    return [writer.line("text", words, font, align=align, before=gap, after=gap) for words in texts]


def logo(writer: Writer, align: str) -> Block:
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
    blocks = [logo(writer, align)] if writer.chance(0.5) else detail_lines(writer, company, align, 1.3)
    has_photo = style.colourful and height > 500 and writer.chance(0.5)
    blocks.append(Space(height * rng.uniform(0.02, 0.1 if has_photo else 0.3)))
    blocks.append(title_line(writer, 1.6, 4.2 if height > 500 else 2.4, align))
    blocks += detail_lines(writer, ["{Words}"] * writer.chance(0.6), align, rng.uniform(1.1, 1.6))
    space = Space(height * rng.uniform(0.02, 0.2))
    blocks.append(picture(writer, "photo", writer.width, height * 0.35) if has_photo else space)
    patterns = ["{date}", "{person}", "{company}", "Version {1-9}.{0-9}", "{url}"]
    details = rng.sample(patterns, rng.randint(0, 3 if height > 500 else 1))
    return Opening([*blocks, *detail_lines(writer, details, align), PageBreak()], placed, own_pages=1, bare_pages=1)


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
    company = title_line(writer, 1.6, 2.8, "center", wording.phrase("company"))
    blocks: list[Block] = [
        rule,
        title_line(writer, 1.3, 1.8, "center", wording.fill("{WORDS}¶{WORD} COMMISSION")),
        *detail_lines(writer, ["{town}"], "center"),
        title_line(writer, 1.5, 2.2, "center", wording.fill("FORM {10-40}-{initial}")),
        *detail_lines(writer, facts, "center"),
        logo(writer, "center") if writer.chance(0.4) else company,
        *(exhibits.side_by_side(writer, [1, 1], field, 4) for _ in range(2)),
        rule,
        *exhibits.table_part(writer.within(writer.width, 50), tables.grid, 0.0, lead_share=1.0),
        *detail_lines(writer, questions, "left"),
    ]
    return Opening([*blocks, PageBreak()], own_pages=1, bare_pages=1)


def divider(writer: Writer) -> Opening:
    """A nearly empty page: a part's name, perhaps with what is in it, or a line that says that the page is blank."""
    blocks: list[Block] = [Space(writer.room * writer.rng.uniform(0, 0.35))]
    if writer.chance(0.25):
        blocks += detail_lines(
            writer, [writer.rng.choice(["This page intentionally left blank", "({Words})"])], "center"
        )
    else:
        align = writer.rng.choice(["left", "center"])
        blocks.append(title_line(writer, 1.4, 3.5, align, writer.wording.label(1, 5), "section-header"))
        rest = writer.rng.choice([text.paragraph, text.bullet_list, text.short_lines])
        blocks += rest(writer.within(writer.width, writer.room / 4)) if writer.chance(0.7) else []
    return Opening([*blocks, PageBreak()], own_pages=1)


def banner(writer: Writer) -> Opening:
    """The start of a chapter, which is a section header however large it is."""
    align = writer.rng.choice(["left", "left", "center", "right"])
    blocks: list[Block] = [Space(writer.rng.uniform(0, 50))]
    if writer.kind.register != "financial" and writer.chance(0.5):
        blocks.append(title_line(writer, 1.2, 2, align, writer.wording.fill("Chapter {1-20}"), "section-header"))
    blocks.append(title_line(writer, 1.5, 3, align, writer.wording.heading(), "section-header"))
    rule = Box([], after=writer.style.line, rules="t" * writer.chance(0.4), rule=(1, writer.style.accent))
    return Opening([*blocks, rule])


def nameplate(writer: Writer) -> Opening:
    """The display title of a newsletter or a brochure."""
    align = writer.rng.choice(["left", "center"])
    title = title_line(writer, 3.5, 7, align, writer.wording.label(1, 3))
    return Opening([title, *detail_lines(writer, ["{Words}"] * writer.chance(0.6), align, 1.4)])


def statute(writer: Writer) -> Opening:
    align = writer.rng.choice(["center", "center", "left"])
    blocks: list[Block] = [logo(writer, "center")] if writer.chance(0.2) else []
    if writer.chance(0.35):
        blocks.append(title_line(writer, 1.2, 1.5, align, writer.wording.fill("{year} No. {1-3000}")))
    blocks.append(title_line(writer, 1.15, 1.8, align))
    forms = ["{Words}: {date}", "({words} {date})", "{Word}", "{Clause}."]
    patterns = writer.rng.sample(forms, writer.rng.randint(1, 3))
    return Opening([*blocks, *detail_lines(writer, patterns, align), Space(writer.style.line)])


def feature(writer: Writer) -> Opening:
    align = writer.rng.choice(["left", "left", "center"])
    standfirst, byline = detail_lines(writer, ["{Clause}."], align, 1.35), detail_lines(writer, ["By {person}"], align)
    blocks = [title_line(writer, 2, 4.5, align), *standfirst, *byline]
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
    name = title_line(reversed_out, 1.6, 3, "left", writer.wording.heading()[:45], "section-header")
    height = height_of([name], writer.width * 0.8) + rng.uniform(5, 40)
    band = Box([Space(style.margins.top + height)], fill=style.accent)
    heading = Placed(style.margins.left, style.margins.top, writer.width, [name])
    placed = [Placed(0, 0, style.width - 0.5, [band]), heading]
    return Opening([Space(height + 16)], placed, bare_pages=1)


def _letterhead(writer: Writer) -> list[Block]:
    """A logo and an address, unless the stationery has a head of its own or the sheet is plain."""
    if writer.style.head != "line":
        return []
    side = writer.rng.randrange(2)

    def half(frame: Writer, position: int) -> list[Block]:
        align = "right" if position else "left"
        if position == side:
            return [logo(frame, align)]
        return [frame.phrase("page-header", "address", frame.font(0.85), align=align)]

    return [exhibits.side_by_side(writer, [1, 1], half)]


def letter(writer: Writer) -> Opening:
    blocks = [*_letterhead(writer), *detail_lines(writer, ["{date}", "{person}¶{address}"], "left")]
    if writer.chance(0.6):
        blocks += text.heading(writer, 2, writer.wording.fill("Subject: {Words}"))
    blocks += detail_lines(writer, ["{salutation}"], "left")
    for _ in range(writer.rng.randint(2, 4)):
        blocks += text.paragraph(writer)
    is_bare = "block" not in (writer.style.head, writer.style.foot)
    return Opening([*blocks, *exhibits.signature(writer), PageBreak()], own_pages=1, bare_pages=is_bare)


def invoice(writer: Writer) -> Opening:
    align = writer.rng.choice(["left", "right", "center"])
    title = title_line(writer, 1.4, 2.6, align, writer.wording.phrase("invoice_title"))

    def party(frame: Writer, side: int) -> list[Block]:
        return [*text.heading(frame, 2, ("Bill to", "Ship to")[side]), frame.phrase("text", "address")]

    items = writer.rng.choice([tables.grid, lambda frame: tables.accounts(frame, frame.rng.randint(3, 12))])
    blocks = [*_letterhead(writer), title, *detail_lines(writer, ["Date: {date}¶Reference: {1000-99999}"], "left")]
    blocks.append(exhibits.side_by_side(writer, [1, 1], party))
    blocks += exhibits.table_part(replace(writer, room=writer.room / 3), items, 0.0)
    return Opening([*blocks, *detail_lines(writer, ["{tender_sentence}"], "left", 0.9), PageBreak()], own_pages=1)


def form(writer: Writer) -> Opening:
    title = title_line(writer, 1.3, 2, writer.rng.choice(["left", "center"]), writer.wording.phrase("form_title"))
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
    "letter": letter,
    "invoice": invoice,
    "form": form,
}
