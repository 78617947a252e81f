"""The command that measures a reader app's waits runs. No time is tested."""

import pytest
from pdfs import CASES

from bench import reading, record

pytestmark = pytest.mark.slow


def test_every_target_gets_a_figure(monkeypatch, tmp_path):
    pytest.importorskip("PySide6.QtWidgets", reason="Qt needs libEGL and libxkbcommon", exc_type=ImportError)
    monkeypatch.setattr(record, "RESULTS", tmp_path)
    monkeypatch.chdir(CASES.parents[1])
    reading.main([str(CASES / "running_headers.pdf")])
    figures = record.recorded("reading")["running_headers.pdf"]
    assert figures["pages"] == 3
    names = "first_screen_worst_ms", "search_first_ms", "reopen_times_faster", "example_longest_stall_ms"
    assert all(figures[name] > 0 for name in names)
