"""What stays out of the body: running headers and footers, page numbers, and publishers' lines.

The model judges each page alone. Here its verdict is checked against what repeats from page to page.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from edgelayout.results import Label, Page, Place, Region
from edgelayout.results.page import FURNITURE, HEADINGS
from edgelayout.structure.imprint import is_imprint

# The part of the page, at its top and at its bottom, in which a line can be a running one.
EDGE = 0.13
# A running line comes back within this many pages, left and right pages being different, and at this height in points.
REACH_PAGES, REACH_POINTS = 4, 3
MAX_RUNNING_CHARACTERS = 200
# Type this much larger than the body is a heading's.
HEADING_SIZE_RATIO = 1.15

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]")
_MAY_RUN = frozenset({Label.TEXT, Label.FOOTNOTE, Label.SECTION_HEADER, Label.PICTURE, *FURNITURE})


def _body_size(page: Page) -> float:
    """The largest font size among the page's longer texts."""
    least = max([len(region.text) for region in page.regions], default=0) / 3
    return max([region.font_size for region in page.regions if len(region.text) >= least], default=0)


def _outermost(page: Page) -> Iterator[Region]:
    """Short texts and logos at the top and the bottom, with nothing but furniture beyond them."""
    body = [region.bbox for region in page.regions if region.label not in FURNITURE and region.text]
    top, bottom = min((box.y1 for box in body), default=page.height), max((box.y0 for box in body), default=0)
    for region in page.regions:
        _, y0, _, y1 = region.bbox
        at_edge = (y0 < top and y1 < EDGE * page.height) or (y1 > bottom and y0 > (1 - EDGE) * page.height)
        if at_edge and region.label in _MAY_RUN and len(region.text) <= MAX_RUNNING_CHARACTERS:
            yield region


def _repeats(page: Page, region: Region, other_page: Page, other: Region) -> bool:
    step, box = other_page.index - page.index, region.bbox
    if not 0 < abs(step) <= REACH_PAGES or abs(other.bbox.y0 - box.y0) > REACH_POINTS:
        return False
    if not region.text:
        return abs(other.bbox.width - box.width) + abs(other.bbox.height - box.height) < REACH_POINTS
    numbers = zip(_DIGITS.findall(region.text), _DIGITS.findall(other.text), strict=True)
    return abs(other.font_size - region.font_size) < 0.5 and all(int(b) - int(a) in (0, step) for a, b in numbers)


def _recurrences(pages: Sequence[Page]) -> Iterator[tuple[Page, Region, list[Region]]]:
    """Each line at an edge, with those that come back at its height nearby: same words, numbers that count pages."""
    alike: defaultdict[str, list[tuple[Page, Region]]] = defaultdict(list)
    for page in sorted({page.index: page for page in pages}.values(), key=lambda page: page.index):
        for region in _outermost(page):
            alike[_DIGITS.sub("0", region.text)].append((page, region))
    for group in alike.values():
        for at, (page, region) in enumerate(group):
            near = group[max(0, at - REACH_PAGES) : at + REACH_PAGES + 1]
            yield page, region, [other[1] for other in near if _repeats(page, region, *other)]


def _is_running(region: Region, repeats: list[Region]) -> bool:
    """Two slides in a row can have one title, and two pages can end with one sentence, so one repeat is not enough."""
    is_numbered_heading = region.label in HEADINGS and any(other.text != region.text for other in repeats)
    return any(other.label in FURNITURE for other in repeats) or (len(repeats) >= 2 and not is_numbered_heading)


def _lone_words(pages: Sequence[Page], furniture: set[Place], repeating: set[Place]) -> set[Place]:
    """A header heads something. Words that are all of their page are its text, unless they head other pages' too."""
    bare = [page for page in pages if all((page.index, region.bbox) in furniture for region in page.regions)]
    words = {
        Place(page.index, region.bbox)
        for page in bare
        for region in page.regions
        if not page.needs_ocr and _WORD.search(region.text)
    }
    return words if len(bare) == len(pages) else words - repeating


def find_furniture(pages: Sequence[Page]) -> frozenset[Place]:
    sizes = {page.index: _body_size(page) for page in pages}
    regions = [(page, region) for page in pages for region in page.regions]
    places = {
        Place(page.index, region.bbox)
        for page, region in regions
        if region.label in FURNITURE or is_imprint(page, region, sizes[page.index])
    }
    heading_styles = {(region.font_size, region._runs.font) for _, region in regions if region.label in HEADINGS}
    repeating = set()
    for page, region, repeats in _recurrences(pages):
        place, is_large = Place(page.index, region.bbox), region.font_size > HEADING_SIZE_RATIO * sizes[page.index]
        if not is_large and _is_running(region, repeats):
            places.add(place)
        # A large line that does not come back, and is set like the document's headings, is one of them.
        is_set_as_heading = is_large and (region.font_size, region._runs.font) in heading_styles
        if is_set_as_heading and region.label == Label.PAGE_HEADER and not repeats:
            places.discard(place)
        if repeats:
            repeating.add(place)
    return frozenset(places - _lone_words(pages, places, repeating))
