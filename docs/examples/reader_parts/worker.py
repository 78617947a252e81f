"""A thread for calls into edgelayout. Most take milliseconds, but a scan or a huge drawing takes seconds."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

import edgelayout

Result = TypeVar("Result")


class Worker(QObject):
    """Only the latest job counts: one that has been overtaken is skipped, or its result is dropped."""

    failed = Signal(str)
    _finished = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self._thread, self._latest, self._is_closed = ThreadPoolExecutor(max_workers=1), 0, False
        self._then: Callable[[Any], object] | None = None
        self._finished.connect(self._deliver)

    @property
    def is_busy(self) -> bool:
        return self._then is not None

    def run(self, job: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """`then` gets the job's result, on the window's thread."""
        if not self._is_closed:
            self._latest, self._then = self._latest + 1, then
            self._thread.submit(self._work, self._latest, job)

    def close(self) -> None:
        self._latest, self._is_closed = self._latest + 1, True
        self._thread.shutdown()

    def _work(self, number: int, job: Callable[[], object]) -> None:
        if number != self._latest:
            return
        try:
            result = job()
        except Exception as error:
            result = error
        # Qt would copy a list or a tuple into its own types.
        self._finished.emit(number, lambda: result)

    def _deliver(self, number: int, outcome: Callable[[], object]) -> None:
        if number != self._latest or not self._then:
            return
        then, self._then, result = self._then, None, outcome()
        if isinstance(result, edgelayout.EdgeLayoutError | OSError | ValueError):
            self.failed.emit(str(result))
        elif isinstance(result, Exception):
            raise result
        else:
            then(result)
