"""Which cell of a table holds a picture."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from edgelayout.regions.tables.matching import Extents, extents_of, is_level
from edgelayout.results import Cell, Place, Table


def _overlap(extent: tuple[float, float], begin: float, end: float) -> float:
    """Negative for a gap."""
    return min(extent[1], end) - max(extent[0], begin)


def _position(extents: Extents, count: int, begin: float, end: float, prefers_earlier: bool) -> int:
    """The row or column whose text the picture stands beside. Failing that, an empty one in that place."""
    nearest = max(extents, key=lambda at: _overlap(extents[at], begin, end), default=0)
    if not extents or _overlap(extents[nearest], begin, end) > 0:
        return nearest
    is_rising = extents[min(extents)] <= extents[max(extents)]
    step = 1 if (begin > extents[nearest][0]) == is_rising else -1
    if 0 <= nearest + step < count and nearest + step not in extents:
        return nearest + step
    return max(nearest - 1, 0) if prefers_earlier and step < 0 else nearest


def _row_extents(cells: Sequence[Cell], level: bool) -> Extents:
    return extents_of([cell._replace(column=cell.row, column_span=cell.row_span) for cell in cells], not level)


def with_pictures(table: Table, pictures: Sequence[Place]) -> list[Cell]:
    """A picture that is under a row's text, and over the next one's, is in the upper row."""
    cells, (row_count, column_count) = table.cells, table.shape
    level = is_level(cells, default=True)
    rows, columns = _row_extents(cells, level), extents_of(cells, level)
    by_position: defaultdict[tuple[int, int], list[Place]] = defaultdict(list)
    for picture in pictures:
        x0, y0, x1, y1 = picture.bbox
        across, down = ((x0, x1), (y0, y1)) if level else ((y0, y1), (x0, x1))
        row = _position(rows, row_count, *down, prefers_earlier=True)
        by_position[row, _position(columns, column_count, *across, prefers_earlier=False)].append(picture)
    return [cell._replace(pictures=held) if (held := _held_by(cell, by_position)) else cell for cell in cells]


def _held_by(cell: Cell, by_position: Mapping[tuple[int, int], Sequence[Place]]) -> tuple[Place, ...]:
    rows, columns = range(cell.row, cell.row + cell.row_span), range(cell.column, cell.column + cell.column_span)
    return tuple(picture for row in rows for column in columns for picture in by_position.get((row, column), ()))
