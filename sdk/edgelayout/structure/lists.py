"""How deep each item of a list lies."""

from edgelayout.regions.markers import LEAST_INDENT_EM, MAX_LEVEL
from edgelayout.results import Region

# Beyond this, the list has gone on in another column.
MAX_INDENT_EM = 8


class Nesting:
    """Follows one list, item by item."""

    def __init__(self) -> None:
        self._open: list[tuple[float, str]] = []  # for each level, where its items start and their kind of marker
        self._last: Region | None = None

    def level(self, item: Region, kind: str) -> int:
        box, first, em = item.bbox, item.words.box(0), item.font_size or 10
        # Right-to-left items are indented from the right.
        start = -first.x1 if box.x1 - first.x1 < em < first.x0 - box.x0 else first.x0
        if self._last and (
            item.id.page != self._last.id.page
            or box.y1 < self._last.bbox.y0
            or abs(start - self._open[-1][0]) > MAX_INDENT_EM * em
        ):
            # In a new column positions say nothing, so the item goes with the last level that had its kind of marker.
            # A new kind that is a little further in than the last item begins a list within that.
            is_indented = LEAST_INDENT_EM < (start - self._open[-1][0]) / em < MAX_INDENT_EM
            same = next((x for x, k in reversed(self._open) if k == kind), start if is_indented else self._open[0][0])
            self._open = [(x + start - same, other) for x, other in self._open]
        self._last = item
        while self._open and start < self._open[-1][0] + LEAST_INDENT_EM * em:
            self._open.pop()
        del self._open[MAX_LEVEL:]
        self._open.append((start, kind))
        return len(self._open) - 1
