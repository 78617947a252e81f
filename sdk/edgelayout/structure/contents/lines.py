"""The lines of a region, read as the entries of a contents page."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from edgelayout.regions.lines import line_spans
from edgelayout.results import Box, Destination, Label, Place, Region, Words
from edgelayout.results.runs import Styled, before, joined, with_target, within, without_overall_emphasis
from edgelayout.structure.names import DECIMAL

# An entry's title wraps onto at most this many lines.
MAX_LINES = 3
# A line that ends within this part of its column has not wrapped: it names a part, and no page.
SHORT_LINE_SHARE = 0.45
# So many page numbers that end at one place within the lines of a table show that it has two columns of entries.
LEAST_COLUMN_ENTRIES = 3
MOST_OFF_CENTRE = 0.2  # of the table's width
# Between a section's number and its title. Points.
MOST_NUMBER_GAP = 50
_LEADER_SIGNS = " .·…‥_・"
# A title too can end in a capital numeral or in "A-1", so those count only after leaders.
_PAGE_LABEL = re.compile(
    r"(?<=[ .·…‥_・])(?<!\d\.)(?:\d{1,4}|[ivxl]{1,6})$"
    r"|(?:(?<=[.·…‥_・]{2})|(?<=[.·…‥_・]{2} )|(?<=\. \. ))(?:[IVX]{1,5}|[A-Z\d]{1,2}-\d{1,3})$"
)
_LABEL_ENDS = frozenset("0123456789０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹ivxlIVX")
_DIGIT = re.compile(r"\d")
_LABEL_REACH = 8  # characters
_NUMBERS_ONLY = re.compile(r"(?:[ .·…‥_・\n]*+(?:\d[\d.]{0,9}|[ivxl]{1,6})(?![^ \n]))++")


class Entry(NamedTuple):
    runs: Styled
    page_label: str = ""  # empty for a line that names no page, such as that of a part
    has_leader: bool = False
    link: Destination | None = None
    left: float = 0.0  # where its first line begins
    right: float = 0.0  # where its last line ends
    is_bold: bool = False
    beside: tuple[Place, ...] = ()  # the regions with its numbers, if they are not its own
    level: int = 0  # from 0
    bbox: Box | None = None  # of its words in its own region

    @property
    def title(self) -> str:
        return _text(self.runs)


class Line(NamedTuple):
    runs: Styled
    bbox: Box
    own_bbox: Box  # without the numbers that are attached to it
    glue: str = " "  # before the next line: nothing within a word
    is_short: bool = False
    beside: tuple[Place, ...] = ()


def _text(runs: Styled) -> str:
    return "".join([run.text for run in runs])


def is_numbers(region: Region) -> bool:
    """A column of page numbers or of the sections' numbers, or one of them."""
    return bool(_NUMBERS_ONLY.fullmatch(region.text)) and may_hold_entries(region) and _is_one_a_line(region)


def _is_one_a_line(region: Region) -> bool:
    return sum(bool(word.strip(_LEADER_SIGNS)) for word in region.text.split()) == len(region.words.line_starts) + 1


def may_hold_entries(region: Region) -> bool:
    return bool(region.words.text) and region.label not in (Label.FOOTNOTE, Label.PICTURE) and not region.corrected


def page_labels(region: Region) -> list[str]:
    """Those that its lines end in, or none if they are too few for entries. Most regions fail by their last sign."""
    text = region.words.text
    may_end_in_label = text[-1:] in _LABEL_ENDS or region.label == Label.TABLE
    if not (may_end_in_label and text) or region.label == Label.FOOTNOTE or region.corrected:
        return []
    words, starts = text.split(" "), region.words.line_starts
    labelled = (start for start in (*starts, len(words)) if words[start - 1][-1:] in _LABEL_ENDS)
    ends = (" ".join(words[max(start - 3, 0) : start]) for start in labelled)  # leaders may be words of their own
    found = (_PAGE_LABEL.search(f" {end}", max(len(end) - _LABEL_REACH, 0)) for end in ends)
    labels = [label[0] for label in found if label]
    return labels if MAX_LINES * len(labels) > len(starts) else []


class _Boxes:
    """Those of a region's words, side by side. Each dot of a leader can be a word, so there are many."""

    def __init__(self, words: Words) -> None:
        sides = array("d", words.packed_boxes).tolist()
        self.x0, self.y0, self.x1, self.y1 = (sides[side::4] for side in range(4))

    def around(self, words: slice) -> Box:
        return Box(min(self.x0[words]), min(self.y0[words]), max(self.x1[words]), max(self.y1[words]))


