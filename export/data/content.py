"""The words and graphics of a PDF's pages, read with pypdfium2 so that labels owe nothing to our own parser."""

import ctypes
import math
from collections.abc import Callable, Iterator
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

Colour = tuple[int, ...]  # red, green and blue, from 0 to 255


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

    @property
    def upright(self) -> bool:
        return abs(self.angle) < MAX_UPRIGHT_ANGLE


@dataclass(frozen=True, eq=False)
class Graphic:
    box: Box
    drawn: int  # as for a word
    colour: Colour | None = None  # of a path's fill, or else of its stroke
    pixels: tuple[int, int] | None = None  # an image's width and height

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
    box, to_display = Box(0, 0, *page.get_size()), _display_matrix(page)
    order: dict[int, int] = {}
    graphics = list(_graphics(page, None, to_display, box, order))
    words = _words(page, number, to_display, order, split_at_colours)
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
    page: pdfium.PdfPage, number: int, to_display: pdfium.PdfMatrix, order: dict[int, int], split_at_colours: bool
) -> Iterator[Word]:
    text_page = page.get_textpage()
    handle, indices = text_page.raw, range(text_page.count_chars())
    text = "".join(chr(raw.FPDFText_GetUnicode(handle, index)) for index in indices)
    rectangles = (raw.FS_RECTF * len(text))()
    for index in indices:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangles[index])
    a, b, c, d, e, f = to_display.get()
    corners = np.frombuffer(rectangles, np.float32).reshape(-1, 2, 2) @ np.array([[a, b], [c, d]], float) + (e, f)
    low, high = corners.min(axis=1), corners.max(axis=1)
    gaps = np.maximum(low[1:] - high[:-1], low[:-1] - high[1:]).max(axis=1)
    is_apart = (gaps > MAX_GLYPH_GAP * (high - low)[1:, 1]).tolist()
    colours = [_rgba(raw.FPDFText_GetFillColor, handle, index)[:3] for index in indices]
    cuts = [
        index + 1
        for index, (glyph, following) in enumerate(pairwise(text))
        if (glyph.isspace() or following.isspace() or glyph in LINE_END_HYPHENS or is_apart[index])
        or (split_at_colours and colours[index] != colours[index + 1])
    ]
    boxes, hyphens = np.hstack([low, high]).tolist(), str.maketrans(dict.fromkeys(LINE_END_HYPHENS, "-"))
    matrix, x, y, turn = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), math.radians(page.get_rotation())
    for start, end in pairwise([0, *cuts, len(text)]):
        if text[start:end].strip():
            raw.FPDFText_GetMatrix(handle, start, matrix)
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            yield Word(
                text[start:end].translate(hyphens),
                Box.around(boxes[start:end]),
                number,
                angle=math.remainder(raw.FPDFText_GetCharAngle(handle, start) + turn, math.tau),
                baseline=to_display.on_point(x.value, y.value)[1],
                font_size=raw.FPDFText_GetFontSize(handle, start) * math.hypot(matrix.c, matrix.d),
                colour=colours[start],
                drawn=order.get(_address(raw.FPDFText_GetTextObject(handle, start)), 0),
            )


def _address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _rgba(get_colour: Callable[..., int], *arguments: Any) -> Colour:
    """Opaque black where PDFium knows no colour, as for a pattern."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    get_colour(*arguments, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value


def _graphics(
    page: pdfium.PdfPage, form: pdfium.PdfObject | None, to_display: pdfium.PdfMatrix, clip: Box, order: dict[int, int]
) -> Iterator[Graphic]:
    """Also numbers every object in `order`, by its address."""
    for item in page.get_objects(max_depth=1, form=form):
        drawn = order[_address(item.raw)] = len(order)
        colour = _ink(item) if item.type == raw.FPDF_PAGEOBJ_PATH else None
        if item.type == raw.FPDF_PAGEOBJ_TEXT or (item.type == raw.FPDF_PAGEOBJ_PATH and not colour):
            continue
        box = Box(*to_display.on_rect(*item.get_bounds())).clipped(clip)
        for bounds in _clips(item):
            box = box.clipped(Box(*to_display.on_rect(*bounds)))
        if box.width < 0 or box.height < 0:
            continue
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            yield from _graphics(page, item, item.get_matrix().multiply(to_display), box, order)
        else:
            yield Graphic(box, drawn, colour, item.get_px_size() if item.type == raw.FPDF_PAGEOBJ_IMAGE else None)


def _clips(item: pdfium.PdfObject) -> Iterator[Box]:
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


def _ink(path: pdfium.PdfObject) -> Colour | None:
    """None if the path leaves no mark on white paper, like the backing box of an included figure."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    for used, get_colour in ((filled, raw.FPDFPageObj_GetFillColor), (stroked, raw.FPDFPageObj_GetStrokeColor)):
        *colour, alpha = _rgba(get_colour, path.raw)
        if used.value and alpha and min(colour) < 255:
            return tuple(colour)
    return None
