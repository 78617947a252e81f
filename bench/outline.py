"""How well the outline is found without the file's help.

For a folder of PDFs, against their own bookmarks. For a page set whose headings have a `level`, against those.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from statistics import fmean

import numpy as np

import edgelayout
from bench.record import record, run_name
from edgelayout import Bookmark, Document, Heading, Label
from edgelayout.boxes import ious
from export.data.pageset import TRUTH_FILE, read_pages

LEAST_SIMILARITY = 0.8
LEAST_BOOKMARKS = 3
JUNK_LEVELS = 2
_NUMBER = re.compile(r"^(?:(?:Appendix|Chapter|Part) )?(?:[IVX]+|[A-Z\d])[.:]?[\d.]* ")

Verdict = tuple[str, bool, Bookmark | Heading]  # a measure, whether it holds, and of what


def unaided_outline(document: Document) -> tuple[Heading, ...]:
    """As if the file had neither bookmarks nor tags."""
    pages = (replace(page, regions=tuple(replace(r, tag=None) for r in page.regions)) for page in document.pages)
    return Document(tuple(pages)).outline


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", _NUMBER.sub("", text).casefold())


def _names(bookmark: Bookmark, heading: Heading) -> bool:
    """A bookmark may hold only the start of its heading, or lack the word before its number."""
    if abs(heading.page - bookmark.page) > 1:
        return False
    wanted, found = _letters(bookmark.text), _letters(heading.text)
    return (
        found.startswith(wanted)
        or found.endswith(wanted)
        or SequenceMatcher(None, wanted, found).ratio() >= LEAST_SIMILARITY
    )


def verdicts(bookmarks: Sequence[Bookmark], unaided: Sequence[Heading], aided: Sequence[Heading]) -> Iterator[Verdict]:
    """Junk is what no bookmark names in the top two levels, or in the first if the bookmarks have no second.

    A step is right if a heading lies deeper than the last one, level with it or higher, as their bookmarks do.
    """
    for mark in bookmarks:
        if len(mark.text) == 1:  # a letter of an index, which an outline should not have
            continue
        yield "found", any(_names(mark, heading) for heading in unaided), mark
        yield "found_with_bookmarks", any(_names(mark, heading) for heading in aided), mark
    pairs = [(mark, found) for mark in bookmarks if (found := next((h for h in unaided if _names(mark, h)), None))]
    for (last_mark, last), (mark, found) in pairwise(pairs):
        yield "steps", np.sign(mark.level - last_mark.level) == np.sign(found.level - last.level), found
    depth = min(JUNK_LEVELS, max(mark.level for mark in bookmarks))
    for heading in unaided:
        if 0 < heading.level <= depth:
            yield "junk", not any(_names(mark, heading) for mark in bookmarks), heading


def against_bookmarks(folder: Path, model: str) -> dict[str, float]:
    """Percentages, as means over the files."""
    shares: defaultdict[str, list[float]] = defaultdict(list)
    count = 0
    for path in sorted(folder.glob("*.pdf")):
        with edgelayout.open(path, model=model) as pdf:
            bookmarks = pdf.bookmarks
            if len(bookmarks) < LEAST_BOOKMARKS:
                continue
            document = pdf.analyze()
        count += len(bookmarks)
        own = sorted(verdicts(bookmarks, unaided_outline(document), document.outline), key=itemgetter(0))
        for name, alike in groupby(own, itemgetter(0)):
            shares[name].append(100 * fmean(holds for _, holds, _ in alike))
    return {"files": len(shares["found"]), "bookmarks": count} | {name: fmean(own) for name, own in shares.items()}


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
