"""The body of a patent: numbered paragraphs, headings, claims, chemical structures and tables."""

from collections.abc import Callable
from dataclasses import replace

from .. import tables
from ..blocks import Block, Box, Drawing, Paragraph, Span, spans
from ..canvas import Canvas
from ..marks import Region
from ..pictures import molecule, picture
from ..writer import Writer
from .offices import in_office_script, office_of, with_number

# How far the text stands from a paragraph number in the margin, and from a claim's number, in ems.
PARAGRAPH_HANG_EM = 4.6
CLAIM_HANG_EM = 2.2


def prose(writer: Writer, words: str, tag: str | Region = "text", lead: str = "") -> Paragraph:
    """A paragraph in the office's style. One that starts with a `lead` has no indent."""
    style = writer.style
    block = writer.line(tag, lead + in_office_script(writer, words), align=style.align, leading=style.leading)
    return replace(block, indent=0.0 if lead else style.indent, before=style.spacing, after=style.spacing)


def _flush_line(writer: Writer, words: str, tag: str | Region) -> Paragraph:
    return replace(prose(writer, words, tag), indent=0.0, align="left", left=_text_inset(writer))


def _text_inset(writer: Writer) -> float:
    """The margin that is kept for hanging paragraph numbers."""
    is_hanging = office_of(writer).paragraph_form == "hanging" and _paragraph_mark(writer)
    return PARAGRAPH_HANG_EM * writer.style.body.size if is_hanging else 0.0


def _paragraph_mark(writer: Writer) -> str:
    return writer.usual("paragraph marks", *office_of(writer).paragraph_marks)


def _hanging(writer: Writer, mark: str, words: str, hang: float) -> Paragraph:
    block = prose(writer, words, writer.region("list-item", level=1))
    marker: Span = spans(mark, block.font)[0]
    return replace(block, marker=marker, hang=hang, indent=0.0)


def _numbered(writer: Writer, texts: list[str]) -> list[Block]:
    """Numbered paragraphs. A number on a line of its own covers all `texts`; otherwise each has its own."""
    form, pattern = office_of(writer).paragraph_form, _paragraph_mark(writer)

    def mark() -> str:
        return with_number(pattern, writer.usual("first paragraph", 0, 14, 57, 120) + writer.count("paragraph"))

    if form == "own-line":
        region = writer.region("text")
        blocks: list[Block] = [_flush_line(writer, mark(), writer.region("list-item", level=1))]
        blocks += (prose(writer, words, region) for words in texts)
        if writer.chance(0.2):  # DocLayNet has a bracketed heading as the last line of the text above it
            blocks.append(_flush_line(writer, writer.wording.phrase("patent_heading"), region))
        return blocks
    if form == "hanging" and pattern:
        return [_hanging(writer, mark(), words, _text_inset(writer)) for words in texts]
    return [prose(writer, words, lead=in_office_script(writer, mark())) for words in texts]


def paragraph(writer: Writer) -> list[Block]:
    counts = writer.rng.choices([1, 1, 2, 2, 3, 4, 6], k=writer.rng.choice([1, 1, 1, 2, 3]))
    return _numbered(writer, [writer.wording.sentences(count) for count in counts])


def legends(writer: Writer) -> list[Block]:
    """The brief description of the drawings."""
    numbers = range(1, writer.rng.randint(3, 10))
    return _numbered(writer, [with_number(writer.wording.phrase("figure_legend"), number) for number in numbers])


def heading(writer: Writer) -> list[Block]:
    style, habit, align = writer.style, writer.style.habit("patent heading"), office_of(writer).heading_align
    words = writer.wording.phrase("patent_heading")
    if writer.wording.language == "ja":
        return [_flush_line(writer, words, "text"), *paragraph(writer)]
    is_centred = align == "center" or (writer.kind.office == "wo" and habit.random() < 0.4)
    font = writer.font(bold=habit.random() < (0.2 if align == "center" else 0.8))
    font = font._replace(underline=not font.bold and not is_centred)
    gap = max(style.spacing, style.line * habit.uniform(0.4, 1))
    block = writer.line("section-header", words, font, before=gap, after=gap * habit.choice([0.3, 1]), sticky=True)
    block.align, block.left = "center" if is_centred else "left", _text_inset(writer)
    return [block, *paragraph(writer)]


