"""Make the examples for running lines: run the page model on a page set, and store each candidate's features.

Each document is shown whole and page by page, and both with and without its artifact marks. It is also
shown with all its running lines mislabelled, and with its footers moved up.
"""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import edgelayout
from edgelayout.results import RUNNING_LABELS, Artifact, Box, Label, Region, RegionId, UprightPage
from edgelayout.structure.margins import find_margin_lines
from edgelayout.structure.running import is_logo
from export.data.pageset import LabelledPage, read_pages

EXAMPLES_FILE = "examples.npz"
# In fewer pages, nothing but the label could tell a running line.
LEAST_MISSED_PAGES = 3
SHORTENED_SHARE = 0.5


class Example(NamedTuple):
    features: NDArray[np.float32]
    is_running: bool
    words: int


class Examples(NamedTuple):
    """The same, with a row for each line."""

    features: NDArray[np.float32]
    is_running: NDArray[np.bool_]
    words: NDArray[np.int64]

    @classmethod
    def read(cls, folder: Path) -> "Examples":
        with np.load(folder / EXAMPLES_FILE) as stored:
            return cls(**stored)


def is_running(region: Region, truth: LabelledPage) -> bool | None:
    """By most of its words. None where the labels do not say, or allow both."""
    answers: list[bool] = []
    for _, (x0, y0, x1, y1) in region.words.pairs():
        around = [true for true in truth["regions"] if Box(*true["bbox"]).contains((x0 + x1) / 2, (y0 + y1) / 2)]
        labels = [label for true in around for label in (true["label"], *true.get("alternatives", ()))]
        if len(kinds := {label in RUNNING_LABELS for label in labels}) == 1:
            answers += kinds
    return 2 * sum(answers) > len(answers) if 2 * len(answers) > len(region.words) else None


def _unmarked(page: UprightPage) -> UprightPage:
    regions = (replace(r, artifact=None) if r.artifact == Artifact.TAGGED else r for r in page.regions)
    return replace(page, regions=tuple(regions))


def _missed(page: UprightPage, header: Label, footer: Label, rng: random.Random) -> UprightPage:
    """The page as a model would read it that knows no running lines."""
    labels: dict[str, Label] = {Label.PAGE_HEADER: header, Label.PAGE_FOOTER: footer}
    regions = (
        replace(r, label=labels[r.label], score=rng.uniform(0.1, 0.95)) if r.label in labels and not r.artifact else r
        for r in page.regions
    )
    return replace(page, regions=tuple(regions))


def _shortened(page: UprightPage, rng: random.Random) -> UprightPage:
    """A page that was printed from the web ends anywhere, and has its footer right under its text."""
    end = rng.uniform(0.3, 1) * page.height
    kept = [region for region in page.regions if region.label != Label.PAGE_FOOTER and region.bbox.y1 < end]
    footers = [region for region in page.regions if region.label == Label.PAGE_FOOTER]
    if not (kept and footers):
        return page
    up = min(r.bbox.y0 for r in footers) - max(r.bbox.y1 for r in kept) - rng.uniform(1, 4) * footers[0].font_size
    moved = (replace(r, bbox=r.bbox._replace(y0=r.bbox.y0 - up, y1=r.bbox.y1 - up)) for r in footers)
    return replace(page, regions=(*kept, *moved))


def _views(pages: Sequence[UprightPage], rng: random.Random) -> Iterator[Sequence[UprightPage]]:
    unmarked = [*map(_unmarked, pages)]
    is_marked = any(region.artifact == Artifact.TAGGED for page in pages for region in page.regions)
    for version in (pages, unmarked) if is_marked else (pages,):
        yield version
        if len(version) > 1:
            yield from ([page] for page in version)
    # A page model that misses a running line often misses all its copies.
    if len(pages) >= LEAST_MISSED_PAGES:
        header, footer = rng.choice([Label.TEXT, Label.SECTION_HEADER]), rng.choice([Label.TEXT] * 3 + [Label.TABLE])
        yield [_missed(page, header, footer, rng) for page in unmarked]
        if rng.random() < SHORTENED_SHARE:
            yield [_missed(_shortened(page, rng), Label.PAGE_HEADER, footer, rng) for page in unmarked]


def make_examples(pages: Sequence[UprightPage], labelled: Sequence[LabelledPage]) -> Iterator[Example]:
    truth = {page["page"]: page for page in labelled}
    known: dict[RegionId, bool | None] = {}
    for view in _views([page for page in pages if page.regions], random.Random(labelled[0]["id"])):
        for line, features in zip(*find_margin_lines(view), strict=True):
            region = view[line.page].regions[line.region]
            if region.id not in known:
                known[region.id] = None if is_logo(region) else is_running(region, truth[region.id.page])
            if (answer := known[region.id]) is not None:
                yield Example(features, answer, len(region.words))


def write_examples(folder: Path, examples: Sequence[Example]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    columns: dict[str, Any] = {name: np.array([getattr(one, name) for one in examples]) for name in Example._fields}
    np.savez(folder / EXAMPLES_FILE, **columns)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="IN", type=Path, help="a page set")
    parser.add_argument("out", metavar="OUT", type=Path, help="gets the folders `kept` and `held`")
    parser.add_argument("--held", default="$^", help="a pattern in the names of the documents to hold out")
    parser.add_argument("--pages", type=int, help="read only so many")
    parser.add_argument("--model", default="glam", help="the page model")
    options = parser.parse_args(arguments)
    parts: dict[str, list[Example]] = {"kept": [], "held": []}
    for name, group in groupby(read_pages(options.source)[: options.pages], lambda page: page["pdf"]):
        labelled = list(group)
        indices = [page["page"] for page in labelled]
        document = edgelayout.analyze(options.source / name, pages=indices, model=options.model, ocr=False, tags=False)
        is_held = re.search(options.held, labelled[0].get("document", name))
        parts["held" if is_held else "kept"] += make_examples([page.upright() for page in document.pages], labelled)
    for name, part in parts.items():
        write_examples(options.out / name, part)
        print(name, len(part), "lines")


if __name__ == "__main__":
    main()
