"""Table structure on a page set whose tables have `html` or `cells`: mean TEDS, and header rows.

TEDS (Zhong et al. 2020) is 1 less the edit distance between two tables as trees of rows and cells, as a part of the
larger tree's nodes. It is given with the text and without, and header cells count as any other. Of the found tables
whose `cells` mark the header, `header_rows` is the percentage with exactly the right number of header rows.
"""

import argparse
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import lxml.html
import numpy as np
from apted import APTED, Config
from rapidfuzz.distance import Levenshtein

from bench.accuracy import analysed
from bench.record import changed, record, run_name
from edgelayout.boxes import ious
from edgelayout.results import Table
from export.data.pageset import LabelledCell, LabelledRegion, read_pages
from export.metrics import MATCH_IOU
from export.models.tables.examples import header_rows


@dataclass(eq=False)
class Node:
    shape: tuple[str | int, ...]  # the tag, and for a cell its spans
    text: str = ""
    children: list["Node"] = field(default_factory=list)


def _cell(text: str, row_span: int, column_span: int) -> Node:
    return Node(("td", row_span, column_span), " ".join(unicodedata.normalize("NFKC", text).split()))


def _table(rows: Iterable[list[Node]]) -> Node:
    return Node(("table",), children=[Node(("tr",), children=row) for row in rows])


def from_html(html: str) -> Node:
    return _table(
        [_cell(cell.text_content(), int(cell.get("rowspan", 1)), int(cell.get("colspan", 1))) for cell in row]
        for row in lxml.html.fromstring(f"<div><table>{html}</table></div>").iter("tr")
    )


def from_cells(cells: Iterable[LabelledCell]) -> Node:
    """Such labels leave empty cells out, and some count from 1."""
    grid: dict[tuple[int, int], Node | None] = {}
    for cell in cells:
        rows, columns = range(cell["row"], cell["last_row"] + 1), range(cell["column"], cell["last_column"] + 1)
        grid |= dict.fromkeys(product(rows, columns))
        grid[rows[0], columns[0]] = _cell(cell["text"], len(rows), len(columns))
    rows, columns = (range(min(numbers), max(numbers) + 1) for numbers in zip(*grid, strict=True))
    return _table([node for column in columns if (node := grid.get((row, column), _cell("", 1, 1)))] for row in rows)


class _Costs(Config):  # type: ignore[misc]
    def __init__(self, with_text: bool) -> None:
        self.with_text = with_text

    def rename(self, a: Node, b: Node) -> float:
        if a.shape != b.shape:
            return 1
        return Levenshtein.normalized_distance(a.text, b.text) if self.with_text else 0


def teds(a: Node, b: Node, with_text: bool = True) -> float:
    size = max(1 + sum(1 + len(row.children) for row in tree.children) for tree in (a, b))
    return float(1 - APTED(a, b, _Costs(with_text)).compute_edit_distance() / size)


def tree_of(table: LabelledRegion) -> Node:
    return from_html(table["html"]) if table.get("html") else from_cells(table["cells"])


def pairs(folder: Path, model: str, files: str = "") -> Iterator[tuple[LabelledRegion, Table | None]]:
    """Each true table, with the table that was found in its place. Tags would give the answer away."""
    pages = [page for page in read_pages(folder) if any(r.get("html") or r.get("cells") for r in page["regions"])]
    pages = [page for page in pages if re.search(files, page["pdf"])]
    for truth, page in zip(pages, analysed(folder, pages, model=model, tags=False), strict=True):
        found = [(region.bbox, region.table) for region in page.regions if region.table]
        for table in (region for region in truth["regions"] if region.get("html") or region.get("cells")):
            [overlap] = ious(np.array([table["bbox"]]), np.reshape([box for box, _ in found], (-1, 4)))
            is_found = overlap.max(initial=0) >= MATCH_IOU
            yield table, found[overlap.argmax()][1] if is_found else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set, as docs/training/own-pages.md describes it")
    parser.add_argument("--model", default="glam")
    parser.add_argument("--files", default="", help="a pattern in the paths of the files to measure")
    parser.add_argument("--headers-only", action="store_true", help="leave out TEDS, which is slow on large tables")
    options = parser.parse_args()
    tables = list(pairs(options.folder, options.model, options.files))
    if not tables:
        parser.error(f"No table in {options.folder} has html or cells.")
    matched = [(true, found) for true, found in tables if found]
    figures: dict[str, float] = {"tables": len(tables), "found": len(matched)}
    if not options.headers_only:
        trees = [(tree_of(true), from_html(found.to_html())) for true, found in matched]
        for name, with_text in ("teds", True), ("structure", False):
            total = sum(teds(true, found, with_text) for true, found in trees)
            figures |= {name: total / len(tables), f"found_{name}": total / max(len(matched), 1)}
    counts = [(header_rows(true.get("cells", [])), found.header_rows) for true, found in matched]
    if are_right := [true == found for true, found in counts if true is not None]:
        figures |= {"with_header": len(are_right), "header_rows": 100 * sum(are_right) / len(are_right)}
    record("tables", run_name(options.folder, options.model, changed=changed(parser, options, "files")), figures)


if __name__ == "__main__":
    main()
