"""What the page model took for one table, and a reader takes for several, or for none."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from edgelayout.results import Block, BlockKind, Cell, Run, Table
from edgelayout.structure.passage import Passage

Rows = Sequence[Sequence[Cell]]


def rows_of(cells: Sequence[Cell]) -> list[list[Cell]]:
    return [list(row) for _, row in groupby(cells, lambda cell: cell.row)]


def _as_text(block: Block, cells: Sequence[Cell]) -> Iterator[Block]:
    for cell in cells:
        for text, depth, marker in cell._replace(is_header=False).paragraphs:
            kind = BlockKind.LIST_ITEM if depth else BlockKind.PARAGRAPH
            if text:
                yield Block(kind, text, cell.places[:1] or block.places[:1], level=max(depth - 1, 0), marker=marker)


def _sub_table(block: Block, rows: Rows) -> Block:
    """Without the empty columns that filled it up to the width of the widest."""
    width = max(
        (cell.column + cell.column_span for row in rows for cell in row if cell.text or cell.pictures), default=1
    )
    table = Table(
        cell._replace(row=at, column_span=min(cell.column_span, width - cell.column))
        for at, row in enumerate(rows)
        for cell in row
        if cell.column < width
    )
    pages = {place.page for cell in table.cells for place in cell.places}
    places = tuple(place for place in block.places if place.page in pages) or block.places
    text = "\n".join(" ".join(filter(None, row)) for row in table.to_rows())
    return block._replace(runs=(Run(text),), places=places, starts=(len(text),) * (len(places) - 1), table=table)


def parted(passage: Passage) -> Iterator[Passage]:
    """Stacked tables with headers of their own are a block each, and a single column without one is text in a box."""
    block = passage.block
    cells = block.table.cells if block.table else ()
    starts = [b.row for a, b in pairwise(cells) if b.is_header and not a.is_header]
    if passage.region and passage.region.corrected:
        yield passage
    elif starts:
        rows = rows_of(cells)
        yield from (passage._replace(block=_sub_table(block, rows[a:b])) for a, b in pairwise([0, *starts, len(rows)]))
    elif not any(cell.column or cell.pictures or (cell.is_header and len(cells) > 2) for cell in cells):
        yield from (passage._replace(block=part) for part in _as_text(block, cells))
    else:
        yield passage
