"""Arithmetic on arrays of boxes, one `x0, y0, x1, y1` to a row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.floating[Any]]


def areas(boxes: Boxes) -> Boxes:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def intersections(a: Boxes, b: Boxes) -> Boxes:
    """The area shared by each of `a` with each of `b`."""
    across, down = (np.minimum(a[:, n + 2, None], b[:, n + 2]) - np.maximum(a[:, n, None], b[:, n]) for n in (0, 1))
    shared: Boxes = np.maximum(across, 0) * np.maximum(down, 0)
    return shared


def ious(a: Boxes, b: Boxes) -> Boxes:
    shared = intersections(a, b)
    return shared / np.maximum(areas(a)[:, None] + areas(b)[None] - shared, 1e-9)


def grown(boxes: Boxes, by: float) -> Boxes:
    return boxes + np.array([-by, -by, by, by], boxes.dtype)


def turned(boxes: Boxes, matrix: tuple[float, ...]) -> NDArray[np.float32]:
    """Under a PDF matrix that turns by quarters."""
    a, b, c, d, e, f = matrix
    corners = boxes.reshape(-1, 2) @ ((a, b), (c, d)) + (e, f)
    one, other = corners[0::2], corners[1::2]
    return np.hstack([np.minimum(one, other), np.maximum(one, other)], dtype=np.float32)
