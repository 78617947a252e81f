"""The words and graphics of a PDF's pages, read with pypdfium2 so that labels owe nothing to our own parser."""

import ctypes
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from export.data.boxes import Box

# A gap of this many line heights parts two words even where the PDF has no space between them.
MAX_GLYPH_GAP = 0.5
# Radians off the horizontal. Watermarks and axis titles are turned much further than this.
MAX_UPRIGHT_ANGLE = 0.1
# What PDFium reports for the hyphen of a word that is broken over two lines.
LINE_END_HYPHENS = "\x02\ufffe"
# Points. Table rules are at most about this thick.
MAX_RULE_THICKNESS = 3.0

# The `mark` of content that has no marked-content id: an artifact is declared to be no part of the document's text.
UNMARKED, ARTIFACT = -1, -2
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-bd|-medi$|w[6-9]$", re.IGNORECASE)

Colour = tuple[int, ...]  # red, green and blue, from 0 to 255
Objects = dict[bytes, tuple[int, int]]  # `drawn` and `mark` of each of a page's objects, by its address


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    box: Box  # of the font's full height, as DocLayNet's boxes are
    page: int
    angle: float  # radians off the horizontal
    baseline: float
    font_size: float
    colour: Colour
    drawn: int  # the number of its object among those of the page, in the order of drawing
    mark: int = UNMARKED  # the marked-content id, by which a structure tree refers to it
    bold: bool = False  # by its font's name

    @property
    def upright(self) -> bool:
        return abs(self.angle) < MAX_UPRIGHT_ANGLE


@dataclass(frozen=True, eq=False)
class Graphic:
    box: Box
    drawn: int  # as for a word
    colour: Colour | None = None  # of a path's fill, or else of its stroke
    pixels: tuple[int, int] | None = None  # an image's width and height
    mark: int = UNMARKED  # as for a word

    @property
    def is_image(self) -> bool:
        return self.pixels is not None

    @property
    def is_rule(self) -> bool:
        return min(self.box.width, self.box.height) <= MAX_RULE_THICKNESS


@dataclass(frozen=True)
class PageContent:
    box: Box
    words: list[Word]  # in the order of the content stream
    graphics: list[Graphic]


def read_content(pdf: Path | bytes, split_at_colours: bool = False, most_pages: int | None = None) -> list[PageContent]:
    """With `split_at_colours`, a word also ends where its colour changes."""
    with closing(pdfium.PdfDocument(pdf)) as document:
        return [_read_page(document[number], number, split_at_colours) for number in range(len(document))[:most_pages]]


def page_box(pdf: Path, number: int) -> Box:
    try:
        with closing(pdfium.PdfDocument(pdf)) as document:
            return Box(0, 0, *document.get_page_size(number))
    except pdfium.PdfiumError as error:
        raise ValueError(f"{pdf} cannot be read as a PDF with a page {number} (from 0)") from error


def _read_page(page: pdfium.PdfPage, number: int, split_at_colours: bool) -> PageContent:
    with closing(page):
        box, to_display = Box(0, 0, *page.get_size()), _display_matrix(page)
        objects: Objects = {}
        items = [raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw))]
        graphics = list(_graphics(items, to_display, box, objects))
        words = _words(page, number, to_display, objects, split_at_colours)
        return PageContent(box, [word for word in words if box.holds_centre_of(word.box)], graphics)


def _display_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    left, bottom, right, top = page.get_bbox()
    return pdfium.PdfMatrix(
        *{
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }[page.get_rotation()]
    )


