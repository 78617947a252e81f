"""Where the command's results go, and how they get there whole."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

STANDARD_STREAM = Path("-")


def plan_outputs(files: Sequence[Path], output: str | None, suffix: str) -> list[Path]:
    """One target for each file. Raises `ValueError` before any work if one would overwrite an input or another."""
    if output in (None, "-"):
        return [STANDARD_STREAM] * len(files)
    place = Path(output)
    if not (place.is_dir() or output.endswith(("/", os.sep))):
        if place.suffix.lower() == ".pdf" or (place.exists() and any(f.exists() and place.samefile(f) for f in files)):
            raise ValueError(f"{place} is an input, or named like a PDF. Give -o another name.")
        if len(files) == 1:
            return [place]
        if place.exists() or place.name.endswith(suffix):
            raise ValueError(f"With several files, -o needs a folder, not {place}.")
    targets = [place / f"{'stdin' if file == STANDARD_STREAM else file.stem}{suffix}" for file in files]
    # Case is folded because Windows and macOS would see one file.
    claimed: dict[str, Path] = {}
    for file, target in zip(files, targets, strict=True):
        if (other := claimed.setdefault(target.name.casefold(), file)) != file:
            raise ValueError(f"{other} and {file} would both be written to {target}. With --jobs they are named apart.")
    return targets


class Writer:
    """Writes a file under a hidden name in its folder and then renames it, so that it is whole or absent.

    A copy of a writer uses the same hidden names, so it can clear up after a process that was killed.
    """

    def __init__(self) -> None:
        self._draft = f".edgelayout-{os.urandom(6).hex()}.part"
        self.stage_name = f"{self._draft}s"

    def write(self, target: Path, content: str | bytes) -> None:
        """Text goes out in UTF-8, whatever the locale."""
        data = content.encode() if isinstance(content, str) else content
        if target == STANDARD_STREAM:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif target.is_symlink() or (target.exists() and not target.is_file()):
            target.write_bytes(data)  # such as /dev/stdout or a named pipe, which a rename would destroy
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._replace(target, data)

    def _replace(self, target: Path, data: bytes) -> None:
        draft = target.with_name(self._draft)
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except BaseException as error:
            with suppress(OSError):
                draft.unlink()
            if isinstance(error, OSError):
                error.filename = str(target)
            raise

    @contextmanager
    def stage(self, folder: Path, moved: list[Path]) -> Iterator[Path]:
        """A hidden folder for code that writes files in place. They then move up into `folder`, and join `moved`."""
        stage = folder / self.stage_name
        try:
            yield stage
            for file in stage.iterdir() if stage.exists() else ():
                moved.append(file.replace(folder / file.name))
        finally:
            shutil.rmtree(stage, ignore_errors=True)

    def clear(self, folder: Path) -> None:
        """Removes whatever is unfinished in a folder."""
        shutil.rmtree(folder / self.stage_name, ignore_errors=True)
        with suppress(OSError):
            (folder / self._draft).unlink()
