"""Page headers and footers: text that a document repeats at the edge of its pages."""

import re
from collections import defaultdict
from collections.abc import Sequence

from export.data.content import PageContent
from export.data.lines import TIGHT_LINE_GAP, Line, box_of, column_pieces
from export.data.regions import Region

# Share of the page's height. LaTeX's default page number on A4 paper is 17% from the foot.
EDGE_BAND = 0.2
# Left and right pages may differ, and the first page and full-page figures often have no running head.
MIN_SHARE_OF_PAGES = 0.3
# Points by which a running head may move between pages.
MAX_DRIFT = 2.0
# Repeated at the edge, but part of a table or a figure.
FLOAT_LABEL = re.compile(r"table|fig|continued")


def split_running_lines(contents: Sequence[PageContent], lines: Sequence[Line]) -> tuple[list[Region], list[Line]]:
    """The page headers and footers, and the lines that remain."""
    repeated = _repeated_at_edge(contents, lines)
    regions = []
    taken: set[Line] = set()
    for number, content in enumerate(contents):
        on_page = [line for line in lines if line.page == number]
        candidates = sorted((line for line in on_page if line in repeated), key=lambda line: line.box.y0)
        body = [line.box for line in on_page if line not in repeated] or [content.box]
        # A continued table repeats its header too, but not outside everything else.
        headers = [line for line in candidates if line.box.y0 < min(box.y1 for box in body) and _is_high(line, content)]
        footers = [
            line for line in candidates if line.box.y1 > max(box.y0 for box in body) and not _is_high(line, content)
        ]
        for label, found in (("page-header", headers), ("page-footer", footers)):
            taken.update(found)
            found.sort(key=lambda line: on_page.index(line))
            regions += [Region(label, number, box_of(piece)) for piece in column_pieces(found, TIGHT_LINE_GAP)]
    return regions, [line for line in lines if line not in taken]


def _is_high(line: Line, content: PageContent) -> bool:
    return line.box.y0 < content.box.height / 2


def _repeated_at_edge(contents: Sequence[PageContent], lines: Sequence[Line]) -> set[Line]:
    alike = defaultdict(list)
    for line in lines:
        height = contents[line.page].box.height
        at_edge = line.box.y1 < EDGE_BAND * height or line.box.y0 > (1 - EDGE_BAND) * height
        if at_edge and line.letters and not FLOAT_LABEL.match(line.letters):
            alike[re.sub(r"\d+", "0", line.letters)].append(line)
    needed = max(2, MIN_SHARE_OF_PAGES * len(contents))
    return {
        line
        for group in alike.values()
        for line in group
        if len({other.page for other in group if _is_in_place_of(line, other)}) >= needed
    }


def _is_in_place_of(line: Line, other: Line) -> bool:
    """Across the page too, or a chart's topmost number would pass for a page number."""
    return abs(other.box.y0 - line.box.y0) <= MAX_DRIFT and line.box.clipped(other.box).width > 0
