"""From the regions of pages to the blocks of one flowing text, page by page."""

from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from edgelayout.regions.markers import split_marker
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
from edgelayout.structure.asides import is_admonition
from edgelayout.structure.contents import Entry, Targets
from edgelayout.structure.footnotes import Notes
from edgelayout.structure.hyphens import Spelling
from edgelayout.structure.listings import join_listings
from edgelayout.structure.lists import Nesting
from edgelayout.structure.long_tables import join_tables
from edgelayout.structure.network import Prediction, Predictions
from edgelayout.structure.passage import Part, Passage, extended
from edgelayout.structure.typed_breaks import with_typed_breaks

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


class Window(NamedTuple):
    """Pages without what is left out, and what their regions are. Each is in `predictions` or in `contents`."""

    pages: Sequence[UprightPage]
    predictions: Predictions
    headings: Mapping[RegionId, Heading]
    contents: Mapping[RegionId, Sequence[Entry]]
    own: slice = slice(None)  # the pages to reflow; the others are their context


class _Ahead(NamedTuple):
    """A page that the flow has looked at, and not yet reached."""

    page: UprightPage
    window: Window
    spelling: Spelling
    targets: Targets
    in_notes: Container[RegionId]


@dataclass(slots=True)
class _Draft:
    passage: Passage
    parts: list[Part] = field(default_factory=list)
    open_until: int = -1  # the page of the region that continues it


class _Flow:
    def __init__(self) -> None:
        self._notes, self._nesting = Notes(), Nesting()
        self._drafts: deque[_Draft] = deque()  # from the first one that may still go on
        self._awaited: dict[RegionId, int] = {}  # the regions that one further on continues, with that one's page
        self._open: dict[RegionId, _Draft] = {}  # the drafts that end with such a region
        self._last_page, self._is_after_admonition = -1, False

    def look_ahead(self, window: Window) -> Iterator[_Ahead]:
        """Finds the notes of its pages, and which regions they continue."""
        spelling, targets = Spelling(window.pages), Targets(window.headings.values() if window.contents else ())
        for page in window.pages[window.own]:
            for region in page.regions:
                if (said := window.predictions.get(region.id)) and said.continues:
                    self._awaited[said.continues] = page.index
            in_notes = self._notes.add_page(page, window.predictions, window.headings)
            yield _Ahead(page, window, spelling, targets, in_notes)

    def add_page(self, ahead: _Ahead) -> Iterator[Passage]:
        """Yields the passages that are complete with this page."""
        page, displayed = ahead.page, ahead.page.displayed
        # What lies on pages that were not asked for is unknown, so nothing is joined across them.
        if page.index != self._last_page + 1:
            self._open.clear()
        self._last_page = page.index
        if missing := notice(displayed):
            whole = Place(page.index, Box(0.0, 0.0, displayed.width, displayed.height))
            self._add_closed(Block(BlockKind.NOTICE, (Run(missing),), (whole,)), None)
        self._add_regions(ahead)
        self._drafts += map(_Draft, self._notes.take(page.index))
        while self._drafts and self._drafts[0].open_until <= page.index:
            draft = self._drafts.popleft()
            yield extended(draft.passage, draft.parts)
        self._open = {last: draft for last, draft in self._open.items() if draft.open_until > page.index}

    def rest(self) -> Iterator[Passage]:
        return (extended(draft.passage, draft.parts) for draft in self._drafts)

    def _add_regions(self, ahead: _Ahead) -> None:
        page, regions, window = ahead.page, ahead.page.regions, ahead.window
        taken = ahead.in_notes, window.headings, window.contents
        captions = {
            figure: caption
            for figure, caption in link_captions(regions).items()
            if not any(regions[at].id in ids for ids in taken for at in (figure, caption))
        }
        placed = set(captions.values())
        for at, region in enumerate(regions):
            if at in placed or region.id in ahead.in_notes:
                continue
            if heading := window.headings.get(region.id):
                # A heading's number and its title can be two regions.
                has_rest = any(heading.text == f"{region.text} {rest.text}" for rest in regions[at + 1 : at + 2])
                self._add_heading(page, heading, regions[at : at + 1 + has_rest])
                placed.add(at + has_rest)
            elif region.id in window.contents:
                for entry in (entries := window.contents[region.id]):
                    place = page.place(region, entry.bbox if len(entries) > 1 else None)
                    self._add_closed(ahead.targets.block(entry, place), region)
            elif region.label in _FLOATS and (region.corrected or not _is_code(region)):
                self._add_float(page, region, regions[captions[at]] if at in captions else None)
            elif region.text:
                self._add_text(page, ahead.spelling.corrected(region), window.predictions[region.id])

    def _runs(self, region: Region) -> runs.Styled:
        return self._notes.with_marks(region.id.page, region.runs)

    def _lines(self, page: UprightPage, region: Region) -> runs.Styled:
        """As `_runs`, with the line breaks of an address or a verse."""
        return self._runs(with_typed_breaks(region, page.regions, page.width))

    def _add(self, block: Block, region: Region | None) -> _Draft:
        self._drafts.append(draft := _Draft(Passage(block, region)))
        self._is_after_admonition = False
        return draft

    def _add_closed(self, block: Block, region: Region | None) -> _Draft:
        """Nothing before it can go on."""
        self._open, self._nesting = {}, Nesting()
        return self._add(block, region)

    def _leave_open(self, draft: _Draft, last: Region) -> None:
        if last.id in self._awaited:
            draft.open_until, self._open[last.id] = self._awaited.pop(last.id), draft

    def _add_heading(self, page: UprightPage, heading: Heading, parts: Sequence[Region]) -> None:
        region, *others = parts
        text, places = self._runs(region), (page.place(region),)
        block = Block(BlockKind.HEADING, runs.before(text, len(heading.text)), places, heading.level)
        self._add_closed(block, region).parts += [Part(page.place(other), self._runs(other)) for other in others]
        if rest := runs.after(text, len(heading.text) + region.text.startswith(" ", len(heading.text))):
            self._leave_open(self._add(Block(BlockKind.PARAGRAPH, rest, places), region), region)

    def _with_marks(self, index: int, table: Table) -> Table:
        if not self._notes.are_wanted(index):
            return table
        # Unlike a paragraph, a cell may begin with a mark.
        marked = ((cell, self._notes.with_marks(index, cell.styled, before="\t")) for cell in table.cells)
        return Table([cell._replace(styled=text) for cell, text in marked])

    def _add_float(self, page: UprightPage, region: Region, caption: Region | None) -> None:
        place, kind = page.place(region), _FLOATS[region.label]
        table = self._with_marks(page.index, region.table) if region.table and region.table.cells else None
        text = (Run(region.text),) if table else self._runs(region) if kind == BlockKind.CAPTION else region.runs
        block = Block(kind, text, (place,), table=table, alt_text=region.alt_text)
        if region.label == Label.FORMULA:
            self._add_closed(block, region)
            return
        passages = [Passage(block, region)]
        if caption:
            described = Block(BlockKind.CAPTION, self._runs(caption), (page.place(caption),), figure=place)
            passages.insert(caption.id > region.id, Passage(described, caption))
        self._drafts += map(_Draft, passages)
        self._nesting, self._is_after_admonition = Nesting(), False

    def _add_text(self, page: UprightPage, region: Region, said: Prediction) -> None:
        place = page.place(region)
        if ("\n" in region.text or _is_code(region)) and (region.label == Label.TEXT or not region.corrected):
            add = self._add if said.is_aside else self._add_closed
            add(Block(BlockKind.CODE, (Run(region.text, code=True),), (place,)), region)
            return
        is_item = said.kind == Label.LIST_ITEM or (region.text.startswith("• ") and not region.corrected)
        marker, begin, kind = split_marker(region.text) if is_item or said.continues else ("", 0, "")
        # The rest of a sentence can begin with a year, but not with "a)" or a bullet.
        if said.continues in self._open and (not marker or (marker[0].isdigit() and not is_item)):
            self._extend(self._open.pop(said.continues), Part(place, self._runs(region)), region)
            return
        opens_admonition = not region.corrected and is_admonition(region.text)
        if is_item:
            level = self._nesting.level(region, kind)
            item_kind = BlockKind.ASIDE if said.is_aside else BlockKind.LIST_ITEM
            block = Block(item_kind, runs.after(self._runs(region), begin), (place,), level, marker)
        elif said.is_aside or opens_admonition or (self._is_after_admonition and not region.corrected):
            block = Block(BlockKind.ASIDE, self._lines(page, region), (place,))
        else:
            block, self._nesting = Block(BlockKind.PARAGRAPH, self._lines(page, region), (place,)), Nesting()
        self._leave_open(self._add(block, region), region)
        self._is_after_admonition = opens_admonition and not said.is_aside

    def _extend(self, draft: _Draft, part: Part, region: Region) -> None:
        """The paragraphs that stood within the sentence come after it, as asides."""
        for later in reversed(self._drafts):
            block, first = later.passage
            if later is draft or (draft.parts and first and first.id.page < draft.parts[-1].place.page):
                break
            if block.kind == BlockKind.PARAGRAPH:
                later.passage = Passage(block._replace(kind=BlockKind.ASIDE), first)
        draft.parts.append(part)
        self._leave_open(draft, region)


