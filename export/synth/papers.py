"""A scientific paper's first page, and pages from further on."""

from collections.abc import Callable
from dataclasses import replace

from . import arrangement, layouts, masthead, text
from . import front_matter as front
from .blocks import Block, Box, Float, PageBreak, Space, height_of
from .furniture import furnish
from .openings import Opening
from .references import bibliography
from .writer import Writer

# Heights are estimates, so this much more is written than a page should hold.
OVERFILL = 1.15
# Between a sidebar and the text, in points.
SIDEBAR_GAP = 16.0
# Text beside a sidebar has two columns only if it is this wide, in ems.
MIN_TWO_COLUMNS_EM = 36
INTRODUCTION_PARTS = {
    "life": {"paragraph": 17.0, "heading": 3},
    "exact": {"paragraph": 17.0, "heading": 1, "formula": 1, "list": 1},
}


def article(writer: Writer) -> Opening:
    """Front matter across the page, in a document that has a style and a body of its own."""
    has_masthead = writer.style.head == "masthead"
    design = writer.design | {"sidebar": "none"}
    if not has_masthead or design["masthead"] == "none":
        design["masthead"] = "line" if has_masthead else "none"
    writer = replace(writer, design=design).restyled(leading=min(writer.style.leading, 1.5))
    people = front.draw_people(writer)
    top = [*masthead.masthead(writer), *masthead.banner(writer)] if has_masthead else [Space(writer.em(0, 3))]
    blocks = [*top, *arrangement.title_block(writer, people), *arrangement.summary(writer)]
    column, notes = writer.in_column(), list[Block]()
    if writer.has_floats and height_of(blocks, writer.width) < writer.room * 0.8 and writer.chance(0.85):
        marks = "†‡"[: writer.rng.randint(0, 2)]
        notes = arrangement.notes(column, people)
        notes += [text.footnote(column, mark, writer.wording.phrase("author_note")) for mark in marks]
    is_bare = design["family"] == "preprint" and writer.chance(0.5)
    return Opening(blocks, masthead.arxiv_stamp(writer), bare_pages=is_bare, notes=_at_foot(column, notes))


def first_page(writer: Writer) -> Opening:
    """With a cover sheet before it, or with the page after it if the front matter runs over."""
    design, people, top = writer.design, front.draw_people(writer), masthead.masthead(writer)
    side = writer.width * writer.rng.uniform(0.2, 0.29) + SIDEBAR_GAP if design["sidebar"] != "none" else 0.0
    left, right = (side, 0.0) if design["sidebar"] == "left" else (0.0, side)
    main = writer.within(writer.width - side)
    if side and main.width < writer.style.body.size * MIN_TWO_COLUMNS_EM:
        main = main.restyled(columns=1)
    columns, column = main.style.columns, main.in_column(left)
    in_column, is_alone = design["abstract"] == "column" and columns > 1, design["abstract"] == "alone"

    heading = [*masthead.banner(main), *arrangement.title_block(main, people)]
    summary = arrangement.summary(column if in_column else main)
    notes = arrangement.notes(column, people)
    imprint = arrangement.imprint(writer) if design["imprint"] == "foot" else []
    across = [*heading, *([] if in_column else summary)]
    taken = height_of(top, writer.width) + height_of([*across, *imprint], main.width)
    runs_over = taken + height_of(notes, main.width) > writer.room
    height = (writer.room * (1 + runs_over) - taken) * columns * OVERFILL
    body = [*(summary if in_column else []), *([] if is_alone else _introduction(main, height, left))]
    if not in_column and (columns == 1 or runs_over or is_alone):
        notes, imprint = [], [*arrangement.notes(main, people), *imprint]
    foot = [Float([Box(text.under_rule(main, imprint), left=left, right=right)], "bottom")] if imprint else []
    flow = layouts.in_columns(main, [*_at_foot(column, notes), *body])
    lowered = top or [Space(writer.em(0, 7 if is_alone else 3))]
    blocks: list[Block] = [*lowered, *foot, Box([*across, *flow], left=left, right=right)]

    placed = [*furnish(writer.restyled(head="bare"), 0), *masthead.arxiv_stamp(writer)]
    if side:
        beside = writer.for_furniture().within(side - SIDEBAR_GAP)
        placed.append(arrangement.sidebar(beside, people, height_of(top, writer.width)))
    cover = masthead.cover_sheet(writer, people) if design["cover"] == "yes" else []
    bare_pages = 1 + bool(cover)
    return Opening([*cover, *blocks, PageBreak()], placed, own_pages=bare_pages + runs_over, bare_pages=bare_pages)


