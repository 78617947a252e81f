"""Printed lines with their roles, from which the parts of a paper are put together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

from edgelayout.results import Box, Label, Page, Place, Region
from edgelayout.results.text import SUPERSCRIPT
from edgelayout.structure.lines import LineJoiner

# The boxes of two fonts of one size differ in height by up to this much. Beyond it, a line has a size of its own.
FONT_HEIGHT_RATIO = 1.25
# Two sizes that are closer than this part of the larger are the same.
SIZE_TOLERANCE = 0.06
# What interrupts running text, and is no part of it.
FLOATS = frozenset({Label.TABLE, Label.PICTURE, Label.CAPTION})


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    page: int
    region: Region
    text: str  # its words, joined by single spaces
    styles: str  # one for each character, as in `Runs`
    boxes: Sequence[tuple[float, ...]]  # one for each word
    roles: Sequence[str]  # one for each word
    box: Box
    size: float
    role: str  # of most of its text

    def share(self, style: int) -> float:
        return sum(ord(code) & style > 0 for code in self.styles) / max(len(self.styles), 1)

    def is_raised(self, at: int) -> bool:
        return bool(ord(self.styles[at]) & SUPERSCRIPT)

    def cut(self, begin: int, end: int | None = None) -> "Line":
        """Only those characters. The words' boxes and roles stay as they were."""
        return replace(self, text=self.text[begin:end], styles=self.styles[begin:end])


def main_role(texts: Iterable[str], roles: Iterable[str]) -> str:
    letters = Counter[str]()
    for text, role in zip(texts, roles, strict=False):
        letters[role] += len(text)
    return max(letters, key=letters.__getitem__, default="")


def role_of(region: Region) -> str:
    roles = region.words.roles
    if roles and roles.count(roles[0]) == len(roles):
        return roles[0]
    return main_role((text for text, _ in region.words.pairs()), roles)


def _word_styles(region: Region, words: Sequence[str]) -> Iterator[str]:
    """The region's text has the styles, and differs from its words only by white space and lost hyphens."""
    text, styles, at = region.text, region._runs.styles, 0
    for word in words:
        while at < len(text) and text[at] in " \n":
            at += 1
        length = len(word) if text.startswith(word, at) else len(word) - 1
        yield styles[at : at + length].ljust(len(word), styles[at + length - 1 : at + length] or "\0")
        at += length


def _line_starts(boxes: Sequence[tuple[float, ...]]) -> list[int]:
    """A word opens a line if it lies below the highest word so far. Indices and marks stay with their line."""
    starts, top, bottom = [0], boxes[0][1], boxes[0][3]
    for at, (x0, y0, _, y1) in enumerate(boxes):
        shared = (min(y1, bottom) - max(y0, top)) / max(min(y1 - y0, bottom - top), 0.1)
        returns = at and x0 < boxes[at - 1][0] and y0 - top > 0.4 * (bottom - top)
        if at and (returns or shared < 0.1):
            starts.append(at)
            top, bottom = y0, y1
        elif y1 - y0 > bottom - top:
            top, bottom = y0, y1
    return starts


def _hull(boxes: Iterable[Sequence[float]]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def lines_of(page: Page, region: Region) -> list[Line]:
    if not region.words:
        return []
    words, boxes = zip(*region.words.pairs(), strict=True)
    styles, roles = list(_word_styles(region, words)), region.words.roles or ("",) * len(words)
    heights = [y1 - y0 for _, y0, _, y1 in boxes]
    usual, starts, lines = max(median(heights), 0.1), _line_starts(boxes), []
    for first, end in zip(starts, [*starts[1:], len(words)], strict=True):
        own = slice(first, end)
        ratio = median(heights[own]) / usual
        size = (region.font_size or usual) * (1 if 1 / FONT_HEIGHT_RATIO < ratio < FONT_HEIGHT_RATIO else ratio)
        spaced = "".join(style + style[-1:] for style in styles[own])[:-1]
        box, role = _hull(boxes[own]), main_role(words[own], roles[own])
        lines.append(
            Line(page.index, region, " ".join(words[own]), spaced, boxes[own], roles[own], box, max(size, 1), role)
        )
    return lines


def share_of(lines: Iterable[Line], role: str) -> float:
    roles = [own for line in lines for own in line.roles]
    return roles.count(role) / max(len(roles), 1)


def main_size(regions: Iterable[Region]) -> float:
    """The font size of most of their text, which is 0 for regions that were made without one."""
    letters = Counter[float]()
    for region in regions:
        letters[region.font_size] += len(region.text)
    return max(letters, key=letters.__getitem__, default=0)


def same_size(first: float, second: float) -> bool:
    return abs(first - second) <= SIZE_TOLERANCE * max(first, second)


def is_below(line: Line, above: Line, most_gap_em: float) -> bool:
    """Whether it follows in the same column, with no more white between them than that."""
    gap = line.box.y0 - above.box.y1
    overlaps = line.box.x0 < above.region.bbox.x1 and above.region.bbox.x0 < line.box.x1
    return line.page == above.page and overlaps and -0.7 * above.box.height < gap <= most_gap_em * above.size


def by_region(lines: Iterable[Line]) -> list[list[Line]]:
    return [list(group) for _, group in groupby(lines, lambda line: id(line.region))]


def places_of(lines: Iterable[Line]) -> tuple[Place, ...]:
    return tuple(Place(group[0].page, _hull(line.box for line in group)) for group in by_region(lines))


def between(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """The pieces of the text that these spans, which are in order, leave."""
    ends = [0, *(at for span in spans for at in span), len(text)]
    return [text[begin:end] for begin, end in zip(ends[::2], ends[1::2], strict=True)]


def joined(lines: Iterable[Line], joiner: LineJoiner) -> tuple[str, str]:
    """The text, with broken words mended, and its styles."""
    full = [line for line in lines if line.text]
    return joiner.join("\n".join(line.text for line in full), "\0".join(line.styles for line in full))
