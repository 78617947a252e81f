"""From the regions of pages to the blocks of one flowing text."""

import re
from collections import deque
from collections.abc import Container, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from edgelayout.results import (
    Block,
    BlockKind,
    Box,
    Heading,
    Label,
    Page,
    Place,
    Region,
    RegionId,
    Run,
    UprightPage,
    runs,
)
from edgelayout.results.captions import link_captions
from edgelayout.structure import footnotes
from edgelayout.structure.code import join_listings
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.lists import Nesting, split_marker
from edgelayout.structure.passage import Passage

_KINDS: dict[str, BlockKind] = {
    Label.CAPTION: BlockKind.CAPTION,
    Label.FORMULA: BlockKind.FORMULA,
    Label.PICTURE: BlockKind.PICTURE,
    Label.TABLE: BlockKind.TABLE,
}
_SENTENCE_END = re.compile(r"""[.!?:;。！？：]["'”’)\]」』]*\d{0,3}$""")
# A line that ends further than this from its column's edge, as a part of the column, was the last of its paragraph.
MAX_RAGGED_SHARE = 0.2
LEAST_PROSE_CHARACTERS = 25


def notice(page: Page) -> str | None:
    """What every format shows in place of a page whose text is missing."""
    if page.error:
        return f"[Page {page.index + 1} cannot be read: {page.error}.]"
    if page.notice:
        lead = " has no usable text layer." if page.needs_ocr else ":"
        return f"[Page {page.index + 1}{lead} {page.notice}]"
    return None


def _continues(last: Region, region: Region) -> bool:
    """Whether `region` goes on with a sentence of `last`, given that a break or a float lies between them."""
    if abs(last.font_size - region.font_size) > 0.08 * last.font_size or len(last.text) < LEAST_PROSE_CHARACTERS:
        return False
    box, end, start = last.bbox, last.words.box(-1), region.words.box(0)
    is_open = not _SENTENCE_END.search(last.text[-8:])
    is_full = box.x1 - end.x1 < MAX_RAGGED_SHARE * box.width
    if region.text[0].islower():
        return (is_open or is_full) and not split_marker(region.text)[0]
    # A capital may begin a name or a new paragraph, so everything else has to point to a continuation.
    is_indented = min(start.x0 - region.bbox.x0, region.bbox.x1 - start.x1) > 0.6 * region.font_size
    has_case = region.text[0].isupper() or region.text[0].isdigit()
    return is_open and (is_full or not has_case) and not is_indented and len(last.text) >= 3 * LEAST_PROSE_CHARACTERS


class _OpenText(NamedTuple):
    """The paragraph or item that the next text may continue."""

    position: int  # in the flow
    last: Region
    is_interrupted: bool = False  # by a picture or a table


