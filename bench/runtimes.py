"""Accuracy and time on each runtime. A model folder holds one precision, so give a folder for each to compare them."""

import argparse
import math
import mmap
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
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


@dataclass
class Run:
    options: dict[str, Any]
    pages: list[Page] = field(default_factory=list)
    milliseconds: list[float] = field(default_factory=list)  # a page, for each file
    grown_mb: float = 0  # after the first page, and with the results

    def analyse(self, file: Path, indices: list[int]) -> None:
        """The time is of the CPU on one thread, else of the clock."""
        is_alone = (self.options["device"], self.options["threads"]) == ("cpu", 1)
        clock = time.process_time if is_alone else time.perf_counter
        if not self.pages:
            edgelayout.analyze(file, pages=indices[:1], **self.options)
        memory, start = resident_mb(), clock()
        self.pages += edgelayout.analyze(file, pages=indices, **self.options).pages
        self.milliseconds.append(1e3 * (clock() - start) / len(indices))
        self.grown_mb += resident_mb() - memory


def resident_mb() -> float:
    """Only Linux tells."""
    path = Path("/proc/self/statm")
    return int(path.read_text().split()[1]) * mmap.PAGESIZE / 1e6 if path.exists() else math.nan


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

    common = {"device": arguments.device, "threads": arguments.threads, "ocr": False}
    runs = [
        Run({"model": model, "runtime": runtime} | common) for model, runtime in product(arguments.models, runtimes)
    ]
    for job, run in product(jobs, runs):  # in turns, so that a busy machine slows all alike
        run.analyse(*job)
    for run in runs:
        options, pages = run.options, run.pages
        figures = accuracy(arguments.folder, pages, options) | {"ms": statistics.median(run.milliseconds)}
        figures |= {"grown_mb": run.grown_mb, "same_as_first_run": agreement(pages, runs[0].pages)}
        if arguments.without_vnni:
            figures["same_without_vnni"] = agreement(analyse_without_vnni(jobs, options), pages)
        unusual = changed(parser, arguments, "device", "threads", "pages")
        record("runtimes", run_name(arguments.folder, options["model"], options["runtime"], changed=unusual), figures)


if __name__ == "__main__":
    main()
