"""MuPDF as the parser. PyMuPDF is licensed under the AGPL, or commercially."""

import math
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.paths import system_path
from edgelayout.pdf import pdfium
from edgelayout.pdf.builder import (
    EVERYWHERE,
    UNKNOWN_COLOR,
    ContentBuilder,
    Point,
    Rectangle,
    intersect,
    pack_color,
    quad_boxes,
)
from edgelayout.pdf.data import DiskData
from edgelayout.pdf.metadata import one_line, read_metadata
from edgelayout.pdf.navigation import ListedOutline, Navigation, Outline, PdfNavigation
from edgelayout.pdf.source import File
from edgelayout.results import Metadata

ITALIC_BIT, MONOSPACE_BIT, BOLD_BIT = 2, 8, 16
INVISIBLE_TEXT = 3
CONTINUED_GLYPH = -1

# MuPDF is not thread-safe, even across documents.
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


@contextmanager
def _mupdf() -> Iterator[None]:
    """Alone, silent, and with our errors in place of its own."""
    with _lock:
        shows_errors = pymupdf.TOOLS.mupdf_display_errors()
        pymupdf.TOOLS.mupdf_display_errors(False)
        try:
            yield
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            raise _core.Damaged(f"MuPDF reports {error}") from error
        finally:
            pymupdf.TOOLS.mupdf_display_errors(shows_errors)


def _clipped_origins(page: Any) -> set[Point]:
    """The trace of the text knows nothing of clipping, but extraction can be run with and without it."""
    flags = pymupdf.TEXT_IGNORE_ACTUALTEXT | pymupdf.TEXT_INHIBIT_SPACES
    whole, clipped = (page.get_textpage(flags=flags | extra) for extra in (0, pymupdf.TEXT_CLIP))
    if whole.extractText() == clipped.extractText():
        return set()

    def origins(text: Any) -> set[Point]:
        lines = (line for block in text.extractRAWDICT()["blocks"] for line in block.get("lines", ()))
        return {_rounded(char["origin"]) for line in lines for span in line["spans"] for char in span["chars"]}

    return origins(whole) - origins(clipped)


def _rounded(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)


def _password_fields(page: Any) -> list[Any]:
    """Their rectangles on the unrotated page. MuPDF draws the value of one that has no appearance of its own."""
    return [field.rect for field in page.widgets() if field.field_flags & pymupdf.PDF_TX_FIELD_IS_PASSWORD]


def _link_quads(page: Any, link: dict[str, Any]) -> list[Rectangle]:
    """On the displayed page. PyMuPDF gives only a link's Rect."""
    if link["xref"] <= 0:
        return []
    annotation = pymupdf.mupdf.pdf_load_object(pymupdf.mupdf.pdf_specifics(page.parent.this), link["xref"])
    points = annotation.pdf_dict_gets("QuadPoints")
    boxes = quad_boxes([points.pdf_array_get_real(i) for i in range(points.pdf_array_len())])
    to_display = pymupdf.mupdf.FzMatrix()
    pymupdf.mupdf.pdf_page_transform(pymupdf.mupdf.pdf_page_from_fz_page(page.this), pymupdf.mupdf.FzRect(), to_display)
    return [tuple(pymupdf.Rect(box) * pymupdf.Matrix(to_display)) for box in boxes]


