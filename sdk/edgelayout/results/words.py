"""The words of a region."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise, repeat
from typing import overload

from edgelayout._core import count_right_to_left
from edgelayout.characters import is_mostly_right_to_left
from edgelayout.geometry import Box

BOX = struct.Struct("4d")


class Role(StrEnum):
    """What a word is in a scholarly paper."""

    TITLE = "title"
    AUTHOR = "author"
    AFFILIATION = "affiliation"
    ABSTRACT = "abstract"
    KEYWORDS = "keywords"
    DATE = "date"
    SECTION = "section"
    PARAGRAPH = "paragraph"
    LIST = "list"
    EQUATION = "equation"
    FIGURE = "figure"
    TABLE = "table"
    CAPTION = "caption"
    HEADER = "header"
    FOOTER = "footer"
    FOOTNOTE = "footnote"
    REFERENCE = "reference"


_ROLES: dict[str, Role] = {role.value: role for role in Role}


def as_role(name: str) -> Role | str:
    """A `Role`, or the plain name where a model was trained on roles of its own."""
    return _ROLES.get(name, name)


@dataclass(frozen=True, slots=True)
class Word:
    """A word as it is printed: one that is broken at the end of a line is two words, the first with its hyphen."""

    text: str
    bbox: Box
    role: Role | str | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Words(Sequence[Word]):
    """A region's words, kept packed and built when they are read, since most callers never read them."""

    _texts: str  # joined by single spaces
    _boxes: bytes
    roles: tuple[Role | str, ...] = ()  # one for each word, or none
    line_starts: tuple[int, ...] = ()  # the first word of each printed line after the first

    @classmethod
    def pack(cls, words: Iterable[Word], line_starts: Iterable[int] = ()) -> "Words":
        words = list(words)
        if any(" " in word.text for word in words):
            raise ValueError("A word cannot hold a space.")
        roles = tuple(as_role(word.role) for word in words if word.role)
        if 0 < len(roles) < len(words):
            raise ValueError("Either all of a region's words have a role, or none has.")
        texts, boxes = " ".join(word.text for word in words), b"".join(BOX.pack(*word.bbox) for word in words)
        return cls(texts, boxes, roles, tuple(line_starts))

    def moved(self, move: Callable[[Box], Box]) -> "Words":
        return replace(self, _boxes=b"".join(BOX.pack(*move(Box._make(box))) for box in BOX.iter_unpack(self._boxes)))

    def lines(self) -> list[slice]:
        """The words of each printed line."""
        return [slice(*ends) for ends in pairwise([0, *self.line_starts, len(self)])] if self._boxes else []

    def pairs(self) -> Iterator[tuple[str, tuple[float, ...]]]:
        """Each word's text and box, without the cost of a `Word`."""
        return zip(self._texts.split(" "), BOX.iter_unpack(self._boxes), strict=False)

    def box(self, index: int) -> Box:
        """In constant time, which finding a word's text is not."""
        return Box._make(BOX.unpack_from(self._boxes, range(len(self))[index] * BOX.size))

    @property
    def text(self) -> str:
        """The words as they are printed, with a space between them."""
        return self._texts

    @property
    def packed_boxes(self) -> bytes:
        """Each word's box in the layout of `BOX`."""
        return self._boxes

    def ends(self) -> tuple[float, float] | None:
        """Where the first word begins and the last one ends, from the left. Quicker than two calls of `box`."""
        return (BOX.unpack_from(self._boxes)[0], BOX.unpack_from(self._boxes, -BOX.size)[2]) if self._boxes else None

    def angle(self) -> int | None:
        """The quarter turn in which the longest line runs, in degrees clockwise. `None` if no line has two words."""
        line = max(self.lines(), key=lambda line: line.stop - line.start, default=slice(0, 0))
        if line.stop - line.start < 2:
            return None
        first, last = self.box(line.start), self.box(line.stop - 1)
        across, down = last.x0 + last.x1 - first.x0 - first.x1, last.y0 + last.y1 - first.y0 - first.y1
        if abs(down) > abs(across):
            return 90 if (down > 0) != is_mostly_right_to_left(self._texts) else 270
        # A line that mixes directions can begin at either end, so only one without such letters is upside down.
        return 180 if across < 0 and not count_right_to_left(self._texts) else 0

    def __len__(self) -> int:
        return len(self._boxes) // BOX.size

    def __iter__(self) -> Iterator[Word]:
        roles = self.roles or repeat(None)
        return (Word(text, Box._make(box), role) for (text, box), role in zip(self.pairs(), roles, strict=False))

    def __reversed__(self) -> Iterator[Word]:
        return reversed(tuple(self))

    @overload
    def __getitem__(self, index: int) -> Word: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Word, ...]: ...
    def __getitem__(self, index: int | slice) -> Word | tuple[Word, ...]:
        if isinstance(index, slice):
            return tuple(self)[index]
        index = range(len(self))[index]
        return Word(
            self._texts.split(" ", index + 1)[index], self.box(index), self.roles[index] if self.roles else None
        )

    def __repr__(self) -> str:
        return f"<{len(self)} words>"
