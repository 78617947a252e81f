"""The format of labelled pages. A page set is a folder with `truth.json.gz`, a list of `LabelledPage`.

Each source gives the labels that it knows: a missing key means "not known". Boxes are x0, y0, x1, y1 in points from
the top left of the displayed page.
"""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Required, TypedDict

TRUTH_FILE = "truth.json.gz"

# Text, x0, y0, x1, y1 and role in a paper: a word, or a run of words on one line. A role of None is not known.
LabelledWord = tuple[str, float, float, float, float, str | None]


class LabelledCell(TypedDict, total=False):
    """A table's cell that has text. Rows and columns count from 0, and the last ones are part of the cell."""

    row: Required[int]
    column: Required[int]
    last_row: Required[int]
    last_column: Required[int]
    text: Required[str]
    header: bool  # lies in a header row
    bbox: list[float]  # of its text


class LabelledRegion(TypedDict, total=False):
    label: Required[str]
    bbox: Required[list[float]]
    alternatives: list[str]  # other labels that it may have, where the source cannot tell them apart
    text: str
    cells: list[LabelledCell]  # of a table
    html: str  # of a table, where the source gives that in place of cells
    level: int  # of a heading or a list item, from 1
    block: int  # regions of one document with the same number are one block, continued in another column or page
    model_labelled: bool


class LabelledPage(TypedDict, total=False):
    id: Required[str]
    pdf: str  # a PDF or an image, relative to the folder or absolute; missing where the source has only words
    page: Required[int]  # from 0
    width: Required[float]
    height: Required[float]
    document: str  # pages of one document stay on one side of a split
    category: str
    publisher: str

    regions: list[LabelledRegion]
    ordered: bool  # the regions are in reading order
    only: str  # just this class is labelled: the rest of the page is some other class
    partial: bool  # nothing is known about what lies outside the regions
    title_is_heading: bool  # the source has no title class
    textless_pictures_labelled: bool  # false: an unlabelled image may well be a picture

    words: list[LabelledWord]
    # DocBank's roles: `paragraph` also holds figure, header, footer and keywords, and `author` holds affiliation.
    coarse: bool
    lines: list[int]  # the source's own groups of words: one number for each word
    blocks: list[int]


def read_pages(folder: Path) -> list[LabelledPage]:
    pages: list[LabelledPage] = json.loads(gzip.decompress((folder / TRUTH_FILE).read_bytes()))
    return pages


def write_pages(folder: Path, pages: Iterable[LabelledPage]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / TRUTH_FILE).write_bytes(gzip.compress(json.dumps(list(pages)).encode(), mtime=0))
