"""Joining the pieces of a listing, with the blank lines and the indentation between them."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from edgelayout.regions.code import MAX_INDENT, line_breaks, pitch_of
from edgelayout.results import Block, BlockKind, Region, Run
from edgelayout.structure.passage import Passage

USUAL_LEADING_EM = 1.2
# Code further below than this many lines, or in another size, is another listing.
MAX_STEP_LINES, MAX_SIZE_DIFFERENCE = 4.5, 0.08
# Margins differ between pages. A shift is indentation if it is this close to a whole number of characters, and no more
# than this many.
MAX_COLUMN_ERROR, MAX_CARRIED_INDENT = 0.1, 24


class _Piece(NamedTuple):
    """A block of code, and where it stands."""

    block: Block
    page: int
    size: float
    pitch: float
    leading: float | None  # unknown for a single line
    left: float
    first: float  # the tops of its first and last line
    last: float

    @classmethod
    def of(cls, block: Block, region: Region) -> "_Piece":
        pairs = list(region.words.pairs())
        first, last, breaks = pairs[0][1][1], pairs[-1][1][1], block.text.count("\n")
        leading = (last - first) / breaks if breaks and last > first else None
        left, size = min(box[0] for _, box in pairs), region.font_size or 10
        return cls(block, block.places[0].page, size, pitch_of(pairs), leading, left, first, last)

    def is_below(self, other: "_Piece") -> bool:
        return self.page == other.page and self.first > other.last

    def continues(self, other: "_Piece") -> bool:
        is_far = self.is_below(other) and self.first - other.last > MAX_STEP_LINES * USUAL_LEADING_EM * self.size
        is_alike = abs(self.size - other.size) <= MAX_SIZE_DIFFERENCE * self.size
        return is_alike and not is_far and self.page - other.page in (0, 1)


def _listing(pieces: Sequence[_Piece]) -> Block:
    leading = min((piece.leading for piece in pieces if piece.leading), default=USUAL_LEADING_EM * pieces[0].size)
    indents, gaps, least = [0], [""], 0
    for last, piece in pairwise(pieces):
        shift = (piece.left - last.left) / piece.pitch
        is_indent = abs(shift - round(shift)) < MAX_COLUMN_ERROR and abs(shift) <= MAX_CARRIED_INDENT
        indents.append(indents[-1] + round(shift) if piece.is_below(last) or is_indent else least)
        gaps.append(line_breaks(piece.first - last.last, leading) if piece.is_below(last) else "\n")
        least = min(least, indents[-1])
    texts = [
        textwrap.indent(piece.block.text, " " * min(indent - least, MAX_INDENT)) + gap
        for piece, indent, gap in zip(pieces, indents, [*gaps[1:], ""], strict=True)
    ]
    places, starts = tuple(piece.block.places[0] for piece in pieces), tuple(accumulate(map(len, texts[:-1])))
    return Block(BlockKind.CODE, (Run("".join(texts), code=True),), places, starts=starts)


def _joined(parts: Sequence[Passage]) -> Iterator[Passage]:
    """Each listing that these blocks of code make."""
    pieces = [_Piece.of(block, region) for block, region in parts if region and region.words] if len(parts) > 1 else []
    if len(pieces) < len(parts):
        yield from parts
        return
    starts = [at for at, (last, this) in enumerate(pairwise(pieces), 1) if not this.continues(last)]
    for begin, end in pairwise([0, *starts, len(pieces)]):
        yield Passage(_listing(pieces[begin:end]), parts[begin].region)


def join_listings(passages: Iterable[Passage]) -> Iterator[Passage]:
    """The model ends a region at a blank line, a column or a page. A listing goes on across them, and across notes."""
    kinds = BlockKind.CODE, BlockKind.FOOTNOTE
    for has_code, group in groupby(passages, lambda passage: passage.block.kind in kinds):
        if not has_code:
            yield from group
            continue
        run = [*group]
        first = next((at for at, (block, _) in enumerate(run) if block.kind == BlockKind.CODE), len(run))
        code, notes = ([passage for passage in run[first:] if passage.block.kind == kind] for kind in kinds)
        yield from (*run[:first], *(_joined(code) if code else ()), *notes)
