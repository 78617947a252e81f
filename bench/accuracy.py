"""Accuracy on a page set: COCO mAP, F1 for each class, and how well scores are calibrated."""

import argparse
import json
import sys
from itertools import groupby
from pathlib import Path

import edgelayout
from export.data.pageset import LabelledPage, read_pages
from export.metrics import FoundRegion, evaluate, found_on


def predict(folder: Path, pages: list[LabelledPage], model: str, backend: str) -> list[list[FoundRegion]]:
    """A file that cannot be read counts as one in which nothing was found."""
    found: list[list[FoundRegion]] = []
    for name, group in groupby(pages, lambda page: page["pdf"]):
        indices = [page["page"] for page in group]
        try:
            document = edgelayout.analyze(folder / name, pages=indices, model=model, backend=backend)
        except edgelayout.PdfError as error:
            print(error, file=sys.stderr)
            found += [[] for _ in indices]
            continue
        found += map(found_on, document.pages)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set, as docs/training.md describes it")
    parser.add_argument("--model", default="glam")
    parser.add_argument("--backend", default="pdfium")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the tables")
    options = parser.parse_args()
    pages = read_pages(options.folder)
    figures = evaluate(pages, predict(options.folder, pages, options.model, options.backend))
    if options.json:
        print(json.dumps(figures))
        return
    print(f"{'class':<16}{'F1':>6}{'AP':>6}")
    for label, f1 in figures["f1"].items():
        print(f"{label:<16}{f1:6.1f}{figures['ap'][label]:6.1f}")
    print(f"{'mean':<16}{figures['macro_f1']:6.1f}{figures['map']:6.1f}\n{'micro F1':<16}{figures['micro_f1']:6.1f}")
    print(f"\n{'regions':>8}{'score':>8}{'right':>8}")
    for count, score, right in figures["calibration"]:
        print(f"{count:8d}{score:8.1f}{right:8.1f}")


if __name__ == "__main__":
    main()
