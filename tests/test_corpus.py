import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import unicodedata
from pathlib import Path

import pytest
from pdfs import CASES, SAMPLE

import edgelayout
from edgelayout.cli import main
from edgelayout.cli.arguments import parse_arguments
from edgelayout.cli.convert import Task, convert_file
from edgelayout.cli.corpus.inputs import find_inputs
from edgelayout.cli.corpus.journal import JOURNAL_FILE
from edgelayout.cli.corpus.names import name_outputs
from edgelayout.cli.outputs import Writer

pytestmark = pytest.mark.slow

PLAIN, THREE_PAGES = CASES / "plain.pdf", CASES / "running_headers.pdf"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, links and pipes")

# The command, with faults that a file's name sets off. A worker runs the top of this script too.
FAULTY_COMMAND = """
import dataclasses, os, sys, time
from pathlib import Path
from edgelayout import Document, Pdf
from edgelayout.cli import main
from edgelayout.scans.engines import INSTALL_OCR

real_analyze, real_replace = Pdf.analyze, Path.replace

def stall():
    Path("draft").write_text(str(os.getpid()))
    os.replace("draft", "stalled")
    time.sleep(60)

def analyze(pdf, indices, progress):
    name = Path(pdf._name).stem
    if name == "crash" or (name == "unlucky" and not Path("died").exists()):
        Path("died").touch()
        os._exit(70)
    if name == "hang":
        stall()
    if name == "bug":
        raise KeyError("oops")
    pages = real_analyze(pdf, indices, progress=progress, on_page=lambda page: time.sleep(0.5 * (name == "slow"))).pages
    changes = {"torn": {"error": "it is torn"}, "scan": {"notice": INSTALL_OCR}}.get(name, {})
    return Document(tuple(dataclasses.replace(page, **changes) for page in pages))

def replace(path, target):
    if Path(target).name == "halfway.md":
        stall()
    return real_replace(path, target)

Pdf.analyze, Path.replace = analyze, replace
if __name__ == "__main__":
    sys.exit(main())
elif Path("no-start").exists():
    os._exit(9)
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capfd):
    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, capfd.readouterr().err

    return call


def start_faulty(*arguments):
    Path("command.py").write_text(FAULTY_COMMAND)
    command = [sys.executable, "command.py", *arguments]
    # A shell has its background jobs ignore Ctrl-C, and the command would inherit that from the tests.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    finally:
        signal.signal(signal.SIGINT, inherited)


def run_faulty(*arguments):
    process = start_faulty(*arguments)
    errors = process.communicate(timeout=50)[1]
    return process.returncode, errors


def put(*names, source=PLAIN):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, name)


def files_in(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != JOURNAL_FILE)
    return sorted(path.relative_to(folder).as_posix() for path in found)


def planned(*paths, earlier=None, images=None, pdf_only=False):
    inputs, _, faults = find_inputs([*map(Path, paths)], images and Path(images), pdf_only)
    assert not faults
    return {
        task.source.as_posix(): task.target.as_posix() for task in name_outputs(inputs, Path(), ".md", earlier or {})
    }


def test_a_folder_is_mirrored_and_each_output_is_what_python_gives(run):
    put("in/a.pdf", "in/x/y/B.PDF", "in/notes.txt", "in/._a.pdf", "in/.trash/old.pdf")
    put("in/x/a.pdf", source=SAMPLE)
    assert run("in", "-o", "out", "--jobs", 2) == (0, "edgelayout: 3 converted, 0 already finished, 0 failed.\n")
    assert files_in("out") == ["a.md", "x/a.md", "x/y/B.md"]
    assert Path("out/x/a.md").read_text(encoding="utf-8") == edgelayout.analyze(SAMPLE).to_markdown()


def test_several_folders_are_mirrored_under_their_names():
    put("p/a.pdf", "q/a.pdf", "a.pdf")
    assert planned("p", "q", "a.pdf", "p") == {"p/a.pdf": "p/a.md", "q/a.pdf": "q/a.md", "a.pdf": "a.md"}


def test_images_are_inputs_unless_they_are_left_out_or_are_the_runs_own():
    put("in/a.pdf", "in/a.png", "in/figures/b.TIFF", "in/figures/c.pdf")
    assert sorted(planned("in").values()) == ["a.md", "a.png.md", "figures/b.TIFF.md", "figures/c.md"]
    assert sorted(planned("in", images="in/figures").values()) == ["a.md", "a.png.md", "figures/c.md"]
    assert sorted(planned("in", pdf_only=True).values()) == ["a.md", "figures/c.md"]


def test_outputs_differ_even_where_case_and_accents_are_folded():
    accents = [f"in/{unicodedata.normalize(form, 'é')}.pdf" for form in ("NFC", "NFD")]
    put("in/a.pdf", "in/a.PDF", "in/A.pdf", "in/a.png", "in/a.png.pdf", "in/d/x.pdf", "in/D/x.pdf", *accents)
    put("in/b.pdf", "in/b.md/c.pdf")
    targets = [unicodedata.normalize("NFC", target).lower() for target in planned("in").values()]
    assert len({*targets, "b.md"}) == len(files_in("in")) + 1


@posix_only
def test_the_longest_name_still_gets_an_output(run):
    put(f"in/{'x' * 251}.pdf")
    assert run("in", "-o", "out", "-f", "coco")[0] == 0
    assert len(files_in("out")) == 1


def test_a_file_keeps_its_output_when_a_rival_for_the_name_turns_up(run):
    put("q/x.pdf")
    run("q/x.pdf", "-o", "out", "-j", 1)
    put("p/x.pdf", source=SAMPLE)
    assert "1 converted, 1 already finished" in run("p/x.pdf", "q/x.pdf", "-o", "out", "-j", 1)[1]
    assert Path("out/x.md").read_text(encoding="utf-8") == edgelayout.analyze(PLAIN).to_markdown()
    assert len(files_in("out")) == 2


@posix_only
def test_links_are_followed_but_not_in_circles_and_what_is_no_file_is_reported():
    put("in/a.pdf", "elsewhere/b.pdf")
    for link, target in (
        ("in/linked", "../elsewhere"),
        ("in/up", ".."),
        ("elsewhere/back", "../in"),
        ("in/gone.pdf", "x"),
    ):
        Path(link).symlink_to(target)
    os.mkfifo("in/pipe.pdf")
    inputs, _, faults = find_inputs([Path("in")], None, False)
    assert [str(file.place) for file in inputs] == ["a.pdf", "linked/b.pdf"]
    assert faults == ["in/gone.pdf: No such file or directory.", "in/pipe.pdf is not a regular file."]


def test_a_rerun_converts_only_what_changed_or_is_missing(run):
    put("in/same.pdf", "in/changed.pdf", "in/deleted.pdf", "in/emptied.pdf")
    run("in", "-o", "out")
    before = Path("out/same.md").stat()
    put("in/changed.pdf", "in/new.pdf", source=THREE_PAGES)
    os.utime("in/changed.pdf", (0, 0))  # older than its output, as after a restore from a backup
    Path("out/deleted.md").unlink()
    Path("out/emptied.md").write_text("")
    with Path("out", JOURNAL_FILE).open("a") as journal:
        journal.write('\n[1]\n{"format": "markd')
    assert "4 converted, 1 already finished" in run("in", "-o", "out")[1]
    assert Path("out/same.md").stat().st_mtime_ns == before.st_mtime_ns
    assert Path("out/changed.md").read_bytes() == Path("out/new.md").read_bytes()
    assert "0 converted, 5 already finished" in run(Path("in").absolute(), "-o", "out", "--threads", 2)[1]


@pytest.mark.parametrize(
    "other", [["--pages", "1"], ["--images", "figures"], ["--force"], ["--no-ocr"], ["--model", "mine"]]
)
def test_other_options_convert_again(other, run):
    put("in/a.pdf")
    shutil.copytree(Path(__file__).parent / "stored" / "model-1", "mine")
    run("in", "-o", "out")
    assert "1 converted, 0 already" in run("in", "-o", "out", *other)[1]


def test_the_journal_holds_no_password_and_does_not_grow_for_ever(run):
    put("in/a.pdf", source=CASES / "encrypted_with_password.pdf")
    run("in", "-o", "out", "--password", "slipway")
    journal = Path("out", JOURNAL_FILE)
    journal.write_text((line := journal.read_text()) * 5)
    assert "1 already finished" in run("in", "-o", "out", "--password", "slipway")[1]
    assert journal.read_text() == line
    assert "slipway" not in line


def test_images_are_linked_from_each_depth_and_a_missing_one_is_made_again(run):
    put("in/a.pdf", "in/deep/a.pdf", source=SAMPLE)
    arguments = "in", "-o", "out", "--images", "out/figures", "--no-latex", "-j", 2
    run(*arguments)
    assert "2 already finished" in run(*arguments)[1]
    next(Path("out/figures").iterdir()).unlink()
    assert "2 converted" in run(*arguments)[1]
    for output in (Path("out/a.md"), Path("out/deep/a.md")):
        links = re.findall(r"\]\((.*\.png)\)", output.read_text(encoding="utf-8"))
        assert [(output.parent / link).is_file() for link in links] == [True, True]
    assert len(files_in("out")) == 4


@pytest.mark.parametrize("format", ["markdown", "html", "coco"])
def test_each_image_that_is_drawn_is_a_sign_of_life(format):
    options = parse_arguments([str(SAMPLE), "-f", format, "--images", "figures"])
    reports = []
    outcome = convert_file(Task(SAMPLE, Path("out"), "a"), options, Writer(), lambda *report: reports.append(report))
    images = len(list(Path("figures").iterdir()))
    assert images and not outcome.faults
    assert len(reports) > len(edgelayout.open(SAMPLE)) + images


def test_the_page_images_of_coco_are_mirrored_too(run):
    put("in/a.pdf", "in/deep/a.pdf")
    run("in", "-o", "out", "-f", "coco", "--images", "pages")
    assert files_in("pages") == ["a-1.png", "deep/a-1.png"]
    assert json.loads(Path("out/deep/a.coco.json").read_bytes())["images"][0]["file_name"] == "deep/a-1.png"


def test_a_file_that_no_longer_opens_is_not_passed_off_with_its_old_output(run):
    put("in/a.pdf")
    run("in", "-o", "out")
    put("in/a.pdf", source=CASES / "truncated.pdf")
    status, errors = run("in", "-o", "out")
    assert (status, "a.md is from an earlier run" in errors) == (1, True)


def test_unreadable_pages_and_missing_ocr_are_reported_once_a_file_on_every_run():
    put("in/torn.pdf", "in/fine.pdf")
    put("in/scan.pdf", source=THREE_PAGES)
    for finished in (0, 1):
        status, errors = run_faulty("in", "-o", "out", "-j", "1")
        assert (status, errors.count("it is torn"), errors.count("edgelayout[ocr]")) == (1, 1, 1)
        assert f"{finished} already finished" in errors
    assert files_in("out") == ["fine.md", "scan.md", "torn.md"]


def test_a_file_that_fails_hangs_or_kills_its_worker_costs_no_other():
    put(*(f"in/{name}.pdf" for name in ("a", "bug", "crash", "hang", "halfway", "z")))
    put("in/empty.pdf", source=CASES / "empty.pdf")
    status, errors = run_faulty("in", "-o", "out", "-j", "2", "--timeout", "2")
    assert (status, files_in("out")) == (1, ["a.md", "z.md"])
    for fault in (
        "bug.pdf could not",
        "crash.pdf killed",
        "status 70",
        "hang.pdf was given up",
        "is empty",
        "5 failed",
    ):
        assert fault in errors


def test_a_file_whose_worker_dies_once_is_converted():
    put("in/unlucky.pdf")
    status, errors = run_faulty("in", "-o", "out")
    assert (status, files_in("out"), "its worker died" in errors) == (0, ["unlucky.md"], True)


def test_a_long_file_that_makes_progress_is_not_given_up():
    put("in/slow.pdf", source=THREE_PAGES)
    assert run_faulty("in", "-o", "out", "--timeout", "1.4")[0] == 0


def test_workers_that_cannot_start_end_the_run():
    put("in/a.pdf", "no-start")
    assert run_faulty("in", "-o", "out") == (1, "edgelayout: The worker processes do not start (exit status 9).\n")


@posix_only
@pytest.mark.parametrize(
    ("send", "name", "status"), [("killpg", "SIGINT", 130), ("kill", "SIGTERM", 143), ("kill", "SIGKILL", -9)]
)
def test_an_interrupted_run_leaves_no_worker_and_no_partial_file(send, name, status):
    put("in/a.pdf", "in/halfway.pdf")
    process = start_faulty("in", "-o", "out", "-j", "1")
    while not Path("stalled").exists():
        assert process.poll() is None
        time.sleep(0.02)
    getattr(os, send)(process.pid, getattr(signal, name))
    # Standard error ends only when the last process that holds it has ended.
    errors = process.communicate(timeout=20)[1]
    assert (process.returncode, files_in("out"), "Traceback" in errors) == (status, ["a.md"], False)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["in"], 2, "need -o FOLDER"),
        (["in", "-o", "all.md"], 2, "needs a folder"),
        (["in", "-o", "in/a.pdf"], 2, "needs a folder"),
        (["in", "-", "-o", "out"], 2, "standard input"),
        (["in", "-o", "out", "--jobs", "0"], 2, "from 1"),
        (["in", "-o", "out", "--timeout", "nan"], 2, "seconds"),
        (["in", "-o", "out", "--model", "nothing"], 1, "no model"),
        (["in", "-o", "out", "--device", "abacus"], 1, "abacus"),
        (["in", "-o", "in/a.pdf/out"], 1, "out"),
        (["none", "-o", "out"], 1, "nothing to convert"),
    ],
)
def test_what_would_fail_for_every_file_is_said_once(arguments, status, cause, run):
    put("in/a.pdf", "in/b.pdf", "none/notes.txt")
    found, errors = run(*arguments)
    assert (found, errors.count("\n"), cause in errors) == (status, 1, True)


def test_one_file_starts_no_machinery_for_workers():
    script = f"import sys, edgelayout.cli as c; c.main([{str(PLAIN)!r}]); sys.exit('multiprocessing' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
