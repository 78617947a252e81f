"""The keywords, one by one."""

import re
from collections.abc import Sequence
from itertools import pairwise

from edgelayout.results import Role
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.labels import label_end
from edgelayout.structure.paper.lines import TaggedLine, between, is_below, joined, role_of, same_size

# Under the label, and between the lines of the list.
LABEL_GAP_EM, LINE_GAP_EM = 2.0, 0.8
MAX_LINES = 15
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


def _list_from(lines: Sequence[TaggedLine], start: int, begin: int) -> list[TaggedLine]:
    found = [lines[start].cut(begin)]
    for line in lines[start + 1 :]:
        last = found[-1]
        is_beside = line.page == last.page and abs(line.box.y0 - last.box.y0) < last.size and line.box.x0 > last.box.x1
        if not (is_below(line, last, LINE_GAP_EM if last.text else LABEL_GAP_EM) or (is_beside and not last.text)):
            continue
        is_other = labels.is_note(line.text) or label_end(labels.ABSTRACT, line) or label_end(labels.KEYWORDS, line)
        is_open = line.region is last.region or last.text.endswith((",", ";", "-", "·"))
        goes_on = same_size(line.size, last.size) and (is_open or line.role == Role.KEYWORDS)
        is_ended = re.search(r"\w\.$", last.text) and not (line.region is last.region and line.role == Role.KEYWORDS)
        if is_other or is_ended or len(found) > MAX_LINES or (last.text and not goes_on):
            break
        found.append(line)
    return found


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
    lines: Sequence[TaggedLine], after: TaggedLine | None, joiner: LineJoiner
) -> tuple[tuple[str, ...], list[TaggedLine]]:
    """The keywords, and the lines that they take. Of two lists, the one nearer to the line `after` counts."""
    starts = [(at, end) for at, line in enumerate(lines) if (end := label_end(labels.KEYWORDS, line))]
    starts += [(at, found.end()) for at, line in enumerate(lines) if (found := _INNER_LABEL.search(line.text))]
    if after and len(starts) > 1:
        starts.sort(
            key=lambda start: (abs(lines[start[0]].page - after.page), abs(lines[start[0]].box.y0 - after.box.y1))
        )
    if not starts and after:
        tagged = (
            at for at, line in enumerate(lines) if line.page == after.page and role_of(line.region) == Role.KEYWORDS
        )
        starts = [(at, 0) for at in tagged if not labels.is_note(lines[at].text)][:1]
        starts = [(at, 0) for at, _ in starts if any(mark in lines[at].text for mark in ",;·")]
    for start, begin in starts:
        own = _list_from(lines, start, begin)
        pieces = (piece.strip(" .,;:•·") for piece in _split([line for line in own if line.text.strip()], joiner))
        keywords = [piece.removeprefix("and ") for piece in pieces if piece and piece.count(" ") < MAX_WORDS]
        if len(keywords) > (0 if begin else 1):
            return tuple(dict.fromkeys(keywords)), own
    return (), []
