"""Collects what a parser written in Python finds, as the arrays that the native one fills."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core

Rectangle = tuple[float, float, float, float]
Point = tuple[float, float]

EVERYWHERE: Rectangle = (-1e9, -1e9, 1e9, 1e9)
UNKNOWN_COLOR = (0.5, 0.5, 0.5)  # of an image, a gradient or a pattern
RENDERED_PIXELS = 1200  # along the longer side of a page, which gives 6-point type 9 to the em


def pack_color(components: Sequence[float], alpha: float) -> int:
    """Grey, RGB or CMYK as 0xAARRGGBB."""
    if len(components) == 4:
        components = [(1 - part) * (1 - components[3]) for part in components[:3]]
    elif len(components) != 3:
        components = list(components[:1] or [0]) * 3
    return int.from_bytes(bytes(round(255 * min(max(part, 0), 1)) for part in (alpha, *components)))


def intersect(a: Rectangle, b: Rectangle) -> Rectangle:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def quad_boxes(numbers: Sequence[float]) -> list[Rectangle]:
    """The box around each quadrilateral of an annotation's QuadPoints."""
    quads = (numbers[at : at + 8] for at in range(0, len(numbers) - 7, 8))
    return [(min(quad[::2]), min(quad[1::2]), max(quad[::2]), max(quad[1::2])) for quad in quads]


class ContentBuilder:
    """Takes coordinates on the displayed page. Shapes may come in any order; `order` says how they are painted."""

    def __init__(self, width: float, height: float) -> None:
        self._page: Rectangle = (0, 0, width, height)
        self._glyphs: list[tuple[int, Rectangle, Point, int, int]] = []
        self._spans: list[tuple[float, int, int, int, int, int, Rectangle]] = []
        self._shapes: list[tuple[Rectangle, int, int, int, float]] = []
        self._pending = 0
        self._has_doubts = False

    def begin_span(
        self, font: str, flags: int, size: float, direction: Point, color: int, order: int, clip: Rectangle
    ) -> None:
        _core.check_glyphs(len(self._glyphs))
        font_id, font_flags = _core.describe_font(font, 0)
        angle = round(math.degrees(math.atan2(direction[1], direction[0])))
        flags |= font_flags | (0 if color >> 24 else _core.INVISIBLE)
        self._spans.append((size, angle, font_id, color, order, flags, intersect(clip, self._page)))

    def add_glyph(self, text: str, box: Rectangle, origin: Point, flags: int = 0) -> None:
        if text == " ":
            self._pending = _core.AFTER_SPACE
            return
        for character in text or chr(_core.NO_CHARACTER):
            self._glyphs.append((ord(character), box, origin, len(self._spans) - 1, flags | self._pending))
            flags, self._pending = _core.SAME_CLUSTER, 0

    def add_shape(
        self, box: Rectangle, color: int, order: int, flags: int, clip: Rectangle, line_width: float = 0
    ) -> None:
        box = intersect(intersect(box, clip), self._page)
        if box[0] <= box[2] and box[1] <= box[3] and color >> 24:
            self._shapes.append((box, color, order, flags, line_width))
            _core.check_shapes(len(self._shapes))

    def finish(self) -> _core.Content:
        self._shapes.sort(key=lambda shape: shape[2])
        glyphs, spans = np.array(self._glyphs, _core.GLYPH), np.array(self._spans, _core.SPAN)
        content = _core.Content(*self._page[2:], glyphs, spans, np.array(self._shapes, _core.SHAPE))
        self._has_doubts = content.drop_unseen()
        return content

    def settle_doubts(
        self, content: _core.Content, render: Callable[[float], NDArray[np.uint8]], *, has_annotations: bool
    ) -> None:
        """After `finish`. If anything may hide text, removes what a rendering at some scale shows as blacked out."""
        if self._has_doubts or has_annotations:
            content.drop_blacked_out(render(RENDERED_PIXELS / max(content.width, content.height)))
