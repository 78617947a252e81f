"""Pages without usable text: OCR gives their words, and a model that sees pixels gives their regions.

Only what an app needs to write an OCR engine is imported here. The rest needs the `vgt` and `ocr` extras.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

__all__ = ["Ocr", "Reading"]


class Reading(NamedTuple):
    """A line, or a word, that an OCR engine has read."""

    text: str
    bbox: Sequence[float]  # x0, y0, x1, y1 in pixels from the top left of the image
    score: float = 1.0  # the engine's confidence, from 0 to 1
    angle: float = 0.0  # in degrees clockwise, if the engine read text that is not upright


class Ocr(Protocol):
    def __call__(self, image: NDArray[np.uint8], /) -> Iterable[Reading | tuple[str, Sequence[float]]]:
        """`image` is rows of RGB pixels. The words of one line come one after the other."""
