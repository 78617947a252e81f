"""A LaTeX paper as rows of print, each with the role that DocBank gives most of its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from export.data.content import Word
from export.data.lines import Line
from export.data.pageset import LabelledWord

UNKNOWN = "paragraph"  # DocBank's role for prose, and for everything that it has no rule for
# Points. Justified lines end this close to the margin, hanging punctuation included.
MARGIN_TOLERANCE = 2.5
# Rows of prose have at least this many words, which the rows of most formulas and tables have not.
MIN_PROSE_WORDS = 6
# The second column of a paper has about as many rows as the first; indented passages have far fewer.
MIN_COLUMN_SHARE = 0.4
# Share by which type may differ from the body's in height and still be the same size.
SIZE_TOLERANCE = 0.06


def word_roles(words: Sequence[Word], labelled: Sequence[LabelledWord]) -> dict[Word, str]:
    """DocBank's words have boxes of their own, so each of ours takes the role of the one that it covers most."""
    if not labelled:
        return {}
    boxes = np.array([word[1:5] for word in labelled])
    roles = {}
    for word in words:
        common = np.minimum(boxes[:, 2:], word.box[2:]) - np.maximum(boxes[:, :2], word.box[:2])
        areas = common.clip(0).prod(axis=1)
        if areas.any():
            roles[word] = labelled[int(areas.argmax())][5] or UNKNOWN
    return roles


def role_of(row: Line, roles: dict[Word, str]) -> str:
    votes: Counter[str] = Counter()
    for word in row.words:
        votes[roles.get(word, UNKNOWN)] += len(word.text)
    return votes.most_common(1)[0][0]


def join_rows(lines: Iterable[Line]) -> list[Line]:
    """Rejoin the lines that fractions, limits and wide spaces have broken."""
    rows: list[Line] = []
    for line in lines:
        if rows and rows[-1].page == line.page and _is_same_row(rows[-1], line):
            rows[-1] = Line(rows[-1].words + line.words)
        else:
            rows.append(line)
    return rows


def _is_same_row(row: Line, line: Line) -> bool:
    return line.box.x0 > row.box.x0 + MARGIN_TOLERANCE and line.box.shares_line_with(row.box) and line.is_near(row.box)


@dataclass(frozen=True)
class Body:
    """The measure of a paper's running text."""

    columns: list[tuple[float, float]]  # left and right margins
    height: float

    @classmethod
    def of(cls, rows: Sequence[Line]) -> "Body":
        prose = [row for row in rows if len(row.words) >= MIN_PROSE_WORDS]
        if not prose:
            return cls([], 0)
        spans = Counter((round(row.box.x0), round(row.box.x1)) for row in prose).most_common()
        columns: list[tuple[float, float]] = [span for span, count in spans if count >= MIN_COLUMN_SHARE * spans[0][1]]
        full = [row for row in prose if (round(row.box.x0), round(row.box.x1)) in columns]
        return cls(columns, median(row.height for row in full))

    def starts_at_margin(self, row: Line) -> bool:
        return self.starts_within(row, MARGIN_TOLERANCE)

    def starts_within(self, row: Line, indent: float) -> bool:
        return any(-MARGIN_TOLERANCE <= row.box.x0 - left <= indent for left, _ in self.columns)

    def ends_at_margin(self, row: Line) -> bool:
        return any(abs(row.box.x1 - right) <= MARGIN_TOLERANCE for _, right in self.columns)

    def has_size_of(self, row: Line) -> bool:
        return abs(row.height - self.height) <= SIZE_TOLERANCE * self.height
