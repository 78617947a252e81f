"""Tagged figures. Writers tag every shape as one, so most of the work is telling pictures from decoration."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from export.data.boxes import Box
from export.data.content import PageContent
from export.data.regions import Region
from export.data.tags.tree import Element

# Points. Anything smaller is a bullet or an inline symbol.
MIN_PICTURE_SIDE = 20.0
# Longer images are banners and rules.
MAX_ASPECT = 8.0
# The share of the page from which a graphic is a backdrop.
BACKDROP_SHARE = 0.7
# A drawing of fewer paths is a frame, an arrow or a text box.
MIN_PATHS = 8
# Points. Graphics this close may be parts of one picture.
MAX_PART_GAP = 6.0
# A graphic with this share of its area inside another lies within it.
NESTED_SHARE = 0.9
# Characters. Text in a diagram is shorter than this.
MAX_LEGEND_LENGTH = 80
# This many figures on a page are likely to be the parts of a diagram, if each has less than this share of the page.
MIN_DIAGRAM_PARTS, MAX_PART_SHARE = 5, 0.04


def figure_regions(figure: Element, contents: Sequence[PageContent], diagrams: Mapping[int, Box]) -> Iterator[Region]:
    for page, group in groupby(figure.marked(), lambda marked: marked.page):
        parts, content = list(group), contents[page]
        words = [word for part in parts for word in part.words]
        graphics = [item for part in parts for item in part.graphics]
        box = Box.around([word.box for word in words] + [item.box for item in graphics])
        if box.area > BACKDROP_SHARE * content.box.area or min(box.width, box.height) < MIN_PICTURE_SIDE:
            continue
        own = {*words, *graphics}
        is_drawn = any(item.is_image for item in graphics) or sum(not item.is_rule for item in graphics) >= MIN_PATHS
        if not is_drawn and not words:
            continue
        is_banner = max(box.width, box.height) > MAX_ASPECT * min(box.width, box.height)
        is_whole = not any(
            item not in own and not item.is_rule and _may_be_part_of(item.box, box) for item in content.graphics
        ) and not any(word not in own and box.holds_centre_of(word.box) for word in content.words)
        if page in diagrams and diagrams[page].gap(box) <= MAX_PART_GAP:
            is_whole = False
        yield Region("picture" if is_drawn and is_whole and not is_banner else None, page, box)


def _may_be_part_of(graphic: Box, picture: Box) -> bool:
    """Whether the graphic touches the picture, and is neither inside it nor a frame or backdrop around it."""
    return graphic.gap(picture) <= MAX_PART_GAP and graphic.clipped(picture).area < NESTED_SHARE * min(
        graphic.area, picture.area
    )


def diagram_bounds(figures: Iterable[Element], contents: Sequence[PageContent]) -> dict[int, Box]:
    """For each page that has many small figures, the box around them."""
    small = defaultdict(list)
    for figure in figures:
        if parts := [part for part in figure.marked() if part.graphics]:
            box = Box.around(item.box for part in parts for item in part.graphics)
            if (
                max(box.width, box.height) > MIN_PICTURE_SIDE
                and box.area < MAX_PART_SHARE * contents[parts[0].page].box.area
            ):
                small[parts[0].page].append(box)
    return {page: Box.around(boxes) for page, boxes in small.items() if len(boxes) >= MIN_DIAGRAM_PARTS}


def may_be_in_diagram(text: str, box: Box, content: PageContent, diagram: Box | None) -> bool:
    """Whether this is short text on or beside a shape. A diagram drawn in an office program has no tag of its own."""
    if len(text) > MAX_LEGEND_LENGTH:
        return False
    if diagram and diagram.gap(box) <= MAX_PART_GAP:
        return True
    return any(
        not item.is_image
        and not item.is_rule
        and item.box.width < content.box.width / 2
        and item.box.height > box.height
        and item.box.gap(box) <= MAX_PART_GAP
        for item in content.graphics
    )
