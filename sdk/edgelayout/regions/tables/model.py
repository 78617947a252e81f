"""The grids of a printed table: csrc/tables makes its lattice, a network reads that, and its answers give the cells."""

from typing import NamedTuple

from edgelayout.models import WEIGHTS, load_helper
from edgelayout.regions.tables.sheet import PrintedTable
from edgelayout.results import Box
from edgelayout.runtime import Forward

FOLDER = WEIGHTS / "tables"

# A printed line of a cell: x0, y0, x1, y1, where its first word ends, and where its second begins (or x1).
CellLine = tuple[float, float, float, float, float, float]


class Grid(NamedTuple):
    """Each list has an entry for each cell. The cells come row by row, and cover each position once."""

    header_rows: int
    rows: list[int]
    columns: list[int]
    row_spans: list[int]
    column_spans: list[int]
    texts: list[str]  # as printed: a space between words, and a line feed between lines
    styles: list[str]  # one character for each of the text's, or "" if all are plain
    boxes: list[Box | None]  # around the words, on the displayed page
    word_starts: list[int]  # cell n has words[word_starts[n] : word_starts[n + 1]], one for each word of its text
    words: list[int]  # positions among the table's words
    # These two are in the table's own frame: upright, from left to right, and in ems.
    lines: list[tuple[CellLine, ...]]  # none for a cell of one line
    edges: list[float]  # the borders of the columns, with the outer ones
    em: float  # in points


def find_grids(table: PrintedTable, styles: str = "", network: Forward | None = None) -> list[Grid]:
    """One grid, several if tables are stacked, or none without text. `styles` are those of the joined words."""
    if not (lattice := table.lattice(styles)):
        return []
    network = network or load_helper(FOLDER)
    sites, lines, strips = network(lattice.inputs())
    if parts := lattice.stacked_tables(lines):
        grids = [part.grid(*network(part.inputs())) for part in parts]
    else:
        grids = [lattice.grid(sites, lines, strips)]
    for grid in grids:
        grid["boxes"] = [box and tuple.__new__(Box, box) for box in grid["boxes"]]
    return [Grid(**grid) for grid in grids]
