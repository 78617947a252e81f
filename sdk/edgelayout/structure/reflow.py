"""From the regions of pages to the blocks of one flowing text."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import compress

from edgelayout.results import Block, BlockKind, Box, Heading, Label, Page, Place, Region, Run
from edgelayout.structure import footnotes, runs
from edgelayout.structure.captions import link_captions
from edgelayout.structure.code import join_listings
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.lists import Nesting, split_marker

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


class _Flow:
    def __init__(self, outline: Sequence[Heading]) -> None:
        self.blocks: list[Block] = []
        self._headings = {(heading.page, heading.bbox): heading for heading in outline}
        self._nesting = Nesting()
        # The paragraph or item that the next text may continue: its position in `blocks`, its page, its last region.
        self._open: tuple[int, int, Region] | None = None
        self._page = -1
        self._is_interrupted = False

    def add_page(self, page: Page, regions: list[Region]) -> None:
        # What lies on pages that were not asked for is unknown, so nothing is joined across them.
        if page.index != self._page + 1:
            self._open = None
        self._page = page.index
        if missing := notice(page):
            whole = Place(page.index, Box(0, 0, page.width, page.height))
            self._add_closed(Block(BlockKind.NOTICE, (Run(missing),), (whole,)))
        marks = {id(r): footnotes.split_mark(r) for r in regions if r.label == Label.FOOTNOTE and r.text}
        notes = {mark: f"{page.index + 1}-{n}" for n, (mark, _) in enumerate(marks.values(), 1) if mark}
        tied: set[str] = set()
        captions = link_captions(regions)
        placed = set(captions.values())
        for at, region in enumerate(regions):
            if at in placed or id(region) in marks:
                continue
            if region.label in _KINDS and (page.index, region.bbox) not in self._headings:
                self._add_float(
                    page, region, regions[captions[at]] if at in captions else None, at > captions.get(at, at)
                )
            elif region.text:
                has_marks = notes and "\n" not in region.text  # a listing would not show them
                self._add_text(
                    page, region, footnotes.tie_marks(region.runs, notes, tied) if has_marks else region.runs
                )
        for n, region in enumerate((r for r in regions if id(r) in marks), 1):
            (mark, begin), name = marks[id(region)], f"{page.index + 1}-{n}"
            text, places = runs.after(region.runs, begin), (Place(page.index, region.bbox),)
            self.blocks.append(Block(BlockKind.FOOTNOTE, text, places, 0, mark, name if name in tied else None))

    def _add_closed(self, block: Block) -> None:
        self.blocks.append(block)
        self._open, self._nesting = None, Nesting()

    def _add_float(self, page: Page, region: Region, caption: Region | None, caption_first: bool) -> None:
        place = Place(page.index, region.bbox)
        table = region.table if region.table and region.table.cells else None
        blocks = [Block(_KINDS[region.label], (Run(region.text),) if table else region.runs, (place,), table=table)]
        if region.label == Label.FORMULA:
            return self._add_closed(blocks[0])
        if caption:
            described = Block(BlockKind.CAPTION, caption.runs, (Place(page.index, caption.bbox),), figure=place)
            blocks.insert(not caption_first, described)
        self.blocks += blocks
        self._is_interrupted, self._nesting = True, Nesting()

    def _add_text(self, page: Page, region: Region, text: runs.Styled) -> None:
        places = (Place(page.index, region.bbox),)
        if heading := self._headings.get(places[0]):
            rest = runs.after(text, len(heading.text) + 1)
            self._add_closed(Block(BlockKind.HEADING, runs.before(text, len(heading.text)), places, heading.level))
            if not rest:
                return None
            block = Block(BlockKind.PARAGRAPH, rest, places)
        elif "\n" in region.text or text == (Run(region.text, code=True),):
            return self._add_closed(Block(BlockKind.CODE, (Run(region.text, code=True),), places))
        else:
            marker, begin, kind = split_marker(region.text) if region.label == Label.LIST_ITEM else ("", 0, "")
            if not marker and self._extend(page, region, text):
                return None
            if region.label == Label.LIST_ITEM:
                level = self._nesting.level(page.index, region, kind)
                block = Block(BlockKind.LIST_ITEM, runs.after(text, begin), places, level, marker)
            else:
                block, self._nesting = Block(BlockKind.PARAGRAPH, text, places), Nesting()
        self._open, self._is_interrupted = (len(self.blocks), page.index, region), False
        return self.blocks.append(block)

    def _extend(self, page: Page, region: Region, text: runs.Styled) -> bool:
        if not self._open:
            return False
        at, index, last = self._open
        in_next_column = page.index == index and region.bbox.y0 < last.bbox.y1 - last.font_size
        if not ((self._is_interrupted or in_next_column or page.index != index) and _continues(last, region)):
            return False
        block = self.blocks[at]
        cut, glue = LineJoiner([last.text, region.text]).seam(last.text, region.text)
        places = (*block.places, Place(page.index, region.bbox))
        starts = (*block.starts, len(block.text) - cut + len(glue))
        self.blocks[at] = block._replace(runs=runs.joined(block.runs, cut, glue, text), places=places, starts=starts)
        self._open, self._is_interrupted = (at, page.index, region), False
        return True


def reflow(pages: Sequence[Page], furniture: frozenset[Place], outline: Sequence[Heading]) -> tuple[Block, ...]:
    if any(page.angle for page in pages):
        from edgelayout.scans.turning import Straightened

        # Indents, columns and captions are told by position, which needs the print level.
        level = Straightened(pages)
        blocks = reflow(level.pages, level.places(furniture), level.headings(outline))
        return tuple(map(level.displayed_block, blocks))
    flow = _Flow(outline)
    for page in pages:
        flow.add_page(page, [region for region in page.regions if (page.index, region.bbox) not in furniture])
    return tuple(join_listings(flow.blocks, pages))


def with_running_lines(blocks: Sequence[Block], pages: Sequence[Page], left_out: frozenset[Place]) -> tuple[Block, ...]:
    """The body, with what was left out of each page before or after the blocks that begin on it."""
    merged: list[Block] = []
    waiting = deque(blocks)
    for page in pages:
        is_out = [(page.index, region.bbox) in left_out for region in page.regions]
        first_kept = is_out.index(False) if False in is_out else len(is_out)
        lines = [
            Block(BlockKind.RUNNING_LINE, region.runs, (Place(page.index, region.bbox),))
            for region in compress(page.regions, is_out)
        ]
        merged += lines[:first_kept]
        while waiting and waiting[0].places[0].page == page.index:
            merged.append(waiting.popleft())
        merged += lines[first_kept:]
    return tuple(merged)
