"""A contestant in a process of its own, so that its memory and its start are its own."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self

from bench import contestants

SAMPLE = Path(__file__).parents[1] / "docs" / "sample.pdf"


class Failed(Exception):
    """With the last line of the process's errors."""


class Worker:
    def __init__(self, name: str) -> None:
        self.megabytes = float("nan")
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        # -P keeps the other scripts of this folder from hiding the modules that they are named after.
        command = [sys.executable, "-P", contestants.__file__, name]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors, text=True
        )

    def time(self, *files: Path) -> list[float]:
        """The CPU seconds of each file, all threads counted."""
        return [cpu for cpu, _ in self.time_with_clock(*files)]

    def time_with_clock(self, *files: Path) -> list[tuple[float, float]]:
        """As `time`, each with its seconds on the clock."""
        assert self._process.stdin and self._process.stdout
        print(*files, sep="\t", file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            self._errors.seek(0)
            raise Failed(self._errors.read().strip().rpartition("\n")[2])
        self.megabytes, *seconds = map(float, answer.split())
        return list(zip(seconds[::2], seconds[1::2], strict=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.communicate()
        self._errors.close()
