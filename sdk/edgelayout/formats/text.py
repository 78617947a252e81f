"""Plain text."""

from collections.abc import Iterator, Sequence

from edgelayout.results import Block, BlockKind
from edgelayout.results.markup import plain_text

LISTED = BlockKind.LIST_ITEM, BlockKind.CONTENTS_ENTRY


def page_reference(block: Block) -> str:
    """What follows the title of a contents entry."""
    return block.page_label and f" … {block.page_label}"


def in_place_of_picture(block: Block) -> str:
    """The author's description, for where there is no image."""
    return block.alt_text and f"[Picture: {block.alt_text}]"


def block_text(block: Block) -> str:
    if block.table:
        return block.table.to_text()
    text = plain_text(block.runs) + page_reference(block)
    if block.alt_text:
        return f"{in_place_of_picture(block)}\n{text}".rstrip()
    indent = "  " * block.level if block.kind in LISTED or block.kind == BlockKind.ASIDE else ""
    return f"{indent}{block.marker} {text}" if block.marker else indent + text


def to_text(blocks: Sequence[Block]) -> Iterator[tuple[str, Block]]:
    """The output, in one piece for each block."""
    for at, block in enumerate(block for block in blocks if block.runs or block.alt_text):
        yield "\n" * (at > 0) + block_text(block) + "\n", block
