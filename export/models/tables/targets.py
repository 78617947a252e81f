"""What the network should answer on a table's lattice: 1, 0, or NaN where that is not known."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from export.models.tables.examples import TrueTable
from export.models.tables.owners import NO_CELL

# Where more of the sites with text lie outside their true cell, the labels do not fit what is printed.
MAX_MISPLACED_SHARE = 0.06

Odds = NDArray[np.float32]


class Sample(NamedTuple):
    inputs: Mapping[str, NDArray[Any]]
    sites: Odds  # joins the site to the left; joins that above
    lines: Odds  # begins a row; is in the header; begins another table
    strips: Odds  # begins a column


def _columns(
    places: NDArray[np.intp], strip: NDArray[np.intp], borders: list[tuple[float, int, float]]
) -> tuple[NDArray[np.intp], Odds]:
    """The column of each strip, and whether it begins one. `places` has the cell of the text that is in `strip`."""
    width = len(borders)
    merit = np.argsort(sorted(range(width), key=lambda n: (-borders[n][0], borders[n][1], -borders[n][2])))
    counts, begins = np.zeros(width, np.intp), np.zeros(width, np.float32)
    texts_before = np.cumsum(np.bincount(strip + 1, minlength=width + 1))
    for column in range(1, places[:, 3].max() + 1):
        left, right = (
            np.bincount(strip[side] + 1, minlength=width + 1).cumsum()
            for side in (places[:, 3] < column, places[:, 1] >= column)
        )
        misplaced = (left[-1] - left + right)[:width]
        ties = np.flatnonzero(misplaced == misplaced.min())
        best = ties[merit[ties].argmin()]
        # Strips with no text between them part the columns equally well.
        equals = ties[texts_before[ties] == texts_before[best]]
        begins[equals[begins[equals] != 1]] = np.nan
        counts[best] += 1
        begins[best] = 1
    # Labels leave out the empty columns between rules.
    begins[np.isnan(begins) & (np.array([border[0] for border in borders]) > 0.5)] = 1
    begins[0] = np.nan
    return counts.cumsum(), begins


def _joins(cell: NDArray[np.intp], has_text: NDArray[np.bool_], is_border: NDArray[np.bool_]) -> Odds:
    """With the site above. Within a row, only text that goes on is asked about."""
    is_same = (cell[1:] == cell[:-1]) & (cell[1:] != NO_CELL)
    is_asked = is_border[1:, None] | (is_same & has_text[1:] & has_text[:-1])
    return np.vstack([np.full((1, cell.shape[1]), np.nan), np.where(is_asked, is_same, np.nan)]).astype(np.float32)


def make_sample(table: TrueTable) -> Sample | None:
    if not (lattice := table.printed.lattice(table.styles)):
        return None
    inputs, borders, word_sites = lattice.inputs(), lattice.borders(), lattice.word_sites()
    height, width = len(inputs["lines"]), len(borders)
    is_owned = (word_sites >= 0) & (table.owners != NO_CELL)
    pairs = np.unique(word_sites[is_owned] * len(table.cells) + table.owners[is_owned])
    if not len(pairs):
        return None
    site, owner = np.divmod(pairs, len(table.cells))
    (line, strip), places = np.divmod(site, width), table.cells[owner]

    # A row begins with the first text that cannot be in the row before.
    row_of = np.zeros(height, np.intp)
    np.maximum.at(row_of, line, places[:, 0])
    row_of = np.maximum.accumulate(row_of)
    is_known = np.bincount(line, minlength=height) > 0
    lines = np.full((height, 3), np.nan, np.float32)
    part_of = np.searchsorted(table.parts, row_of, side="right")
    lines[1:, ::2] = np.where((is_known[1:] & is_known[:-1])[:, None], np.diff([row_of, part_of]).T > 0, np.nan)
    is_misplaced = row_of[line] > places[:, 2]
    if table.parts:
        unknown = np.full((height * width, 2), np.nan, np.float32), np.full(width, np.nan, np.float32)
        return Sample(inputs, unknown[0], lines, unknown[1])
    if table.header_rows is not None:
        lines[is_known, 1] = row_of[is_known] < table.header_rows

    column_of, strips = _columns(places, strip, borders)
    is_misplaced |= (column_of[strip] < places[:, 1]) | (column_of[strip] > places[:, 3])
    if is_misplaced.mean() > MAX_MISPLACED_SHARE:
        return None
    grid = np.full(table.cells[:, 2:].max(0) + 1, NO_CELL)
    for number, (row, column, last_row, last_column) in enumerate(table.cells.tolist()):
        grid[row : last_row + 1, column : last_column + 1] = number
    cell, has_text = grid[row_of[:, None], column_of], np.zeros((height, width), bool)
    cell[line, strip], has_text[line, strip] = owner, True
    left = _joins(cell.T, has_text.T, np.diff(column_of, prepend=0) > 0).T
    above = _joins(cell, has_text, lines[:, 0] == 1)
    if not any(border[0] for border in borders):
        # Sources differ on whether the name of a section spans the empty cells beside it, and nothing shows it.
        is_section = has_text[:, 0] & (has_text.sum(1) == 1)
        left[is_section[:, None] & (left == 1)] = np.nan
    is_stray = np.zeros(height * width, bool)
    is_stray[word_sites[(word_sites >= 0) & ~is_owned]] = True
    sites = np.stack([left, above], 2).reshape(-1, 2)
    sites[is_stray & ~has_text.ravel()] = np.nan
    return Sample(inputs, sites, lines, strips)
