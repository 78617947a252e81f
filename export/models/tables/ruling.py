"""The rules and tints of a typeset table, in ems."""

import random
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from edgelayout import _core
from export.models.tables.contents import Entry

# With the odds of each.
RULINGS = {
    "grid": 3.2, "rows": 1.3, "book": 4.0, "none": 1.3, "columns": 0.7, "groups": 0.9, "boxed groups": 0.8,
    "tiles": 0.5, "stripes": 0.7, "boxes": 0.25,
}  # fmt: skip
BLACK, WHITE = 0xFF000000, 0xFFFFFFFF
LIGHT_TINTS, DARK_TINTS = (0xFFCCEEFF, 0xFFF2F2F2, 0xFFD9D9D9, 0xFFDEEAF6), (0xFF1F3864, 0xFF4472C4, 0xFF808080)

Shape = tuple[float, float, float, float, int, int]


class Frame(NamedTuple):
    xs: list[float]  # the borders of the columns and rows
    ys: list[float]
    gutter: float
    header_rows: int


def rule(x0: float, y0: float, x1: float, y1: float, color: int = BLACK) -> Shape:
    return x0, y0, x1, y1, color, _core.FILLED | _core.RECTANGLE


class _Pen:
    def __init__(self, entries: Sequence[Entry], frame: Frame, rng: random.Random) -> None:
        self.entries, self.frame, self.rng = entries, frame, rng
        self.xs, self.ys, self.head = frame.xs, frame.ys, min(frame.header_rows, len(frame.ys) - 1)
        self.height, self.width = len(frame.ys) - 1, len(frame.xs) - 1
        self.thickness = rng.choice([0, 0.04, 0.05, 0.1])
        self.shapes: list[Shape] = []
        self.owners = {
            position: entry
            for entry in entries
            for position in product(
                range(entry.row, entry.row + entry.rows), range(entry.column, entry.column + entry.columns)
            )
        }

    def fill(self, x0: float, y0: float, x1: float, y1: float, color: int = BLACK) -> None:
        self.shapes.append(rule(x0, y0, x1, y1, color))

    def level(self, row: int, first: int, end: int, inset: float = 0, color: int = BLACK, drop: float = 0) -> None:
        y = self.ys[row] + drop
        self.fill(self.xs[first] + inset, y, self.xs[end] - inset, y + self.thickness, color)

    def _parts(self, one: tuple[int, int], other: tuple[int, int]) -> bool:
        return one not in self.owners or self.owners[one] is not self.owners.get(other)

    def rule_rows(self, rows: set[int], color: int = BLACK) -> None:
        for row, column in product(sorted(rows), range(self.width)):
            if self._parts((row, column), (row - 1, column)):
                self.level(row, column, column + 1, color=color)

    def rule_columns(self, columns: set[int], color: int = BLACK) -> None:
        for row, column in product(range(self.height), sorted(columns)):
            if self._parts((row, column), (row, column - 1)):
                self.fill(self.xs[column], self.ys[row], self.xs[column] + self.thickness, self.ys[row + 1], color)

    def underline_headings(self, inset: float, leaves_too: bool = False) -> None:
        for entry in self.entries:
            below = entry.row + entry.rows
            if (below < self.head and entry.columns > 1) or (leaves_too and below <= self.head and entry.column):
                self.level(below, entry.column, entry.column + entry.columns, inset)

    def tint(self, row: int, color: int, by_cell: bool, margin: float = 0) -> None:
        """Browsers and word processors paint each cell by itself."""
        if not by_cell:
            self.fill(self.xs[0], self.ys[row], self.xs[-1], self.ys[row + 1], color)
            return
        for column in range(self.width):
            entry = self.owners.get((row, column)) or Entry(row, column, "")
            if (entry.row, entry.column) == (row, column):
                x1, y1 = self.xs[column + entry.columns], self.ys[row + entry.rows]
                self.fill(self.xs[column] + margin, self.ys[row] + margin, x1 - margin, y1 - margin, color)

    def tint_with_spacers(self, row: int, color: int) -> None:
        """Statements made from HTML have cells of their own for signs and for gutters."""
        gutter, y0, y1 = self.frame.gutter / 2, self.ys[row], self.ys[row + 1]
        cuts = sorted({x + step for x in self.xs[1:-1] for step in (-gutter, gutter, gutter + 0.7)})
        for x0, x1 in zip([self.xs[0], *cuts], [*cuts, self.xs[-1]], strict=True):
            self.fill(x0, y0, x1, y1, color)


