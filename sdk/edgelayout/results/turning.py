"""A scan's regions between the page as it is displayed and the page turned upright."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from edgelayout.geometry import Box, Motion, Strip
from edgelayout.results.region import Region
from edgelayout.results.table import Cell, Table

MoveBox = Callable[[Box], Box]


def to_displayed(regions: Sequence[Region], motion: Motion, width: float, height: float) -> tuple[Region, ...]:
    """`motion` leads from the upright page to the displayed one, which has that size."""

    def move(box: Box) -> Box:
        sides = zip(motion(Strip.within(box)).bbox, (width, height) * 2, strict=True)
        return Box._make(round(min(max(side, 0.0), most), 2) for side, most in sides)

    return tuple(
        replace(
            _moved(region, move),
            font_size=round(region.font_size * motion.scale, 2),
            table=region.table and Table(partial(_moved_cells, region.table, move)),
        )
        for region in regions
    )


def to_upright(regions: Sequence[Region], motion: Motion) -> tuple[Region, ...]:
    """`motion` levels the print. Cells stay as they are."""
    return tuple(_moved(region, lambda box: motion(Strip.within(box, -motion.angle)).bbox) for region in regions)


def _moved(region: Region, move: MoveBox) -> Region:
    return replace(region, bbox=move(region.bbox), words=region.words.moved(move))


def _moved_cells(table: Table, move: MoveBox) -> Iterator[Cell]:
    return (cell._replace(bbox=cell.bbox and move(cell.bbox)) for cell in table.cells)
