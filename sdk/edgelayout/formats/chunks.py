"""Pieces of text for search and retrieval.

The blocks are written out as one text, as `to_text` writes them, and each chunk is a range of it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from edgelayout.formats.text import block_text
from edgelayout.results import Block, BlockKind, Chunk, Place
from edgelayout.results.markup import plain_text
from edgelayout.results.runs import before
from edgelayout.text.boundaries import sentence_starts

BETWEEN_BLOCKS = "\n\n"
# A table's header is repeated unless it takes more than this share of a chunk.
MAX_HEADER_SHARE = 0.75

_LINE_START, _WORD_START = re.compile(r"\n(?=.)"), re.compile(r"\s(?=\S)")


class Sizes(NamedTuple):
    most: int
    least: int
    overlap: int
    length: Callable[[str], int]

    def check(self) -> None:
        if self.most < 1:
            raise ValueError(f"max_size (or max_characters) must be positive, not {self.most}.")
        if not 0 <= self.least <= self.most:
            raise ValueError(f"min_size must be from 0 to max_size, which is {self.most}, not {self.least}.")
        if not 0 <= self.overlap < self.most:
            raise ValueError(f"overlap must be from 0 to less than max_size, which is {self.most}, not {self.overlap}.")


def _most(holds: Callable[[int], bool], limit: int, guess: int) -> int:
    """The largest count up to `limit` for which it holds. Nothing much larger than the answer is tried."""
    low, high = 0, min(max(guess, 1), limit)
    while low < high and holds(high):
        low, high = high, min(2 * high, limit)
    return low + bisect_left(range(low + 1, high), True, key=lambda count: not holds(count))


class _Text:
    """The blocks' text, and what an offset in it means."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        written = [(block, text) for block in blocks if (text := block_text(block).rstrip())]
        self.blocks, self._texts = [block for block, _ in written], [text for _, text in written]
        self.text = BETWEEN_BLOCKS.join(self._texts)
        self.starts = [0, *accumulate(len(text) + len(BETWEEN_BLOCKS) for text in self._texts)]
        self._paths: list[tuple[Block, ...]] = []
        path: tuple[Block, ...] = ()
        for block in self.blocks:
            if block.kind == BlockKind.HEADING:
                path = (*(heading for heading in path if heading.level < block.level), block)
            self._paths.append(path)
        self.header, self._edges = cache(self._header), cache(self._find_edges)

    def number(self, offset: int) -> int:
        return bisect_right(self.starts, offset, hi=len(self.blocks)) - 1

    def is_heading(self, number: int) -> bool:
        return self.blocks[number].kind == BlockKind.HEADING

    def leads_on(self, number: int) -> bool:
        """Whether the block belongs with the next: a heading, or the caption above a figure."""
        return self.is_heading(number) or self.blocks[number].figure in self.blocks[number + 1].places

    def _header(self, number: int) -> str:
        """A table's header rows, each with its line end."""
        table = self.blocks[number].table
        *header, _ = self._texts[number].split("\n", table.header_rows if table else 0)
        return "".join(f"{line}\n" for line in header)

    def body_start(self, offset: int) -> int:
        """The first offset from there on that is in neither a heading nor a table's header."""
        number = self.number(offset)
        while number < len(self.blocks) and self.is_heading(number):
            number += 1
        return max(offset, self.starts[number] + (len(self.header(number)) if number < len(self.blocks) else 0))

    def body_end(self) -> int:
        """Where the last block ends that is no heading."""
        last = next((number for number in reversed(range(len(self.blocks))) if not self.is_heading(number)), -1)
        return self.starts[last + 1] - len(BETWEEN_BLOCKS)

    def section_starts(self) -> list[int]:
        """A heading without text of its own goes with the next section, or at the very end with the last."""
        numbers = (at for at in range(1, len(self.blocks)) if self.is_heading(at) and not self.is_heading(at - 1))
        end = self.body_end()
        return [self.starts[number] for number in numbers if self.starts[number] < end]

    def headings(self, start: int, end: int) -> tuple[str, ...]:
        """Those that all of the range's text is under."""
        numbers = range(self.number(start), self.number(end - 1) + 1)
        paths = [self._paths[number] for number in numbers if not self.is_heading(number)] or [self._paths[numbers[-1]]]
        shared = takewhile(lambda pair: pair[0] is pair[1], zip(paths[0], paths[-1], strict=False))
        return tuple(plain_text(heading.runs) for heading, _ in shared)

    def _find_edges(self, number: int) -> list[int]:
        """Where in a block's written text each row of a table, or else each later place, begins."""
        block = self.blocks[number]
        if block.table:
            return [line.end() for line in re.finditer("\n", self._texts[number])]
        if self._texts[number].endswith(block.text):
            shift = len(self._texts[number]) - len(block.text)
            return [start + shift for start in block.starts]
        return [len(block_text(block._replace(runs=before(block.runs, start)))) for start in block.starts]

    def places(self, start: int, end: int) -> Iterator[Place]:
        for number in range(self.number(start), self.number(end - 1) + 1):
            block, at = self.blocks[number], self.starts[number]
            if len(block.places) == 1 or (start <= at and at + len(self._texts[number]) <= end):
                yield from block.places
                continue
            parts = range(bisect_right(self._edges(number), start - at), bisect_left(self._edges(number), end - at) + 1)
            if block.table:
                pages = {place.page for cell in block.table.cells if cell.row in parts for place in cell.places}
                yield from [place for place in block.places if place.page in pages] or block.places
            else:
                yield from block.places[parts.start : parts.stop]


