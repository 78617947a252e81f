"""What every OCR engine is made to answer."""

from collections.abc import Sequence
from typing import NamedTuple

from edgelayout.geometry import Strip


class Piece(NamedTuple):
    """Text that was read, and where."""

    text: str
    strip: Strip
    score: float


def weighted_median(values: Sequence[float], weights: Sequence[float]) -> float:
    """0 if there are no values."""
    rest = sum(weights) / 2
    for value, weight in sorted(zip(values, weights, strict=True)):
        if (rest := rest - weight) <= 0:
            return value
    return 0.0
