"""The labels of a page that was typeset in colour codes."""

import bisect
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from export.data.boxes import Box
from export.data.content import Graphic, PageContent, Word
from export.data.pageset import LabelledCell, LabelledRegion, LabelledWord

from .marks import UNKNOWN_ROLE, UNLABELLED, CellText, ColourCodes, Mark, Region

# Only these own their rulings and graphics; an underline does not widen a heading.
GRAPHIC_LABELS = ("table", "picture", "formula")
# Loose boxes of tightly set lines overlap a little. Beyond this share of the smaller region, text has collided.
MAX_OVERLAP_SHARE = 0.3
# Loose boxes may pass the edge of the page by this much, in points.
PAGE_EDGE_SLACK = 2.0
# A thinner region, in points, is a table's ruling that a page break left behind.
MIN_REGION_SIDE = 1.5


class SpoiltPageError(Exception):
    """The page has overflowing or colliding content, a missing glyph, or no body."""


class _Piece(NamedTuple):
    """What one column of a page has of a region."""

    region: Region
    box: Box
    items: list[tuple[Mark, Word | Graphic]]


def read_labels(
    content: PageContent, codes: ColourCodes, blocks: dict[object, int]
) -> tuple[list[LabelledRegion], list[LabelledWord]]:
    """Regions and words, both in reading order. `blocks` numbers the blocks, over all pages of the document."""
    columns: dict[tuple[Region, int], list[tuple[Mark, Word | Graphic]]] = {}
    for mark, item in _marked(content, codes):
        if mark.region and (isinstance(item, Word) or mark.region.label in GRAPHIC_LABELS):
            column = bisect.bisect(mark.region.gutters, (item.box.x0 + item.box.x1) / 2)
            columns.setdefault((mark.region, column), []).append((mark, item))
    pieces = [_Piece(region, Box.around(i.box for _, i in items), items) for (region, _), items in columns.items()]
    _check(pieces, content.box)
    pieces = [piece for piece in pieces if piece.region.label != UNLABELLED]
    body_top = min(piece.box.y0 for piece in pieces if not piece.region.furniture)
    pieces.sort(key=lambda piece: _reading_position(piece, body_top))

    regions, words = [], []
    for piece in pieces:
        labelled = piece.box.clipped(content.box).labelled(piece.region.label)
        labelled["block"] = blocks.setdefault(piece.region.block, len(blocks))
        if piece.region.level:
            labelled["level"] = piece.region.level
        if cells := _cells(piece):
            labelled["cells"] = cells
        regions.append(labelled)
        for mark, word in piece.items:
            if isinstance(word, Word):
                role = mark.role or piece.region.role
                words.append(word.box.with_role(word.text, None if role == UNKNOWN_ROLE else role))
    return regions, words


def _marked(content: PageContent, codes: ColourCodes) -> Iterator[tuple[Mark, Word | Graphic]]:
    for word in content.words:
        if "\0" in word.text:
            raise SpoiltPageError("a missing glyph")
        if word.colour not in codes.entries:
            raise SpoiltPageError("a glyph in no region")
        yield codes.entries[word.colour][0], word
    for graphic in content.graphics:
        if graphic.pixels:
            if graphic.pixels not in codes.images:
                raise SpoiltPageError("a resampled image")
            yield Mark(codes.images[graphic.pixels]), graphic
        elif graphic.colour in codes.entries:
            yield codes.entries[graphic.colour][0], graphic


def _check(pieces: list[_Piece], page: Box) -> None:
    if all(piece.region.furniture for piece in pieces):
        raise SpoiltPageError("no body")
    boxes = [piece.box for piece in pieces]
    if any(min(box.x0, box.y0, page.x1 - box.x1, page.y1 - box.y1) < -PAGE_EDGE_SLACK for box in boxes):
        raise SpoiltPageError("off the page")
    if any(min(box.width, box.height) < MIN_REGION_SIDE for box in boxes):
        raise SpoiltPageError("a sliver")
    if any(a.clipped(b).area > MAX_OVERLAP_SHARE * min(a.area, b.area) for a, b in itertools.combinations(boxes, 2)):
        raise SpoiltPageError("a collision")


def _reading_position(piece: _Piece, body_top: float) -> tuple[int, int]:
    """Both typesetters draw the body's text in reading order, but fills before it and furniture at any time."""
    label, is_furniture = piece.region.label, piece.region.furniture
    if label == "page-header" or (is_furniture and piece.box.y1 <= body_top):
        stage = 0
    else:  # the body, other furniture, an imprint in the body, the running foot
        stage = 1 + is_furniture + 2 * (label == "page-footer")
    items = [item for _, item in piece.items]
    return stage, min(item.drawn for item in [item for item in items if isinstance(item, Word)] or items)


def _cells(piece: _Piece) -> list[LabelledCell]:
    """Rows are counted anew: the table may have begun on an earlier page, and some of its rows are only spacing."""
    cells: dict[tuple[int, int], list[tuple[CellText, Box]]] = {}
    for mark, item in piece.items:
        if mark.cell and isinstance(item, Word):
            cells.setdefault((mark.cell.row, mark.cell.column), []).append((mark.cell, item.box))
    rows = sorted({row for row, _ in cells})
    return [
        LabelledCell(
            row=rows.index(row),
            column=column,
            last_row=bisect.bisect(rows, texts[-1].last_row) - 1,
            last_column=texts[-1].last_column,
            text=" ".join(piece.text for piece in texts),
            header=texts[-1].header,
            bbox=Box.around(box for _, box in words).rounded(),
        )
        for (row, column), words in sorted(cells.items())
        for texts in [sorted({text for text, _ in words})]
    ]
