"""Score the tagged files of a page set with their tags and without them, file by file, against the set's labels.

Without them is a copy that has lost its structure tree. Both lose their bookmarks. Labels that were read from the tags
show only what is made of them; the model-labelled pages are independent of them.
"""

import argparse
import io
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import pikepdf

import edgelayout
from bench.record import record
from edgelayout import BlockKind, Box, Document, Label, Page
from edgelayout.results import RUNNING_LABELS
from export.data.pageset import LabelledPage, LabelledRegion, read_pages

KINDS: dict[str, tuple[BlockKind, ...]] = {
    Label.TEXT: (BlockKind.PARAGRAPH, BlockKind.ASIDE, BlockKind.CODE, BlockKind.CONTENTS_ENTRY),
    Label.TITLE: (BlockKind.HEADING,),
    Label.SECTION_HEADER: (BlockKind.HEADING,),
    Label.LIST_ITEM: (BlockKind.LIST_ITEM,),
    Label.FOOTNOTE: (BlockKind.FOOTNOTE,),
    Label.CAPTION: (BlockKind.CAPTION,),
    Label.TABLE: (BlockKind.TABLE, BlockKind.CONTENTS_ENTRY),
}


# An address or a list of names has one box in the labels, but may well be a block for each line.
LEAST_LINE_WORDS, LINE_POINTS = 4, 14


class Check(NamedTuple):
    measure: str
    passed: bool
    what: str


def _blocks_in(document: Document, page: Page, true: LabelledRegion) -> list[int | None]:
    """For each word within the true region, the position of its block."""
    box, blocks = Box(*true["bbox"]), list[int | None]()
    for region in page.regions:
        if count := sum(box.contains((x0 + x1) / 2, (y0 + y1) / 2) for _, (x0, y0, x1, y1) in region.words.pairs()):
            blocks += [document.block_index(page.index, region.bbox)] * count
    return blocks


def _neighbours(cells: Sequence[tuple[int, str]]) -> Counter[tuple[str, str]]:
    """Of cells that are given as their row and text."""
    signs = [(row, own) for row, text in cells if (own := "".join(filter(str.isalnum, text)))]
    return Counter((left, right) for (row, left), (other, right) in pairwise(signs) if row == other)


def check_page(document: Document, page: Page, truth: LabelledPage) -> Iterator[Check]:
    found = _neighbours([(c.row, c.text) for region in page.regions if region.table for c in region.table.cells])
    placed: list[tuple[LabelledRegion, int, str]] = []
    for true in truth["regions"]:
        labels = [true["label"], *true.get("alternatives", ())]
        if not (blocks := _blocks_in(document, page, true)) or true["label"] not in (*KINDS, *RUNNING_LABELS):
            continue
        block, what = statistics.mode(blocks), f"page {page.index} {true['label']} at {true['bbox']}"
        if true["label"] in RUNNING_LABELS or block is None:
            yield Check("left_out", (block is None) == (true["label"] in RUNNING_LABELS), what)
            continue
        what += f": {document.blocks[block].kind} {document.blocks[block].text[:70]!r}"
        if true["label"] != Label.TEXT or len(blocks) * LINE_POINTS > LEAST_LINE_WORDS * Box(*true["bbox"]).height:
            yield Check("whole", len(set(blocks)) == 1, what)
        yield Check("kind", any(document.blocks[block].kind in KINDS.get(label, ()) for label in labels), what)
        cells = sorted(true.get("cells", ()), key=lambda cell: (cell["row"], cell["column"]))
        for pair, count in _neighbours([(cell["row"], cell["text"]) for cell in cells]).items():
            yield Check("cells", found[pair] >= count, f"page {page.index} {pair}")
        placed.append((true, block, what))
    for true, block, what in placed:
        # What goes on in another column is rightly one block.
        x0, _, x1, _ = true["bbox"]
        mates = [other for other, own, _ in placed if own == block and other["bbox"][0] < x1 and other["bbox"][2] > x0]
        yield Check("apart", len(mates) == 1, what)
    flow = [entry for entry in placed if entry[0]["label"] not in (Label.FOOTNOTE, Label.CAPTION)]
    for (_, first, _), (_, second, what) in pairwise(flow if truth.get("ordered") else ()):
        yield Check("order", first <= second, what)


def versions(path: Path) -> Iterator[bytes]:
    """With tags and without, or nothing if the file has none."""
    with pikepdf.open(path) as pdf:
        for key in ("/Outlines", "/StructTreeRoot") if "/StructTreeRoot" in pdf.Root else ():
            if key in pdf.Root:
                del pdf.Root[key]
            pdf.save(copy := io.BytesIO(), compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
            yield copy.getvalue()


def check_file(source: bytes, labelled: Sequence[LabelledPage]) -> list[Check]:
    document = edgelayout.analyze(source, pages=[page["page"] for page in labelled], ocr=False)
    return [check for pair in zip(document.pages, labelled, strict=True) for check in check_page(document, *pair)]


def _faults(checks: Sequence[Check]) -> list[Check]:
    return [check for check in checks if not check.passed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set")
    parser.add_argument("--name", help="of the run; by default, the folder's")
    parser.add_argument("--every", type=int, default=1, help="take only every so many files")
    parser.add_argument("--why", action="store_true", help="list the faults that only one version has")
    options = parser.parse_args()
    files = [(name, [*pages]) for name, pages in groupby(read_pages(options.folder), lambda page: page["pdf"])]
    outcomes, results = Counter[str](), defaultdict[str, list[bool]](list)
    for name, labelled in files[:: options.every]:
        if not (both := [check_file(source, labelled) for source in versions(options.folder / name)]):
            continue
        for version, checks in zip(("tagged", "stripped"), both, strict=True):
            for check in checks:
                results[f"{check.measure}_{version}"].append(check.passed)
        tagged, stripped = map(_faults, both)
        outcome = "better" if len(tagged) < len(stripped) else "worse" if len(tagged) > len(stripped) else "same"
        outcomes[f"files_{outcome}"] += 1
        if outcome != "same":
            print(f"{outcome}: {len(tagged)} faults with tags, {len(stripped)} without: {name}")
        for sign, own, others in (("-", tagged, stripped), ("+", stripped, tagged)) if options.why else ():
            print(*(f"  {sign} {check.measure} {check.what}\n" for check in own if check not in others), sep="", end="")
    figures = {measure: 100 * statistics.mean(passed) for measure, passed in sorted(results.items())}
    record("tags", options.name or options.folder.name, {**dict(sorted(outcomes.items())), **figures})


if __name__ == "__main__":
    main()
