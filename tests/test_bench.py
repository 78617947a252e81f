"""The timing commands run what their names say, and the docs show what was recorded. No time is tested."""

from pathlib import Path

import pytest

from bench import comparison, contestants, latency, record, report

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


@pytest.mark.slow
def test_a_contestant_that_fails_says_why_and_costs_no_other_its_figures(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(record, "RESULTS", tmp_path)
    latency.main([str(CASES / "plain.pdf"), "--only", "model=missing", "regions", "--no-cold-start"])
    assert "There is no model 'missing'" in capsys.readouterr().out
    assert {name: figures["pages"] for name, figures in record.recorded("latency").items()} == {"plain.pdf regions": 1}


@pytest.mark.slow
def test_a_comparison_records_cpu_and_clock_time_for_each_contestant(monkeypatch, tmp_path):
    monkeypatch.setattr(record, "RESULTS", tmp_path)
    comparison.main([str(CASES / "running_headers.pdf"), "--only", "floor", "epub", "search", "--repeats", "2"])
    runs = {name.split()[1]: figures for name, figures in record.recorded("comparison").items()}
    assert {name: (run["pages"], "command_ms" in run) for name, run in runs.items()} == {
        "floor": (3, False),
        "epub": (3, True),
        "search": (3, False),
    }
    assert all(run["p50"] > 0 and run["clock_p50"] > 0 for run in runs.values())


def test_a_file_that_would_take_too_long_is_cut_short(tmp_path):
    (turn,) = latency.turns({CASES / "running_headers.pdf": 3}, 1.5, tmp_path)
    assert [(len(latency.pypdfium2.PdfDocument(file)), count) for file, count in turn.items()] == [(2, 2)]


def test_the_docs_show_the_recorded_figures_and_each_table_once():
    documents = report.documents()
    stale = [path.name for path, text in documents.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run python -m bench.report"
    assert sorted(name for text in documents.values() for _, name, _ in report.MARKED.findall(text)) == sorted(
        report.TABLES
    )
