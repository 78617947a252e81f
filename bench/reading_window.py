"""The example reader, used as a person would: how soon it shows a file, and the longest that its window stalls.

`bench.reading` runs this with the file, its saved result, and the time at which it started the process.
"""

import json
import runpy
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
BEAT_MILLISECONDS, TIME_OUT_SECONDS, JUMPS, SCROLLS = 4, 60, 8, 6

Condition = Callable[[], object]


def browse(reader: Any) -> Iterator[Condition]:
    """Each step gives what to wait for before the next."""

    def is_settled() -> bool:
        return not any(worker.is_busy for worker in reader.workers)

    for jump in range(1, JUMPS + 1):
        reader.jump_to(len(reader.pdf) * jump // (JUMPS + 1))
        yield is_settled
        for _ in range(SCROLLS):
            bar = reader.text.verticalScrollBar()
            bar.triggerAction(bar.SliderAction.SliderPageStepAdd)
            yield is_settled
        reader.reading.trigger()
        yield is_settled


def use(reader: Any, saved: Path, cached: Path, figures: dict[str, float], started: float) -> Iterator[Condition]:
    yield lambda: not any(worker.is_busy for worker in reader.view.workers) and reader.text.shown
    reader.repaint()
    figures["example_start_ms"] = 1000 * (time.time() - started)
    figures["example_start_cpu_ms"] = 1000 * time.process_time()
    yield from browse(reader)
    # The analysis has run beside all that. Its result is at hand already, so it need not finish.
    reader.analysis.stop()
    cached.unlink(missing_ok=True)
    saved.rename(cached)
    reader.analysis.saved.emit()
    yield lambda: reader.document
    for query in ("maximum likelihood", "the"):
        reader.search_field.setText(query)
        reader.search()
        for _ in range(JUMPS):
            yield lambda: not any(worker.is_busy for worker in reader.workers)
            reader.search()
    yield from browse(reader)


def main(file: str, saved: str, started: str) -> None:
    sys.path.insert(0, str(EXAMPLES))
    application, figures = QApplication([]), dict[str, float]()
    beats, own_times = list[float](), list[float]()  # on the clock, and in CPU time of the window's thread
    start = runpy.run_path(str(EXAMPLES / "reader.py"))["start"]
    with tempfile.TemporaryDirectory() as folder:
        cached = Path(folder, "cached.edgelayout")
        with patch("reader_parts.analysis.cache_path", return_value=cached):
            reader = start(file)
        steps = use(reader, Path(shutil.copy(saved, folder)), cached, figures, float(started))
        condition: Condition | None = next(steps)

        def beat() -> None:
            nonlocal condition
            beats.append(time.perf_counter())
            own_times.append(time.thread_time())
            if beats[-1] - beats[0] > TIME_OUT_SECONDS:
                application.exit(1)
            elif condition and condition() and not (condition := next(steps, None)):
                application.exit()

        timer = QTimer(interval=BEAT_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()
        status = application.exec()
        reader.close()
    if status:
        sys.exit(f"The example did not get through its steps in {TIME_OUT_SECONDS} seconds.")
    for name, times in (("example_longest_stall_ms", beats), ("example_longest_turn_cpu_ms", own_times)):
        figures[name] = 1000 * max(later - earlier for earlier, later in pairwise(times))
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
