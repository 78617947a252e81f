"""From the regions of pages to the blocks of one flowing text."""

from collections import deque
from collections.abc import Container, Mapping, Sequence
from itertools import compress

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
    Table,
    UprightPage,
    runs,
)
from edgelayout.results.captions import link_captions
from edgelayout.results.styles import CODE
from edgelayout.structure.asides import is_admonition, margin_notes
from edgelayout.structure.code import join_listings
from edgelayout.structure.contents import Entry, Targets
from edgelayout.structure.footnotes import Notes
from edgelayout.structure.hyphens import Spelling
from edgelayout.structure.lists import Nesting, split_marker
from edgelayout.structure.names import DECIMAL
from edgelayout.structure.network import Predictions
from edgelayout.structure.passage import Passage, extended

_FLOATS: dict[str, BlockKind] = {
    Label.CAPTION: BlockKind.CAPTION,
    Label.FORMULA: BlockKind.FORMULA,
    Label.PICTURE: BlockKind.PICTURE,
    Label.TABLE: BlockKind.TABLE,
}


def notice(page: Page) -> str | None:
    """What every format shows in place of a page whose text is missing."""
    if page.error:
        return f"[Page {page.index + 1} cannot be read: {page.error}.]"
    if page.notice:
        lead = " has no usable text layer." if page.needs_ocr else ":"
        return f"[Page {page.index + 1}{lead} {page.notice}]"
    return None


