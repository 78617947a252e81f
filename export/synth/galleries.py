"""Several pictures together: rows of charts and grids of figures, and a picture let into the text."""

from . import text
from .blocks import Block, Box
from .exhibits import caption, captioned_picture, side_by_side, small_print
from .pictures import picture
from .writer import Writer

# A chart or a captioned figure needs a frame about this wide, in points.
MIN_FIGURE_WIDTH = 115


def charts(writer: Writer) -> list[Block]:
    """Rows of small charts, each a picture of its own under its own heading. A card behind one is no part of it."""
    rng = writer.rng
    sort, height = rng.choice(["bars", "bars", "bars", "pie", "plot"]), min(rng.uniform(60, 150), writer.room)
    has_unit, has_note, align = writer.chance(0.5), writer.chance(0.3), rng.choice(["left", "left", "center"])
    count = max(1, min(rng.randint(2, 4), int(writer.width / MIN_FIGURE_WIDTH)))
    fill, rules = rng.choice([(None, "")] * 3 + [(writer.style.tint, ""), (None, "tblr"), (None, "t")])
    padding, font = rng.uniform(4, 10) * bool(fill or rules), writer.font(rng.uniform(0.85, 1.2), bold=True)

    def chart(frame: Writer, _: int) -> list[Block]:
        words = frame.wording.fill("{Financial_item}")[:34]
        name = frame.line("section-header", words, font._replace(colour=frame.style.accent), after=2, align=align)
        unit = frame.line("text", frame.wording.habitual("financial_unit"), frame.font(0.8), after=4, align=align)
        drawn = picture(frame, sort, (frame.width - 2 * padding) * 0.95, height, align)
        notes = [frame.line("text", frame.wording.label(4, 16), frame.font(0.8), before=5, align=align)] * has_note
        return [Box([name, *[unit] * has_unit, drawn, *notes], padding=padding, fill=fill, rules=rules)]

    rows = max(1, min(rng.choice([1, 1, 2, 3]), int(writer.room / (height + 70))))
    return [side_by_side(writer, [1.0] * count, chart) for _ in range(rows)]


def gallery(writer: Writer) -> list[Block]:
    """Like figures close together. Each has a caption of its own, or none has, so each is a picture."""
    rng = writer.rng
    sort = writer.weighted(writer.kind.pictures)
    count = max(1, min(rng.choice([2, 2, 2, 3, 4]), int(writer.width / MIN_FIGURE_WIDTH)))
    is_captioned = sort != "photo" or writer.chance(writer.kind.captioned)
    gap = rng.uniform(6, 22) if is_captioned else rng.uniform(2, 10)
    height = min(writer.width / count * rng.uniform(0.55, 1.2), writer.room * 0.7)

    def one(frame: Writer, _: int) -> list[Block]:
        return [picture(frame, sort, frame.width, height), *[caption(frame, "figure")] * is_captioned]

    close = writer.restyled(gutter=gap)
    rows = max(1, min(rng.randint(1, 3), int(writer.room / (height + 60))))
    blocks: list[Block] = [side_by_side(close, [1.0] * count, one, gap) for _ in range(rows)]
    return [Box([*blocks, *(small_print(writer) if writer.chance(0.15) else [])], writer.style.line, writer.style.line)]


def wrapped(writer: Writer) -> list[Block]:
    """A small picture let into the text, which runs at full width above and below it."""
    side, share = writer.rng.randrange(2), writer.rng.uniform(0.3, 0.5)
    flush = writer.restyled(body_left=0.0, gutter=writer.rng.uniform(5, 12))
    sort = writer.weighted(writer.kind.pictures) if writer.width > 300 else "photo"

    def half(frame: Writer, position: int) -> list[Block]:
        if position == side:
            return captioned_picture(frame, sort, True)
        return [text.body_text(frame, frame.wording.sentences(max(1, int(frame.width**2 / 14000))))]

    row = side_by_side(flush, [share, 1 - share][:: -1 if side else 1], half, max(writer.style.spacing, 2))
    return [*text.paragraph(flush), row, *text.paragraph(flush)]
