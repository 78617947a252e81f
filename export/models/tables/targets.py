"""What the row network should answer. True cells have no boxes, so lines are matched to rows by their text."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.structure.tables.features import ACROSS_SHARE, Features
from edgelayout.structure.tables.sheet import read_sheet
from export.models.tables.examples import TrueTable

# A table whose text matches its true cells less well than this teaches nothing.
LEAST_MATCH = 0.85
# Of two alignments that match equally, the one that gives each row a line wins. In matched phrases.
SKIPPED_ROW_COST = 0.3
# With more rules than this inside its rows, an alignment has slipped on rows that repeat each other.
MAX_RULES_IN_ROWS = 1

_NOISE = re.compile(r"[\W_]+")


class Sample(NamedTuple):
    features: Features
    begins: NDArray[np.float32]  # for each line: 1, 0, or NaN where it is not known
    continues: NDArray[np.float32]  # the same for each phrase


def _key(text: str) -> str:
    return _NOISE.sub("", unicodedata.normalize("NFKC", text)) or text.strip()


def _align(matches: NDArray[np.float64]) -> NDArray[np.intp]:
    """The row of each line, never going back, with the greatest sum of `matches`."""
    rows = np.arange(matches.shape[1])
    step = rows[:, None] - rows
    cost = np.where(step < 0, np.inf, SKIPPED_ROW_COST * (step - 1).clip(min=0))
    best, choices = matches[0] - SKIPPED_ROW_COST * rows, []
    for match in matches[1:]:
        choices.append((best - cost).argmax(axis=1))
        best = (best - cost).max(axis=1) + match
    path = [int((best + SKIPPED_ROW_COST * rows).argmax())]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    return np.array(path[::-1])


def make_sample(table: TrueTable) -> Sample | None:
    if not (sheet := read_sheet(table.printed)):
        return None
    rows: list[list[str]] = [[] for _ in range(max(cell["last_row"] for cell in table.cells) + 1)]
    for cell in table.cells:
        for row in rows[cell["row"] : cell["last_row"] + 1]:
            row.append(_key(cell["text"]))
    texts, line_of = ["\n".join(row) for row in rows], sheet.features.line_of
    keys = [_key(phrase.text) for line in sheet.lines for phrase in line]
    # To be a whole cell is better evidence than to be a part of one.
    found = np.array(
        [[(key in whole) + (key in row) / 4 for row, whole in zip(rows, texts, strict=True)] for key in keys]
    )
    matches = np.zeros((len(sheet.lines), len(rows)))
    np.add.at(matches, line_of, found)
    row_of = _align(matches)
    is_found = found[np.arange(len(keys)), row_of[line_of]] > 0
    if is_found.mean() < LEAST_MATCH:
        return None
    is_known = np.bincount(line_of, is_found) > 0
    begins = np.where(is_known & np.roll(is_known, 1), row_of != np.roll(row_of, 1), np.nan)
    begins[0] = np.nan
    if ((begins == 0) & (np.array(sheet.ruled) > ACROSS_SHARE)).sum() > MAX_RULES_IN_ROWS:
        return None
    above = sheet.features.above
    continues = [
        keys[up] + key in texts[row] and key not in rows[row]
        for key, up, row in zip(keys, above, row_of[line_of], strict=True)
    ]
    is_pair = is_found & is_found[above] & (line_of != line_of[above])
    return Sample(sheet.features, begins.astype(np.float32), np.where(is_pair, continues, np.nan).astype(np.float32))
