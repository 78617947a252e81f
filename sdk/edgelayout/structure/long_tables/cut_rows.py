"""A row that the end of a page or a column cuts in two."""

from collections.abc import Sequence

from edgelayout.regions.lines import LineJoiner
from edgelayout.regions.markers import split_marker
from edgelayout.regions.prose import ends_sentence
from edgelayout.results import Cell, runs
from edgelayout.results.markup import plain_text
from edgelayout.structure.long_tables.parting import Rows

# This many rows on each side of the break show what is usual in a column.
NEARBY_ROWS = 8
# A cell that is cut has its last line at the foot of its row, give or take a line: this many points.
MAX_SHORTFALL = 18.0
# No cell is looked for further up than this many rows.
MAX_ROW_SPAN = 100
# Words after which a text is not at its end.
_OPEN_ENDS = (",", "-", "/", "(", " and", " or", " of", " the", " to", " for", " in", " with", " a", " by", " on")


def _above(upper: Rows, cell: Cell) -> tuple[int, int] | None:
    """The row, and the position in it, of the cell that ends the same columns of the upper part."""
    for row in range(len(upper) - 1, max(len(upper) - MAX_ROW_SPAN, -1), -1):
        for at, other in enumerate(upper[row]):
            if other.column <= cell.column < other.column + other.column_span:
                return row, at
    return None


def _foot(cell: Cell) -> float:
    return cell.places[-1].bbox.y1 if cell.places else 0.0


def _evidence(above: Cell, cell: Cell, foot: float, column: Sequence[str]) -> int:
    """That `cell` is the rest of `above`, whose row ends at `foot`. `column` has the texts of the rows nearby."""
    if not cell.text:
        return int(all(column))  # a new row would have something here
    is_wrapped_text = any(map(str.isalpha, cell.text + above.text)) and _foot(above) > foot - MAX_SHORTFALL
    evidence = (0 if is_wrapped_text else -2) + above.text.endswith(_OPEN_ENDS)
    initials = [text[0].islower() for text in column if text]
    if cell.text[0].islower() and 2 * sum(initials) < len(initials):
        evidence += 1 if split_marker(cell.text)[0] or ends_sentence(above.text) else 2
    return evidence


def is_cut(upper: Rows, lower: Rows) -> bool:
    """Whether the first row of `lower` is the rest of the last one of `upper`."""
    if not lower or upper[-1][0].is_header or not any(cell.text for cell in lower[0]):
        return False
    foot, evidence = max(map(_foot, upper[-1])), 0
    nearby = [cell for row in (*upper[-NEARBY_ROWS:], *lower[1:NEARBY_ROWS]) for cell in row if not cell.is_header]
    for cell in lower[0]:
        position = _above(upper, cell)
        above = upper[position[0]][position[1]] if position else None
        least_span = cell.column_span if cell.text else 1
        if not above or above.column_span < least_span or (cell.text and not above.text):
            return False
        if cell.row_span > 1 and (above.column, above.column_span) != (cell.column, cell.column_span):
            return False
        if above.text:
            evidence += _evidence(above, cell, foot, [other.text for other in nearby if other.column == cell.column])
    return evidence > 0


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
    """Adds the text and the pictures of `rest` to the cells that end `upper`, and the further rows that it spans."""
    for cell in rest:
        if position := _above(upper, cell):
            row, at = position
            whole = _whole(upper[row][at], cell) if cell.text else upper[row][at]
            row_span = len(upper) - row + cell.row_span - 1
            upper[row][at] = whole._replace(pictures=whole.pictures + cell.pictures, row_span=row_span)
