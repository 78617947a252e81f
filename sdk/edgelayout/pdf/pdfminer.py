"""pdfminer.six as the parser, as in the GLAM paper."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError, PDFPasswordIncorrect, PDFStandardSecurityHandlerV5
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1
from pdfminer.utils import Matrix, apply_matrix_rect, decode_text

from edgelayout import _core
from edgelayout.pdf import pdfium
from edgelayout.pdf.builder import ContentBuilder, Rectangle, intersect, quad_boxes
from edgelayout.pdf.navigation import Navigation, PdfNavigation
from edgelayout.pdf.passwords import unlock
from edgelayout.pdf.pdfminer_device import Device, Interpreter
from edgelayout.pdf.pdfminer_layers import Layers
from edgelayout.pdf.source import File

HIDDEN_FLAGS, PASSWORD_FLAG = 2 | 32, 1 << 13
MAX_FIELD_DEPTH = 32

# Without a handler, Python prints pdfminer's warnings.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


@contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except PDFPasswordIncorrect:
        raise _core.Locked("password") from None
    except PDFEncryptionError:
        raise _core.Locked("scheme") from None
    except (_core.OverLimit, MemoryError):
        raise
    except Exception as error:  # on a broken file it raises whatever its own code trips over
        raise _core.Damaged(f"pdfminer reports {error!r}") from error


def _ordered(box: Any) -> Rectangle:
    x0, y0, x1, y1 = map(resolve1, list_value(box))
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _display(page: PDFPage) -> tuple[Matrix, float, float]:
    """The matrix to the displayed page, and its size."""
    unit = resolve1(page.attrs.get("UserUnit", 1))
    turns = {90: (0, 1, 1, 0), 180: (-1, 0, 0, 1), 270: (0, -1, -1, 0)}
    a, b, c, d = (unit * entry for entry in turns.get(page.rotate, (1, 0, 0, -1)))
    x0, y0, x1, y1 = apply_matrix_rect((a, b, c, d, 0, 0), intersect(_ordered(page.cropbox), _ordered(page.mediabox)))
    return (a, b, c, d, -x0, -y0), x1 - x0, y1 - y0


def _shown_text(annotation: dict[str, Any]) -> str:
    entries: dict[str, Any] = {}
    node = annotation
    for _ in range(MAX_FIELD_DEPTH):
        entries = {key: resolve1(value) for key, value in node.items()} | entries
        if not (node := dict_value(node.get("Parent", {}))):
            break
    subtype, kind = (getattr(entries.get(key), "name", None) for key in ("Subtype", "FT"))
    is_field = subtype == "Widget" and kind in ("Tx", "Ch") and not entries.get("Ff", 0) & PASSWORD_FLAG
    value = entries.get("V") if is_field else entries.get("Contents") if subtype == "FreeText" else None
    return decode_text(value) if isinstance(value, bytes) else ""


def _subtype(annotation: dict[str, Any]) -> str | None:
    return getattr(resolve1(annotation.get("Subtype")), "name", None)


def _read_annotations(annotations: list[dict[str, Any]], matrix: Matrix, content: _core.Content) -> None:
    strikes: list[Rectangle] = []
    for annotation in annotations:
        text, address = _shown_text(annotation), resolve1(dict_value(annotation.get("A", {})).get("URI"))
        if not (text or isinstance(address, bytes) or _subtype(annotation) == "StrikeOut"):
            continue
        box = apply_matrix_rect(matrix, _ordered(annotation["Rect"]))
        numbers = [resolve1(number) for number in list_value(annotation.get("QuadPoints", []))]
        quads = [apply_matrix_rect(matrix, quad) for quad in quad_boxes(numbers)]
        if text:
            content.typeset(text, box)
        elif isinstance(address, bytes):
            content.add_link(box, address, quads)
        else:
            strikes += quads or [box]
    content.strike_out(strikes)


def _forget_images(document: PDFDocument) -> None:
    """pdfminer would keep each image that it has passed, and so in the end the whole file."""
    kept = document._cached_objs
    for number in [number for number, (value, _) in kept.items() if _is_image(value)]:
        del kept[number]


def _is_image(value: object) -> bool:
    return isinstance(value, PDFStream) and "Width" in value


class _Revision6(PDFStandardSecurityHandlerV5):
    def _normalize_password(self, password: str) -> bytes:
        """`unlock` tries each spelling, also those of writers that do not normalise."""
        return password.encode()


class _Document(PDFDocument):
    security_handler_registry = PDFDocument.security_handler_registry | {5: _Revision6}


def _open(stream: BinaryIO, password: str) -> PDFDocument:
    try:
        return _Document(PDFParser(stream), password)
    except UnicodeEncodeError:
        raise PDFPasswordIncorrect from None  # it cannot be spelled so in this file's encryption


class Parser:
    def __init__(self, file: File, password: str) -> None:
        self._file, self._password, self._lock = file, password, threading.Lock()
        self._resources = PDFResourceManager()
        self._guard, self._stream = pdfium.guard_for(file, password), file.data.stream()
        with _our_errors():
            document = _open(self._stream, password)
            self._pages = list(PDFPage.create_pages(document))
            self._layers = Layers(document.catalog)
        self.page_count = len(self._pages)
        # pdfminer leaves resolving bookmarks and links to its caller. PDFium repairs other files than it does.
        self.navigation = PdfNavigation(self._guard, self.page_count) if self._guard.has_document else Navigation()

    def _page(self, index: int) -> PDFPage:
        if not self._pages:
            raise ValueError("the PDF is closed")
        return self._pages[index]

    def look_ahead(self, indices: Sequence[int]) -> None:
        self._guard.look_ahead(indices)

    def read(self, index: int) -> _core.Content:
        page = self._page(index)
        with self._guard.page(index) as findings, self._lock, _our_errors():
            matrix, width, height = _display(page)
            builder = ContentBuilder(width, height)
            interpreter = Interpreter(self._resources, Device(self._resources, builder, self._layers))
            interpreter.render_contents(page.resources, page.contents, ctm=matrix)
            content = builder.finish()
            annotations = [
                entries for entries in map(dict_value, list_value(page.annots or [])) if self._shows(entries)
            ]
            _read_annotations(annotations, matrix, content)
            _forget_images(page.doc)
        self.navigation.add_links(index, content)
        paints = any(_subtype(entries) not in ("Link", "Widget") for entries in annotations)
        with suppress(_core.Damaged):  # PDFium repairs other files than pdfminer does
            builder.settle_doubts(content, lambda scale: self.render(index, scale), has_annotations=paints)
        return self._guard.check_blank(findings, content)

    def notice(self, index: int, content: _core.Content) -> str | None:
        return self._guard.notice(index, content)

    def _shows(self, annotation: dict[str, Any]) -> bool:
        is_hidden = resolve1(annotation.get("F", 0)) & HIDDEN_FLAGS
        return "Rect" in annotation and not is_hidden and self._layers.shows(annotation.get("OC"))

    @cached_property
    def _pdfium(self) -> pdfium.Parser:
        """pdfminer draws nothing."""
        return unlock(partial(pdfium.Parser, self._file), self._password)

    def render(self, index: int, scale: float, box: Sequence[float] | None = None) -> NDArray[np.uint8]:
        with self._guard.page(index):
            return self._pdfium.render(index, scale, box)

    def close(self) -> None:
        self.navigation.close()
        with self._lock:
            if self._pages:
                _forget_images(self._pages[0].doc)
            self._stream.close()
            self._pages, self._resources = [], PDFResourceManager()
            vars(self).pop("_pdfium", None)
            self._guard.close()
