"""Worker processes that can be lost one at a time.

The standard library's pools cannot end a task that hangs, and a worker that dies takes all their other tasks with it.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Self

from edgelayout.cli.arguments import TIMEOUT_SECONDS
from edgelayout.cli.convert import Outcome, Task
from edgelayout.cli.corpus.worker import Ready, Refusal, clear_drafts, serve
from edgelayout.cli.outputs import Identity, Writer

# How soon Ctrl-C and a timeout are noticed.
TICK_SECONDS = 0.1
# A tick that took longer means that the command was suspended, which is not the workers' fault.
LONGEST_TICK_SECONDS = 1.0
# Windows waits for at most 63 things at once.
MOST_WINDOWS_JOBS = 60
# In a row. A worker can be killed while it starts; one that can never start must not be started for ever.
MOST_FAILED_STARTS = 3
# Without these, NumPy would start a thread for every core in every worker.
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

# Windows and macOS have no safe fork, nor has CUDA, and one way of starting is one way to test.
_CONTEXT = multiprocessing.get_context("spawn")


class CannotStart(Exception):
    """No file can be converted, as when the model is missing."""


class Stopped(Exception):
    def __init__(self, signal: int) -> None:
        self.signal = signal


@contextmanager
def _inheritance(threads: int) -> Iterator[None]:
    """What a process that starts now is born with: its share of threads, and no Ctrl-C to break its imports."""
    with ExitStack() as restore:
        for name in THREAD_VARIABLES:
            if name not in os.environ:
                os.environ[name] = str(threads)
                restore.callback(os.environ.pop, name)
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # which starting a process would do, and which unblocks the signal
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


class _Worker:
    def __init__(self, options: Namespace, writer: Writer) -> None:
        self.task: Task | None = None
        self.is_ready, self.silent_seconds = False, 0.0
        self._options, self._writer = options, writer
        self.channel, theirs = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(target=serve, args=(theirs, options, self._writer), daemon=True)
        with theirs, _inheritance(options.threads):
            self._process.start()

    def give(self, task: Task) -> None:
        self.task, self.silent_seconds = task, 0.0
        with suppress(OSError):  # it has died, which the next wait finds out
            self.channel.send(task)

    def has_died_silently(self) -> bool:
        """On Windows, the pipe stays open if the process dies before it has taken over its end."""
        with suppress(OSError):
            return not self._process.is_alive() and not self.channel.poll()
        return False

    def end(self, grace_seconds: float = 0) -> str:
        """Returns how the process ended."""
        self._process.join(grace_seconds)
        self._process.kill()
        # A process that waits for a dead network drive outlives even this, and must not hold up the others.
        self._process.join(LONGEST_TICK_SECONDS)
        self.channel.close()
        if self.task:
            clear_drafts(self.task, self._options, self._writer)
        code = self._process.exitcode or 0
        return f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"


class Pool:
    def __init__(
        self, options: Namespace, jobs: int, inputs: frozenset[Identity], report: Callable[[str], object]
    ) -> None:
        self._options, self._inputs, self._report = options, inputs, report
        self._jobs = min(jobs, MOST_WINDOWS_JOBS) if sys.platform == "win32" else jobs
        self._timeout = (TIMEOUT_SECONDS if options.timeout is None else options.timeout) or float("inf")
        self._workers: list[_Worker] = []
        self._queue: deque[Task] = deque()
        self._suspects: set[Task] = set()
        self._failed_starts = self._signal = 0
        self._handlers = ExitStack()

    def __enter__(self) -> Self:
        """Signals are only noted, since an exception at any moment could lose a worker that has just started."""
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers.callback(signal.signal, number, signal.signal(number, self._note_signal))
        return self

    def __exit__(self, *exception: object) -> None:
        with self._handlers:
            for worker in self._workers:
                worker.end()

    def convert(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        """Each task once, as it ends. Raises `Stopped` on Ctrl-C."""
        self._queue.extend(tasks)
        while self._queue or any(worker.task for worker in self._workers):
            self._hand_out()
            before = time.monotonic()
            speaking = wait([worker.channel for worker in self._workers], TICK_SECONDS)
            if self._signal:
                raise Stopped(self._signal)
            waited = min(time.monotonic() - before, LONGEST_TICK_SECONDS)
            for worker in list(self._workers):
                task = worker.task
                outcome = self._listen(worker) if worker.channel in speaking else self._watch(worker, waited)
                if task and outcome:
                    yield task, outcome

    def _note_signal(self, number: int, frame: object) -> None:
        self._signal = number

    def _hand_out(self) -> None:
        for worker in self._workers:
            if self._queue and worker.is_ready and not worker.task:
                worker.give(self._queue.popleft())
        free = sum(not worker.task for worker in self._workers)
        for _ in range(min(self._jobs - len(self._workers), len(self._queue) - free)):
            self._workers.append(_Worker(self._options, Writer(self._inputs)))

    def _listen(self, worker: _Worker) -> Outcome | None:
        try:
            message = worker.channel.recv()
        except (EOFError, OSError):
            return self._handle_loss(worker, self._remove(worker, TICK_SECONDS))
        worker.silent_seconds = 0.0
        if isinstance(message, Refusal):
            # Where others run, the fault is of this worker alone, such as a GPU that is full.
            if not any(other.is_ready for other in self._workers):
                raise CannotStart(message.reason)
            self._remove(worker)
            self._jobs -= 1
            self._report(f"Going on with one worker fewer: {message.reason}")
        elif isinstance(message, Ready):
            worker.is_ready, self._failed_starts = True, 0
        elif isinstance(message, Outcome):
            worker.task = None
            return message
        return None

    def _watch(self, worker: _Worker, waited: float) -> Outcome | None:
        worker.silent_seconds += waited
        if not worker.is_ready and worker.has_died_silently():
            return self._handle_loss(worker, self._remove(worker))
        if not worker.is_ready and worker.silent_seconds > max(self._timeout, TIMEOUT_SECONDS):
            self._remove(worker)
            return self._handle_loss(worker, "it hung")
        if worker.task and worker.silent_seconds > self._timeout:
            self._remove(worker)
            fault = f"{worker.task.source} was given up: a page took more than {self._timeout:g} s. See --timeout."
            return Outcome((fault,))
        return None

    def _remove(self, worker: _Worker, grace_seconds: float = 0) -> str:
        self._workers.remove(worker)
        return worker.end(grace_seconds)

    def _handle_loss(self, worker: _Worker, cause: str) -> Outcome | None:
        """A file gets a second try, since its worker may have been killed for the memory that another one took."""
        if not worker.is_ready:
            self._failed_starts += 1
            if self._failed_starts >= MOST_FAILED_STARTS + self._jobs - 1:
                raise CannotStart(f"The worker processes do not start ({cause}).")
        elif task := worker.task:
            if task in self._suspects:
                return Outcome((f"{task.source} killed its worker again ({cause}).",))
            self._report(f"{task.source}: its worker died ({cause}). It gets one more try.")
            self._suspects.add(task)
            self._queue.append(task)
        return None
