"""Wall time of `edgelayout FOLDER -o OUT --jobs N`, start-up included, for a growing number of workers."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from bench.record import changed, record, run_name


def run(corpus: Path, output: Path, jobs: int, options: list[str]) -> float:
    command = [sys.executable, "-m", "edgelayout", str(corpus), "-o", str(output), "--jobs", str(jobs), *options]
    start = time.perf_counter()
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the command.")
    parser.add_argument("folder", type=Path, help="of PDFs")
    parser.add_argument("--copies", type=int, default=1, help="of the folder, to make a larger corpus")
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=5)
    options, others = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, output = Path(scratch, "corpus"), Path(scratch, "out")
        for copy in range(options.copies):
            shutil.copytree(options.folder, corpus / str(copy))
        seconds: dict[int, list[float]] = {jobs: [] for jobs in options.jobs}
        for _ in range(options.repeats):  # in turn, so that a busy moment does not fall on one setting alone
            for jobs, times in seconds.items():
                shutil.rmtree(output, ignore_errors=True)
                times.append(run(corpus, output, jobs, others))
        rerun = run(corpus, output, options.jobs[-1], others)
        files = sum(path.is_file() for path in corpus.rglob("*"))
    medians = {jobs: round(median(times), 2) for jobs, times in seconds.items()}
    name = run_name(options.folder, *others, changed=changed(parser, options, "copies"))
    record("corpus", name, {"files": files, "rerun": rerun, "seconds": medians})


if __name__ == "__main__":
    main()
