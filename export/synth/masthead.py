"""What a publisher prints around a paper: masthead, banner, stamp and the cover sheet."""

from . import front_matter
from .blocks import Block, Box, PageBreak, Placed, Row, Space, Span
from .pictures import picture
from .style import WHITE
from .writer import Writer

STAMP_GREY = "#7f7f7f"
# The least margin that holds the stamp, in points.
STAMP_ROOM = 42


def _sides(writer: Writer, left: list[Block], right: list[Block], share: float = 0.6) -> Row:
    return Row([writer.width * share, writer.width * (1 - share)], [left, right], 0)


def _details(writer: Writer, align: str) -> list[Block]:
    lines = ["{the_paper_source}", *["{masthead_line}"] * writer.rng.choice([0, 1, 1, 2, 3])]
    words = writer.wording.fill(writer.rng.choice(["¶".join(lines), "¶".join(lines), "{journal_block}"]))
    return [writer.line("page-header", words, writer.display(writer.rng.uniform(0.7, 0.9)), align=align)]


def _logo(writer: Writer, align: str) -> list[Block]:
    width, height = writer.rng.uniform(30, 55), writer.rng.uniform(24, 45)
    return [picture(writer, "logo", width, height, align)] if writer.chance(0.65) else []


def masthead(writer: Writer) -> list[Block]:
    style, form = writer.style, writer.design["masthead"]
    name = writer.wording.fill(writer.rng.choice(["{the_journal}", "{the_journal}", "{THE_JOURNAL}"]))
    scale = writer.rng.uniform(1.2, 3.2 if len(name) < 25 else 1.9)
    font = writer.display(scale, bold=writer.chance(0.6), italic=writer.chance(0.2), colour=style.accent)
    blocks: list[Block]
    match form:
        case "preprint":
            align = writer.rng.choice(["left", "right"])
            blocks = [writer.phrase("page-header", "preprint", writer.font(writer.rng.uniform(0.75, 1)), align=align)]
        case "line":
            named: list[Block] = [writer.line("page-header", name, writer.display(1.3), align="right")]
            rights: list[Block] = [writer.phrase("page-header", "rights_block", writer.display(0.75), align="right")]
            right = writer.rng.choice([named, named, rights, _logo(writer, "right"), _logo(writer, "right")])
            blocks = [_sides(writer, _details(writer, "left"), right)]
        case "big":
            match writer.rng.randrange(4):
                case 0:
                    named = [writer.line("page-header", name, font, align="right")]
                    blocks = [_sides(writer, _details(writer, "left"), named, share=0.4)]
                case 1:
                    centred = writer.line("page-header", name, font, align="center", after=3)
                    blocks = [centred, *_details(writer, "center")]
                case _:
                    right = writer.rng.choice([_details, _logo])(writer, "right")
                    blocks = [_sides(writer, [writer.line("page-header", name, font)], right)]
        case "band":
            title = writer.line("page-header", name, font._replace(colour=WHITE), align=writer.design["align"])
            blocks = [Box([title], after=3, padding=writer.em(0.3, 1.2), fill=style.accent), *_details(writer, "right")]
        case "box":
            small = writer.display(0.85)
            middle: list[Block] = [
                writer.phrase("page-header", "availability", small, align="center"),
                writer.line("page-header", name, writer.font(min(scale, 1.9)), align="center", before=9, after=9),
                writer.phrase("page-header", "homepage", small, align="center"),
            ]
            nameplate = Box(middle, padding=5, fill=writer.rng.choice([None, style.tint, style.tint]))
            cells: list[list[Block]] = [_logo(writer, "left"), [nameplate], _logo(writer, "right")]
            source = writer.phrase("page-header", "the_paper_source", small, align="center", after=8)
            blocks = [source, Row([60, writer.width - 130, 60], cells, 5)]
        case _:
            return []
    if writer.design["dates"] == "top":
        blocks.insert(0, front_matter.history(writer, writer.display(0.75), is_stacked=False))
    if form != "preprint" and writer.chance(0.5):
        blocks.append(Box([], before=4, rules="t", rule=(writer.rng.choice([0.4, 1, 2.5]), style.accent)))
    return [Box(blocks, after=writer.em(0.8, 3))]


def beside_title(writer: Writer, title: list[Block]) -> Row:
    """The masthead of the designs that set it to the right of the title."""
    name = writer.phrase("page-header", "the_journal", writer.display(0.8))
    widths = [writer.width * 0.7, writer.width * 0.25]
    return Row(widths, [title, [name, *_details(writer, "left")]], gap=writer.width * 0.05)


def banner(writer: Writer) -> list[Block]:
    form, style = writer.design["banner"], writer.style
    if form == "none":
        return []
    fill: str | None
    fill, ink = writer.rng.choice([(style.accent, WHITE), (style.tint, style.body.colour)])
    if form == "plain":
        fill, ink = None, writer.rng.choice([style.accent, style.body.colour])
    scale = writer.rng.uniform(0.85, 1.5)
    font = writer.display(scale, bold=writer.chance(0.6), italic=writer.chance(0.25), colour=ink)
    words = writer.wording.fill(writer.rng.choice(["{article_type}", "{ARTICLE_TYPE}"]))
    kind = writer.line("page-header", words, font)
    access: list[Block] = [writer.phrase("page-header", "access", font, align="right")] if writer.chance(0.35) else []
    row = _sides(writer.within(writer.width - 6), [kind], access, 0.68)
    return [Box([row], after=writer.em(0.3, 1.5), padding=3, fill=fill)]


def arxiv_stamp(writer: Writer) -> list[Placed]:
    style = writer.style
    if writer.design["stamp"] != "arxiv" or style.margins.left < STAMP_ROOM:
        return []
    stamp = writer.for_furniture().phrase("page-header", "stamp", style.body._replace(size=19, colour=STAMP_GREY))
    return [Placed(14, style.height * 0.85, style.height * 0.8, [stamp], angle=-90, early=writer.chance(0.3))]


def cover_sheet(writer: Writer, people: front_matter.People) -> list[Block]:
    font = writer.display()
    name = writer.display(writer.rng.uniform(1.3, 2.4), bold=True, colour=writer.style.accent)
    title_font = writer.display(writer.rng.uniform(1.2, 1.9), bold=writer.chance(0.7))
    blocks = [
        *_logo(writer, "right"),
        writer.phrase("page-header", "repository", name, before=8, after=writer.em(0.5, 2)),
    ]
    blocks += [*_details(writer, "left"), Space(writer.em(2, 6))]
    blocks.append(writer.phrase("title", "the_paper_title", title_font, after=14))
    lead = Span("Authors: ", font, role="paragraph") if writer.chance(0.2) else None
    blocks.append(writer.line("author", ", ".join(people.names), writer.display(1.15), lead, after=writer.em(1, 3)))
    keys = ["how_to_cite", *["cover_note"] * writer.rng.randint(2, 5)]
    return [*blocks, *(writer.phrase("text", key, font, after=writer.em(1, 3)) for key in keys), PageBreak()]