def _gutter(texts: Sequence[str], boxes: _Boxes, rows: Sequence[slice]) -> float | None:
    """Where the page numbers of a first column end, if the title of a further entry follows some of them."""
    edges = Counter(
        round(boxes.x1[at])
        for row in rows
        if _DIGIT.search("".join(inner := texts[row.start + 1 : max(row.stop - 2, 0)]))
        for at, text in enumerate(inner, row.start + 1)
        if text.lstrip(_LEADER_SIGNS).isdecimal() and any(map(str.isalpha, texts[at + 1] + texts[at + 2]))
    )
    for edge, count in edges.most_common(1):
        left, right = min(boxes.x0), max(boxes.x1)
        is_central = abs(edge - (left + right) / 2) < MOST_OFF_CENTRE * (right - left)
        crossing = (x0 < edge + 1 < x1 for x0, x1 in zip(boxes.x0, boxes.x1, strict=True))
        if count >= LEAST_COLUMN_ENTRIES and is_central and not any(crossing):
            return edge + 1
    return None


def read_lines(region: Region) -> list[Line]:
    """In reading order."""
    spans, rows, runs = line_spans(region), region.words.lines(), region.runs
    texts, boxes = region.words.text.split(" "), _Boxes(region.words)
    is_as_printed = region.text.replace("\n", " ") == region.words.text
    columns = [(rows if len(rows) == len(spans) else [slice(None)] * len(spans), spans)]
    if is_as_printed and (gutter := _gutter(texts, boxes, rows)):
        offsets = [*accumulate((len(text) + 1 for text in texts), initial=0)]
        cuts = [row.start + sum(x0 < gutter for x0 in boxes.x0[row]) for row in rows]
        lefts = [slice(row.start, cut) for row, cut in zip(rows, cuts, strict=True) if cut > row.start]
        rights = [slice(cut, row.stop) for row, cut in zip(rows, cuts, strict=True) if cut < row.stop]
        columns = [(side, [(offsets[row.start], offsets[row.stop] - 1) for row in side]) for side in (lefts, rights)]
    lines = []
    for side, own_spans in columns:
        bboxes = [*map(boxes.around, side)]
        least = SHORT_LINE_SHARE * _around(bboxes).width
        for (begin, end), own, bbox in zip(own_spans, within(runs, own_spans), bboxes, strict=True):
            if end > begin:
                lines.append(
                    Line(own, bbox, bbox, " " if region.text[end : end + 1].isspace() else "", bbox.width < least)
                )
    return lines


def _around(boxes: Sequence[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def attach(number: Line, place: Place, lines: Sequence[list[Line]]) -> bool:
    """Puts a number from a region of its own before or after the line that is level with it, if there is one."""
    middle = (number.bbox.y0 + number.bbox.y1) / 2
    level = [(own, at, line) for own in lines for at, line in enumerate(own) if line.bbox.y0 < middle < line.bbox.y1]
    following = [part for part in level if 0 <= part[-1].bbox.x0 - number.bbox.x1 < MOST_NUMBER_GAP]
    preceding = [part for part in level if part[-1].bbox.x1 <= number.bbox.x0]
    if not (following or preceding):
        return False
    own, at, line = following[0] if following else max(preceding, key=lambda part: part[-1].bbox.x1)
    runs = joined(number.runs, 0, " ", line.runs) if following else joined(line.runs, 0, " ", number.runs)
    own[at] = line._replace(runs=runs, bbox=_around([line.bbox, number.bbox]), beside=(*line.beside, place))
    return True


def _entry(lines: Sequence[Line], cut: int = 0, page_label: str = "", has_leader: bool = False) -> Entry:
    """The last `cut` characters are not of its title."""
    runs = lines[0].runs
    for above, line in pairwise(lines):
        runs = joined(runs, 0, above.glue, line.runs)
    title = before(runs, len(_text(runs)[: -cut or None].rstrip()))
    return Entry(
        without_overall_emphasis(tuple([with_target(run, None) for run in title])),
        page_label,
        has_leader,
        link=next((run.target for run in runs if run.target), None),
        left=lines[0].bbox.x0,
        right=lines[-1].bbox.x1,
        is_bold=title[-1].bold,
        beside=tuple([place for line in lines for place in line.beside]),
        bbox=lines[0].own_bbox if len(lines) == 1 else _around([line.own_bbox for line in lines]),
    )


def read_entries(lines: Sequence[Line]) -> Iterator[Entry]:
    waiting: list[Line] = []
    for line in lines:
        text = _text(line.runs)
        label = _PAGE_LABEL.search(text, max(len(text) - _LABEL_REACH, 0))
        title = text[: label.start() if label else None].rstrip(_LEADER_SIGNS + "—")
        is_after_part = title and waiting and waiting[-1].is_short and not title[0].islower()
        if waiting and (len(waiting) == MAX_LINES or DECIMAL.match(title) or is_after_part):
            yield from _without_labels(waiting)
            waiting = []
        waiting.append(line)
        if label and (title or len(waiting) > 1):
            has_leader = text[len(title) : label.start()].strip() not in ("", ".", "—")
            yield _entry(waiting, len(text) - len(title), label[0], has_leader)
            waiting = []
    yield from _without_labels(waiting)


def _without_labels(lines: Sequence[Line]) -> Iterator[Entry]:
    """Only a small letter shows that such a line goes on from the one above."""
    starts = [at for at, line in enumerate(lines) if not at or not line.runs[0].text[:1].islower()]
    return (_entry(lines[first:end]) for first, end in pairwise([*starts, len(lines)]))
