"""Make the structure network's examples: run the page model on documents, and store their features and targets.

IN is a page set, or any folder of PDFs, of which those with bookmarks are used, one from each subfolder.
"""

import argparse
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

import edgelayout
from edgelayout import Bookmark, Page, PdfError
from edgelayout.structure.body import Body
from edgelayout.structure.features import Features, features_of
from export.data.collect import pdfs_in
from export.data.pageset import TRUTH_FILE, LabelledPage, read_pages
from export.models.row_examples import read_arrays, write_examples
from export.models.structure.targets import Targets, from_bookmarks, from_labels
from export.models.structure.variations import variations

# Of a file with bookmarks: how many it must have, and how many of its first pages are read.
LEAST_BOOKMARKS, MOST_PAGES = 10, 30

log = logging.getLogger(__name__)


class Example(NamedTuple):
    """One document."""

    features: Features
    targets: Targets


class Analysed(NamedTuple):
    name: str
    pages: Sequence[Page]
    bookmarks: Sequence[Bookmark]
    labelled: Sequence[LabelledPage] | None


def make_example(document: Analysed) -> Example | None:
    """The features come from the pages alone, never from bookmarks or the tags' structure."""
    body = Body(document.pages, ())
    if not any(page.regions for page in body.flowing):
        return None
    features = features_of(body.flowing)
    if document.labelled:
        return Example(features, from_labels(body.flowing, document.labelled, features.earlier.tolist()))
    targets = from_bookmarks(body.flowing, document.bookmarks)
    return Example(features, targets) if targets else None


def analyse(folder: Path, model: str) -> Iterator[Analysed]:
    files: list[tuple[Path, list[LabelledPage] | None]]
    if (folder / TRUTH_FILE).exists():
        files = [(folder / name, [*pages]) for name, pages in groupby(read_pages(folder), lambda page: page["pdf"])]
    else:
        paths = {path.parent: path for path in pdfs_in(folder)}.values()
        files = [(path, None) for path in sorted(paths, key=lambda path: crc32(path.name.encode()))]
    for path, labelled in files:
        try:
            with edgelayout.open(path, model=model, ocr=False, tags=False) as pdf:
                if labelled:
                    pages = pdf.analyze([page["page"] for page in labelled]).pages
                    yield Analysed(labelled[0].get("document", path.name), pages, (), labelled)
                elif len(bookmarks := pdf.bookmarks) >= LEAST_BOOKMARKS:
                    pages = pdf.analyze(range(min(len(pdf), MOST_PAGES))).pages
                    yield Analysed(path.relative_to(folder).as_posix(), pages, bookmarks, None)
        except (PdfError, OSError) as error:
            log.warning("Skipping: %s", error)


def read_examples(folder: Path) -> list[Example]:
    count = len(Features._fields)
    return [Example(Features(*arrays[:count]), Targets(*arrays[count:])) for arrays in read_arrays(folder)]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="IN", type=Path)
    parser.add_argument("out", metavar="OUT", type=Path, help="gets the folders `kept` and `held`")
    parser.add_argument("--held", default="$^", help="a pattern in the names of the documents to hold out")
    parser.add_argument("--pages", type=int, default=10**9, help="stop after this many")
    parser.add_argument("--model", default="glam", help="the page model")
    options = parser.parse_args(arguments)
    parts: dict[str, list[Example]] = {"kept": [], "held": []}
    pages, rng = 0, np.random.default_rng(0)
    for document in analyse(options.source, options.model):
        is_held, versions = bool(re.search(options.held, document.name)), [document]
        if document.labelled and not is_held:
            versions += (document._replace(pages=varied) for varied in variations(document.pages, rng))
        parts["held" if is_held else "kept"] += filter(None, map(make_example, versions))
        if (pages := pages + len(document.pages)) >= options.pages:
            break
    for name, examples in parts.items():
        write_examples(options.out / name, examples)
        print(name, len(examples), "documents")


if __name__ == "__main__":
    main()
