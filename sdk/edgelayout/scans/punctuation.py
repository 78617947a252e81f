"""The punctuation that the recogniser's alphabet lacks, told by its shape: „ ‚ ¡ ‹ ›

The network passes over these marks, or reads the nearest that it knows. All lengths are in heights of a capital.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.geometry import Strip
from edgelayout.scans.pixels import cut_out

ROWS = 48
# The first finds the thin tail of a comma, and the second the gap under a bold dot.
INK_CONTRASTS = 0.28, 0.5
# The detector, too, may leave a mark at either end of a line out. In heights of the line.
OVERHANG = 0.4
# With fewer letters, the baseline is not known.
LEAST_LETTERS, LEAST_CAPITAL_ROWS = 3, 12
# A mark is this near to its word at most, as on a typewriter, and this many times further from the next one.
MAX_GAP, LEAST_SPACE_RATIO = 0.65, 1.4
LEAST_SPACE = 0.25
# The network places a character only roughly.
MAX_OFFSET, MAX_OWN_OFFSET = 1.4, 0.4
WORD = re.compile(r"\W*[A-Za-zÀ-ž][^\u0370-\u03ff]*")
# What the network reads for each mark, if anything.
LOOK_ALIKES = {"„": ',，"', "‚": ",，", "¡": "i!", "‹": "<〈", "›": ">〉"}
# These can have the shape of each mark, and the network knows them.
KNOWN = {"„": "._", "‚": "._", "¡": "j;:([{|", "‹": "([{«»ce", "›": ")]}«»"}


class _Blob(NamedTuple):
    """Columns of ink between blank ones."""

    left: float
    right: float
    top: float  # above the baseline
    bottom: float
    ink: NDArray[np.bool_]

    @property
    def is_comma(self) -> bool:
        return self.top < 0.35 and self.bottom < -0.03 and 0.19 < self.top - self.bottom < 0.5 and self.width < 0.65

    @property
    def is_dotted_stem(self) -> bool:
        rows: list[bool] = self.ink.max(axis=1).tolist()
        return (
            self.width < 0.36
            and self.top > 0.45
            and not all(rows[: len(rows) * 2 // 5])
            and all(rows[len(rows) // 2 :])
        )

    @property
    def begins_low(self) -> bool:
        first_rows = self.ink[:, self.ink.max(axis=0).argmax()]
        return self.bottom < -0.08 and bool(first_rows.argmax() > len(first_rows) // 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    def chevron(self) -> str:
        height = self.top - self.bottom
        # Unlike a "c", it floats above the baseline.
        if not (self.bottom > 0.02 and self.top < 0.75 and height > 0.35 and self.width < 0.8 * height):
            return ""
        if not self.ink.any(axis=1).all() or np.diff(self.ink, axis=1, prepend=False).sum(axis=1).max() > 2:
            return ""
        middles = (self.ink * np.arange(self.ink.shape[1])).sum(axis=1) / self.ink.sum(axis=1) / self.ink.shape[1]
        quarter = max(1, len(middles) // 4)
        bends = np.array([middles[:quarter].mean(), middles[-quarter:].mean()]) - middles[len(middles) // 2]
        return "‹" if bends.min() > 0.2 else "›" if bends.max() < -0.2 else ""


def _faint_ink(contrast: NDArray[np.int16]) -> NDArray[np.bool_]:
    faint: NDArray[np.bool_] = contrast > INK_CONTRASTS[0] * contrast.max()
    # What reaches in from above or below is of another line.
    faint &= ~(np.logical_and.accumulate(faint) | np.logical_and.accumulate(faint[::-1])[::-1]) | faint[ROWS // 2]
    return faint


def _blobs(ink: NDArray[np.bool_], faint: NDArray[np.bool_]) -> tuple[list[_Blob], float]:
    """With the height of a capital in pixels."""
    # Faint ink holds a letter together whose hairlines are thin. Half of an "o" would pass for a guillemet.
    edges = np.flatnonzero(np.diff(faint.any(axis=0), prepend=False, append=False)).reshape(-1, 2)
    edges = edges[np.logical_or.reduceat(ink.any(axis=0), edges[:, 0])]
    if len(edges) < LEAST_LETTERS:
        return [], 1
    rows = np.logical_or.reduceat(ink, edges[:, 0], axis=1)
    tops, bottoms = rows.argmax(axis=0), ROWS - rows[::-1].argmax(axis=0)
    baseline = float(np.median(bottoms))
    capital = baseline - float(np.percentile(tops, 10))
    if capital < LEAST_CAPITAL_ROWS:
        return [], 1
    return [
        _Blob(x0 / capital, x1 / capital, (baseline - y0) / capital, (baseline - y1) / capital, ink[y0:y1, x0:x1])
        for (x0, x1), y0, y1 in zip(edges.tolist(), tops.tolist(), bottoms.tolist(), strict=True)
    ], capital


class _Mark(NamedTuple):
    text: str
    middle: float
    opens: bool  # whether it begins a word or ends one
    is_before_i: bool


def _is_edge(inner: float, outer: float) -> bool:
    """Whether the gaps on the two sides of a mark are those at the edge of a word."""
    return inner < MAX_GAP and outer > max(LEAST_SPACE, LEAST_SPACE_RATIO * inner)


def _marks(blobs: list[_Blob]) -> Iterator[_Mark]:
    gaps = [np.inf, *(after.left - before.right for before, after in pairwise(blobs)), np.inf]
    for at, blob in enumerate(blobs):
        end = at + 1
        if blob.is_comma:
            end += end < len(blobs) and blobs[end].is_comma and gaps[end] < 0.3
            # The second comma may run into the first, or lie under the arm of a "W".
            is_joined = end < len(blobs) and gaps[end] < 0.3 and blobs[end].begins_low
            text = "„" if end > at + 1 or is_joined or blob.width > 0.8 * (blob.top - blob.bottom) else "‚"
        else:
            text = "¡" if blob.bottom < -0.12 and blob.is_dotted_stem else blob.chevron()
        before, after = gaps[at], gaps[end]
        if text == "‚" and blob.bottom > -0.08:
            continue  # a speck, or a full stop
        if text in ("‹", "›") and any(other.chevron() for other in blobs[max(at - 1, 0) : at] + blobs[end : end + 1]):
            continue  # half of « or »
        if text and _is_edge(inner=after, outer=before) and blobs[end].top > 0.35:
            yield _Mark(text, (blob.left + blobs[end - 1].right) / 2, True, blobs[end].is_dotted_stem)
        elif text in ("‹", "›") and _is_edge(inner=before, outer=after):
            yield _Mark(text, (blob.left + blob.right) / 2, False, False)


def add_punctuation(characters: dict[int, str], image: Image.Image, strip: Strip, pitch: float) -> None:
    """`characters` are what was read, by their step along the strip. A step is `pitch` pixels long."""
    overhang = OVERHANG * strip.height
    wider = strip.part(-overhang, strip.length + overhang)
    scale = ROWS / strip.height
    grey = np.asarray(cut_out(image, wider, round(wider.length * scale), ROWS).convert("L"), np.int16)
    as_read = dict(sorted(characters.items()))
    contrast = np.abs(grey - int(np.median(grey[:, ::3])))
    faint = _faint_ink(contrast)
    for least in reversed(INK_CONTRASTS):  # so that the first has the last word
        blobs, capital = _blobs(faint & (contrast > least * contrast.max()), faint)
        marks = list(_marks(blobs))
        is_paired = {"‹", "›"} <= {mark.text for mark in marks}
        for mark in marks:
            places = {step: ((step + 0.5) * pitch + overhang) * scale / capital for step in as_read}
            characters |= _placed(
                mark, as_read, {step: abs(place - mark.middle) for step, place in places.items()}, is_paired
            )


def _placed(mark: _Mark, characters: dict[int, str], offsets: dict[int, float], is_paired: bool) -> dict[int, str]:
    """The characters that change. `offsets` says how far each one is from the mark.

    A guillemet for which nothing was read is believed only on a line that `is_paired`: one that has both kinds.
    """
    steps = list(characters)
    texts = [" ", *characters.values(), " "]
    edges = [at for at in range(len(steps)) if texts[at + 1].strip() and texts[at if mark.opens else at + 2].isspace()]
    at = min(edges, key=lambda at: offsets[steps[at]], default=None)
    if at is None or offsets[step := steps[at]] > MAX_OFFSET:
        return {}
    read, following = texts[at + 1 : at + 3]
    nearby = {characters[near] for near in steps if offsets[near] < MAX_OWN_OFFSET}
    if nearby & set(KNOWN[mark.text]) or (read.isdigit() and "," in nearby):
        return {}
    # Indices, broken digits and Greek letters have such shapes too, so a mark needs a word.
    word = "".join(texts[at + 1 :]).split()[0] if mark.opens else "".join(texts[: at + 2]).split()[-1]
    if not WORD.fullmatch(word):
        return {}
    is_own_letter = read == "i" and mark.is_before_i and following != "i"
    if read not in LOOK_ALIKES[mark.text] or is_own_letter:
        if mark.text in "‹›" and not is_paired:
            return {}
        return {step: mark.text + read if mark.opens else read + mark.text}
    return {step: mark.text} | ({steps[at + 1]: ""} if (mark.text, following) == ("„", ",") else {})
