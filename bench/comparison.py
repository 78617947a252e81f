"""Whole documents to Markdown beside the fastest peers, on one core and on two, and to each of our other outputs."""

import argparse
import compileall
import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

import edgelayout
from bench.latency import Figures, Pages, command_ms, contestant, readable_files, turns
from bench.record import record, run_name
from bench.worker import SAMPLE, Failed, Worker

PEERS = ("liteparse", "pdf-oxide", "pdf-inspector")
EVERYONE = ("floor", *PEERS, "markdown", "markdown+threads=2", "regions", "html", "json", "epub", "chunks", "search")


def compare(workers: Mapping[str, Worker], pages: Pages, repeats: int) -> dict[str, Figures]:
    """Milliseconds a page. All take turns on each file, since a machine's speed drifts, and the best repeat counts."""
    seconds: dict[str, list[tuple[float, float]]] = {name: [] for name in workers}
    for turn in [*turns(pages, math.inf, Path())] * repeats:
        for name, worker in workers.items():
            seconds[name] += worker.time_with_clock(*turn)
    counts, figures = np.array(list(pages.values())), {}
    for name, times in seconds.items():
        cpu, clock = 1e3 * np.reshape(times, (repeats, -1, 2)).min(axis=0).T
        figures[name] = {"pages": int(counts.sum()), "p50": np.median(cpu / counts), "mean": cpu.sum() / counts.sum()}
        figures[name] |= {"clock_p50": np.median(clock / counts), "clock_mean": clock.sum() / counts.sum()}
    return figures


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", type=Path, nargs="+", metavar="PATH", help="a folder of PDFs, or one")
    parser.add_argument("--only", nargs="+", type=contestant, default=EVERYONE, metavar="NAME")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args(arguments)
    compileall.compile_dir(Path(edgelayout.__file__).parent, quiet=2)  # as an installed package is
    with ExitStack() as stack:
        workers = {name: stack.enter_context(Worker(name)) for name in options.only}
        for name, worker in workers.items():
            try:
                worker.time(SAMPLE)
            except Failed as error:
                parser.exit(1, f"{name} failed: {error}\n")
        for place in options.places:
            if not (pages := readable_files(place)):
                parser.exit(1, f"There is no readable PDF in {place}.\n")
            longest = max(pages, key=pages.__getitem__)
            for name, figures in compare(workers, pages, options.repeats).items():
                record("comparison", run_name(place, name), figures | {"command_ms": command_ms(name, longest)})


if __name__ == "__main__":
    main()
