"""The cells of a table, from its words and rules.

Words make phrases and lines, the gaps between phrases give the columns, a small network gives the rows, and then cells
spread into the empty positions that they span.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from edgelayout.results.page import NO_STYLES
from edgelayout.results.table import Cell
from edgelayout.results.text import Box, Run, Runs, plain_text, space_style
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.tables.frame import unpack
from edgelayout.structure.tables.grid import Block, make_grid
from edgelayout.structure.tables.header import count_header_rows
from edgelayout.structure.tables.phrases import Word
from edgelayout.structure.tables.sheet import read_sheet
from edgelayout.structure.tables.spans import fill_spans


def _text(block: Block, joiner: LineJoiner) -> str:
    if len(block.phrases) == 1:
        return block.phrases[0].text
    text = "\n".join(phrase.text for phrase in block.phrases)
    return joiner.join(text, text)[0]


class _Styles:
    """The styles of a table's text, by word."""

    def __init__(self, lines: str, runs: Runs) -> None:
        self._runs, self._words = runs, re.split("[ \t\n]", lines)
        self._starts = [*accumulate((len(word) + 1 for word in self._words), initial=0)]

    def _of(self, word: Word) -> str:
        # A word that lost its dot leader is only part of what was printed.
        start = self._starts[word.number] + self._words[word.number].find(word.text)
        return self._runs.styles[start : start + len(word.text)]

    def runs(self, block: Block, joiner: LineJoiner) -> tuple[Run, ...]:
        """Nothing if the block is plain."""
        words = [self._of(word) for phrase in block.phrases for word in phrase.words]
        if not "".join(words).strip("\0"):
            return ()
        styles = words[0] + "".join([space_style(last[-1], word[0]) + word for last, word in pairwise(words)])
        text, styles = joiner.join("\n".join([phrase.text for phrase in block.phrases]), styles)
        runs = Runs(styles, self._runs.links).of(text)
        return runs if any(any(run[1:]) for run in runs) else ()


def _bbox(block: Block, boxes: Sequence[Sequence[float]]) -> Box:
    if len(block.phrases) == 1 and len(words := block.phrases[0].words) == 1:
        return Box._make(boxes[words[0].number])
    x0, y0, x1, y1 = zip(*[boxes[word.number] for phrase in block.phrases for word in phrase.words], strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def find_cells(
    lines: str, word_boxes: bytes, rules: bytes, angle: int, font_size: float, runs: Runs = NO_STYLES
) -> list[Cell]:
    """`lines` has a space between words, a tab at a wide gap and a line feed between lines.

    Boxes are packed as `BOX`, on the displayed page, where the text runs `angle` degrees clockwise from level.
    The cells come row by row, and cover each position of the grid once.
    """
    words = unpack(word_boxes)
    if not (sheet := read_sheet(lines, words, unpack(rules), angle, font_size)):
        return []
    grid = make_grid(sheet)
    header_rows = count_header_rows(grid, sheet)
    fill_spans(grid, sheet, header_rows)
    joiner, boxes, cells = LineJoiner([lines], runs.links), words.tolist(), []
    styles = _Styles(lines, runs) if runs.styles.strip("\0") else None
    # A row that only continues the cells above it is no row: HTML could not show it.
    is_row = [any(block is None or block.top == row for block in blocks) for row, blocks in enumerate(grid.at)]
    numbers = [*accumulate(is_row, initial=0)]
    for row, blocks in enumerate(grid.at):
        number, is_header = numbers[row], row < header_rows
        for column, block in enumerate(blocks):
            if block is None:
                cells.append(Cell(number, column, "", None, 1, 1, is_header))
            elif block.top == row and block.first == column:
                spans = numbers[block.bottom + 1] - number, block.last + 1 - column
                styled = styles.runs(block, joiner) if styles else ()
                text = plain_text(styled) if styled else _text(block, joiner)
                cells.append(Cell(number, column, text, _bbox(block, boxes), *spans, is_header, styled))
    return cells
