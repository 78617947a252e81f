"""Tagged figures. Writers tag every shape as one, so most of the work is telling pictures from decoration."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from export.data.boxes import Box
from export.data.content import PageContent
from export.data.regions import Region
from export.data.tag_tree import Element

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
# Characters. Text in a diagram is shorter than this.
MAX_LEGEND_LENGTH = 80


def figure_regions(figure: Element, contents: Sequence[PageContent]) -> Iterator[Region]:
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
        yield Region("picture" if is_drawn and is_whole and not is_banner else None, page, box)


def _may_be_part_of(graphic: Box, picture: Box) -> bool:
    """Whether the graphic touches the picture, and is neither inside it nor a frame or backdrop around it."""
    return graphic.gap(picture) <= MAX_PART_GAP and graphic.clipped(picture).area < 0.9 * min(
        graphic.area, picture.area
    )


def may_be_in_diagram(text: str, box: Box, content: PageContent) -> bool:
    """Whether this is short text on or beside a shape. A diagram drawn in an office program has no tag of its own."""
    if len(text) > MAX_LEGEND_LENGTH:
        return False
    return any(
        not item.is_image
        and not item.is_rule
        and item.box.width < content.box.width / 2
        and item.box.height > box.height
        and item.box.gap(box) <= MAX_PART_GAP
        for item in content.graphics
    )
