"""The words and graphics of a PDF's pages, read with pypdfium2 so that labels owe nothing to our own parser."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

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


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    box: Box  # of the font's full height, as DocLayNet's boxes are
    page: int
    upright: bool


@dataclass(frozen=True, eq=False)
class Graphic:
    box: Box
    is_image: bool

    @property
    def is_rule(self) -> bool:
        return min(self.box.width, self.box.height) <= MAX_RULE_THICKNESS


@dataclass(frozen=True)
class PageContent:
    box: Box
    words: list[Word]  # in the order of the content stream
    graphics: list[Graphic]


def read_content(pdf: Path) -> list[PageContent]:
    with closing(pdfium.PdfDocument(pdf)) as document:
        return [read_page(page, number) for number, page in enumerate(document)]


def read_page(page: pdfium.PdfPage, number: int) -> PageContent:
    box = Box(0, 0, *page.get_size())
    to_display = _display_matrix(page)
    words = [word for word in _words(page, number, to_display) if box.holds_centre_of(word.box)]
    return PageContent(box, words, list(_graphics(page, None, to_display, box)))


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


def _words(page: pdfium.PdfPage, number: int, to_display: pdfium.PdfMatrix) -> Iterator[Word]:
    text = page.get_textpage()
    turn = math.radians(page.get_rotation())
    runs: list[list[tuple[int, str, Box]]] = [[]]
    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text, index))
        if character.isspace():
            runs.append([])
            continue
        box = Box(*to_display.on_rect(*text.get_charbox(index, loose=True)))
        if runs[-1] and runs[-1][-1][2].gap(box) > MAX_GLYPH_GAP * box.height:
            runs.append([])
        if character in LINE_END_HYPHENS:
            runs[-1].append((index, "-", box))
            runs.append([])
        else:
            runs[-1].append((index, character, box))
    for run in filter(None, runs):
        indices, characters, boxes = zip(*run, strict=True)
        angle = math.remainder(raw.FPDFText_GetCharAngle(text, indices[0]) + turn, math.tau)
        yield Word("".join(characters), Box.around(boxes), number, abs(angle) < MAX_UPRIGHT_ANGLE)


def _graphics(
    page: pdfium.PdfPage, form: pdfium.PdfObject | None, to_display: pdfium.PdfMatrix, visible: Box
) -> Iterator[Graphic]:
    for item in page.get_objects(max_depth=1, form=form):
        if item.type == raw.FPDF_PAGEOBJ_TEXT or (item.type == raw.FPDF_PAGEOBJ_PATH and _is_blank(item)):
            continue
        box = Box(*to_display.on_rect(*item.get_bounds())).clipped(visible)
        for clip in _clips(item):
            box = box.clipped(Box(*to_display.on_rect(*clip)))
        if box.width < 0 or box.height < 0:
            continue
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            yield from _graphics(page, item, item.get_matrix().multiply(to_display), box)
        else:
            yield Graphic(box, item.type == raw.FPDF_PAGEOBJ_IMAGE)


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


def _is_blank(path: pdfium.PdfObject) -> bool:
    """Whether the path leaves no mark on white paper, like the backing box of an included figure."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    for used, get_colour in ((filled, raw.FPDFPageObj_GetFillColor), (stroked, raw.FPDFPageObj_GetStrokeColor)):
        if used.value:
            known = get_colour(path, red, green, blue, alpha)
            if not known or (alpha.value > 0 and min(red.value, green.value, blue.value) < 255):
                return False
    return True
