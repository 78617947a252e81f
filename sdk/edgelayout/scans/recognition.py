"""The words of one line, by a network that names a character, or none, for every eight columns (CTC)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.geometry import Strip
from edgelayout.runtime import Network
from edgelayout.scans.detection import as_input
from edgelayout.scans.pieces import Piece
from edgelayout.scans.pixels import cut_out
from edgelayout.scans.punctuation import add_punctuation

UNREAD = "\ufffd"
ROWS, STEP_COLUMNS = 48, 8
# Time grows with the width. Print that is narrowed to this share is read as well as before; at 0.8, letters go missing.
NARROWING = 0.9
# Lines up to this elongation are mostly the numbers of tables. They cost little, and are read better when widened.
WIDENING, SHORT_ELONGATION = 1.15, 4
# The network is shy of spaces in tight print. A step without a character is one if it has this chance of it.
SPACE_CHANCE = 0.05
# No line is this many times as long as it is high. The network's answer takes 400 kB for each.
MOST_ELONGATION = 200
# The network passes over a script that it does not know in silence. That shows as ink in the middle rows which is
# further than this many steps from any character. An ideograph is six steps wide.
REACH_STEPS, MIDDLE_ROWS = 3, slice(19, 29)
# This many such steps in a row are a word.
LEAST_UNREAD_STEPS = 4
# A line with a lower score is noise. So is a doubtful one that has fewer characters than this for each step with ink.
NOISE_SCORE, DOUBTFUL_SCORE, LEAST_DENSITY = 0.5, 0.9, 0.25
# The alphabet has these letters of Vietnamese, but lacks most others, which the network confidently leaves out.
VIETNAMESE = frozenset("ơưƠƯ")


class Transcript(NamedTuple):
    strip: Strip
    words: list[Piece]
    score: float  # the mean confidence in its characters, and less if they are too few for the ink


class Recogniser:
    def __init__(self, network: Network, alphabet: Sequence[str]) -> None:
        self._network, self._characters = network, ["", *alphabet, " "]

    def read(self, image: Image.Image, strip: Strip) -> Transcript:
        """Lines go through the network singly: on a CPU a batch saves nothing, and its padding costs."""
        elongation = min(strip.length / strip.height, MOST_ELONGATION)
        width = max(NARROWING * elongation, WIDENING * min(elongation, SHORT_ELONGATION), 0.5)
        steps = math.ceil(width * ROWS / STEP_COLUMNS)
        cut = cut_out(image, strip, steps * STEP_COLUMNS, ROWS)
        chances = self._network(as_input(cut))[0][0]
        best = chances.argmax(axis=1)
        best[(best == 0) & (chances[:, -1] > SPACE_CHANCE)] = len(self._characters) - 1
        starts = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        found = {step: self._characters[best[step]] for step in starts.tolist()}
        printed = [step for step, character in found.items() if not character.isspace()]
        score = float(chances[printed, best[printed]].mean()) if printed else 0.0

        inked = _inked_steps(cut)
        density = sum(1 + (found[step] >= "\u2e80") for step in printed) / max(int(inked.sum()), 1)
        if score < NOISE_SCORE or (score < DOUBTFUL_SCORE and density < LEAST_DENSITY):
            found, printed, score = {}, [], 0.0
        unread = _unread_steps(inked, printed)
        if len(unread) > len(printed):
            found, score = {}, 0.0
        found |= dict.fromkeys(unread, UNREAD)
        score *= min(1.0, density / LEAST_DENSITY)
        if not VIETNAMESE.isdisjoint(found.values()):
            score = min(score, NOISE_SCORE)
        if score > NOISE_SCORE and elongation < MOST_ELONGATION:
            add_punctuation(found, image, strip, strip.length / steps)
        return Transcript(strip, _words(found, strip, strip.length / steps, score), score)


def _inked_steps(cut: Image.Image) -> NDArray[np.bool_]:
    """Where upright strokes cross the middle of the line, which rules and leaders do not."""
    grey = np.asarray(cut.convert("L"), np.int16)
    middle = grey[MIDDLE_ROWS].mean(axis=0).reshape(-1, STEP_COLUMNS)
    inked: NDArray[np.bool_] = np.ptp(middle, axis=1) > np.ptp(grey) / 5
    return inked


def _unread_steps(inked: NDArray[np.bool_], printed: list[int]) -> list[int]:
    unread = inked.copy()
    for step in printed:
        unread[max(0, step - REACH_STEPS) : step + REACH_STEPS + 1] = False
    edges = np.flatnonzero(np.diff(unread, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [step for begin, end in edges if end - begin >= LEAST_UNREAD_STEPS for step in range(begin, end)]


def _words(characters: dict[int, str], strip: Strip, pitch: float, score: float) -> list[Piece]:
    """Each word reaches to the middle of the spaces around it."""
    words, text, begin = [], "", 0.0
    for step, character in sorted(characters.items()):
        if character.isspace() and text:
            words.append(Piece(text, strip.part(begin, (step + 0.5) * pitch), score))
            text, begin = "", (step + 0.5) * pitch
        elif not character.isspace() and not (character == UNREAD and text.endswith(UNREAD)):
            text += character
    return [*words, Piece(text, strip.part(begin, strip.length), score)] if text else words
