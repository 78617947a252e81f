"""The way from a parser's page to a `Page`. A scan differs only in where its glyphs come from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from edgelayout import _core
from edgelayout.geometry import Box, Motion
from edgelayout.models import finder_for_scans
from edgelayout.models.base import Finder, Model, ParsedPage
from edgelayout.models.found import FoundPage
from edgelayout.pdf import Parser, read_content, render_page
from edgelayout.results import Label, Origin, Page, Region
from edgelayout.results.turning import to_displayed
from edgelayout.runtime import Engine
from edgelayout.structure.regions import make_regions

if TYPE_CHECKING:
    from edgelayout.scans import Ocr
    from edgelayout.scans.engines import ChosenOcr

# A scan on which the model finds nothing, though it is not blank, is a photograph from edge to edge.
PHOTOGRAPH_SCORE = 0.5


class Outcome(NamedTuple):
    page: Page
    cause: _core.Damaged | _core.OverLimit | None = None  # of the page's `error`


class _Sheet(NamedTuple):
    """A page that is ready for the model, with what its result needs besides the regions."""

    parsed: ParsedPage  # of a scan that was read, upright
    width: float  # as displayed
    height: float
    needs_ocr: bool
    notice: str | None
    motion: Motion | None = None  # from the upright page to the displayed one
    is_blank: bool = True  # false if it is known to show something


def _joined(*notices: str | None) -> str | None:
    return " ".join(filter(None, notices)) or None


def _failure(index: int, cause: _core.Damaged | _core.OverLimit) -> Outcome:
    return Outcome(Page(index, width=0.0, height=0.0, regions=(), error=str(cause), drawer=draw_for_notebook), cause)


def draw_for_notebook(page: Page) -> str:
    from edgelayout.formats.preview import preview

    return preview(page)


class Pipeline:
    def __init__(self, parser: Parser, origin: Origin | None, model: Model, engine: Engine, ocr: "Ocr | bool") -> None:
        self._parser, self._origin, self._model, self._engine, self._wanted_ocr = parser, origin, model, engine, ocr

    def run(self, indices: Sequence[int], before_page: Callable[[], None] = lambda: None) -> Iterator[Outcome]:
        """`before_page` may raise to stop the work."""
        size = max(part.batch_pages for part in self._model if part)
        for first in range(0, len(indices), size):
            yield from self._run_batch(indices[first : first + size], before_page)

    def _run_batch(self, indices: Sequence[int], before_page: Callable[[], None]) -> Iterator[Outcome]:
        """Pages with text go through the model together. A scan takes seconds, so it waits for its turn."""
        outcomes: dict[int, Outcome] = {}
        sheets: list[_Sheet] = []
        scans: dict[int, _Sheet] = {}
        for index in indices:
            before_page()
            try:
                sheet = self._parse(index)
                if sheet.needs_ocr and self._reads_scans:
                    scans[index] = sheet
                else:
                    sheets.append(self._with_image(sheet))
            except (_core.Damaged, _core.OverLimit) as cause:
                outcomes[index] = _failure(index, cause)
        outcomes |= {page.index: Outcome(page) for page in self._find(sheets, self._model.finder)}
        for index in indices:
            before_page()
            yield outcomes.get(index) or self._run_scan(scans[index])

    def _run_scan(self, sheet: _Sheet) -> Outcome:
        try:
            return Outcome(self._find([self._recognised(sheet)], self._scan_finder)[0])
        except (_core.Damaged, _core.OverLimit) as cause:
            return _failure(sheet.parsed.number, cause)

    def _parse(self, index: int) -> _Sheet:
        content = read_content(self._parser, index)
        layout = _core.Layout(content)
        return _Sheet(
            ParsedPage(index, content, layout),
            width=round(content.width, 2),
            height=round(content.height, 2),
            needs_ocr=layout.needs_ocr,
            notice=_joined(self._parser.notice(index, content), self._ocr.notice if layout.needs_ocr else None),
        )

    def _with_image(self, sheet: _Sheet) -> _Sheet:
        if not (pixels := self._model.finder.pixels):
            return sheet
        image = render_page(self._parser, sheet.parsed.number, sheet.parsed.content, pixels)
        return sheet._replace(parsed=sheet.parsed._replace(image=image))

    def _recognised(self, sheet: _Sheet) -> _Sheet:
        """The same page, upright and with glyphs from OCR."""
        from edgelayout.scans.upright import make_upright  # needs the extra

        index = sheet.parsed.number
        scan = make_upright(self._parser, index, sheet.parsed.content, self._ocr.read, self._scan_finder.pixels)
        return sheet._replace(
            parsed=ParsedPage(index, scan.content, _core.Layout(scan.content), scan.image),
            notice=_joined(sheet.notice, None if self._ocr.notice else scan.notice),
            motion=scan.to_displayed,
            is_blank=scan.is_blank,
        )

    def _find(self, sheets: Sequence[_Sheet], finder: Finder) -> list[Page]:
        if not sheets:
            return []
        parsed, tagger = [sheet.parsed for sheet in sheets], self._model.tagger
        found = finder.find(parsed)
        roles = tagger.tag(parsed, found) if tagger else [()] * len(sheets)
        return [self._page(*parts, finder) for parts in zip(sheets, found, roles, strict=True)]

    def _page(self, sheet: _Sheet, found: FoundPage, roles: Sequence[str], finder: Finder) -> Page:
        regions = make_regions(sheet.parsed.number, found, sheet.parsed.content.links, roles)
        if sheet.motion:
            regions = to_displayed(regions, sheet.motion, sheet.width, sheet.height)
        if not (regions or sheet.is_blank) and Label.PICTURE in finder.labels:
            regions = (Region(Label.PICTURE, Box(0.0, 0.0, sheet.width, sheet.height), PHOTOGRAPH_SCORE, text=""),)
        return Page(
            index=sheet.parsed.number,
            width=sheet.width,
            height=sheet.height,
            regions=regions,
            needs_ocr=sheet.needs_ocr,
            notice=sheet.notice,
            angle=float(sheet.motion.angle) if sheet.motion else 0.0,
            origin=self._origin,
            drawer=draw_for_notebook,
        )

    # Nothing for scans is loaded before the first page that needs it.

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
