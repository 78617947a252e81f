"""Where the characters of a block's text are among the printed words that it was made from.

The two differ by the hyphens at line ends, and by markers and leaders. Several notes or contents entries can also
share a region. Spaces are not counted on either side.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

# After a difference, so many equal characters show where the two go on together: anywhere, or within `NEAR`.
SURE_CHARACTERS, LIKELY_CHARACTERS, NEAR = 16, 3, 24
# A text that a region has more often than this, such as "0", is taken from among the first.
MAX_OCCURRENCES = 100
_AROUND_MARKER, _LEADER_SIGNS = ".)]", ".·…‥_・"


class _Match(NamedTuple):
    text: int
    printed: int
    size: int


def squeezed(text: str) -> str:
    return "".join(text.split())


def _occurrences(text: str, printed: str) -> Iterator[int]:
    at = -1
    while (at := printed.find(text, at + 1)) >= 0:
        yield at


def _matches(text: str, printed: str) -> Iterator[_Match]:
    at = printed_at = skipped = 0
    while at < len(text):
        found = printed.find(text[at : at + SURE_CHARACTERS], printed_at) if at + SURE_CHARACTERS <= len(text) else -1
        if found < 0:
            found = printed.find(text[at : at + LIKELY_CHARACTERS], printed_at, printed_at + skipped + NEAR)
        if found < 0:
            at, skipped = at + 1, skipped + 1
            continue
        size = len(commonprefix([text[at:], printed[found:]]))  # noqa: RUF071 (these are no paths)
        yield _Match(at, found, size)
        at, printed_at, skipped = at + size, found + size, 0


class Alignment:
    def __init__(self, text: str, printed: str, marker: str = "", page_label: str = "") -> None:
        """A note's `marker` and an entry's `page_label` tell it from others with the same text."""

        def evidence(at: int) -> int:
            before, after = printed[:at].rstrip(_AROUND_MARKER), printed[at + len(text) :].lstrip(_LEADER_SIGNS)
            return before.endswith(marker.rstrip(_AROUND_MARKER)) + after.startswith(page_label)

        self._size = len(printed)
        whole = max(islice(_occurrences(text, printed), MAX_OCCURRENCES), key=evidence, default=None)
        self._matches = [*_matches(text, printed)] if whole is None else [_Match(0, whole, len(text))]

    def printed_range(self, start: int, end: int) -> range:
        """A range that begins or ends where the two differ takes in all that is printed there."""
        if not (matches := self._matches):
            return range(self._size)
        first, last = (bisect_right(matches, at, key=lambda match: match.text) - 1 for at in (start, end - 1))
        match = matches[max(first, 0)]
        begin = match.printed + min(start - match.text, match.size)
        match = matches[max(last, 0)]
        stop = match.printed + end - match.text
        if end > match.text + match.size and last + 1 < len(matches):
            stop = matches[last + 1].printed
        return range(max(begin, 0), min(stop, self._size))
