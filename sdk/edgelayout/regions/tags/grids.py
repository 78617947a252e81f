"""Where a tagged table's cells lie in its grid, if the tags agree with what is printed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from edgelayout.regions.tags.tree import TagCell
from edgelayout.results import Box

# The texts of neighbouring rows or columns may overlap by this much, in points.
MAX_OVERLAP = 3
# Spans can claim a grid of any size. No page shows more positions than this.
MAX_POSITIONS = 20_000


class Slot(NamedTuple):
    """The rows and columns that a cell covers."""

    rows: range
    columns: range


Slots = dict[int, Slot]  # by cell


class TaggedTable(NamedTuple):
    words: dict[int, list[int]]  # by cell, in the order of its blocks
    slots: Slots

    @property
    def shape(self) -> tuple[int, int]:
        return max(slot.rows.stop for slot in self.slots.values()), max(s.columns.stop for s in self.slots.values())


def _new_numbers(spans: Sequence[range]) -> list[int]:
    """For each row or column and for their end, how many before it are needed to leave each span one."""
    needed, last = set[int](), -1
    for span in sorted(spans, key=lambda span: span.stop):
        if last < span.start:
            needed.add(last := span.stop - 1)
    return [*accumulate((at in needed for at in range(max(span.stop for span in spans))), initial=0)]


def without_spacing(table: TaggedTable) -> TaggedTable:
    """A row or a column that is empty, or only widens the cells of others, is just space."""
    numbers = [_new_numbers(spans) for spans in zip(*table.slots.values(), strict=True)]
    slots = {
        cell: Slot(*(range(new[span.start], new[span.stop]) for span, new in zip(slot, numbers, strict=True)))
        for cell, slot in table.slots.items()
    }
    return table._replace(slots=slots)


def _as_in_html(rows: Sequence[Sequence[int]], cells: Sequence[TagCell]) -> tuple[Slots, list[int]]:
    """Also how many positions each row then has."""
    slots: Slots = {}
    taken: list[set[int]] = [set() for _ in rows]
    for row, members in enumerate(rows):
        column = 0
        for cell in members:
            while column in taken[row]:
                column += 1
            down = range(row, min(row + cells[cell].row_span, len(rows)))
            slots[cell] = Slot(down, range(column, column := column + cells[cell].column_span))
            for covered in down:
                taken[covered].update(slots[cell].columns)
    return slots, list(map(len, taken))


def _extents(spans: Sequence[tuple[range, float, float]]) -> dict[int, tuple[float, float]]:
    """From where to where each row or column has text, by the cells that lie in only one."""
    found: defaultdict[int, list[float]] = defaultdict(list)
    for covered, *ends in spans:
        if len(covered) == 1:
            found[covered.start] += ends
    return {at: (min(ends), max(ends)) for at, ends in sorted(found.items())}


def _are_in_turn(extents: Mapping[int, tuple[float, float]]) -> bool:
    return all(end - MAX_OVERLAP < start for (_, end), (start, _) in pairwise(extents.values()))


def _by_place(
    members: Sequence[int], boxes: Mapping[int, Box], columns: Mapping[int, tuple[float, float]], width: int
) -> list[range]:
    """The columns of the cells of a short row. Some programs leave out spans, and others empty cells."""
    placed = []
    for box in (boxes.get(cell) for cell in members):
        under = [at for at, (start, end) in columns.items() if box and box.x0 < end and box.x1 > start]
        placed.append(range(under[0], under[-1] + 1) if under else range(0))
    # A lone cell that keeps to no column is a heading across the table.
    return [range(width)] if len(members) == 1 and len(placed[0]) != 1 else placed


def find_slots(members: Sequence[int], cells: Sequence[TagCell], boxes: Mapping[int, Box]) -> Slots | None:
    """For those of a table's cells that have text, and so are in `boxes`. No two cover one position."""
    rows = [list(row) for _, row in groupby(members, lambda cell: cells[cell].row)]
    if sum(min(cells[cell].row_span, len(rows)) * cells[cell].column_span for cell in members) > MAX_POSITIONS:
        return None
    slots, widths = _as_in_html(rows, cells)
    if len(rows) * max(widths) > MAX_POSITIONS:
        return None
    slots, width = {cell: slot for cell, slot in slots.items() if cell in boxes}, max(widths)
    full = (cell for cell, slot in slots.items() if widths[slot.rows.start] == width)
    columns = _extents([(slots[cell].columns, boxes[cell].x0, boxes[cell].x1) for cell in full])
    for row, count in zip(rows, widths, strict=True):
        if count < width:
            placed = zip(row, _by_place(row, boxes, columns, width), strict=True)
            slots |= {cell: slots[cell]._replace(columns=own) for cell, own in placed if cell in boxes}
    positions = [(row, column) for slot in slots.values() for row in slot.rows for column in slot.columns]
    is_sound = (
        slots
        and all(slot.columns for slot in slots.values())
        and len(positions) == len(set(positions))
        and _are_in_turn(columns)
        and _are_in_turn(_extents([(slot.rows, boxes[cell].y0, boxes[cell].y0) for cell, slot in slots.items()]))
    )
    return slots if is_sound else None
