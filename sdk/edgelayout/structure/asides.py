"""Text that stands apart from the flow: sidebars, notes in the margin, and admonitions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from edgelayout.results import Label, Region, RegionId, UprightPage
from edgelayout.structure.margins import SMALL_RATIO

# A margin note is no wider than this share of the column beside it.
MAX_WIDTH_SHARE = 0.45

_ADMONITION = re.compile(
    r"\W*(?:note|tip|hint|important|warning|caution|danger|attention|hinweis|tipp|warnung|achtung|remarque|astuce"
    r"|avertissement|nota|aviso|注意|警告)\W*",
    re.IGNORECASE,
)


def is_admonition(text: str) -> bool:
    """Whether it is only a word such as "Warning", which is set like a heading but opens no section."""
    return len(text) < 20 and bool(_ADMONITION.fullmatch(text))


def _margin_notes(page: UprightPage) -> set[RegionId]:
    """Narrow texts in small type, beside all of the page's paragraphs."""
    texts = [region for region in page.regions if region.label == Label.TEXT and "\n" not in region.text]
    main = max(texts, key=lambda region: len(region.text), default=None)
    if not main or not main.words.line_starts:
        return set()
    least_size, most_width = SMALL_RATIO * main.font_size, MAX_WIDTH_SHARE * main.bbox.width
    if not (small := [r for r in texts if r.font_size < least_size and r.bbox.width < most_width]):
        return set()
    x0, y0, x1, y1 = zip(*(region.bbox for region in texts if region.font_size >= least_size), strict=True)
    left, top, right, bottom = min(x0), min(y0), max(x1), max(y1)
    return {r.id for r in small if (r.bbox.x1 < left or r.bbox.x0 > right) and r.bbox.y1 > top and r.bbox.y0 < bottom}


def _sidebars(page: UprightPage) -> Iterator[RegionId]:
    """The regions of drawn boxes that open with an admonition, or that stand beside a longer text."""
    body = [r for r in page.regions if not r.panel and r.label in (Label.TEXT, Label.LIST_ITEM) and r.words.line_starts]
    length = sum(len(region.text) for region in body)
    for panel, inside in groupby(page.regions, lambda region: region.panel):
        if not panel:
            continue
        boxed = [*inside]
        x0, y0, x1, y1 = zip(*(region.bbox for region in boxed), strict=True)
        level = (r.bbox for r in body if r.bbox.y0 < max(y1) and r.bbox.y1 > min(y0))
        is_beside = any(box.x1 < min(x0) or box.x0 > max(x1) for box in level)
        is_titled = any(is_admonition(region.text.partition(":")[0]) for region in boxed[:2])
        if is_titled or (is_beside and sum(len(region.text) for region in boxed) < length):
            yield from (region.id for region in boxed)


def find_asides(pages: Sequence[UprightPage], regions: Sequence[Region], seams: Sequence[range]) -> set[RegionId]:
    """`regions` are all of the pages'. Each seam has the positions of those between two parts of a paragraph."""
    asides = {regions[at].id for seam in seams for at in seam if regions[at].panel}
    for page in pages:
        asides |= _margin_notes(page)
        if any(region.panel for region in page.regions):
            asides.update(_sidebars(page))
    return asides
