"""Telling an image of a table or a passage from a photograph, a logo or a chart, before any OCR is loaded.

Print is many short bands of dense upright strokes on a flat ground, and little else but straight rules.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# All lengths are in pixels at this many to the point, which keeps the strokes of 6-point type apart.
SCALE = 1.5
# The share of the pixels that are like their neighbour to within the levels of JPEG's noise. A photograph has fewer.
LEAST_FLAT_SHARE, FLAT_LEVELS = 0.55, 6
# Neighbours that differ by more of the 255 levels are on the two sides of an edge.
EDGE_LEVELS = 40
# An upright edge that is higher than any letter of a text is a rule.
LEAST_RULE = 26
# The image is looked at in upright strips of about three letters.
STRIP = 16
# A line of print is between these heights, and has this many edges in a strip's average row.
LEAST_LINE, MOST_LINE, LEAST_EDGES = 3, 24, 3.2
RIM = 4  # how far the tips of letters reach beyond that
# Marks across this share of the image's width are a dotted rule or leaders.
LEAST_DOTTED_SHARE = 0.25
# Edges that recur down one column of pixels are a rule that others cut into pieces, or a column of short figures. They
# add up to this share of the image's height, and to this length.
LEAST_ALIGNED_SHARE, LEAST_ALIGNED = 0.2, 2 * LEAST_RULE
# Print fills this many strips, which are some seventy letters, and this share of the image. A chart's labels fill less.
LEAST_PIECES, LEAST_PRINT_SHARE = 24, 0.04
# Beside print, there is no more than this part of other edges. The second holds for more print than a logo has.
MOST_ART, MOST_ART_IN_MUCH_PRINT, MUCH_PRINT_PIECES = 0.12, 0.18, 150

Mask = NDArray[np.bool_]


class Marks(NamedTuple):
    """The areas are shares of the image."""

    pieces: int  # of lines of print, each one strip wide
    print_area: float
    art_area: float


def _upright_runs(mask: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of set pixels begins and ends, counting down each column in turn, with one more row a column."""
    padded = np.zeros((mask.shape[1], mask.shape[0] + 1), bool)
    padded[:, 1:] = mask.T
    ends = np.flatnonzero(np.diff(padded.ravel(), append=False))
    return ends[::2], ends[1::2]


def _without_rules(edges: Mask) -> Mask:
    rows, strokes = edges.shape[0] + 1, edges.copy()
    begins, ends = _upright_runs(edges)
    is_rule = ends - begins >= LEAST_RULE
    for begin, end in zip(begins[is_rule].tolist(), ends[is_rule].tolist(), strict=True):
        column, top = divmod(begin, rows)
        strokes[top : top + end - begin, column] = False
    return strokes


def _by_strip(edges: Mask) -> NDArray[np.int16]:
    """How many there are in each row of each strip."""
    strips = edges.shape[1] // STRIP
    counts: NDArray[np.int16] = edges[:, : strips * STRIP].reshape(-1, strips, STRIP).sum(axis=2, dtype=np.int16)
    return counts


def find_marks(grey: NDArray[np.int16]) -> Marks:
    sides = np.abs(grey[1:, 1:] - grey[1:, :-1]) > EDGE_LEVELS
    upright = _by_strip(_without_rules(sides))
    level = _by_strip(_without_rules((np.abs(grey[1:, 1:] - grey[:-1, 1:]) > EDGE_LEVELS).T).T)
    begins, ends = _upright_runs(upright > 1)
    totals = np.pad(upright.T, ((0, 0), (1, 0))).cumsum()
    heights, edges = ends - begins, totals[ends] - totals[begins]
    is_print = (heights >= LEAST_LINE) & (heights <= MOST_LINE) & (edges >= LEAST_EDGES * heights)
    # Around print are the tips of its letters, and the ends of its words.
    steps = np.zeros(len(totals) + 2 * RIM, np.int16)
    np.add.at(steps, begins[is_print], 1)
    np.add.at(steps, ends[is_print] + 2 * RIM, -1)
    near = (steps.cumsum()[RIM:-RIM] > 0).reshape(upright.shape[1], -1)[:, :-1].T
    near[:, 1:] |= near[:, :-1].copy()
    near[:, :-1] |= near[:, 1:].copy()
    art = (upright + level > 1) & ~near
    art[art.mean(axis=1) > LEAST_DOTTED_SHARE] = False
    is_aligned = sides.sum(axis=0) >= max(LEAST_ALIGNED_SHARE * len(sides), LEAST_ALIGNED)
    art[:, _by_strip(is_aligned[None])[0] > 0] = False
    return Marks(int(is_print.sum()), heights[is_print].sum() / art.size, art.mean())


def is_print(pixels: NDArray[np.uint8]) -> bool:
    """`pixels` are rows of RGB at `SCALE`."""
    sample = pixels[::8, :, 1].astype(np.int16)
    if min(pixels.shape[:2]) <= STRIP or (np.abs(np.diff(sample)) <= FLAT_LEVELS).mean() < LEAST_FLAT_SHARE:
        return False
    pieces, print_area, art_area = find_marks(pixels[:, :, 1].astype(np.int16))
    most_art = MOST_ART if pieces < MUCH_PRINT_PIECES else MOST_ART_IN_MUCH_PRINT
    return pieces >= LEAST_PIECES and print_area >= LEAST_PRINT_SHARE and art_area <= most_art * print_area
