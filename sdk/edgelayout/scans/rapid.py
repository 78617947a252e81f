"""The built-in OCR: the networks in RapidOCR's package, on our own runtime.

RapidOCR's code is not run. It downloads a model whose hash it does not expect, logs to the console, opens a socket on
import, and starts threads that spin.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

from PIL import Image

from edgelayout.errors import ModelError
from edgelayout.geometry import Strip
from edgelayout.runtime import Engine
from edgelayout.scans.detection import find_strips
from edgelayout.scans.networks import load_built_in, load_detector, load_other
from edgelayout.scans.pieces import Piece
from edgelayout.scans.pixels import levelled
from edgelayout.scans.recognition import UNREAD, Transcript
from edgelayout.scans.spelling import is_wide

DETECTOR_FILE, RECOGNISER_FILE = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
# The longest lines decide which way is up.
SAMPLE_LINES = 4
# Print that is the wrong way up stays well under this score, so a line that reaches it is not tried another way.
SURE_SCORE = 0.9
# Another direction has to read this many times better than the likelier one, and to reach a score that
# Hebrew does not, which passes for Latin capitals when it is upside down.
LEAST_GAIN, LEGIBLE_SCORE = 1.3, 0.82
# A strip that is this much higher than long can be a line across the others. So can a narrow digit.
LEAST_CROSSWISE, MOST_DIGIT = 1.5, 3
# What cannot be read, and is shorter than this many times its height, is more often part of a picture than a word.
LEAST_UNREAD_ELONGATION = 3
# A page with a lower mean score is in another script, and what is less than sure on it only looks like Latin letters.
FOREIGN_SCORE = 0.45
# On a page without Chinese or Japanese words, one of these alone is the sign that it looks like.
SIGNS = {"一": "—", "十": "+", "二": "=", "口": "☐", "夫": "¥"}


def _merit(lines: list[Transcript]) -> float:
    return sum(line.score**4 * len(word.text) for line in lines for word in line.words)


def _mean_score(lines: list[Transcript]) -> float:
    """By characters, so that a line of which nothing could be read counts for little."""
    scores = [line.score for line in lines for word in line.words for _ in word.text]
    return sum(scores) / max(len(scores), 1)


class RapidOcr:
    def __init__(self, folder: Path, engine: Engine, other: Path | None = None) -> None:
        """`other` is a folder with a recogniser to use in place of the one in `folder`."""
        if not ((folder / DETECTOR_FILE).is_file() and (folder / RECOGNISER_FILE).is_file()):
            raise ModelError(f"{folder} lacks {DETECTOR_FILE} or {RECOGNISER_FILE}, which RapidOCR 3.10 has.")
        self._detector = load_detector(folder / DETECTOR_FILE, engine)
        # A line is too little work to share, so each thread takes whole lines. Calls of OpenVINO would take turns.
        self._workers = min(engine.threads, os.cpu_count() or 1) if engine.runtime == "onnxruntime" else 1
        each = engine._replace(threads=1) if self._workers > 1 else engine
        self._recogniser = load_other(other, each) if other else load_built_in(folder / RECOGNISER_FILE, each)

    def __call__(self, image: Image.Image) -> list[Piece]:
        strips = find_strips(self._detector, image)
        is_sideways = sum(strip.height - strip.length for strip in strips) > 0 and any(
            map(_is_surely_crosswise, strips)
        )
        longest = sorted((strip.turned(90 * is_sideways) for strip in strips), key=_stoutness)[:SAMPLE_LINES]
        turn, sample = self._best_turn(image, longest, (0, 180))
        if not (angle := 90 * is_sideways + turn):
            return self._read(image, strips, sample)
        # The detector's boxes are looser around turned print, which costs letters.
        upright, back = levelled(image, angle)
        words = self._read(upright, find_strips(self._detector, upright), sample)
        return [word._replace(strip=back(word.strip)) for word in words]

    def _read(self, image: Image.Image, strips: list[Strip], sample: list[Transcript]) -> list[Piece]:
        # Where even the best lines are in doubt, trying each of them upside down would only double the time.
        along = (0, 180) if _mean_score(sample) > SURE_SCORE else (0,)
        known = {line.strip: line for line in sample if not _is_crosswise(line.strip)}

        def read(strip: Strip) -> Transcript:
            turns = (270, 90) if _is_surely_crosswise(strip) else (0, 270, 90) if _is_crosswise(strip) else along
            return known.get(strip) or self._best_turn(image, [strip], turns)[1][0]

        lines = [
            line
            for line in self._for_each(read, strips)
            if line.words and (line.score or line.strip.length > LEAST_UNREAD_ELONGATION * line.strip.height)
        ]
        is_foreign = sum((line.score - FOREIGN_SCORE) / _stoutness(line.strip) for line in lines) < 0
        words: list[Piece] = []
        for line in lines:
            words += [Piece(UNREAD, line.strip, 0.0)] if is_foreign and line.score < SURE_SCORE else line.words
        if any(len(word.text) > 1 and is_wide(word.text[0]) for word in words):
            return words
        if all(word.text in SIGNS for word in words):  # the edges of a picture
            return []
        return [word._replace(text=SIGNS.get(word.text, word.text)) for word in words]

    def _for_each(self, read: Callable[[Strip], Transcript], strips: Sequence[Strip]) -> list[Transcript]:
        """The threads end with the page, so none is idle between pages or lost in a fork."""
        if self._workers == 1:
            return [*map(read, strips)]
        with ThreadPoolExecutor(self._workers) as pool:
            return [*pool.map(read, strips)]

    def _best_turn(
        self, image: Image.Image, strips: list[Strip], turns: tuple[int, ...]
    ) -> tuple[int, list[Transcript]]:
        """Reading both ways only in doubt costs an upright page nothing, unlike RapidOCR's classifier of angles."""
        best_turn, best = turns[0], [self._recogniser.read(image, strip.turned(turns[0])) for strip in strips]
        for turn in turns[1:]:
            if all(line.score > SURE_SCORE for line in best):
                break
            lines = [self._recogniser.read(image, strip.turned(turn)) for strip in strips]
            if _mean_score(lines) > LEGIBLE_SCORE and _merit(lines) > LEAST_GAIN * _merit(best):
                best_turn, best = turn, lines
        return best_turn, best


def _stoutness(strip: Strip) -> float:
    return strip.height / strip.length


def _is_crosswise(strip: Strip) -> bool:
    return strip.height > LEAST_CROSSWISE * strip.length


def _is_surely_crosswise(strip: Strip) -> bool:
    return strip.height > MOST_DIGIT * strip.length


@lru_cache(4)
def load_rapid_ocr(engine: Engine, other: Path | None = None) -> RapidOcr:
    """Raises `ImportError` without the `ocr` extra. Lines of ever-changing width suit no accelerator."""
    import rapidocr

    return RapidOcr(Path(rapidocr.__file__).with_name("models"), engine.on_cpu(), other)