class _Flow:
    def __init__(self, headings: Mapping[RegionId, Heading]) -> None:
        self.passages: list[Passage] = []
        self._headings = headings
        self._nesting = Nesting()
        self._open: _OpenText | None = None
        self._last_page = -1

    def add_page(self, page: UprightPage, regions: list[Region]) -> None:
        # What lies on pages that were not asked for is unknown, so nothing is joined across them.
        if page.index != self._last_page + 1:
            self._open = None
        self._last_page, displayed = page.index, page.displayed
        if missing := notice(displayed):
            whole = Place(page.index, Box(0, 0, displayed.width, displayed.height))
            self._add_closed(Block(BlockKind.NOTICE, (Run(missing),), (whole,)), None)
        notes = footnotes.PageNotes(page, regions)
        captions = link_captions(regions)
        placed = set(captions.values())
        for at, region in enumerate(regions):
            if at in placed or footnotes.is_footnote(region):
                continue
            if region.label in _KINDS and region.id not in self._headings:
                self._add_float(page, region, regions[captions[at]] if at in captions else None)
            elif region.text:
                self._add_text(page, region, notes.with_marks(region))
        self.passages += notes.passages()

    def _add_closed(self, block: Block, region: Region | None) -> None:
        self.passages.append(Passage(block, region))
        self._open, self._nesting = None, Nesting()

    def _add_float(self, page: UprightPage, region: Region, caption: Region | None) -> None:
        place = page.place(region)
        table = region.table if region.table and region.table.cells else None
        block = Block(_KINDS[region.label], (Run(region.text),) if table else region.runs, (place,), table=table)
        if region.label == Label.FORMULA:
            return self._add_closed(block, region)
        passages = [Passage(block, region)]
        if caption:
            described = Block(BlockKind.CAPTION, caption.runs, (page.place(caption),), figure=place)
            passages.insert(caption.id > region.id, Passage(described, caption))
        self.passages += passages
        self._open, self._nesting = self._open and self._open._replace(is_interrupted=True), Nesting()

    def _add_text(self, page: UprightPage, region: Region, text: runs.Styled) -> None:
        places = (page.place(region),)
        if heading := self._headings.get(region.id):
            rest = runs.after(text, len(heading.text) + 1)
            self._add_closed(
                Block(BlockKind.HEADING, runs.before(text, len(heading.text)), places, heading.level), region
            )
            if not rest:
                return None
            block = Block(BlockKind.PARAGRAPH, rest, places)
        elif "\n" in region.text or (text[0].code and text == (Run(region.text, code=True),)):
            return self._add_closed(Block(BlockKind.CODE, (Run(region.text, code=True),), places), region)
        else:
            marker, begin, kind = split_marker(region.text) if region.label == Label.LIST_ITEM else ("", 0, "")
            if not marker and self._extend(places[0], region, text):
                return None
            if region.label == Label.LIST_ITEM:
                block = Block(
                    BlockKind.LIST_ITEM, runs.after(text, begin), places, self._nesting.level(region, kind), marker
                )
            else:
                block, self._nesting = Block(BlockKind.PARAGRAPH, text, places), Nesting()
        self._open = _OpenText(len(self.passages), region)
        return self.passages.append(Passage(block, region))

    def _extend(self, place: Place, region: Region, text: runs.Styled) -> bool:
        if not self._open:
            return False
        position, last, is_interrupted = self._open
        is_elsewhere = region.id.page != last.id.page or region.bbox.y0 < last.bbox.y1 - last.font_size
        if not ((is_interrupted or is_elsewhere) and _continues(last, region)):
            return False
        block, first = self.passages[position]
        cut, glue = LineJoiner([last.text, region.text]).seam(last.text, region.text)
        longer = block._replace(
            runs=runs.joined(block.runs, cut, glue, text),
            places=(*block.places, place),
            starts=(*block.starts, len(block.text) - cut + len(glue)),
        )
        self.passages[position], self._open = Passage(longer, first), _OpenText(position, region)
        return True


def reflow(
    pages: Sequence[UprightPage], left_out: Container[RegionId], headings: Mapping[RegionId, Heading]
) -> list[Passage]:
    flow = _Flow(headings)
    for page in pages:
        flow.add_page(page, [region for region in page.regions if region.id not in left_out])
    return list(join_listings(flow.passages))


def with_running_lines(
    blocks: Sequence[Block], pages: Sequence[UprightPage], left_out: Container[RegionId]
) -> tuple[Block, ...]:
    """The body, with what was left out of each page before or after the blocks that begin on it."""
    merged: list[Block] = []
    waiting = deque(blocks)
    for page in pages:
        is_out = [region.id in left_out for region in page.regions]
        first_kept = is_out.index(False) if False in is_out else len(is_out)
        lines = [
            Block(BlockKind.RUNNING_LINE, region.runs, (page.place(region),))
            for region in compress(page.regions, is_out)
        ]
        merged += lines[:first_kept]
        while waiting and waiting[0].places[0].page == page.index:
            merged.append(waiting.popleft())
        merged += lines[first_kept:]
    return tuple(merged)
