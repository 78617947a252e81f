"""The keywords, one by one."""

import re
from collections.abc import Sequence
from itertools import pairwise

from edgelayout.regions.lines import LineJoiner
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.labels import label_end
from edgelayout.structure.paper.lines import TaggedLine, between, joined, passages

# Under the label, and between the lines of the list.
MOST_GAP_EM = 2.0
# A longer piece is a sentence.
MAX_WORDS = 12
# Keywords that only white space divides are this far apart.
LEAST_GAP_EM = 0.9

# Strongest first: where there are semicolons, a comma is a part of its keyword.
_SEPARATORS = [
    re.compile(pattern) for pattern in (r"[;；·•∙⋅|\t\ufffd]|\s\.(?:\s|$)", r",(?!\d)|[，、]", r"\s[-–—/]\s|—|\.\s")
]
_INNER_LABEL = re.compile(rf"(?<=[.!?] ){labels.RUN_IN_KEYWORDS}\s*")
_BRACKETS = re.compile(r"\([^()]*\)")


def _with_gaps(line: TaggedLine) -> str:
    """A tab stands for each wide gap."""
    words = line.text.split(" ")
    wide = [right[0] - left[2] > LEAST_GAP_EM * line.size for left, right in pairwise(line.boxes[-len(words) :])]
    return words[0] + "".join(("\t" if is_wide else " ") + word for is_wide, word in zip(wide, words[1:], strict=False))


def _split(lines: Sequence[TaggedLine], joiner: LineJoiner) -> list[str]:
    text = joined(lines, joiner)[0].rstrip(" .;,。")
    masked = _BRACKETS.sub(lambda found: "x" * len(found[0]), text)
    for separator in _SEPARATORS:
        pieces = between(text, (found.span() for found in separator.finditer(masked)))
        # One comma among several lines is inside a keyword, and the lines are the list.
        if len(pieces) > 1 and 2 * len(pieces) > len(lines) + 1:
            return pieces
    pieces = []
    for line in lines:
        own = _with_gaps(line).split("\t")
        if pieces and (pieces[-1].endswith("-") or (own[0][0].islower() and pieces[0][0].isupper())):
            cut, glue = joiner.seam(pieces[-1], own[0])
            pieces[-1] = pieces[-1][: len(pieces[-1]) - cut] + glue + own.pop(0)
        pieces += own
    return pieces


def find_keywords(
    lines: Sequence[TaggedLine], abstract: Sequence[TaggedLine], joiner: LineJoiner
) -> tuple[tuple[str, ...], list[TaggedLine]]:
    """The keywords, and the lines that they take. Of two lists, the one nearer to the abstract's end counts."""
    inner = [line.cut(found.start()) for line in abstract if (found := _INNER_LABEL.search(line.text))]
    lines = [*inner, *lines]
    starts = [at for at, line in enumerate(lines) if not at or label_end(labels.KEYWORDS, line)]
    lists = [next(passages(lines[first:end], MOST_GAP_EM)) for first, end in pairwise([*starts, len(lines)])]
    for last in abstract[-1:]:
        lists.sort(key=lambda own: (abs(own[0].page - last.page), abs(own[0].box.y0 - last.box.y1)))
    for own in sorted(lists, key=lambda own: not label_end(labels.KEYWORDS, own[0])):
        begin = label_end(labels.KEYWORDS, own[0])
        listed = [line for line in (own[0].cut(begin), *own[1:]) if line.text.strip()]
        pieces = (piece.strip(" .,;:•·") for piece in _split(listed, joiner))
        keywords = [piece.removeprefix("and ") for piece in pieces if piece and piece.count(" ") < MAX_WORDS]
        if len(keywords) > (0 if begin else 1):
            return tuple(dict.fromkeys(keywords)), own
    return (), []
