"""From a range of a block's characters to the rectangles that cover it on the page."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from edgelayout._core import count_right_to_left
from edgelayout.geometry import Strip
from edgelayout.pdf.open_file import OpenFile
from edgelayout.results import Block, BlockKind, Box, Cell, Page, Place, Region, Run
from edgelayout.text.alignment import Alignment, squeezed

# Results have a box for each word, so a part of one is measured by the usual widths of characters, in em.
_WIDTHS = dict.fromkeys("ijl.,:;'‘’|!", 0.26) | dict.fromkeys("ftrI()[]/-", 0.33) | dict.fromkeys("mwMW%@", 0.8)
USUAL_EM, CAPITAL_EM, IDEOGRAPH_EM = 0.5, 0.68, 1.0
# A word of this length that is taller than it is wide runs down or up the page.
LEAST_SIDEWAYS_EM = 1.5


Pages = Iterable[Page] | Mapping[int, Page]
PagesByIndex = Mapping[int, Page]


class _AnalysedPages(dict[int, Page]):
    """Those pages of an open file that are asked for. Going through it would analyse them all."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def __missing__(self, index: int) -> Page:
        return self.setdefault(index, self._file[index])


def by_index(pages: Pages) -> PagesByIndex:
    if isinstance(pages, OpenFile):
        return _AnalysedPages(pages)
    return pages if isinstance(pages, Mapping) else {page.index: page for page in pages}


def _page(pages: PagesByIndex, index: int) -> Page:
    try:
        return pages[index]
    except KeyError:
        raise ValueError(f"The block has text on the page with index {index}, which is not among the pages.") from None


def _width(character: str) -> float:
    if unicodedata.combining(character):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return IDEOGRAPH_EM
    return _WIDTHS.get(character, CAPITAL_EM if character.isupper() else USUAL_EM)


def _centre(box: Box) -> complex:
    return complex(box.x0 + box.x1, box.y0 + box.y1) / 2


def _holds(box: Box, other: Box) -> bool:
    return box.contains(_centre(other).real, _centre(other).imag)


def _region_at(page: Page, box: Box) -> Region | None:
    """The region with that box, or else the one that it is a part of, as where a table was taken apart."""
    worded = [region for region in page.regions if region.words]
    same = next((region for region in worded if region.bbox == box), None)
    around = (region for region in worded if _holds(region.bbox, box))
    return same or max(around, key=lambda region: (region.table is not None, not region.artifact), default=None)


class _Print:
    """The words of a region, or those of them in a part of it."""

    def __init__(self, page: Page, region: Region, within: Box | None = None) -> None:
        self._page, self._words, self._texts = page, region.words, region.words.text.split(" ")
        numbers: Sequence[int] = range(len(region.words))
        if within:
            numbers = [number for number in numbers if _holds(within, region.words.box(number))]
        texts = [squeezed(self._texts[number]) for number in numbers] if within else [*map(squeezed, self._texts)]
        self._numbers, self._starts = numbers, [0, *accumulate(map(len, texts))]
        self.text = "".join(texts)

    @cached_property
    def _angle(self) -> float:
        """The direction of the text, in degrees clockwise."""
        if self._page.angle:
            return self._page.angle
        if (angle := self._words.angle()) is not None:
            return angle
        box, widths = self._words.box(0), [*map(_width, self._texts[0])]
        if box.height > box.width and sum(widths) > LEAST_SIDEWAYS_EM:
            return 90 if IDEOGRAPH_EM in widths else 270
        return 0

    def _part(self, at: int, characters: range, is_code: bool) -> Box:
        """Of one word, as much as lies in the range."""
        number, start = self._numbers[at], self._starts[at]
        box, text = self._words.box(number), self.text[start : self._starts[at + 1]]
        if characters.start <= start and start + len(text) <= characters.stop:
            return box
        edges = [0, *accumulate([1] * len(text) if is_code else map(_width, text))]
        strip = Strip.within(box, self._angle + (180 if count_right_to_left(text) else 0))
        begin, end = edges[max(characters.start - start, 0)], edges[min(characters.stop - start, len(text))]
        scale = strip.length / (edges[-1] or 1)
        return strip.part(begin * scale, end * scale).bbox

    def places(self, characters: range, is_code: bool) -> Iterator[Place]:
        """One for each printed line."""
        words = range(bisect_right(self._starts, characters.start) - 1, bisect_left(self._starts, characters.stop))
        for _, line in groupby(words, lambda at: bisect_right(self._words.line_starts, self._numbers[at])):
            x0, y0, x1, y1 = zip(*[self._part(at, characters, is_code) for at in line], strict=True)
            yield Place(self._page.index, Box._make(round(side, 2) for side in (min(x0), min(y0), max(x1), max(y1))))


