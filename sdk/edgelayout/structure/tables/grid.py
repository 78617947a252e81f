"""The grid: draft cells, each with its phrases, on a rectangle of positions that no other shares."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from edgelayout.structure.tables.columns import MAX_POSITIONS
from edgelayout.structure.tables.features import is_figure
from edgelayout.structure.tables.network import predict
from edgelayout.structure.tables.phrases import Phrase, PhraseLine
from edgelayout.structure.tables.rules import SAME_RULE_EM
from edgelayout.structure.tables.sheet import Sheet
from edgelayout.structure.tables.statements import begins_entry

# A phrase takes its cell across a border between rows only at these log odds or better.
SPAN_ODDS = 0.5
# No cell has its lines further apart than this, from middle to middle, in ems.
MAX_LEADING_EM = 2.0
# A ruled row with no text in it is at least this high, in ems. Lower ones are spacing.
LEAST_ROW_EM = 1.0


@dataclass(slots=True, eq=False)
class DraftCell:
    """A cell in the making. Its last row and column are part of it."""

    phrases: list[Phrase]
    top: int
    bottom: int
    first: int
    last: int

    @property
    def y(self) -> float:
        return (self.phrases[0].y + self.phrases[-1].y) / 2

    @property
    def is_figure(self) -> bool:
        return len(self.phrases) == 1 and is_figure(self.phrases[0].text)


class Row(NamedTuple):
    lines: list[PhraseLine]
    top: float  # the middles of its first and last line
    bottom: float


class Grid:
    def __init__(self, rows: list[Row], column_count: int) -> None:
        self.width, self.height = column_count, len(rows)
        self.at: list[list[DraftCell | None]] = [[None] * column_count for _ in rows]
        self.tops, self.bottoms = [row.top for row in rows], [row.bottom for row in rows]

    def starting_in(self, row: int) -> list[DraftCell]:
        return [b for column, b in enumerate(self.at[row]) if b and b.first == column and b.top == row]

    def is_free(self, top: int, bottom: int, first: int, last: int) -> bool:
        is_inside = top >= 0 and first >= 0 and bottom < self.height and last < self.width
        return is_inside and not any(any(row[first : last + 1]) for row in self.at[top : bottom + 1])

    def grow(self, draft: DraftCell, top: int, bottom: int, first: int, last: int) -> None:
        """Makes the draft take in these positions, which the caller knows to be free."""
        top, bottom = min(top, draft.top), max(bottom, draft.bottom)
        first, last = min(first, draft.first), max(last, draft.last)
        is_wider = (first, last) != (draft.first, draft.last)
        for row in (
            range(top, bottom + 1) if is_wider else (*range(top, draft.top), *range(draft.bottom + 1, bottom + 1))
        ):
            self.at[row][first : last + 1] = [draft] * (last + 1 - first)
        draft.top, draft.bottom, draft.first, draft.last = top, bottom, first, last


def _heads_several(upper: PhraseLine, lower: PhraseLine) -> bool:
    """Whether a phrase of `upper` lies over more than one of `lower`, so that the two cannot share a row."""
    if all(phrase.first == phrase.last for phrase in upper):
        return False
    owner = {column: phrase for phrase in upper for column in range(phrase.first, phrase.last + 1)}
    return any(a.last in owner and owner[a.last] is owner.get(b.first) for a, b in pairwise(lower))


def _rows(sheet: Sheet, begins: list[float], has_continuation: list[bool]) -> tuple[list[Row], set[float]]:
    """Also the heights of the lines that begin an entry. Their labels and figures are their own."""
    features = sheet.features
    # For each line, the lowest one that a rule parts it from. No row holds both.
    ruled_off = np.full(len(begins), -1)
    np.maximum.at(ruled_off, features.line_of, np.where(features.is_ruled_off, features.line_of[features.above], -1))
    lines, starts = sheet.lines, [0]
    spanning: PhraseLine = []
    entries: set[float] = set()
    labels_end = max((line[0].x1 for line in lines if not line[0].last), default=0)
    for number, (line, odds, parted) in enumerate(zip(lines, begins, ruled_off.tolist(), strict=True)):
        if (
            number
            and (odds <= 0 or has_continuation[number])
            and begins_entry(line, lines[starts[-1] : number], labels_end)
        ):
            entries.add(line[0].y)
        if number and (
            odds > 0
            or line[0].y in entries
            or parted >= starts[-1]
            or _heads_several(spanning, line)
            or _heads_several(line, lines[number - 1])
        ):
            starts.append(number)
            spanning = []
        spanning = [phrase for phrase in line if phrase.first < phrase.last] or spanning
    return [Row(lines[a:b], lines[a][0].y, lines[b - 1][0].y) for a, b in pairwise([*starts, len(lines)])], entries


def _with_blank_rows(rows: list[Row], sheet: Sheet) -> list[Row]:
    """The rows of a form that are ruled all round and wait to be filled in."""
    xs = [border.x for border in sheet.borders if border.ruled]
    if not xs or len(sheet.level.all) * len(sheet.borders) > MAX_POSITIONS:
        return rows
    left, right, extended = xs[0] - LEAST_ROW_EM, xs[-1] + LEAST_ROW_EM, []
    for row, end in zip(rows, [*(row.top for row in rows[1:]), inf], strict=True):
        extended.append(row)
        if end - row.bottom > 2 * LEAST_ROW_EM:
            heights = [y for y, x0, x1 in sheet.level.between(row.bottom, end) if x0 < left and x1 > right]
            middles = [(top + bottom) / 2 for top, bottom in pairwise(heights) if bottom - top > LEAST_ROW_EM]
            x = xs[0]
            extended += [Row([], y, y) for y in middles if sheet.upright.divides(x - SAME_RULE_EM, x + SAME_RULE_EM, y)]
    return extended


def _drafts(lines: list[PhraseLine], row: int) -> list[DraftCell]:
    if len(lines) == 1:
        return [DraftCell([phrase], row, row, phrase.first, phrase.last) for phrase in lines[0]]
    drafts: list[DraftCell] = []
    for phrase in sorted((phrase for line in lines for phrase in line), key=lambda phrase: phrase.first):
        if drafts and phrase.first <= drafts[-1].last:
            drafts[-1].phrases.append(phrase)
            drafts[-1].last = max(drafts[-1].last, phrase.last)
        else:
            drafts.append(DraftCell([phrase], row, row, phrase.first, phrase.last))
    for draft in drafts:
        draft.phrases.sort(key=lambda phrase: phrase.y)
    return drafts


def make_grid(sheet: Sheet) -> Grid:
    begins, continues = predict(sheet.features)
    phrases = [phrase for line in sheet.lines for phrase in line]
    is_continuing = (continues > SPAN_ODDS) & ~sheet.features.is_ruled_off
    continuing = {phrases[number] for number in np.flatnonzero(is_continuing).tolist()}
    has_continuation = np.bincount(sheet.features.line_of, is_continuing) > 0
    rows, entries = _rows(sheet, begins, has_continuation.tolist())
    rows = _with_blank_rows(rows, sheet)
    grid = Grid(rows, len(sheet.borders) + 1)
    for row, (lines, top, _) in enumerate(rows):
        for draft in _drafts(lines, row):
            first, last = draft.first, draft.last
            is_own = top in entries and (not first or draft.is_figure)
            above = grid.at[row - 1][first] if row and draft.phrases[0] in continuing and not is_own else None
            if (
                above
                and (above.first, above.last) == (first, last)
                and draft.phrases[0].y - above.phrases[-1].y < MAX_LEADING_EM
            ):
                above.phrases += draft.phrases
                grid.grow(above, row, row, first, last)
            else:
                grid.at[row][first : last + 1] = [draft] * (last + 1 - first)
    return grid
