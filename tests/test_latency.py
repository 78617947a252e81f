"""The timing commands run what their names say. How long it takes is not tested."""

from pathlib import Path

import pytest

from bench import contestants, latency

CASES = Path(__file__).parent / "cases"


def test_a_name_gives_the_same_options_to_python_and_to_the_command():
    name = "vgt+openvino+json+threads=2"
    options = {"ocr": False, "model": "vgt", "runtime": "openvino", "output": "json", "threads": 2}
    assert contestants.options_of(name) == options
    flags = contestants.command_of(name, Path("a.pdf"))[3:]
    assert flags == ["a.pdf", "--format=json", "--no-ocr", "--model=vgt", "--runtime=openvino", "--threads=2"]
    assert contestants.command_of("ocr", Path("a.pdf"))[3:] == ["a.pdf", "--format=markdown"]


def test_an_unknown_word_in_a_name_is_refused(capsys):
    with pytest.raises(SystemExit):
        latency.main(["--only", "markdown+fast"])
    assert "'fast' is not" in capsys.readouterr().err


def test_a_contestant_that_fails_says_why_and_costs_no_other_its_row(capsys):
    latency.main([str(CASES / "plain.pdf"), "--only", "model=missing", "regions", "--no-cold-start"])
    failed, timed = capsys.readouterr().out.splitlines()[-2:]
    assert "There is no model 'missing'" in failed
    assert timed.split()[:2] == ["regions", "1"]


def test_a_file_that_would_take_too_long_is_cut_short(tmp_path):
    (turn,) = latency.turns({CASES / "running_headers.pdf": 3}, 1.5, tmp_path)
    assert [(len(latency.pypdfium2.PdfDocument(file)), count) for file, count in turn.items()] == [(2, 2)]
