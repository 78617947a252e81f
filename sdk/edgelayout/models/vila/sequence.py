"""A page as the sequence that a network reads."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.models.vila.hints import WORD_HINTS, group_boxes, word_context, word_hints
from edgelayout.models.vila.lexicon import BOUNDARY, PADDING, PIECES, Lexicon
from edgelayout.models.vila.words import GROUPS, PageWords

METHODS = ("baseline", "i-vila", "h-vila")
# Windows overlap by this part of their length, so that no word is judged without what comes before and after it.
OVERLAP = 1 / 8

Inputs = dict[str, NDArray[Any]]


class Scheme(NamedTuple):
    """How a model reads a page."""

    method: str  # one of METHODS
    groups: str  # one of GROUPS
    window: int  # positions
    group_words: int  # H-VILA reads this many words of a group
    context: bool = False  # it is told which block each word is in, and how that and the blocks beside it begin


class Encoded(NamedTuple):
    inputs: Inputs  # a row for each position: a word or a boundary, or for H-VILA a group
    positions: NDArray[np.intp]  # where each word's role is read off


def encode(page: PageWords, lexicon: Lexicon, scheme: Scheme) -> Encoded:
    """The page must have words."""
    pieces, shapes = lexicon.look_up(page.texts)
    hints, words = word_hints(page, shapes), np.arange(len(pieces))
    boxes = (page.boxes / np.array([page.width, page.height] * 2, np.float32)).clip(0, 1)
    of_words: Inputs = {"pieces": pieces, "boxes": boxes, "hints": hints}
    if scheme.context:
        of_words["context"] = word_context(page, pieces)
    if scheme.method == "baseline":
        return Encoded(of_words, words)

    starts = page.starts(GROUPS[scheme.groups])
    counts = np.diff(starts, append=len(words))
    group_of = np.repeat(np.arange(len(starts)), counts)
    groups: Inputs = {
        "boxes": group_boxes(boxes, starts),
        "hints": np.add.reduceat(hints, starts) / counts[:, None].astype(np.float32),
    }
    if scheme.context:
        groups["context"] = of_words["context"][starts]
    if scheme.method == "h-vila":
        chosen, present = _truncated(starts, counts, scheme.group_words)
        groups |= {"pieces": pieces[chosen] * present, "word_hints": hints[:, WORD_HINTS][chosen] * present}
        return Encoded(groups, group_of)

    groups["pieces"] = np.array([BOUNDARY] + [PADDING] * (PIECES - 1), np.int32)
    inputs = {name: np.insert(rows, starts, groups[name], axis=0) for name, rows in of_words.items()}
    return Encoded(inputs, words + group_of + 1)


def _truncated(
    starts: NDArray[np.intp], counts: NDArray[np.intp], most: int
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The words that stand for each group. A quarter are from its end, where a reference has its year and pages."""
    slots, counts = np.arange(most), counts[:, None]
    skipped = np.maximum(counts - most, 0) * (slots >= most - most // 4)
    return starts[:, None] + np.minimum(slots + skipped, counts - 1), (slots < counts)[..., None]


def windows(length: int, most: int) -> list[tuple[slice, slice]]:
    """Stretches of one length that cover a sequence, each with the part of it whose answers count."""
    overlap = int(most * OVERLAP)
    count = max(1, math.ceil((length - overlap) / (most - overlap)))
    size = math.ceil((length + (count - 1) * overlap) / count)
    firsts = [(length - size) * n // max(1, count - 1) for n in range(count)]
    cuts = [0, *((firsts[n - 1] + size + firsts[n]) // 2 for n in range(1, count)), length]
    return [(slice(at, at + size), slice(cuts[n] - at, cuts[n + 1] - at)) for n, at in enumerate(firsts)]
