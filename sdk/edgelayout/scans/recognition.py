"""The words of one line, by a network that names a character, or none, for every eight columns (CTC)."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.geometry import Strip
from edgelayout.runtime import Forward
from edgelayout.runtime.sizes import fixed_size
from edgelayout.scans.detection import as_input
from edgelayout.scans.pieces import Piece
from edgelayout.scans.pixels import cut_out
from edgelayout.scans.punctuation import add_punctuation
from edgelayout.scans.spelling import in_visual_order

UNREAD = "\ufffd"
ROWS, STEP_COLUMNS = 48, 8
# The quick network reads clean print as well from this many rows, in two thirds of the time. The rims of the
# detector's box are left out then, so that this share of its height remains.
FEW_ROWS, FEW_ROWS_SHARE = 32, 0.92
# A shorter line has too little context to make up for the rows.
FEW_ROWS_ELONGATION = 2.5
# A word that has a character with a lower chance is read again, with so many steps on either side.
SURE_CHANCE, CONTEXT_STEPS = 0.9, 7
# A line with so many such characters is poor print, in which the quick network also errs where it is sure.
POOR_LINE_DOUBTS = 3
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
REACH_STEPS, MIDDLE_ROWS = 3, 10
# This many such steps in a row are a word.
LEAST_UNREAD_STEPS = 4
# A line with a lower score is noise. So is a doubtful one that has fewer characters than this for each step with ink.
NOISE_SCORE, DOUBTFUL_SCORE, LEAST_DENSITY = 0.5, 0.9, 0.25
# The built-in alphabet has the first letters of Vietnamese, but lacks most, such as the last. The network confidently
# leaves those out.
VIETNAMESE, RARE_VIETNAMESE = frozenset("ơưƠƯ"), "ế"


class Transcript(NamedTuple):
    strip: Strip
    words: list[Piece]
    score: float  # the mean confidence in its characters, and less if they are too few for the ink


class _Steps(NamedTuple):
    """The network's answer for each step."""

    best: NDArray[np.intp]  # 0 for no character
    chance: NDArray[np.float32]


class Recogniser:
    """`quick` is a faster and rougher form of the network, which takes any height. It reads first, if there is one."""

    def __init__(
        self, network: Forward, alphabet: Sequence[str], quick: Forward | None = None, *, fixed_sizes: bool = False
    ) -> None:
        self._network, self._quick, self._fixed_sizes = network, quick, fixed_sizes
        self._characters, self._space = ["", *alphabet, " "], len(alphabet) + 1
        self._signs_of_loss = frozenset() if RARE_VIETNAMESE in alphabet else VIETNAMESE

    def read(self, image: Image.Image, strip: Strip) -> Transcript:
        """Lines go through the network singly: on a CPU a batch saves nothing, and its padding costs."""
        elongation = min(strip.length / strip.height, MOST_ELONGATION)
        width = max(NARROWING * elongation, WIDENING * min(elongation, SHORT_ELONGATION), 0.5)
        steps = self._allowed(math.ceil(width * ROWS / STEP_COLUMNS))
        rows, share = (FEW_ROWS, FEW_ROWS_SHARE) if self._quick and elongation >= FEW_ROWS_ELONGATION else (ROWS, 1)
        cut = cut_out(image, strip._replace(height=share * strip.height), steps * STEP_COLUMNS, rows)
        best, chance = answer = self._steps(self._quick or self._network, cut)
        for begin, end in self._doubtful_spans(answer) if self._quick else ():
            best[begin:end], chance[begin:end] = self._read_again(image, strip, steps, begin, end)
        starts = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        found = {step: self._characters[best[step]] for step in starts.tolist()}
        printed = [step for step, character in found.items() if not character.isspace()]
        score = float(chance[printed].mean()) if printed else 0.0

        inked = _inked_steps(cut)
        density = sum(1 + (found[step] >= "\u2e80") for step in printed) / max(int(inked.sum()), 1)
        if score < NOISE_SCORE or (score < DOUBTFUL_SCORE and density < LEAST_DENSITY):
            found, printed, score = {}, [], 0.0
        unread = _unread_steps(inked, printed)
        if len(unread) > len(printed):
            found, score = {}, 0.0
        found |= dict.fromkeys(unread, UNREAD)
        score *= min(1.0, density / LEAST_DENSITY)
        if not self._signs_of_loss.isdisjoint(found.values()):
            score = min(score, NOISE_SCORE)
        if score > NOISE_SCORE and elongation < MOST_ELONGATION:
            add_punctuation(found, image, strip, strip.length / steps)
        return Transcript(strip, _words(found, strip, strip.length / steps, score), score)

    def _allowed(self, steps: int) -> int:
        """A line is stretched to a fixed size, since padding would change what the network reads."""
        return fixed_size(steps, least_step=2) if self._fixed_sizes else steps

    def _steps(self, network: Forward, cut: Image.Image) -> _Steps:
        chances = network(as_input(cut))[0][0]
        best = chances.argmax(axis=1)
        chance = chances[np.arange(len(best)), best]
        best[(best == 0) & (chances[:, self._space] > SPACE_CHANCE)] = self._space
        return _Steps(best, chance)

    def _doubtful_spans(self, answer: _Steps) -> list[tuple[int, int]]:
        """The first step and the end of each doubtful word. Words that are near each other make one span."""
        best, chance = answer
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        is_printed = (best[starts] != 0) & (best[starts] != self._space)
        doubts = starts[is_printed & (np.maximum.reduceat(chance, starts) < SURE_CHANCE)]
        if len(doubts) >= POOR_LINE_DOUBTS:
            return [(0, len(best))]
        spans: list[tuple[int, int]] = []
        for before, end in pairwise([-1, *np.flatnonzero(best == self._space).tolist(), len(best)]):
            if ((before < doubts) & (doubts < end)).any():
                spans.append(
                    (spans.pop()[0] if spans and before - spans[-1][1] < 2 * CONTEXT_STEPS else before + 1, end)
                )
        return spans

    def _read_again(self, image: Image.Image, strip: Strip, steps: int, begin: int, end: int) -> _Steps:
        """A span of the strip's `steps`, with all rows. A whole line is poor print, which int8 reads worse."""
        network = self._quick if self._quick and end - begin < steps else self._network
        count = self._allowed(min(end + CONTEXT_STEPS, steps) - max(begin - CONTEXT_STEPS, 0))
        first, pitch = min(max(begin - CONTEXT_STEPS, 0), steps - count), strip.length / steps
        cut = cut_out(image, strip.part(first * pitch, (first + count) * pitch), count * STEP_COLUMNS, ROWS)
        return _Steps._make(column[begin - first : end - first] for column in self._steps(network, cut))


def _inked_steps(cut: Image.Image) -> NDArray[np.bool_]:
    """Where upright strokes cross the middle of the line, which rules and leaders do not."""
    grey = np.asarray(cut.convert("L"), np.int16)
    rim = round(len(grey) * (1 - MIDDLE_ROWS / ROWS) / 2)
    middle = grey[rim:-rim].mean(axis=0).reshape(-1, STEP_COLUMNS)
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
    words += [Piece(text, strip.part(begin, strip.length), score)] if text else []
    # The network reads from left to right in every script. Turning the order twice gives the logical one.
    return [word._replace(text=in_visual_order(word.text)) for word in words]
