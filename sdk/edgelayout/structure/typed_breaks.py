"""Lines that their author broke: addresses, lists of names, verse. The page model makes one region of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from edgelayout.characters import CJK
from edgelayout.regions.lines import line_spans
from edgelayout.results import Label, Region
from edgelayout.results.styles import FIRST_FORMULA

# Running text has more words to a line than this, or else fills its lines.
MOST_LINE_WORDS = 8
# Lines that take no more than this part of their column were not broken for want of room. Two lines need less.
MOST_FILL, MOST_FILL_OF_TWO = 0.7, 0.5
# Of a region's breaks. Fewer are the chance of a narrow paragraph.
LEAST_TYPED_SHARE = 0.6
# A paragraph this long, and this close to the same left edge, shows the width of the column.
LEAST_PROSE_CHARACTERS, MOST_INDENT_EM = 100, 4
# Each list is compared with every region for the room that it has.
MAX_REGIONS = 500

# A comma, a hyphen, or a word such as "of" and "und".
_LEADS_ON = re.compile(r"(?:[-‐–,&/(、，]|(?<![\w.@])[a-zà-ÿ]{2,3})$")
_ADDRESS = re.compile(r"\S+[.@]\w+\S*$")
_PAGE_NUMBER = re.compile(r"(?:^|, )\d{1,4}(?:[–-]\d{1,4})?$")
# In a narrow column, every other line of an index can be the first half of an entry.
LEAST_INDEX_LINES, LEAST_INDEX_SHARE = 4, 0.4
_UNSPACED = re.compile(f"[{CJK}]")


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    first_word: float  # its width


def _lines(region: Region) -> list[_Line]:
    words, texts, lines = region.words, region.words.text.split(" "), []
    for line in words.lines():
        first, text = words.box(line.start), " ".join(texts[line])
        width = min(first.width, 2 * region.font_size) if _UNSPACED.match(text) else first.width
        lines.append(_Line(text, first.x0, words.box(line.stop - 1).x1, width))
    return lines


def _room(region: Region, regions: Sequence[Region], page_width: float) -> float:
    """How wide its lines could have been: up to what stands beside it, and no wider than its column."""
    box, indent = region.bbox, MOST_INDENT_EM * region.font_size
    beside = [r.bbox.x0 for r in regions if r.bbox.x0 >= box.x1 and r.bbox.y0 < box.y1 and r.bbox.y1 > box.y0]
    column = [
        r.bbox.x1
        for r in regions
        if len(r.text) > LEAST_PROSE_CHARACTERS and r is not region and r.panel == region.panel
        if abs(r.bbox.x0 - box.x0) < indent
    ]
    return min([*beside, max(column, default=page_width - min(r.bbox.x0 for r in regions))]) - box.x0


def _may_be_typed(last: _Line, line: _Line) -> bool:
    goes_on = (line.text[0].islower() and not _ADDRESS.match(line.text)) or line.text[0] == "("
    return not goes_on and not _LEADS_ON.search(last.text[-5:])


def _is_typed(last: _Line, line: _Line, width: float, room: float, em: float) -> bool:
    """Without capitals, only the lines' own lengths can tell."""
    start = line.text[0]
    is_caseless = start.isalpha() and start.lower() == start.upper()
    return last.right - last.left + em + line.first_word < (width if is_caseless and width > 12 * em else room)


def _typed(region: Region, regions: Sequence[Region], page_width: float) -> list[bool]:
    """For each line after the first."""
    lines, em, width = _lines(region), region.font_size, region.bbox.width
    pairs = list(pairwise(lines))
    # The entries of an index end in page numbers, and often begin with a small letter.
    ends = [last.text[-1].isdigit() and bool(_PAGE_NUMBER.search(last.text)) for last, _ in pairs]
    if len(lines) >= LEAST_INDEX_LINES and sum(ends) >= LEAST_INDEX_SHARE * len(ends):
        return ends
    typed = [_may_be_typed(*pair) for pair in pairs]
    if sum(typed) < LEAST_TYPED_SHARE * len(typed) or any(line.left > line.right for line in lines):
        return []
    room = _room(region, regions, page_width)
    has_room = width < (MOST_FILL if len(lines) > 2 else MOST_FILL_OF_TWO) * room
    if not has_room and len(lines) == 2:
        return []
    typed = [
        may and _is_typed(*pair, width, room if has_room else width, em) for may, pair in zip(typed, pairs, strict=True)
    ]
    return typed if sum(typed) >= LEAST_TYPED_SHARE * len(typed) else []


def with_typed_breaks(region: Region, regions: Sequence[Region], page_width: float) -> Region:
    """A text among the `regions` of an upright page, with a line feed wherever its author began a line."""
    breaks = len(region.words.line_starts)
    if not breaks or len(region.words) > MOST_LINE_WORDS * (breaks + 1) or region.label != Label.TEXT:
        return region
    if region.words.box(region.words.line_starts[0]).y0 < region.words.box(0).y0 + region.font_size / 2:
        return region  # its lines are columns
    typed = _typed(region, regions, page_width) if len(regions) <= MAX_REGIONS and "\n" not in region.text else []
    spans = line_spans(region) if typed else []
    if len(spans) != breaks + 1:
        return region
    text, codes = list(region.text), list(region.styles.codes)
    for ((_, end), (begin, _)), is_typed in reversed(list(zip(pairwise(spans), typed, strict=True))):
        if is_typed and max(codes[end:begin], default="") < chr(FIRST_FORMULA):
            text[end:begin], codes[end:begin] = "\n", "\0"
    styles = region.styles._replace(codes="".join(codes)) if region.styles.codes else region.styles
    return replace(region, text="".join(text), styles=styles)
