"""The extent of pictures and tables, from the graphics around text whose role is known. Distances are in points."""

from collections import Counter
from collections.abc import Sequence

from export.data.boxes import Box
from export.data.content import Graphic, PageContent
from export.data.regions import Region
from export.data.running_lines import MIN_SHARE_OF_PAGES

# A figure with white margins, or centred beside its caption, can be this far from it.
MAX_CAPTION_GAP = 60.0
# Between the panels of one figure, and between a panel and a label.
MAX_PANEL_GAP = 80.0
MAX_LABEL_GAP = 18.0
# Anything smaller beside a caption is an ornament or a fragment.
MIN_PICTURE_SIDE = 30.0
# An image's white margin may reach this far into the text beside it.
MAX_INTRUSION = 4.0
# A cell's padding.
MAX_RULE_GAP = 9.0
# A rule that runs this much further than the table's text belongs to the page.
MAX_RULE_OVERHANG = 90.0
# A graphic at one place on this many pages, and as often as a running head, is part of the page's design.
MIN_DESIGN_PAGES = 3


def with_ruling(contents: Sequence[PageContent], regions: list[Region]) -> list[Region]:
    """`regions`, after widening each table in place from its text to its rules and cell shading."""
    for table in regions:
        if table.label == "table":
            others = [other.box for other in regions if other.page == table.page and other is not table]
            table.box = _ruled(table.box, contents[table.page].graphics, others)
    return regions


def _ruled(table: Box, graphics: Sequence[Graphic], others: Sequence[Box]) -> Box:
    box = table
    for graphic in graphics:
        wider = Box.around([box, graphic.box])
        if (
            not graphic.is_image
            and graphic.box.gap(table) <= MAX_RULE_GAP
            and max(table.x0 - wider.x0, wider.x1 - table.x1) <= MAX_RULE_OVERHANG
            and max(table.y0 - wider.y0, wider.y1 - table.y1) <= 2 * MAX_RULE_GAP
            and not _intrudes(wider, others)
        ):
            box = wider
    return box


def with_pictures(
    contents: Sequence[PageContent], regions: Sequence[Region], captions: Sequence[Region]
) -> list[Region]:
    """`regions`, with a picture put next to each of `captions` that has graphics beside it."""
    places = Counter(place for content in contents for place in {_place(item) for item in content.graphics})
    design = {
        place for place, count in places.items() if count >= max(MIN_DESIGN_PAGES, MIN_SHARE_OF_PAGES * len(contents))
    }
    result = list(regions)
    for caption in captions:
        content = contents[caption.page]
        taken = [region.box for region in regions if region.page == caption.page]
        graphics = [item for item in content.graphics if _place(item) not in design and not _intrudes(item.box, taken)]
        labels = [word.box for word in content.words if not any(box.holds_centre_of(word.box) for box in taken)]
        if box := _picture_beside(caption.box, graphics, labels, taken):
            is_below = box.y0 > caption.box.y0 and not box.shares_line_with(caption.box)
            result.insert(result.index(caption) + is_below, Region("picture", caption.page, box))
    return result


def _place(graphic: Graphic) -> tuple[int, ...]:
    return tuple(map(round, graphic.box))


def _intrudes(box: Box, others: Sequence[Box]) -> bool:
    inner = (
        Box(o.x0 + MAX_INTRUSION, o.y0 + MAX_INTRUSION, o.x1 - MAX_INTRUSION, o.y1 - MAX_INTRUSION) for o in others
    )
    return any(box.x0 < o.x1 and o.x0 < box.x1 and box.y0 < o.y1 and o.y0 < box.y1 for o in inner)


def _picture_beside(caption: Box, graphics: Sequence[Graphic], labels: list[Box], taken: Sequence[Box]) -> Box | None:
    shapes = [item.box for item in graphics if not item.is_rule]
    near = [box for box in shapes if box.gap(caption) <= MAX_CAPTION_GAP]
    # Most captions are under their figure, so what lies below one is more likely the next figure.
    above = [box for box in near if box.y0 < caption.y0 and box.clipped(caption).width > 0]
    if not near:
        return None
    picture = min(above or near, key=caption.gap)
    parts = [(box, MAX_PANEL_GAP) for box in shapes] + [(box, MAX_LABEL_GAP) for box in labels]
    # Rules are axes in a drawing, but around a lone image they are the journal's frame.
    if not all(item.is_image for item in graphics if not item.is_rule):
        parts += [(item.box, MAX_LABEL_GAP) for item in graphics if item.is_rule]
    while True:
        before = picture
        for box, max_gap in parts:
            wider = Box.around([picture, box])
            if wider != picture and box.gap(picture) <= max_gap and not _intrudes(wider, taken):
                picture = wider
        if picture == before:
            break
    # A shape that touches the picture, or stands beside it over the same caption, is a panel that was missed.
    left_over = any(
        box.gap(picture) <= MAX_INTRUSION or (box.shares_line_with(picture) and box.clipped(caption).width > 0)
        for box in (item.box for item in graphics if not picture.holds_centre_of(item.box) and not item.is_rule)
    )
    return None if left_over or min(picture.width, picture.height) < MIN_PICTURE_SIDE else picture
