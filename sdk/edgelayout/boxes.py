"""Arithmetic on arrays of boxes, one `x0, y0, x1, y1` to a row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.floating[Any]]


def areas(boxes: Boxes) -> Boxes:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def intersections(a: Boxes, b: Boxes) -> Boxes:
    """The area shared by each of `a` with each of `b`."""
    sides = np.minimum(a[:, None, 2:], b[None, :, 2:]) - np.maximum(a[:, None, :2], b[None, :, :2])
    shared: Boxes = np.maximum(sides[..., 0], 0) * np.maximum(sides[..., 1], 0)
    return shared


def ious(a: Boxes, b: Boxes) -> Boxes:
    shared = intersections(a, b)
    return shared / np.maximum(areas(a)[:, None] + areas(b)[None] - shared, 1e-9)


def grown(boxes: Boxes, by: float) -> Boxes:
    return boxes + np.array([-by, -by, by, by], boxes.dtype)


def turned(boxes: Boxes, matrix: tuple[float, ...]) -> Boxes:
    """Under a PDF matrix that turns by quarters."""
    corners = boxes.reshape(-1, 2, 2) @ np.reshape(matrix[:4], (2, 2)) + matrix[4:]
    return np.concatenate([corners.min(1), corners.max(1)], axis=1, dtype=np.float32)
