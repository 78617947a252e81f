"""Where the command's results go, and how they get there whole."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from edgelayout.cli.streams import is_open, write_output
from edgelayout.paths import move_over, real_path, system_path, usable_name, write_whole

STANDARD_STREAM = Path("-")

# Device and inode, which all names of a file and all links to it share. Some network and cloud drives on Windows give
# every file the inode 0, and there the real path stands in for it.
Identity = tuple[int, int | str]


def _identity(path: Path, stream: TextIO) -> Identity | None:
    """Of a regular file. `stream` is what "-" stands for, which the shell may have tied to a file."""
    with suppress(OSError):
        status = os.fstat(stream.fileno()) if path == STANDARD_STREAM and is_open(stream) else system_path(path).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino or os.path.normcase(real_path(path))
    return None


def identities(inputs: Iterable[Path]) -> frozenset[Identity]:
    return frozenset(filter(None, (_identity(path, sys.stdin) for path in inputs)))


def plan_outputs(files: Sequence[Path], output: str | None, suffix: str) -> list[Path]:
    """One target for each file. Raises `ValueError` before any work if one would overwrite a PDF or another."""
    if output in (None, "-"):
        return [STANDARD_STREAM] * len(files)
    place = Path(output)
    if not (system_path(place).is_dir() or output.endswith(("/", os.sep))):
        if place.suffix.lower() == ".pdf":
            raise ValueError(f"{place} is named like a PDF. Give -o another name.")
        if len(files) == 1:
            return [place]
        if system_path(place).exists() or place.name.endswith(suffix):
            raise ValueError(f"With several files, -o needs a folder, not {place}.")
    targets = [place / usable_name(f"{'stdin' if file == STANDARD_STREAM else file.stem}{suffix}") for file in files]
    # Case is folded because Windows and macOS would see one file.
    claimed: dict[str, Path] = {}
    for file, target in zip(files, targets, strict=True):
        if (other := claimed.setdefault(target.name.casefold(), file)) != file:
            raise ValueError(f"{other} and {file} would both be written to {target}. With --jobs they are named apart.")
    return targets


@contextmanager
def _naming(target: Path) -> Iterator[None]:
    """A failed write names no file, or a hidden one of ours."""
    try:
        yield
    except OSError as error:
        error.filename = str(target)
        raise


class Writer:
    """Writes a file under a hidden name in its folder and then renames it, so that it is whole or absent.

    It never writes over one of `inputs`, by whatever name or link.
    A copy of a writer uses the same hidden names, so it can clear up after a process that was killed.
    """

    def __init__(self, inputs: frozenset[Identity] = frozenset()) -> None:
        self._inputs = inputs
        self._draft = f".edgelayout-{os.urandom(6).hex()}.part"
        self.stage_name = f"{self._draft}s"

    def check(self, target: Path) -> None:
        """Raises `FileExistsError` for an input."""
        if _identity(target, sys.stdout) in self._inputs:
            name = "standard output" if target == STANDARD_STREAM else str(target)
            raise FileExistsError(errno.EEXIST, "It is an input, and is not overwritten. Write to another name", name)

    def _needs_writing(self, target: Path, data: bytes) -> bool:
        """An input may be an image that an earlier run wrote, and then it is already as it should be."""
        try:
            self.check(target)
        except FileExistsError:
            if target == STANDARD_STREAM or system_path(target).read_bytes() != data:
                raise
            return False
        return True

    def write(self, target: Path, content: str | bytes) -> None:
        """Text goes out in UTF-8, whatever the locale."""
        data = content.encode() if isinstance(content, str) else content
        if not self._needs_writing(target, data):
            return
        if target == STANDARD_STREAM:
            write_output(data)
            return
        file = system_path(target)
        if file.is_symlink() or (file.exists() and not file.is_file()):
            with _naming(target):
                file.write_bytes(data)  # such as /dev/stdout or a named pipe, which a rename would destroy
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            with _naming(target):
                write_whole(file, data, self._draft)

    @contextmanager
    def stage(self, folder: Path, moved: list[Path]) -> Iterator[Path]:
        """A hidden folder for code that writes files in place. They then move up into `folder`, and join `moved`."""
        stage = system_path(folder / self.stage_name)
        try:
            with _naming(folder):
                yield folder / self.stage_name
            for file in stage.iterdir() if stage.exists() else ():
                if self._needs_writing(target := folder / file.name, file.read_bytes()):
                    move_over(file, system_path(target))
                moved.append(target)
        finally:
            shutil.rmtree(stage, ignore_errors=True)

    def clear(self, folder: Path) -> None:
        """Removes whatever is unfinished in a folder."""
        shutil.rmtree(system_path(folder / self.stage_name), ignore_errors=True)
        with suppress(OSError):
            system_path(folder / self._draft).unlink()
