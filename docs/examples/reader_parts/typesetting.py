"""Blocks as Qt's rich text. Each character of a block is one of the text, so that any range can be highlighted."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextTable,
    QTextTableFormat,
)

from edgelayout import Block, BlockKind, Cell, Run

BODY_POINTS, SMALL_POINTS, HEADING_POINTS = 11.5, 10.0, (20.0, 16.0, 14.0, 12.5)
INDENT_PIXELS = 20
LINK_COLOUR = QColor(20, 90, 190)
_SMALL = BlockKind.FOOTNOTE, BlockKind.CAPTION, BlockKind.ASIDE, BlockKind.CODE


def address(page: int, y: float | None) -> str:
    return f"page:{page}:{y or 0}"


@lru_cache(maxsize=512)
def _format(run: Run, points: float) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFontPointSize(points * (0.9 if run.code else 1))
    style.setFontFamilies(["DejaVu Sans Mono", "Menlo", "Consolas"] if run.code else ["Georgia", "DejaVu Serif"])
    style.setFontWeight(QFont.Weight.Bold if run.bold else QFont.Weight.Normal)
    style.setFontItalic(run.italic)
    style.setFontStrikeOut(run.struck)
    if run.superscript or run.subscript:
        alignments = QTextCharFormat.VerticalAlignment
        style.setVerticalAlignment(alignments.AlignSuperScript if run.superscript else alignments.AlignSubScript)
    if link := f"note:{run.note}" if run.note else run.link or (run.target and address(run.target.page, run.target.y)):
        style.setAnchor(True)
        style.setAnchorHref(link)
        style.setForeground(LINK_COLOUR)
    return style


def write_runs(cursor: QTextCursor, runs: Sequence[Run], points: float = BODY_POINTS, **overall: Any) -> None:
    for run in runs:
        style = _format(run._replace(text="", formula=None, **overall), points)
        cursor.insertText(run.text.replace("\n", "\u2028"), style)  # a line feed would begin another paragraph


def write_rows(cursor: QTextCursor, cells: Sequence[Cell], rows: range) -> QTextTable:
    """Those rows of a table, which have these cells."""
    style = QTextTableFormat()
    style.setCellPadding(3)
    style.setCellSpacing(0)
    style.setBorderCollapse(False)
    style.setBorder(0.5)
    style.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(QColor(Qt.GlobalColor.lightGray))
    style.setTopMargin(4)
    style.setBottomMargin(8)
    grid = cursor.insertTable(len(rows), max(cell.column + cell.column_span for cell in cells), style)
    for cell in cells:
        row = cell.row - rows.start
        if cell.row_span > 1 or cell.column_span > 1:
            grid.mergeCells(row, cell.column, min(cell.row_span, len(rows) - row), cell.column_span)
        emphasis = {"bold": True} if cell.is_header else {}
        write_runs(grid.cellAt(row, cell.column).firstCursorPosition(), cell.runs, SMALL_POINTS, **emphasis)
    cursor.movePosition(QTextCursor.MoveOperation.End)
    return grid


def write_block(cursor: QTextCursor, block: Block, picture: QImage | None) -> int:
    """Returns the position at which the block's text begins."""
    paragraph, is_heading = QTextBlockFormat(), block.kind == BlockKind.HEADING
    paragraph.setTopMargin(12 if is_heading else 0)
    paragraph.setBottomMargin(7)
    is_indented = block.marker or block.kind in (BlockKind.CODE, BlockKind.ASIDE)
    paragraph.setLeftMargin(0 if is_heading else INDENT_PIXELS * (block.level + bool(is_indented)))
    paragraph.setTextIndent(-INDENT_PIXELS * 0.7 if block.marker else 0)
    cursor.insertBlock(paragraph, QTextCharFormat())
    points = SMALL_POINTS if block.kind in _SMALL else BODY_POINTS
    if block.marker:
        write_runs(cursor, [Run(f"{block.marker} ")], points)
    start = cursor.position()
    if picture:
        cursor.insertImage(picture)
    elif is_heading:
        write_runs(cursor, block.runs, HEADING_POINTS[min(block.level, len(HEADING_POINTS) - 1)], bold=True)
    elif block.target:
        write_runs(cursor, block.runs, points, link=address(block.target.page, block.target.bbox.y0))
    else:
        write_runs(cursor, block.runs, points)
    if block.page_label:
        write_runs(cursor, [Run(f" … {block.page_label}")], points)
    return start
