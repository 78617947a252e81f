"""Finding a phrase in a document's blocks, and on its pages."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from edgelayout.characters import BULLETS, CJK, THAI
from edgelayout.regions.markers import is_bullet
from edgelayout.results import Block, BlockKind, Cell, Place, Run
from edgelayout.results.collector import collector_paused
from edgelayout.text.folding import DASH, fold, folded_lengths
from edgelayout.text.rectangles import PagesByIndex, block_rectangles, cell_rectangles

# A note's mark may stand within a phrase, whether or not the query has it. So the index spells marks in characters
# of their own, which Unicode keeps free for such use.
_MARK_SIGNS, _FIRST_MARK = "0123456789*†‡§¶abcdefghijklmnopq", 0xFDD0
_AS_MARK = {ord(sign): _FIRST_MARK + at for at, sign in enumerate(_MARK_SIGNS)}
_MARKS = f"{chr(_FIRST_MARK)}-{chr(max(_AS_MARK.values()))}"
# A character of the query, and the spaces or the hyphen between two letters that follow it.
_STEP = re.compile(rf"(\S)(\s+|(?<=[^\W\d_])[-{DASH}]\s*(?=[^\W\d_])|)")
_TEXT, _NOTE, _NOTICE = attrgetter("text"), attrgetter("note"), BlockKind.NOTICE


class Span(NamedTuple):
    """A range of characters in a block's `text`. In a table, the range is in the text of `cell.runs`."""

    block: int  # its position in `Document.blocks`
    start: int
    end: int
    cell: Cell | None = None


def _is_unspaced(character: str) -> bool:
    return character >= THAI[0] and bool(re.match(f"[{THAI}{CJK}]", character))


def _character(character: str, marks: Container[str]) -> str:
    if character in ("-", DASH):
        return f"[-{DASH}]"
    is_mark = character in marks and ord(character) in _AS_MARK
    return f"[{character}{character.translate(_AS_MARK)}]" if is_mark else re.escape(character)


def _joint(last: str, gap: str, following: str) -> str:
    """What the text may have between two characters of the query, which has `gap` there."""
    if _is_unspaced(last) or _is_unspaced(following):
        return rf"[\s{_MARKS}]*" if gap.isspace() or not gap else rf"[-{DASH}\s]*+"
    if last.isalpha() and following.isalpha():
        if not gap:
            return r"(?:-\n?)?+"  # where lines are kept, as in a picture, a word can still be broken at the end of one
        return rf"[-{DASH}\s{_MARKS}]{'+' if gap.isspace() else '*'}"
    if gap:
        # Text that is copied from a page has a space where a line ends, also within an address.
        is_needed = (last.isalnum() and following.isalnum()) or (last in ".," and following.isdigit())
        return rf"[\s{_MARKS}]{'+' if is_needed else '*'}"
    if last in ("-", DASH):
        return r"\n?"
    return "" if following.isalnum() else f"[{_MARKS}]*"


def _pattern(query: str, marks: Container[str]) -> re.Pattern[str] | None:
    first, _, rest = query.strip().partition(" ")
    # A copied list item begins with its bullet, which is no part of a block's text.
    query = rest if rest and first in BULLETS and not first.isascii() else query
    steps = _STEP.findall(fold(unicodedata.normalize("NFKC", query)))
    joints = [_joint(last, gap, following) for (last, gap), (following, _) in pairwise(steps)]
    parts = (_character(character, marks) + joint for (character, _), joint in zip(steps, [*joints, ""], strict=False))
    return re.compile("".join(parts)) if steps else None


def _text(runs: Sequence[Run]) -> str:
    return "".join(map(_TEXT, runs))


def _folded(runs: Sequence[Run]) -> str:
    return fold(runs[0].text if len(runs) == 1 else "".join(map(_TEXT, runs)))


def _marker(block: Block) -> str:
    """A clause's number can be searched for with its text."""
    return "" if is_bullet(block.marker) else f"{block.marker} "


