"""What a model finds on a page, as it comes from csrc/bindings/columns.cpp.

A region's, line's or word's id is its position in its column. Boxes are in points on the displayed page.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.results import Artifact, Formula, Label

_ARTIFACTS = {_core.WATERMARK: Artifact.WATERMARK, _core.LINE_NUMBERS: Artifact.LINE_NUMBERS}


class FoundRegion(NamedTuple):
    label: Label | str
    score: float
    box: list[float]
    text: str  # as printed: a space between words, and a line feed between lines
    styles: str  # one character for each of `text`, as in `Styles`
    size: float  # these three are those of most of the text
    angle: int
    font: int
    artifact: Artifact | None
    rules: NDArray[np.float64] | None  # the lines that are drawn in and around a table or a picture
    shapes: NDArray[np.float64] | None  # of a table or a picture: each rule's or rectangle's box, colour and flags
    panel: int  # regions in one drawn box share its number, from 1; 0 for none
    words: slice  # its rows of the page's columns
    lines: slice


class LineColumns(NamedTuple):
    first_word: NDArray[np.int32]
    after_space: NDArray[np.uint8]  # the file has a space character before the line


class WordColumns(NamedTuple):
    box: NDArray[np.float64]
    segment: NDArray[np.int32]  # the ids of what each word is in
    line: NDArray[np.int32]
    region: NDArray[np.int32]
    style: NDArray[np.int32]  # the bits that any of its characters has
    first_style: NDArray[np.int32]


class FoundPage(NamedTuple):
    """All in reading order."""

    regions: list[FoundRegion]
    lines: LineColumns
    words: WordColumns
    formulas: tuple[Formula, ...] = ()  # a style from `FIRST_FORMULA` up counts these

    @classmethod
    def of(cls, columns: Mapping[str, Mapping[str, Any]], labels: Sequence[Label | str]) -> "FoundPage":
        """`columns` is from `Draft.finish`, and gives each label as its position in `labels`."""
        regions = dict(columns["regions"])
        marks = zip(regions["label"], regions["artifact"], strict=True)
        regions["artifact"] = [
            _ARTIFACTS.get(label, Artifact.TAGGED if is_tagged else None) for label, is_tagged in marks
        ]
        # DocLayNet has no other name for a watermark or for line numbers.
        regions["label"] = [Label.PAGE_HEADER if label in _ARTIFACTS else labels[label] for label in regions["label"]]
        rows = map(FoundRegion, *(regions[name] for name in FoundRegion._fields))
        formulas = map(Formula._make, zip(*(columns["formulas"][name] for name in Formula._fields), strict=True))
        return cls(list(rows), LineColumns(**columns["lines"]), WordColumns(**columns["words"]), tuple(formulas))

    def word_texts(self) -> list[str]:
        return [word for region in self.regions for word in split_words(region.text)]


def split_words(text: str) -> list[str]:
    return text.replace("\n", " ").split(" ") if text else []
