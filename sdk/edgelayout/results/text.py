"""Boxes, words, and runs of styled text."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, repeat
from typing import NamedTuple, overload

from edgelayout import _core

BOX = struct.Struct("4d")

# The styles of csrc/text/styles.h. A string of them has one character for each character of a text.
BOLD, ITALIC, CODE, SUPERSCRIPT, SUBSCRIPT, STRUCK, FIRST_LINK = 1, 2, 4, 8, 16, 32, 64


class Box(NamedTuple):
    """In points from the top left of the page as a viewer shows it."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    def contains(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1


@dataclass(frozen=True, slots=True)
class Word:
    """A word as it is printed: one that is broken at the end of a line is two words, the first with its hyphen."""

    text: str
    bbox: Box
    role: str | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Words(Sequence[Word]):
    """A region's words, kept packed and built when they are read, since most callers never read them."""

    _texts: str  # joined by single spaces
    _boxes: bytes
    roles: tuple[str, ...] = ()  # one for each word, or none

    @classmethod
    def pack(cls, words: Iterable[Word]) -> "Words":
        if isinstance(words, Words):
            return words
        words = list(words)
        if any(" " in word.text for word in words):
            raise ValueError("A word cannot hold a space.")
        roles = tuple(word.role for word in words if word.role)
        if 0 < len(roles) < len(words):
            raise ValueError("Either all of a region's words have a role, or none has.")
        return cls(" ".join(word.text for word in words), b"".join(BOX.pack(*word.bbox) for word in words), roles)

    def pairs(self) -> Iterator[tuple[str, tuple[float, ...]]]:
        """Each word's text and box, without the cost of a `Word`."""
        return zip(self._texts.split(" "), BOX.iter_unpack(self._boxes), strict=False)

    def box(self, index: int) -> Box:
        """In constant time, which finding a word's text is not."""
        return Box._make(BOX.unpack_from(self._boxes, range(len(self))[index] * BOX.size))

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


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    superscript: bool = False
    subscript: bool = False
    link: str | None = None  # an http, https or mailto address
    note: str | None = None  # in a block: the `note` of the footnote that this mark refers to
    struck: bool = False  # a line runs through it: it has been deleted


def space_style(before: str, after: str) -> str:
    """A space has what the characters on both sides have in common."""
    (link, style), (next_link, next_style) = divmod(ord(before), FIRST_LINK), divmod(ord(after), FIRST_LINK)
    return chr((style & next_style & ~(SUPERSCRIPT | SUBSCRIPT)) + (link * FIRST_LINK if link == next_link else 0))


_RAISED_SIGNS = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED_SIGNS = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
# What Unicode has raised and lowered signs for, with the commas between several note marks.
_SMALL_NUMBER = re.compile(r"[-+−–=()]*[0-9][-+−–=(),0-9]*")


def _plain_piece(text: str, is_raised: bool, follows_digit: bool) -> str:
    """Of raised or lowered text. "1st" and "H2O" are right as they are, but 10 to the 6 is not "106"."""
    if (is_raised or follows_digit) and _SMALL_NUMBER.fullmatch(text):
        return text.translate(_RAISED_SIGNS if is_raised else _LOWERED_SIGNS)
    if follows_digit and any(map(str.isdigit, text)):
        return f"{'^' if is_raised else '_'}({text})"
    return text


def plain_text(runs: Sequence[Run]) -> str:
    """The text for where there are no styles, with signs for those that change its meaning: 10⁶ and ~~deleted~~."""
    if not any(run.superscript or run.subscript or run.struck for run in runs):
        return "".join([run.text for run in runs])
    pieces: list[str] = []
    for is_struck, stretch in groupby(runs, lambda run: run.struck):
        text = ""
        for (is_raised, is_lowered), alike in groupby(stretch, lambda run: (run.superscript, run.subscript)):
            piece = "".join([run.text for run in alike])
            text += _plain_piece(piece, is_raised, text[-1:].isdigit()) if is_raised or is_lowered else piece
        core = text.strip()
        pieces.append(text.replace(core, f"~~{core}~~", 1) if is_struck and core else text)
    return "".join(pieces)


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Runs:
    """A region's styles, kept packed like its words."""

    styles: str = ""
    links: tuple[str | None, ...] = ()
    font: int = 0  # equal for equal fonts, otherwise meaningless

    @classmethod
    def pack(cls, runs: Sequence[Run], font: int = 0) -> "Runs":
        links = tuple(dict.fromkeys(run.link for run in runs if run.link))
        codes = (
            sum(bit << n for n, bit in enumerate((*run[1:6], run.struck)))
            + FIRST_LINK * (links.index(run.link) + 1 if run.link else 0)
            for run in runs
        )
        return cls("".join(chr(code) * len(run.text) for code, run in zip(codes, runs, strict=True)), links, font)

    def of(self, text: str) -> tuple[Run, ...]:
        stretches = _core.stretches(text, self.styles)
        if len(stretches) <= 1 and not any(code for _, code in stretches):
            return (Run(text),) if text else ()
        runs: list[Run] = []
        for part, code in stretches:
            style = _STYLES[code % FIRST_LINK]
            if self.links:
                style = (*style[:5], self.links[code // FIRST_LINK - 1], *style[6:]) if code >= FIRST_LINK else style
                # A link that was refused, or one that goes on in the next line.
                part = runs.pop().text + part if runs and runs[-1][1:] == style else part
            # A page of mathematics has hundreds of runs, and `Run(...)` takes twice as long.
            runs.append(tuple.__new__(Run, (part, *style)))
        return tuple(runs)


# A run's fields after its text.
_STYLES: list[tuple[bool | str | None, ...]] = [
    (*(bool(style & bit) for bit in (BOLD, ITALIC, CODE, SUPERSCRIPT, SUBSCRIPT)), None, None, bool(style & STRUCK))
    for style in range(FIRST_LINK)
]
