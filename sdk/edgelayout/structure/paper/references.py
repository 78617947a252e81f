"""Cutting a list of references into its entries: by their markers, else by their indents, else by their looks."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from edgelayout.results import Reference
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper.bibliography import DATED, NAME
from edgelayout.structure.paper.lines import TaggedLine, is_below, joined, places_of

# A numbered entry is seldom longer. A list with fewer numbers is not numbered.
MOST_LINES_AN_ENTRY = 10
# So many numbers in a row can be lost, to a page that was not asked for or a region in the wrong place.
MOST_MISSING = 3
# An indent lies between these.
LEAST_INDENT_EM, MOST_INDENT_EM = 0.4, 5.0
# White above an entry, beyond the usual white between lines.
LEAST_SPACING_EM = 0.2
# Only so much of a line's end is searched for a link.
MAX_LINK_CHARACTERS = 200
# Wide spacing outweighs what the words say.
MOST_SPACING_WEIGHT = 4
# A line that leaves this much of its column empty was ended on purpose, even in ragged text.
SHORT_LINE_EM = 6

# "[12]", "(12)", "12.", "12)", "12-" or a bare number, but not the "12(3):" or the "12, 345" of a volume.
_NUMBER = re.compile(
    r"[*•]{0,2}(\[ ?(\d{1,4}) ?\]\.?|\((\d{1,3})\)|(\d{1,3})(?: ?[.)]|-(?=\s?\D)|(?=\s|$|[A-Z][a-z.])))"
    r"\s*(?!\d{0,3}[,;:)–])"
)
_KEY = re.compile(r"(\[[^\W\d_][^\[\]]{0,30}\]|[•▪■●◦])\s*")
_NOT_KEY = re.compile(
    r"\[(?:cross ?ref|pubmed|google|doi|online|internet|accessed|cited|in \w+\]|pmc|medline|free|epub|arxiv|hep|astro)",
    re.IGNORECASE,
)
_ENDED = re.compile(r"(?:[.\])\d]|/\S+)$")
_GOES_ON = re.compile(r"[\W\da-z]|DOI|URL|ISBN|Available|Retrieved|Accessed|In:? ")

Starts = dict[int, re.Match[str] | None]  # by line, with the marker


def _numbered(lines: Sequence[TaggedLine]) -> Starts:
    """Numbers of one form that count up. A volume or a page can open a line too, but does not fit in."""
    forms: defaultdict[str, list[tuple[int, int, re.Match[str]]]] = defaultdict(list)
    for at, line in enumerate(lines):
        if found := _NUMBER.match(line.text):
            form = re.sub(r"[\d. ]", "", found[1])
            forms[form].append((at, int(found[2] or found[3] or found[4]), found))
    best: Starts = {}
    for marks in forms.values():
        chains = _chains([(number, lines[at], found[1]) for at, number, found in marks])
        starts: Starts = {marks[index][0]: marks[index][2] for index in chains}
        best = max(best, starts, key=len)
    return best


def _chains(marks: Sequence[tuple[int, TaggedLine, str]]) -> list[int]:
    """The longest rising run, and then those among the rest that bring other numbers, as a misplaced column does."""
    chosen: list[int] = []
    free = list(range(len(marks)))
    while free:
        ends: dict[int, tuple[float, int]] = {}  # by number: the worth of the best run that ends there, and its end
        before: dict[int, int | None] = {}
        for index in free:
            number, line, marker = marks[index]
            worth, before[index] = 1.0, None
            for step in range(1, MOST_MISSING + 2):
                if earlier := ends.get(number - step):
                    _, other, other_marker = marks[earlier[1]]
                    is_alike = marker[-1].isdigit() == other_marker[-1].isdigit()
                    is_aligned = abs(line.box.x0 - other.box.x0) < 0.7 * line.size
                    own = earlier[0] + 1 / step + 0.2 * (is_alike + is_aligned)
                    worth, before[index] = max((worth, before[index]), (own, earlier[1]), key=lambda pair: pair[0])
            if worth > ends.get(number, (0, 0))[0]:
                ends[number] = worth, index
        chain = [max(ends.values(), key=lambda end: (end[0], -end[1]))[1]]
        while (index_before := before[chain[-1]]) is not None:
            chain.append(index_before)
        if len(chain) < (3 if chosen else 2) and (chosen or marks[chain[0]][0] != 1):
            break
        chosen += chain
        free = [index for index in free if not chain[-1] <= index <= chain[0]]
    return chosen


def _by_columns(lines: Sequence[TaggedLine]) -> list[TaggedLine]:
    """Column by column, whatever the reading order was."""
    lefts = sorted({(line.page, line.box.x0) for line in lines})
    reach = 2 * MOST_INDENT_EM * lines[0].size
    edges = [lefts[0], *(right for left, right in pairwise(lefts) if right[0] > left[0] or right[1] - left[1] > reach)]
    return sorted(lines, key=lambda line: (bisect(edges, (line.page, line.box.x0)), line.box.y0))


def _with_loose_markers(lines: Sequence[TaggedLine]) -> list[TaggedLine]:
    """Markers that stand far from their entries can come as a region of their own. Each goes before its line."""
    loose = {line for line in lines if _NUMBER.fullmatch(line.text) and line.region.bbox.width < 4 * line.size}
    rest = [line for line in lines if line not in loose]
    for marker in filter(loose.__contains__, lines):  # a set's own order differs from run to run
        middle = (marker.box.y0 + marker.box.y1) / 2
        for at, line in enumerate(rest):
            is_beside = 0 < line.box.x0 - marker.box.x1 < MOST_INDENT_EM * line.size
            if line.page == marker.page and line.box.y0 < middle < line.box.y1 and is_beside:
                rest[at] = replace(line, text=f"{marker.text} {line.text}", styles=f"{marker.styles}\0{line.styles}")
                break
    return rest


def _keyed(lines: Sequence[TaggedLine]) -> Starts:
    return {
        at: found for at, line in enumerate(lines) if (found := _KEY.match(line.text)) and not _NOT_KEY.match(line.text)
    }


def _columns(lines: Sequence[TaggedLine]) -> list[range]:
    """Runs of lines that share their margins."""
    ends = [
        at
        for at, (above, line) in enumerate(pairwise(lines), 1)
        if line.page != above.page
        or line.box.y1 < above.box.y0
        or abs(line.region.bbox.x0 - above.region.bbox.x0) > 2 * MOST_INDENT_EM * line.size
    ]
    return [range(first, end) for first, end in pairwise([0, *ends, len(lines)])]


class _Looks:
    """What tells an entry's first line in a list without markers."""

    def __init__(self, lines: Sequence[TaggedLine]) -> None:
        self._lines, self._columns = lines, _columns(lines)
        self._right = [max(lines[at].box.x1 for at in column) for column in self._columns for _ in column]
        steps = sorted(_step(above, line) for above, line in pairwise(lines) if is_below(line, above, 3))
        self._leading = steps[len(steps) // 4] if steps else 0
        extras = [step - self._leading for step in steps if step > self._leading + LEAST_SPACING_EM]
        is_spaced = len(extras) * MOST_LINES_AN_ENTRY > len(lines)
        self._spacing_weight = min(median(extras) / LEAST_SPACING_EM, MOST_SPACING_WEIGHT) if is_spaced else 0

    def evidence(self, at: int) -> float:
        """Positive for a first line, whatever its indent. Each sign counts about as much as it is sure."""
        above, line = self._lines[at - 1], self._lines[at]
        is_short = self._right[at - 1] - above.box.x1 > SHORT_LINE_EM * line.size
        evidence = 1.5 if is_short else -0.5
        evidence += 1 if _ENDED.search(above.text[-MAX_LINK_CHARACTERS:]) else -0.5 if is_short else -2
        evidence += 1.5 if NAME.match(line.text) else -3 if _GOES_ON.match(line.text) else -1
        if is_below(line, above, 3):
            is_apart = _step(above, line) > self._leading + LEAST_SPACING_EM
            evidence += self._spacing_weight if is_apart else -self._spacing_weight
            evidence += -1 if line.region is above.region else 1
        return evidence

    def starts(self) -> Starts:
        lines = self._lines
        evidence = [1.0, *map(self.evidence, range(1, len(lines)))]
        insets = [inset for column in self._columns for inset in _insets([lines[at] for at in column])]
        levels = [[own for own, inset in zip(evidence, insets, strict=True) if inset is side] for side in (False, True)]
        if min(map(len, levels)) * MOST_LINES_AN_ENTRY <= len(lines) / 2:
            return {at: None for at, own in enumerate(evidence) if own > 0}
        # Most lists hang, and some indent their first lines.
        start_inset = sum(levels[1]) / len(levels[1]) > sum(levels[0]) / len(levels[0]) + 1
        return {
            at: None for at, inset in enumerate(insets) if (evidence[at] > 0 if inset is None else inset == start_inset)
        }


def _step(above: TaggedLine, line: TaggedLine) -> float:
    """From one line to the next, in ems. Most words of a line stand on its baseline."""
    return (median(box[3] for box in line.boxes) - median(box[3] for box in above.boxes)) / line.size


def _insets(column: Sequence[TaggedLine]) -> list[bool | None]:
    """Whether each line is indented, or `None` if the column does not tell."""
    lefts = sorted(line.box.x0 for line in column)
    # In a long column, one line that sticks out does not make the margin.
    margin = lefts[len(lefts) // 20]
    insets = [(line.box.x0 - margin) / line.size for line in column]
    if not any(LEAST_INDENT_EM < inset < MOST_INDENT_EM for inset in insets):
        return [None] * len(column)
    return [inset > LEAST_INDENT_EM if inset < MOST_INDENT_EM else None for inset in insets]


def _starts(lines: Sequence[TaggedLine]) -> Starts:
    marked = max(_numbered(lines), _keyed(lines), key=len)
    by_looks = _Looks(lines).starts()
    if len(marked) * MOST_LINES_AN_ENTRY < len(lines) or 2 * len(marked) < min(len(by_looks), len(lines) / 2):
        return by_looks
    return marked


def split_references(lines: Sequence[TaggedLine]) -> list[Reference]:
    lines = _with_loose_markers(lines)
    if not lines:
        return []
    lines = max(lines, _by_columns(lines), key=lambda order: len(_numbered(order)))
    starts = _starts(lines)
    is_marked = any(starts.values())
    joiner, references = LineJoiner([line.text for line in lines]), []
    for first, end in pairwise([*sorted({0, *starts}), len(lines)]):
        marker = starts.get(first)
        own = [lines[first].cut(marker.end() if marker else 0), *lines[first + 1 : end]]
        if is_marked and end == len(lines):
            own = _without_tail(own)
        text = joined(own, joiner)[0]
        # What stands before the first marker, or has neither a date nor a name, is a note or a heading in the list.
        if text and (marker or (not is_marked and (DATED.search(text) or NAME.match(text) or text.count(" ") > 8))):
            references.append(Reference(text, marker[1] if marker else "", places_of(own)))
    return references


def _without_tail(entry: list[TaggedLine]) -> list[TaggedLine]:
    """No marker ends the last entry, so white space has to."""
    for at, (above, line) in enumerate(pairwise(entry), 1):
        if (
            line.region is not above.region
            and above.text.endswith(".")
            and line.page == above.page
            and line.box.y0 > above.box.y1 + line.size
        ):
            return entry[:at]
    return entry
