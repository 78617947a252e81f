"""Pieces of text for search and retrieval."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from edgelayout.formats.text import block_text
from edgelayout.results import Block, BlockKind, Chunk, Place
from edgelayout.results.markup import plain_text
from edgelayout.results.runs import before

# Where a block that is too long is cut: at the last line, else the last sentence, else the last word that fits.
_CUTS = [re.compile(pattern, re.DOTALL) for pattern in (r".+\n", r".+(?:[.!?] |。)", r".+ ", r".+")]


def _parts(block: Block, limit: int) -> Iterator[tuple[str, tuple[Place, ...]]]:
    """The block's text in pieces that fit, each with the places that it comes from."""
    text, at = block_text(block), 0
    if len(text) <= limit:
        yield text, block.places
        return
    starts = [len(block_text(block._replace(runs=before(block.runs, start)))) for start in block.starts]
    while at < len(text):
        is_last = len(text) - at <= limit
        end = len(text) if is_last else next(found.end() for cut in _CUTS if (found := cut.match(text, at, at + limit)))
        part = text[at:end].rstrip()
        yield part, block.places[bisect_right(starts, at) : bisect_left(starts, at + len(part)) + 1]
        at = end


def to_chunks(blocks: Sequence[Block], limit: int) -> tuple[Chunk, ...]:
    if limit < 1:
        raise ValueError(f"max_characters must be positive, not {limit}.")
    chunks: list[Chunk] = []
    path: list[Block] = []
    is_open = False
    for block in blocks:
        if block.kind == BlockKind.HEADING:
            path, is_open = [heading for heading in path if heading.level < block.level] + [block], False
        for part, places in _parts(block, limit):
            if not part:
                continue
            if is_open and len(chunks[-1].text) + len(part) + 2 <= limit:
                last = chunks.pop()
                part, places = f"{last.text}\n\n{part}", tuple(dict.fromkeys(last.places + places))
            chunks.append(Chunk(part, tuple(plain_text(heading.runs) for heading in path), places))
            is_open = True
    return tuple(chunks)
