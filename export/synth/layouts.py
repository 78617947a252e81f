"""A body of parts: as a flow of columns, as the bands of a designed page, or as slides."""

from collections.abc import Callable
from dataclasses import replace

from . import cards, close_text, directories, exhibits, galleries, hard_tables, office, references, text
from .blocks import Block, Box, Columns, Float, PageBreak, height_of
from .patents import description
from .pictures import picture
from .writer import Writer

PARTS: dict[str, Callable[[Writer], list[Block]]] = {
    "paragraph": text.paragraph,
    "heading": text.heading,
    "list": text.bullet_list,
    "clauses": text.clauses,
    "theorem": text.theorem,
    "references": references.references,
    "terms": text.terms,
    "entries": text.entries,
    "short_lines": text.short_lines,
    "note": text.note,
    "code": text.code,
    "formula": text.formula,
    "figure": exhibits.figure,
    "charts": galleries.charts,
    "gallery": galleries.gallery,
    "wrapped": galleries.wrapped,
    "beside": exhibits.beside,
    "side_heading": exhibits.side_heading,
    "accounts": exhibits.accounts,
    "statement": exhibits.statement,
    "grid": exhibits.grid,
    "data": exhibits.data,
    "schedule": exhibits.schedule,
    "pairs": exhibits.pairs,
    "stack": exhibits.stack,
    "table_beside": exhibits.table_beside,
    "algorithm": exhibits.algorithm,
    "form": exhibits.form,
    "contents": directories.contents,
    "index": directories.index,
    "quote": exhibits.quote,
    "panel": exhibits.panel,
    "people": directories.people,
    "signature": exhibits.signature,
    "odd_list": office.odd_list,
    "small_table": office.small_table,
    "typed_formula": office.typed_formula,
    "runaround": office.runaround,
    "inset_quote": office.inset_quote,
    "cards": cards.cards,
    "flush_list": close_text.flush_list,
    "close_sections": close_text.close_sections,
    "annotated_section": close_text.annotated_section,
    "wide_table": hard_tables.wide_table,
    "sparse_table": hard_tables.sparse_table,
    "tinted_table": hard_tables.tinted_table,
    "roster_table": hard_tables.roster_table,
    "solid_table": hard_tables.solid_table,
    "pictorial_table": hard_tables.pictorial_table,
    **description.PARTS,
}
FLOATING_PARTS = ("figure", "data", "grid", "accounts", "charts", "gallery", "table_beside", "wide_table", "cards")
# A table of accounts or a chart needs a frame at least this wide, in ems.
MIN_EXHIBIT_WIDTH_EM = 17
WIDE_TABLE_PARTS = (
    *("accounts", "statement", "grid", "schedule", "stack", "table_beside"),
    *("wide_table", "sparse_table", "tinted_table", "pictorial_table"),
)
WIDE_PARTS = (*WIDE_TABLE_PARTS, "wrapped")
TABLE_PARTS = (*WIDE_TABLE_PARTS, "data", "pairs", "small_table")
# The share of bands in which more than one frame may hold a table. Real pages seldom have tables side by side.
TABLES_ABREAST_SHARE = 0.1
# For the same reason, reports that are set in columns have fewer tables.
TABLES_IN_COLUMNS_FACTOR = 0.5
# Footnotes take no more than this share of a column.
MAX_FOOTNOTE_SHARE = 0.6
# The share of a document's parts that depart from its style is one of these.
DEPARTURE_SHARES = (0.0, 0.1, 0.25, 0.5)


def has_footnotes(writer: Writer) -> bool:
    return writer.style.habit("has footnotes").random() < writer.kind.footnotes


def body(writer: Writer, pages: int, taken: float, first_notes: list[Block]) -> list[Block]:
    """Enough for so many pages, of which the first has lost the height `taken`."""
    if writer.kind.layout in ("slides", "bands"):
        lay_out = _slide if writer.kind.layout == "slides" else _bands
        rooms = [writer.room - taken * (page == 0) for page in range(pages)]
        return [block for room in rooms for block in (*lay_out(writer.within(writer.width, room)), PageBreak())]
    unfilled = writer.rng.choice([0, 0, 0, 0.5, 0.8]) if pages > 1 and writer.style.foot != "bare" else 0
    height = (writer.style.text_height * (pages - unfilled) - taken) * writer.style.columns
    return in_columns(writer, [*first_notes, *flow(writer, height)])


def in_columns(writer: Writer, blocks: list[Block]) -> list[Block]:
    style = writer.style
    return [Columns(style.columns, style.gutter, blocks)] if style.columns > 1 and blocks else blocks


def _write(part: str, writer: Writer) -> list[Block]:
    """A part, now and then in a style of its own, as if pasted in from elsewhere."""
    style, rng = writer.style, writer.rng
    if writer.kind.layout != "patent" and writer.chance(style.habit("departures").choice(DEPARTURE_SHARES)):
        departures: dict[str, object] = {
            "seed": rng.getrandbits(32),  # new habits for lists, tables and captions
            "body": writer.font(
                rng.uniform(0.85, 1.12), italic=writer.chance(0.1), family=rng.choice(style.families[:2])
            ),
            "leading": max(1.08, style.leading * rng.uniform(0.85, 1.2)),
            "spacing": style.body.size * rng.uniform(0.3, 1.7),
            "indent": style.body.size * rng.choice([0, 1.5, 3]) if style.spacing else style.indent,
            "align": rng.choice(["left", "justify"]),
            "body_left": style.body_left + writer.width * rng.uniform(0, 0.07),
        }
        writer = writer.restyled(**{name: value for name, value in departures.items() if writer.chance(0.45)})
    return PARTS[part](writer)


