"""A copy of a labelled page that augmentation can edit."""

from collections.abc import Callable
from itertools import compress

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from edgelayout.boxes import Boxes, grown
from edgelayout.models.glam import IMAGE_SIZE
from export.models.glam.examples import Example


class Draft:
    """A copy of a page whose coordinates can be changed in place."""

    def __init__(self, example: Example) -> None:
        content = example.content
        self.size = np.array([content.width, content.height], np.float32)
        self.glyphs, self.spans, self.shapes = content.glyphs, content.spans, content.shapes
        self.boxes, self.labels = example.boxes.copy(), list(example.labels)
        self.alternatives = example.alternatives
        self.image = None if example.image is None else example.image.copy()

    def views(self) -> tuple[Boxes, Boxes, Boxes]:
        """Glyph boxes, glyph origins and shape boxes."""
        fields = self.glyphs["box"], self.glyphs["origin"], self.shapes["box"]
        glyphs, origins, shapes = (structured_to_unstructured(field, copy=False) for field in fields)
        return glyphs, origins, shapes

    def transform(self, axis: int, scale: float, shift: float) -> None:
        for points in (*self.views(), self.boxes):
            for column in range(axis, points.shape[1], 2):
                points[:, column] = points[:, column] * scale + shift

    def pixel_centres(self, axis: int) -> Boxes:
        """In points. `axis` is 0 for x, as everywhere here."""
        count = IMAGE_SIZE[1 - axis]
        centres: Boxes = (np.arange(count) + 0.5) * self.size[axis] / count
        return centres

    def resize(self, axis: int, size: float, move: Callable[[Boxes], Boxes]) -> None:
        """Gives the page another size, and takes the image's pixels along to where `move` puts their positions."""
        moved = move(self.pixel_centres(axis))
        self.size[axis] = size
        if self.image is not None:
            order = np.argsort(moved)
            nearest = order[np.searchsorted(moved[order], self.pixel_centres(axis)).clip(max=len(order) - 1)]
            self.image = self.image.take(nearest, axis=1 - axis)

    def keep(self, glyphs: NDArray[np.bool_], shapes: NDArray[np.bool_], regions: NDArray[np.bool_]) -> None:
        self.glyphs, self.shapes, self.boxes = self.glyphs.compress(glyphs), self.shapes[shapes], self.boxes[regions]
        self.labels, self.alternatives = (
            list(compress(self.labels, regions)),
            list(compress(self.alternatives, regions)),
        )


def contents(draft: Draft, chosen: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The glyphs and the shapes of a region."""
    _, origins, shapes = draft.views()
    x0, y0, x1, y1 = grown(draft.boxes[chosen, None], 1)[0]
    glyphs_in = (origins[:, 0] >= x0) & (origins[:, 0] <= x1) & (origins[:, 1] >= y0) & (origins[:, 1] <= y1)
    shapes_in = (
        (shapes[:, 0] >= x0 - 8) & (shapes[:, 1] >= y0 - 8) & (shapes[:, 2] <= x1 + 8) & (shapes[:, 3] <= y1 + 8)
    )
    return glyphs_in, shapes_in
