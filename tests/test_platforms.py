"""What differs on Windows and macOS. The tests imitate it elsewhere, and `./dev cross windows` runs them under Wine."""

import errno
import io
import multiprocessing.connection
import ntpath
import os
import pkgutil
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import onnxruntime
import pytest
from pdfs import CASES, SAMPLE

import edgelayout
from edgelayout import paths
from edgelayout.cli import main
from edgelayout.cli.convert import describe
from edgelayout.cli.corpus import pool
from edgelayout.models import WEIGHTS
from edgelayout.pdf import libraries, source
from edgelayout.runtime import Engine
from wheels.cross.results import compare
from wheels.cross.target import run_through_pipes

PLAIN, THREE_PAGES = CASES / "plain.pdf", CASES / "running_headers.pdf"
MAX_PATH = 260


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def put(*files):
    for name in map(paths.system_path, files):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.write_bytes(PLAIN.read_bytes())


@pytest.mark.parametrize(
    ("pattern", "outputs"),
    [
        ("*.pdf", ["a", "b [1]", "b 1"]),
        ("b [1]*", ["b [1]"]),
        ("?.pdf", ["a"]),
        ("in/**/*.pdf", ["c", "d"]),
    ],
)
def test_the_command_expands_a_pattern_that_the_shell_left(pattern, outputs):
    put("a.pdf", "b [1].pdf", "b 1.pdf", "._a.pdf", "in/c.pdf", "in/deep/d.pdf")
    assert main([pattern, "-o", "out/"]) == 0
    assert {path.stem for path in Path("out").iterdir()} == set(outputs)


def test_a_pattern_that_matches_nothing_costs_no_other_file(capfd):
    put("a.pdf")
    assert main(["*.png", "*.pdf", "-o", "out"]) == 1
    assert ("*.png: No such file" in capfd.readouterr().err, names("out")) == (True, ["a.md"])
    assert "No such file" in describe(OSError(errno.EINVAL, "Invalid argument", "*.png"))


@pytest.mark.skipif(sys.platform == "win32", reason="no name can have a star")
def test_a_file_that_is_named_like_a_pattern_means_only_itself():
    put("a.pdf", "*.pdf")
    assert (main(["*.pdf", "-o", "out/"]), names("out")) == (0, ["*.md"])


def test_images_on_another_drive_are_linked_by_their_whole_address(monkeypatch):
    if sys.platform != "win32":
        monkeypatch.setattr(os.path, "relpath", lambda path, base: ntpath.relpath("C:/figures", base))
    markdown = edgelayout.analyze(SAMPLE).to_markdown("my figures", base="Q:/notes")
    images = {path.as_uri() for path in Path.cwd().glob("my figures/*")}
    assert set(re.findall(r"\]\((file:.*?)\)", markdown)) == images != set()


def test_a_pipe_whose_reader_has_gone_is_no_fault_to_report(monkeypatch, capfd):
    class ClosedPipe(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    reading, writing = os.pipe()
    os.close(reading)
    with io.TextIOWrapper((io.FileIO if sys.platform == "win32" else ClosedPipe)(writing, "w")) as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert main([str(PLAIN), str(PLAIN)]) == 1
    assert capfd.readouterr().err == ""


@pytest.mark.slow
def test_a_windowed_app_needs_no_standard_stream():
    put("in/a.pdf")
    program = """if True:
        import sys
        sys.stdin = sys.stdout = sys.stderr = sys.__stdin__ = sys.__stdout__ = sys.__stderr__ = None
        from edgelayout.cli import main
        runs = "in/a.pdf -o a.md", "in -o out", "in/a.pdf", "-", "gone.pdf"
        open("statuses", "w").write(str([main(run.split()) for run in runs]))
        main(["--bad"])
    """
    windowed = Path(sys.executable).with_name("pythonw.exe") if sys.platform == "win32" else sys.executable
    assert subprocess.run([windowed, "-c", program]).returncode == 2
    assert Path("statuses").read_text() == "[0, 0, 1, 1, 1]"
    assert Path("a.md").read_bytes() == Path("out/a.md").read_bytes() != b""


def test_an_app_may_put_a_text_stream_in_place_of_standard_output(monkeypatch, capfd):
    monkeypatch.setattr(sys, "stdout", pane := io.StringIO())
    assert (main([str(PLAIN)]), main([str(PLAIN), "-f", "epub"])) == (0, 1)
    assert pane.getvalue() == edgelayout.analyze(PLAIN).to_markdown()
    assert "only text" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("C:/short/a.md", None),
        ("nul", None),
        (r"C:\console\auxiliary.md", None),
        (rf"\\?\C:\{'a' * 250}", None),
        (f"C:/x/../{'a' * 250}/b.md", rf"\\?\C:\{'a' * 250}\b.md"),
        (f"C:/{'𠀀' * 100}", rf"\\?\C:\{'𠀀' * 100}"),
        (rf"\\server\share\{'a' * 250}", rf"\\?\UNC\server\share\{'a' * 250}"),
        ("C:/in/Aux.pdf", r"\\?\C:\in\Aux.pdf"),
        ("C:/in/com1/a.pdf", r"\\?\C:\in\com1\a.pdf"),
    ],
    ids=range(9),
)
def test_windows_is_given_long_paths_and_the_names_of_devices_with_a_prefix(path, expected):
    assert paths.windows_path(path) == (expected or path)