def _next_part(writer: Writer, previous: str) -> str:
    weights = dict(writer.kind.parts)
    if previous == "heading":
        weights["heading"] *= 0.2
    if writer.gutters and writer.kind.register != "science":
        weights |= {part: weights[part] * TABLES_IN_COLUMNS_FACTOR for part in TABLE_PARTS if part in weights}
    if writer.width < MIN_EXHIBIT_WIDTH_EM * writer.style.body.size:
        weights = {part: weight for part, weight in weights.items() if part not in WIDE_PARTS}
    return writer.weighted(weights)


def flow(page_writer: Writer, height: float, inset: float = 0.0) -> list[Block]:
    """Enough running text and exhibits to fill columns of `height` in all. They start `inset` from the left margin."""
    style, writer = page_writer.style, page_writer.in_column(inset)
    with_footnotes = writer.has_floats and has_footnotes(writer)
    blocks: list[Block] = []
    part, left, footnote_due = "", height, style.text_height * 0.3
    while left > 0:
        part = _next_part(writer, part)
        # A float must not rise above the opening.
        may_float = writer.has_floats and (height - left > style.text_height or writer.kind.layout == "paper")
        edge = "top" if with_footnotes or writer.chance(0.7) else "bottom"
        if style.columns > 1 and (part == "statement" or (part in FLOATING_PARTS and writer.chance(0.3))):
            written = _write(part, page_writer.within(page_writer.width, style.text_height * 0.55))
            used = height_of(written, page_writer.width) * style.columns
            written = [Float(written, edge, wide=True)]
        else:
            written = _write(part, writer)
            used = height_of(written, writer.width)
            if part in ("figure", "data", "algorithm") and may_float and writer.chance(0.6):
                written = [Float(written, edge)]
        blocks += written
        left, footnote_due = left - used, footnote_due - used
        if with_footnotes and footnote_due < 0 and part != "heading":
            notes = text.footnotes(writer, writer.rng.choice(writer.kind.footnote_counts))
            while (used := height_of(notes, writer.width)) > style.text_height * MAX_FOOTNOTE_SHARE:
                notes.pop()
            blocks.append(Float(notes, "bottom"))
            left, footnote_due = left - used, style.text_height * writer.rng.uniform(1, 1.3) - used
    return blocks


def _frame(writer: Writer) -> list[Block]:
    """Parts that fit the writer's room."""
    blocks: list[Block] = []
    part, left = "", writer.room
    for _ in range(14):
        candidate = _next_part(writer, part)
        written = _write(candidate, writer.within(writer.width, left))
        used = height_of(written, writer.width)
        if used < left - (writer.style.line * 4 if candidate == "heading" else 0):
            blocks, part, left = blocks + written, candidate, left - used
        if left < writer.style.line * 4:
            break
    return blocks


def _band(writer: Writer, most_frames: int) -> Block:
    """Frames side by side; some are a photograph, some lie on a tint."""
    count = writer.rng.randint(1, max(1, min(most_frames, int(writer.width / writer.style.body.size / 14))))
    shares = [writer.rng.choice([1.0, 1.0, 1.0, 1.7]) for _ in range(count)]
    tabular = range(count) if writer.chance(TABLES_ABREAST_SHARE) else [shares.index(max(shares))]
    no_tables = {part: weight for part, weight in writer.kind.parts.items() if part not in TABLE_PARTS}

    def fill(frame: Writer, position: int) -> list[Block]:
        if position not in tabular:
            frame = replace(frame, kind=replace(frame.kind, parts=no_tables))
        if frame.chance(0.12):
            return [picture(frame, "photo", frame.width, min(frame.room * 0.9, frame.width * 1.4))]
        if frame.chance(0.14):
            return [Box(_frame(frame.within(frame.width - 16, frame.room - 16)), padding=8, fill=frame.style.tint)]
        return _frame(frame)

    return exhibits.side_by_side(writer, shares, fill)


def _page_heading(writer: Writer, scale: float) -> Block:
    look = writer.style.headings[0]
    font = look.font._replace(size=writer.style.body.size * scale)
    return writer.line("section-header", writer.wording.heading()[:60], font, align=look.align, after=writer.style.line)


def _bands(writer: Writer) -> list[Block]:
    """A designed page of an annual report."""
    blocks = [_page_heading(writer, writer.rng.uniform(1.6, 3.2))] if writer.chance(0.55) else []
    room = writer.room * 0.97 - height_of(blocks, writer.width)
    cut = writer.rng.uniform(0.3, 0.7)
    shares = [cut, 1 - cut] if room > writer.style.line * 30 and writer.chance(0.6) else [1.0]
    return blocks + [_band(writer.within(writer.width, room * share - writer.style.line), 4) for share in shares]


def _slide(writer: Writer) -> list[Block]:
    top = _page_heading(writer, writer.style.habit("slide").uniform(1.4, 2))
    return [top, _band(writer.within(writer.width, writer.room * 0.9 - height_of([top], writer.width)), 3)]
