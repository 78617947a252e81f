"""How well the outline is found without the file's help.

For a folder of PDFs, against their own bookmarks. For a page set whose headings have a `level`, against those.
"""

import argparse
import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import numpy as np

import edgelayout
from bench.record import record, run_name
from edgelayout import Document, Heading, Label
from edgelayout.boxes import ious
from export.data.pageset import TRUTH_FILE, read_pages

LEAST_SIMILARITY = 0.8
LEAST_BOOKMARKS = 3


def unaided_outline(document: Document) -> tuple[Heading, ...]:
    """As if the file had neither bookmarks nor tags."""
    return Document(document.pages).outline


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", re.sub(r"^(?:Appendix )?(?:[IVX]+|[A-Z])[.:]?[\d.]* ", "", text).casefold())


def against_bookmarks(folder: Path, model: str) -> dict[str, float]:
    counts = Counter[str]()
    for path in sorted(folder.glob("*.pdf")):
        with edgelayout.open(path, model=model) as pdf:
            bookmarks = pdf.bookmarks
            if len(bookmarks) < LEAST_BOOKMARKS:
                continue
            outline = unaided_outline(pdf.analyze())
        counts.update(files=1, bookmarks=len(bookmarks), headings=len(outline))
        for text, _, page in bookmarks:
            near = (_letters(heading.text) for heading in outline if abs(heading.page - page) <= 1)
            counts["found"] += any(SequenceMatcher(None, _letters(text), h).ratio() >= LEAST_SIMILARITY for h in near)
    total = max(counts["bookmarks"], 1)
    return {
        "files": counts["files"],
        "bookmarks": counts["bookmarks"],
        "found": 100 * counts["found"] / total,
        "headings_a_bookmark": counts["headings"] / total,
    }


def against_levels(folder: Path, model: str) -> dict[str, float]:
    """The percentage of headings that are found, and of those, with the right level."""
    counts = Counter[str]()
    for name, pages in groupby(read_pages(folder), lambda page: page["pdf"]):
        document = edgelayout.analyze(folder / name, model=model)
        true = [(page["page"], region) for page in pages for region in page["regions"] if "level" in region]
        true = [(index, region) for index, region in true if region["label"] == Label.SECTION_HEADER]
        counts["headings"] += len(true)
        for kind, outline in (("unaided", unaided_outline(document)), ("aided", document.outline)):
            for index, region in true:
                box = np.array([region["bbox"]])
                levels = [h.level for h in outline if h.page == index and ious(box, np.array([h.bbox]))[0, 0] > 0.3]
                counts[f"{kind} found"] += bool(levels)
                counts[f"{kind} right"] += region.get("level") in levels
    figures: dict[str, float] = {"headings": counts["headings"]}
    for kind in ("unaided", "aided"):
        found, right = counts[f"{kind} found"], counts[f"{kind} right"]
        figures[f"{kind}_found"] = 100 * found / max(counts["headings"], 1)
        figures[f"{kind}_level"] = 100 * right / max(found, 1)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="glam")
    options = parser.parse_args()
    measure = against_levels if (options.folder / TRUTH_FILE).exists() else against_bookmarks
    record("outline", run_name(options.folder, options.model), measure(options.folder, options.model))


if __name__ == "__main__":
    main()
