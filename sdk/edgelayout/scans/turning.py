"""Results between the page as it is displayed and the page turned upright."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from edgelayout.results import Block, Box, Cell, Heading, LeftOut, Page, Place, Region, Table, Word, Words
from edgelayout.scans.geometry import Motion, Strip

MoveBox = Callable[[Box], Box]


def displayed(region: Region, motion: Motion, width: float, height: float) -> Region:
    """`motion` leads from the upright page to the displayed one, which has that size."""

    def move(box: Box) -> Box:
        sides = zip(motion(Strip.within(box)).bbox, (width, height) * 2, strict=True)
        return Box._make(round(min(max(side, 0.0), most), 2) for side, most in sides)

    table = region.table and Table(partial(_moved_cells, region.table, move))
    return replace(_moved(region, move), font_size=round(region.font_size * motion.scale, 2), table=table)


def upright(page: Page) -> Page:
    """The page as its reader would hold it, for whatever goes by above, below and indented. Cells stay as they are."""
    if not page.angle:
        return page
    width, height = (page.height, page.width) if round(page.angle / 90) % 2 else (page.width, page.height)
    motion = Motion.between(complex(page.width, page.height) / 2, complex(width, height) / 2, 1, -page.angle)
    regions = tuple(_moved(region, lambda box: motion(Strip.within(box, page.angle)).bbox) for region in page.regions)
    return replace(page, width=width, height=height, regions=regions, angle=0.0)


class Straightened:
    """A document's pages, each `upright`, with the way there and back for what refers to their regions."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = [upright(page) for page in pages]
        self._there: dict[Place, Place] = {}
        for page, level in zip(pages, self.pages, strict=True):
            boxes = ([Box(0, 0, p.width, p.height), *(region.bbox for region in p.regions)] for p in (page, level))
            self._there |= {Place(page.index, a): Place(page.index, b) for a, b in zip(*boxes, strict=True)}
        self._back = {there: place for place, there in self._there.items()}

    def places(self, places: Iterable[Place]) -> frozenset[Place]:
        return frozenset(self._there[place] for place in places)

    def headings(self, headings: Iterable[Heading]) -> list[Heading]:
        places = ((heading, self._there.get(Place(heading.page, heading.bbox))) for heading in headings)
        return [heading._replace(bbox=place.bbox) for heading, place in places if place]

    def displayed_left_out(self, lines: Iterable[LeftOut]) -> tuple[LeftOut, ...]:
        return tuple(line._replace(bbox=self._back[Place(line.page, line.bbox)].bbox) for line in lines)

    def displayed_outline(self, outline: Iterable[Heading]) -> tuple[Heading, ...]:
        return tuple(heading._replace(bbox=self._back[Place(heading.page, heading.bbox)].bbox) for heading in outline)

    def displayed_block(self, block: Block) -> Block:
        places = tuple(self._back[place] for place in block.places)
        return block._replace(places=places, figure=block.figure and self._back[block.figure])


def _moved(region: Region, move: MoveBox) -> Region:
    words = Words.pack(Word(word.text, move(word.bbox), word.role) for word in region.words)
    return replace(region, bbox=move(region.bbox), words=words)


def _moved_cells(table: Table, move: MoveBox) -> Iterator[Cell]:
    return (cell._replace(bbox=cell.bbox and move(cell.bbox)) for cell in table.cells)
