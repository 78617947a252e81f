"""The file's bookmarks as a tree, or the headings that were found if it has none."""

from collections.abc import Iterator, Sequence
from itertools import islice

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from edgelayout import Bookmark, Heading

# Between so many entries, the window gets its turn. More than this many start folded.
ENTRIES_AT_ONCE = 200
POSITION = Qt.ItemDataRole.UserRole


class OutlinePane(QTreeWidget):
    chosen = Signal(int, str)  # a page's index, and the entry's text

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self._labels = labels
        self._entries: Sequence[Bookmark | Heading] = ()
        self.setHeaderLabels(["Contents", "Page"])
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 48)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_entries(self, entries: Sequence[Bookmark | Heading]) -> None:
        self._entries = entries
        self._add_some(self._items())

    def _items(self) -> Iterator[QTreeWidgetItem]:
        parents = [(-1, self.invisibleRootItem())]
        for position, entry in enumerate(self._entries):
            while parents[-1][0] >= entry.level:
                parents.pop()
            item = QTreeWidgetItem(parents[-1][1], [entry.text, self._labels[entry.page]])
            item.setData(0, POSITION, position)
            if len(self._entries) <= ENTRIES_AT_ONCE:
                item.setExpanded(True)
            parents.append((entry.level, item))
            yield item

    def _add_some(self, items: Iterator[QTreeWidgetItem]) -> None:
        if [*islice(items, ENTRIES_AT_ONCE)]:
            QTimer.singleShot(1, self, lambda: self._add_some(items))

    def _choose(self, item: QTreeWidgetItem) -> None:
        entry = self._entries[item.data(0, POSITION)]
        self.chosen.emit(entry.page, entry.text)
