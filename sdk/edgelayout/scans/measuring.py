"""From the loose boxes of OCR to what a PDF would tell: each line's baseline, size and weight, and each word's ends."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.geometry import Strip, direction
from edgelayout.scans.pieces import Piece
from edgelayout.scans.pixels import cut_out
from edgelayout.scans.spelling import in_visual_order, is_wide, width_of

# In em, for an average text face.
CAP_HEIGHT, X_HEIGHT, IDEOGRAPH_HEIGHT, IDEOGRAPH_DEPTH, SPACE = 0.71, 0.49, 0.92, 0.1, 0.3
SIDE_BEARING = 0.04
# A detector's box is about this many em high, with the baseline this far down it.
BOX_EM, BOX_BASELINE = 1.25, 0.72
# A size in em outside these parts of the box's height was measured on something else than the letters.
LEAST_SIZE, MOST_SIZE = 0.4, 1.5
# In heights of the box: what is looked at above and below it, the widest gap within a line, and how far the end of a
# word is looked for from where the engine puts it.
RIM, MOST_GAP, END_REACH = 0.1, 0.6, 0.35
# Larger print is measured on a reduced image.
MOST_ROWS, MOST_COLUMNS = 96, 8000
INKED = 0.4  # of the line's full contrast
# A bullet is a solid blot of this size in em, no further than the third figure before its line.
LEAST_BULLET, MOST_BULLET, BULLET_REACH = 0.17, 0.6, 3.0
_SHORT_LETTERS = frozenset(
    "acegmnopqrsuvwxyz" + "агдежзиклмнопстухцчшщъыьэюя" + "αγεηικμνοπρσςτυφχψω" + "ءبةتثجحخدذرزسشصضعغفقمنهوىيپچژی"
)

Ink = NDArray[np.float32]  # from 0 for paper to 1


class Setting(NamedTuple):
    """How one line is set."""

    words: list[tuple[str, float, float]]  # from left to right, each with its distances from `origin`
    origin: complex  # on the baseline
    angle: float
    size: float
    weight: float  # the width of a stem, in em; 0 if it is not known
    score: float


def measure(grey: Image.Image, pieces: Sequence[Piece]) -> list[Setting]:
    """In pixels of `grey`."""
    return [_measure_line(grey, line) for line in _lines(pieces)]


def _level(strip: Strip) -> Strip:
    return Strip(strip.centre * direction(-strip.angle), max(strip.length, 1), max(strip.height, 1))


def _lines(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    line: list[Piece] = []
    for piece in pieces:
        if line and not _are_neighbours(line[-1].strip, piece.strip):
            yield line
            line = []
        line.append(piece)
    if line:
        yield line


def _are_neighbours(first: Strip, second: Strip) -> bool:
    offset, (low, high) = _level(second).centre - _level(first).centre, sorted((first.height, second.height))
    gap = abs(offset.real) - (first.length + second.length) / 2
    return first.angle == second.angle and abs(offset.imag) < high / 4 < low / 1.8 and -low < gap < MOST_GAP * high


def _measure_line(grey: Image.Image, line: list[Piece]) -> Setting:
    angle, score = line[0].strip.angle, min(piece.score for piece in line)
    placed = sorted((_level(piece.strip).bbox, in_visual_order(piece.text)) for piece in line)
    lefts, tops, rights, bottoms = zip(*(box for box, _ in placed), strict=True)
    level = Strip.within((min(lefts), min(tops), max(rights), max(bottoms)))
    strip = Strip(level.centre * direction(angle), level.length, level.height * (1 + 2 * RIM), angle)
    scale = min(1, MOST_ROWS / strip.height, MOST_COLUMNS / strip.length)
    cut = np.asarray(cut_out(grey, strip, math.ceil(strip.length * scale), math.ceil(strip.height * scale)), np.float32)
    across, down = strip.length / cut.shape[1], strip.height / cut.shape[0]
    paper = float(np.median(cut))
    contrast = max(cut.min() - paper, cut.max() - paper, key=abs) or 1.0
    ink = np.clip((cut - paper) / contrast, 0, 1)
    ink[:, (ink > INKED).all(axis=0)] = 0  # the border of a cell

    rows = len(ink) / (1 + 2 * RIM)
    guess = rows * (RIM + BOX_BASELINE), rows / BOX_EM
    baseline, size = _baseline_and_size(ink, "".join(text for _, text in placed)) or guess
    if not LEAST_SIZE * rows < size < MOST_SIZE * rows:
        baseline, size = guess
    band = ink[max(0, round(baseline - CAP_HEIGHT * size)) : max(1, round(baseline))]
    stems = band[-max(1, round(0.8 * X_HEIGHT * size)) : -max(1, round(0.2 * X_HEIGHT * size))]
    weight = float(2 * stems.sum() / max(np.abs(np.diff(stems)).sum(), 1) / size)

    spans = [((box.x0 - lefts[0]) / across, (box.x1 - lefts[0]) / across, text) for box, text in placed]
    words = [(text, begin * across, end * across) for text, begin, end in _find_words(band, spans, rows, size)]
    origin = strip.corner + 1j * baseline * down * direction(angle)
    setting = Setting(words, origin, angle, size * down, weight, score)
    return _with_bullet(grey, setting, paper, contrast)


def _baseline_and_size(ink: Ink, text: str) -> tuple[float, float] | None:
    """In rows. Upright edges are counted and not ink, so that an underline or a rule counts for nothing."""
    if not any(map(str.isalnum, text)):
        return None
    edges = np.pad(np.abs(np.diff(ink, axis=1)).sum(axis=1), 3)
    middle = len(ink) // 2
    # From here on, the row `n` of `ink` is `edges[n + 3]`.
    foot = middle + int((edges[middle + 2 : -4] - edges[middle + 4 : -2]).argmax())
    above, below = edges[foot + 1], edges[foot + 5]
    if above <= below:
        return None
    baseline = foot - 1 + float(np.clip((edges[foot + 2 : foot + 5] - below) / (above - below), 0, 1).sum())
    if 2 * sum(map(is_wide, text)) > len(text):
        inked = np.flatnonzero(edges > edges.max() / 4) - 3
        size = (inked[-1] + 1 - inked[0]) / IDEOGRAPH_HEIGHT
        return inked[-1] + 1 - IDEOGRAPH_DEPTH * size, size

    tall = sum(character.isalnum() and character not in _SHORT_LETTERS for character in text)
    top = _top(ink, min(middle, foot), max(1, tall / 2))
    has_ascenders = tall > text.count("i") + text.count("t")
    return baseline, (baseline - top) / (CAP_HEIGHT if has_ascenders else X_HEIGHT)


def _top(ink: Ink, row: int, least_columns: float) -> float:
    """Strokes are followed upwards from `row`, so that the tails of the line above are not taken for them."""
    strokes = ink[row] > INKED / 2
    while row:
        near = strokes | np.roll(strokes, 1) | np.roll(strokes, -1)
        strokes = near & (ink[row - 1] > INKED)
        if strokes.sum() < least_columns:
            # The last two rows are covered in part, as their share of the ink in the one below them shows.
            tips = ink[row - 1 : row + 2] @ near
            return row + 1 - min(2.0, float(tips[:2].sum() / max(tips[-1], 1e-3)))
        row -= 1
    return 0.0


def _find_words(
    band: Ink, spans: list[tuple[float, float, str]], rows: float, size: float
) -> list[tuple[str, float, float]]:
    """Each word with its first and last column. A space is the widest gap near the place where it is expected."""
    inked = band.max(axis=0, initial=0) > INKED
    changes = np.flatnonzero(np.diff(inked, prepend=False, append=False)).astype(float)
    first, last = (changes[0], changes[-1]) if len(changes) else (0.0, float(len(inked)))
    gaps = changes[1:-1].reshape(-1, 2)
    texts, expected = [], []
    for (begin, end, text), following in zip(spans, [*spans[1:], None], strict=True):
        parts = text.split(" ")
        texts += parts
        ends = [*accumulate(width_of(part) + SPACE for part in parts)]
        begin, pitch = max(begin, first), (min(end, last) - max(begin, first)) / (ends[-1] - SPACE)
        expected += [(begin + (at - SPACE / 2) * pitch, 3 * END_REACH * rows) for at in ends[:-1]]
        if following:
            expected.append(((end + following[0]) / 2, END_REACH * rows))
    spaces, reached = [], first
    for at, reach in expected:
        distances = np.maximum(np.maximum(gaps[:, 0] - at, at - gaps[:, 1]), 0)
        near = np.flatnonzero((distances < reach) & (gaps[:, 0] > reached))
        merits = np.minimum(gaps[near, 1] - gaps[near, 0], size) - 0.2 * size * distances[near] / reach
        at = max(at, reached + 1)
        left, reached = gaps[near[merits.argmax()]] if len(near) else (at, at)
        spaces.append((left, reached))

    # Ink stands further apart than advances do, most of all in typescript, where a space would pass for a gutter.
    pitch = (last - first) / (sum(map(len, texts)) + len(spaces))
    usual = float(np.median([right - left for left, right in spaces])) if spaces else 0
    bearing = max(SIDE_BEARING * size, (min(usual, 1.2 * pitch) - SPACE * size) / 2)
    bounds = [first - SIDE_BEARING * size]
    for left, right in spaces:
        half = max((right - left) / 2 - bearing, SPACE * size / 3)
        bounds += (left + right) / 2 - half, (left + right) / 2 + half
    bounds.append(last + SIDE_BEARING * size)
    return [(text, x0, max(x1, x0 + 1)) for text, x0, x1 in zip(texts, bounds[::2], bounds[1::2], strict=True)]


def _with_bullet(grey: Image.Image, line: Setting, paper: float, contrast: float) -> Setting:
    """Detectors pass over most bullets that stand apart."""
    text, begin, _ = line.words[0]
    if unicodedata.category(text[0]) == "So" or text[0] in "•·":
        return line
    em, rows = line.size, 24
    room = complex(begin - (BULLET_REACH / 2 + 0.1) * em, -0.35 * em)
    strip = Strip(line.origin + room * direction(line.angle), BULLET_REACH * em, em, line.angle)
    inked = (np.asarray(cut_out(grey, strip, round(BULLET_REACH * rows), rows)) - paper) / contrast > INKED
    ys, xs = np.nonzero(inked)
    if not len(xs) or xs.min() < rows / 2:
        return line
    width, height = np.ptp(xs) + 1, np.ptp(ys) + 1
    is_round = abs(width - height) <= max(width, height) / 4 and len(xs) > 0.7 * width * height
    if not (is_round and LEAST_BULLET < width / rows < MOST_BULLET and abs(ys.mean() - rows / 2) < rows / 5):
        return line
    left = begin - (BULLET_REACH + 0.1 - xs.min() / rows) * em
    return line._replace(words=[("•", left, left + width / rows * em), *line.words])
