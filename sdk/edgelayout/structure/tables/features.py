"""What the row network sees of each phrase and each line. Lengths are in ems."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.structure.tables.columns import Border
from edgelayout.structure.tables.phrases import BULLETS, Phrase, PhraseLine
from edgelayout.structure.tables.rules import Rules

# A rule under this part of the table's width runs across it.
ACROSS_SHARE = 0.6
# An underline reaches no further past its text than a space, in ems.
UNDERLINE_EM = 0.35
MAX_NUMBER_LENGTH = 40  # in characters, with room for an interval or two

_NUMBER = re.compile(r"[^a-zA-Z\u00c0-\u1fff\u3040-\ud7ff]*[a-zA-Z]?\W*|(?i:n\.?/?[asd]\.?)|[\d.,\-−]+[eE][-+−–]?\d+")
OPEN_ENDS = frozenset("a an and as at by for from in of on or per the to with de der des du et la und y &".split())
_STARTS = "lower upper digit bracket bullet other".split()
_ENDS = "hyphen comma stop colon bracket digit open other".split()


class Features(NamedTuple):
    phrases: NDArray[np.float32]
    lines: NDArray[np.float32]
    line_of: NDArray[np.intp]  # for each phrase
    above: NDArray[np.intp]  # for each phrase, the nearest one above it in its columns, or itself
    is_ruled_off: NDArray[np.bool_]  # from that one


def is_number(text: str) -> bool:
    """Or what stands in the place of one, such as a dash."""
    return len(text) <= MAX_NUMBER_LENGTH and _NUMBER.fullmatch(text) is not None


def is_figure(text: str) -> bool:
    """A number, other than a year."""
    is_year = text[:2] in ("19", "20") and text[:4].isdigit()
    return not is_year and is_number(text) and any(map(str.isdigit, text))


@lru_cache(maxsize=1024)
def _start(character: str) -> int:
    tests = character.islower(), character.isupper(), character.isdigit(), character in "([", character in BULLETS, True
    return tests.index(True)


@lru_cache(maxsize=1024)
def _end(character: str) -> int:
    tests = (*(character in marks for marks in ("-‐–/±+=", ",;", ".?!", ":", ")]")), character.isdigit(), False, True)
    return tests.index(True)


def _squashed(lengths: NDArray[Any]) -> NDArray[Any]:
    """Keeps the sign, and tells tenths of an em apart as well as whole ems."""
    squashed: NDArray[Any] = np.arcsinh(4 * lengths.clip(-30, 30)) / 2
    return squashed


def _is_ruled_off(upper: Phrase, lower: Phrase, level: Rules) -> bool:
    """By a rule that is more than the upper one's underline."""
    for _, begin, end in level.between(upper.y, lower.y):
        if begin <= lower.x <= end and (begin < upper.x0 - UNDERLINE_EM or end > upper.x1 + UNDERLINE_EM):
            return True
    return False


def _measures(lines: list[PhraseLine], column_count: int, level: Rules) -> NDArray[np.float64]:
    rows: list[tuple[float, ...]] = []
    phrases = [phrase for line in lines for phrase in line]
    lowest, open_end, has_rules = [-1] * column_count, _ENDS.index("open"), bool(level.all)
    for number, line in enumerate(lines):
        for phrase in line:
            text, words, first, last, own = phrase.text, phrase.words, phrase.first, phrase.last, len(rows)
            if first == last:
                above, lowest[first] = lowest[first], own
            else:
                above, lowest[first : last + 1] = max(lowest[first : last + 1]), [own] * (last + 1 - first)
            is_ruled = has_rules and above >= 0 and _is_ruled_off(phrases[above], phrase, level)
            end = open_end if words[-1].text in OPEN_ENDS else _end(text[-1])
            rows.append((
                number, own if above < 0 else above, first, last, _start(text[0]), end,
                phrase.x0, phrase.y0, phrase.x1, phrase.y1, words[0].x1 - words[0].x0, len(words), is_ruled,
                is_number(text), text.count("(") - text.count(")"),
            ))  # fmt: skip
    return np.array(rows, np.float64).T