def _later_page(writer: Writer, blocks: list[Block]) -> Opening:
    """An empty page comes first, since models are told whether a page is its file's first."""
    return Opening([PageBreak(), *layouts.in_columns(writer, blocks), PageBreak()], own_pages=2, bare_pages=1)


def _full_height(writer: Writer) -> float:
    return writer.room * writer.style.columns * OVERFILL


def body_page(writer: Writer) -> Opening:
    words = writer.wording.fill("{clause}. ") + writer.wording.sentences(writer.rng.randint(1, 5))
    carried_over = [replace(text.body_text(writer.in_column(), words), indent=0.0)] * writer.chance(0.6)
    return _later_page(writer, [*carried_over, *layouts.flow(writer, _full_height(writer))])


def last_page(writer: Writer) -> Opening:
    column, height = writer.in_column(), _full_height(writer)
    blocks = [*layouts.flow(writer, height * writer.rng.uniform(-0.1, 0.3)), *_closing(column)]
    rest = (height - height_of(blocks, column.width)) * writer.rng.choice([0.5, 1, 1])
    return _later_page(writer, [*blocks, *bibliography(column, rest, is_continued=False), *_afterword(writer)])


def references_page(writer: Writer) -> Opening:
    height = _full_height(writer) * writer.rng.choice([1, writer.rng.uniform(0.1, 0.8)])
    return _later_page(writer, [*bibliography(writer.in_column(), height, is_continued=True), *_afterword(writer)])


def _at_foot(writer: Writer, notes: list[Block]) -> list[Block]:
    return [Float(text.under_rule(writer, notes), "bottom")] if notes else []


def _introduction(writer: Writer, height: float, inset: float) -> list[Block]:
    column, kind = writer.in_column(inset), replace(writer.kind, parts=INTRODUCTION_PARTS[writer.design["field"]])
    number = {"decimal": writer.usual("first number", "1", "1."), "roman": "I."}.get(writer.style.numbering, "")
    heading = text.numbered_heading(column, 0, number, writer.wording.phrase("first_heading")) * writer.chance(0.88)
    flow = layouts.flow(replace(writer, kind=kind, has_floats=False), height, inset)
    return [*heading, *text.paragraph(column), *flow]


def _closing(writer: Writer) -> list[Block]:
    """Acknowledgments, funding and the like."""
    blocks: list[Block] = []
    font, level, runs_in = writer.font(writer.rng.choice([0.85, 1, 1])), writer.rng.randrange(3), writer.chance(0.25)
    count = writer.rng.randint(0, 1 if writer.design["field"] == "exact" else 5)
    for name, words in dict(writer.wording.phrase("closing_section").split("~", 1) for _ in range(count)).items():
        blocks += [] if runs_in else text.heading(writer, level, name)
        words = f"<b>{name}:</b> {words}" if runs_in else words
        blocks.append(writer.line("text", words, font, align=writer.style.align, before=6 * runs_in))
    return blocks


def _addresses(writer: Writer) -> list[Block]:
    font, people = writer.font(writer.rng.uniform(0.78, 0.95)), front.draw_people(writer)
    if writer.design["family"] == "journal":
        name = text.heading(writer, writer.rng.randrange(3), writer.wording.phrase("addresses_label"))
        return [*name, *front.affiliations(writer, people, font, "left", runs_on=writer.chance(0.5))]
    blocks: list[Block] = []
    for address in people.affiliations:
        blocks.append(writer.line("affiliation", address, font, before=writer.style.line, indent=12))
        blocks.append(writer.line("text", writer.wording.fill("<i>Email address</i>: {email}"), font, indent=12))
    return blocks


def _afterword(page_writer: Writer) -> list[Block]:
    """What may follow the bibliography."""
    writer, font = page_writer.in_column(), page_writer.font(0.85)
    match writer.rng.randrange(8):
        case 0:
            heading = text.heading(writer, 0, writer.wording.fill("Appendix A. {heading}"))
            return [*heading, *layouts.flow(page_writer, writer.room / 2)]
        case 1:
            gap = writer.em(1.5, 3)
            return [writer.phrase("text", "biography", font, before=gap, align="justify") for _ in range(2)]
        case 2:
            return [writer.phrase("text", key, font, before=writer.em(1, 2)) for key in ("how_to_cite", "licence")]
        case 3:
            return _closing(writer)
        case 4 | 5:
            return _addresses(writer)
    return []


OPENINGS: dict[str, Callable[[Writer], Opening]] = {
    opening.__name__: opening for opening in (article, first_page, body_page, last_page, references_page)
}