class _Range(NamedTuple):
    """Of a text. `start` is negative if it begins in the marker before the text."""

    text: str
    start: int
    end: int
    is_code: bool

    @classmethod
    def of(cls, runs: Sequence[Run], start: int, end: int) -> "_Range":
        ends = accumulate(len(run.text) for run in runs)
        is_code = any(run.code and start < stop < end + len(run.text) for run, stop in zip(runs, ends, strict=True))
        return cls("".join([run.text for run in runs]), start, end, is_code)

    def _squeezed(self, at: int) -> int:
        return len(squeezed(self.text[:at])) if at >= 0 else at + 1  # a space follows the marker

    def places(self, prints: Sequence[_Print], marker: str = "", page_label: str = "") -> Iterator[Place]:
        if (start := self._squeezed(self.start)) >= (end := self._squeezed(self.end)):
            return
        alignment = Alignment(squeezed(self.text), "".join([part.text for part in prints]), marker, page_label)
        found, at = alignment.printed_range(start, end), 0
        for part in prints:
            if own := range(max(found.start - at, 0), min(found.stop - at, len(part.text))):
                yield from part.places(own, self.is_code)
            at += len(part.text)


def _prints(pages: PagesByIndex, places: Iterable[Place]) -> Iterator[_Print]:
    for place in places:
        page = _page(pages, place.page)
        if (region := _region_at(page, place.bbox)) and region.words:
            yield _Print(page, region, None if region.bbox == place.bbox else place.bbox)


def block_rectangles(block: Block, pages: PagesByIndex, start: int, end: int) -> Iterator[Place]:
    """`start` is negative for a range that begins in the block's marker."""
    whole = _Range.of(block.runs, start, end)
    if block.kind == BlockKind.NOTICE:
        yield from block.places if start < end else ()
        return
    if len(block.starts) + 1 != len(block.places):
        yield from whole.places([*_prints(pages, block.places)])
        return
    edges = [0, *block.starts, len(whole.text)]
    for at in range(bisect_right(block.starts, whole.start), bisect_left(block.starts, whole.end) + 1):
        begin, text = edges[at], whole.text[edges[at] : edges[at + 1]]
        part = whole._replace(
            text=text, start=max(whole.start - begin, 0) if at else whole.start, end=whole.end - begin
        )
        yield from part.places(
            [*_prints(pages, block.places[at : at + 1])], "" if at else block.marker, block.page_label
        )


def cell_rectangles(block: Block, cell: Cell, pages: PagesByIndex, start: int, end: int) -> Iterator[Place]:
    """For a range of the text of the cell's runs."""
    prints = []
    for place in cell.places or ([Place(block.places[0].page, cell.bbox)] if cell.bbox else []):
        for own in block.places:
            if own.page == place.page and (table := _region_at(page := _page(pages, own.page), own.bbox)):
                prints.append(_Print(page, table, place.bbox))
    yield from (
        _Range.of(cell.runs, start, end).places(prints)
        if any(part.text for part in prints)
        else cell.places or block.places
    )


def rectangles(block: Block, pages: Pages, start: int = 0, end: int | None = None) -> tuple[Place, ...]:
    """Where `block.text[start:end]` is printed, as a page and a box for each line.

    `pages` must include the block's pages. Pass a sequence of pages, a mapping from index to page, or the open `Pdf`,
    which analyses them again.
    """
    if not block.runs:  # a picture without words
        return block.places
    start, end, _ = slice(start, end).indices(sum(len(run.text) for run in block.runs))
    return tuple(block_rectangles(block, by_index(pages), start, end))