def _is_code(region: Region) -> bool:
    codes = region.styles.codes
    is_text = region.label not in (Label.TABLE, Label.PICTURE, Label.CAPTION)
    return is_text and bool(codes and ord(codes[0]) & CODE) and region.runs == (Run(region.text, code=True),)


def _flow(windows: Iterable[Window], pages_ahead: int) -> Iterator[Passage]:
    flow, waiting = _Flow(), deque[_Ahead]()
    for window in windows:
        waiting += flow.look_ahead(window)
        while len(waiting) > pages_ahead:
            yield from flow.add_page(waiting.popleft())
    while waiting:
        yield from flow.add_page(waiting.popleft())
    yield from flow.rest()


def reflow_windows(windows: Iterable[Window], pages_ahead: int = 0) -> Iterator[Passage]:
    """The windows' own pages follow each other. A page's passages come when so many more pages have been seen."""
    heights: dict[int, float] = {}

    def measured(window: Window) -> Window:
        heights.update((page.index, page.height) for page in window.pages)
        return window

    return join_tables(join_listings(_flow(map(measured, windows), pages_ahead)), heights.__getitem__)


def reflow(
    pages: Sequence[UprightPage],
    predictions: Predictions,
    headings: Mapping[RegionId, Heading],
    contents: Mapping[RegionId, Sequence[Entry]],
) -> Iterator[Passage]:
    """For one window that holds all pages."""
    return reflow_windows([Window(pages, predictions, headings, contents)])
