"""A patent's first page: barcode, masthead, numbered fields, abstract and drawing."""

from dataclasses import replace

from .. import tables
from ..blocks import Block, Box, PageBreak, Placed, Span, Table, height_of
from ..exhibits import side_by_side
from ..openings import Opening
from ..pictures import picture
from ..writer import Writer
from .description import prose
from .offices import office_of

# The room for a field's code, such as (21), in ems.
CODE_HANG_EM = 2.8
# A lower drawing than this, in points, is left out.
MIN_DRAWING_HEIGHT = 70
DRAWING_BESIDE_ABSTRACT = ("ep", "jp", "jp_columns", "cn")
# The columns of the small tables among the fields: cited patents, priorities and classes.
FIELD_TABLES = (
    ("{4-9},{000-999},{000-999} A", "{1-12}/{year}", "{name} et al.", "{100-999}/{1-400}"),
    ("{us_date}", "({initial}{initial})", "{year}-{100000-999999}"),
    ("{patent_class}", "(2006.01)"),
)


def first_page(writer: Writer) -> Opening:
    office, is_us = office_of(writer), writer.kind.office.startswith("us")
    font = writer.font(tracking=0.0)._replace(size=writer.rng.uniform(8.3, 9.3))
    leading = min(writer.style.leading, writer.rng.uniform(1.15, 1.45))
    writer = writer.restyled(body=font, leading=leading, indent=0.0, spacing=0.0)
    blocks = [*_barcode(writer, is_us), _masthead(writer), _rule(writer)]
    blocks += _us_columns(writer) if is_us else _fields_over_abstract(writer)
    left = writer.room * 0.88 - height_of(blocks, writer.width)
    if left > MIN_DRAWING_HEIGHT and writer.kind.office not in DRAWING_BESIDE_ABSTRACT and writer.chance(0.7):
        blocks.append(_drawing(writer.within(writer.width * writer.rng.uniform(0.5, 0.9)), min(left, 280)))
    placed = []
    if office.spine:
        spine = writer.for_furniture().line("page-header", writer.wording.fill(office.spine), writer.font(1.6))
        placed.append(Placed(writer.style.margins.left - 36, writer.style.height - 60, 260, [spine], angle=-90))
    return Opening([*blocks, PageBreak()], placed, own_pages=1, bare_pages=1)


def _rule(writer: Writer) -> Block:
    return Box([], 4, 6, rules="t", rule=(writer.usual("rule", 0.6, 1.0, 1.5), writer.style.body.colour))


def _drawing(writer: Writer, height: float) -> Block:
    return Box([picture(writer, writer.weighted(writer.kind.pictures), writer.width, height)], before=8, whole=True)


def _barcode(writer: Writer, is_numbered: bool) -> list[Block]:
    if writer.wording.language == "ja":
        return []
    width = writer.width * writer.rng.uniform(0.3, 0.48)
    number = writer.line("text", writer.wording.fill("US0{10000000-99999999}B2"), align="center", before=2)
    blocks: list[Block] = [picture(writer, "barcode", width, writer.rng.uniform(14, 24)), *[number] * is_numbered]
    return [Box(blocks, left=writer.width - width)]


def _masthead(writer: Writer) -> Block:
    columns = office_of(writer).masthead

    def column(frame: Writer, position: int) -> list[Block]:
        align = "left" if position == 0 else "right" if position == len(columns) - 1 else "center"
        return [
            Box([picture(frame, "logo", frame.em(size, size * 1.5), frame.em(size * 0.7, size), align)], 4, 4)
            if tag == "picture"
            else frame.line(tag, frame.wording.fill(words), frame.font(size, bold=tag == "title"), align=align, after=3)
            for tag, size, words in columns[position]
        ]

    shares = [0.5 if all(tag == "picture" for tag, _, _ in pieces) else 1.0 for pieces in columns]
    return side_by_side(writer.restyled(gutter=6), [shares[0] * 1.25, *shares[1:]], column, 4)


def _fields(writer: Writer) -> list[Block]:
    gap = writer.style.line * writer.style.habit("fields").uniform(0.15, 1)
    blocks: list[Block] = []
    for field in office_of(writer).fields:
        if writer.chance(0.85):
            code, words = writer.wording.fill(field).split(" ", 1)
            item = writer.line(writer.region("list-item", level=1), words, leading=writer.style.leading, before=gap)
            blocks.append(replace(item, marker=Span(code, item.font), hang=CODE_HANG_EM * item.font.size, after=gap))
    return blocks


def _field_table(writer: Writer, most_rows: int) -> Table:
    builder, columns = tables.Builder(writer, "fields"), writer.rng.choice(FIELD_TABLES)
    builder.padding = (1.0, 0.2)
    rows = [
        [builder.cell(writer.wording.fill(column)) for column in columns]
        for _ in range(writer.rng.randint(2, most_rows))
    ]
    widths = [writer.width * 0.88 / max(len(columns), 3)] * len(columns)
    return Table(builder.region, widths, tables.labelled(rows, 0), builder.padding)


def _abstract(writer: Writer) -> list[Block]:
    (tag, name), words = office_of(writer).abstract, writer.wording.sentences(writer.rng.randint(3, 5))
    if not tag:
        return [replace(prose(writer, words, lead=name), before=8)]
    return [writer.line(tag, name, writer.font(bold=tag != "text"), before=8, after=4), prose(writer, words)]


def _us_columns(writer: Writer) -> list[Block]:
    tag, words = office_of(writer).invention
    bold = writer.font(bold=True)

    def sections(frame: Writer, most_rows: int) -> list[Block]:
        blocks: list[Block] = []
        for _ in range(frame.rng.randint(1, 2)):
            blocks.append(frame.phrase("section-header", "patent_section", bold, align="center", before=8, after=5))
            blocks.append(Box([_field_table(frame, most_rows)], after=6, left=frame.width * 0.08))
        return blocks

    def column(frame: Writer, position: int) -> list[Block]:
        if position == 0:
            title = frame.line(tag, frame.wording.fill(words), bold, after=8, hang=CODE_HANG_EM * bold.size)
            return [replace(title, marker=Span("(54)", frame.style.body)), *_fields(frame), *sections(frame, 3)]
        is_grant = frame.kind.office == "us_grant"
        notes = [frame.phrase("text", "examiner", before=5) for _ in range(frame.rng.randint(1, 4) * is_grant)]
        count = frame.phrase("section-header", "claim_count", bold, align="center", before=10)
        return [*sections(frame, 9), *notes, *_abstract(frame), *[count] * is_grant]

    return [side_by_side(writer, [1, 1], column, 4)]


def _fields_over_abstract(writer: Writer) -> list[Block]:
    tag, words = office_of(writer).invention
    fields = _fields(writer)
    halves = fields[: (len(fields) + 1) // 2], fields[(len(fields) + 1) // 2 :]
    blocks: list[Block] = []
    if writer.wording.language == "ja":
        blocks += [_field_table(writer.within(writer.width * 0.7), 5), _rule(writer)]
    blocks += [side_by_side(writer, [1, 1], lambda _, position: halves[position], 4), _rule(writer)]
    blocks.append(writer.line(tag, writer.wording.fill(words), writer.font(bold=tag != "text"), before=6))
    if writer.kind.office not in DRAWING_BESIDE_ABSTRACT:
        return [*blocks, *_abstract(writer)]
    height = writer.rng.uniform(90, 200)
    beside = side_by_side(writer, [1, 1], lambda half, at: [_drawing(half, height)] if at else _abstract(half), 6)
    return [*blocks, beside]
