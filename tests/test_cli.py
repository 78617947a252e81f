import errno
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pdfs import CASES, SAMPLE

import edgelayout
from edgelayout import Document
from edgelayout.cli import main, progress
from edgelayout.cli.arguments import PAPER_MODEL

THREE_PAGES = CASES / "running_headers.pdf"


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return call


@pytest.mark.parametrize("name", ["markdown", "json", "text"])
def test_each_format_is_what_python_gives(name, run):
    assert run(SAMPLE, "--format", name) == (0, getattr(edgelayout.analyze(SAMPLE), f"to_{name}")(), "")


@pytest.mark.parametrize(("pages", "indices"), [("1-2,3", [0, 1, 2]), ("3,1", [2, 0]), ("2-", [1, 2]), ("2,2", [1])])
def test_pages_count_from_one(pages, indices, run):
    _, output, _ = run(THREE_PAGES, "-f", "json", "--pages", pages)
    assert [page.index for page in Document.from_json(output).pages] == indices


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["gone.pdf"], 1, "gone.pdf: No such file"),
        ([CASES / "empty.pdf"], 1, "is empty"),
        ([CASES / "encrypted_no_password.pdf"], 1, "Pass --password"),
        ([THREE_PAGES, "--pages", "2-999999999"], 1, "its last page is 3"),
        ([THREE_PAGES, "--pages", "0"], 2, "count from 1"),
        ([THREE_PAGES, "--pages", "3-1"], 2, "rising range"),
        ([THREE_PAGES, "--model", "nothing"], 1, "no model"),
        ([THREE_PAGES, "-f", "paper", "--model", "glam"], 1, "needs roles"),
        ([THREE_PAGES, "-o", "out.pdf"], 2, "another name"),
        ([THREE_PAGES, SAMPLE, "-o", "out.md"], 2, "needs a folder"),
        (["a/x.pdf", "b/x.pdf", "-o", "out"], 2, "both be written"),
    ],
)
def test_a_failure_is_one_line_and_a_status(arguments, status, cause, run, tmp_path):
    found, output, errors = run(*arguments)
    assert (found, output, errors.count("\n")) == (status, "", 1)
    assert cause in errors
    assert not list(tmp_path.iterdir())


def test_the_output_files_suffix_chooses_the_format(run, tmp_path):
    assert run(CASES / "encrypted_with_password.pdf", "--password", "slipway", "-o", "new/result.json") == (0, "", "")
    assert Document.from_json((tmp_path / "new" / "result.json").read_bytes()).pages[0].regions


def test_images_are_linked_from_where_the_output_lies(run, tmp_path):
    assert run(SAMPLE, "-o", "out/sample.md", "--images", "out/figures", "--no-latex") == (0, "", "")
    links = re.findall(r"\]\((figures/.*)\)", (tmp_path / "out" / "sample.md").read_text(encoding="utf-8"))
    assert [(tmp_path / "out" / link).exists() for link in links] == [True, True]


def test_html_embeds_its_images_and_coco_names_the_pages_that_it_writes(run, tmp_path):
    assert run(SAMPLE, "-f", "html")[1].count("data:image/png") == 1
    assert run(SAMPLE, "-o", "sample.coco.json", "--images", "pages") == (0, "", "")
    (image,) = json.loads((tmp_path / "sample.coco.json").read_bytes())["images"]
    assert (tmp_path / "pages" / image["file_name"]).exists()


def test_a_bad_file_costs_no_other_file(run, tmp_path):
    shutil.copy(SAMPLE, "v1.2.pdf")
    status, _, errors = run(CASES / "truncated.pdf", "v1.2.pdf", THREE_PAGES, "-o", "out")
    assert (status, errors.count("\n")) == (1, 1)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["running_headers.md", "v1.2.md"]


def test_draw_writes_one_picture_for_each_page(run, tmp_path):
    assert run("draw", THREE_PAGES, "--pages", "1,3", "-o", "drawn") == (0, "", "")
    assert sorted(path.name for path in (tmp_path / "drawn").iterdir()) == [f"running_headers-{n}.svg" for n in (1, 3)]
    assert (tmp_path / "drawn" / "running_headers-1.svg").read_text() == edgelayout.open(THREE_PAGES)[0]._repr_svg_()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_a_progress_bar_only_on_a_terminal(is_terminal, run, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stderr := io.StringIO())
    stderr.isatty = lambda: is_terminal
    run(THREE_PAGES)
    assert ("1/3" in stderr.getvalue()) == is_terminal


def test_a_pipe_carries_the_pdf_in_and_utf8_out_whatever_the_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    data = (CASES / "rtl_hebrew.pdf").read_bytes()
    done = subprocess.run([sys.executable, "-m", "edgelayout", "-"], input=data, capture_output=True, check=True)
    assert done.stdout.decode() == edgelayout.analyze(data).to_markdown()


