"""An app's own OCR engine, which may read only level and upright print."""

import math
from typing import Any

import numpy as np
from PIL import Image

from edgelayout.geometry import Strip
from edgelayout.scans import Ocr, Reading
from edgelayout.scans.pieces import Piece
from edgelayout.scans.pixels import levelled
from edgelayout.scans.skew import find_skew

# Turning an image blurs it, which is not worth it for fewer degrees than this.
LEAST_SKEW = 0.2
# An answer with fewer characters, or a lower mean score, may come from a page that is the wrong way up.
SURE_CHARACTERS, SURE_SCORE = 40, 0.8
# Another direction has to read this many times better than an earlier one.
LEAST_GAIN = 1.3
CHARACTER_ELONGATION = 0.4  # the width of an average character, in heights of its line


class OwnEngine:
    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr

    def __call__(self, image: Image.Image) -> list[Piece]:
        skew = find_skew(image)
        best: list[Piece] = []
        for turn in (0, 180, 90, 270):
            upright, back = levelled(image, turn + (skew if abs(skew) >= LEAST_SKEW else 0))
            pieces = [_piece(answer, *upright.size) for answer in self._ocr(np.array(upright))]
            pieces = [piece._replace(strip=back(piece.strip)) for piece in pieces if piece.text]
            if not best or _merit(pieces) > LEAST_GAIN * _merit(best):
                best = pieces
            if _merit(best) >= SURE_SCORE**2 * max(SURE_CHARACTERS, sum(len(piece.text) for piece in best)):
                break
        return best


def _merit(pieces: list[Piece]) -> float:
    """A word that is higher than long was read across the image, by an engine that did not say so."""
    return sum(score**2 * len(text) for text, strip, score in pieces if len(text) < 3 or strip.length > strip.height)


def _piece(answer: Any, width: int, height: int) -> Piece:
    try:
        text, bbox, score, angle = Reading(*answer)
        x0, y0, x1, y1, score, angle = numbers = [float(number) for number in (*bbox, score, angle)]
        text = " ".join(str.split(text))
        if not (all(map(math.isfinite, numbers)) and x0 <= x1 and y0 <= y1 and 0 <= score <= 1):
            raise ValueError
    except (TypeError, ValueError):
        raise ValueError(
            f"The OCR engine gave {answer!r}. Expected (text, (x0, y0, x1, y1)), and optionally a score from 0 to 1."
        ) from None
    box = np.clip([x0, y0, x1, y1], 0, [width, height] * 2).tolist()
    return Piece(text, Strip.within(box, angle, CHARACTER_ELONGATION * len(text)), score)
