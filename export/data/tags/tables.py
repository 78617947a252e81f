"""Tagged tables: their extent on each page, and whether they are tables at all."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from export.data.boxes import Box
from export.data.content import PageContent, Word
from export.data.regions import Region
from export.data.tags.blocks import pieces_of
from export.data.tags.cells import Cell, is_aligned, labelled_cells, ruled_grid, tagged_grid
from export.data.tags.text import BULLET, NUMBER
from export.data.tags.tree import HEADING_ROLES, Element

# Points between the text of a table and a rule at its edge, and between two rules that meet.
MAX_PADDING, MAX_JOINT = 7.0, 1.5
# Points. A fill that starts this far above and to the left of a table is its backdrop.
MIN_BACKDROP_MARGIN = 20.0
# Characters. A longer cell is a column of the page; without rules, so is a much shorter one.
MAX_CELL_LENGTH, MAX_UNRULED_CELL_LENGTH = 1500, 150
# The share of a table of contents' entries that end in a page number.
MIN_NUMBERED_SHARE = 0.6


def table_regions(table: Element, contents: Sequence[PageContent], tagged: Set[Word]) -> Iterator[Region]:
    """One for each page of the table. A table that serves for layout has no label."""
    grid, is_regular = tagged_grid(table)
    has_spans = any(cell.last_row > cell.row or cell.last_column > cell.column for cell in grid)
    is_frame = next(table.find("Table"), None) is not None or len(list(table.find(*HEADING_ROLES))) > len(grid) / 4
    for page in sorted({word.page for cell in grid for word in cell.words}):
        content = contents[page]
        untagged = [word for word in content.words if word not in tagged]
        cells = _on_page(grid, page)
        cells = _repeated_header(grid, cells[0], untagged) + cells
        own = {word for cell in cells for word in cell.words}
        images = [item.box for part in table.marked() if part.page == page for item in part.graphics if item.is_image]
        bare = Box.around([cell.box for cell in cells] + images)
        box = _with_ruling(bare, content, [word for word in content.words if word in tagged and word not in own])
        is_whole = not any(word.upright and word not in own and box.holds_centre_of(word.box) for word in untagged)
        if is_frame or not is_whole or not _is_tabular(cells, is_ruled=box != bare):
            yield Region(None, page, box)
            continue
        placed = None if is_regular and has_spans else ruled_grid(cells, content.graphics, box)
        placed = placed or (cells if is_regular else None)
        yield Region("table", page, box, {"cells": labelled_cells(placed)} if placed and is_aligned(placed) else {})


def _on_page(grid: Sequence[Cell], page: int) -> list[Cell]:
    return [replace(cell, words=words) for cell in grid if (words := [w for w in cell.words if w.page == page])]


def _repeated_header(grid: Sequence[Cell], first: Cell, untagged: Sequence[Word]) -> list[Cell]:
    """The table's first rows, where they are printed again without tags above `first`."""
    above = {(word.text, round(word.box.x0)): word for word in untagged if word.box.y0 < first.box.y0}
    repeated: list[Cell] = []
    for _, row in groupby((cell for cell in grid if cell.words and cell.row < first.row), lambda cell: cell.row):
        try:
            repeated += [
                replace(cell, words=[above.pop((w.text, round(w.box.x0))) for w in cell.words]) for cell in row
            ]
        except KeyError:
            break
    return repeated


def _is_tabular(cells: Sequence[Cell], is_ruled: bool) -> bool:
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell.row)]
    longest = max(len(cell.text) for cell in cells)
    if len(rows) < 2 or all(len(row) < 2 for row in rows) or longest > MAX_CELL_LENGTH:
        return False
    if is_ruled:
        return True
    is_list = sum(bool(NUMBER.fullmatch(row[0].text + " ") or BULLET.fullmatch(row[0].text)) for row in rows) > 1
    return longest <= MAX_UNRULED_CELL_LENGTH and not is_list and sum(len(row) > 1 for row in rows) > 2


def _with_ruling(box: Box, content: PageContent, other_text: Sequence[Word]) -> Box:
    """Grow `box` over the rules and fills that join it, but not over `other_text`."""
    paths = np.array([item.box for item in content.graphics if not item.is_image]).reshape(-1, 4)
    others = np.array([word.box for word in other_text]).reshape(-1, 4)
    centres = (others[:, :2] + others[:, 2:]) / 2
    centres = centres[~_hold(np.array([box]), centres)[0]]
    reach = MAX_PADDING
    while True:
        is_near = (np.maximum(paths[:, :2] - box[2:], box[:2] - paths[:, 2:]) <= reach).all(axis=1)
        grown = np.hstack([np.minimum(paths[is_near, :2], box[:2]), np.maximum(paths[is_near, 2:], box[2:])])
        is_backdrop = (paths[is_near, :2] < np.subtract(box[:2], MIN_BACKDROP_MARGIN)).all(axis=1)
        grown = grown[~is_backdrop & ~_hold(grown, centres).any(axis=1)]
        if not len(grown):
            return box
        box = Box(*grown[:, :2].min(axis=0).tolist(), *grown[:, 2:].max(axis=0).tolist())
        paths, reach = paths[~is_near], MAX_JOINT


def _hold(boxes: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For each box, which of the points lie in it."""
    return np.asarray(((boxes[:, None, :2] <= points) & (points <= boxes[:, None, 2:])).all(axis=2))


def contents_regions(toc: Element) -> Iterator[Region]:
    """A table of contents is a table in each column, without the heading that some writers put inside it."""
    for piece in pieces_of(toc.words()):
        is_numbered = [row.text[-1].isdigit() or row.text[-1] in "ivx" for row in piece.rows]
        if sum(is_numbered) < max(2, MIN_NUMBERED_SHARE * len(piece.rows)):
            yield Region(None, piece.page, piece.box)
            continue
        has_heading = not is_numbered[0] and piece.rows[0].box.width < piece.box.width / 2
        yield Region("table", piece.page, Box.around(row.box for row in piece.rows[has_heading:]))
