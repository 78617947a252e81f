"""The table's own coordinates: in ems, with text that runs from left to right and lines that go down."""

import math

import numpy as np
from numpy.typing import NDArray

from edgelayout.characters import is_mostly_right_to_left

Boxes = NDArray[np.float64]

# No page is this large, in points, and sums of such numbers stay finite.
MAX_COORDINATE = 1e6
LEAST_FONT_SIZE = 0.01  # in points; boxes without height must not divide by zero
# Word boxes are about this high, in ems. A font size that is off by more than the factor is not trusted.
WORD_HEIGHT_EM, MAX_SIZE_ERROR = 1.1, 2.0

# For each quarter turn: which side of a displayed box becomes each side of the upright one, and with what sign.
_TURNS = (
    ([0, 1, 2, 3], [1, 1, 1, 1]),
    ([1, 2, 3, 0], [1, -1, 1, -1]),
    ([2, 3, 0, 1], [-1, -1, -1, -1]),
    ([3, 0, 1, 2], [-1, 1, -1, 1]),
)


def bounded(boxes: Boxes) -> Boxes:
    """Finite, and with their sides in order."""
    finite: Boxes = np.fmin(np.fmax(boxes, -MAX_COORDINATE), MAX_COORDINATE)  # unlike clip, these drop a NaN
    return np.sort(finite.reshape(-1, 2, 2), axis=1).reshape(-1, 4)


def upright(text: str, words: Boxes, rules: Boxes, angle: int, font_size: float) -> tuple[Boxes, Boxes]:
    """A right-to-left table is mirrored, so that its first column is the one that is read first."""
    sides, signs = _TURNS[(angle + 45) // 90 % 4]
    boxes = np.concatenate([words, rules])[:, sides] * signs
    if is_mostly_right_to_left(text):
        boxes = boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1]
    heights = np.sort(boxes[: len(words), 3] - boxes[: len(words), 1])
    seen = max(float(heights[len(words) // 2]) / WORD_HEIGHT_EM, LEAST_FONT_SIZE)
    is_plausible = math.isfinite(font_size) and seen / MAX_SIZE_ERROR < font_size < seen * MAX_SIZE_ERROR
    boxes /= font_size if is_plausible else seen
    return boxes[: len(words)], boxes[len(words) :]
