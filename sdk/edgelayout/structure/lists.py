"""The markers of list items, and how deep each item lies."""

import re

from edgelayout.characters import BULLETS
from edgelayout.results import Region

_MARKER = re.compile(
    rf"(?P<bullet>[{BULLETS}⦁]|[-–—*o\ufffd\ue000-\uf8ff](?= ))\s*"
    r"|(?P<number>\d{1,9}[.)]|\(\d{1,3}\)|\[\d{1,4}\]|\d{1,2}(?:\.\d{1,2})+\.?"
    r"|[(（]\d{1,2}(?:-\d{1,2})?[)）]|[①-⑳])(?:\s+|(?<=\d\.)(?=[A-Z][a-z])|(?<=[）①-⑳]))"
    r"|(?P<small>\(?(?:[a-z]{1,2}|[ivx]{1,5})\)|(?:[a-z]|[ivx]{1,5})\.)\s+"
    r"|(?P<capital>\(?[A-Z]\)|[A-H]\.(?! [A-Z]\.))\s+"
    r"|(?P<kana>[(（]?[ア-ン][.．)）])\s*"
)
_DIGITS = re.compile(r"\d+|[①-⑳]")
# Right-aligned numbers start up to a digit's width apart; a nested item is indented further.
LEAST_INDENT_EM = 0.75
# Beyond this, the list has gone on in another column.
MAX_INDENT_EM = 8
MAX_LEVEL = 8


def split_marker(text: str) -> tuple[str, int, str]:
    """The marker, where the item's own text begins, and the kind of marker."""
    found = _MARKER.match(text)
    if not found or not found.lastgroup or found.end() == len(text):
        return "", 0, ""
    marker = found[found.lastgroup]
    kind = {"bullet": marker, "number": _DIGITS.sub("0", marker)}.get(found.lastgroup, found.lastgroup)
    return marker, found.end(), kind


def is_bullet(marker: str) -> bool:
    """Whether an item's marker, if it has one, carries no meaning of its own."""
    return len(marker) <= 1 and not marker.isdigit()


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
