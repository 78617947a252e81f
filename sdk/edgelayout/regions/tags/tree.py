"""A page's tags as they come from csrc/bindings/tags.cpp, beside its words."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from edgelayout import _core
from edgelayout.models.found import FoundPage
from edgelayout.results import Box

UNTAGGED = -1


class Role(IntEnum):
    """As `TagRole` in csrc/content/tags.h."""

    PARAGRAPH = 0
    HEADING = 1
    ITEM = 2
    NOTE = 3
    CAPTION = 4
    CONTENTS_ENTRY = 5
    FIGURE = 6


class TagBlock(NamedTuple):
    """A paragraph, or anything else that the tree does not divide into paragraphs."""

    role: int
    level: int  # of a heading or an item, from 1; 0 if the tags give none
    cell: int  # the innermost one that it lies in, or `UNTAGGED`
    alt_text: str
    box: list[float] | None  # of a figure that draws something
    size: float  # these two are those of most of its text
    font: int


class TagCell(NamedTuple):
    table: int
    row: int  # rows count through the page
    row_span: int
    column_span: int
    is_header: bool


class TaggedPage:
    """Blocks and cells are in the tree's order. They and the words are named by their positions."""

    def __init__(self, found: FoundPage, content: _core.Content) -> None:
        columns = _core.tag_columns(content, found.words.box)
        self.found = found
        self.blocks = list(map(TagBlock, *(columns["blocks"][name] for name in TagBlock._fields)))
        self.cells = list(map(TagCell, *(columns["cells"][name] for name in TagCell._fields)))
        self.block_of: list[int] = columns["words"].tolist()  # for each word

    @cached_property
    def texts(self) -> list[str]:
        return self.found.word_texts()

    @cached_property
    def boxes(self) -> list[Box]:
        return [tuple.__new__(Box, box) for box in self.found.words.box.tolist()]

    @cached_property
    def _line_of(self) -> list[int]:
        return list(self.found.words.line.tolist())

    def text(self, words: Sequence[int]) -> str:
        return " ".join([self.texts[word] for word in words])

    def box(self, words: Sequence[int]) -> Box:
        return around([self.boxes[word] for word in words]) if len(words) > 1 else self.boxes[words[0]]

    def lines(self, words: Sequence[int]) -> list[list[int]]:
        """Words of different regions share a line if one follows the other at its height."""
        lines: list[list[int]] = []
        line_of, last = self._line_of, UNTAGGED
        for word in words:
            if not lines or (line_of[word] != line_of[last] and not follows(self.boxes[last], self.boxes[word])):
                lines.append([])
            lines[-1].append(last := word)
        return lines


def around(boxes: Sequence[Sequence[float]]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def follows(left: Box, right: Box) -> bool:
    """On one line."""
    return left.x1 <= right.x0 and 2 * (min(left.y1, right.y1) - max(left.y0, right.y0)) > min(
        left.height, right.height
    )


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """The area that two boxes share."""
    (ax0, ay0, ax1, ay1), (bx0, by0, bx1, by1) = a, b
    return max(min(ax1, bx1) - max(ax0, bx0), 0) * max(min(ay1, by1) - max(ay0, by0), 0)
