"""Living inside someone else's process."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pypdfium2
import pytest
from pdfs import BACKENDS, CASES, SAMPLE, Maker, one_page, paragraph, text

import edgelayout
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source

pytestmark = pytest.mark.slow

FILES = [SAMPLE, *(CASES / f"{name}.pdf" for name in ("type3_font", "hidden_layer", "form_fields", "ocr_layer"))]


@contextmanager
def meanwhile(work):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            work()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
        running.result()


def python(program, *arguments):
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True)


def test_threads_get_the_serial_results_while_the_host_uses_pypdfium2():
    def host():
        with pypdfium2.PdfDocument(SAMPLE) as document:
            document[0].render().close()

    serial = [edgelayout.analyze(file) for file in FILES]
    with meanwhile(host), ThreadPoolExecutor(8) as pool:
        assert list(pool.map(edgelayout.analyze, FILES * 12)) == serial * 12


def test_threads_can_share_one_open_file(backend):
    with edgelayout.open(CASES / "running_headers.pdf", backend=backend) as pdf, ThreadPoolExecutor(6) as pool:
        assert list(pool.map(pdf.__getitem__, [0, 1, 2] * 6)) == list(pdf) * 6


def test_other_threads_run_while_a_page_is_parsed():
    parser = open_parser(read_source(one_page("".join(text(5, 5 + n / 2, "x " * 200, 0.4) for n in range(1000)))), None)
    turns = []
    interval = sys.getswitchinterval()
    # Python will not take the GIL from this thread, so the other one runs only if native code lets go of it.
    sys.setswitchinterval(60)
    try:
        with meanwhile(lambda: turns.append(threading.Event().wait(0.001))):
            before = len(turns)
            parser.read(0)
            assert len(turns) > before
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", [m for m in ("fork", "spawn") if m in multiprocessing.get_all_start_methods()])
def test_child_processes_work_even_if_started_in_the_middle_of_a_page(method):
    serial = [edgelayout.analyze(file) for file in FILES]
    with meanwhile(lambda: edgelayout.analyze(SAMPLE)), multiprocessing.get_context(method).Pool(4) as pool:
        assert pool.map_async(edgelayout.analyze, FILES * 2, chunksize=1).get(60) == serial * 2


@pytest.mark.skipif(sys.platform != "linux", reason="only ELF lets one library's symbols stand in for another's")
def test_a_host_with_its_own_global_freetype_changes_nothing():
    # pypdfium2's library exports a whole FreeType, and a second PDFium besides.
    program = """if True:
        import ctypes, importlib.util, pathlib, sys
        folder = pathlib.Path(importlib.util.find_spec("pypdfium2_raw").origin).parent
        ctypes.CDLL(folder / "libpdfium.so", ctypes.RTLD_GLOBAL)
        import edgelayout
        print(edgelayout.analyze(sys.argv[1]).to_json(), end="")
    """
    assert edgelayout.Document.from_json(python(program, SAMPLE).stdout) == edgelayout.analyze(SAMPLE)


def test_the_library_is_silent_and_offline_and_turns_telemetry_off_first(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    program = """if True:
        import contextlib, os, sys
        def watch(event, arguments):
            assert not event.startswith("socket.") or event == "socket.gethostname"  # by `platform`, on Windows
            if event == "import" and arguments[0] == "onnxruntime":
                assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["OPENVINO_TELEMETRY_OPTOUT"] == "1"
        sys.addaudithook(watch)
        import edgelayout
        assert "onnxruntime" not in sys.modules
        for backend in sys.argv[1].split():
            for path in sys.argv[2:]:
                with contextlib.suppress(edgelayout.PdfError):
                    edgelayout.analyze(path, backend=backend)
        assert "onnxruntime" in sys.modules
    """
    done = python(program, " ".join(BACKENDS), SAMPLE, CASES / "repairable.pdf", CASES / "truncated.pdf")
    assert (done.stdout, done.stderr) == ("", "")


def test_a_long_file_reads_the_same_after_the_parser_has_been_reopened():
    maker = Maker()
    for _ in range(300):
        maker.page(paragraph(72, 100))
    assert len({page.regions for page in edgelayout.analyze(maker.save()).pages}) == 1
