"""Split a page set for cross-validation. OUT/held-N is fold N, and OUT/kept-N has the other pages. Fold 0 is empty."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from export.data.pageset import LabelledPage, read_pages, write_pages


def split_into_folds(pages: Sequence[LabelledPage], count: int) -> list[list[LabelledPage]]:
    """Folds of about one size. Pages of one document look alike, so they share a fold."""
    documents: dict[str, list[LabelledPage]] = {}
    for page in pages:
        documents.setdefault(page.get("document", page["pdf"]), []).append(page)
    folds: list[list[LabelledPage]] = [[] for _ in range(count)]
    for same in sorted(documents.values(), key=len, reverse=True):
        min(folds, key=len).extend(same)
    return folds


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="page set")
    parser.add_argument("out", type=Path, help="folder for the new page sets")
    parser.add_argument("--folds", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args(arguments)
    pages = read_pages(options.pages)
    for page in pages:
        page["pdf"] = str((options.pages / page["pdf"]).absolute())
    if options.folds < 2 or not all(folds := split_into_folds(pages, options.folds)):
        parser.error(f"--folds must be from 2 to the number of documents in {options.pages}")
    for number, held in enumerate([[], *folds]):
        write_pages(options.out / f"held-{number}", held)
        write_pages(options.out / f"kept-{number}", (page for fold in folds if fold is not held for page in fold))


if __name__ == "__main__":
    main()
