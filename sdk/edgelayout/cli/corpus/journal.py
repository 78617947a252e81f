"""The record, in the output folder, of what is finished: a line of JSON for each file, added when it is done."""

import json
import os
from argparse import Namespace
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from edgelayout import _core
from edgelayout.cli.convert import Outcome, Task
from edgelayout.cli.corpus.inputs import Input
from edgelayout.cli.outputs import Writer
from edgelayout.models import NAMES
from edgelayout.paths import real_path, system_path
from edgelayout.scans.engines import INSTALL_OCR

JOURNAL_FILE = ".edgelayout-journal"
# The options that change what is written. The password does not, and must not be stored.
SETTINGS = ("format", "pages", "model", "runtime", "device", "backend", "ocr", "running_lines", "latex")


class _Entry(NamedTuple):
    format: str
    name: str
    source: str
    fingerprint: str  # empty if the file is to be tried again
    written: list[str]  # absolute, or relative to the output folder


def _state(path: Path) -> tuple[int, int]:
    status = system_path(path).stat()
    return status.st_size, status.st_mtime_ns


def _settings(options: Namespace) -> list[object]:
    """The shipped models go with the version; a model folder can be trained again."""
    model = [] if options.model in NAMES else sorted(Path(options.model).resolve().glob("*"))
    model += sorted(Path(options.ocr).resolve().glob("*")) if isinstance(options.ocr, str) else []
    images = options.images and [str(real_path(path)) for path in (options.images, Path(options.output))]
    files = [(str(file), _state(file)) for file in model]
    return [_core.VERSION, images, files, *(getattr(options, name) for name in SETTINGS)]


def _line(entry: _Entry) -> str:
    # The break comes first, so that a line that a crash cut short does not spoil the next.
    return f"\n{json.dumps(entry._asdict())}"


class Journal:
    """Losing it, or a part of it, only means that files are converted again."""

    def __init__(self, folder: Path, options: Namespace, writer: Writer) -> None:
        self._folder, self._path = folder, system_path(folder / JOURNAL_FILE)
        writer.check(self._path)
        self._format, self._settings = options.format, _settings(options)
        self._entries: dict[tuple[str, str], _Entry] = {}
        lines = self._path.read_bytes().strip().splitlines() if self._path.exists() else []
        for line in lines:
            with suppress(ValueError, TypeError):
                entry = _Entry(**json.loads(line))
                if all(isinstance(text, str) for text in (*entry[:-1], *entry.written)):
                    self._entries[entry.format, entry.name] = entry
        if len(lines) > 2 * len(self._entries):
            writer.write(self._path, "".join(map(_line, self._entries.values())))

    def names(self) -> dict[str, str]:
        """The source of each output in this format."""
        return {entry.name: entry.source for entry in self._entries.values() if entry.format == self._format}

    def written(self) -> list[Path]:
        return [self._folder / path for entry in self._entries.values() for path in entry.written]

    def is_finished(self, task: Task, file: Input) -> bool:
        entry = self._entries.get((self._format, task.name))
        if entry is None or not entry.fingerprint:
            return False
        return entry.fingerprint == self._fingerprint(task, file, [self._folder / path for path in entry.written])

    def begin(self) -> None:
        """Finds out once, and not for each file, that the folder cannot be written."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()

    def record(self, task: Task, file: Input, outcome: Outcome) -> None:
        """A file that has an unreadable page, or waits for the OCR extra, keeps its name but is not finished."""
        if not outcome.written:
            return
        is_incomplete = outcome.faults or any(INSTALL_OCR in notice for notice in outcome.notices)
        fingerprint = "" if is_incomplete else self._fingerprint(task, file, [*outcome.written])
        written = [os.fspath(self._stored(path)) for path in outcome.written]
        with self._path.open("a", encoding="ascii") as journal:
            journal.write(_line(_Entry(self._format, task.name, file.real_path, fingerprint, written)))

    def _stored(self, path: Path) -> Path:
        return path.relative_to(self._folder) if path.is_relative_to(self._folder) else path.absolute()

    def _fingerprint(self, task: Task, file: Input, written: list[Path]) -> str:
        """Documents share the images of Markdown and HTML, and write them again, so those count only by size."""
        is_linking = self._format in ("markdown", "html")
        try:
            states = [_state(path)[: 1 if is_linking and path != task.target else 2] for path in written]
        except OSError:
            return ""
        facts = self._settings, file.real_path, file.size, file.modified_ns, states
        return sha256(json.dumps(facts).encode()).hexdigest()[:24]