def test_no_output_is_named_like_a_device_on_windows(monkeypatch):
    put("in/aux.pdf", "in/Con.v2.pdf", "in/null.pdf")
    if sys.platform != "win32":
        monkeypatch.setattr(paths, "ON_WINDOWS", True)
        monkeypatch.setattr(paths, "windows_path", str)
    assert main(["in/aux.pdf", "in/Con.v2.pdf", "in/null.pdf", "-o", "some"]) == main(["in", "-o", "all"]) == 0
    assert names("some") == names("all")[1:] == ["Con_.v2.md", "aux_.md", "null.md"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "darwin", reason="has nothing to stand in for the prefix")
def test_no_long_path_reaches_windows_without_its_prefix():
    """Wine and Linux have no such limit, so a hook holds it. On Linux, /proc/self/cwd stands in for the prefix."""
    Path("command.py").write_text(f"""if True:
        import os, sys
        import edgelayout
        from edgelayout import paths
        from edgelayout.cli import main

        prefix = "\\\\\\\\?\\\\" if paths.ON_WINDOWS else "/proc/self/cwd"
        if not paths.ON_WINDOWS:
            paths.ON_WINDOWS, paths.windows_path = True, lambda path: os.path.join(prefix, os.path.relpath(path))

        def refuse(event, arguments):
            for path in map(str, arguments[:2]) if event in ("open", "os.mkdir", "os.rename", "os.scandir") else ():
                assert len(path) < {MAX_PATH} or path.startswith(prefix), (event, path)

        sys.addaudithook(refuse)
        if __name__ == "__main__":
            source, out = sys.argv[1:]
            assert main([source, "-o", out + "/one.md", "--images", out + "/figures"]) == 0
            assert main(["draw", source, "-o", out]) == 0
            for _ in range(2):
                assert main(["in", "-o", out, "--images", out + "/figures", "-j", "1"]) == 0
            document = edgelayout.analyze(source)
            document.to_epub(out + "/book.epub")
            document.save(out + "/saved")
            assert edgelayout.Document.load(out + "/saved") == document
    """)
    deep = "/".join(["d" * 90] * 3)
    put(name := f"in/{deep}/a.pdf")
    paths.system_path(name).write_bytes(SAMPLE.read_bytes())
    done = subprocess.run([sys.executable, "command.py", name, f"out/{deep}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.findall(r"\d converted, \d", done.stderr) == ["1 converted, 0", "0 converted, 1"]
    links = re.findall(r"\]\((figures/.*)\)", paths.system_path(f"out/{deep}/one.md").read_text(encoding="utf-8"))
    assert links and all(paths.system_path(f"out/{deep}/{link}").exists() for link in links)


def test_an_output_that_another_program_has_open_for_a_moment_is_replaced(monkeypatch):
    (target := Path("a.md")).write_text("old")
    reader, replace = target.open("rb"), Path.replace

    def replace_unless_open(draft, target):
        if not reader.closed:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    if sys.platform != "win32":
        monkeypatch.setattr(paths, "ON_WINDOWS", True)
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    monkeypatch.setattr(paths.time, "sleep", lambda seconds: None)
    with pytest.raises(PermissionError):
        paths.write_whole(target, b"new", "draft")
    assert (names(), target.read_text()) == (["a.md"], "old")
    monkeypatch.setattr(paths.time, "sleep", lambda seconds: reader.close())
    paths.write_whole(target, b"new", "draft")
    assert (names(), target.read_text()) == (["a.md"], "new")


def test_a_drive_without_inodes_still_tells_an_input_from_an_output(monkeypatch):
    put("a.pdf", "b.md")
    Path("a.md").write_text("old")
    stat = Path.stat

    def without_inode(path, **options):
        status = stat(path, **options)
        return os.stat_result((status[0], 0, *status[2:]), {"st_mtime_ns": status.st_mtime_ns})

    monkeypatch.setattr(Path, "stat", without_inode)
    assert (main(["a.pdf", "-o", "a.md"]), main(["b.md", "-o", "b.md"])) == (0, 2)


def test_a_drive_that_cannot_tell_real_paths_still_holds_a_corpus(monkeypatch):
    def refuse(path, strict=False):
        raise OSError(errno.EINVAL, "Incorrect function")

    put("in/a.pdf")
    monkeypatch.setattr(Path, "resolve", refuse)
    assert (main(["in", "-o", "out", "--images", "figures"]), Path("out/a.md").exists()) == (0, True)


def test_a_worker_that_dies_with_its_pipe_left_open_is_noticed(monkeypatch, capfd):
    def make_pipe():
        ours, theirs = multiprocessing.connection.Pipe()
        if sys.platform != "win32":  # on Windows the parent holds a copy until the worker takes it
            left_open.append(os.dup(theirs.fileno()))
        return ours, theirs

    put("in/a.pdf")
    left_open = []
    monkeypatch.setattr(pool._CONTEXT, "Pipe", make_pipe)
    monkeypatch.setenv("PYTHONHASHSEED", "no Python starts with this")
    assert main(["in", "-o", "out"]) == 1
    assert "do not start (exit status 1)" in capfd.readouterr().err
    for descriptor in left_open:
        os.close(descriptor)


def test_a_file_is_read_from_the_disk_whichever_c_runtime_the_native_code_has(monkeypatch):
    monkeypatch.setattr(source, "MAX_HELD_BYTES", 0)
    shutil.copy(THREE_PAGES, "дві 二.pdf")
    assert edgelayout.analyze("дві 二.pdf") == edgelayout.analyze(THREE_PAGES.read_bytes())


def test_telemetry_is_turned_off_by_the_call_before_each_session(monkeypatch):
    calls, session = [], onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda *a, **k: calls.append("session") or session(*a, **k))
    Engine().load(WEIGHTS / "running" / "model.onnx")
    assert calls == ["off", "session"]
    package = Path(edgelayout.__file__).parent
    assert [path.name for path in package.rglob("*.py") if b"SessionOptions()" in path.read_bytes()] == ["ort.py"]


def test_pdfium_is_named_as_a_library_and_not_as_a_module():
    assert libraries.LIBRARY.is_file() and libraries.LIBRARY.suffix in (".so", ".dylib", ".dll")
    assert not [module for module in pkgutil.iter_modules([libraries.LIBRARY.parent]) if "pdfium" in module.name]


def test_each_thread_can_have_a_copy_of_pdfium():
    assert len({id(libraries.library(number)) for number in range(3)}) == 3


@pytest.mark.parametrize(
    ("label", "shift", "markdown", "is_within"),
    [("text", 4, "a", True), ("text", 6, "a", False), ("title", 0, "a", False), ("text", 0, "b", False)],
)
def test_platforms_agree_if_they_have_the_same_markdown_and_nearly_the_same_regions(label, shift, markdown, is_within):
    def result(label, shift, markdown):
        return {"x": {"regions": [{"page": 0, "label": label, "bbox": [0, 0, 50, 50 + shift]}], "markdown": markdown}}

    assert compare(result("text", 0, "a"), result(label, shift, markdown)).is_within_tolerance == is_within


@pytest.mark.skipif(sys.platform != "linux", reason="emulators are run from Linux")
def test_an_emulated_program_is_done_though_it_leaves_a_process_behind(capsys):
    status = run_through_pipes(["sh", "-c", "(sleep 60; echo late) & echo $!; exit 3"], Path(), os.environ)
    (left_behind,) = capsys.readouterr().out.split()
    os.kill(int(left_behind), signal.SIGTERM)
    assert status == 3
