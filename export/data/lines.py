"""Words joined into lines, and lines into the pieces that one column holds. Distances are in line heights."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from export.data.boxes import Box
from export.data.content import Word

# Justified text rarely stretches a space further; a wider gap is a gutter or a cell border.
MAX_WORD_GAP = 1.5
# A bullet or a number is set off from its text by a tab.
MAX_MARKER_GAP = 4.0
# Double spacing leaves a little over one empty line.
MAX_LINE_GAP = 1.5
# Between the rows of a table.
MAX_ROW_GAP = 2.5
# Lines this close read as one paragraph.
TIGHT_LINE_GAP = 0.5
# A smaller shift is a hanging quotation mark or a rounding error.
MIN_INDENT = 0.4

MARKER = re.compile(r"[\[(]?(\d{1,3}(\.\d+)*|[a-zA-Z]|[ivxIVX]+)[\]).]?|\W")


def letters(text: str) -> str:
    """What survives typesetting: no case, accents, ligatures, spaces, hyphens or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@dataclass(frozen=True, eq=False)
class Line:
    words: list[Word]

    @property
    def page(self) -> int:
        return self.words[0].page

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @cached_property
    def height(self) -> float:
        """Of the typical word, since one tall symbol can double the line's box."""
        return median(word.box.height for word in self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def letters(self) -> str:
        return letters(self.text)

    def is_near(self, box: Box, max_gap: float = MAX_LINE_GAP) -> bool:
        """Whether the line is just above, below or beside `box`."""
        if self.box.shares_line_with(box):
            return self.box.gap(box) <= MAX_MARKER_GAP * self.height
        return self.box.clipped(box).width > 0 and self.box.gap(box) <= max_gap * self.height

    def is_indented_from(self, x: float) -> bool:
        return self.box.x0 - x > MIN_INDENT * self.height


def box_of(lines: Iterable[Line]) -> Box:
    return Box.around(line.box for line in lines)


def is_cut(piece: Sequence[Line], unexplained: Sequence[Line]) -> bool:
    """Whether an unexplained line touches the piece, and so may be part of it."""
    box = box_of(piece)
    return any(
        line.page == piece[0].page
        and line.box.clipped(box).width > 0
        and line.is_near(box, TIGHT_LINE_GAP)
        and not box.holds_centre_of(line.box)
        for line in unexplained
    )


def join_words(words: Iterable[Word]) -> list[Line]:
    """The upright words of one page as lines, in the order of the content stream."""
    runs: list[list[Word]] = []
    for word in words:
        if not word.upright:
            continue
        if runs and _continues(runs[-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Line(run) for run in runs]


def _continues(run: Sequence[Word], word: Word) -> bool:
    box = Box.around(earlier.box for earlier in run)
    is_marker = len(run) == 1 and MARKER.fullmatch(run[0].text)
    max_gap = (MAX_MARKER_GAP if is_marker else MAX_WORD_GAP) * max(word.box.height, run[-1].box.height)
    # The first word is the yardstick for the row: the box of the run can creep down by way of subscripts.
    on_row = word.box.shares_line_with(run[0].box) or word.box.shares_line_with(run[-1].box)
    return on_row and word.box.x1 > run[-1].box.x0 and box.gap(word.box) <= max_gap


def column_pieces(lines: Iterable[Line], max_gap: float = MAX_LINE_GAP) -> list[list[Line]]:
    """Cut a run of lines wherever it jumps to another column or page, or over something else."""
    pieces: list[list[Line]] = []
    for line in lines:
        if pieces and _extends(pieces[-1], line, max_gap):
            pieces[-1].append(line)
        else:
            pieces.append([line])
    return pieces


def _extends(piece: Sequence[Line], line: Line, max_gap: float) -> bool:
    last = piece[-1]
    if last.page != line.page:
        return False
    if line.box.shares_line_with(last.box):
        return line.is_near(box_of(piece))
    return line.box.clipped(box_of(piece)).width > 0 and line.is_near(box_of(piece), max_gap)