def _words(
    page: pdfium.PdfPage, number: int, to_display: pdfium.PdfMatrix, objects: Objects, split_at_colours: bool
) -> Iterator[Word]:
    text_page = page.get_textpage()
    handle, indices = text_page.raw, range(text_page.count_chars())
    text = "".join(chr(raw.FPDFText_GetUnicode(handle, index)) for index in indices)
    if not text:
        return
    rectangles = (raw.FS_RECTF * len(text))()
    for index in indices:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangles[index])
    a, b, c, d, e, f = to_display.get()
    corners = np.frombuffer(rectangles, np.float32).reshape(-1, 2, 2) @ np.array([[a, b], [c, d]], float) + (e, f)
    low, high = corners.min(axis=1), corners.max(axis=1)
    gaps = np.maximum(low[1:] - high[:-1], low[:-1] - high[1:]).max(axis=1)
    is_space = np.fromiter(map(str.isspace, text), bool, len(text))
    is_hyphen = np.fromiter(map(LINE_END_HYPHENS.__contains__, text), bool, len(text))
    is_cut = is_space[:-1] | is_space[1:] | is_hyphen[:-1] | (gaps > MAX_GLYPH_GAP * (high - low)[1:, 1])
    if split_at_colours:
        colours = np.array([_rgba(raw.FPDFText_GetFillColor, handle, index)[:3] for index in indices])
        is_cut |= (colours[1:] != colours[:-1]).any(axis=1)
    starts = [0, *(np.flatnonzero(is_cut) + 1).tolist()]
    boxes = np.hstack([np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)]).tolist()
    text = text.translate(str.maketrans(dict.fromkeys(LINE_END_HYPHENS, "-")))
    x, y, turn = ctypes.c_double(), ctypes.c_double(), math.radians(page.get_rotation())
    styles: dict[bytes, dict[str, Any]] = {}
    for (start, end), box in zip(pairwise([*starts, len(text)]), boxes, strict=True):
        if not text[start].isspace():
            item = raw.FPDFText_GetTextObject(handle, start)
            if (address := bytes(item)) not in styles:
                drawn, mark = objects.get(address, (0, UNMARKED))
                styles[address] = _style(handle, start, item, turn) | {"drawn": drawn, "mark": mark}
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            yield Word(text[start:end], Box(*box), number, baseline=b * x.value + d * y.value + f, **styles[address])


def _style(text_page: Any, index: int, item: Any, turn: float) -> dict[str, Any]:
    """The fields that the words of one text object share. `index` is that of one of its characters."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(item), name, len(name))
    return {
        "angle": math.remainder(raw.FPDFText_GetCharAngle(text_page, index) + turn, math.tau),
        "font_size": raw.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d),
        "colour": _rgba(raw.FPDFText_GetFillColor, text_page, index)[:3],
        "bold": bool(BOLD_FONT.search(name.value)),
    }


def _mark(item: Any) -> int:
    mark: int = raw.FPDFPageObj_GetMarkedContentID(item)
    if mark >= 0:
        return mark
    name, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, index), name, ctypes.sizeof(name), length)
        if bytes(name).startswith("Artifact".encode("utf-16-le")):
            return ARTIFACT
    return UNMARKED


def _rgba(get_colour: Callable[..., int], *arguments: Any) -> Colour:
    """Opaque black where PDFium knows no colour, as for a pattern."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    get_colour(*arguments, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value


def _graphics(
    items: Iterable[Any], to_display: pdfium.PdfMatrix, clip: Box, objects: Objects, form_mark: int | None = None
) -> Iterator[Graphic]:
    """Also enters every object in `objects`. A form numbers its marks apart from the page, so its own mark is used."""
    edges = [ctypes.c_float() for _ in range(4)]
    for item in items:
        drawn, mark = objects[bytes(item)] = len(objects), _mark(item) if form_mark is None else form_mark
        kind = raw.FPDFPageObj_GetType(item)
        colour = _ink(item) if kind == raw.FPDF_PAGEOBJ_PATH else None
        if kind == raw.FPDF_PAGEOBJ_TEXT or (kind == raw.FPDF_PAGEOBJ_PATH and not colour):
            continue
        raw.FPDFPageObj_GetBounds(item, *edges)
        box = clip
        for bounds in ([edge.value for edge in edges], *_clips(item)):
            box = box.clipped(Box(*to_display.on_rect(*bounds)))
        if box.width < 0 or box.height < 0:
            continue
        if kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(item, matrix := raw.FS_MATRIX())
            inner = [raw.FPDFFormObj_GetObject(item, index) for index in range(raw.FPDFFormObj_CountObjects(item))]
            yield from _graphics(inner, pdfium.PdfMatrix.from_raw(matrix).multiply(to_display), box, objects, mark)
        else:
            yield Graphic(box, drawn, colour, _pixels(item) if kind == raw.FPDF_PAGEOBJ_IMAGE else None, mark)


def _pixels(image: Any) -> tuple[int, int]:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image, width, height)
    return width.value, height.value


def _clips(item: Any) -> Iterator[Box]:
    """The bounds of each path that clips `item`, in the space of the form or page that holds it."""
    clip = raw.FPDFPageObj_GetClipPath(item)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for segment in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, segment), x, y)
            points.append((x.value, y.value, x.value, y.value))
        if points:
            yield Box.around(points)


def _ink(path: Any) -> Colour | None:
    """None if the path leaves no mark on white paper, like the backing box of an included figure."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    for used, get_colour in ((filled, raw.FPDFPageObj_GetFillColor), (stroked, raw.FPDFPageObj_GetStrokeColor)):
        *colour, alpha = _rgba(get_colour, path)
        if used.value and alpha and min(colour) < 255:
            return tuple(colour)
    return None