def ruled_shares(lines: list[PhraseLine], level: Rules) -> list[float]:
    """For each line, the part of the table's width that has a rule between it and the line above."""
    left, right = min(line[0].x0 for line in lines), max(line[-1].x1 for line in lines)
    shares = [0.0] * len(lines)
    for number in range(1, len(lines) if level.all and right > left else 0):
        if rules := level.between(lines[number - 1][0].y, lines[number][0].y):
            length = sum(max(min(end, right) - max(begin, left), 0) for _, begin, end in rules)
            shares[number] = min(length / (right - left), 1)
    return shares


def _line_features(
    middles: NDArray[Any], filled: NDArray[Any], ruled: NDArray[Any], borders: list[Border]
) -> NDArray[np.float32]:
    count = len(middles)
    pitch = np.zeros(count)
    pitch[1:] = middles[1:] - middles[:-1]
    ranked = np.sort(pitch[1:]) if count > 1 else pitch
    number, is_across = np.arange(count), ruled > ACROSS_SHARE
    band = is_across.cumsum()
    band_size = np.bincount(band)[band]
    is_full = filled > 0.99
    lengths = [pitch - ranked[int(part * (len(ranked) - 1))] for part in (0, 0.2, 0.5, 0.85)]
    plain = [
        pitch.clip(max=4) - 1.5, pitch < 0.85, filled, is_full, ruled, ruled > 0, is_across, band == 0,
        1 / band_size, np.bincount(band, is_full)[band] / band_size, number == 0, 1 / (number + 1), number == count - 1,
    ]  # fmt: skip
    upright_share = sum(border.ruled for border in borders) / max(len(borders), 1)
    whole = upright_share, 1 / (len(borders) + 1), 1 / count, band[-1] / count, min(band[-1], 6) / 3, band[-1] > 1
    features = np.empty((len(lengths) + len(plain) + len(whole), count), np.float32)
    features[: len(lengths)] = _squashed(np.array(lengths))
    features[len(lengths) : -len(whole)] = plain
    features[-len(whole) :] = np.array(whole)[:, None]
    return features.T


def describe(lines: list[PhraseLine], borders: list[Border], level: Rules, ruled: list[float]) -> Features:
    column_count = len(borders) + 1
    measures = _measures(lines, column_count, level)
    line_of, above, first, last, start, end = measures[:6].astype(np.intp)
    x0, y0, x1, y1, first_word, word_count, is_ruled, numeric, brackets = measures[6:]
    up_x0, up_y0, up_x1, up_y1, _, up_word_count, _, up_numeric, up_brackets = measures[6:, above]
    width, has_above, is_single = x1 - x0, line_of != line_of[above], first == last

    widest = np.zeros(column_count)
    np.maximum.at(widest, first, width * is_single)
    room = np.maximum(widest[first], width) + 0.01
    members = np.bincount(first)[first]
    gap = y0 - up_y1
    least_gap = gap.min(where=has_above, initial=30)
    lengths = [
        gap, gap - least_gap, x0 - up_x0, abs(x1 - up_x1), abs(x0 + x1 - up_x0 - up_x1) / 2, y1 - y0 - up_y1 + up_y0,
        room - (up_x1 - up_x0) - first_word, room / 8, width / 8,
    ]  # fmt: skip
    plain = [
        has_above, line_of - line_of[above] == 1, is_ruled, is_single, is_single[above], first == 0,
        last == column_count - 1, (first == first[above]) & (last == last[above]), width / room,
        ((up_x1 - up_x0) / room).clip(max=2), 1 / word_count, 1 / up_word_count, numeric, up_numeric, brackets < 0,
        up_brackets > 0, members / len(lines), start == start[above],
        *(np.bincount(first, values)[first] / members for values in (numeric, start == 0, is_ruled)),
    ]  # fmt: skip
    starts, ends = np.arange(len(_STARTS))[:, None], np.arange(len(_ENDS))[:, None]
    kinds = [start == starts, start[above] == starts, end == ends, end[above] == ends]
    phrases = np.concatenate([_squashed(np.array(lengths)), plain, *kinds], dtype=np.float32).T

    counts = np.bincount(line_of)
    middles, filled = np.bincount(line_of, y0 + y1) / (2 * counts), counts / counts.max()
    return Features(phrases, _line_features(middles, filled, np.array(ruled), borders), line_of, above, is_ruled > 0)
