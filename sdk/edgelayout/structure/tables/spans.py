"""Cells that reach past their text, into empty positions: rules show how far, or else where the text is centred."""

from bisect import bisect_left

from edgelayout.structure.tables.features import is_number
from edgelayout.structure.tables.grid import Block, Grid
from edgelayout.structure.tables.sheet import Sheet

# Text is centred on some rows or columns if its middle is this close to theirs, in ems.
CENTRED_DOWN_EM, CENTRED_ACROSS_EM = 0.35, 1.5
# A heading is tried on no more columns than this, to each side.
MAX_REACH = 16
# A border that has a rule in this part of the lines is missing on purpose in the others.
GRID_SHARE = 0.5
# The same for a rule that stops short of a column, where this part of the rows is ruled. In other tables such rules
# mark totals.
RULED_ROWS_SHARE = 0.7
# A label that spans rows leaves its column empty in some: it has cells in no more than this part of them.
MAX_LABEL_SHARE = 0.6


def _is_tick(block: Block) -> bool:
    text = block.phrases[0].text
    return block.first > 0 and len(text) == 1 and not text.isdigit()


class _Spans:
    def __init__(self, grid: Grid, sheet: Sheet, header_rows: int) -> None:
        self.grid, self.sheet, self.header_rows = grid, sheet, header_rows
        ruled_rows = sum(bool(sheet.level.between(*gap)) for gap in zip(grid.bottoms, grid.tops[1:], strict=False))
        self.is_ruled_throughout = ruled_rows > RULED_ROWS_SHARE * (grid.height - 1)
        self.centred: set[int] = set()  # columns in which a label has proved to be centred on its rows
        edges = [border.x for border in sheet.borders]
        self.lefts = [min(line[0].x0 for line in sheet.lines), *edges]
        self.rights = [*edges, max(line[-1].x1 for line in sheet.lines)]
        # How far the text of each column reaches.
        self.starts, self.ends = self.rights.copy(), self.lefts.copy()
        for phrase in (phrase for line in sheet.lines for phrase in line if phrase.first == phrase.last):
            if phrase.x0 < self.starts[phrase.first]:
                self.starts[phrase.first] = phrase.x0
            if phrase.x1 > self.ends[phrase.first]:
                self.ends[phrase.first] = phrase.x1
        self.middles = [(start + end) / 2 for start, end in zip(self.starts, self.ends, strict=True)]

    def _is_ruled_above(self, row: int, x: float) -> bool:
        return self.sheet.level.divides(self.grid.bottoms[row - 1], self.grid.tops[row], x)

    def _is_open_above(self, row: int, block: Block) -> bool:
        return not self._is_ruled_above(row, block.phrases[0].x)

    def _is_open_left(self, column: int, block: Block) -> bool:
        return not self.sheet.upright.divides(self.middles[column - 1], self.middles[column], block.y)

    def _reach_across(self, block: Block) -> tuple[list[int], list[int]]:
        """The first and last columns that the block could have, nearest first."""
        firsts, lasts = [block.first], [block.last]
        for columns, step in ((firsts, -1), (lasts, 1)):
            while (
                len(columns) <= MAX_REACH
                and self.grid.is_free(block.top, block.bottom, column := columns[-1] + step, column)
                and self._is_open_left(max(column, columns[-1]), block)
            ):
                columns.append(column)
        return firsts, lasts

    def _fill_frame(self, block: Block) -> None:
        """Across the borders that other rows have a rule on."""
        borders, (firsts, lasts) = self.sheet.borders, self._reach_across(block)
        first = next(c for c in firsts if c == firsts[-1] or borders[c - 1].ruled < GRID_SHARE)
        last = next(c for c in lasts if c == lasts[-1] or borders[c].ruled < GRID_SHARE)
        # A number at the side of its column stays in it: the sides of tinted cells pass for rules.
        is_centred = abs((self.lefts[first] + self.rights[last]) / 2 - block.phrases[0].x) < CENTRED_ACROSS_EM
        if is_centred or first == block.first or not is_number(block.phrases[0].text):
            self.grid.grow(block, block.top, block.bottom, first, last)

    def _fill_underline(self, block: Block) -> bool:
        """Over the columns of a short rule under a heading that has it to itself."""
        x, below = block.phrases[-1].x, block.bottom + 1
        for _, begin, end in self.sheet.level.between(block.phrases[-1].y, self.grid.tops[below]):
            first, last = bisect_left(self.middles, begin), bisect_left(self.middles, end) - 1
            firsts, lasts = self._reach_across(block)
            if begin <= x <= end and first in firsts and last in lasts and last - first < self.grid.width - 1:
                self.grid.grow(block, block.top, block.bottom, first, last)
                return True
        return False

    def _fill_centred(self, block: Block) -> None:
        """Over the subheadings that a heading is centred on, or else those that follow it."""
        firsts, lasts = self._reach_across(block)
        below = self.grid.at[block.bottom + 1]
        firsts = [c for c in firsts if c == block.first or (c and below[c])]
        lasts = [c for c in lasts if c == block.last or below[c]]
        x0, x1 = min(phrase.x0 for phrase in block.phrases), max(phrase.x1 for phrase in block.phrases)
        errors = {(a, b): abs(self.starts[a] + self.ends[b] - x0 - x1) / 2 for a in firsts for b in lasts}
        centred = [(b - a, -error, a, b) for (a, b), error in errors.items() if error < CENTRED_ACROSS_EM]
        _, _, first, last = max(centred, default=(0, 0, block.first, block.last))
        if first == last and (first or len(self.grid.starting_in(block.top)) == 1):
            last = lasts[-1]
        self.grid.grow(block, block.top, block.bottom, first, last)

    def _fill_down(self, block: Block) -> None:
        """Across borders between rows that are in the header, or that have a rule in other columns."""
        grid, first, last = self.grid, block.first, block.last

        def is_joined(row: int) -> bool:
            if row == self.header_rows or not self._is_open_above(row, block):
                return False
            if row < self.header_rows:
                return True
            rules = self.sheet.level.between(grid.bottoms[row - 1], grid.tops[row])
            return bool(rules) and self.is_ruled_throughout

        top, bottom = block.top, block.bottom
        while grid.is_free(bottom + 1, bottom + 1, first, last) and is_joined(bottom + 1):
            bottom += 1
        while grid.is_free(top - 1, top - 1, first, last) and is_joined(top):
            top -= 1
        self._grow_down(block, top, bottom)

    def _grow_down(self, block: Block, top: int, bottom: int) -> bool:
        """A figure stays in the row on whose baseline it stands, unless it is plainly shared by several full rows."""
        grid = self.grid
        if (
            block.first
            and block.top >= self.header_rows
            and (top, bottom) != (block.top, block.bottom)
            and block.is_figure
        ):
            is_last = top < block.top and bottom == block.bottom and block.y > grid.tops[bottom] - CENTRED_DOWN_EM
            others = (grid.starting_in(row) for row in range(top, bottom + 1) if row != block.top)
            if is_last or any(len(blocks) < 2 for blocks in others):
                return False
        grid.grow(block, top, bottom, block.first, block.last)
        return True

    def _fill_centred_down(self, block: Block) -> None:
        """Over the rows that a label is centred on, from the first that has none."""
        grid, first, last, top, bottom = self.grid, block.first, block.last, block.top, block.bottom
        while (
            top > self.header_rows and grid.is_free(top - 1, top - 1, first, last) and self._is_open_above(top, block)
        ):
            top -= 1
        is_between_rows = block.y > grid.tops[block.top] + CENTRED_DOWN_EM
        if top == block.top and not is_between_rows:
            return
        if top > self.header_rows and first not in self.centred and self._is_open_above(top, block):
            return  # the label above stands at the top of its rows, and so does this one
        end = 2 * block.y - grid.tops[top]
        while grid.bottoms[bottom] < end - 2 * CENTRED_DOWN_EM:
            bottom += 1
            if not grid.is_free(bottom, bottom, first, last) or not self._is_open_above(bottom, block):
                return
        if grid.bottoms[bottom] < end + 2 * CENTRED_DOWN_EM and self._grow_down(block, top, bottom):
            self.centred.add(first)

    def fill(self, blocks: list[Block]) -> None:
        grid = self.grid
        if any(border.ruled >= GRID_SHARE for border in self.sheet.borders):
            for block in blocks:
                self._fill_frame(block)
        for block in blocks:
            is_wide = block.first == 0 < block.last
            if is_wide and grid.is_free(block.top, block.bottom, block.last + 1, grid.width - 1):
                grid.grow(block, block.top, block.bottom, 0, grid.width - 1)  # a title, or the name of a section
            elif block.bottom < self.header_rows - 1 and not self._fill_underline(block):
                self._fill_centred(block)
        counts = [grid.height - column.count(None) for column in zip(*grid.at, strict=True)]
        for block in blocks:
            if counts[block.first] == grid.height:
                continue
            self._fill_down(block)
            is_sparse = counts[block.first] <= MAX_LABEL_SHARE * grid.height + 1
            if block.top >= self.header_rows and is_sparse and not _is_tick(block):
                self._fill_centred_down(block)


def fill_spans(grid: Grid, sheet: Sheet, header_rows: int) -> None:
    has_room = [None in row for row in grid.at]
    rows = [row for row in range(grid.height) if any(has_room[max(row - 1, 0) : row + 2])]
    if blocks := [block for row in rows for block in grid.starting_in(row)]:
        _Spans(grid, sheet, header_rows).fill(blocks)
