"""The way from a parser's page to a `Page`. A scan differs only in where its glyphs come from."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.errors import ModelError
from edgelayout.geometry import Box, Motion
from edgelayout.models import finder_for_scans
from edgelayout.models.base import Finder, Model, ParsedPage
from edgelayout.models.found import FoundPage
from edgelayout.parallel import is_abandoned, map_in_order, thread_number, usable_cores
from edgelayout.pdf import Parser, read_content, render_page
from edgelayout.pdf.links import page_links
from edgelayout.regions import make_regions
from edgelayout.regions.images import image_boxes, pictures_to_look_at, with_pictures_in_cells
from edgelayout.results import Label, Link, Origin, Page, Region
from edgelayout.results.turning import to_displayed
from edgelayout.runtime import Engine

if TYPE_CHECKING:
    from edgelayout.scans.engines import ChosenOcr, Wanted

# A scan on which the model finds nothing, though it is not blank, is a photograph from edge to edge.
PHOTOGRAPH_SCORE = 0.5
# Each thread opens the file and loads its fonts again, which takes about as long as a page.
LEAST_PAGES_PER_THREAD = 3


class PageOutcome(NamedTuple):
    page: Page
    cause: _core.Damaged | _core.OverLimit | None = None  # of the page's `error`


class _Prepared(NamedTuple):
    """A page that is ready for the model, with what its result needs besides the regions."""

    parsed: ParsedPage  # of a scan that was read, upright
    width: float  # as displayed
    height: float
    needs_ocr: bool
    notice: str | None
    links: tuple[Link, ...] = ()
    motion: Motion | None = None  # from the upright page to the displayed one
    is_blank: bool = True  # false if it is known to show something


class _Partial(NamedTuple):
    """A page as far as it gets without OCR."""

    prepared: _Prepared
    page: Page | None = None  # none for a scan


_Step = _Partial | _core.Damaged | _core.OverLimit


def _joined(*notices: str | None) -> str | None:
    return " ".join(filter(None, notices)) or None


def _batches(indices: Sequence[int], most_pages: int, threads: int) -> Iterator[Sequence[int]]:
    """For several threads they shrink towards the end, so that all threads run out of work together."""
    first = 0
    while left := len(indices) - first:
        size = min(most_pages, left if threads == 1 else max(1, left // (2 * threads)))
        yield indices[first : first + size]
        first += size


def _find_cells(page: Page) -> None:
    """They are otherwise found at their first use, on one thread, and are most of the time that a format then takes."""
    with suppress(ModelError):  # an app that never uses cells may leave their network out
        for region in page.regions:
            if region.table:
                region.table.cells  # noqa: B018


def draw_for_notebook(page: Page) -> str:
    from edgelayout.formats.preview import preview

    return preview(page)


class Pipeline:
    def __init__(
        self, parser: Parser, origin: Origin | None, model: Model, engine: Engine, ocr: "Wanted", tags: bool = True
    ) -> None:
        self._parser, self._origin, self._model, self._engine, self._wanted_ocr = parser, origin, model, engine, ocr
        self._uses_tags = tags

    def run(
        self, indices: Sequence[int], before_page: Callable[[], None] = lambda: None
    ) -> Generator[PageOutcome, None, None]:
        """`before_page` may raise to stop the work. It is called on the caller's thread. Close what is not used up."""
        size, threads = max(part.batch_pages for part in self._model if part), 1
        if self._engine.threads > 1 and self._model.finder.is_small and not self._model.tagger:
            threads = max(1, min(self._engine.threads, usable_cores(), len(indices) // LEAST_PAGES_PER_THREAD))
        batches = list(_batches(indices, size, threads))
        work = partial(self._run_batch, before_page=before_page, with_cells=threads > 1)
        with closing(map_in_order(work, batches, threads)) as results:
            for batch, steps in zip(batches, results, strict=True):
                for index in batch:
                    before_page()
                    yield self._finish(index, steps[index])

    def _run_batch(self, indices: Sequence[int], before_page: Callable[[], None], with_cells: bool) -> dict[int, _Step]:
        """Each stage takes all pages before the next begins, which keeps its code and data in the processor's cache.

        This may run on any thread.
        """
        steps: dict[int, _Step] = {}
        contents: dict[int, _core.Content] = {}
        for position, index in enumerate(indices):
            if is_abandoned():
                return {}
            if not thread_number():
                before_page()
            if position == 0:
                self._parser.look_ahead(indices)
            try:
                contents[index] = read_content(self._parser, index)
            except (_core.Damaged, _core.OverLimit) as cause:
                steps[index] = cause
        batch: list[_Prepared] = []
        for index, content in contents.items():
            try:
                if (prepared := self._prepare(index, content)).needs_ocr:
                    steps[index] = _Partial(prepared)
                else:
                    batch.append(self._with_image(prepared))
            except (_core.Damaged, _core.OverLimit) as cause:
                steps[index] = cause
        for page, prepared in zip(self._find(batch, self._model.finder), batch, strict=True):
            steps[page.index] = _Partial(prepared, page)
            if with_cells:
                _find_cells(page)
        return steps

    def _finish(self, index: int, step: _Step) -> PageOutcome:
        """All OCR is done here, on the caller's thread. A scan takes much memory, so it waits for its turn."""
        if isinstance(step, Exception):
            return self._failure(index, step)
        prepared, page = step
        if page is not None:
            return PageOutcome(self._with_images_read(page, prepared))
        prepared = prepared._replace(notice=_joined(prepared.notice, self._ocr.notice))
        try:
            if self._reads_scans:
                return PageOutcome(self._read_scan(prepared, partial(self._parser.render, index)))
            (page,) = self._find([self._with_image(prepared)], self._model.finder)
        except (_core.Damaged, _core.OverLimit) as cause:
            return self._failure(index, cause)
        return PageOutcome(self._with_images_read(page, prepared))

    def _failure(self, index: int, cause: _core.Damaged | _core.OverLimit) -> PageOutcome:
        label = self._parser.navigation.label(index)
        page = Page(index, width=0.0, height=0.0, regions=(), error=str(cause), label=label, drawer=draw_for_notebook)
        return PageOutcome(page, cause)

    def _with_images_read(self, page: Page, prepared: _Prepared) -> Page:
        """A picture that is an image of a table or a passage gives way to the regions that OCR finds in it."""
        pictures = [] if self._wanted_ocr is False else pictures_to_look_at(page, prepared.parsed.content)
        if not (pictures and self._may_have_ocr):
            return page
        from edgelayout.scans.clipping import Clipping

        read = {}
        for picture in pictures:
            with suppress(_core.Damaged, _core.OverLimit):  # it stays a picture
                if (clipping := Clipping(self._parser, page, picture)).is_print() and self._ocr.read:
                    own = prepared.parsed._replace(content=clipping.content(prepared.parsed.content))
                    scan = self._read_scan(prepared._replace(parsed=own, notice=None), clipping.render)
                    read[picture.id] = clipping.standing_in(scan)
        regions = tuple(part for region in page.regions for part in read.get(region.id, [region]))
        return replace(page, regions=regions) if read else page

    def _prepare(self, index: int, content: _core.Content) -> _Prepared:
        layout = _core.Layout(content)
        return _Prepared(
            ParsedPage(index, content, layout),
            width=round(content.width, 2),
            height=round(content.height, 2),
            needs_ocr=layout.needs_ocr,
            notice=self._parser.notice(index, content),
            links=page_links(content),
        )

    def _with_image(self, prepared: _Prepared) -> _Prepared:
        if not (pixels := self._model.finder.pixels):
            return prepared
        image = render_page(self._parser, prepared.parsed.number, prepared.parsed.content, pixels)
        return prepared._replace(parsed=prepared.parsed._replace(image=image))

    def _read_scan(self, prepared: _Prepared, render: Callable[[float], NDArray[np.uint8]]) -> Page:
        """The page that `render` draws at a scale is analysed upright, with glyphs from OCR."""
        from edgelayout.scans.upright import make_upright, scale_for_ocr  # needs the extra

        index, content, finder = prepared.parsed.number, prepared.parsed.content, self._scan_finder
        scan = make_upright(render, scale_for_ocr(self._parser, index, content), content, self._ocr.read, finder.pixels)
        upright = prepared._replace(
            parsed=ParsedPage(index, scan.content, _core.Layout(scan.content), scan.image),
            notice=_joined(prepared.notice, None if self._ocr.notice else scan.notice),
            motion=scan.to_displayed,
            is_blank=scan.is_blank,
        )
        return self._find([upright], finder)[0]

    def _find(self, batch: Sequence[_Prepared], finder: Finder) -> list[Page]:
        if not batch:
            return []
        parsed, tagger = [prepared.parsed for prepared in batch], self._model.tagger
        found = finder.find(parsed)
        roles = tagger.tag(parsed, found) if tagger else [()] * len(batch)
        return [self._page(*parts, finder) for parts in zip(batch, found, roles, strict=True)]

    def _page(self, prepared: _Prepared, found: FoundPage, roles: Sequence[str], finder: Finder) -> Page:
        index, content = prepared.parsed.number, prepared.parsed.content
        if self._uses_tags and _core.has_tags(content):
            from edgelayout.regions.tags import tagged_regions  # most files have no tags

            regions = tagged_regions(index, found, content, roles)
        else:
            regions = make_regions(index, found, content.links, roles)
        if prepared.motion:
            regions = to_displayed(regions, prepared.motion, prepared.width, prepared.height)
        elif any(region.table for region in regions) and not content.may_be_scan:
            regions = with_pictures_in_cells(index, regions, image_boxes(content))
        if not (regions or prepared.is_blank) and Label.PICTURE in finder.labels:
            regions = (
                Region(Label.PICTURE, Box(0.0, 0.0, prepared.width, prepared.height), PHOTOGRAPH_SCORE, text=""),
            )
        return Page(
            index=index,
            width=prepared.width,
            height=prepared.height,
            regions=regions,
            needs_ocr=prepared.needs_ocr,
            notice=prepared.notice,
            angle=float(prepared.motion.angle) if prepared.motion else 0.0,
            label=self._parser.navigation.label(index),
            links=prepared.links,
            origin=self._origin,
            drawer=draw_for_notebook,
        )

    # Nothing for scans is loaded before the first page that needs it.

    @cached_property
    def _may_have_ocr(self) -> bool:
        from edgelayout.scans.engines import may_have_ocr

        return may_have_ocr(self._wanted_ocr)

    @cached_property
    def _ocr(self) -> "ChosenOcr":
        from edgelayout.scans.engines import choose_ocr

        return choose_ocr(self._wanted_ocr, self._engine)

    @cached_property
    def _scan_finder(self) -> Finder:
        return finder_for_scans(self._model.finder, self._engine, has_ocr=self._ocr.read is not None)

    @property
    def _reads_scans(self) -> bool:
        """Whether OCR, or a model that sees pixels, makes more of a scan than the chosen model would."""
        return self._wanted_ocr is not False and (
            self._ocr.read is not None or self._scan_finder is not self._model.finder
        )
