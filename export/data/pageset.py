"""The formats of labelled pages: a folder with `truth.json.gz` and the PDFs that it names.

A page set labels regions with DocLayNet's classes. A word set labels words with their roles in a paper.
"""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NotRequired, TypedDict

TRUTH_FILE = "truth.json.gz"


class LabelledRegion(TypedDict):
    label: str
    bbox: list[float]  # x0, y0, x1, y1 in points from the top left of the displayed page


class LabelledPage(TypedDict):
    id: str
    pdf: str  # relative to the folder, or absolute
    page: int  # from 0
    width: float
    height: float
    regions: list[LabelledRegion]
    document: NotRequired[str]  # pages of one document stay on one side of a split
    category: NotRequired[str]
    only: NotRequired[str]  # just this class is labelled: the rest of the page is some other class
    partial: NotRequired[bool]  # nothing is known about what lies outside the regions
    title_is_heading: NotRequired[bool]  # the source has no title class
    textless_pictures_labelled: NotRequired[bool]  # false: an unlabelled image may well be a picture


# Text, x0, y0, x1, y1 and role: a word, or a run of words on one line. A role of None is unknown.
LabelledWord = tuple[str, float, float, float, float, str | None]


class WordPage(TypedDict):
    id: str
    pdf: NotRequired[str]  # relative to the folder, or absolute; absent where the source has no PDFs
    page: int  # from 0
    width: float
    height: float
    document: str
    words: list[LabelledWord]
    # DocBank's roles: `paragraph` also holds figure, header, footer and keywords, and `author` holds affiliation.
    coarse: NotRequired[bool]
    publisher: NotRequired[str]
    category: NotRequired[str]
    lines: NotRequired[list[int]]  # the source's own groups: one number for each word
    blocks: NotRequired[list[int]]


def read_word_pages(folder: Path) -> list[WordPage]:
    pages: list[WordPage] = json.loads(gzip.decompress((folder / TRUTH_FILE).read_bytes()))
    return pages


def read_pages(folder: Path) -> list[LabelledPage]:
    pages: list[LabelledPage] = json.loads(gzip.decompress((folder / TRUTH_FILE).read_bytes()))
    return pages


def write_pages(folder: Path, pages: Iterable[LabelledPage | WordPage]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / TRUTH_FILE).write_bytes(gzip.compress(json.dumps(list(pages)).encode(), mtime=0))
