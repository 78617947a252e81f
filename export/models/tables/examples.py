"""Take the tables with known cells from a page set, as the SDK would get them from a faultless page model."""

import argparse
import gzip
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import turned
from edgelayout.models.found import FoundPage
from edgelayout.regions.tables.sheet import PrintedTable
from export.data.pageset import LabelledCell, LabelledPage, read_pages
from export.models.glam.targets import assign
from export.models.tables.owners import NO_CELL, find_owners
from export.pages import parse_pages

TABLES_FILE = "tables.jsonl.gz"
# A table with fewer of its words in a true cell teaches nothing.
LEAST_OWNED_SHARE = 0.9


class TrueTable(NamedTuple):
    printed: PrintedTable
    styles: str  # one character for each of the words' and their spaces
    owners: NDArray[np.intp]  # the cell of each word, or NO_CELL
    cells: NDArray[np.intp]  # the row, column, last row and last column of each
    header_rows: int | None  # None: not known
    parts: tuple[int, ...] = ()  # the rows at which another table begins, whose columns are its own


def header_rows(cells: Sequence[LabelledCell]) -> int | None:
    if not any("header" in cell for cell in cells):
        return None
    return len({row for cell in cells if cell.get("header") for row in range(cell["row"], cell["last_row"] + 1)})


def printed_table(layout: _core.Layout, box: Sequence[float]) -> tuple[PrintedTable, str] | None:
    """What the page has in the box, and its styles."""
    geometry, others = layout.geometry(), layout.inputs()["neighbours"]
    inside = assign(geometry[:, :4], geometry[:, 6] > 0, turned(np.array([box]), layout.turn), np.ones(1, bool)) == 0
    classes = np.eye(3, dtype=np.float32)[np.where(inside, 0, 1)]
    links, nothing = (inside[:, None] & inside[others]).astype(np.float32), np.zeros((len(inside), 4), np.float32)
    draft = layout.decode(classes, links, nothing, nothing, [_core.LabelKind.FIGURE, _core.LabelKind.TEXT])
    page = FoundPage.of(draft.finish(), ["table", "text"])
    table = max((r for r in page.regions if r.label == "table" and r.text), key=lambda r: len(r.text), default=None)
    return table and (PrintedTable.of(page, table), table.styles)


def take_tables(folder: Path, pages: Iterable[LabelledPage]) -> Iterator[tuple[LabelledPage, TrueTable]]:
    for page, parsed in parse_pages(folder, [page for page in pages if any(r.get("cells") for r in page["regions"])]):
        for region in page["regions"]:
            if not (cells := region.get("cells")) or not (found := printed_table(parsed.layout, region["bbox"])):
                continue
            printed, styles = found
            owners = find_owners(printed, cells)
            is_leader = np.array([not word.strip(".…·") for word in printed.words])
            if ((owners != NO_CELL) | is_leader).mean() >= LEAST_OWNED_SHARE:
                places = np.array([(c["row"], c["column"], c["last_row"], c["last_column"]) for c in cells])
                yield (
                    page,
                    TrueTable(printed, styles, owners, places - np.tile(places[:, :2].min(0), 2), header_rows(cells)),
                )


def write_tables(folder: Path, tables: Iterable[TrueTable]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(table, default=np.ndarray.tolist, separators=(",", ":")) for table in tables)
    (folder / TABLES_FILE).write_bytes(gzip.compress("\n".join(lines).encode(), compresslevel=6, mtime=0))


def read_tables(folder: Path) -> list[TrueTable]:
    tables = []
    for line in gzip.decompress((folder / TABLES_FILE).read_bytes()).splitlines():
        (words, boxes, segments, shapes, angle, size), styles, owners, cells, header, parts = json.loads(line)
        printed = PrintedTable(words, np.array(boxes), np.array(segments, np.int32), np.array(shapes), angle, size)
        tables.append(TrueTable(printed, styles, np.array(owners), np.array(cells), header, tuple(parts)))
    return tables


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="IN", type=Path, help="a page set whose tables have cells")
    parser.add_argument("out", metavar="OUT", type=Path, help="gets the folders `kept` and `held`")
    parser.add_argument("--held", default="$^", help="a pattern in the paths of the files to hold out")
    parser.add_argument("--pages", type=int, default=10**9, help="stop after this many")
    options = parser.parse_args(arguments)
    parts: dict[str, list[TrueTable]] = {"kept": [], "held": []}
    for page, table in take_tables(options.source, read_pages(options.source)[: options.pages]):
        parts["held" if re.search(options.held, page["pdf"]) else "kept"].append(table)
    for name, tables in parts.items():
        write_tables(options.out / name, tables)
        print(f"{name}: {len(tables)} tables")


if __name__ == "__main__":
    main()
