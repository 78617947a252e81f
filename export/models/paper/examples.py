"""Make the paper network's examples: run a tagger on the documents of a word set, and store features and targets."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import edgelayout
from edgelayout import Document
from edgelayout.structure.paper import kept_pages, lines_to_read
from edgelayout.structure.paper.features import Features, features_of
from edgelayout.structure.paper.front import FRONT_PAGES
from edgelayout.structure.paper.lines import TaggedLine
from export.data.pageset import LabelledPage, read_pages
from export.models.paper.targets import UNKNOWN, Targets, find_targets
from export.models.row_examples import read_arrays, write_examples

INDENTED_PERCENT, INDENT_EM = 15, 1.4  # of the generated lists of references


class Example(NamedTuple):
    """One document."""

    features: Features
    targets: Targets


def _indented(line: TaggedLine, begins: int) -> TaggedLine:
    """As in a list whose entries indent their first lines, which the generator does not set."""
    left = line.region.bbox.x0 + INDENT_EM * line.size * begins
    return line if begins == UNKNOWN else replace(line, box=line.box._replace(x0=min(left, line.box.x1)))


def make_example(document: Document, labelled: Sequence[LabelledPage]) -> Example | None:
    left_out = {(entry.page, entry.bbox) for entry in document.left_out}
    ids = {region.id for page in document.pages for region in page.regions if (page.index, region.bbox) in left_out}
    # The generator puts a page from further on right after an empty one.
    skipped = 0 if labelled[0]["page"] == 0 else FRONT_PAGES
    pages = kept_pages([page.upright() for page in document.pages], ids)
    if not (lines := lines_to_read([replace(page, index=page.index + skipped) for page in pages])):
        return None
    targets = find_targets(lines, {page["page"] + skipped: page for page in labelled})
    if skipped and crc32(labelled[0]["id"].encode()) % 100 < INDENTED_PERCENT:
        lines = [*map(_indented, lines, targets.begins)]
    return Example(features_of(lines), targets)


def documents(words: Path, regions: Path | None) -> Iterator[tuple[Path, list[LabelledPage]]]:
    others = {page["id"]: page.get("regions", []) for page in read_pages(regions)} if regions else {}
    for name, group in groupby(read_pages(words), lambda page: page["pdf"]):
        yield words / name, [page | {"regions": others.get(page["id"], page.get("regions", []))} for page in group]


def read_examples(folder: Path) -> list[Example]:
    count = len(Features._fields)
    return [Example(Features(*arrays[:count]), Targets(*arrays[count:])) for arrays in read_arrays(folder)]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", metavar="IN", type=Path, help="a word set")
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument(
        "--regions", type=Path, help="a page set with the same pages, if IN lacks the references' regions"
    )
    parser.add_argument("--model", default="h-vila", help="the tagger")
    options = parser.parse_args(arguments)
    examples: list[Example] = []
    for pdf, labelled in documents(options.words, options.regions):
        document = edgelayout.analyze(pdf, pages=[page["page"] for page in labelled], model=options.model, ocr=False)
        examples += filter(None, [make_example(document, labelled)])
    write_examples(options.out, examples)
    print(len(examples), "documents")


if __name__ == "__main__":
    main()
