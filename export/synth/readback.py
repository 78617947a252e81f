"""Regions from a page that was typeset in colour codes."""

import bisect
import ctypes
import itertools
from collections.abc import Iterator, Sequence

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from export.data.pageset import LabelledRegion

from .ledger import Ledger, Region

# Only these own their rulings and graphics; an underline does not widen a heading.
GRAPHIC_LABELS = ("table", "picture", "formula")
# Loose boxes of tightly set lines overlap a little. Beyond this share of the smaller region, text has collided.
MAX_OVERLAP_SHARE = 0.3
# A picture may bleed off the page by a rounding error, in points.
PAGE_EDGE_SLACK = 2.0
# A thinner region, in points, is a table's ruling that a page break left behind.
MIN_REGION_SIDE = 1.5

Bounds = tuple[float, float, float, float]  # left, bottom, right, top, as PDF has them


class SpoiltPageError(Exception):
    """The page has overflowing or colliding content, a missing glyph, or no body."""


def read_regions(page: pdfium.PdfPage, ledger: Ledger) -> list[LabelledRegion]:
    """One box for each region and column, in the order in which they are drawn."""
    pieces: dict[tuple[Region, int], list[Bounds]] = {}
    for region, bounds in itertools.chain(_glyphs(page, ledger), _graphics(page, ledger)):
        column = bisect.bisect(region.gutters, (bounds[0] + bounds[2]) / 2)
        pieces.setdefault((region, column), []).append(bounds)
    if all(region.furniture for region, _ in pieces):
        raise SpoiltPageError("no body")

    width, height = page.get_size()
    regions: list[LabelledRegion] = []
    for (region, _), marks in pieces.items():
        lefts, bottoms, rights, tops = zip(*marks, strict=True)
        box = [min(lefts), height - max(tops), max(rights), height - min(bottoms)]
        if min(box[0], box[1], width - box[2], height - box[3]) < -PAGE_EDGE_SLACK:
            raise SpoiltPageError("off the page")
        if min(box[2] - box[0], box[3] - box[1]) < MIN_REGION_SIDE:
            raise SpoiltPageError("a sliver")
        regions.append({"label": region.label, "bbox": [round(max(value, 0.0), 2) for value in box]})
    if any(_collide(a["bbox"], b["bbox"]) for a, b in itertools.combinations(regions, 2)):
        raise SpoiltPageError("a collision")
    return regions


def _collide(a: Sequence[float], b: Sequence[float]) -> bool:
    down = min(a[3], b[3]) - max(a[1], b[1])
    if down <= 0:
        return False
    across = min(a[2], b[2]) - max(a[0], b[0])
    return across * down > MAX_OVERLAP_SHARE * min((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))


def _glyphs(page: pdfium.PdfPage, ledger: Ledger) -> Iterator[tuple[Region, Bounds]]:
    text_page = page.get_textpage()
    handle = text_page.raw
    box = raw.FS_RECTF()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    for index in range(text_page.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(handle, index))
        if character.isspace():
            continue
        if character == "\0":
            raise SpoiltPageError("a missing glyph")
        raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
        region, _ = ledger.decode((red.value, green.value, blue.value)) or (None, None)
        if region is None:
            raise SpoiltPageError("a glyph in no region")
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        yield region, (box.left, box.bottom, box.right, box.top)


def _graphics(page: pdfium.PdfPage, ledger: Ledger) -> Iterator[tuple[Region, Bounds]]:
    fills, strokes = ctypes.c_int(), ctypes.c_int()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    for index in range(raw.FPDFPage_CountObjects(page)):
        handle = raw.FPDFPage_GetObject(page, index)
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            across, down = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(handle, across, down)
            if (across.value, down.value) not in ledger.images:
                raise SpoiltPageError("a resampled image")
            region = ledger.images[across.value, down.value]
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPath_GetDrawMode(handle, fills, strokes)
            colour_of = raw.FPDFPageObj_GetFillColor if fills.value else raw.FPDFPageObj_GetStrokeColor
            colour_of(handle, red, green, blue, alpha)
            region, _ = ledger.decode((red.value, green.value, blue.value)) or (None, None)
        else:
            raise SpoiltPageError("a nested form, whose colours would stay in code")
        if region and region.label in GRAPHIC_LABELS:
            left, bottom, right, top = (ctypes.c_float() for _ in range(4))
            raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
            yield region, (left.value, bottom.value, right.value, top.value)
