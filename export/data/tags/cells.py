"""The grid of a tagged table: from its tags, or from its rules where the tags leave out the spans."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from export.data.boxes import Box
from export.data.content import Graphic, Word
from export.data.pageset import LabelledCell
from export.data.tags.blocks import style_of
from export.data.tags.tree import Element

# Points by which the font boxes of neighbouring cells may overlap.
MAX_CELL_OVERLAP = 4.0
# Points. Rules this close are one line of the grid.
MAX_RULE_OFFSET = 3.0
# No real cell spans more columns, and the grid is held in memory.
MAX_SPAN = 200
# Characters. A longer cell is the body, whatever its tag.
MAX_HEADER_LENGTH = 150


@dataclass(frozen=True, eq=False)
class Cell:
    row: int
    column: int
    last_row: int
    last_column: int
    header: bool | None  # None: not known
    words: list[Word]

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def tagged_grid(table: Element) -> tuple[list[Cell], bool]:
    """The cells, and whether they fill a rectangle. They do not where the writer left out the spans."""
    in_head = {row for head in table.find("THead") for row in head.find("TR")}
    cells: list[Cell] = []
    taken: set[tuple[int, int]] = set()
    rows = [(row, members) for row in table.find("TR") if (members := list(row.find("TH", "TD"))) or not row.children]
    header = True
    for number, (row, members) in enumerate(rows):
        words = [member.words() for member in members]
        roles = {member.role for member, found in zip(members, words, strict=True) if found}
        header = header and (row in in_head or roles == {"TH"})
        column = 0
        for member, found in zip(members, words, strict=True):
            while (number, column) in taken:
                column += 1
            last_row = min(number + member.row_span, len(rows)) - 1
            last_column = column + min(member.column_span, MAX_SPAN) - 1
            taken.update((y, x) for y in range(number, last_row + 1) for x in range(column, last_column + 1))
            cells.append(Cell(number, column, last_row, last_column, header, found))
    if not _has_distinct_header(cells):
        cells = [replace(cell, header=None) for cell in cells]
    return cells, len(taken) == len({y for y, _ in taken}) * len({x for _, x in taken})


def _has_distinct_header(grid: Sequence[Cell]) -> bool:
    """Word tags one row as the header by default, so the tag counts only if the look changes where it ends."""
    head = [cell for cell in grid if cell.header and cell.words]
    body = [cell for cell in grid if not cell.header and cell.words]
    if not head or not body or max(len(cell.text) for cell in head) > MAX_HEADER_LENGTH:
        return False
    below = style_of(word for cell in body if cell.row == body[0].row for word in cell.words)
    return all(style_of(cell.words) != below for cell in head)


def ruled_grid(cells: Sequence[Cell], graphics: Sequence[Graphic], table: Box) -> list[Cell] | None:
    """The cells of one page, placed by the rules around them. None unless rules part each from all the others."""
    rules = np.array([item.box for item in graphics if item.is_rule and item.box.gap(table) == 0]).reshape(-1, 4)
    boxes = np.array([cell.box for cell in cells])
    centres, rule_centres = (boxes[:, :2] + boxes[:, 2:]) / 2, (rules[:, :2] + rules[:, 2:]) / 2
    frames = np.empty_like(boxes)
    for axis, across in ((0, 1), (1, 0)):
        middle, at = centres[:, across, None], rule_centres[:, axis]
        passes = (rules[:, across] <= middle) & (middle <= rules[:, across + 2])
        passes &= rules[:, across + 2] - rules[:, across] > rules[:, axis + 2] - rules[:, axis]
        # A rule within the text is an underline.
        before = passes & (at <= boxes[:, axis, None] + MAX_RULE_OFFSET)
        after = passes & (at >= boxes[:, axis + 2, None] - MAX_RULE_OFFSET)
        frames[:, axis] = np.where(before, at, -np.inf).max(axis=1, initial=table[axis])
        frames[:, axis + 2] = np.where(after, at, np.inf).min(axis=1, initial=table[axis + 2])
    common = np.minimum(frames[:, None, 2:], frames[:, 2:]) - np.maximum(frames[:, None, :2], frames[:, :2])
    if not np.array_equal((common > MAX_RULE_OFFSET).all(axis=2), np.eye(len(cells))):
        return None
    columns, rows = _grid_lines(frames[:, 0].tolist()), _grid_lines(frames[:, 1].tolist())
    return [
        replace(
            cell,
            row=bisect_left(rows, y0 - MAX_RULE_OFFSET),
            column=bisect_left(columns, x0 - MAX_RULE_OFFSET),
            last_row=bisect_left(rows, y1 - MAX_RULE_OFFSET) - 1,
            last_column=bisect_left(columns, x1 - MAX_RULE_OFFSET) - 1,
        )
        for cell, (x0, y0, x1, y1) in zip(cells, frames.tolist(), strict=True)
    ]


def _grid_lines(edges: Sequence[float]) -> list[float]:
    lines: list[float] = []
    for edge in sorted(edges):
        if not lines or edge > lines[-1] + MAX_RULE_OFFSET:
            lines.append(edge)
    return lines


def is_aligned(cells: Sequence[Cell]) -> bool:
    """Whether a cell that the grid has before another also lies before it, both across and down."""
    places = np.array([(cell.column, cell.row, cell.last_column, cell.last_row) for cell in cells])
    boxes = np.array([cell.box for cell in cells])
    is_before = places[:, None, 2:] < places[None, :, :2]
    return not (is_before & (boxes[:, None, 2:] > boxes[None, :, :2] + MAX_CELL_OVERLAP)).any()


def labelled_cells(cells: Sequence[Cell]) -> list[LabelledCell]:
    """Rows and columns in which no text starts are not counted."""
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})
    labelled = []
    for cell in sorted(cells, key=lambda cell: (cell.row, cell.column)):
        labelled.append(
            LabelledCell(
                row=rows.index(cell.row),
                column=columns.index(cell.column),
                last_row=sum(row <= cell.last_row for row in rows) - 1,
                last_column=sum(column <= cell.last_column for column in columns) - 1,
                text=cell.text,
                bbox=cell.box.rounded(),
            )
        )
        if cell.header is not None:
            labelled[-1]["header"] = cell.header
    return labelled