class _Cutter:
    def __init__(self, text: _Text, sizes: Sizes) -> None:
        self._whole, self._text, self._sizes = text, text.text, sizes
        self._body_end = text.body_end()

    def _written(self, start: int, end: int) -> str:
        """A range that begins within a table gets the table's header."""
        number = self._whole.number(start)
        header = self._whole.header(number)
        is_repeated = header and start >= self._whole.starts[number] + len(header)
        if not is_repeated or self._sizes.length(header) > MAX_HEADER_SHARE * self._sizes.most:
            header = ""
        return header + self._text[start:end].rstrip()

    def _size(self, start: int, end: int) -> int:
        return self._sizes.length(self._written(start, end))

    def _reach(self, start: int, end: int, size: int) -> int:
        """The furthest end of a range of at most that size."""
        return start + _most(lambda count: self._size(start, start + count) <= size, end - start, size)

    def _reach_back(self, start: int, end: int, size: int) -> int:
        """The earliest start of a range of at most that size."""
        return end - _most(
            lambda count: self._sizes.length(self._text[end - count : end].strip()) <= size, end - start, size
        )

    def groups(self) -> list[tuple[int, int]]:
        """The sections. One that is too small is joined with the next, or at the very end with the last."""
        starts, least, end = [0], self._sizes.least, len(self._text)
        for start in self._whole.section_starts():
            if not least or self._size(starts[-1], start) >= least:
                starts.append(start)
        if least and len(starts) > 1 and self._size(starts[-1], end) < least:
            starts.pop()
        return [*pairwise([*starts, end])]

    def _breaks(self, start: int, end: int) -> Iterator[list[int]]:
        """Where a chunk may begin, up to `end` itself: at blocks, then lines, sentences and words."""
        whole, text = self._whole, self._text
        numbers = range(whole.number(start) + 1, whole.number(end) + 1)
        yield [whole.starts[number] for number in numbers if not whole.leads_on(number - 1)]
        lines = [found.end() for found in _LINE_START.finditer(text, start, end + 1)]
        yield [at for at in lines if whole.body_start(at - 1) < at and at != whole.starts[whole.number(at)]]
        yield [at for at in sentence_starts(text, start, end + 1) if at <= end and whole.body_start(at - 1) < at]
        yield [found.end() for found in _WORD_START.finditer(text, start, end + 1)]

    def _cut(self, start: int, fresh: int, end: int) -> int:
        """The end of the chunk that begins at `start`. What comes before `fresh` was in the last chunk too."""
        most, least = self._sizes.most, self._sizes.least
        if (far := self._reach(start, end, most)) == end:
            return end
        # Ranges to cut in, from the best on: this chunk and the rest have the least size, or more than headings.
        body, last_body = self._whole.body_start(fresh), min(far, self._body_end - 1)
        wishes = [(body, last_body), (body, far), (fresh, far)]
        if least:
            enough = max(self._reach(start, far, least - 1), body)
            wishes = [
                (enough, min(last_body, self._reach_back(start, end, least - 1) - 1)),
                (enough, last_body),
                *wishes,
            ]
        for after, until in wishes:
            for breaks in self._breaks(start, until) if after < until else ():
                # A count of tokens need not grow with the text, so the size is checked again.
                fitting = (at for at in reversed(breaks) if at > after and least <= self._size(start, at) <= most)
                if cut := next(fitting, None):
                    return cut
            # Chinese and Japanese have no spaces to cut at.
            if after < until and self._text[until - 1 : until + 1].isalpha() and self._text[until] > "\u0e00":
                return until
        return next((breaks[-1] for breaks in self._breaks(fresh, far) if breaks), max(far, fresh + 1))

    def _overlap_start(self, start: int, cut: int, end: int) -> int:
        """Whole sentences, or else words, are repeated. Headings and the rows of tables are not."""
        whole = self._whole
        beside = whole.number(cut - 1), whole.number(cut)
        if not self._sizes.overlap or any(whole.blocks[number].table or whole.is_heading(number) for number in beside):
            return cut
        earliest = self._reach_back(start + 1, cut, self._sizes.overlap)
        for number in range(whole.number(earliest), beside[0]):
            if whole.blocks[number].table or whole.is_heading(number):
                earliest = whole.starts[number + 1]
        blocks, lines, sentences, words = self._breaks(max(earliest - len(BETWEEN_BLOCKS), 0), cut - 1)
        for breaks in (blocks + lines + sentences, words, [earliest]):
            if (at := min((at for at in breaks if earliest <= at < cut), default=None)) is not None:
                is_roomy = self._text[at:cut].strip() and self._reach(at, end, self._sizes.most) > cut
                return at if is_roomy else cut
        return cut

    def chunks(self, start: int, end: int) -> Iterator[Chunk]:
        fresh = start
        while fresh < end:
            cut = self._cut(start, fresh, end)
            if own := self._text[start:cut].rstrip():
                places = dict.fromkeys(self._whole.places(start, start + len(own)))
                yield Chunk(self._written(start, cut), self._whole.headings(start, start + len(own)), tuple(places))
            start, fresh = self._overlap_start(start, cut, end) if cut < end else cut, cut


def to_chunks(blocks: Sequence[Block], sizes: Sizes) -> tuple[Chunk, ...]:
    sizes.check()
    cutter = _Cutter(_Text(blocks), sizes)
    return tuple(chunk for start, end in cutter.groups() for chunk in cutter.chunks(start, end))
