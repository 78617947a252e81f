"""Which true cell each printed word is in: by the cells' boxes, or by their text where they have none."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from edgelayout.regions.tables.sheet import PrintedTable
from export.data.pageset import LabelledCell

NO_CELL = -1
# Of two alignments that match equally, the one that gives each row a line wins. In matched words.
SKIPPED_ROW_COST = 0.3
# A word may come after this many characters of its cell that were not printed, or not recognised.
MAX_SKIPPED = 3

_NOISE = re.compile(r"[\W_]+")


def find_owners(table: PrintedTable, cells: Sequence[LabelledCell]) -> NDArray[np.intp]:
    return _by_box(table, cells) if all("bbox" in cell for cell in cells) else _by_text(table, cells)


def _by_box(table: PrintedTable, cells: Sequence[LabelledCell]) -> NDArray[np.intp]:
    boxes, centres = (
        np.array([cell["bbox"] for cell in cells]),
        (table.boxes[:, None, :2] + table.boxes[:, None, 2:]) / 2,
    )
    holds = ((boxes[:, :2] <= centres) & (centres <= boxes[:, 2:])).all(axis=2)
    return np.where(holds.sum(axis=1) == 1, holds.argmax(axis=1), NO_CELL)


def _key(text: str) -> str:
    return _NOISE.sub("", unicodedata.normalize("NFKC", text))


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


def _lines(table: PrintedTable) -> list[list[list[int]]]:
    """Each line's sites, each with its words."""
    if not (lattice := table.lattice()):
        return []
    sites, width = lattice.word_sites().tolist(), len(lattice.borders())
    words = sorted((word for word, site in enumerate(sites) if site >= 0), key=sites.__getitem__)
    lines = groupby(words, lambda word: sites[word] // width)
    return [[list(site) for _, site in groupby(line, sites.__getitem__)] for _, line in lines]


def _by_text(table: PrintedTable, cells: Sequence[LabelledCell]) -> NDArray[np.intp]:
    """Lines are matched to rows, and then each site of a line to the next cell whose unused text it begins."""
    owners, lines = np.full(len(table.words), NO_CELL), _lines(table)
    unused = [_key(cell["text"]) for cell in cells]
    rows: list[list[int]] = [[] for _ in range(max(cell["last_row"] for cell in cells) + 1)]
    for number in sorted(range(len(cells)), key=lambda number: cells[number]["column"]):
        for row in rows[cells[number]["row"] : cells[number]["last_row"] + 1]:
            row.append(number)
    keys = [[_key("".join(table.words[word] for word in site)) for site in line] for line in lines]
    texts = ["\n" + "\n".join(unused[number] for number in row) + "\n" for row in rows]
    # To be a whole cell is better evidence than to be a part of one.
    matches = [[sum((k in text) + (f"\n{k}\n" in text) / 4 for k in line if k) for text in texts] for line in keys]
    for line, line_keys, row in zip(lines, keys, _align(np.array(matches)) if lines else (), strict=True):
        members, at = rows[row], -1
        for site, key in zip(line, line_keys, strict=True):
            if key:
                order = [*range(at + 1, len(members)), *([at] if at >= 0 else [])]
                fits = [n for n in order if unused[members[n]].startswith(key)]
                fits = fits or [n for n in order if 0 <= unused[members[n]].find(key) <= MAX_SKIPPED]
            else:  # a dash or a tick
                fits = [n for n in range(at + 1, len(members))[:1] if not _key(cells[members[n]]["text"])]
            if fits:
                owners[site] = owner = members[at := fits[0]]
                unused[owner] = unused[owner].partition(key)[2] if key else ""
    return owners
