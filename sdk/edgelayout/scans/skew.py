"""How far the print on a page is from level, without reading it: lines of print pile up when seen end on."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.scans.pixels import scaled

LONG_SIDE_PIXELS = 1000
MOST_DEGREES, COARSE_DEGREES, FINE_DEGREES = 15, 0.3, 0.05
# Neighbouring pixels that differ by this many of 255 levels are the edge of a stroke.
EDGE_CONTRAST = 32
LEAST_POINTS, MOST_POINTS = 300, 20_000
# A photograph has a best angle too, but it does not stand out this much from the typical one.
LEAST_PROMINENCE = 2


def _sharpness(points: NDArray[np.complex128], angles: NDArray[np.float64]) -> NDArray[np.float64]:
    def of(offsets: NDArray[np.float64]) -> float:
        counts = np.bincount((offsets - offsets.min()).astype(np.intp) // 2)
        return float(np.square(np.diff(counts)).sum())

    turned = (points * turn for turn in np.exp(-1j * np.radians(angles)))
    return np.array([of(level.imag) + of(level.real) for level in turned])


def find_skew(image: Image.Image) -> float:
    """In degrees clockwise from the nearest quarter turn."""
    grey = np.asarray(scaled(image.convert("L"), min(1, LONG_SIDE_PIXELS / max(image.size))), np.int16)
    rows, columns = np.nonzero(np.abs(grey[1:, 1:] - grey[:-1, :-1]) > EDGE_CONTRAST)
    if len(rows) < LEAST_POINTS:
        return 0.0
    # Without jitter, the rows of pixels themselves would be the sharpest lines.
    random = np.random.default_rng(0)
    points = random.permutation(columns + 1j * rows)[:MOST_POINTS]
    points += random.random(len(points)) + 1j * random.random(len(points))
    angles = np.linspace(-MOST_DEGREES, MOST_DEGREES, round(2 * MOST_DEGREES / COARSE_DEGREES) + 1)
    coarse = _sharpness(points, angles)
    if coarse.max() < LEAST_PROMINENCE * np.median(coarse):
        return 0.0
    angles = angles[coarse.argmax()] + np.arange(-COARSE_DEGREES, COARSE_DEGREES, FINE_DEGREES)
    return float(angles[_sharpness(points, angles).argmax()])
