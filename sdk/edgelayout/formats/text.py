"""Plain text."""

from collections.abc import Iterator, Sequence

from edgelayout.results import Block, BlockKind
from edgelayout.results.markup import plain_text


def block_text(block: Block) -> str:
    if block.table:
        return block.table.to_text()
    indent, text = "  " * block.level if block.kind == BlockKind.LIST_ITEM else "", plain_text(block.runs)
    return f"{indent}{block.marker} {text}" if block.marker else indent + text


def to_text(blocks: Sequence[Block]) -> Iterator[tuple[str, Block]]:
    """The output, in one piece for each block."""
    for at, block in enumerate(block for block in blocks if block.runs):
        yield "\n" * (at > 0) + block_text(block) + "\n", block