class _PageReader:
    def __init__(self, page: Any) -> None:
        self.page, self.builder = page, ContentBuilder(page.rect.width, page.rect.height)
        # MuPDF reports everything on the unrotated page, and its own matrix for that ignores UserUnit.
        width, height = page.rect.width, page.rect.height
        turns = {90: (0, 1, -1, 0, width, 0), 180: (-1, 0, 0, -1, width, height), 270: (0, -1, 1, 0, 0, height)}
        self.turn = turns.get(page.rotation)
        self.clips: set[Rectangle] = set()

    def point(self, point: Point) -> Point:
        if not self.turn:
            return point
        a, b, c, d, e, f = self.turn
        return a * point[0] + c * point[1] + e, b * point[0] + d * point[1] + f

    def box(self, box: Rectangle) -> Rectangle:
        x0, y0, x1, y1 = (*self.point(box[:2]), *self.point(box[2:])) if self.turn else box
        return (x0, y0, x1, y1) if x0 <= x1 and y0 <= y1 else (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def add_text(self) -> None:
        """After `add_paths`, which notes the clips."""
        spans = self.page.get_texttrace()
        common = reduce(intersect, self.clips, EVERYWHERE)
        is_unclipped = all(intersect(span["bbox"], common) == span["bbox"] for span in spans)
        clipped = set() if is_unclipped else _clipped_origins(self.page)
        secrets = _password_fields(self.page)
        for span in spans:
            if any(span["chars"][0][2] in secret for secret in secrets):
                continue
            bits = ((ITALIC_BIT, _core.ITALIC), (MONOSPACE_BIT, _core.MONOSPACE), (BOLD_BIT, _core.BOLD))
            flags = sum(flag for bit, flag in bits if span["flags"] & bit)
            flags |= _core.INVISIBLE * (span["type"] == INVISIBLE_TEXT) | _core.TYPE3 * span["font"].startswith("Type3")
            (x0, y0), (x1, y1) = self.point((0, 0)), self.point(span["dir"])
            color = pack_color(span["color"], span["opacity"])
            self.builder.begin_span(
                span["font"], flags, span["size"], (x1 - x0, y1 - y0), color, span["seqno"], EVERYWHERE
            )
            ascent, descent = span["ascender"] * span["size"], span["descender"] * span["size"]
            is_level = span["dir"] == (1, 0) and not span["wmode"] and ascent > 0 >= descent
            box = origin = None
            for code, glyph, own_origin, own_box in span["chars"]:
                continued = glyph == CONTINUED_GLYPH and box is not None
                if not continued:
                    if is_level:  # MuPDF scales every box to the height of the font's size
                        own_box = own_box[0], own_origin[1] - ascent, own_box[2], own_origin[1] - descent
                    is_clipped = bool(clipped) and _rounded(own_origin) in clipped
                    box, origin = None if is_clipped else self.box(own_box), self.point(own_origin)
                if box and origin:
                    character = chr(code if 0 <= code <= sys.maxunicode else 0)
                    self.builder.add_glyph(character, box, origin, _core.SAME_CLUSTER * continued)

    def add_paths(self) -> None:
        clips: list[Rectangle] = []
        for path in self.page.get_cdrawings(extended=True):
            del clips[path["level"] :]
            clip = clips[-1] if clips else EVERYWHERE
            if path["type"] in ("clip", "group"):
                clips.append(intersect(clip, self.box(path["scissor"])) if "scissor" in path else clip)
                self.clips.add(path.get("scissor", EVERYWHERE))
                continue
            filled, stroked = "f" in path["type"], "s" in path["type"]
            color, opacity = ("fill", "fill_opacity") if filled else ("color", "stroke_opacity")
            packed = pack_color(path.get(color) or UNKNOWN_COLOR, path.get(opacity, 1))
            flags = _core.FILLED * filled | _core.STROKED * stroked
            kinds = {item[0] for item in path["items"]}
            lines = [(*item[1], *item[2]) for item in path["items"] if item[0] == "l"]
            is_square = kinds <= {"re", "l"} and all(
                abs(x0 - x1) < 0.3 or abs(y0 - y1) < 0.3 for x0, y0, x1, y1 in lines
            )
            if is_square and not (filled and lines):
                boxes = lines + [item[1] for item in path["items"] if item[0] == "re"]
            else:
                boxes, is_square = [path["rect"]], is_square and len(lines) <= 4
            flags, line_width = flags | _core.RECTANGLE * is_square, stroked * (path.get("width") or 0)
            for box in boxes:
                self.builder.add_shape(self.box(box), packed, path["seqno"], flags, clip, line_width)

    def strikes(self) -> list[Rectangle]:
        boxes: list[Rectangle] = []
        for mark in self.page.annots([pymupdf.PDF_ANNOT_STRIKE_OUT]):
            if not mark.flags & (pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW):
                boxes += quad_boxes([number for point in mark.vertices or () for number in point]) or [tuple(mark.rect)]
        return [self.box(box) for box in boxes]

    def add_images(self) -> None:
        kinds = {"fill-image": _core.IMAGE, "fill-imgmask": _core.IMAGE, "fill-shade": _core.SHADING | _core.FILLED}
        for order, (kind, box) in enumerate(self.page.get_bboxlog()):
            if kind in kinds:
                self.builder.add_shape(self.box(box), pack_color(UNKNOWN_COLOR, 1), order, kinds[kind], EVERYWHERE)


class _Navigation(Navigation):
    """For the caller's own document, which has no bytes to read, and for a file that PDFium cannot open."""

    def __init__(self, document: Any) -> None:
        super().__init__()
        self._document = document
        # The caller may close its document at any time, so the bookmarks cannot wait.
        self._whole_outline()

    def label(self, index: int) -> str | None:
        with suppress(_core.Damaged), _mupdf():
            page = self._document.load_page(index)
            return one_line(page.get_label()) or None if self._document.is_pdf else None
        return None

    def add_links(self, index: int, content: _core.Content) -> None:
        with _mupdf():
            page = self._document.load_page(index)
            for link in _chain(page.first_link):
                target, *point = (-1,) if link.is_external else self._document.resolve_link(link.uri)
                if 0 <= target < self._document.page_count:
                    x, y = (None if math.isnan(side) else side for side in point)
                    content.add_internal_link(tuple(link.rect), target, x, y, [])

    def close(self) -> None:
        self._document = None

    def _read_outline(self, count: int) -> Outline:
        with suppress(_core.Damaged), _mupdf():
            return ListedOutline((text, level, page - 1) for level, text, page in self._document.get_toc() if page > 0)
        return ListedOutline()

    def _read_metadata(self) -> Metadata:
        if (document := self._document) is None:
            raise ValueError("the PDF is closed")
        with suppress(_core.Damaged), _mupdf():
            info, xmp = document.metadata, document.get_xml_metadata().encode(errors="replace")
            kind, language = document.xref_get_key(document.pdf_catalog(), "Lang") if document.is_pdf else ("", "")
            return read_metadata(info["title"], info["author"], language if kind == "string" else "", xmp)
        return Metadata()


def _chain(link: Any) -> Iterator[Any]:
    while link:
        yield link
        link = link.next


def _open(file: File) -> Any:
    if file.origin and isinstance(file.data, DiskData) and not file.data.start:
        return pymupdf.open(system_path(file.origin.path), filetype="pdf")
    return pymupdf.open(stream=file.data.whole(), filetype="pdf")


class Parser:
    def __init__(self, file: File, password: str) -> None:
        self._is_own, self._has_rendered = file.document is None, False
        self._guard = pdfium.guard_for(file, password)
        with _mupdf():
            self._document: Any = _open(file) if self._is_own else file.document
            if self._document.is_encrypted and not (self._is_own and self._document.authenticate(password)):
                raise _core.Locked("password")
            if count := self._guard.corrected_count():
                tree = self._document.xref_get_key(self._document.pdf_catalog(), "Pages")[1].partition(" ")[0]
                if tree.isdigit():
                    self._document.xref_set_key(int(tree), "Count", str(count))
            self.page_count: int = self._document.page_count
        is_shared = self._guard.has_document
        self.navigation = PdfNavigation(self._guard, self.page_count) if is_shared else _Navigation(self._document)

    def _page(self, index: int) -> Any:
        if self._document is None:
            raise ValueError("the PDF is closed")
        return self._document.load_page(index)

    def look_ahead(self, indices: Sequence[int]) -> None:
        self._guard.look_ahead(indices)

    def read(self, index: int) -> _core.Content:
        with self._guard.page(index) as findings, _mupdf():
            page = self._page(index)
            if page.rotation and not self._is_own:
                # PyMuPDF unrotates a page to read it, which would count as an edit of the caller's document.
                scratch = pymupdf.open()
                scratch.insert_pdf(self._document, from_page=index, to_page=index, links=False)
                page = scratch[0]
            reader = _PageReader(page)
            reader.add_paths()
            reader.add_text()
            reader.add_images()
            content = reader.builder.finish()
            shown = self._page(index)
            for link in shown.get_links():
                if link["kind"] == pymupdf.LINK_URI:
                    content.add_link(
                        tuple(link["from"]), link["uri"].encode(errors="replace"), _link_quads(shown, link)
                    )
            content.strike_out(reader.strikes())
            has_annotations = shown.first_annot is not None
        self.navigation.add_links(index, content)
        reader.builder.settle_doubts(content, lambda scale: self.render(index, scale), has_annotations=has_annotations)
        return self._guard.check_blank(findings, content)

    def notice(self, index: int, content: _core.Content) -> str | None:
        return self._guard.notice(index, content)

    def render(self, index: int, scale: float, box: Sequence[float] | None = None) -> NDArray[np.uint8]:
        with self._guard.page(index), _mupdf():
            page, self._has_rendered = self._page(index), True
            area = pymupdf.Rect(box or page.rect)
            _core.check_pixels(area.width * area.height * scale**2)
            pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=area)
            for secret in _password_fields(page):
                pixmap.set_rect((pymupdf.Rect(_PageReader(page).box(tuple(secret))) * scale).irect, (255, 255, 255))
            return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3).copy()

    def close(self) -> None:
        self.navigation.close()
        with _mupdf():
            if self._is_own and self._document is not None:
                self._document.close()
                if self._has_rendered:  # MuPDF keeps decoded images past their document
                    pymupdf.TOOLS.store_shrink(100)
            self._document = None
        self._guard.close()
