"""The grids of a printed table."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from edgelayout import _core
from edgelayout.results import Box
from edgelayout.structure.tables.frame import bounded
from edgelayout.structure.tables.grid import make_grid
from edgelayout.structure.tables.header import count_header_rows
from edgelayout.structure.tables.sheet import PrintedTable, read_sheet
from edgelayout.structure.tables.spans import fill_spans

# A printed line of a cell: x0, y0, x1, y1, where its first word ends, and where its second begins (or x1).
CellLine = tuple[float, float, float, float, float, float]


class Grid(NamedTuple):
    """Each list has an entry for each cell. The cells come row by row, and cover each position once."""

    header_rows: int
    rows: list[int]
    columns: list[int]
    row_spans: list[int]
    column_spans: list[int]
    texts: list[str]  # as printed: a space between words, and a line feed between lines
    styles: list[str]  # one character for each of the text's, or "" if all are plain
    boxes: list[Box | None]  # around the words, on the displayed page
    word_starts: list[int]  # cell n has words[word_starts[n] : word_starts[n + 1]], one for each word of its text
    words: list[int]  # positions among the table's words
    # These two are in the table's own frame: upright, from left to right, and in ems.
    lines: list[tuple[CellLine, ...]]  # none for a cell of one line
    edges: list[float]  # the borders of the columns, with the outer ones
    em: float  # in points
    header_odds: float  # the log odds that the first row is a header row


def find_grids(table: PrintedTable, styles: str = "") -> list[Grid]:
    """One grid, or several if tables are stacked. `styles` has one character for each of the table's text, or none."""
    if not (sheet := read_sheet(table)):
        return []
    draft = make_grid(sheet)
    header_rows = count_header_rows(draft, sheet)
    fill_spans(draft, sheet, header_rows)
    is_row = [any(d is None or d.top == row for d in drafts) for row, drafts in enumerate(draft.at)]
    numbers, boxes = [*accumulate(is_row, initial=0)], bounded(table.boxes).tolist()
    starts = [*accumulate((len(word) + 1 for word in table.words), initial=0)]
    edges = [min(line[0].x0 for line in sheet.lines), *(border.x for border in sheet.borders)]
    edges.append(max(line[-1].x1 for line in sheet.lines))
    grid = Grid(
        numbers[header_rows], [], [], [], [], [], [], [], [0], [], [], edges, table.font_size, header_rows - 0.5
    )
    for row, drafts in enumerate(draft.at):
        for column, d in enumerate(drafts):
            if d and (d.top, d.first) != (row, column):
                continue
            words = [word for phrase in d.phrases for word in phrase.words] if d else []
            begins = [starts[w.number] + table.words[w.number].find(w.text) for w in words]
            parts = [styles[begin : begin + len(w.text)] for begin, w in zip(begins, words, strict=True)]
            codes = ""
            if "".join(parts).strip("\0"):
                codes = parts[0] + "".join(
                    chr(_core.space_style(ord(a[-1]), ord(b[0]))) + b for a, b in pairwise(parts)
                )
            sides = list(zip(*[boxes[word.number] for word in words], strict=True))
            grid.rows.append(numbers[row])
            grid.columns.append(column)
            grid.row_spans.append(numbers[d.bottom + 1] - numbers[row] if d else 1)
            grid.column_spans.append(d.last + 1 - column if d else 1)
            grid.texts.append("\n".join(phrase.text for phrase in d.phrases) if d else "")
            grid.styles.append(codes)
            grid.boxes.append(Box(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if d else None)
            grid.words.extend(word.number for word in words)
            grid.word_starts.append(len(grid.words))
            lines = d.phrases if d and len(d.phrases) > 1 else []
            grid.lines.append(
                tuple((p.x0, p.y0, p.x1, p.y1, p.words[0].x1, p.words[1].x0 if p.words[1:] else p.x1) for p in lines)
            )
    return [grid]