class Index:
    """All text, folded, in one string, with a line for each piece: a block, or a cell of a table."""

    def __init__(self, blocks: Sequence[Block], pages: PagesByIndex) -> None:
        self.blocks, self.pages = blocks, pages
        self._marks: set[str] = set()  # the characters of all notes' marks
        self._numbers: list[int] = []  # for each piece, its block
        self._cells: dict[int, Cell] = {}  # by piece
        pieces: list[str] = []
        folded = self._folded_with_marks if any(map(_NOTE, blocks)) else _folded
        for number, block in enumerate(blocks):
            if block.table:
                cells = [cell for cell in block.table.cells if cell.text]
                self._cells.update(enumerate(cells, len(pieces)))
                self._numbers += [number] * len(cells)
                pieces += [folded(cell.styled) if cell.styled else fold(cell.text) for cell in cells]
            elif block.runs and block.kind is not _NOTICE:
                self._numbers.append(number)
                pieces.append(fold(_marker(block)) + folded(block.runs) if block.marker else folded(block.runs))
        self._starts = [0, *accumulate([len(piece) + 1 for piece in pieces])]
        self._text = "\n".join(pieces)

    def _folded_with_marks(self, runs: Sequence[Run]) -> str:
        if not any(map(_NOTE, runs)):
            return _folded(runs)
        self._marks.update(*(fold(run.text) for run in runs if run.note))
        return "".join([fold(run.text).translate(_AS_MARK) if run.note else fold(run.text) for run in runs])

    def find(self, query: str) -> tuple["Hit", ...]:
        if not isinstance(query, str):
            raise TypeError(f"A query is a string, not {type(query).__name__}.")
        if not (pattern := _pattern(query, self._marks)):
            return ()
        # A common word has tens of thousands of hits, and making them would start a full collection.
        with collector_paused():
            return tuple([Hit(self, found.span()) for found in pattern.finditer(self._text)])

    def spans(self, begin: int, stop: int) -> Iterator[Span]:
        """For a range of the folded string. A span within a block's marker has negative offsets."""
        for piece in range(bisect_right(self._starts, begin) - 1, bisect_left(self._starts, stop)):
            number, cell = self._numbers[piece], self._cells.get(piece)
            marker = "" if cell else _marker(self.blocks[number])
            text = marker + _text((cell or self.blocks[number]).runs)
            start, end = (
                max(begin - self._starts[piece], 0),
                min(stop, self._starts[piece + 1] - 1) - self._starts[piece],
            )
            if not text.isascii():
                edges = [0, *accumulate(folded_lengths(text))]
                # All of a ligature goes with a part of it, and the accents after a letter go with that.
                start, end = bisect_right(edges, start) - 1, bisect_right(edges, edges[bisect_left(edges, end)]) - 1
            if start < end:
                yield Span(number, start - len(marker), end - len(marker), cell)


class Hit:
    """One match of a search. Its properties are computed on demand, since there may be thousands of hits."""

    __slots__ = ("_index", "_range")

    def __init__(self, index: Index, folded_range: tuple[int, int]) -> None:
        self._index, self._range = index, folded_range

    @property
    def spans(self) -> tuple[Span, ...]:
        """Where it is in the reflowed text: one span, unless it runs on into the next block or cell."""
        spans = self._index.spans(*self._range)
        return tuple(span._replace(start=max(span.start, 0), end=max(span.end, 0)) for span in spans)

    @property
    def text(self) -> str:
        """The match, as the document spells it."""
        parts = []
        for number, start, end, cell in self._index.spans(*self._range):
            marker = "" if cell else _marker(self._index.blocks[number])
            text = marker + _text((cell or self._index.blocks[number]).runs)
            parts.append(text[start + len(marker) : end + len(marker)])
        return " ".join(parts)

    @property
    def places(self) -> tuple[Place, ...]:
        """A page and a rectangle for each printed line of it."""
        places: list[Place] = []
        for number, start, end, cell in self._index.spans(*self._range):
            block, pages = self._index.blocks[number], self._index.pages
            found = (
                cell_rectangles(block, cell, pages, start, end) if cell else block_rectangles(block, pages, start, end)
            )
            places += [*found] or block.places[:1]
        return tuple(places)

    @property
    def page(self) -> int:
        """The index of the page on which it begins."""
        return self.places[0].page

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.spans, self.text, self.places) == (
            other.spans,
            other.text,
            other.places,
        )

    def __hash__(self) -> int:
        return hash(self.spans)

    def __repr__(self) -> str:
        return f"<Hit {self.text!r} on the page with index {self.page}>"
