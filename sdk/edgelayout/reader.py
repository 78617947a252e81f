"""The two ways in: `analyze` for a whole file, and `open` for one page at a time."""

import operator
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.errors import CancelledError, DamagedPdfError, LimitError, PageRangeError
from edgelayout.models import load_model
from edgelayout.models.base import ParsedPage
from edgelayout.pdf import POINTS_PER_INCH, open_parser, read_content, render_page
from edgelayout.pdf.source import Source, read_source
from edgelayout.results import Document, Page
from edgelayout.results.page import HEADINGS
from edgelayout.runtime import Engine
from edgelayout.structure.regions import make_regions

if TYPE_CHECKING:
    from edgelayout.scans import Ocr
    from edgelayout.scans.scanner import Scanner

Progress = Callable[[int, int], object]
Outcome = tuple[Page, DamagedPdfError | LimitError | None]


class Cancel(Protocol):
    def is_set(self) -> bool: ...


class Pdf:
    """An open file, whose pages are analysed when they are asked for and are not kept. Threads may share one."""

    def __init__(
        self,
        source: Source,
        *,
        password: str | None = None,
        model: str | os.PathLike[str] = "glam",
        runtime: str = "onnxruntime",
        device: str = "cpu",
        threads: int = 1,
        backend: str = "pdfium",
        ocr: "Ocr | bool" = True,
    ) -> None:
        if not (isinstance(ocr, bool) or callable(ocr)):
            raise TypeError(f"ocr must be True, False or an OCR engine that can be called, not {ocr!r}.")
        file = read_source(source, backend)
        self._name, self._origin = file.name, file.origin
        self._parser = open_parser(file, password, backend)
        self._engine, self._ocr = Engine(runtime, device, threads), ocr
        self._model = load_model(model, self._engine)

    def __len__(self) -> int:
        return self._parser.page_count

    def __getitem__(self, index: int) -> Page:
        """Negative indices count from the end. A page that cannot be read is returned with its `error` set."""
        return next(self._analyze([self._position(index)]))[0]

    def __iter__(self) -> Iterator[Page]:
        return (self[index] for index in range(len(self)))

    def analyze(
        self,
        pages: Iterable[int] | None = None,
        *,
        progress: Progress | None = None,
        on_page: Callable[[Page], object] | None = None,
        cancel: Cancel | None = None,
    ) -> Document:
        """As `edgelayout.analyze`, which describes the arguments."""
        indices = range(len(self)) if pages is None else [self._position(index) for index in pages]
        bookmarks = self._parser.bookmarks()
        found, errors, tags = [], [], []
        for page, error in self._in_batches(indices, cancel):
            found.append(page)
            if error:
                errors.append(error)
            elif not bookmarks:
                tags += self._tags(page)
            if on_page:
                on_page(page)
            if progress:
                progress(len(found), len(indices))
        if errors and len(errors) == len(found):
            raise errors[0]
        return Document(tuple(found), tuple(bookmarks or tags))

    def render(self, index: int, dpi: float = 96, bbox: Sequence[float] | None = None) -> NDArray[np.uint8]:
        """The page, or the part of it in `bbox`, as rows of RGB pixels."""
        index = self._position(index)
        if not dpi > 0:
            raise ValueError(f"dpi must be positive, not {dpi}.")
        if bbox is not None and not (bbox[0] <= bbox[2] and bbox[1] <= bbox[3]):
            raise ValueError(f"A box is x0, y0, x1, y1 from the top left, which {tuple(bbox)} is not.")
        try:
            return self._parser.render(index, dpi / POINTS_PER_INCH, bbox)
        except (_core.Damaged, _core.OverLimit) as cause:
            raise self._page_error(index, "drawn", cause) from None

    def render_png(self, index: int, dpi: float = 96, bbox: Sequence[float] | None = None) -> bytes:
        """As `render`, in a PNG file's bytes."""
        from edgelayout.formats.png import to_png

        return to_png(self.render(index, dpi, bbox))

    def close(self) -> None:
        """Pages that were returned stay valid."""
        self._parser.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _position(self, index: int) -> int:
        index, count = operator.index(index), len(self)
        if not -count <= index < count:
            raise PageRangeError(f"{self._name} has no page at index {index}: its indices run from 0 to {count - 1}.")
        return index % count

    def _page_error(self, index: int, action: str, cause: Exception) -> DamagedPdfError | LimitError:
        kind = LimitError if isinstance(cause, _core.OverLimit) else DamagedPdfError
        return kind(f"Page {index + 1} of {self._name} cannot be {action}: {cause}.")

    def _tags(self, page: Page) -> list[tuple[str, int, int]]:
        """The page's headings with the levels that the file's tags give them."""
        if not any(region.label in HEADINGS for region in page.regions):
            return []
        try:
            tagged = self._parser.tagged_headings(page.index)
        except _core.Damaged as cause:  # the file has changed since the page was read
            raise self._page_error(page.index, "read", cause) from None
        levels = {page.region_at((x0 + x1) / 2, (y0 + y1) / 2): level for level, (x0, y0, x1, y1) in tagged}
        return [(region.text, level, page.index) for region, level in levels.items() if region]

    def _in_batches(self, indices: Sequence[int], cancel: Cancel | None) -> Iterator[Outcome]:
        size = max(part.batch_pages for part in self._model if part)
        for first in range(0, len(indices), size):
            outcomes = self._analyze(batch := indices[first : first + size], cancel)
            for _ in batch:
                self._check(cancel)
                yield next(outcomes)

    def _check(self, cancel: Cancel | None) -> None:
        if cancel and cancel.is_set():
            raise CancelledError(f"The analysis of {self._name} was cancelled.")

    @cached_property
    def _scanner(self) -> "Scanner":
        from edgelayout.scans.scanner import Scanner

        return Scanner(self._model, self._engine, self._ocr)

    def _analyze(self, indices: Sequence[int], cancel: Cancel | None = None) -> Iterator[Outcome]:
        """Pages with text go through the model together. A scan takes seconds, so it waits for its turn."""
        (finder, tagger), parsed = self._model, []
        outcomes: dict[int, Outcome] = {}
        scans: dict[int, _core.Content] = {}
        notices: dict[int, str | None] = {}  # about the file, not about OCR
        for index in indices:
            self._check(cancel)
            try:
                layout = _core.Layout(content := read_content(self._parser, index))
                notices[index] = self._parser.notice(index, content)
                if layout.needs_ocr and self._scanner.is_useful:
                    scans[index] = content
                    continue
                image = render_page(self._parser, index, content, finder.pixels) if finder.pixels else None
                parsed.append(ParsedPage(index, content, layout, image))
            except (_core.Damaged, _core.OverLimit) as cause:
                outcomes[index] = self._failure(index, cause)
        found = finder.find(parsed) if parsed else []
        roles = tagger.tag(parsed, found, finder) if tagger and parsed else [[] for _ in parsed]
        for (index, content, layout, _), raw, page_roles in zip(parsed, found, roles, strict=True):
            regions = make_regions(raw, finder.label, content.links, page_roles)
            size, needs_ocr = _size(content), layout.needs_ocr
            notice = _joined(notices[index], self._scanner.notice if needs_ocr else None)
            outcomes[index] = Page(index, *size, regions, needs_ocr, None, self._origin, notice), None
        for index in indices:
            yield outcomes.get(index) or self._scan(index, scans[index], notices[index])

    def _scan(self, index: int, content: _core.Content, file_notice: str | None) -> Outcome:
        try:
            regions, notice, angle = self._scanner.scan(self._parser, index, content)
        except (_core.Damaged, _core.OverLimit) as cause:
            return self._failure(index, cause)
        return Page(
            index, *_size(content), regions, True, None, self._origin, _joined(file_notice, notice), angle
        ), None

    def _failure(self, index: int, cause: Exception) -> Outcome:
        return Page(index, 0.0, 0.0, (), error=str(cause)), self._page_error(index, "read", cause)


