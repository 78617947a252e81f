"""Converting one file, in the command's own process or in a worker."""

import errno
import io
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import Document, EdgeLayoutError, ModelError, Page, PageRangeError, Paper, PasswordError, Pdf
from edgelayout.cli.outputs import STANDARD_STREAM, Writer
from edgelayout.cli.streams import standard_input
from edgelayout.models import load_model
from edgelayout.reader import Progress
from edgelayout.runtime import Engine

COCO_DPI = 144


class Task(NamedTuple):
    source: Path
    target: Path
    name: str  # COCO's page images are NAME-PAGE.png, below the folder of images


class Outcome(NamedTuple):
    """Faults and notices are sentences for the user. A file with faults may still have been written."""

    faults: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    written: tuple[Path, ...] = ()


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        if error.errno == errno.EINVAL and not set(str(error.filename)).isdisjoint('*?"<>|'):  # on Windows
            return f"{error.filename}: No such file, and none can have this name."
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, PasswordError):
        return str(error).replace("password=...", "--password")
    return str(error)


def check_model(options: Namespace) -> None:
    """Loads it, once for a process."""
    model = load_model(options.model, Engine(options.runtime, options.device, options.threads))
    if isinstance(options.ocr, str):
        from edgelayout.scans.engines import check_ocr

        check_ocr(options.ocr)
    if options.format == "paper" and not model.tagger:
        raise ModelError(f"The format paper needs roles, which {options.model} does not give. Use h-vila or i-vila.")


class _WatchedPdf(Pdf):
    """Reports each image as progress, since a long document's images can take longer than its analysis."""

    progress: Progress | None = None

    def render(self, index: int, dpi: float = 96, bbox: Sequence[float] | None = None) -> NDArray[np.uint8]:
        if self.progress:
            self.progress(index + 1, len(self))
        return super().render(index, dpi, bbox)


class _Conversion:
    def __init__(self, task: Task, options: Namespace, writer: Writer, pdf: _WatchedPdf) -> None:
        self._task, self._options, self._writer, self._pdf = task, options, writer, pdf
        self._written: list[Path] = []

    def run(self, progress: Progress) -> Outcome:
        path, indices = self._task.source, self._indices()
        if self._options.format == "svg":
            pages = self._draw(indices, progress)
        else:
            document = self._pdf.analyze(indices, progress=progress)
            self._pdf.progress = progress
            content, pages = self._format(document), document.pages
            progress(len(indices), len(indices))
            self._write(self._task.target, content)
        faults = (f"Page {page.index + 1} of {path} cannot be read: {page.error}." for page in pages if page.error)
        notices = dict.fromkeys(f"{path}: {page.notice}" for page in pages if page.notice)
        return Outcome(tuple(faults), tuple(notices), tuple(self._written))

    def _indices(self) -> list[int]:
        count = len(self._pdf)
        indices: list[int] = []
        for first, last in self._options.pages or [(1, None)]:
            if (highest := last or first) > count:
                raise PageRangeError(f"{self._task.source} has no page {highest}: its last page is {count}.")
            indices += range(first - 1, last or count)
        return list(dict.fromkeys(indices))

    def _write(self, target: Path, content: str | bytes) -> None:
        self._writer.write(target, content)
        self._written.append(target)

    def _draw(self, indices: list[int], progress: Progress) -> tuple[Page, ...]:
        from edgelayout.formats.preview import draw

        target, remarkable = self._task.target, []
        for done, index in enumerate(indices, 1):
            page = self._pdf[index]
            self._write(target.with_name(f"{target.stem}-{index + 1}{target.suffix}"), draw(page, self._pdf))
            remarkable += [page] if page.error or page.notice else []
            progress(done, len(indices))
        return tuple(remarkable)

    def _format(self, document: Document) -> str | bytes:
        running_lines = self._options.running_lines
        match self._options.format:
            case "text":
                return document.to_text(running_lines=running_lines)
            case "json":
                return document.to_json()
            case "packed":
                return document.to_bytes()
            case "epub":
                document.to_epub(book := io.BytesIO(), pdf=self._pdf)
                return book.getvalue()
            case "paper":
                from edgelayout.formats.json import paper_to_json

                return paper_to_json(document.paper or Paper()) + "\n"
            case "coco":
                return self._coco(document)
        is_html = self._options.format == "html"
        write = partial(
            document.to_html if is_html else partial(document.to_markdown, latex=self._options.latex),
            pdf=self._pdf,
            running_lines=running_lines,
        )
        if not self._options.images and is_html:
            return document.to_html(True, pdf=self._pdf, running_lines=running_lines)
        if not self._options.images:
            return write()
        with self._writer.stage(self._options.images, self._written) as stage:
            return write(stage, base=self._task.target.parent).replace(f"{stage.name}/", "")

    def _coco(self, document: Document) -> str:
        from edgelayout.formats.coco import image_name

        for page in document.pages:
            if self._options.images and not page.error:
                png = self._pdf.render_png(page.index, COCO_DPI)
                self._write(self._options.images / image_name(self._task.name, page.index), png)
        return document.to_coco(COCO_DPI, self._task.name)


def convert_file(task: Task, options: Namespace, writer: Writer, progress: Progress) -> Outcome:
    settings = {
        name: getattr(options, name) for name in ("password", "model", "runtime", "device", "threads", "backend", "ocr")
    }
    try:
        source = standard_input() if task.source == STANDARD_STREAM else task.source
        with _WatchedPdf(source, **settings) as pdf:
            check_model(options)
            return _Conversion(task, options, writer, pdf).run(progress)
    except BrokenPipeError:
        raise
    except (EdgeLayoutError, OSError) as error:
        return Outcome((describe(error),))
