"""Which columns of two parts of a table are the same, by where their text stands.

A part lacks a column that is empty in it, and the model may cut one column of a part in two.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from edgelayout.results import Cell

# Text may reach this far into its neighbour's width and still be in another column, in points.
MAX_GRAZE = 2.0
# Parts with different numbers of columns are one table if this share of the columns is in both.
LEAST_SHARED = 0.7

Extents = dict[int, tuple[float, float]]  # for each column that has text of its own
Renumbering = dict[int, range]  # for each such column, those that it covers in the whole table


class Match(NamedTuple):
    upper: Renumbering
    lower: Renumbering
    width: int
    shift: float  # from the lower part's positions to the upper one's
    shared: float  # the share of the columns that have text in both parts


def is_level(cells: Sequence[Cell], default: bool) -> bool:
    """Whether the rows run across the displayed page, and not down it. `default` is for a single column."""
    pairs = ((a.bbox, b.bbox) for a, b in pairwise(cells) if a.row == b.row and a.bbox and b.bbox)
    a, b = next(pairs, (None, None))
    return max(a.x0 - b.x1, b.x0 - a.x1) >= max(a.y0 - b.y1, b.y0 - a.y1) if a and b else default


def extents_of(cells: Sequence[Cell], level: bool) -> Extents:
    """Along the rows, on the displayed page."""
    extents: Extents = {}
    for cell in cells:
        if (box := cell.bbox) and cell.column_span == 1:
            begin, end = (box.x0, box.x1) if level else (box.y0, box.y1)
            first, last = extents.get(cell.column, (begin, end))
            extents[cell.column] = min(first, begin), max(last, end)
    return extents


def _groups(upper: Extents, lower: Extents, shift: float) -> list[tuple[list[int], list[int]]]:
    """The columns of each part that overlap, in the order of reading. `shift` moves the lower part."""
    sides = [(*extent, 0, column) for column, extent in upper.items()]
    sides += [(begin + shift, end + shift, 1, column) for column, (begin, end) in lower.items()]
    groups: list[tuple[list[int], list[int]]] = []
    reach = -float("inf")
    for begin, end, part, column in sorted(sides):
        if begin > reach - min(MAX_GRAZE, (end - begin) / 2):
            groups.append(([], []))
        groups[-1][part].append(column)
        reach = max(reach, end)
    return groups[::-1] if upper[min(upper)] > upper[max(upper)] else groups


def _match(upper: Extents, lower: Extents, shift: float) -> Match | None:
    renumberings: tuple[Renumbering, Renumbering] = {}, {}
    groups, width = _groups(upper, lower, shift), 0
    for group in groups:
        if min(map(len, group)) > 1:
            return None
        end = width + max(map(len, group))
        for columns, renumbering in zip(group, renumberings, strict=True):
            for at, column in enumerate(sorted(columns), width):
                renumbering[column] = range(at, end if len(columns) == 1 else at + 1)
        width = end
    shared = sum(all(group) for group in groups) / width
    return Match(*renumberings, width, shift, shared)


def match_columns(upper: Extents, lower: Extents, shifts: Sequence[float]) -> Match | None:
    """The best match under any of the shifts, since margins differ between pages."""
    matches = [match for shift in shifts if upper and lower and (match := _match(upper, lower, shift))]
    return max(matches, key=lambda match: (match.shared, -match.width), default=None)


def renumbered(rows: list[list[Cell]], columns: Renumbering, own_width: int, width: int) -> list[list[Cell]] | None:
    """With empty cells in the columns that the part lacks. None if that would lose a cell's content."""
    if own_width == width and all(span == range(at, at + 1) for at, span in columns.items()):
        return rows
    moved: list[list[Cell]] = []
    covered_until = [0] * width
    for number, row in enumerate(rows):
        cells = []
        for cell in row:
            own = [columns[at] for at in range(cell.column, cell.column + cell.column_span) if at in columns]
            if own:
                first, end = min(span.start for span in own), max(span.stop for span in own)
                cells.append(cell._replace(column=first, column_span=end - first))
                covered_until[first:end] = [number + cell.row_span] * (end - first)
            elif cell.text or cell.pictures:
                return None
        like = row[0]
        empty = (at for at, until in enumerate(covered_until) if until <= number)
        cells += [Cell(like.row, at, "", is_header=like.is_header, page=like.page) for at in empty]
        moved.append(sorted(cells, key=lambda cell: cell.column))
    return moved
