"""A row that the end of a page or a column cuts in two."""

from collections.abc import Iterator, Sequence

from edgelayout.results import Cell, runs
from edgelayout.results.markup import plain_text
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.lists import split_marker
from edgelayout.structure.prose import ends_sentence
from edgelayout.structure.tables.parting import Rows

# This many rows on each side of the break show what is usual in a column.
NEARBY_ROWS = 8
# A cell that is cut has its last line at the foot of its row, give or take this many points.
MAX_SHORTFALL = 4.0
# Words after which a text is not at its end.
_OPEN_ENDS = (",", "-", "/", "(", " and", " or", " of", " the", " to", " for", " in", " with", " a", " by", " on")


def _above(upper: Rows, cell: Cell) -> tuple[int, int] | None:
    """The row, and the position in it, of the cell that ends the same columns of the upper part."""
    for row in range(len(upper) - 1, max(len(upper) - 100, -1), -1):
        for at, other in enumerate(upper[row]):
            if other.column <= cell.column < other.column + other.column_span:
                return row, at
    return None


def _pairs(upper: Rows, row: Sequence[Cell]) -> Iterator[tuple[Cell | None, Cell]]:
    for cell in row:
        if cell.text:
            position = _above(upper, cell)
            yield position and upper[position[0]][position[1]], cell


def _foot(cell: Cell) -> float:
    return cell.places[-1].bbox.y1 if cell.places else 0.0


def is_cut(upper: Rows, lower: Rows) -> bool:
    """Whether the first row of `lower` is the rest of the last one of `upper`."""
    if not lower or upper[-1][0].is_header or any(cell.row_span > 1 and cell.text for cell in lower[0]):
        return False
    pairs = [(above, cell) for above, cell in _pairs(upper, lower[0])]
    if not pairs or not all(above and above.text and above.column_span >= cell.column_span for above, cell in pairs):
        return False
    foot = max(map(_foot, upper[-1]))
    nearby = [row for row in (*upper[-NEARBY_ROWS:], *lower[1:NEARBY_ROWS]) if not row[0].is_header]
    evidence = 0.0
    for above, cell in pairs:
        assert above
        others = [other.text for row in nearby for other in row if other.column == cell.column and other.text]
        if _foot(above) < foot - MAX_SHORTFALL - 14 or not any(map(str.isalpha, cell.text + above.text)):
            evidence -= 2
        if cell.text[0].islower() and 2 * sum(text[0].islower() for text in others) < len(others):
            evidence += 1 if split_marker(cell.text)[0] or ends_sentence(above.text) else 2
        if above.text.endswith(_OPEN_ENDS):
            evidence += 1
    for cell in lower[0]:
        if not cell.text:
            column = [other.text for row in nearby for other in row if other.column == cell.column]
            evidence += len(column) > 0 and all(column)
    return evidence >= 1


def _whole(above: Cell, cell: Cell) -> Cell:
    is_new = bool(cell.depths and cell.depths[0]) or (
        not cell.text[0].islower() and (ends_sentence(above.text) or above.text.endswith(":"))
    )
    is_new = is_new or bool(above.depths and split_marker(cell.text)[0])
    cut, glue = (0, "\n") if is_new else LineJoiner([above.text, cell.text]).seam(above.text, cell.text)
    text = runs.joined(above.runs, cut, glue, cell.runs)
    upper, lower = (part.depths or (0,) * (part.text.count("\n") + 1) for part in (above, cell))
    if is_new and not cell.depths and split_marker(cell.text)[0]:
        lower = (upper[-1], *lower[1:])
    depths = upper + lower[not is_new :]
    return above._replace(
        text=plain_text(text),
        styled=text if above.styled or cell.styled else (),
        depths=depths if any(depths) else (),
        rest=above.rest + cell.places,
    )


def made_whole(upper: list[list[Cell]], rest: Sequence[Cell]) -> None:
    """Adds the text and the pictures of `rest` to the cells that end `upper`."""
    for cell in rest:
        if position := _above(upper, cell):
            row, at = position
            whole = _whole(upper[row][at], cell) if cell.text else upper[row][at]
            upper[row][at] = whole._replace(pictures=whole.pictures + cell.pictures)
