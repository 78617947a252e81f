"""Working on several cores, with results in the order of the tasks."""

import os
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

# Tasks that each thread may be ahead of the caller: enough to get past a slow one, and a bound on what waits in memory.
TASKS_AHEAD = 4


class _Thread(threading.local):
    number = 0
    team: "_Team[Any, Any] | None" = None


_thread = _Thread()


def thread_number() -> int:
    """From 1 in the threads that `map_in_order` starts, and 0 in all others."""
    return _thread.number


def is_abandoned() -> bool:
    """Whether this thread works for a `map_in_order` that has been closed, so that its result will not be used."""
    return _thread.team is not None and _thread.team.is_stopped


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(work: Callable[[Task], Result], tasks: Sequence[Task], threads: int) -> Generator[Result, None, None]:
    """As `map`, on at most `threads` threads, of which the caller's is one. Closing it waits for the others to end."""
    if (threads := min(threads, len(tasks))) <= 1:
        yield from map(work, tasks)
        return
    team = _Team(work, tasks, threads)
    try:
        team.start()
        yield from map(team.result, range(len(tasks)))
    finally:
        team.stop()


class _Team(Generic[Task, Result]):
    def __init__(self, work: Callable[[Task], Result], tasks: Sequence[Task], threads: int) -> None:
        self._work, self._tasks, self._reach = work, tasks, TASKS_AHEAD * threads
        self._helpers = [
            threading.Thread(target=self._help, args=[number], name=f"edgelayout-{number}", daemon=True)
            for number in range(1, threads)
        ]
        self._changed = threading.Condition()  # guards all below
        self._results: dict[int, Result] = {}
        self._errors: dict[int, BaseException] = {}
        self._next, self._end = 0, len(tasks)  # the tasks that are left
        self._awaited = 0
        self.is_stopped = False

    def start(self) -> None:
        with suppress(RuntimeError):  # the system has no more threads to give, so fewer do the work
            for helper in self._helpers:
                helper.start()

    def stop(self) -> None:
        with self._changed:
            self._end, self.is_stopped = 0, True
            self._changed.notify_all()
        for helper in filter(threading.Thread.is_alive, self._helpers):
            helper.join()

    def result(self, position: int) -> Result:
        """While it is not there, the caller works on the next task."""
        while True:
            with self._changed:
                self._awaited = position
                self._changed.notify_all()
                self._changed.wait_for(lambda: position in self._results or position in self._errors or self._is_due())
                if position in self._errors:
                    raise self._errors.pop(position)
                if position in self._results:
                    return self._results.pop(position)
                own, self._next = self._next, self._next + 1
            self._run(own, Exception)  # Ctrl-C does not wait for its turn

    def _is_due(self) -> bool:
        return self._next < min(self._end, self._awaited + self._reach)

    def _help(self, number: int) -> None:
        _thread.number, _thread.team = number, self
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_due() or self._next >= self._end)
                if not self._is_due():
                    return
                own, self._next = self._next, self._next + 1
            self._run(own, BaseException)

    def _run(self, position: int, deferred: type[BaseException]) -> None:
        try:
            result = self._work(self._tasks[position])
        except deferred as error:
            with self._changed:
                self._errors[position] = error
                self._changed.notify_all()
        else:
            with self._changed:
                self._results[position] = result
                self._changed.notify_all()
