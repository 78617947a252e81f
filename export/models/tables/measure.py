"""How well found grids agree with true cells, given the right words."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from statistics import mean

import numpy as np

from edgelayout.regions.tables.model import Grid
from export.models.tables.examples import TrueTable
from export.models.tables.owners import NO_CELL

Place = Sequence[int]  # row, column, last row and last column


def neighbours(cells: Iterable[tuple[frozenset[int], Place]]) -> set[Hashable]:
    """Each cell, as its words, with the next that has text to its right and below it (Göbel et al. 2012)."""
    rows: dict[int, list[tuple[int, frozenset[int]]]] = {}
    columns: dict[int, list[tuple[int, frozenset[int]]]] = {}
    for words, (row, column, last_row, last_column) in cells:
        for band in range(row, last_row + 1) if words else ():
            rows.setdefault(band, []).append((column, words))
        for band in range(column, last_column + 1) if words else ():
            columns.setdefault(band, []).append((row, words))
    pairs: set[Hashable] = set()
    for is_across, bands in ((True, rows), (False, columns)):
        for members in bands.values():
            ordered = [words for _, words in sorted(members, key=lambda member: member[0])]
            pairs.update((is_across, *pair) for pair in pairwise(ordered))
    return pairs


def agreement(table: TrueTable, grids: Sequence[Grid]) -> float:
    """F1 of the neighbours, over the words that both have in a cell."""
    known = {word for grid in grids for word in grid.words if table.owners[word] != NO_CELL}
    true = neighbours(
        (frozenset(np.flatnonzero(table.owners == cell).tolist()) & known, place)
        for cell, place in enumerate(table.cells.tolist())
    )
    found: set[Hashable] = set()
    for grid in grids:
        places = zip(grid.rows, grid.columns, grid.row_spans, grid.column_spans, strict=True)
        found |= neighbours(
            (
                frozenset(grid.words[grid.word_starts[n] : grid.word_starts[n + 1]]) & known,
                (r, c, r + down - 1, c + across - 1),
            )
            for n, (r, c, down, across) in enumerate(places)
        )
    return 2 * len(true & found) / (len(true) + len(found)) if true or found else 1


def measure(tables: Sequence[TrueTable], find: Callable[[TrueTable], list[Grid]]) -> dict[str, float]:
    """In percent: the mean F1 of neighbours, the tables with all of them right, and those with the right header."""
    found = [(table, find(table)) for table in tables]
    scores = [agreement(table, grids) for table, grids in found]
    headers = [
        grids[0].header_rows == table.header_rows for table, grids in found if grids and table.header_rows is not None
    ]
    shares: dict[str, Sequence[float]] = {
        "neighbours": scores,
        "exact": [score == 1 for score in scores],
        "header_rows": headers,
    }
    return {"tables": len(tables)} | {name: round(100 * mean(values), 1) for name, values in shares.items() if values}
