"""The lines that lie around a page's text block, measured against it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from edgelayout.results import HEADINGS, RUNNING_LABELS, Artifact, Box, Label, Region, UprightPage

# As parts of the page from its edge: body text hardly ever lies within the first, and running lines within the second.
OUTER_MARGIN, MARGIN = 0.08, 0.15
# Type is smaller than the body's below the first of these ratios, and as large as a heading's above the second.
SMALL_RATIO, LARGE_RATIO = 0.95, 1.27
# The fine print at the foot of a page runs to about this many characters. Anything longer is content.
MAX_CHARACTERS = 320
# Each line is compared with the rest of its page. No real page has more of them in its margins.
MAX_LINES = 24
# Type of this size, in points, stands in for the body's on a page that has none, and is never large.
USUAL_SIZE = 10.0

_SMALL_PRINT = Label.TABLE, Label.PICTURE, Label.FOOTNOTE
_OVERPRINTS = Artifact.WATERMARK, Artifact.LINE_NUMBERS


class Side(Enum):
    TOP = "top"
    BOTTOM = "bottom"
    BESIDE = "beside"
    WITHIN = "within"  # only by the model's label is it in a margin


@dataclass(slots=True, eq=False)
class MarginLine:
    """A short text or a logo that may be a running line: by its place, its label or the file's marks."""

    page: UprightPage
    region: Region
    side: Side
    gap: float  # from the text block, in ems of the body; negative if it stands level with some of it
    depth: float  # from the page's edge to its middle, as a part of the page
    is_small: bool
    is_large: bool
    is_alone: bool  # the page has no text block

    @property
    def is_labelled(self) -> bool:
        """Whether the page model took it for a header or a footer."""
        return self.region.label in RUNNING_LABELS


def common_size(regions: Iterable[Region]) -> float:
    """The size of most of the characters. Tables and notes count only if there is no text, and headings last."""
    text, figures, headings = (defaultdict[float, int](int) for _ in range(3))
    for region in regions:
        if region.text:
            sizes = headings if region.label in HEADINGS else figures if region.label in _SMALL_PRINT else text
            sizes[region.font_size] += len(region.text)
    sizes = text or figures or headings
    return max(sizes, key=sizes.__getitem__, default=0)


def _place(box: Box, page: UprightPage, block: Sequence[Box]) -> tuple[Side, float, float]:
    """The side of the text block that the box lies on, its gap in points, and its depth."""
    middle = (box.y0 + box.y1) / 2 / page.height
    if not block:
        return (Side.TOP, page.height, middle) if middle < 0.5 else (Side.BOTTOM, page.height, 1 - middle)
    x0, y0, x1, y1 = zip(*block, strict=True)
    above, below = min(y0) - box.y1, box.y0 - max(y1)
    beside, across = max(min(x0) - box.x1, box.x0 - max(x1)), (box.x0 + box.x1) / 2 / page.width
    if beside > 0 > max(above, below):
        return Side.BESIDE, beside, min(across, 1 - across)
    # The last page of a chapter can end high up, and its footer with it.
    if below > 0 or (box.y1 > max(y0) and middle > 1 - MARGIN):
        return Side.BOTTOM, below, 1 - middle
    if above > 0 or (box.y0 < min(y1) and middle < MARGIN):
        return Side.TOP, above, middle
    return Side.WITHIN, max(above, below), min(middle, 1 - middle)


def _outermost(regions: Sequence[Region]) -> set[int]:
    """The positions of the regions in the first and in the last row, which the model may have taken for body text."""
    texts = [region.bbox for region in regions if region.text and region.label not in RUNNING_LABELS]
    top, bottom = min((box.y1 for box in texts), default=0), max((box.y0 for box in texts), default=0)
    return {at for at, region in enumerate(regions) if region.bbox.y0 < top or region.bbox.y1 > bottom}


def _is_backdrop(region: Region, page: UprightPage) -> bool:
    """A picture that reaches from the top margin to the bottom one says nothing about where the text ends."""
    return region.label == Label.PICTURE and region.bbox.height > (1 - OUTER_MARGIN) * page.height


def _page_lines(page: UprightPage, page_size: float, document_size: float) -> Iterator[MarginLine]:
    regions = [region for region in page.regions if region.artifact not in _OVERPRINTS]
    least_size, most_size = sorted((page_size or document_size, document_size))
    outermost = _outermost(regions)
    candidates = [
        region
        for at, region in enumerate(regions)
        if len(region.text) <= MAX_CHARACTERS and (region.label in RUNNING_LABELS or region.artifact or at in outermost)
    ]
    block = [r for r in regions if r.text and r.label not in RUNNING_LABELS and not _is_backdrop(r, page)]
    # A name or a title that the model took for a header belongs to the block, and so does what stands under it.
    titles = [r for r in regions if r.label == Label.PAGE_HEADER and r.font_size > LARGE_RATIO * most_size]
    del candidates[MAX_LINES // 2 : -MAX_LINES // 2]
    for region in candidates:
        others = [other.bbox for other in block if other is not region and not _share_row(other, region)]
        rows_above = [other.bbox for other in titles if other.bbox.y1 <= region.bbox.y0 + 1]
        side, gap, depth = _place(region.bbox, page, others + rows_above)
        if side != Side.WITHIN or region.label in RUNNING_LABELS or region.artifact:
            yield MarginLine(
                page=page,
                region=region,
                side=side,
                gap=gap / least_size,
                depth=depth,
                is_small=region.font_size < SMALL_RATIO * least_size,
                is_large=region.font_size > max(LARGE_RATIO * most_size, USUAL_SIZE + 1),
                is_alone=not others,
            )


def _share_row(a: Region, b: Region) -> bool:
    """As the left, middle and right part of one running line do."""
    reach = max(a.font_size, b.font_size)
    return abs(a.bbox.y0 - b.bbox.y0) < reach and abs(a.bbox.y1 - b.bbox.y1) < reach


def find_margin_lines(pages: Sequence[UprightPage]) -> list[MarginLine]:
    bodies = [[region for region in page.regions if region.label not in RUNNING_LABELS] for page in pages]
    document_size = common_size(region for body in bodies for region in body) or USUAL_SIZE
    return [
        line
        for page, body in zip(pages, bodies, strict=True)
        if page.width and page.height
        for line in _page_lines(page, common_size(body), document_size)
    ]
