"""The two ways in: `analyze` for a whole file, and `open` for one page at a time."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Literal, Protocol

from edgelayout.document import Document, Folder
from edgelayout.errors import CancelledError
from edgelayout.models import load_model
from edgelayout.pdf.open_file import OpenFile
from edgelayout.pdf.source import Source
from edgelayout.pipeline import Pipeline
from edgelayout.results import Block, HtmlSection, Page
from edgelayout.results.collector import untracked
from edgelayout.runtime import Engine

if TYPE_CHECKING:
    from edgelayout.scans import Ocr

Progress = Callable[[int, int], object]


class Cancel(Protocol):
    def is_set(self) -> bool: ...


class Pdf(OpenFile):
    """An open file. A page is analysed when you ask for it, as `pdf[index]`, and is not kept.

    The arguments are those of `edgelayout.analyze`. Use it in a `with` statement, or call `close`. Several threads may
    share one `Pdf`.
    """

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
        ocr: "Ocr | str | os.PathLike[str] | bool" = True,
        tags: bool = True,
    ) -> None:
        if not isinstance(ocr, bool):
            from edgelayout.scans.engines import check_ocr

            ocr = check_ocr(ocr)
        super().__init__(source, password, backend)
        engine = Engine(runtime, device, threads)
        self._pipeline = Pipeline(self._parser, self._origin, load_model(model, engine), engine, ocr, tags)

    def __getitem__(self, index: int) -> Page:
        """Analyse one page. A page that cannot be read has its `error` set. Negative indices count from the end."""
        (outcome,) = self._pipeline.run([self._position(index)])
        return outcome.page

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
        """Analyse these pages, or all, and return a `Document`. `edgelayout.analyze` describes the arguments."""
        indices = range(len(self)) if pages is None else [self._position(index) for index in pages]
        bookmarks = self._parser.navigation.deferred_bookmarks()
        found, errors = [], []
        with closing(self._pipeline.run(indices, before_page=partial(self._check, cancel))) as outcomes:
            for page, cause in outcomes:
                found.append(untracked(page))
                if cause:
                    errors.append(self._page_error(page.index, "read", cause))
                if on_page:
                    on_page(page)
                if progress:
                    progress(len(found), len(indices))
        if errors and len(errors) == len(found):
            raise errors[0]
        return Document(tuple(found), bookmarks, metadata=self.metadata)

    def blocks(self, start: int = 0) -> Iterator[Block]:
        """Yield the reflowed text from page `start` on. Pages are analysed as the blocks are taken, and are not kept.

        The first block may have begun on an earlier page.
        """
        return self._blocks(start, angles={})

    def html_sections(
        self, start: int = 0, images: Folder | Literal[True] | None = None, *, base: Folder = "."
    ) -> Iterator[HtmlSection]:
        """Yield the text from page `start` on as HTML, one section at a time. `Document.to_html` describes `images`."""
        from edgelayout.formats.html import stream_sections
        from edgelayout.formats.images import write_from

        angles: dict[int, float] = {}
        write_image = None if images is None else write_from(self, angles, images, base)
        return stream_sections(self._blocks(start, angles), write_image, self.metadata)

    def _blocks(self, start: int, angles: dict[int, float]) -> Iterator[Block]:
        """`angles` gets those of the turned scans, whose pictures have to be stood upright."""
        from edgelayout.structure.stream import stream_blocks

        def analyse(indices: range) -> list[Page]:
            pages = [untracked(outcome.page) for outcome in self._pipeline.run(indices)]
            angles.update((page.index, page.angle) for page in pages if page.angle)
            return pages

        return stream_blocks(analyse, len(self), self._position(start), self._parser.navigation.deferred_bookmarks())

    def render_png(self, index: int, dpi: float = 96, bbox: Sequence[float] | None = None) -> bytes:
        """Draw a page, or the part of it in `bbox`, and return the bytes of a PNG file."""
        from edgelayout.formats.png import to_png

        return to_png(self.render(index, dpi, bbox))

    def _check(self, cancel: Cancel | None) -> None:
        if cancel and cancel.is_set():
            raise CancelledError(f"The analysis of {self._name} was cancelled.")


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
    ocr: "Ocr | str | os.PathLike[str] | bool" = True,
    tags: bool = True,
    progress: Progress | None = None,
    on_page: Callable[[Page], object] | None = None,
    cancel: Cancel | None = None,
) -> Document:
    """Read a PDF or an image, and return its pages, outline and reflowed text as a `Document`.

    Args:
        source: A PDF, PNG, JPEG or TIFF file, as a path, bytes or a binary file. A binary file is left open.
        pages: The indices of the pages to read, from 0. The default is all.
        password: The password of an encrypted file.
        model: "glam", "h-vila", "i-vila", "vgt", "ensemble", or the path of a model folder.
        runtime: "onnxruntime" or "openvino".
        device: "cpu" or "cuda".
        threads: The most cores to use. The result is the same, and the callbacks stay on the caller's thread.
        backend: The PDF parser: "pdfium", "pymupdf" or "pdfminer".
        ocr: Whether to read scanned pages, if the `ocr` extra is installed. It can also choose the engine:
            "tesseract:LANGUAGES", the folder of a PP-OCR recogniser, or a callable.
        tags: `False` ignores the file's structure tags.
        progress: Called as `progress(done, total)` after each page.
        on_page: Called with each `Page` when it is ready.
        cancel: A `threading.Event`. Once it is set, `CancelledError` is raised before the next page.

    Raises:
        PdfError: The file cannot be opened, or none of the pages can be read. If only some cannot, they have their
            `error` set instead.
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
        tags=tags,
    ) as pdf:
        return pdf.analyze(pages, progress=progress, on_page=on_page, cancel=cancel)
