"""A page, as it is displayed and as its reader would hold it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from edgelayout.geometry import Box, Motion
from edgelayout.paths import system_path
from edgelayout.results.captions import link_captions
from edgelayout.results.navigation import Link
from edgelayout.results.region import Place, Region, RegionId
from edgelayout.results.turning import to_upright
from edgelayout.results.words import Word

Drawer = Callable[["Page"], str]


class Origin(NamedTuple):
    """A file on disk as it was when it was read."""

    path: str
    size: int
    modified_ns: int

    @classmethod
    def of(cls, path: Path) -> "Origin":
        status = system_path(path).stat()
        return cls(str(path.absolute()), status.st_size, status.st_mtime_ns)


@dataclass(frozen=True, slots=True)
class Page:
    """One page, with its `regions` in reading order. `index` counts from 0, and sizes are in points.

    If the page could not be read, `error` says why, and it has no regions and no size. If its text may be missing or
    wrong, as on a scan without OCR, `notice` is a sentence that tells the user why. `angle` is how far a scan is
    rotated clockwise, in degrees. Boxes always refer to the page as it is displayed.
    """

    index: int
    width: float
    height: float
    regions: tuple[Region, ...]
    needs_ocr: bool = False
    error: str | None = None
    notice: str | None = None
    angle: float = 0.0
    origin: Origin | None = field(default=None, repr=False, compare=False)  # to draw it from, if it has a path
    drawer: Drawer | None = field(default=None, repr=False, compare=False)  # makes the SVG that a notebook shows
    label: str | None = None  # the printed page number, such as "xii", if the file gives one
    links: tuple[Link, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        """Regions that were put together by hand get their ids here."""
        if any(region.id != (self.index, number) for number, region in enumerate(self.regions)):
            regions = (replace(region, id=RegionId(self.index, number)) for number, region in enumerate(self.regions))
            object.__setattr__(self, "regions", tuple(regions))

    @property
    def words(self) -> tuple[Word, ...]:
        """Every visible word, in reading order. The tuple is built on each use, so keep it if you need it again."""
        return tuple(word for region in self.regions for word in region.words)

    def region_at(self, x: float, y: float) -> Region | None:
        """The smallest region that contains this point, or `None`."""
        found = (region for region in self.regions if region.bbox.contains(x, y))
        return min(found, key=lambda region: region.bbox.width * region.bbox.height, default=None)

    def word_at(self, x: float, y: float) -> Word | None:
        """The word at this point, or `None`. Of several, the smallest wins, so that a watermark does not hide text."""
        found = (word for word in self.words if word.bbox.contains(x, y))
        return min(found, key=lambda word: word.bbox.height, default=None)

    def caption_of(self, figure: Region) -> Region | None:
        """The caption of one of this page's pictures or tables, or `None`."""
        caption = link_captions(self.upright().regions).get(self.regions.index(figure))
        return None if caption is None else self.regions[caption]

    def upright(self) -> "UprightPage":
        """The one place where a turned scan is straightened, for whatever goes by above, below and indented."""
        if not self.angle:
            return UprightPage(self.index, self.width, self.height, self.regions, displayed=self)
        width, height = (self.height, self.width) if round(self.angle / 90) % 2 else (self.width, self.height)
        motion = Motion.between(complex(self.width, self.height) / 2, complex(width, height) / 2, 1, -self.angle)
        return UprightPage(self.index, width, height, to_upright(self.regions, motion), displayed=self)

    def _repr_svg_(self) -> str | None:
        return self.drawer(self) if self.drawer else None


@dataclass(frozen=True, slots=True)
class UprightPage:
    """A page with its print level. Structure is found on these, and `place` leads back to the displayed page."""

    index: int
    width: float
    height: float
    regions: tuple[Region, ...]  # may be only some of the page's
    displayed: Page

    def place(self, region: Region, part: Box | None = None) -> Place:
        """Of a region, or of a part of it. On a turned scan, a part stands for its whole region."""
        if self.displayed.angle:
            return Place(self.index, self.displayed.regions[region.id.number].bbox)
        return Place(self.index, part or region.bbox)
