"""Accuracy and time on each runtime. A model folder holds one precision, so give a folder for each to compare them."""

import argparse
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import groupby, product
from pathlib import Path
from typing import Any

import numpy as np

import edgelayout
from bench import roles
from edgelayout import Page
from edgelayout.boxes import ious
from edgelayout.runtime import DEVICES, RUNTIMES
from export.data.pageset import read_pages
from export.metrics import evaluate, found_on

# Regions count as the same above this overlap.
SAME_IOU = 0.9
ANALYSE_PICKLED = """
import pickle, sys, edgelayout
jobs, options = pickle.load(sys.stdin.buffer)
pages = [page for file, indices in jobs for page in edgelayout.analyze(file, pages=indices, **options).pages]
pickle.dump(pages, sys.stdout.buffer)
"""

Jobs = Sequence[tuple[Path, list[int]]]  # files, each with its pages


def analyse(jobs: Jobs, options: dict[str, Any]) -> tuple[list[Page], float]:
    """The pages, and the median over files of milliseconds a page: of the CPU on one thread, else of the clock."""
    clock = time.process_time if (options["device"], options["threads"]) == ("cpu", 1) else time.perf_counter
    edgelayout.analyze(jobs[0][0], pages=jobs[0][1][:1], **options)
    pages: list[Page] = []
    times = []
    for file, indices in jobs:
        start = clock()
        pages += edgelayout.analyze(file, pages=indices, **options).pages
        times.append(1e3 * (clock() - start) / len(indices))
    return pages, statistics.median(times)


def analyse_without_vnni(jobs: Jobs, options: dict[str, Any]) -> list[Page]:
    """Valgrind presents a processor with AVX2 and nothing later, and runs some hundred times slower."""
    command = ["valgrind", "--quiet", "--tool=none", sys.executable, "-c", ANALYSE_PICKLED]
    done = subprocess.run(command, input=pickle.dumps((jobs, options)), stdout=subprocess.PIPE, check=True)
    pages: list[Page] = pickle.loads(done.stdout)
    return pages


def agreement(ours: Sequence[Page], theirs: Sequence[Page]) -> str:
    """The shares of regions and of words' roles that are the same."""
    regions, words = [], []
    for page, other in zip(ours, theirs, strict=True):
        boxes = (np.array([region.bbox for region in p.regions], np.float32).reshape(-1, 4) for p in (page, other))
        labels = (np.array([region.label for region in p.regions], str) for p in (page, other))
        same = (ious(*boxes) > SAME_IOU) & np.equal.outer(*labels)
        regions += [*same.any(axis=0), *same.any(axis=1)]
        role_at = {word.bbox: word.role for word in other.words}
        words += [role_at.get(word.bbox) == word.role for word in page.words if word.role]
    return "".join(f"{100 * np.mean(shares):9.1f}" if shares else f"{'':9}" for shares in (regions, words))


def accuracy(folder: Path, pages: Sequence[Page], options: dict[str, Any]) -> str:
    """On the first pages of the set: macro F1, of regions or of words, and mAP."""
    if "regions" not in (truth := read_pages(folder)[: len(pages)])[0]:
        figures = roles.measure(folder, read_pages(folder)[: len(pages)], coarse=True, **options)
        return f"{figures['macro_f1']:9.1f}{'':9}"
    figures = evaluate(truth, [found_on(page) for page in pages])
    return f"{figures['macro_f1']:9.1f}{figures['map']:9.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set, or a word set, which is scored in DocBank's roles")
    parser.add_argument("models", nargs="*", default=["glam"], help="names or model folders")
    parser.add_argument("--runtimes", nargs="+", choices=RUNTIMES, default=RUNTIMES)
    parser.add_argument("--device", choices=DEVICES, default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--pages", type=int, help="use only the first so many")
    parser.add_argument("--without-vnni", action="store_true", help="repeat each row under valgrind; use few pages")
    arguments = parser.parse_args()
    truth = groupby(read_pages(arguments.folder)[: arguments.pages], lambda page: page["pdf"])
    jobs = [(arguments.folder / name, [page["page"] for page in pages]) for name, pages in truth]
    runtimes = ["onnxruntime"] if arguments.device == "cuda" else arguments.runtimes

    print(f"{'':66}the same as the first row, in %")
    print(f"{'':36}" + "".join(f"{name:>9}" for name in ("macro F1", "mAP", "ms", "regions", "roles")))
    first: list[Page] = []
    for model, runtime in product(arguments.models, runtimes):
        options = {"model": model, "runtime": runtime, "device": arguments.device, "threads": arguments.threads}
        pages, milliseconds = analyse(jobs, options)
        first = first or pages
        figures = f"{accuracy(arguments.folder, pages, options)}{milliseconds:9.1f}{agreement(pages, first)}"
        print(f"{Path(model).name:24}{runtime:12}{figures}", flush=True)
        if arguments.without_vnni:
            print(
                f"{'  without VNNI, against the row above':63}{agreement(analyse_without_vnni(jobs, options), pages)}"
            )


if __name__ == "__main__":
    main()
