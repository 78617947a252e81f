"""What the paper network sees of each line: its words' roles, its type, its place, and the shape of its text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby, islice, pairwise, repeat
from math import log
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from edgelayout.results import Label, Role
from edgelayout.results.styles import BOLD, ITALIC, SUPERSCRIPT
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.lines import TaggedLine, is_below, main_size

ROLES = tuple(Role)
# The shapes of a line's ends, in which "van Dam, K." is "a Aa, A.", and a hash of its first word.
HEAD, TAIL, SHAPES, WORD_HASHES = 12, 4, 128, 2048
# Margins and leading are those of this many lines on each side, and the number before an entry's is within as many.
NEARBY = 8

_LABELS = labels.ABSTRACT, labels.DIGEST, labels.KEYWORDS, labels.REFERENCES
_DATED = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d_]+")


class Features(NamedTuple):
    """One row for each line, in reading order. The names are those of the network's inputs."""

    roles: NDArray[np.float32]  # the share of the words that have each
    values: NDArray[np.float32]
    shapes: NDArray[np.int64]
    words: NDArray[np.int64]


@cache
def _shape(sign: str) -> int:
    return min(ord("A" if sign.isupper() else "a" if sign.isalpha() else "0" if sign.isdigit() else sign), SHAPES - 1)


def _shapes(text: str, count: int) -> list[int]:
    return [*islice(chain((shape for shape, _ in groupby(map(_shape, text))), repeat(0)), count)]


def _first_word(text: str) -> int:
    word = _WORD.search(text, 0, 40)
    return 1 + crc32(word[0].lower().encode(errors="replace")) % (WORD_HASHES - 1) if word else 0


def _text_values(line: TaggedLine) -> list[float]:
    text, words = line.text, line.text.split(" ")
    counts = sum(map(str.istitle, words)), sum(map(str.isupper, words)), *map(text.count, ",.:;")
    signs = _DATED.search(text), labels.INSTITUTION.search(text), labels.is_note(text), "@" in text, "/" in text
    styles = *map(line.share, (BOLD, ITALIC)), line.share(SUPERSCRIPT) > 0, line.is_raised(0)
    return [
        *(min(count / len(words), 1) for count in counts),
        *map(bool, signs),
        *styles,
        line.styles[0] != line.styles[-1],
        log(len(text)) / 4,
        *(line.region.label == label for label in Label),
    ]


def _label_values(lines: Sequence[TaggedLine]) -> Iterator[list[float]]:
    """Which label the line has, which came last, how long ago, and whether the line stands under that one."""
    last: tuple[int, TaggedLine, list[bool]] = 0, lines[0], [False] * len(_LABELS)
    for at, line in enumerate(lines):
        ends = [labels.label_end(label, line) for label in _LABELS]
        own = [end > 0 for end in ends]
        where, label_line, which = last = (at, line, own) if any(own) else last
        yield [*own, len(line.text) in ends, *which, any(which) / log(at - where + 3), is_below(line, label_line, 60)]


def _counting(lines: Sequence[TaggedLine]) -> Iterator[list[float]]:
    """Whether the line begins with a marker, and whether the numbers before and after that one are nearby."""
    markers = [labels.MARKER.match(line.text) for line in lines]
    numbers = [int(digits[0]) if found and (digits := re.findall(r"\d+", found[1])) else -2 for found in markers]
    for at, number in enumerate(numbers):
        before, after = numbers[max(at - 2 * NEARBY, 0) : at], numbers[at + 1 : at + 1 + 2 * NEARBY]
        yield [bool(markers[at]), number == 1, number - 1 in before, number + 1 in after]


def _places(lines: Sequence[TaggedLine]) -> NDArray[np.float64]:
    """Distances are in ems, and squashed so that small ones stay distinct."""
    x0, y0, x1, y1 = np.array([line.box for line in lines]).T
    left, _, right, _ = np.array([line.region.bbox for line in lines]).T
    page, width, height = np.array([(line.page, max(line.on.width, 1), max(line.on.height, 1)) for line in lines]).T
    size, baseline = np.array(
        [(line.size, sorted(box[3] for box in line.boxes)[len(line.boxes) // 2]) for line in lines]
    ).T
    pairs = [(a.region is b.region, a.region.font == b.region.font, is_below(b, a, 3)) for a, b in pairwise(lines)]
    same_region, same_font, below = np.array([(False,) * 3, *pairs]).T
    above = np.maximum(np.arange(len(lines)) - 1, 0)
    near = np.clip(np.arange(len(lines))[:, None] + np.arange(-NEARBY, NEARBY + 1), 0, len(lines) - 1)
    in_column = (page[near] == page[:, None]) & (np.abs(left[near] - left[:, None]) <= 5 * size[:, None])
    starts = np.where(in_column, x0[near], x0[:, None])
    step = np.where(below, (baseline - baseline[above]) / size, 9)
    leading = np.sort(np.where(step[near] > 0.8, step[near], 9), axis=1)[:, 1]
    indents = x0 - left, x0 - x0[above], x0 - starts.min(axis=1), starts.max(axis=1) - x0
    gaps = right - x1, np.where(in_column, x1[near], 0).max(axis=1) - x1, (x0 + x1 - x0[above] - x1[above]) / 2
    largest = np.zeros(int(page.max()) + 1)
    np.maximum.at(largest, page.astype(int), size * ((x1 - x0) > 8 * size))
    sizes = size / (main_size(line.region for line in lines) or size), size / size[above]
    return np.column_stack([
        *(np.tanh(indent / size) for indent in indents),
        *(np.tanh(gap / size / 6) for gap in gaps),
        *(np.tanh(4 * np.log(ratio)) for ratio in sizes),
        np.minimum(size / np.maximum(largest[page.astype(int)], 1), 1.5),
        np.tanh(3 * (step - leading)) * below,
        np.tanh((y0 - y1[above]) / size / 2),
        x0 / width, x1 / width, y0 / height, same_region, same_font, below,
        page != page[above], page == 0, page == 1, page == 2,
    ])  # fmt: skip


def features_of(lines: Sequence[TaggedLine]) -> Features:
    """There must be lines, each with text."""
    values = np.hstack([[*map(_text_values, lines)], [*_label_values(lines)], [*_counting(lines)], _places(lines)])
    return Features(
        roles=np.array([[line.roles.count(role) / len(line.roles) for role in ROLES] for line in lines], np.float32),
        values=np.nan_to_num(values).clip(-3, 3).astype(np.float32),
        shapes=np.array([_shapes(line.text, HEAD) + _shapes(line.text[::-1], TAIL) for line in lines], np.int64),
        words=np.array([_first_word(line.text) for line in lines], np.int64),
    )
