"""The images of a page with text: those that are in a table's cells, and those that may be print themselves."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from edgelayout import _core
from edgelayout.boxes import Boxes, areas, grown, intersections
from edgelayout.results import Box, Cell, Label, Page, Place, Region, Table
from edgelayout.results.captions import link_captions

# A thinner image is a rule or a piece of shading, in points.
LEAST_SIDE = 7.0
# A picture is in a table if this share of it is, and a table's box can end this many points before its pictures do.
LEAST_INSIDE, TABLE_RIM = 0.8, 4.0
# Every image is compared with every word of its table. No real table has more pictures on a page.
MAX_PICTURES = 300

# A table or a passage is at least this wide and high, in points. Most logos are smaller.
LEAST_PRINT_WIDTH, LEAST_PRINT_HEIGHT = 150.0, 26.0
# What lies wholly within this share of the page's height from its top or its foot is a letterhead or a logo.
MARGIN_SHARE = 0.12
# Images make up this share of a picture that is not drawn.
LEAST_IMAGE_SHARE = 0.6
_FIGURE = re.compile(r"fig|abb|chart|graph|photo|scheme|map|рис|図|图", re.IGNORECASE)


def image_boxes(content: _core.Content) -> Boxes:
    shapes = content.shapes
    return np.array(shapes["box"][shapes["flags"] & _core.IMAGE > 0].tolist()).reshape(-1, 4)


def _word_boxes(region: Region) -> Boxes:
    return np.array([box for _, box in region.words.pairs()]).reshape(-1, 4)


def _is_inside(boxes: Boxes, table: Region) -> list[bool]:
    shared = intersections(boxes, grown(np.array([table.bbox]), TABLE_RIM))[:, 0]
    return list(shared > LEAST_INSIDE * areas(boxes))


def _cells(table: Table, pictures: Sequence[Place]) -> list[Cell]:
    from edgelayout.regions.tables.pictures import with_pictures  # loaded with the first table that is read

    return with_pictures(table, pictures)


def with_pictures_in_cells(index: int, regions: Sequence[Region], images: Boxes) -> tuple[Region, ...]:
    """An image that words are printed on is a cell's background. A picture in a table is no region of its own."""
    bare = [region for region in regions if region.label == Label.PICTURE and not (region.text or region.alt_text)]
    if not (bare or len(images)):
        return tuple(regions)
    images = images[(images[:, 2:] - images[:, :2]).min(axis=1) >= LEAST_SIDE][:MAX_PICTURES]
    tables: dict[int, Region] = {}
    taken: set[int] = set()
    for region in regions:
        if not region.table:
            continue
        is_inside = _is_inside(np.array([picture.bbox for picture in bare]).reshape(-1, 4), region)
        found = {p.id.number: p.bbox for p, is_in in zip(bare, is_inside, strict=True) if is_in}
        own = images[_is_inside(images, region)] if len(images) else images
        if len(own):
            others = np.vstack([_word_boxes(region), *found.values()])
            own = own[~(intersections(own, others) > areas(others).clip(max=areas(own)[:, None]) / 2).any(axis=1)]
        boxes = [box for number, box in found.items() if number not in taken]
        boxes += map(Box._make, own.round(2).tolist())
        if boxes:
            taken.update(found)
            places = [Place(index, box) for box in sorted(set(boxes), key=lambda box: (box.y0, box.x0))]
            tables[region.id.number] = replace(region, table=Table(partial(_cells, region.table, places)))
    return tuple(tables.get(region.id.number, region) for region in regions if region.id.number not in taken)


def _may_be_print(region: Region, page_height: float) -> bool:
    """By its box alone."""
    box = region.bbox
    return (
        region.label == Label.PICTURE
        and box.width >= LEAST_PRINT_WIDTH
        and box.height >= LEAST_PRINT_HEIGHT
        and box.y1 > MARGIN_SHARE * page_height
        and box.y0 < (1 - MARGIN_SHARE) * page_height
    )


def pictures_to_look_at(page: Page, content: _core.Content) -> list[Region]:
    """Those that are images of a fitting size, and that no caption calls a figure."""
    pictures = [region for region in page.regions if _may_be_print(region, page.height)]
    if not pictures or content.may_be_scan or not len(images := image_boxes(content)):
        return []
    captions = link_captions(page.regions)
    figures = {figure for figure, caption in captions.items() if _FIGURE.match(page.regions[caption].text)}
    boxes = np.array([picture.bbox for picture in pictures])
    shares = intersections(boxes, images).sum(axis=1) / areas(boxes)
    return [
        picture
        for picture, share in zip(pictures, shares, strict=True)
        if share >= LEAST_IMAGE_SHARE and picture.id.number not in figures
    ]
