"""The cells of a table: a model gives their grid, and here they get their text, styles, paragraphs and lists."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import attrgetter

from edgelayout.regions.lines import LineJoiner
from edgelayout.regions.tables.model import Grid, find_grids
from edgelayout.regions.tables.paragraphs import Paragraphs
from edgelayout.regions.tables.sheet import PrintedTable
from edgelayout.results import Cell, Run, Styles
from edgelayout.results.markup import plain_text
from edgelayout.results.region import NO_STYLES
from edgelayout.results.styles import BOLD, CODE, ITALIC

_POSITION = attrgetter("row", "column")
# For each code that only names a font, a run's `style`.
_FONTS = {
    chr(code): Styles(chr(code)).runs(" ")[0].style for code in range(1, 256) if not code & ~(BOLD | ITALIC | CODE)
}


def _styled(text: str, codes: str, styles: Styles) -> tuple[str, tuple[Run, ...]]:
    """A cell's `text` and `styled`."""
    if not codes.strip(codes[0]) and (font := _FONTS.get(codes[0])):  # a heading or a total, in one font
        return text, (tuple.__new__(Run, (text, *font)),)
    runs = styles._replace(codes=codes).runs(text)
    return plain_text(runs), () if all(run.is_plain for run in runs) else runs


def _cells(grid: Grid, styles: Styles, joiner: LineJoiner, page: int | None) -> list[Cell]:
    """A page of accounts has hundreds of cells, so those of one plain line are made without a step of their own."""
    texts, codes, count = list(grid.texts), list(grid.styles), len(grid.texts)
    styled: list[tuple[Run, ...]] = [()] * count
    depths: list[tuple[int, ...]] = [()] * count
    paragraphs = Paragraphs(grid, joiner)
    for at in paragraphs.wrapped:
        texts[at], codes[at], depths[at] = paragraphs.of(at)
    for at, own in enumerate(codes):
        if own:
            texts[at], styled[at] = _styled(texts[at], own, styles)
    is_header = map(grid.header_rows.__gt__, grid.rows)
    position = grid.rows, grid.columns, texts, grid.boxes, grid.row_spans, grid.column_spans
    fields = zip(*position, is_header, styled, repeat(page), depths, repeat(()), repeat(()), strict=False)
    return list(map(tuple.__new__, repeat(Cell), fields))


def _stacked(tables: Sequence[Sequence[Cell]]) -> Iterator[Cell]:
    """One under the other, filled up with empty cells to the width of the widest."""
    widths = [max(cell.column + cell.column_span for cell in cells) for cells in tables]
    top = 0
    for cells, width in zip(tables, widths, strict=True):
        is_header = {cell.row: cell.is_header for cell in cells}
        filling = [
            Cell(row, column, "", is_header=is_header[row], page=cells[0].page)
            for row in is_header
            for column in range(width, max(widths))
        ]
        yield from (cell._replace(row=top + cell.row) for cell in sorted([*cells, *filling], key=_POSITION))
        top += len(is_header)


def find_cells(table: PrintedTable, styles: Styles = NO_STYLES, page: int | None = None) -> list[Cell]:
    """Row by row, covering each position of the grid once. `styles` are those of the words, joined by spaces."""
    joiner = LineJoiner(table.words, [link for link in styles.links if isinstance(link, str)])
    tables = [_cells(grid, styles, joiner, page) for grid in find_grids(table, styles.codes)]
    return tables[0] if len(tables) == 1 else list(_stacked(tables))
