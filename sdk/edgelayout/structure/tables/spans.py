"""Cells that reach past their text, into empty positions: rules show how far, or else where the text is centred."""

from bisect import bisect_left

from edgelayout.structure.tables.features import is_number
from edgelayout.structure.tables.grid import DraftCell, Grid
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


def _is_tick(draft: DraftCell) -> bool:
    text = draft.phrases[0].text
    return draft.first > 0 and len(text) == 1 and not text.isdigit()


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

    def _is_open_above(self, row: int, draft: DraftCell) -> bool:
        return not self._is_ruled_above(row, draft.phrases[0].x)

    def _is_open_left(self, column: int, draft: DraftCell) -> bool:
        return not self.sheet.upright.divides(self.middles[column - 1], self.middles[column], draft.y)

    def _reach_across(self, draft: DraftCell) -> tuple[list[int], list[int]]:
        """The first and last columns that the draft could have, nearest first."""
        firsts, lasts = [draft.first], [draft.last]
        for columns, step in ((firsts, -1), (lasts, 1)):
            while (
                len(columns) <= MAX_REACH
                and self.grid.is_free(draft.top, draft.bottom, column := columns[-1] + step, column)
                and self._is_open_left(max(column, columns[-1]), draft)
            ):
                columns.append(column)
        return firsts, lasts

    def _fill_frame(self, draft: DraftCell) -> None:
        """Across the borders that other rows have a rule on."""
        borders, (firsts, lasts) = self.sheet.borders, self._reach_across(draft)
        first = next(c for c in firsts if c == firsts[-1] or borders[c - 1].ruled < GRID_SHARE)
        last = next(c for c in lasts if c == lasts[-1] or borders[c].ruled < GRID_SHARE)
        # A number at the side of its column stays in it: the sides of tinted cells pass for rules.
        is_centred = abs((self.lefts[first] + self.rights[last]) / 2 - draft.phrases[0].x) < CENTRED_ACROSS_EM
        if is_centred or first == draft.first or not is_number(draft.phrases[0].text):
            self.grid.grow(draft, draft.top, draft.bottom, first, last)

    def _fill_underline(self, draft: DraftCell) -> bool:
        """Over the columns of a short rule under a heading that has it to itself."""
        x, below = draft.phrases[-1].x, draft.bottom + 1
        for _, begin, end in self.sheet.level.between(draft.phrases[-1].y, self.grid.tops[below]):
            first, last = bisect_left(self.middles, begin), bisect_left(self.middles, end) - 1
            firsts, lasts = self._reach_across(draft)
            if begin <= x <= end and first in firsts and last in lasts and last - first < self.grid.width - 1:
                self.grid.grow(draft, draft.top, draft.bottom, first, last)
                return True
        return False

    def _fill_centred(self, draft: DraftCell) -> None:
        """Over the subheadings that a heading is centred on, or else those that follow it."""
        firsts, lasts = self._reach_across(draft)
        below = self.grid.at[draft.bottom + 1]
        firsts = [c for c in firsts if c == draft.first or (c and below[c])]
        lasts = [c for c in lasts if c == draft.last or below[c]]
        x0, x1 = min(phrase.x0 for phrase in draft.phrases), max(phrase.x1 for phrase in draft.phrases)
        errors = {(a, b): abs(self.starts[a] + self.ends[b] - x0 - x1) / 2 for a in firsts for b in lasts}
        centred = [(b - a, -error, a, b) for (a, b), error in errors.items() if error < CENTRED_ACROSS_EM]
        _, _, first, last = max(centred, default=(0, 0, draft.first, draft.last))
        if first == last and (first or len(self.grid.starting_in(draft.top)) == 1):
            last = lasts[-1]
        self.grid.grow(draft, draft.top, draft.bottom, first, last)

    def _fill_down(self, draft: DraftCell) -> None:
        """Across borders between rows that are in the header, or that have a rule in other columns."""
        grid, first, last = self.grid, draft.first, draft.last

        def is_joined(row: int) -> bool:
            if row == self.header_rows or not self._is_open_above(row, draft):
                return False
            if row < self.header_rows:
                return True
            rules = self.sheet.level.between(grid.bottoms[row - 1], grid.tops[row])
            return bool(rules) and self.is_ruled_throughout

        top, bottom = draft.top, draft.bottom
        while grid.is_free(bottom + 1, bottom + 1, first, last) and is_joined(bottom + 1):
            bottom += 1
        while grid.is_free(top - 1, top - 1, first, last) and is_joined(top):
            top -= 1
        self._grow_down(draft, top, bottom)

    def _grow_down(self, draft: DraftCell, top: int, bottom: int) -> bool:
        """A figure stays in the row on whose baseline it stands, unless it is plainly shared by several full rows."""
        grid = self.grid
        if (
            draft.first
            and draft.top >= self.header_rows
            and (top, bottom) != (draft.top, draft.bottom)
            and draft.is_figure
        ):
            is_last = top < draft.top and bottom == draft.bottom and draft.y > grid.tops[bottom] - CENTRED_DOWN_EM
            others = (grid.starting_in(row) for row in range(top, bottom + 1) if row != draft.top)
            if is_last or any(len(drafts) < 2 for drafts in others):
                return False
        grid.grow(draft, top, bottom, draft.first, draft.last)
        return True

    def _fill_centred_down(self, draft: DraftCell) -> None:
        """Over the rows that a label is centred on, from the first that has none."""
        grid, first, last, top, bottom = self.grid, draft.first, draft.last, draft.top, draft.bottom
        while (
            top > self.header_rows and grid.is_free(top - 1, top - 1, first, last) and self._is_open_above(top, draft)
        ):
            top -= 1
        is_between_rows = draft.y > grid.tops[draft.top] + CENTRED_DOWN_EM
        if top == draft.top and not is_between_rows:
            return
        if top > self.header_rows and first not in self.centred and self._is_open_above(top, draft):
            return  # the label above stands at the top of its rows, and so does this one
        end = 2 * draft.y - grid.tops[top]
        while grid.bottoms[bottom] < end - 2 * CENTRED_DOWN_EM:
            bottom += 1
            if not grid.is_free(bottom, bottom, first, last) or not self._is_open_above(bottom, draft):
                return
        if grid.bottoms[bottom] < end + 2 * CENTRED_DOWN_EM and self._grow_down(draft, top, bottom):
            self.centred.add(first)

    def fill(self, drafts: list[DraftCell]) -> None:
        grid = self.grid
        if any(border.ruled >= GRID_SHARE for border in self.sheet.borders):
            for draft in drafts:
                self._fill_frame(draft)
        for draft in drafts:
            is_wide = draft.first == 0 < draft.last
            if is_wide and grid.is_free(draft.top, draft.bottom, draft.last + 1, grid.width - 1):
                grid.grow(draft, draft.top, draft.bottom, 0, grid.width - 1)  # a title, or the name of a section
            elif draft.bottom < self.header_rows - 1 and not self._fill_underline(draft):
                self._fill_centred(draft)
        counts = [grid.height - column.count(None) for column in zip(*grid.at, strict=True)]
        for draft in drafts:
            if counts[draft.first] == grid.height:
                continue
            self._fill_down(draft)
            is_sparse = counts[draft.first] <= MAX_LABEL_SHARE * grid.height + 1
            if draft.top >= self.header_rows and is_sparse and not _is_tick(draft):
                self._fill_centred_down(draft)


def fill_spans(grid: Grid, sheet: Sheet, header_rows: int) -> None:
    has_room = [None in row for row in grid.at]
    rows = [row for row in range(grid.height) if any(has_room[max(row - 1, 0) : row + 2])]
    if drafts := [draft for row in rows for draft in grid.starting_in(row)]:
        _Spans(grid, sheet, header_rows).fill(drafts)
