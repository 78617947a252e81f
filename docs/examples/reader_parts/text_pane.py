"""The reflowed text from any page on. More is set as the reader scrolls."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice, takewhile
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QTextCursor, QTextOption, QTextTable
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from edgelayout import Block, BlockKind, Cell, Pdf, Run
from reader_parts.page_pane import HIGHLIGHT, draw
from reader_parts.typesetting import address, write_block, write_runs, write_table
from reader_parts.worker import Worker

BLOCKS_AT_ONCE, SCREENS_AHEAD = 16, 2
# After setting text for so long, the window gets its turn.
TURN_SECONDS = 0.01
PIXELS_PER_POINT = 1.5

Fetched = tuple[Block, QImage | None]


class Shown(NamedTuple):
    block: Block
    start: int  # the position of its text in the pane
    grid: QTextTable | None
    is_picture: bool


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
        self._stream: Iterator[Block] | None = None
        self._fetched: deque[Fetched] = deque()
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
        self._fetched.clear()
        self.setExtraSelections([])
        self.document().clear()
        if page:
            write_runs(QTextCursor(self.document()), [Run("▲ The page before", link=address(page - 1, 0))])
        self._fetch()

    def blocks_from(self, position: int) -> Iterator[Block]:
        """Also those that are set in the meantime."""
        shown = self.shown
        return (shown[at].block for at in takewhile(lambda at: at < len(shown), count(position)))

    def find_shown(self, is_wanted: Callable[[Block], bool]) -> Shown | None:
        return next((shown for shown in self.shown if is_wanted(shown.block)), None)

    def position_at(self, point: QPoint) -> int:
        """In `shown`."""
        return max(bisect_right(self.shown, self.cursorForPosition(point).position(), key=lambda own: own.start) - 1, 0)

    def highlight(self, shown: Shown, start: int, end: int, cells: Sequence[Cell] = ()) -> None:
        """A range of the block's text, or else whole cells."""
        if shown.grid:
            found = [shown.grid.cellAt(cell.row, cell.column) for cell in cells]
            ranges = [(cell.firstPosition(), cell.lastPosition()) for cell in found]
        elif shown.is_picture:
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
        self._top = None
        if selections and not 0 <= self.cursorRect(selections[0].cursor).top() < 0.75 * self.viewport().height():
            self._scroll_to_highlight()

    def _scroll_to_highlight(self) -> None:
        self._scroll_by(self.cursorRect(self.extraSelections()[0].cursor).top() - self.viewport().height() // 3)

    def scroll_to(self, shown: Shown) -> None:
        self._scroll_by(self.cursorRect(self._cursor(shown.start)).top() - 8)

    def _scroll_by(self, pixels: int) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + pixels)

    def _cursor(self, first: int, last: int | None = None) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(first)
        cursor.setPosition(first if last is None else last, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _fetch(self) -> None:
        stream, width = self._stream or iter(()), self.viewport().width() - 40

        def with_picture(block: Block) -> Fetched:
            if block.kind not in (BlockKind.PICTURE, BlockKind.FORMULA):
                return block, None
            page, box = block.places[0]
            return block, draw(self._pdf, page, min(PIXELS_PER_POINT, max(width, 50) / max(box.width, 1)), box)

        self.worker.run(lambda: [*map(with_picture, islice(stream, BLOCKS_AT_ONCE))], self._take)

    def _take(self, fetched: list[Fetched]) -> None:
        self._fetched += fetched
        self._stream = self._stream if fetched else None
        self._set_more()

    def _set_more(self) -> None:
        cursor, deadline = QTextCursor(self.document()), time.perf_counter() + TURN_SECONDS
        cursor.movePosition(QTextCursor.MoveOperation.End)
        while self._fetched and time.perf_counter() < deadline:
            block, picture = self._fetched.popleft()
            cursor.beginEditBlock()
            grid = write_table(cursor, block.table) if block.table else None
            start = grid.firstPosition() if grid else write_block(cursor, block, picture)
            cursor.endEditBlock()
            self.shown.append(Shown(block, start, grid, is_picture=picture is not None))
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
            self._top = next(filter(self._on_shown, self.shown), None)
            if self._top or not self._stream or (self.shown and self.shown[-1].block.places[0].page > self._page):
                self._on_shown = None
        if self._top:
            if self.extraSelections():
                self._scroll_to_highlight()
            else:
                self.scroll_to(self._top)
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
            self.clicked.emit(position, shown.grid.cellAt(cursor).row() if shown.grid else len(before))
