"""Finding the files of a corpus."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from edgelayout.cli.convert import describe
from edgelayout.paths import is_folder, real_path, system_path

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


class Input(NamedTuple):
    """A file as it was before it was read, so that a change during the run makes its output stale."""

    path: Path
    place: PurePosixPath  # where it would lie if the corpus were copied into the output folder
    real_path: str
    size: int
    modified_ns: int


class Found(NamedTuple):
    inputs: list[Input]  # each file once
    passed_over: list[Path]  # the images in the folders that are not inputs
    faults: list[str]  # what could not be read


class _Walk:
    def __init__(self, images: Path | None, pdf_only: bool) -> None:
        self.faults: list[str] = []
        self.passed_over: list[Path] = []
        self._images, self._pdf_only = real_path(images) if images else None, pdf_only

    def file(self, path: Path, place: PurePosixPath, real_folder: Path) -> Iterator[Input]:
        try:
            status = system_path(path).stat()
        except OSError as error:
            self.faults.append(describe(error))
            return
        if stat.S_ISREG(status.st_mode):
            yield Input(path, place, str(real_folder / path.name), status.st_size, status.st_mtime_ns)
        else:
            self.faults.append(f"{path} is not a regular file.")

    def folder(self, path: Path, place: PurePosixPath, above: tuple[Path, ...] = ()) -> Iterator[Input]:
        real = real_path(path)
        if any(walked.is_relative_to(real) for walked in above):
            return  # a link that leads back up
        try:
            with os.scandir(system_path(path)) as listing:
                # Hidden files include the "._report.pdf" that macOS leaves beside each file on other systems' disks.
                entries = sorted((entry for entry in listing if not entry.name.startswith(".")), key=lambda e: e.name)
        except OSError as error:
            self.faults.append(describe(error))
            return
        # The images that a run writes must not become the next run's inputs.
        has_scans = not (self._pdf_only or (self._images and real.is_relative_to(self._images)))
        suffixes = (".pdf", *IMAGE_SUFFIXES) if has_scans else (".pdf",)
        for entry in entries:
            if is_folder(path / entry.name):
                yield from self.folder(path / entry.name, place / entry.name, (*above, real))
            elif entry.name.lower().endswith(suffixes):
                yield from self.file(path / entry.name, place / entry.name, real)
            elif entry.name.lower().endswith(IMAGE_SUFFIXES):
                self.passed_over.append(path / entry.name)


def find_inputs(paths: Sequence[Path], images: Path | None, pdf_only: bool) -> Found:
    """A folder that is not the only path is mirrored under its name."""
    walk, found = _Walk(images, pdf_only), dict[tuple[str, PurePosixPath], Input]()
    for path in paths:
        if is_folder(path):
            name = Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its own name)
            files = walk.folder(path, PurePosixPath(name if len(paths) > 1 else ""))
        else:
            files = walk.file(path, PurePosixPath(path.name), real_path(path.parent))
        found |= {(file.real_path, file.place): file for file in files}
    return Found(list(found.values()), walk.passed_over, walk.faults)
