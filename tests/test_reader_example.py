"""The desktop reader in docs/examples, run without a screen."""

import os
import runpy
import sys
import time

import pikepdf
import pytest
from pdfs import CASES, HEIGHT, PROSE, SAMPLE, Maker, annotation, paragraph, text

from edgelayout import Pdf

pytestmark = pytest.mark.slow

os.environ["QT_QPA_PLATFORM"] = "offscreen"
QtWidgets = pytest.importorskip("PySide6.QtWidgets", reason="Qt needs libEGL and libxkbcommon", exc_type=ImportError)
from PySide6.QtCore import Qt  # noqa: E402
from PySide6.QtTest import QTest  # noqa: E402

EXAMPLES, PAGES = SAMPLE.parent / "examples", 60


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        QtWidgets.QApplication.processEvents()
        time.sleep(0.002)


def shown_page(reader):
    return reader.view.page and reader.view.page.index


def highlighted(reader):
    selections = reader.text.extraSelections()
    return " ".join(selection.cursor.selectedText() for selection in selections)


def enter(field, words):
    field.setText(words)
    QTest.keyClick(field, Qt.Key.Key_Return)


@pytest.fixture
def open_reader(monkeypatch, tmp_path):
    QtWidgets.QApplication.instance() or QtWidgets.QApplication([])
    monkeypatch.syspath_prepend(EXAMPLES)
    reader_class, readers, errors = runpy.run_path(EXAMPLES / "reader.py")["Reader"], [], []
    monkeypatch.setattr("reader_parts.analysis.cache_path", lambda pdf: tmp_path / f"{pdf.stem}.edgelayout")
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: errors.append(error))

    def start(path, analyses=False):
        readers.append(reader := reader_class(str(path)))
        if not analyses:
            reader.analysis.stop()
        reader.show()
        wait_until(lambda: reader.view.page and reader.text.shown)
        return reader

    yield start
    for reader in readers:
        reader.close()
    assert not errors


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Its pages are labelled from "xi", each has a bookmark, and the first one links to the 41st."""
    maker = Maker()
    for number in range(PAGES):
        body = "".join(
            paragraph(72, 150 + 70 * row, f"Tree {number} of row {row} is ripe. {PROSE}") for row in range(3)
        )
        maker.page(text(72, 120, f"Orchard {number}", 16, "B") + body)
    with maker.pdf.open_outline() as outline:
        outline.root.extend(pikepdf.OutlineItem(f"Orchard {number}", number) for number in range(PAGES))
    maker.pdf.Root.PageLabels = pikepdf.Dictionary(Nums=[0, pikepdf.Dictionary(S=pikepdf.Name.r, St=11)])
    target = [maker.pdf.pages[40].obj, pikepdf.Name.XYZ, 72, HEIGHT - 100, 0]
    maker.pdf.pages[0].Annots = [annotation(maker, "Link", (70, 140, 104, 153), Dest=target)]
    (path := tmp_path_factory.mktemp("reader") / "book.pdf").write_bytes(maker.save())
    return path


def test_bookmarks_and_labels_lead_to_reflowed_text_without_analysing_the_file(open_reader, book, monkeypatch):
    monkeypatch.setattr(Pdf, "analyze", lambda *_, **__: pytest.fail("the whole file was analysed"))
    reader = open_reader(book)
    assert "Orchard 30" not in reader.text.toPlainText()
    reader.outline.itemClicked.emit(item := reader.outline.topLevelItem(30), 0)
    wait_until(lambda: shown_page(reader) == 30 and "Tree 30 of row 2" in reader.text.toPlainText())
    assert reader.label_field.text() == item.text(1) == "xli"
    enter(reader.label_field, "xx")
    wait_until(lambda: shown_page(reader) == 9 and "Tree 9 of row 0" in reader.text.toPlainText())
    reader.go_back()
    assert reader.index == 30


def test_scrolling_sets_more_text(open_reader, book):
    reader = open_reader(book)
    bar = reader.text.verticalScrollBar()
    wait_until(lambda: bar.triggerAction(bar.SliderAction.SliderToMaximum) or "Orchard 20" in reader.text.toPlainText())
    wait_until(lambda: reader.index > 5)


def test_a_link_is_followed_from_the_page_and_from_the_text(open_reader, book):
    reader = open_reader(book)
    reader.view.link_clicked.emit(reader.view.page.links[0])
    assert reader.index == 40
    reader.go_back()
    wait_until(lambda: "Tree 0" in reader.text.toPlainText())
    cursor = reader.text.document().find("Tree")
    cursor.setPosition(cursor.position() - 2)
    QTest.mouseClick(reader.text.viewport(), Qt.MouseButton.LeftButton, pos=reader.text.cursorRect(cursor).center())
    assert reader.index == 40


def test_a_search_waits_for_the_analysis_which_is_kept_for_the_next_time(open_reader, book, monkeypatch):
    reader = open_reader(book, analyses=True)
    enter(reader.search_field, "tree 47 OF row")
    wait_until(lambda: highlighted(reader) == "Tree 47 of row")
    assert (reader.index, reader.hit_count.text(), reader.view.highlights) == (47, "1 of 3", reader.hits[0].places)
    QTest.keyClick(reader.search_field, Qt.Key.Key_Return)
    assert (reader.hit_count.text(), reader.view.highlights) == ("2 of 3", reader.hits[1].places)
    monkeypatch.setattr("PySide6.QtCore.QProcess.start", lambda *_: pytest.fail("it was analysed again"))
    again = open_reader(book, analyses=True)
    wait_until(lambda: again.document)


def test_a_file_without_bookmarks_gets_the_outline_that_was_found(open_reader):
    reader = open_reader(CASES / "running_headers.pdf", analyses=True)
    wait_until(lambda: reader.document)
    assert reader.outline.topLevelItem(0).text(0) == reader.document.outline[0].text
    assert "Page 2 of 3" not in reader.text.toPlainText()


def test_reading_along_highlights_every_sentence_in_the_text_and_on_the_page(open_reader):
    reader = open_reader(SAMPLE)
    wait_until(lambda: reader.text.shown[-1].block.kind == "footnote")
    reader.reading.trigger()
    spoken = []
    while reader.reading.isChecked():
        reader.voice.stop()
        wait_until(lambda: not reader.locator.is_busy)
        spoken.append((highlighted(reader), reader.view.highlights))
        reader.read_on()
    assert "Cold air runs downhill." in [words for words, _ in spoken]
    assert len({places for _, places in spoken}) == len(spoken) > 20


def test_a_click_on_the_page_names_the_region_and_the_word(open_reader):
    reader = open_reader(SAMPLE)
    box = next(word.bbox for word in reader.view.page.words if word.text == "Frost,")
    reader.view.clicked.emit(box.x0 + 3, box.y0 + 9)
    assert reader.statusBar().currentMessage().endswith("Frost,")
    assert not reader.grab().toImage().allGray()
