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
from bench.record import changed, record, run_name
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


def agreement(ours: Sequence[Page], theirs: Sequence[Page]) -> dict[str, float]:
    """The percentages of regions and of words' roles that are the same."""
    regions, words = [], []
    for page, other in zip(ours, theirs, strict=True):
        boxes = (np.array([region.bbox for region in p.regions], np.float32).reshape(-1, 4) for p in (page, other))
        labels = (np.array([region.label for region in p.regions], str) for p in (page, other))
        same = (ious(*boxes) > SAME_IOU) & np.equal.outer(*labels)
        regions += [*same.any(axis=0), *same.any(axis=1)]
        role_at = {word.bbox: word.role for word in other.words}
        words += [role_at.get(word.bbox) == word.role for word in page.words if word.role]
    shares = {"regions": regions, "roles": words}
    return {name: round(100 * float(np.mean(same)), 1) for name, same in shares.items() if same}


def accuracy(folder: Path, pages: Sequence[Page], options: dict[str, Any]) -> dict[str, Any]:
    """On the first pages of the set: macro F1 and mAP of regions, or else macro F1 of words."""
    if "regions" not in (truth := read_pages(folder)[: len(pages)])[0]:
        return {"macro_f1": roles.measure(folder, truth, coarse=True, **options)["macro_f1"]}
    figures = evaluate(truth, [found_on(page) for page in pages])
    return {name: figures[name] for name in ("macro_f1", "map")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set, or a word set, which is scored in DocBank's roles")
    parser.add_argument("models", nargs="*", default=["glam"], help="names or model folders")
    parser.add_argument("--runtimes", nargs="+", choices=RUNTIMES, default=RUNTIMES)
    parser.add_argument("--device", choices=DEVICES, default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--pages", type=int, help="use only the first so many")
    parser.add_argument("--without-vnni", action="store_true", help="repeat each run under valgrind; use few pages")
    arguments = parser.parse_args()
    truth = groupby(read_pages(arguments.folder)[: arguments.pages], lambda page: page["pdf"])
    jobs = [(arguments.folder / name, [page["page"] for page in pages]) for name, pages in truth]
    runtimes = ["onnxruntime"] if arguments.device == "cuda" else arguments.runtimes

    first: list[Page] = []
    for model, runtime in product(arguments.models, runtimes):
        options = {"model": model, "runtime": runtime, "device": arguments.device, "threads": arguments.threads}
        pages, milliseconds = analyse(jobs, options)
        first = first or pages
        figures = accuracy(arguments.folder, pages, options) | {"ms": milliseconds}
        figures["same_as_first_run"] = agreement(pages, first)
        if arguments.without_vnni:
            figures["same_without_vnni"] = agreement(analyse_without_vnni(jobs, options), pages)
        unusual = changed(parser, arguments, "device", "threads", "pages")
        record("runtimes", run_name(arguments.folder, model, runtime, changed=unusual), figures)


if __name__ == "__main__":
    main()
