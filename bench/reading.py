"""What a reader app waits for on one long file: navigation, reflow, search, reopening, and the example's window.

Each part runs in a new process, so that its start and its memory are its own. Times are CPU milliseconds, except those
of the window, which are on the clock. The example needs PySide6, and has no screen unless QT_QPA_PLATFORM is set.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import edgelayout
from bench.contestants import peak_megabytes
from bench.record import record, run_name

Figures = dict[str, float]
Result = TypeVar("Result")

SCREEN_CHARACTERS, SCREENS = 3000, 40
QUERIES = "two words", "maximum likelihood", "the", "no such phrase is printed", "x <- c(1"
SAVED, JSON = "result.edgelayout", "result.json"


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = call()
    return 1000 * (time.process_time() - start), result


def longest_hold(call: Callable[[], object]) -> float:
    """The longest that another thread has to wait for the GIL. What the call returns is kept until the end."""
    waits, is_done = [0.0], threading.Event()

    def beat() -> None:
        last = time.process_time()
        while not is_done.wait(0.001):
            waits.append((now := time.process_time()) - last)
            last = now
        waits.append(time.process_time() - last)

    (thread := threading.Thread(target=beat)).start()
    _kept = call()
    is_done.set()
    thread.join()
    return 1000 * max(waits)


def first_screen(pdf: edgelayout.Pdf, start: int) -> None:
    characters = 0
    for block in pdf.blocks(start):
        if (characters := characters + len(block.text)) >= SCREEN_CHARACTERS:
            break


def opening(file: Path, _: Path) -> Figures:
    open_ms, pdf = timed(lambda: edgelayout.open(file))
    with pdf:
        bookmarks_ms, bookmarks = timed(lambda: pdf.bookmarks)
        starts = [len(pdf) // 2, *range(0, len(pdf), max(len(pdf) // SCREENS, 1))]
        cold, *screens = [timed(lambda: first_screen(pdf, start))[0] for start in starts]  # noqa: B023
        return {
            "pages": len(pdf),
            "bookmarks": len(bookmarks),
            "open_ms": open_ms,
            "bookmarks_ms": bookmarks_ms,
            "first_screen_cold_ms": cold,
            "first_screen_median_ms": sorted(screens)[len(screens) // 2],
            "first_screen_worst_ms": max(screens),
        }


def streaming(file: Path, _: Path) -> Figures:
    with edgelayout.open(file) as pdf:
        stream_ms, blocks = timed(lambda: sum(1 for _ in pdf.blocks()))
    return {"blocks": blocks, "stream_ms": stream_ms, "stream_peak_mb": peak_megabytes()}


def analysing(file: Path, folder: Path) -> Figures:
    analyze_ms, document = timed(lambda: edgelayout.analyze(file))
    figures = {"analyze_ms": analyze_ms, "structure_ms": timed(lambda: (document.outline, document.blocks))[0]}
    first, *others = [timed(lambda: document.search(query))[0] for query in QUERIES]  # noqa: B023
    figures |= {"search_first_ms": first, "search_worst_later_ms": max(others)}
    figures["save_ms"], _ = timed(lambda: document.save(folder / SAVED))
    figures["to_json_ms"], text = timed(document.to_json)
    (folder / JSON).write_text(text, encoding="utf-8")
    return figures | {
        f"{name}_mb": (folder / own).stat().st_size / 1e6 for name, own in (("saved", SAVED), ("json", JSON))
    }


def reopening(_: Path, folder: Path) -> Figures:
    def reopen() -> object:
        document = edgelayout.Document.load(folder / SAVED)
        return document, document.outline, document.blocks

    figures = {"reopen_ms": timed(reopen)[0], "reopen_longest_hold_ms": longest_hold(reopen)}
    pages = edgelayout.Document.load(folder / SAVED).pages
    figures["unpack_pages_ms"] = timed(lambda: [page.regions for page in pages])[0]
    text = (folder / JSON).read_text(encoding="utf-8")
    return figures | {"from_json_ms": timed(lambda: edgelayout.Document.from_json(text))[0]}


PARTS: dict[str, Callable[[Path, Path], Figures]] = {
    "opening": opening,
    "streaming": streaming,
    "analysing": analysing,
    "reopening": reopening,
}


def in_new_process(module: str, *arguments: object, **environment: str) -> Figures:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, env=environment | os.environ, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="such as fullrefman.pdf from Debian's r-doc-pdf")
    parser.add_argument("--no-example", action="store_true", help="leave out the example reader")
    parser.add_argument("--part", choices=PARTS, help="run only this here, print its figures and keep none")
    parser.add_argument("--folder", type=Path, help="with --part: where the stored results are")
    options = parser.parse_args(arguments)
    if options.part:
        return print(json.dumps(PARTS[options.part](options.file, options.folder)))
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for part in PARTS:
            figures |= in_new_process("bench.reading", options.file, "--part", part, "--folder", folder)
        if not options.no_example:
            saved = Path(folder, SAVED)
            figures |= in_new_process(
                "bench.reading_window", options.file, saved, time.time(), QT_QPA_PLATFORM="offscreen"
            )
    figures["reopen_times_faster"] = (figures["analyze_ms"] + figures["structure_ms"]) / figures["reopen_ms"]
    return record("reading", run_name(options.file), figures)


if __name__ == "__main__":
    main()
