"""The levels of contents entries, from their numbers, their indents and their weight."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from edgelayout.results import RegionId
from edgelayout.structure.contents.lines import Entry
from edgelayout.structure.names import DECIMAL

# Numbers that are set flush right differ by less than this. Points.
LEAST_INDENT = 7
# Entries that begin further apart than this are in different columns. Points.
MOST_INDENT = 120


class _Look(NamedTuple):
    indent: float  # from the right edge of its column, which is the same for all columns and pages
    depth: int | None  # of its number
    is_bold: bool

    def holds(self, other: "_Look") -> bool:
        if self.depth is not None and other.depth is not None:
            return self.depth < other.depth or (
                self.depth == other.depth and other.indent > self.indent + 2 * LEAST_INDENT
            )
        if abs(self.indent - other.indent) > LEAST_INDENT:
            return self.indent < other.indent
        return (self.is_bold and not other.is_bold) or (self.depth is None and bool(other.depth))


class Nesting:
    """Follows the entries from page to page."""

    def __init__(self) -> None:
        self._open: list[_Look] = []

    def with_levels(self, found: Mapping[RegionId, Sequence[Entry]]) -> dict[RegionId, list[Entry]]:
        """For the entries of one page, in reading order."""
        extents = {(round(e.left), round(e.right)) for own in found.values() for e in own}
        rights = {left: max(x1 for x0, x1 in extents if abs(x0 - left) < MOST_INDENT) for left, _ in extents}
        return {
            key: [entry._replace(level=self._level(entry, rights[round(entry.left)])) for entry in own]
            for key, own in found.items()
        }

    def _level(self, entry: Entry, right: float) -> int:
        number = DECIMAL.match(entry.title)
        look = _Look(entry.left - right, number[1].count(".") if number else None, entry.is_bold)
        while self._open and not self._open[-1].holds(look):
            self._open.pop()
        self._open.append(look)
        return max(len(self._open) - 1, look.depth or 0)
