"""The cells of a table, from its words and rules.

Words make phrases and lines, the gaps between phrases give the columns, a small network gives the rows, and then cells
spread into the empty positions that they span.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from edgelayout import _core
from edgelayout.results import Box, Cell, Run, Styles
from edgelayout.results.markup import plain_text
from edgelayout.results.region import NO_STYLES
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.tables.frame import bounded
from edgelayout.structure.tables.grid import DraftCell, make_grid
from edgelayout.structure.tables.header import count_header_rows
from edgelayout.structure.tables.phrases import TableWord
from edgelayout.structure.tables.sheet import PrintedTable, read_sheet
from edgelayout.structure.tables.spans import fill_spans


def _text(draft: DraftCell, joiner: LineJoiner) -> str:
    if len(draft.phrases) == 1:
        return draft.phrases[0].text
    text = "\n".join(phrase.text for phrase in draft.phrases)
    return joiner.join(text, text)[0]


class _WordStyles:
    """The styles of a table's text, by word."""

    def __init__(self, words: Sequence[str], styles: Styles) -> None:
        self._styles, self._words = styles, words
        self._starts = [*accumulate((len(word) + 1 for word in self._words), initial=0)]

    def _of(self, word: TableWord) -> str:
        # A word that lost its dot leader is only part of what was printed.
        start = self._starts[word.number] + self._words[word.number].find(word.text)
        return self._styles.codes[start : start + len(word.text)]

    def runs(self, draft: DraftCell, joiner: LineJoiner) -> tuple[Run, ...]:
        """Nothing if the draft is plain."""
        words = [self._of(word) for phrase in draft.phrases for word in phrase.words]
        if not "".join(words).strip("\0"):
            return ()
        styles = words[0] + "".join(
            [chr(_core.space_style(ord(last[-1]), ord(word[0]))) + word for last, word in pairwise(words)]
        )
        text, styles = joiner.join("\n".join([phrase.text for phrase in draft.phrases]), styles)
        runs = Styles(styles, self._styles.links).runs(text)
        return () if all(run.is_plain for run in runs) else runs


def _bbox(draft: DraftCell, boxes: Sequence[Sequence[float]]) -> Box:
    if len(draft.phrases) == 1 and len(words := draft.phrases[0].words) == 1:
        return Box._make(boxes[words[0].number])
    x0, y0, x1, y1 = zip(*[boxes[word.number] for phrase in draft.phrases for word in phrase.words], strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def find_cells(table: PrintedTable, styles: Styles = NO_STYLES, page: int | None = None) -> list[Cell]:
    """Row by row, covering each position of the grid once. `styles` are those of the words, joined by spaces."""
    if not (sheet := read_sheet(table)):
        return []
    grid = make_grid(sheet)
    header_rows = count_header_rows(grid, sheet)
    fill_spans(grid, sheet, header_rows)
    joiner, boxes, cells = LineJoiner(table.words, styles.links), bounded(table.boxes).tolist(), []
    word_styles = _WordStyles(table.words, styles) if styles.codes.strip("\0") else None
    # A row that only continues the cells above it is no row: HTML could not show it.
    is_row = [any(draft is None or draft.top == row for draft in drafts) for row, drafts in enumerate(grid.at)]
    numbers = [*accumulate(is_row, initial=0)]
    for row, drafts in enumerate(grid.at):
        number, is_header = numbers[row], row < header_rows
        for column, draft in enumerate(drafts):
            if draft is None:
                cells.append(Cell(number, column, "", None, 1, 1, is_header, page=page))
            elif draft.top == row and draft.first == column:
                spans = numbers[draft.bottom + 1] - number, draft.last + 1 - column
                styled = word_styles.runs(draft, joiner) if word_styles else ()
                text = plain_text(styled) if styled else _text(draft, joiner)
                cells.append(Cell(number, column, text, _bbox(draft, boxes), *spans, is_header, styled, page))
    return cells
