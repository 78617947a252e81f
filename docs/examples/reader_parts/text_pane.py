"""The reflowed text from any page on. More is set as the reader scrolls."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby, islice, takewhile
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QTextCursor, QTextOption, QTextTable
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from edgelayout import Block, BlockKind, Cell, Pdf, Run
from reader_parts.page_pane import HIGHLIGHT, draw
from reader_parts.typesetting import address, write_block, write_rows, write_runs
from reader_parts.worker import Worker

BLOCKS_AT_ONCE, SCREENS_AHEAD = 16, 2
# After setting text for so long, the window gets its turn.
TURN_SECONDS = 0.01
PIXELS_PER_POINT = 1.5
# A highlight that is out of view is brought to this share of the pane's height.
HIGHLIGHT_SHARE = 0.3
# Qt lays out a table all at once, so a long one is set in pieces of about this many cells.
CELLS_AT_ONCE = 120


class Shown(NamedTuple):
    """A block, or some rows of a table."""

    block: Block
    picture: QImage | None = None
    cells: Sequence[Cell] = ()
    start: int = 0  # the position of its text in the pane
    grid: QTextTable | None = None

    @property
    def rows(self) -> range:
        return range(self.cells[0].row, self.cells[-1].row + 1) if self.cells else range(0)

    def has(self, block: Block, cell: Cell | None = None) -> bool:
        return self.block is block and (cell is None or cell.row in self.rows)


def _pieces(block: Block, pdf: Pdf, width: int) -> Iterator[Shown]:
    if block.table:
        rows = max(CELLS_AT_ONCE // block.table.shape[1], 1)
        yield from (Shown(block, cells=[*own]) for _, own in groupby(block.table.cells, lambda cell: cell.row // rows))
    elif block.kind in (BlockKind.PICTURE, BlockKind.FORMULA):
        page, box = block.places[0]
        yield Shown(block, draw(pdf, page, min(PIXELS_PER_POINT, max(width, 50) / max(box.width, 1)), box))
    else:
        yield Shown(block)


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class TextPane(QTextBrowser):
    clicked = Signal(int, int)  # a position in `shown`, and an offset in that block's text or a row of its table
    scrolled_to = Signal(int)  # a page's index

    def __init__(self, pdf: Pdf) -> None:
        super().__init__()
        self.worker, self._pdf = Worker(), pdf
        self.shown: list[Shown] = []
        self.highlight_start: int | None = None  # a position in the pane
        self._stream: Iterator[Block] | None = None
        self._fetched: deque[Shown] = deque()
        self._on_shown: Callable[[Shown], bool] | None = None
        self._page = 0  # on which what is wanted must be
        self._top: Shown | None = None  # to scroll to once there is enough text below it
        self._setter = QTimer(self, singleShot=True, interval=1)
        self._setter.timeout.connect(self._set_more)
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(14)
        self.verticalScrollBar().valueChanged.connect(lambda: self._setter.start())
        self.verticalScrollBar().actionTriggered.connect(lambda: QTimer.singleShot(0, self, self._report_page))

    def show_blocks(self, page: int, stream: Iterator[Block], is_wanted: Callable[[Shown], bool] | None) -> None:
        """Starts anew with the blocks from that page on, and scrolls to the first of the page's that is wanted."""
        self.shown, self._stream, self._on_shown, self._page, self._top = [], stream, is_wanted, page, None
        self.highlight_start = None
        self._fetched.clear()
        self.setExtraSelections([])
        self.document().clear()
        if page:
            write_runs(QTextCursor(self.document()), [Run("▲ The page before", link=address(page - 1, 0))])
        self._fetch()

    def blocks_from(self, position: int) -> Iterator[Block]:
        """Also those that are set in the meantime."""
        shown = self.shown
        positions = takewhile(lambda at: at < len(shown), count(position))
        return (shown[at].block for at in positions if at == position or not shown[at].rows.start)

    def find_shown(self, is_wanted: Callable[[Shown], bool]) -> Shown | None:
        return next(filter(is_wanted, self.shown), None)

    def position_at(self, point: QPoint) -> int:
        """In `shown`."""
        return max(bisect_right(self.shown, self.cursorForPosition(point).position(), key=lambda own: own.start) - 1, 0)

    def highlight(self, shown: Shown, start: int, end: int, cells: Sequence[Cell] = ()) -> None:
        """A range of the block's text, or else whole cells."""
        if shown.grid:
            found = [shown.grid.cellAt(cell.row - shown.rows.start, cell.column) for cell in cells]
            ranges = [(cell.firstPosition(), cell.lastPosition()) for cell in found]
        elif shown.picture:
            ranges = [(shown.start, shown.start + 1)]
        else:
            ranges = [(shown.start + _units(shown.block.text[:start]), shown.start + _units(shown.block.text[:end]))]
        selections = []
        for first, last in ranges:
            selections.append(selection := QTextEdit.ExtraSelection())
            selection.cursor = self._cursor(first, last)
            selection.format.setBackground(HIGHLIGHT)
            selection.format.setForeground(Qt.GlobalColor.black)
        self.setExtraSelections(selections)
        self._top, self.highlight_start = None, ranges[0][0] if ranges else shown.start
        if not 0 <= self.cursorRect(self._cursor(self.highlight_start)).top() < 0.75 * self.viewport().height():
            self.scroll_to(self.highlight_start, HIGHLIGHT_SHARE)

    def scroll_to(self, position: int, share: float = 0.01) -> None:
        """Until that position is at that share of the pane's height."""
        way = self.cursorRect(self._cursor(position)).top() - round(share * self.viewport().height())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + way)

    def _cursor(self, first: int, last: int | None = None) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(first)
        cursor.setPosition(first if last is None else last, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _fetch(self) -> None:
        stream, width = self._stream or iter(()), self.viewport().width() - 40

        def fetch() -> list[Shown]:
            return [piece for block in islice(stream, BLOCKS_AT_ONCE) for piece in _pieces(block, self._pdf, width)]

        self.worker.run(fetch, self._take)

    def _take(self, fetched: list[Shown]) -> None:
        self._fetched += fetched
        self._stream = self._stream if fetched else None
        self._set_more()

    def _set_more(self) -> None:
        cursor, deadline = QTextCursor(self.document()), time.perf_counter() + TURN_SECONDS
        cursor.movePosition(QTextCursor.MoveOperation.End)
        while self._fetched and time.perf_counter() < deadline:
            piece = self._fetched.popleft()
            cursor.beginEditBlock()
            grid = write_rows(cursor, piece.cells, piece.rows) if piece.cells else None
            start = grid.firstPosition() if grid else write_block(cursor, piece.block, piece.picture)
            cursor.endEditBlock()
            self.shown.append(piece._replace(start=start, grid=grid))
        self._find_wanted()
        below = self.cursorRect(cursor).bottom() - self.viewport().height()
        if self._fetched:
            self._setter.start()
        elif (
            self._stream
            and not self.worker.is_busy
            and (self._on_shown or below < SCREENS_AHEAD * self.viewport().height())
        ):
            self._fetch()

    def _find_wanted(self) -> None:
        """Scrolling to it has to wait for a screen of text below it."""
        if self._on_shown:
            self._top = self.find_shown(self._on_shown)
            is_past = self.shown and self.shown[-1].block.places[0].page > self._page + 1
            if self._top or is_past or not (self._stream or self._fetched):
                self._on_shown = None
        if self._top:
            if self.highlight_start is None:
                self.scroll_to(self._top.start)
            else:
                self.scroll_to(self.highlight_start, HIGHLIGHT_SHARE)
            if self.verticalScrollBar().value() < self.verticalScrollBar().maximum():
                self._top = None

    def _report_page(self) -> None:
        self._top = None
        if self.shown:
            self.scrolled_to.emit(self.shown[self.position_at(QPoint(20, self.height() // 4))].block.places[0].page)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_plain_click = self.shown and not self.anchorAt(point) and not self.textCursor().hasSelection()
        super().mouseReleaseEvent(event)
        if is_plain_click:
            shown, cursor = self.shown[position := self.position_at(point)], self.cursorForPosition(point)
            before = self._cursor(shown.start, max(cursor.position(), shown.start)).selectedText()
            self.clicked.emit(
                position, shown.rows.start + shown.grid.cellAt(cursor).row() if shown.grid else len(before)
            )
