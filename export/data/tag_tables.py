"""Tagged tables: their grid, their extent on each page, and whether they are tables at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from export.data.boxes import Box
from export.data.content import PageContent, Word
from export.data.pageset import LabelledCell
from export.data.regions import Region
from export.data.tag_blocks import pieces_of, style_of
from export.data.tag_text import BULLET, NUMBER
from export.data.tag_tree import HEADING_ROLES, Element

# Points between the text of a table and a rule at its edge, and between two rules that meet.
MAX_PADDING, MAX_JOINT = 7.0, 1.5
# Points by which the font boxes of neighbouring cells may overlap.
MAX_CELL_OVERLAP = 4.0
# Characters. A longer cell is a column of the page; without rules, so is a much shorter one.
MAX_CELL_LENGTH, MAX_UNRULED_CELL_LENGTH = 1500, 150
# No real cell spans more, and the grid is held in memory.
MAX_SPAN = 200
# The share of a table of contents' entries that end in a page number.
MIN_NUMBERED_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class Cell:
    row: int
    column: int
    last_row: int
    last_column: int
    header: bool
    words: list[Word]

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def table_regions(table: Element, contents: Sequence[PageContent]) -> Iterator[Region]:
    """One for each page of the table. A table that serves for layout has no label."""
    grid, is_regular = _grid(table)
    is_frame = next(table.find("Table"), None) is not None or len(list(table.find(*HEADING_ROLES))) > len(grid) / 4
    has_header = _has_distinct_header(grid)
    for page in sorted({word.page for cell in grid for word in cell.words}):
        cells = _on_page(grid, page)
        text_box = Box.around(cell.box for cell in cells)
        own = {word for cell in cells for word in cell.words}
        images = [item.box for part in table.marked() if part.page == page for item in part.graphics if item.is_image]
        box = _with_ruling(Box.around([text_box, *images]), contents[page], own)
        is_ruled = box.area > Box.around([text_box, *images]).area
        if is_frame or not _is_tabular(cells, is_ruled):
            yield Region(None, page, text_box)
        elif is_regular and _is_aligned(cells):
            yield Region("table", page, box, {"cells": _labelled(cells, has_header)})
        else:
            yield Region("table", page, box)


def _grid(table: Element) -> tuple[list[Cell], bool]:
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
    return cells, len(taken) == len({y for y, _ in taken}) * len({x for _, x in taken})


def _on_page(grid: Sequence[Cell], page: int) -> list[Cell]:
    return [
        Cell(cell.row, cell.column, cell.last_row, cell.last_column, cell.header, words)
        for cell in grid
        if (words := [word for word in cell.words if word.page == page])
    ]


def _has_distinct_header(grid: Sequence[Cell]) -> bool:
    """Word tags a first row as a header by default, so the tag counts only if the row also looks like one."""
    head, body = ([word for cell in grid if cell.header == wanted for word in cell.words] for wanted in (True, False))
    if not head or not body:
        return False
    plain = style_of(body)
    return all(style_of(cell.words) != plain for cell in grid if cell.header and cell.words)


def _is_tabular(cells: Sequence[Cell], is_ruled: bool) -> bool:
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell.row)]
    longest = max(len(cell.text) for cell in cells)
    if len(rows) < 2 or all(len(row) < 2 for row in rows) or longest > MAX_CELL_LENGTH:
        return False
    if is_ruled:
        return True
    is_list = sum(bool(NUMBER.fullmatch(row[0].text + " ") or BULLET.fullmatch(row[0].text)) for row in rows) > 1
    return longest <= MAX_UNRULED_CELL_LENGTH and not is_list and sum(len(row) > 1 for row in rows) > 2


def _is_aligned(cells: Sequence[Cell]) -> bool:
    """Whether a cell that the grid has before another also lies before it, both across and down."""
    places = np.array([(cell.column, cell.row, cell.last_column, cell.last_row) for cell in cells])
    boxes = np.array([cell.box for cell in cells])
    is_before = places[:, None, 2:] < places[None, :, :2]
    return not (is_before & (boxes[:, None, 2:] > boxes[None, :, :2] + MAX_CELL_OVERLAP)).any()


def _labelled(cells: Sequence[Cell], has_header: bool) -> list[LabelledCell]:
    """Rows and columns in which no text starts are not counted."""
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})
    labelled = []
    for cell in cells:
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
        if has_header:
            labelled[-1]["header"] = cell.header
    return labelled


def _with_ruling(box: Box, content: PageContent, own: set[Word]) -> Box:
    """Grow `box` over the rules and fills that join it, but over no other text."""
    paths = np.array([item.box for item in content.graphics if not item.is_image]).reshape(-1, 4)
    others = np.array([word.box for word in content.words if word not in own]).reshape(-1, 4)
    centres = (others[:, :2] + others[:, 2:]) / 2
    centres = centres[~_hold(np.array([box]), centres)[0]]
    reach = MAX_PADDING
    while True:
        is_near = (np.maximum(paths[:, :2] - box[2:], box[:2] - paths[:, 2:]) <= reach).all(axis=1)
        grown = np.hstack([np.minimum(paths[is_near, :2], box[:2]), np.maximum(paths[is_near, 2:], box[2:])])
        is_backdrop = (paths[is_near, :2] < np.subtract(box[:2], 3 * MAX_PADDING)).all(axis=1)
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
