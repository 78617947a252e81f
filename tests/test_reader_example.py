"""The desktop reader in docs/examples, run without a screen."""

import os
import runpy

import pytest
from pdfs import CASES, SAMPLE, Maker, paragraph

pytestmark = pytest.mark.slow

os.environ["QT_QPA_PLATFORM"] = "offscreen"
QtWidgets = pytest.importorskip("PySide6.QtWidgets", reason="Qt needs libEGL and libxkbcommon", exc_type=ImportError)


@pytest.fixture
def open_reader():
    application = QtWidgets.QApplication.instance() or QtWidgets.QApplication([])
    reader_class, readers = runpy.run_path(SAMPLE.parent / "examples" / "reader.py")["Reader"], []

    def start(path, wait=True):
        readers.append(reader := reader_class(str(path)))
        reader.show()
        if wait:
            assert reader.analysis.wait(30_000)
            application.processEvents()
        return reader

    yield start
    for reader in readers:
        reader.close()


def test_the_outline_leads_to_the_page_and_the_text_is_reflowed(open_reader):
    reader = open_reader(CASES / "running_headers.pdf")
    last = reader.document.outline[-1]
    items = [entry.value() for entry in QtWidgets.QTreeWidgetItemIterator(reader.outline)]
    reader.outline.itemClicked.emit(items[-1], 0)
    assert (reader.view.page.index, reader.view.marked, reader.number.value()) == (2, last.bbox, 3)
    assert last.text in reader.reflow.toPlainText()
    assert "Page 2 of 3" not in reader.reflow.toPlainText()


def test_a_click_on_the_page_names_the_region_and_the_word(open_reader):
    reader = open_reader(SAMPLE)
    box = next(word.bbox for word in reader.view.page.words if word.text == "Frost,")
    reader.view.clicked.emit(box.x0 + 3, box.y0 + 9)
    assert reader.statusBar().currentMessage().endswith("Frost,")
    assert not reader.grab().toImage().allGray()


def test_closing_the_window_cancels_the_analysis(open_reader, tmp_path):
    maker = Maker()
    for _ in range(1500):
        maker.page(paragraph(72, 100))
    (tmp_path / "long.pdf").write_bytes(maker.save())
    reader = open_reader(tmp_path / "long.pdf", wait=False)
    reader.close()
    QtWidgets.QApplication.processEvents()
    assert reader.analysis.isFinished()
    assert reader.document is None