def claims(writer: Writer) -> list[Block]:
    office, style = office_of(writer), writer.style
    pattern, inset = writer.usual("claim marks", *office.claim_marks), _text_inset(writer)
    gap = style.line * (writer.kind.office in ("ep", "wo"))
    blocks: list[Block] = []
    for _ in range(writer.rng.randint(3, 12)):
        mark, words = with_number(pattern, writer.count("claim")), writer.wording.phrase("claim")
        match office.claim_form:
            case "own-line":
                blocks += [_flush_line(writer, mark, writer.region("list-item", level=1)), prose(writer, words)]
            case "heading":
                name = _flush_line(writer, f"<b>{mark}</b>", "section-header")
                blocks.append(replace(name, before=style.line * 1.4, sticky=True))
                blocks += (replace(prose(writer, line), left=inset) for line in words.split("\n"))
            case "hanging":
                blocks.append(replace(_hanging(writer, mark, words, CLAIM_HANG_EM * style.body.size), before=gap))
            case _:
                blocks.append(replace(prose(writer, f"{mark} {words}"), before=gap))
        if writer.kind.office.startswith("us") and writer.chance(0.3):
            blocks += _elements(writer)
    return [Box(blocks, gap, gap)]


def _elements(writer: Writer) -> list[Block]:
    """The parts of a claim: items with no marker, whose later lines hang."""
    size = writer.style.body.size
    texts = (writer.wording.words(writer.rng.randint(5, 28)) + ";" for _ in range(writer.rng.randint(2, 5)))
    items = (prose(writer, words, writer.region("list-item", level=1)) for words in texts)
    return [replace(item, indent=0.0, left=size, hang=size) for item in items]


def _compound_name(writer: Writer) -> str:
    return with_number(writer.usual("compound names", *office_of(writer).compound_names), writer.count("compound"))


def _structures(writer: Writer, count: int, height: float, name: str = "") -> Drawing:
    """One picture of `count` structures above one another, each of that height, with its name at the right margin."""
    width = min(writer.width, 330)
    canvas = Canvas(writer, writer.region("picture"), width, count * height)
    for index in range(count):
        canvas.origin = (0, index * height)
        molecule(canvas, width * 0.85, height)
    if name:
        canvas.text(width, 0, name, "end")
    return canvas.drawing()


def compounds(writer: Writer) -> list[Block]:
    """Named structures are a picture each. A run of unnamed ones is one picture."""
    rng, height = writer.rng, writer.style.habit("compounds").uniform(55, 120)
    blocks: list[Block] = [writer.line("text", "-continued", align="center", sticky=True)] * writer.chance(0.4)
    if writer.chance(0.4):
        count = rng.randint(2, int(writer.room / height))
        return [Box([*blocks, _structures(writer, count, height)], 6, 6, whole=True)]
    for _ in range(rng.choice([1, 1, 2, 4, 8])):
        named = _structures(writer, 1, height * rng.uniform(0.8, 1.3), _compound_name(writer))
        blocks.append(Box([named], rng.uniform(6, 20), 8, whole=True))
    return blocks


def inset_image(writer: Writer) -> list[Block]:
    """A structure or an equation that was filed as an image, under a line that names it."""
    tag = writer.region("list-item", level=1) if office_of(writer).paragraph_form == "own-line" else "text"
    width, height = writer.width * writer.rng.uniform(0.25, 0.8), writer.rng.uniform(35, 170)
    image = picture(writer, writer.weighted({"raster": 4, "molecule": 1}), width, height, "left")
    name = replace(_flush_line(writer, _compound_name(writer), tag), sticky=True)
    return [name, Box([image], 6, writer.style.line, _text_inset(writer) + writer.rng.uniform(0, 20), whole=True)]


def table(writer: Writer) -> list[Block]:
    office, inset = office_of(writer), _text_inset(writer)
    words = in_office_script(writer, with_number(writer.wording.fill(office.table_name), writer.count("table")))
    name = writer.line("caption", words, align=office.figure_name_align.replace("any", "center"), after=5)
    built = tables.data(
        writer.restyled(body=writer.font(0.9, tracking=0.0)).within(writer.width - inset, writer.room / 2)
    )
    left = inset + (writer.width - inset - sum(built.widths)) / 2
    return [Box([name, Box([built], left=left)], writer.style.line, writer.style.line, whole=True)]


PARTS: dict[str, Callable[[Writer], list[Block]]] = {
    "patent_paragraph": paragraph,
    "patent_heading": heading,
    "patent_table": table,
    "legends": legends,
    "claims": claims,
    "compounds": compounds,
    "inset_image": inset_image,
}
