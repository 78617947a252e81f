"""Tables over page breaks, and the paragraphs in cells, against the tags of the files in a page set.

The files are analysed without their tags. Only breaks with a tagged table on both pages are counted, and a join at any
other break is a false one. Word tags the part on each page as a table of its own, so use the files that
LibreOffice has set.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import pikepdf

import edgelayout
from bench.record import record, run_name
from export.data.content import read_content
from export.data.pageset import read_pages
from export.data.tags.blocks import blocks_of
from export.data.tags.tree import Element, read_tree


class Truth(NamedTuple):
    """A break is named by the page before it."""

    pages: int
    with_table: set[int]
    joins: set[int]
    cuts: set[int]  # the joins within a row
    cells: list[list[str]]  # the paragraphs of each


def _signs(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _breaks(element: Element) -> set[int]:
    pages = {word.page for word in element.words()}
    return {page for page in pages if page + 1 in pages}


def read_truth(pdf: Path, pages: int) -> Truth:
    with pikepdf.open(pdf, inherit_page_attributes=False) as document:
        tables = list(read_tree(document, read_content(pdf, most_pages=pages)).find("Table"))
    rows = [row for table in tables for row in table.find("TR")]
    cells = [blocks_of(cell) for row in rows for cell in row.find("TH", "TD") if not any(cell.find("Table"))]
    return Truth(
        pages,
        with_table={word.page for table in tables for word in table.words()},
        joins=set().union(*map(_breaks, tables)),
        cuts=set().union(*map(_breaks, rows)),
        cells=[["".join(word.text for word in block.words) for block in blocks] for blocks in cells],
    )


def _starts(paragraphs: Sequence[str]) -> set[int]:
    """Where the paragraphs after the first begin, in letters and digits."""
    *starts, end = accumulate((len(_signs(text)) for text in paragraphs), initial=0)
    return set(starts) - {0, end}


def compare(truth: Truth, blocks: Sequence[edgelayout.Block]) -> Iterator[tuple[str, bool, bool, object]]:
    """Yields a measure, whether the tags have the thing, whether we have it, and where."""
    tables = [block for block in blocks if block.table]
    cells = [cell for block in tables if block.table for cell in block.table.cells]
    joins = {a.page for block in tables for a, b in pairwise(block.places) if a.page != b.page}
    cuts = {a.page for cell in cells for a, b in pairwise(cell.places) if a.page != b.page}
    for page in range(truth.pages - 1):
        if page in joins or {page, page + 1} <= truth.with_table:
            yield "joins", page in truth.joins, page in joins, page
        if page in joins and page in truth.joins:
            yield "cut_rows", page in truth.cuts, page in cuts, page
    tagged = {_signs("".join(paragraphs)): _starts(paragraphs) for paragraphs in truth.cells}
    for cell in cells:
        if not cell.is_header and (true := tagged.get(_signs(cell.text))) is not None:
            found = _starts(cell.text.split("\n"))
            yield from (("paragraphs", at in true, at in found, (at, cell.text)) for at in true | found)


def files(folder: Path, pattern: str) -> dict[Path, int]:
    """Those with labelled tables on two pages in a row, with how many of their pages to read."""
    pages: dict[Path, set[int]] = {}
    for page in read_pages(folder):
        if re.search(pattern, page["id"]) and any(region["label"] == "table" for region in page["regions"]):
            pages.setdefault(folder / page["pdf"], set()).add(page["page"])
    return {pdf: max(found) + 1 for pdf, found in pages.items() if any(page + 1 in found for page in found)}


def figures(counts: Counter[tuple[str, bool, bool]]) -> dict[str, float]:
    result: dict[str, float] = {}
    for name in ("joins", "cut_rows", "paragraphs"):
        right, missed, false = counts[name, True, True], counts[name, True, False], counts[name, False, True]
        result[name] = right + missed
        result[f"{name}_precision"], result[f"{name}_recall"] = (right / max(right + n, 1) for n in (false, missed))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set that `export.data.tags` has written")
    parser.add_argument("--only", default="", help="a pattern for the files' names")
    options = parser.parse_args()
    counts: Counter[tuple[str, bool, bool]] = Counter()
    for pdf, pages in files(options.folder, options.only).items():
        document = edgelayout.analyze(pdf, pages=range(pages), ocr=False, tags=False)
        counts.update((name, true, found) for name, true, found, _ in compare(read_truth(pdf, pages), document.blocks))
    record("long_tables", run_name(options.folder, *filter(None, [options.only])), figures(counts))


if __name__ == "__main__":
    main()
