"""Converting a corpus: many files, in worker processes, picking up where an earlier run stopped."""

import os
from argparse import Namespace
from collections import Counter
from pathlib import Path

from edgelayout.cli.arguments import MOST_DEFAULT_JOBS, SUFFIXES
from edgelayout.cli.convert import Outcome, Task, describe
from edgelayout.cli.corpus.inputs import find_inputs
from edgelayout.cli.corpus.journal import Journal
from edgelayout.cli.corpus.names import name_outputs
from edgelayout.cli.corpus.pool import CannotStart, Pool, Stopped
from edgelayout.cli.outputs import Writer, identities
from edgelayout.cli.progress import ProgressBar, report
from edgelayout.parallel import usable_cores
from edgelayout.paths import system_path

SIGNAL_STATUS = 128  # a shell adds the number of the signal to this


def _default_jobs(options: Namespace) -> int:
    if options.device != "cpu":
        return 1  # each worker would hold the model in the one card's memory
    return max(1, min(usable_cores() // int(options.threads), MOST_DEFAULT_JOBS))


def _faults(task: Task, outcome: Outcome) -> list[str]:
    """Among thousands of files, a fault has to name its own."""
    faults = [fault if str(task.source) in fault else f"{task.source}: {fault}" for fault in outcome.faults]
    if faults and not outcome.written and os.path.isfile(system_path(task.target)):  # noqa: PTH113 (never raises)
        faults[-1] += f" {task.target} is from an earlier run."
    return faults


def _run(options: Namespace, counts: Counter[str]) -> None:
    folder = Path(options.output)
    inputs, passed_over, faults = find_inputs(options.files, options.images, options.pdf_only)
    for fault in faults:
        report(fault)
    counts["failed"] += len(faults)
    if not inputs:
        if not faults:
            raise CannotStart(f"There is nothing to convert in {', '.join(map(str, options.files))}.")
        return
    protected = identities(file.path for file in inputs)
    journal = Journal(folder, options, Writer(protected))
    if options.images and passed_over:
        protected |= identities(passed_over) - identities(journal.written())
    tasks = name_outputs(inputs, folder, SUFFIXES[options.format], journal.names())
    due = {
        task: file
        for task, file in zip(tasks, inputs, strict=True)
        if options.force or not journal.is_finished(task, file)
    }
    counts["already finished"] = len(tasks) - len(due)
    # The largest go first, so that no worker is left alone with one at the end.
    queue = sorted(due, key=lambda task: -due[task].size)
    if queue:
        journal.begin()
    with ProgressBar(1) as bar, Pool(options, options.jobs or _default_jobs(options), protected, bar.report) as pool:
        bar.begin("files")
        for done, (task, outcome) in enumerate(pool.convert(queue), 1):
            journal.record(task, due[task], outcome)
            counts["failed" if outcome.faults else "converted"] += 1
            bar.report(*_faults(task, outcome), *outcome.notices)
            bar(done, len(queue))


def convert_corpus(options: Namespace) -> int:
    counts = Counter({"converted": 0, "already finished": 0, "failed": 0})
    try:
        _run(options, counts)
        status, ending = int(counts["failed"] > 0), "."
    except Stopped as stop:
        status, ending = SIGNAL_STATUS + stop.signal, ". Run the command again for the rest."
    except (CannotStart, OSError) as error:
        report(describe(error))
        return 1
    report(", ".join(f"{count} {name}" for name, count in counts.items()) + ending)
    return status
