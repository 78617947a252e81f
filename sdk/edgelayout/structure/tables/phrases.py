"""Phrases: the words of one line that stand together, and so belong to one cell."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from edgelayout import characters
from edgelayout.structure.tables.rules import Rules

# Phrases whose middles are this close in height are on one line, in ems. Centred cells are off by half a line, 0.6.
SAME_LINE_EM = 0.4
# A bullet hangs no further from its text, nor does a sign stand further from the number before it, in ems.
MAX_BULLET_GAP_EM, MAX_SIGN_GAP_EM = 2.5, 1.5
# A rule may graze the boxes of the words that it parts, in ems.
GRAZE_EM = 0.15
# Longer phrases take no more signs, which keeps an endless chain of them from making the work quadratic.
MAX_SIGNED_WORDS = 40

BULLETS = frozenset(characters.BULLETS + "\ufffd")  # a bullet often has no Unicode
CURRENCIES = frozenset(["$", "€", "£", "¥", "₹", "US$", "R$", "A$", "C$"])
_TRAILING_SIGNS = frozenset(["%", ")", ")%", "%)", "±"])
_SIGNS = BULLETS | CURRENCIES | _TRAILING_SIGNS
_AMOUNT = re.compile(r"[(\-−–—]*(?:[\d.]|$)")
_MARKER = re.compile(r"\(?(?:\d\d?|[a-z]|[ivx]+)[.)]|[-–]")
_LEADER = re.compile(r"(?:[.…·] ?){4,}|…{2,}")


class TableWord(NamedTuple):
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    number: int  # its position in the input


class Phrase:
    __slots__ = ("end", "first", "last", "start", "text", "words", "x0", "x1", "y", "y0", "y1")

    def __init__(self, words: list[TableWord]) -> None:
        self.words = words
        if len(words) == 1:
            self.text, self.x0, self.y0, self.x1, self.y1, _ = words[0]
        else:
            texts, x0, y0, x1, y1, _ = zip(*words, strict=True)
            self.text, self.x0, self.y0, self.x1, self.y1 = " ".join(texts), min(x0), min(y0), max(x1), max(y1)
        self.y = (self.y0 + self.y1) / 2
        # What no column border should cut: its width, less what a rule may graze.
        graze = GRAZE_EM if self.x1 - self.x0 > 2 * GRAZE_EM else 0
        self.start, self.end = self.x0 + graze, self.x1 - graze
        self.first = self.last = 0  # its columns, once they are known

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2


PhraseLine = list[Phrase]


def _parted_by_leaders(words: list[TableWord]) -> Iterator[list[TableWord]]:
    part: list[TableWord] = []
    for word in words:
        if not word.text.strip(".…·"):
            yield part
            part = []
        elif leader := _LEADER.search(word.text):
            # Only the whole word has a box. A dot is about half as wide as a letter.
            before, after = word.text[: leader.start()], word.text[leader.end() :]
            letter = (word.x1 - word.x0) / (len(before) + len(leader[0]) / 2 + len(after))
            yield [*part, word._replace(text=before, x1=word.x0 + letter * len(before))] if before else part
            part = [word._replace(text=after, x0=word.x1 - letter * len(after))] if after else []
        else:
            part.append(word)
    yield part


def _parted_by_rules(words: list[TableWord], upright: Rules) -> Iterator[list[TableWord]]:
    begin = 0
    if upright.between(words[0].x0, words[-1].x1):
        for at, (last, word) in enumerate(pairwise(words), 1):
            if upright.divides(last.x1 - GRAZE_EM, word.x0 + GRAZE_EM, (word.y0 + word.y1) / 2):
                yield words[begin:at]
                begin = at
    yield words[begin:]


def _with_signs_attached(line: PhraseLine, upright: Rules, margin: float) -> PhraseLine:
    """Currency signs, bullets and the like are often set apart from what they belong to.

    Numbers at the `margin`, the table's left side, are a column and not the markers of a list.
    """
    joined = line[:1]
    for phrase in line[1:]:
        last = joined[-1]
        end, gap = last.words[-1].text, phrase.x0 - last.x1
        is_marker = gap < MAX_SIGN_GAP_EM and last.x0 > margin + MAX_BULLET_GAP_EM and _MARKER.fullmatch(last.text)
        is_sign = is_marker or end in _SIGNS or phrase.words[0].text in _TRAILING_SIGNS
        if not is_sign or len(last.words) > MAX_SIGNED_WORDS:
            joined.append(phrase)
        elif end in CURRENCIES and _AMOUNT.match(phrase.text) and not _trails_its_number(last, line):
            joined[-1:] = [Phrase(words) for words in (last.words[:-1], last.words[-1:] + phrase.words) if words]
        elif (
            (is_marker and phrase.text[:3].isalpha() and len(phrase.words) > 1)
            or (last.text in BULLETS and gap < MAX_BULLET_GAP_EM and len(phrase.text) > 1)
            or (gap < MAX_SIGN_GAP_EM and phrase.words[0].text in _TRAILING_SIGNS and end[-1].isdigit())
            or (gap < MAX_SIGN_GAP_EM and end == "±" and phrase.text[0].isdigit())
        ) and not upright.divides(last.x1, phrase.x0, phrase.y):
            joined[-1] = Phrase(last.words + phrase.words)
        else:
            joined.append(phrase)
    return joined


def _trails_its_number(phrase: Phrase, line: PhraseLine) -> bool:
    """As in "12 €" or "Price in $", and unlike the sign of the next column, which may stand just as close."""
    return len(phrase.words) > 1 and (line[-1].text[-1] == phrase.text[-1] or not _AMOUNT.match(phrase.words[-2].text))


def find_lines(
    texts: Sequence[str], boxes: Sequence[Sequence[float]], segments: Sequence[int], upright: Rules
) -> list[PhraseLine]:
    """Lines from the top down, each with its phrases from left to right."""
    phrases: list[Phrase] = []
    all_words = [
        TableWord(text, x0, y0, x1, y1, number)
        for number, (text, (x0, y0, x1, y1)) in enumerate(zip(texts, boxes, strict=True))
        if text
    ]
    has_leaders = _LEADER.search(" ".join(texts))
    for _, group in groupby(all_words, lambda word: segments[word.number]):
        words = list(group)
        is_led = has_leaders and _LEADER.search(" ".join([word.text for word in words]))
        for part in _parted_by_leaders(words) if is_led else (words,):
            if len(part) > 1 and upright.all:
                phrases += map(Phrase, _parted_by_rules(part, upright))
            elif part:
                phrases.append(Phrase(part))
    lines: list[PhraseLine] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.y):
        if lines and phrase.y - lines[-1][len(lines[-1]) // 2].y < SAME_LINE_EM:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    margin = min((phrase.x0 for phrase in phrases), default=0)
    return [_with_signs_attached(sorted(line, key=lambda phrase: phrase.x0), upright, margin) for line in lines]