def test_a_failed_write_leaves_the_old_output_and_nothing_else(run, tmp_path, monkeypatch):
    def fill_disk(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    (tmp_path / "out.md").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    assert run(SAMPLE, "-o", "out.md") == (1, "", "edgelayout: out.md: No space left on device.\n")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.md", "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_an_output_that_is_replaced_keeps_its_mode_and_a_link_stays_a_link(run, tmp_path):
    (private := tmp_path / "private.md").touch(0o600)
    (link := tmp_path / "link.md").symlink_to(private)
    assert run(SAMPLE, "-o", private)[0] == run(THREE_PAGES, "-o", link)[0] == 0
    assert (private.stat().st_mode & 0o777, link.is_symlink()) == (0o600, True)
    assert private.read_text(encoding="utf-8") == edgelayout.analyze(THREE_PAGES).to_markdown()


def test_runtime_device_and_threads_reach_the_model(run, monkeypatch):
    engines, load = [], edgelayout.reader.load_model
    monkeypatch.setattr(edgelayout.reader, "load_model", lambda name, engine: engines.append(engine) or load(name))
    monkeypatch.setattr("edgelayout.cli.convert.check_model", lambda options: None)
    assert run(SAMPLE, "--runtime", "openvino", "--device", "cuda", "--threads", "3")[0] == 0
    assert [(engine.runtime, engine.device, engine.threads) for engine in engines] == [("openvino", "cuda", 3)]


def test_the_format_paper_takes_a_model_that_gives_roles(run, tmp_path):
    assert run(SAMPLE, "-o", "sample.paper.json") == (0, "", "")
    document = edgelayout.analyze(SAMPLE, model=PAPER_MODEL)
    assert json.loads((tmp_path / "sample.paper.json").read_bytes()) == json.loads(document.to_json())["paper"]
    assert document.paper.title.startswith("Frost, Slope and the Apple Harvest")


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
@pytest.mark.parametrize("reach", [shutil.move, os.link, os.symlink])
@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["-o", "out"], "out/a.md"),
        (["-o", "out", "-f", "coco", "--images", "out"], "out/a-1.png"),
        (["draw", "-o", "out"], "out/a-1.svg"),
        pytest.param(["-o", "out", "-j", "1", "-f", "coco", "--images", "out"], "out/a-1.png", marks=pytest.mark.slow),
        (["-o", "out", "-j", "1"], "out/.edgelayout-journal"),
    ],
)
def test_no_output_overwrites_an_input(arguments, output, reach, run, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(SAMPLE, "a.pdf")
    reach(other := shutil.copy(THREE_PAGES, tmp_path / "b.pdf"), output)
    status, _, errors = run(*arguments, "a.pdf", output if reach is shutil.move else other)
    assert status in (1, 2)
    assert "a.pdf and out/a" in errors or f"{output}: It is an input" in errors
    assert Path(output).read_bytes() == THREE_PAGES.read_bytes()


def test_an_input_that_is_named_like_its_output_is_kept(run):
    shutil.copy(SAMPLE, "a.md")
    assert run("a.md", "-o", ".")[0] == run("a.md", "-o", "a.md")[0] == 2
    assert Path("a.md").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.slow
def test_page_images_do_not_replace_a_scan_in_the_folder_that_is_converted(run):
    Path("in").mkdir()
    shutil.copy(SAMPLE, "in/a.pdf")
    Path("in/a-1.png").write_bytes(b"a scan")
    assert run("in", "-o", "out", "-f", "coco", "--images", "in")[0] == 1
    assert Path("in/a-1.png").read_bytes() == b"a scan"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("$run a.pdf >&-", 1, "standard output: It is closed"),
        ("$run - <&-", 1, "standard input: It is closed"),
        ("$run gone.pdf 2>&-", 1, ""),
        ("$run gone.pdf 2>/dev/full", 1, ""),
        ("$run --bad 2>/dev/full", 2, ""),
        pytest.param("$run a.pdf -j 1 -o out <&- >&- 2>&- && test -s out/a.md", 0, "", marks=pytest.mark.slow),
        ("$run a.pdf >/dev/full", 1, "standard output: No space left"),
        ("$run --help >/dev/full", 1, "standard output: No space left"),
        ("$run a.pdf -o /dev/full", 1, "/dev/full: No space left"),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 $run a.pdf >a.md", 1, "standard output: File too large"),
        ("$run a.pdf >>a.pdf", 2, "standard output: It is an input"),
        ("cp a.pdf a.md; $run - -o a.md <a.md", 2, "a.md: It is an input"),
    ],
)
def test_a_closed_or_full_stream_is_one_line_and_a_status(command, status, message, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "a.pdf")
    environment = os.environ | {"run": f"{sys.executable} -B -m edgelayout"}
    done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", bool(message))
    assert message in done.stderr