def _joined(*notices: str | None) -> str | None:
    return " ".join(filter(None, notices)) or None


def _size(content: _core.Content) -> tuple[float, float]:
    return round(content.width, 2), round(content.height, 2)


open = Pdf


def analyze(
    source: Source,
    *,
    pages: Iterable[int] | None = None,
    password: str | None = None,
    model: str | os.PathLike[str] = "glam",
    runtime: str = "onnxruntime",
    device: str = "cpu",
    threads: int = 1,
    backend: str = "pdfium",
    ocr: "Ocr | bool" = True,
    progress: Progress | None = None,
    on_page: Callable[[Page], object] | None = None,
    cancel: Cancel | None = None,
) -> Document:
    """Find the regions of a PDF, PNG, JPEG or TIFF, given as a path, as bytes or as a binary file, which stays open.

    `pages` count from 0. After each page, `on_page(page)` and `progress(done, total)` are called.
    Setting `cancel`, a `threading.Event`, raises `CancelledError` before the next page.
    A page that cannot be read has its `error` set. If no page can be read, the first one's error is raised.
    A page without usable text gets OCR if the `ocr` extra is installed. `ocr` may be an engine of your own, or `False`.
    """
    with Pdf(
        source,
        password=password,
        model=model,
        runtime=runtime,
        device=device,
        threads=threads,
        backend=backend,
        ocr=ocr,
    ) as pdf:
        return pdf.analyze(pages, progress=progress, on_page=on_page, cancel=cancel)
