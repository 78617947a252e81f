"""The title, and the page on which the paper begins."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from edgelayout.results import Label, Role
from edgelayout.results.styles import BOLD, SUPERSCRIPT
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.lines import TaggedLine, is_below, joined, same_size, share_of
from edgelayout.structure.paper.names import is_only_names, split_names

# The lines of a title can be double-spaced.
MOST_GAP_EM = 1.3
MAX_LINES = 8
# A masthead or the kind of an article is shorter than this, and nearly every title is longer.
USUAL_LETTERS = 25
# Of the evidence for a title: a tagger's word counts most, and a later page has to be clearly better.
REGION_WEIGHT, SIZE_WEIGHT, BYLINE_WEIGHT, PAGE_DECAY = 0.3, 0.05, 1.3, 0.6
# For a text that is no larger than the body, and for one on a page after the abstract or the first section.
PLAIN_WEIGHT, LATE_WEIGHT = 0.5, 0.3
# Type larger than this many times the body is as likely a journal's name.
MOST_SIZE_RATIO = 2.0
# Two titles are one if they are this alike in so many of their first characters.
LEAST_SIMILARITY = 0.85
MOST_TITLE_CHARACTERS = 600

_KIND = re.compile(
    r"(?:(?:original|research|review|regular|short|brief|rapid|case|full|length|technical|invited|special|issue|open"
    r"|access|article|paper|report|communication|letter|note|editorial|commentary|study|protocol|mini|systematic)\W*)+",
    re.IGNORECASE,
)
_FORM = re.compile(r"(?:article|paper|communication)\W*$", re.IGNORECASE)
# Marks of footnotes, and the "[version 2; ...]" of a paper that can be revised.
_TRAILING_MARKS = re.compile(r"(?:[\s,]*[*∗⋆★☆✩†‡§¶\ufffd])+$|\s*\[v(?:ersion )?\d+;.*\]$")
_FIRST_NON_LATIN = "\u0400"  # Cyrillic. Greek letters come before it, as they occur in Latin titles
_FRONT_ROLES = frozenset({Role.AUTHOR, Role.AFFILIATION, Role.ABSTRACT, Role.KEYWORDS, Role.DATE})


def _goes_on(last: TaggedLine, line: TaggedLine) -> bool:
    """One look makes one title, whatever the tagger made of a single line; but authors can be set like it."""
    if not (same_size(last.size, line.size) and is_below(line, last, MOST_GAP_EM)):
        return False
    # "Case report:" can be the first line of a title, but "Original article" is none.
    if _KIND.fullmatch(last.text) and (last.region is not line.region or _FORM.search(last.text)):
        return False
    if (last.role == Role.TITLE) == (line.role == Role.TITLE):
        return last.role == line.role or last.region is line.region
    other = line if last.role == Role.TITLE else last
    looks_alike = (last.share(BOLD) > 0.5) == (line.share(BOLD) > 0.5)
    if other.role not in _FRONT_ROLES:
        return last.region is line.region or (looks_alike and is_below(line, last, 0.4))
    return last.region is line.region and looks_alike and not ("," in other.text or other.share(SUPERSCRIPT))


def _groups(lines: Sequence[TaggedLine]) -> list[list[TaggedLine]]:
    groups: list[list[TaggedLine]] = []
    for line in lines:
        # A logo or a side column can come between two lines in reading order.
        group = next((group for group in groups[:-4:-1] if _goes_on(group[-1], line)), None)
        if group is None:
            groups.append(group := [])
        group.append(line)
    return groups


def _is_byline(line: TaggedLine, lines: Sequence[TaggedLine]) -> bool:
    """Names with marks, under larger type. "Mn2+ Doped Dots and Solar Cells" reads like them, but is the largest."""
    if line.region.label == Label.TITLE or not (line.share(SUPERSCRIPT) and is_only_names(line)):
        return False
    is_under_larger = any(other.size > line.size and is_below(line, other, 2 * MOST_GAP_EM) for other in lines)
    return is_under_larger and len(split_names([line])) > 1


def _score(group: Sequence[TaggedLine], lines: Sequence[TaggedLine], body_size: float, place: int) -> float:
    text, first = " ".join(line.text for line in group), group[0]
    size = min(first.size / body_size, MOST_SIZE_RATIO)
    evidence = share_of(group, Role.TITLE)
    if first.page == 0 and size > 1.1:  # so that a first page has a title even if no word was tagged as one
        evidence += REGION_WEIGHT * (first.region.label == Label.TITLE) + SIZE_WEIGHT * (first.role != Role.AUTHOR)
    elif first.page == 0 and (text.isupper() or first.share(BOLD) > 0.5) and first in lines[:MAX_LINES]:
        evidence += SIZE_WEIGHT * (first.role not in _FRONT_ROLES and first.role != Role.HEADER)
    if labels.is_heading(labels.ABSTRACT, text):
        return 0
    if not evidence or len(group) > MAX_LINES or _KIND.fullmatch(text) or labels.is_note(text):
        return 0
    has_byline = any(line.role == Role.AUTHOR and is_below(line, group[-1], 5) for line in lines)
    letters = sum(1 if letter < "\u2e80" else 3 for letter in text if letter.isalpha())
    evidence *= 1 if size > 1.05 else PLAIN_WEIGHT
    if evidence and _is_byline(first, lines):
        return 0
    if any(line.page < first.page and line.role in (Role.ABSTRACT, Role.SECTION) for line in lines):
        evidence *= LATE_WEIGHT
    return evidence * size * min(letters / USUAL_LETTERS, 1) * BYLINE_WEIGHT**has_byline * PAGE_DECAY**place


def _text(lines: Sequence[TaggedLine]) -> str:
    return "".join(filter(str.isalnum, "".join(line.text for line in lines).casefold()))[:MOST_TITLE_CHARACTERS]


def _is_sequel(first: Sequence[TaggedLine], second: Sequence[TaggedLine]) -> bool:
    """Whether two tagged runs of lines are a title and its subtitle, and not one in two scripts."""
    if first[0] is second[0] or not is_below(second[0], first[-1], MOST_GAP_EM):
        return False
    scripts = {max(_text(lines), default="") < _FIRST_NON_LATIN for lines in (first, second)}
    is_tagged = all(
        share_of(lines, Role.TITLE) > 0.5 and not _KIND.fullmatch(lines[0].text) for lines in (first, second)
    )
    return is_tagged and len(scripts) == 1


def _neighbours(title: list[TaggedLine], groups: Sequence[list[TaggedLine]]) -> list[TaggedLine]:
    """With the subtitle under it, or with the short main title over it."""
    over = next((group for group in groups if _is_sequel(group, title) and group[0].size > title[0].size), [])
    for group in groups:
        if group[0] not in title and _is_sequel(title, group):
            title = title + group
    return over + title


def find_title(lines: Sequence[TaggedLine], body_size: float) -> list[TaggedLine]:
    """Where a cover sheet and the paper's own first page both print it, the lines are those of the second."""
    pages, groups = list(dict.fromkeys(line.page for line in lines)), _groups(lines)
    scores = [_score(group, lines, body_size, pages.index(group[0].page)) for group in groups]
    if not any(scores):
        return []
    title = _neighbours(groups[scores.index(max(scores))], groups)
    has_abstract = any(line.page == title[0].page and line.role == Role.ABSTRACT for line in lines)
    for group, score in zip(groups, scores, strict=True):
        if score and not has_abstract and group[0].page > title[0].page and group[0].size > 1.1 * body_size:
            again = _neighbours(group, groups)
            if SequenceMatcher(None, _text(title), _text(again), autojunk=False).ratio() >= LEAST_SIMILARITY:
                return again
    return title


def title_text(lines: Sequence[TaggedLine], joiner: LineJoiner) -> str:
    """Without the marks of its footnotes. A subtitle follows after a colon."""
    if not lines:
        return ""
    last, at = lines[-1], len(_TRAILING_MARKS.sub("", lines[-1].text))
    while at and last.is_raised(at - 1):
        at -= 1
    if re.search(r"[^\W\d]{4}[.?!)]? ?$", last.text[:at]):  # and so not the exponent of "m2" or "Ca2+"
        lines = [*lines[:-1], last.cut(0, at)]
    is_subtitle = [line.size < 0.85 * lines[0].size and line.text[:1].isalpha() for line in lines]
    split = is_subtitle.index(True) if any(is_subtitle) else len(lines)
    main, rest = (
        _TRAILING_MARKS.sub("", joined(part, joiner)[0].strip("• ")) for part in (lines[:split], lines[split:])
    )
    return f"{main}{':' if main[-1:].isalnum() else ''} {rest}" if rest else main
