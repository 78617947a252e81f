"""Printed lines with their roles, from which the parts of a paper are put together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

from edgelayout.regions.lines import LineJoiner
from edgelayout.results import Box, Label, Place, Region, UprightPage
from edgelayout.results.styles import SUPERSCRIPT

# The boxes of two fonts of one size differ in height by up to this much. Beyond it, a line has a size of its own.
FONT_HEIGHT_RATIO = 1.25
# What interrupts running text, and is no part of it.
FLOATS = frozenset({Label.TABLE, Label.PICTURE, Label.CAPTION})


@dataclass(frozen=True, slots=True, eq=False)
class TaggedLine:
    on: UprightPage
    region: Region
    text: str  # its words, joined by single spaces
    styles: str  # one for each character, as in `Styles`
    boxes: Sequence[tuple[float, ...]]  # one for each word
    roles: Sequence[str]  # one for each word
    box: Box
    size: float
    role: str  # of most of its text

    @property
    def page(self) -> int:
        return self.on.index

    def share(self, style: int) -> float:
        return sum(self.styles.count(code) for code in set(self.styles) if ord(code) & style) / max(len(self.styles), 1)

    def is_raised(self, at: int) -> bool:
        return bool(ord(self.styles[at]) & SUPERSCRIPT)

    def cut(self, begin: int, end: int | None = None) -> "TaggedLine":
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
    text, styles, at = region.text, region.styles.codes, 0
    for word in words:
        while at < len(text) and text[at] in " \n":
            at += 1
        length = len(word) if text.startswith(word, at) else len(word) - 1
        yield styles[at : at + length].ljust(len(word), styles[at + length - 1 : at + length] or "\0")
        at += length


def _hull(boxes: Iterable[Sequence[float]]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def lines_of(page: UprightPage, region: Region) -> list[TaggedLine]:
    if not region.words:
        return []
    words, boxes = zip(*region.words.pairs(), strict=True)
    styles, roles = list(_word_styles(region, words)), region.words.roles or ("",) * len(words)
    heights = [y1 - y0 for _, y0, _, y1 in boxes]
    usual, lines = max(median(heights), 0.1), []
    for own in region.words.lines():
        ratio = median(heights[own]) / usual
        size = (region.font_size or usual) * (1 if 1 / FONT_HEIGHT_RATIO < ratio < FONT_HEIGHT_RATIO else ratio)
        spaced = "".join(style + style[-1:] for style in styles[own])[:-1]
        box, role = _hull(boxes[own]), main_role(words[own], roles[own])
        lines.append(
            TaggedLine(
                on=page,
                region=region,
                text=" ".join(words[own]),
                styles=spaced,
                boxes=boxes[own],
                roles=roles[own],
                box=box,
                size=max(size, 1),
                role=role,
            )
        )
    return lines


def main_size(regions: Iterable[Region]) -> float:
    """The font size of most of their text, which is 0 for regions that were made without one."""
    letters = Counter[float]()
    for region in regions:
        letters[region.font_size] += len(region.text)
    return max(letters, key=letters.__getitem__, default=0)


def is_below(line: TaggedLine, above: TaggedLine, most_gap_em: float) -> bool:
    """Whether it follows in the same column, with no more white between them than that."""
    gap = line.box.y0 - above.box.y1
    overlaps = line.box.x0 < above.region.bbox.x1 and above.region.bbox.x0 < line.box.x1
    return line.page == above.page and overlaps and -0.7 * above.box.height < gap <= most_gap_em * above.size


def by_region(lines: Iterable[TaggedLine]) -> list[list[TaggedLine]]:
    return [list(group) for _, group in groupby(lines, lambda line: line.region.id)]


def passages(lines: Iterable[TaggedLine], most_gap_em: float) -> Iterator[list[TaggedLine]]:
    """Runs of lines that are in one region, or close under each other."""
    passage: list[TaggedLine] = []
    for line in lines:
        if passage and not (line.region is passage[-1].region or is_below(line, passage[-1], most_gap_em)):
            yield passage
            passage = []
        passage.append(line)
    yield from [passage] if passage else []


def places_of(lines: Iterable[TaggedLine]) -> tuple[Place, ...]:
    return tuple(group[0].on.place(group[0].region, _hull(line.box for line in group)) for group in by_region(lines))


def between(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """The pieces of the text that these spans, which are in order, leave."""
    ends = [0, *(at for span in spans for at in span), len(text)]
    return [text[begin:end] for begin, end in zip(ends[::2], ends[1::2], strict=True)]


def joined(lines: Iterable[TaggedLine], joiner: LineJoiner) -> tuple[str, str]:
    """The text, with broken words rejoined, and its styles."""
    full = [line for line in lines if line.text]
    return joiner.join("\n".join(line.text for line in full), "\0".join(line.styles for line in full))
