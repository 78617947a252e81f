"""A small offline reader: bookmarks, the printed page and the reflowed text, with search, links and read-along.

pip install PySide6-Essentials
python docs/examples/reader.py docs/sample.pdf
"""

import gc
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QCloseEvent, QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMainWindow, QProgressBar, QSplitter

import edgelayout
from edgelayout import Block, BlockKind, Document, Hit, Link, Place, Sentence
from reader_parts.analysis import Analysis
from reader_parts.outline_pane import OutlinePane
from reader_parts.page_pane import PagePane
from reader_parts.text_pane import Shown, TextPane
from reader_parts.worker import Worker

# The pace of a voice. An app with a speech engine would give it `sentence.text`, and go on when it has finished.
MILLISECONDS_A_CHARACTER, PAUSE_MILLISECONDS = 55, 350
# The first page is on the screen before the whole file is analysed or loaded.
ANALYSIS_DELAY_MILLISECONDS = 500


class Reader(QMainWindow):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.pdf = edgelayout.open(path)
        self.labels = [label or str(number) for number, label in enumerate(self.pdf.page_labels, 1)]
        self.index, self.history = 0, list[int]()
        self.document: Document | None = None  # needed only for searching
        self.hits: Sequence[Hit] = ()
        self.query, self.hit_number = "", 0
        self.sentences: Iterator[Sentence] = iter(())
        self.loader, self.searcher, self.locator = Worker(), Worker(), Worker()
        self.outline, self.view, self.text = OutlinePane(self.labels), PagePane(self.pdf), TextPane(self.pdf)
        self.workers = self.loader, self.searcher, self.locator, *self.view.workers, self.text.worker
        self.analysis, self.voice = Analysis(Path(path)), QTimer(self, singleShot=True)
        self._lay_out(self.pdf.metadata.title or Path(path).name)
        self._connect()
        self.outline.show_entries(self.pdf.bookmarks)
        self.go_to(0)
        QTimer.singleShot(ANALYSIS_DELAY_MILLISECONDS, self, self.analysis.start)

    def _lay_out(self, title: str) -> None:
        self.setWindowTitle(title)
        self.resize(1280, 800)
        self.setCentralWidget(panes := QSplitter())
        for pane in (self.outline, self.view, self.text):
            panes.addWidget(pane)
        panes.setSizes([240, 560, 480])
        self.label_field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.search_field = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.page_count, self.hit_count = QLabel(margin=6), QLabel(margin=6)
        self.progress = QProgressBar(maximum=len(self.pdf), value=0, format="Analysing for search: %p%")
        widths = {self.label_field: 70, self.page_count: 130, self.search_field: 280, self.progress: 260}
        for sized, width in widths.items():
            sized.setFixedWidth(width)
        self.statusBar().addPermanentWidget(self.progress)
        bar = self.addToolBar("Reader")
        bar.setMovable(False)
        bar.addAction("Back", QKeySequence(QKeySequence.StandardKey.Back), self.go_back)
        self.regions = bar.addAction("Regions")
        self.reading: QAction = bar.addAction("Read along", QKeySequence("Ctrl+R"))
        for switch in (self.regions, self.reading):
            switch.setCheckable(True)
        for widget in (QLabel("Page", margin=6), self.label_field, self.page_count, self.search_field, self.hit_count):
            bar.addWidget(widget)
        self.text.setFocus()

    def _connect(self) -> None:
        self.label_field.returnPressed.connect(self.go_to_label)
        self.search_field.returnPressed.connect(self.search)
        self.regions.toggled.connect(self.view.show_regions)
        self.reading.triggered.connect(self.toggle_reading)
        self.voice.timeout.connect(self.read_on)
        self.outline.chosen.connect(self.follow_entry)
        self.view.turned.connect(lambda steps: self.go_to(self.index + steps))
        self.view.link_clicked.connect(self.follow_link)
        self.view.clicked.connect(self.follow_page_click)
        self.text.anchorClicked.connect(self.follow_anchor)
        self.text.scrolled_to.connect(lambda index: self.show_page(index, self.view.highlights))
        self.text.clicked.connect(self.follow_text_click)
        self.analysis.progressed.connect(self.progress.setValue)
        self.analysis.saved.connect(lambda: self.loader.run(self.analysis.load, self.take_document))
        for source in (self.analysis, *self.workers):
            source.failed.connect(self.statusBar().showMessage)
        shortcuts: dict[str, Callable[[], object]] = {
            "Ctrl+F": lambda: self._edit(self.search_field),
            "Ctrl+L": lambda: self._edit(self.label_field),
            "F3": lambda: self.show_hit(self.hit_number + 1),
            "Shift+F3": lambda: self.show_hit(self.hit_number - 1),
        }
        for keys, action in shortcuts.items():
            QShortcut(QKeySequence(keys), self, action)

    def _edit(self, field: QLineEdit) -> None:
        field.setFocus()
        field.selectAll()

    # Moving about

    def show_page(self, index: int, highlights: Sequence[Place] = ()) -> None:
        self.index = index
        self.view.show_page(index, highlights)
        self.label_field.setText(self.labels[index])
        self.page_count.setText(f"({index + 1} of {len(self.pdf)})")

    def show_places(self, places: Sequence[Place]) -> None:
        self.show_page(places[0].page if places else self.index, places)

    def blocks_from(self, index: int) -> Iterator[Block]:
        """Until the whole file has been analysed, only the pages that are read are."""
        if self.document:
            yield from dropwhile(lambda block: block.places[-1].page < index, self.document.blocks)
        else:
            yield from self.pdf.blocks(index)

    def go_to(self, index: int, is_wanted: Callable[[Shown], bool] | None = None) -> None:
        self.stop_reading()
        self.show_page(index := min(max(index, 0), len(self.pdf) - 1))
        self.text.show_blocks(index, self.blocks_from(index), is_wanted)

    def jump_to(self, index: int, is_wanted: Callable[[Shown], bool] | None = None) -> None:
        self.history.append(self.index)
        self.go_to(index, is_wanted)

    def jump_to_point(self, index: int, y: float) -> None:
        self.jump_to(index, lambda shown: any(page == index and box.y1 > y for page, box in shown.block.places))

    def go_back(self) -> None:
        if self.history:
            self.go_to(self.history.pop())

    def go_to_label(self) -> None:
        """As it is printed, or else by its place in the file."""
        label = self.label_field.text().strip()
        if label in self.labels or label.isdecimal():
            self.jump_to(self.labels.index(label) if label in self.labels else int(label) - 1)
            self.text.setFocus()
        else:
            self.statusBar().showMessage(f"There is no page {label}.", 3000)

    def follow_entry(self, index: int, text: str) -> None:
        self.jump_to(index, lambda shown: shown.block.kind == BlockKind.HEADING and text in shown.block.text)

    def follow_link(self, link: Link) -> None:
        if link.url:
            QDesktopServices.openUrl(link.url)
        elif link.page is not None:
            self.jump_to_point(link.page, link.y or 0)

    def follow_anchor(self, url: QUrl) -> None:
        if url.scheme() == "page":
            index, y = url.path().split(":")
            self.jump_to_point(int(index), float(y))
        elif url.scheme() != "note":
            QDesktopServices.openUrl(url)
        elif note := self.text.find_shown(lambda shown: shown.block.note == url.path()):
            self.statusBar().showMessage(f"{note.block.marker} {note.block.text}")

    def follow_page_click(self, x: float, y: float) -> None:
        if (page := self.view.page) and (region := page.region_at(x, y)):
            word, place = page.word_at(x, y), Place(page.index, region.bbox)
            self.statusBar().showMessage(f"{region.label}, score {region.score:.2f}: {word.text if word else ''}")
            if found := self.text.find_shown(lambda shown: place in shown.block.places):
                self.text.scroll_to(found.start)
            else:
                self.go_to(page.index, lambda shown: place in shown.block.places)

    # Searching

    def take_document(self, document: Document) -> None:
        self.document = document
        self.progress.hide()
        if not self.pdf.bookmarks:
            self.outline.show_entries(document.outline)
        if self.query:
            self.query = ""
            self.search()

    def search(self) -> None:
        """The same query again goes on to its next hit."""
        query, document, index = self.search_field.text(), self.document, self.index
        if query == self.query and self.hits:
            return self.show_hit(self.hit_number + 1)
        self.query, self.hits = query, ()
        if not document:
            return self.hit_count.setText("Waiting for the analysis…")

        def find() -> tuple[Sequence[Hit], int]:
            hits = document.search(query)
            return hits, bisect_left(hits, index, key=lambda hit: hit.page)

        return self.searcher.run(find, self.take_hits)

    def take_hits(self, found: tuple[Sequence[Hit], int]) -> None:
        self.hits, first = found
        self.hit_count.setText("Not found" if self.query.strip() else "")
        self.show_hit(first)

    def show_hit(self, number: int) -> None:
        if not (self.hits and self.document):
            return
        self.hit_number = number % len(self.hits)
        self.hit_count.setText(f"{self.hit_number + 1} of {len(self.hits)}")
        hit = self.hits[self.hit_number]
        span, places = hit.spans[0], hit.places
        block = self.document.blocks[span.block]

        def highlight(shown: Shown) -> bool:
            if shown.has(block, span.cell):
                self.text.highlight(shown, span.start, span.end, [span.cell] if span.cell else [])
            return shown.has(block, span.cell)

        if not self.text.find_shown(highlight):
            self.go_to(places[0].page, highlight)
        self.show_places(places)

    # Reading along

    def toggle_reading(self, is_on: bool) -> None:
        if not is_on:
            return self.voice.stop()
        if self.text.highlight_start is None or not (sentence := next(self.sentences, None)):
            self.sentences = edgelayout.sentences(self.text.blocks_from(self.text.position_at(QPoint(20, 20))))
            return self.read_on()
        return self.show_sentence(sentence)

    def stop_reading(self) -> None:
        self.reading.setChecked(False)
        self.voice.stop()
        self.sentences = iter(())

    def read_on(self) -> None:
        if sentence := next(self.sentences, None):
            self.show_sentence(sentence)
        else:
            self.stop_reading()

    def follow_text_click(self, position: int, at: int) -> None:
        """Highlights the sentence or the row there, and reading goes on from it."""
        block = self.text.shown[position].block

        def is_before(sentence: Sentence) -> bool:
            return sentence.block is block and (sentence.cells[0].row if sentence.cells else sentence.end) < at

        self.sentences = dropwhile(is_before, edgelayout.sentences(self.text.blocks_from(position)))
        self.read_on()

    def show_sentence(self, sentence: Sentence) -> None:
        if found := self.text.find_shown(lambda shown: shown.has(sentence.block, *sentence.cells[:1])):
            self.text.highlight(found, sentence.start, sentence.end, sentence.cells)
        pages = self.document.pages if self.document else self.pdf
        self.locator.run(lambda: sentence.rectangles(pages), self.show_places)
        if self.reading.isChecked():
            self.voice.start(PAUSE_MILLISECONDS + MILLISECONDS_A_CHARACTER * len(sentence.text))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.voice.stop()
        self.analysis.stop()
        for worker in self.workers:
            worker.close()
        self.pdf.close()


def start(path: str) -> Reader:
    # The window's thread gets the GIL back from a worker sooner, and the collector passes over all that was imported.
    sys.setswitchinterval(0.001)
    gc.freeze()
    reader = Reader(path)
    reader.show()
    return reader


if __name__ == "__main__":
    application = QApplication(sys.argv)
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        window = start(sys.argv[1])
    except (edgelayout.EdgeLayoutError, OSError) as error:
        sys.exit(str(error))
    sys.exit(application.exec())
