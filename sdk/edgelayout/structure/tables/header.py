"""How many rows head the columns."""

from bisect import bisect_left

from edgelayout.structure.tables.grid import DraftCell, Grid
from edgelayout.structure.tables.sheet import Sheet

# Deeper headers are rarer than bodies that look like one.
MAX_HEADER_ROWS = 4
# The rule under a header runs over this part of the table's width. Those between its rows leave out the first column.
WHOLE_WIDTH_SHARE = 0.93
# A heading is a label: with more words than this, it is the body of a table that has none.
MAX_HEADING_WORDS = 25


def _holds_figures(drafts: list[DraftCell]) -> bool:
    values = [draft for draft in drafts if draft.first]
    return 2 * sum(draft.is_figure for draft in values) > len(values)


def count_header_rows(grid: Grid, sheet: Sheet) -> int:
    rows = [grid.starting_in(row) for row in range(min(grid.height - 1, MAX_HEADER_ROWS))]
    if not rows or any(sum(len(phrase.words) for phrase in b.phrases) > MAX_HEADING_WORDS for b in rows[0]):
        return 0
    heights = [line[0].y for line in sheet.lines]
    shares = (sheet.ruled[min(bisect_left(heights, top), len(heights) - 1)] for top in grid.tops)
    under_rule = [row for row, share in enumerate(shares) if share > WHOLE_WIDTH_SHARE]
    # Where few rows are ruled off, the first rule ends the header.
    is_sparse = bool(under_rule) and 2 * len(under_rule) <= grid.height and under_rule[0] <= len(rows)
    is_uneven = any(len(row) < grid.width for row in rows[: under_rule[0]]) if is_sparse else False
    count = under_rule[0] if is_uneven and not any(map(_holds_figures, rows[1 : under_rule[0]])) else 1
    if count == 1 and not is_sparse and _holds_figures(rows[0]) and rows[0][0].first == 0 and grid.width == 2:
        return 0  # keys and values
    while count < len(rows) and _has_subheadings(rows[count - 1], rows[count], grid, count, count in under_rule):
        count += 1
    # No cell lies partly in the header and partly in the body.
    while count and any(draft and draft.top < count for draft in grid.at[count]):
        count = count + 1 if count < len(rows) else 0
    return count


def _has_subheadings(upper: list[DraftCell], lower: list[DraftCell], grid: Grid, row: int, is_ruled_off: bool) -> bool:
    """Whether `lower`, the drafts that start in `row`, go on with the header."""
    if not lower or lower[-1].first == 0:
        return False
    has_stub, has_figures = lower[0].first == 0, any(draft.is_figure for draft in lower)
    if any(draft.first < draft.last and draft.bottom < row for draft in upper):
        return not has_stub or len(upper) == 1 or not (has_figures or is_ruled_off)
    if not has_stub and len(lower) > len(upper) + 1:
        return True
    if has_stub:
        return not has_figures and not is_ruled_off and len(lower) > grid.width - grid.at[row - 1].count(None)
    return not has_figures and grid.at[row + 1][0] is not None
