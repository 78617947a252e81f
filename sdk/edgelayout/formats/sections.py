"""Cutting the body into sections, each of which can be written by itself."""

from collections.abc import Iterable, Iterator

from edgelayout.formats.text import LISTED
from edgelayout.results import Block, BlockKind

# Some three pages, which an app can lay out without a stall.
MOST_CHARACTERS = 10_000


def _belongs_to(last: Block, block: Block) -> bool:
    """A heading stays with what follows it, a caption with its figure, and a nested item with its list."""
    return (
        last.kind == BlockKind.HEADING
        or last.figure == block.places[0]
        or block.figure == last.places[0]
        or (block.kind in (*LISTED, BlockKind.ASIDE) and block.level > 0)
    )


def cut_sections(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Before each heading, and where a section has grown long. It reads one block beyond the section that it gives."""
    section: list[Block] = []
    size = 0
    for block in blocks:
        if section and (
            block.kind == BlockKind.HEADING or (size > MOST_CHARACTERS and not _belongs_to(section[-1], block))
        ):
            yield section
            section, size = [], 0
        section.append(block)
        size += len(block.text)
    if section:
        yield section
