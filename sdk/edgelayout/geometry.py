"""Boxes, rectangles at an angle, and the motions that turn a page. A point is x + iy, with y going down."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# Near 45 degrees, rectangles of very different shapes have the same bounding box. The cosine of twice the angle.
LEAST_DETERMINANT = 0.2


class Box(NamedTuple):
    """A rectangle, in points from the top left of the page as a viewer shows it."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    def contains(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1


@lru_cache(64)  # a page has few angles, and thousands of boxes
def direction(degrees: float) -> complex:
    """Exact for quarter turns."""
    quarters, rest = divmod(degrees, 90)
    return (1, 1j, -1, -1j)[int(quarters) % 4] * cmath.rect(1, math.radians(rest))


def skew_of(degrees: float) -> float:
    """The way from the nearest quarter turn."""
    return (degrees + 45) % 90 - 45


class Strip(NamedTuple):
    """A rectangle that is `length` long in the direction of `angle`, in degrees clockwise."""

    centre: complex
    length: float
    height: float
    angle: float = 0.0

    @classmethod
    def within(cls, box: Sequence[float], angle: float = 0.0, elongation: float = 1.0) -> "Strip":
        """The strip that has this bounding box. `elongation` is a guess at its shape, for when the box cannot tell."""
        (x0, y0, x1, y1), along = box, direction(angle)
        across, down, cos, sin = x1 - x0, y1 - y0, abs(along.real), abs(along.imag)
        if abs(determinant := cos**2 - sin**2) > LEAST_DETERMINANT:
            length, height = (across * cos - down * sin) / determinant, (down * cos - across * sin) / determinant
        else:
            height = (across + down) / (cos + sin) / (1 + elongation)
            length = elongation * height
        return cls(complex(x0 + x1, y0 + y1) / 2, max(length, 0), max(height, 0), angle)

    @property
    def bbox(self) -> Box:
        along, x, y = direction(self.angle), self.centre.real, self.centre.imag
        cos, sin = abs(along.real), abs(along.imag)
        across, down = (self.length * cos + self.height * sin) / 2, (self.length * sin + self.height * cos) / 2
        return Box(x - across, y - down, x + across, y + down)

    @property
    def corner(self) -> complex:
        """The top left, for someone who reads it."""
        return self.centre - complex(self.length, self.height) / 2 * direction(self.angle)

    def turned(self, degrees: int) -> "Strip":
        """The same rectangle, to be read in a direction that differs by a multiple of 90 degrees."""
        if not degrees:
            return self
        length, height = (self.height, self.length) if degrees % 180 else (self.length, self.height)
        return Strip(self.centre, length, height, (self.angle + degrees) % 360)

    def part(self, begin: float, end: float) -> "Strip":
        """Between two distances from its start."""
        shift = (begin + end - self.length) / 2 * direction(self.angle)
        return Strip(self.centre + shift, end - begin, self.height, self.angle)


class Motion(NamedTuple):
    """Scales, turns clockwise about the origin, and shifts."""

    scale: float = 1.0
    angle: float = 0.0
    shift: complex = 0j

    @classmethod
    def between(cls, source: complex, target: complex, scale: float, angle: float) -> "Motion":
        """The one that takes the point `source` to `target`."""
        return cls(scale, angle, target - source * cls(scale, angle).factor)

    @property
    def factor(self) -> complex:
        return self.scale * direction(self.angle)

    @property
    def inverse(self) -> "Motion":
        return Motion.between(self.shift, 0, 1 / self.scale, -self.angle)

    def then(self, other: "Motion") -> "Motion":
        return Motion(self.scale * other.scale, self.angle + other.angle, self.shift * other.factor + other.shift)

    def __call__(self, strip: Strip) -> Strip:
        centre, angle = strip.centre * self.factor + self.shift, (strip.angle + self.angle) % 360
        return Strip(centre, strip.length * self.scale, strip.height * self.scale, angle)