class _Flow:
    def __init__(
        self,
        pages: Sequence[UprightPage],
        predictions: Predictions,
        headings: Mapping[RegionId, Heading],
        contents: Mapping[RegionId, Sequence[Entry]],
    ) -> None:
        self.passages: list[Passage] = []
        self._predictions, self._headings, self._contents = predictions, headings, contents
        self._notes, self._targets = Notes(pages, predictions, headings), Targets(headings.values() if contents else ())
        self._nesting, self._spelling = Nesting(), Spelling(pages)
        self._open: dict[RegionId, int] = {}  # the passages that may go on, by their last region
        self._last_page = -1

    def add_page(self, page: UprightPage) -> None:
        # What lies on pages that were not asked for is unknown, so nothing is joined across them.
        if page.index != self._last_page + 1:
            self._open.clear()
        self._last_page, displayed, regions = page.index, page.displayed, page.regions
        if missing := notice(displayed):
            whole = Place(page.index, Box(0, 0, displayed.width, displayed.height))
            self._add_closed(Block(BlockKind.NOTICE, (Run(missing),), (whole,)), None)
        taken = self._notes.regions, self._headings, self._contents
        captions = {
            figure: caption
            for figure, caption in link_captions(regions).items()
            if not any(regions[at].id in ids for ids in taken for at in (figure, caption))
        }
        placed, in_margin = set(captions.values()), margin_notes(page)
        for at, region in enumerate(regions):
            if at in placed or region.id in self._notes.regions:
                continue
            if heading := self._headings.get(region.id):
                # A heading's number and its title can be two regions.
                has_rest = any(heading.text == f"{region.text} {rest.text}" for rest in regions[at + 1 : at + 2])
                self._add_heading(page, heading, regions[at : at + 1 + has_rest])
                placed.add(at + has_rest)
            elif region.id in self._contents:
                self._add_entries(page, region)
            elif self._kind(region) in _FLOATS and not _is_code(region):
                self._add_float(page, region, regions[captions[at]] if at in captions else None)
            elif region.text:
                self._add_text(page, self._spelling.corrected(region), region.id in in_margin)
        self.passages += self._notes.passages(page.index)

    def _kind(self, region: Region) -> str:
        """The page model sees a caption's figure, so it is the better judge of captions."""
        kind = self._predictions[region.id].kind
        return region.label if Label.CAPTION in (kind, region.label) else kind

    def _runs(self, region: Region) -> runs.Styled:
        return self._notes.with_marks(region.id.page, region.runs)

    def _add_closed(self, block: Block, region: Region | None) -> None:
        self.passages.append(Passage(block, region))
        self._open, self._nesting = {}, Nesting()

    def _add_heading(self, page: UprightPage, heading: Heading, parts: Sequence[Region]) -> None:
        region, *others = parts
        text, places = self._runs(region), (page.place(region),)
        self._add_closed(Block(BlockKind.HEADING, runs.before(text, len(heading.text)), places, heading.level), region)
        for other in others:
            self.passages[-1] = extended(self.passages[-1], page.place(other), self._runs(other))
        if rest := runs.after(text, len(heading.text) + region.text.startswith(" ", len(heading.text))):
            self._open[region.id] = len(self.passages)
            self.passages.append(Passage(Block(BlockKind.PARAGRAPH, rest, places), region))

    def _add_entries(self, page: UprightPage, region: Region) -> None:
        for entry in self._contents[region.id]:
            heading, number = self._targets.of(entry), DECIMAL.match(entry.title)
            block = Block(
                BlockKind.CONTENTS_ENTRY,
                (Run(entry.title.replace("\n", " ")),),
                (page.place(region),),
                level=max(heading.level - 1, 0) if heading else number[1].count(".") if number else 0,
                page_label=entry.page_label,
                target=heading and Place(heading.page, heading.bbox),
            )
            self._add_closed(block, region)

    def _with_marks(self, index: int, table: Table) -> Table:
        """Markdown has notes only in a plain table."""
        if not (self._notes.are_wanted(index) and table.is_plain):
            return table
        marked = ((cell, self._notes.with_marks(index, cell.styled)) for cell in table.cells)
        return Table([cell._replace(styled=text) for cell, text in marked])

    def _add_float(self, page: UprightPage, region: Region, caption: Region | None) -> None:
        place, kind = page.place(region), _FLOATS[region.label]
        table = self._with_marks(page.index, region.table) if region.table and region.table.cells else None
        text = (Run(region.text),) if table else self._runs(region) if kind == BlockKind.CAPTION else region.runs
        block = Block(kind, text, (place,), table=table)
        if region.label == Label.FORMULA:
            return self._add_closed(block, region)
        passages = [Passage(block, region)]
        if caption:
            described = Block(BlockKind.CAPTION, self._runs(caption), (page.place(caption),), figure=place)
            passages.insert(caption.id > region.id, Passage(described, caption))
        self.passages += passages
        self._nesting = Nesting()

    def _add_text(self, page: UprightPage, region: Region, is_in_margin: bool) -> None:
        place = page.place(region)
        if "\n" in region.text or _is_code(region):
            return self._add_closed(Block(BlockKind.CODE, (Run(region.text, code=True),), (place,)), region)
        text, is_item = self._runs(region), self._kind(region) == Label.LIST_ITEM
        earlier = self._predictions[region.id].continues
        marker, begin, kind = split_marker(region.text) if is_item or earlier else ("", 0, "")
        # The rest of a sentence can begin with a year, but not with "a)" or a bullet.
        if earlier in self._open and (not marker or (marker[0].isdigit() and not is_item)):
            return self._extend(self._open.pop(earlier), place, region, text)
        last = self.passages[-1].block if self.passages else None
        if is_item:
            level = self._nesting.level(region, kind)
            block = Block(BlockKind.LIST_ITEM, runs.after(text, begin), (place,), level, marker)
        elif (
            is_in_margin
            or is_admonition(region.text)
            or (last and last.kind == BlockKind.ASIDE and is_admonition(last.text))
        ):
            block = Block(BlockKind.ASIDE, text, (place,))
        else:
            block, self._nesting = Block(BlockKind.PARAGRAPH, text, (place,)), Nesting()
        self._open[region.id] = len(self.passages)
        return self.passages.append(Passage(block, region))

    def _extend(self, position: int, place: Place, region: Region, text: runs.Styled) -> None:
        """The paragraphs that stood within the sentence come after it, as asides."""
        self.passages[position], self._open[region.id] = extended(self.passages[position], place, text), position
        for at, (block, first) in enumerate(self.passages[position + 1 :], position + 1):
            if block.kind == BlockKind.PARAGRAPH:
                self.passages[at] = Passage(block._replace(kind=BlockKind.ASIDE), first)


def _is_code(region: Region) -> bool:
    codes = region.styles.codes
    is_text = region.label not in (Label.TABLE, Label.PICTURE, Label.CAPTION)
    return is_text and bool(codes and ord(codes[0]) & CODE) and region.runs == (Run(region.text, code=True),)


def reflow(
    pages: Sequence[UprightPage],
    predictions: Predictions,
    headings: Mapping[RegionId, Heading],
    contents: Mapping[RegionId, Sequence[Entry]],
) -> list[Passage]:
    """The pages are without what is left out. Each of their regions is in `predictions` or in `contents`."""
    flow = _Flow(pages, predictions, headings, contents)
    for page in pages:
        flow.add_page(page)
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
