"""One file on several cores."""

import multiprocessing
import os
import tempfile
import threading
from contextlib import closing

import pikepdf
import pytest
from pdfs import CASES, SAMPLE, Maker, paragraph, text

import edgelayout
from edgelayout import _core
from edgelayout.cli.arguments import parse_arguments
from edgelayout.parallel import TASKS_AHEAD, map_in_order, thread_number
from edgelayout.pdf import libraries

PAGES = 24
PATIENCE_SECONDS = 20


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    for module in "pipeline", "cli.arguments":
        monkeypatch.setattr(f"edgelayout.{module}.usable_cores", lambda: 4)


def numbered_pages():
    maker = Maker()
    for number in range(PAGES):
        maker.page(text(72, 80, f"Row {number}", 16, "B") + paragraph(72, 120))
    return maker.save()


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("edgelayout")]


@pytest.mark.parametrize("encryption", [None, pikepdf.Encryption(owner="owner", user="user")])
def test_threads_give_the_same_document(tmp_path, encryption):
    names = "covered_text", "blank_and_scanned_pages", "form_fields", "ocr_layer", "user_unit", "unmappable_font"
    with pikepdf.open(SAMPLE) as merged:
        for source in [pikepdf.open(CASES / f"{name}.pdf") for name in names * 3]:
            merged.add_pages_from(source)
        merged.save(path := tmp_path / "merged.pdf", encryption=encryption)
    serial, threaded = (edgelayout.analyze(path, password="user", ocr=False, threads=n) for n in (1, 4))
    assert threaded == serial
    assert threaded.to_markdown() == serial.to_markdown()


def test_pages_are_parsed_at_once_in_different_copies_of_pdfium(monkeypatch):
    meeting, documents, read = threading.Barrier(3, timeout=PATIENCE_SECONDS), set(), _core.PdfiumDocument.read

    def read_together(document, *arguments):
        if document not in documents:
            documents.add(document)
            meeting.wait()
        return read(document, *arguments)

    monkeypatch.setattr(_core.PdfiumDocument, "read", read_together)
    edgelayout.analyze(numbered_pages(), threads=3)
    assert len(documents) == len({libraries.library(number) for number in range(3)}) == 3


def test_callbacks_come_in_order_on_the_callers_thread():
    calls = []
    pages = [*range(PAGES - 1, -1, -1), 3, 3]
    edgelayout.analyze(
        numbered_pages(),
        pages=pages,
        threads=4,
        on_page=lambda page: calls.append((page.index, threading.current_thread())),
    )
    assert calls == [(index, threading.current_thread()) for index in pages]


def test_no_thread_outlives_a_cancelled_or_failed_analysis():
    cancel, seen = threading.Event(), []
    with pytest.raises(edgelayout.CancelledError):
        edgelayout.analyze(numbered_pages(), threads=4, cancel=cancel, on_page=lambda p: cancel.set() or seen.append(p))
    assert (len(seen), our_threads()) == (1, [])
    with edgelayout.open(numbered_pages(), threads=4) as pdf:
        with pytest.raises(ZeroDivisionError):
            pdf.analyze(progress=lambda done, total: 1 / 0)
        assert not our_threads()
        assert len(pdf.analyze().pages) == PAGES


def test_closing_a_file_ends_its_analysis_on_all_threads():
    pdf = edgelayout.open(numbered_pages(), threads=2)
    with pytest.raises(ValueError, match="closed"):
        pdf.analyze(on_page=lambda page: pdf.close())
    assert not our_threads()


def test_the_default_and_a_short_file_start_no_thread(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda self: pytest.fail("a thread was started"))
    edgelayout.analyze(numbered_pages())
    edgelayout.analyze(numbered_pages(), pages=[0, 1, 2], threads=4)


def test_the_command_gives_one_file_all_cores_and_a_corpus_one_for_each_file(tmp_path):
    assert parse_arguments([str(SAMPLE)]).threads == 4
    assert parse_arguments([str(SAMPLE), "--threads", "1"]).threads == 1
    assert parse_arguments([str(CASES), "-o", str(tmp_path)]).threads == 1


@pytest.mark.parametrize("has_folder", [True, False])
def test_a_system_that_forbids_a_copy_of_pdfium_in_memory_gets_the_same_result(monkeypatch, tmp_path, has_folder):
    monkeypatch.setattr(libraries, "_loaded", {})
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path if has_folder else tmp_path / "missing"))
    assert (libraries.library(1) is not libraries.library(0)) == has_folder
    assert edgelayout.analyze(numbered_pages(), threads=2) == edgelayout.analyze(numbered_pages())
    assert os.name == "nt" or not list(tmp_path.iterdir())


def _analyze_on_two_threads(data):
    return edgelayout.analyze(data, threads=2)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_child_that_is_forked_while_threads_work_can_use_threads_too():
    data, children = numbered_pages(), []

    def fork(page):
        if page.index % 8 == 0:
            with multiprocessing.get_context("fork").Pool(1) as pool:
                children.append(pool.apply_async(_analyze_on_two_threads, [data]).get(PATIENCE_SECONDS))

    assert [edgelayout.analyze(data, threads=2, on_page=fork)] * 3 == children


def test_threads_stay_a_bounded_way_ahead_of_the_caller():
    begun, is_full = [], threading.Event()

    def work(task):
        begun.append(task)
        if len(begun) == 3 * TASKS_AHEAD:
            is_full.set()
        return task

    with closing(map_in_order(work, range(1000), 3)) as results:
        assert next(results) == 0
        assert is_full.wait(PATIENCE_SECONDS)
    assert sorted(begun) == list(range(3 * TASKS_AHEAD))


def test_an_error_on_any_thread_is_raised_in_its_turn():
    results = map_in_order(lambda task: 1 // (task - 5), range(20), 3)
    assert [next(results) for _ in range(5)] == [-1] * 5
    with pytest.raises(ZeroDivisionError):
        next(results)
    assert not our_threads()


def test_the_caller_does_all_the_work_if_the_system_gives_no_threads(monkeypatch):
    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert list(map_in_order(lambda task: (task, thread_number()), range(30), 4)) == [(n, 0) for n in range(30)]
