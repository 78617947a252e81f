"""Accuracy on a page set: COCO mAP, F1 for each class, reading order, and how well scores are calibrated."""

import argparse
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import edgelayout
from bench.record import changed, record, run_name
from edgelayout import Page
from export.data.pageset import LabelledPage, read_pages
from export.metrics import ScoredRegion, evaluate, found_on, matches

# Where floats and running lines are read is a matter of taste.
FLOW_LABELS = ("text", "section-header", "list-item", "formula")


def analysed(folder: Path, pages: list[LabelledPage], **options: Any) -> Iterator[Page]:
    """One for each of `pages`. A file that cannot be read counts as one in which nothing was found."""
    for name, group in groupby(pages, lambda page: page["pdf"]):
        indices = [page["page"] for page in group]
        try:
            yield from edgelayout.analyze(folder / name, pages=indices, **options).pages
        except edgelayout.PdfError as error:
            print(error, file=sys.stderr)
            yield from (Page(index, width=0, height=0, regions=()) for index in indices)


def in_order(page: LabelledPage, found: list[ScoredRegion]) -> bool | None:
    """Whether at least half of the running text is found, with any label, and in order. None if there is no order."""
    flow = [region | {"label": ""} for region in page["regions"] if region["label"] in FLOW_LABELS]
    order = [true for _, true in sorted(matches(flow, [region | {"label": ""} for region in found]).items())]
    return 2 * len(order) >= len(flow) and order == sorted(order) if page.get("ordered") and len(flow) > 1 else None


def measure(folder: Path, **options: Any) -> dict[str, Any]:
    found = [*map(found_on, analysed(folder, pages := read_pages(folder), **options))]
    verdicts = [verdict for verdict in map(in_order, pages, found) if verdict is not None]
    return ({"in_order": round(100 * sum(verdicts) / len(verdicts), 1)} if verdicts else {}) | evaluate(pages, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set, as docs/training/own-pages.md describes it")
    parser.add_argument("--model", default="glam")
    parser.add_argument("--backend", default="pdfium")
    options = parser.parse_args()
    figures = measure(options.folder, model=options.model, backend=options.backend)
    record("accuracy", run_name(options.folder, options.model, changed=changed(parser, options, "backend")), figures)


if __name__ == "__main__":
    main()