def _accounts(pen: _Pen, rng: random.Random) -> None:
    if rng.random() < 0.65:
        colors, has_spacers = [rng.choice(LIGHT_TINTS), rng.choice([WHITE, 0])], rng.random() < 0.6
        for row in range(pen.head, pen.height):
            if (color := colors[(row - pen.head) % 2]) and has_spacers:
                pen.tint_with_spacers(row, color)
            elif color:
                pen.tint(row, color, by_cell=False)
    inset = rng.choice([0, pen.frame.gutter / 2, pen.frame.gutter / 2, pen.frame.gutter / 4])
    pen.underline_headings(inset or pen.frame.gutter / 3, leaves_too=True)
    is_double, has_closing = rng.random() < 0.6, rng.random() < 0.6
    for row, column in product(sorted({e.row for e in pen.entries if e.role == "total"}), range(1, pen.width)):
        pen.level(row, column, column + 1, inset)
        for drop in (0, 0.2)[: has_closing * (1 + is_double)]:
            pen.level(row + 1, column, column + 1, inset, drop=drop - 0.1)


def draw(entries: Sequence[Entry], frame: Frame, ruling: str, rng: random.Random) -> list[Shape]:
    pen = _Pen(entries, frame, rng)
    if ruling == "accounts":
        _accounts(pen, rng)
        return pen.shapes
    if ruling == "boxes":  # as browsers draw a table by default
        margin = min(rng.uniform(0.08, 0.3), frame.gutter / 3)
        for row in range(pen.height):
            pen.tint(row, BLACK, by_cell=True, margin=margin)
        return [(x0, y0, x1, y1, color, _core.STROKED | _core.RECTANGLE) for x0, y0, x1, y1, color, _ in pen.shapes]
    rows, columns, head = set(range(pen.height + 1)), set(range(pen.width + 1)), pen.head
    sections = {entry.row for entry in entries if entry.role == "section"}
    by_cell, margin = ruling in ("grid", "tiles") or rng.random() < 0.6, rng.choice([0, 0.08]) * (ruling == "tiles")
    light = rng.choice(LIGHT_TINTS)
    if ruling in ("tiles", "stripes") or (ruling == "grid" and rng.random() < 0.12):
        other = rng.choice(LIGHT_TINTS) if ruling == "tiles" else 0
        # A stripe may hold a whole group of rows.
        inner = {row for e in entries for row in range(e.row + 1, e.row + e.rows)} if rng.random() < 0.6 else set()
        first = head + rng.choice([0, 1])
        for row in range(head, pen.height):
            if color := (other, light)[(row - first - sum(head <= n <= row for n in inner)) % 2]:
                pen.tint(row, color, by_cell or any(entry.rows > 1 for entry in entries), margin)
    if ruling == "tiles" or rng.random() < (0.45 if ruling in ("grid", "stripes") else 0.15):
        color = rng.choice(LIGHT_TINTS + DARK_TINTS)
        for row in range(head):
            pen.tint(row, color, by_cell, margin)
        for row in sorted(sections) if rng.random() < 0.6 else ():
            pen.tint(row, light, by_cell, margin)
    elif rng.random() < 0.06:
        for entry in entries:  # the labels are shaded, or single cells are
            if entry.role == "key" or (not entry.column if by_cell else rng.random() < 0.2):
                x1, y1 = pen.xs[entry.column + entry.columns], pen.ys[entry.row + entry.rows]
                pen.fill(pen.xs[entry.column], pen.ys[entry.row], x1, y1, light)
    if ruling == "tiles" and (margin == 0 or rng.random() < 0.5):
        pen.rule_rows(rows, WHITE)
        pen.rule_columns(columns, WHITE)
    if ruling in ("tiles", "none") or (ruling == "stripes" and rng.random() < 0.5):
        return pen.shapes

    edges = {row for row in (0, pen.height) if rng.random() < 0.85}
    across = edges | {head} | {entry.row for entry in entries if entry.role == "note"}
    if ruling in ("grid", "rows"):
        across = rows - {0, pen.height} | edges
    elif "groups" in ruling:
        groups = {row for e in entries if e.rows > 1 and e.row >= head for row in (e.row, e.row + e.rows)} | sections
        inner = {row for e in entries for row in range(e.row + 1, e.row + e.rows)}
        across |= (groups or {row for row in range(head + 2, pen.height) if rng.random() < 0.25}) - inner
    elif ruling == "book" and rng.random() < 0.2:
        across.add(pen.height - 1)
    if ruling in ("grid", "columns", "boxed groups"):
        across |= set(range(head))
        inner_columns = columns - {0, pen.width}
        if ruling != "grid" and rng.random() < 0.5:  # only between groups of columns
            inner_columns &= {1} | {
                c for e in entries if not e.row and e.columns > 1 for c in (e.column, e.column + e.columns)
            }
        pen.rule_columns(inner_columns | ({0, pen.width} if rng.random() < 0.8 else set()))
    elif ruling != "rows" and rng.random() < 0.65:
        pen.underline_headings(rng.choice([0.15, frame.gutter / 2, frame.gutter / 3]))
    pen.rule_rows(across)
    return pen.shapes
