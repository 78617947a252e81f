"""What runs in a worker process.

It sends `Ready`, or `Refusal` and ends. Then it answers each `Task` with an `Outcome`, and with `Alive` while it works.
"""

import multiprocessing
import os
import signal
import threading
import time
from argparse import Namespace
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from edgelayout import EdgeLayoutError
from edgelayout.cli.convert import Outcome, Task, check_model, convert_file
from edgelayout.cli.outputs import Writer

# Often enough for any timeout, and seldom enough that the parent takes no time from the workers.
ALIVE_SECONDS = 0.05


class Channel(Protocol):
    """One end of a `multiprocessing.Pipe`, whose class differs on Windows."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...


class Ready: ...


class Alive: ...


class Refusal(NamedTuple):
    reason: str


def clear_drafts(task: Task, options: Namespace, writer: Writer) -> None:
    writer.clear(task.target.parent)
    if options.images:
        writer.clear(options.images)
        writer.clear((options.images / task.name).parent)


class _Service:
    def __init__(self, channel: Channel, options: Namespace, writer: Writer) -> None:
        self._channel, self._options, self._writer = channel, options, writer
        self._task: Task | None = None
        self._due = 0.0

    def run(self) -> None:
        threading.Thread(target=self._end_with_parent, daemon=True).start()
        try:
            check_model(self._options)
        except EdgeLayoutError as error:
            return self._channel.send(Refusal(str(error)))
        self._channel.send(Ready())
        while True:
            self._task = task = self._channel.recv()
            self._due = time.monotonic() + ALIVE_SECONDS
            try:
                outcome = convert_file(task, self._options, self._writer, self._show_life)
            except Exception as error:  # a bug of ours, or no memory: either way it is this one file's fault
                outcome = Outcome((f"{task.source} could not be converted: {error!r}.",))
            self._channel.send(outcome)

    def _show_life(self, done: int, total: int) -> None:
        if (now := time.monotonic()) > self._due:
            self._due = now + ALIVE_SECONDS
            self._channel.send(Alive())

    def _end_with_parent(self) -> None:
        """A parent that was killed outright cannot stop its workers, and one of them may be stuck in a page."""
        if parent := multiprocessing.parent_process():
            parent.join()
            if self._task:
                clear_drafts(self._task, self._options, self._writer)
            os._exit(1)


def serve(channel: Channel, options: Namespace, writer: Writer) -> None:
    # A terminal sends Ctrl-C to all processes of the command, and the parent is the one to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        _Service(channel, options, writer).run()
