"""Time, memory and cold start, beside PDFium's floor and the peers, from Python and from the command line."""

import argparse
import compileall
import math
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pypdfium2

import edgelayout
from bench.contestants import CHOICES, OTHERS, command_of, options_of
from bench.record import record, run_name
from bench.worker import SAMPLE, Failed, Worker

PEERS = ("liteparse", "pymupdf4llm")
USUAL = ("regions", "markdown", "json", *PEERS)
EVERYONE = (
    *CHOICES["output"],
    "openvino",
    "ocr",
    *CHOICES["backend"][1:],
    *(model + runtime for model in CHOICES["model"][1:] for runtime in ("", "+openvino")),
    *PEERS,
)
# With these, all contestants on three sets take some five minutes.
SECONDS_FOR_EVERYONE, COLD_STARTS = 1.5, 3
# A contestant and the floor take turns, so that a busy moment falls on both. A shorter turn would find cold caches.
TURN_PAGES = 10

Pages = dict[Path, int]
Figures = dict[str, float]


def readable_files(place: Path) -> Pages:
    """With their numbers of pages, shuffled, so that the first few are a fair sample."""
    files, pages = sorted(place.glob("*.pdf")) if place.is_dir() else [place], {}
    for file in random.Random(0).sample(files, len(files)):
        try:
            document = edgelayout.analyze(file, ocr=False)
        except edgelayout.PdfError as error:
            print(f"Left out: {error}", file=sys.stderr)
        else:
            if not any(page.error for page in document.pages):
                pages[file] = len(document.pages)
    return pages


def first_pages(file: Path, count: int, folder: Path) -> Path:
    with pypdfium2.PdfDocument(file) as whole, pypdfium2.PdfDocument.new() as part:
        part.import_pages(whole, range(count))
        part.save(path := folder / f"{count}-{file.name}")
    return path


def turns(pages: Pages, most_pages: float, folder: Path) -> Iterator[Pages]:
    """A file with more than `most_pages` is cut short."""
    turn: Pages = {}
    for file, count in pages.items():
        kept = count if count <= most_pages else math.ceil(most_pages)
        turn[file if kept == count else first_pages(file, kept, folder)] = kept
        if sum(turn.values()) >= min(TURN_PAGES, most_pages):
            yield turn
            turn = {}
    if turn:
        yield turn


def wall_ms(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return float(np.median(times))


def script_ms(name: str, file: Path, repeats: int = 1) -> tuple[float, float]:
    """From a new process to its end, and its peak memory."""
    peaks = []

    def run() -> None:
        with Worker(name) as worker:
            worker.time(file)
            peaks.append(worker.megabytes)

    return wall_ms(run, repeats), max(peaks)


def command_ms(name: str, file: Path, repeats: int = 1) -> float:
    if not (command := command_of(name, file)):
        return math.nan
    done = partial(subprocess.run, command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return wall_ms(done, repeats)


def measure(name: str, pages: Pages, seconds: float, folder: Path) -> Figures:
    """CPU ms a page over files, and wall ms of the command on the longest file."""
    timed: Pages = {}
    own: list[float] = []
    base: list[float] = []
    with Worker(name) as worker, Worker("floor") as floor:
        floor.time(SAMPLE)
        worker.time(SAMPLE)
        page_seconds = worker.time(SAMPLE)[0] / len(pypdfium2.PdfDocument(SAMPLE))
        for turn in turns(pages, seconds / page_seconds, folder):
            timed |= turn
            own += worker.time(*turn)
            base += floor.time(*turn)
            if sum(own) > seconds:
                break
    counts = np.array(list(timed.values()))
    p50, p95 = np.percentile(1e3 * np.array(own) / counts, [50, 95])
    floor_p50 = float(np.median(1e3 * np.array(base) / counts))
    longest = max(timed, key=timed.__getitem__)
    command = command_ms(name, longest)
    command_ratio = math.nan if math.isnan(command) else command / script_ms("floor", longest)[0]
    figures = {"pages": int(counts.sum()), "p50": p50, "p95": p95, "mean": 1e3 * sum(own) / counts.sum()}
    figures |= {"floor": floor_p50, "times_floor": p50 / floor_p50, "peak_mb": worker.megabytes}
    return figures | {"command_ms": command, "command_times_floor": command_ratio}


def cold_start(name: str, file: Path, floor_ms: float) -> Figures:
    """Wall ms of a new process on one page."""
    (script, megabytes), command = script_ms(name, file, COLD_STARTS), command_ms(name, file, COLD_STARTS)
    return {"ms": script, "times_floor": script / floor_ms, "peak_mb": megabytes, "command_ms": command}


def report(place: Path, names: list[str], figures_of: Callable[[str], Figures]) -> None:
    for name in names:
        try:
            record("latency", run_name(place, name), figures_of(name))
        except (Failed, subprocess.CalledProcessError) as error:
            print(f"{name} failed: {error}", flush=True)


def contestant(name: str) -> str:
    try:
        if name not in OTHERS:
            options_of(name)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", type=Path, nargs="*", metavar="PATH", help="a folder of PDFs, or one")
    parser.add_argument("--only", nargs="+", type=contestant, metavar="NAME", help="such as vgt+openvino+json")
    parser.add_argument("--all", action="store_true", help="every output, back end, model and runtime, briefly")
    parser.add_argument(
        "--seconds", type=float, help="of CPU time, after which a contestant is given no more of a PATH"
    )
    parser.add_argument("--no-cold-start", action="store_true")
    options = parser.parse_args(arguments)
    names = options.only or list(EVERYONE if options.all else USUAL)
    seconds = options.seconds or (SECONDS_FOR_EVERYONE if options.all else math.inf)
    # An installed package has its byte code, which a checkout may lack.
    compileall.compile_dir(Path(edgelayout.__file__).parent, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        for place in options.places:
            if not (pages := readable_files(place)):
                print(f"\nThere is no readable PDF in {place}.")
                continue
            report(place, names, partial(measure, pages=pages, seconds=seconds, folder=Path(scratch)))
        if not options.no_cold_start:
            file = first_pages(SAMPLE, 1, Path(scratch))
            floor_ms = script_ms("floor", file, COLD_STARTS)[0]
            names = [*names, "import-numpy-onnxruntime"]
            report(Path("cold-start"), names, partial(cold_start, file=file, floor_ms=floor_ms))


if __name__ == "__main__":
    main()
