"""What the command says on standard error: faults, and a progress bar for work that takes long enough to need one."""

import sys
import time
from typing import Self

from edgelayout.cli.streams import is_open, write_error

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1
BAR_WIDTH, NAME_WIDTH = 24, 30


def report(message: str) -> None:
    write_error(" ".join(["edgelayout:", *message.splitlines()]) + "\n")


class ProgressBar:
    def __init__(self, files: int) -> None:
        self._files, self._begun, self._name, self._shown = files, 0, "", 0
        self._due = time.monotonic() + QUIET_SECONDS if is_open(sys.stderr) and sys.stderr.isatty() else float("inf")

    def begin(self, name: str) -> None:
        self._begun += 1
        self._name = name[:NAME_WIDTH]

    def __call__(self, done: int, total: int) -> None:
        if done == total:
            return self.clear()  # the result may be about to go to the same terminal
        if time.monotonic() < self._due:
            return None
        self._due = time.monotonic() + REDRAW_SECONDS
        share = (self._begun - 1 + done / total) / self._files
        line = f"[{'#' * round(share * BAR_WIDTH):-<{BAR_WIDTH}}] {share:4.0%} {self._name} {done}/{total}"
        return self._show(line.ljust(self._shown))

    def report(self, *messages: str) -> None:
        for message in messages:
            self.clear()
            report(message)

    def clear(self) -> None:
        if self._shown:
            self._show(" " * self._shown + "\r")
            self._shown = 0

    def _show(self, line: str) -> None:
        write_error(f"\r{line}")
        self._shown = len(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()
