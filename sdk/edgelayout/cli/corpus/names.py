"""A name of its own for each output of a corpus, on any file system."""

import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath

from edgelayout.cli.convert import Task
from edgelayout.cli.corpus.inputs import Input
from edgelayout.paths import usable_name

# File systems allow 255, which has to hold a page number and a suffix too.
MAX_NAME_BYTES = 240
# At four bytes each they leave room for a digest.
SHORTENED_CHARACTERS = 50


def _folded(name: str) -> str:
    """Windows and macOS see one file where names differ only in case, and macOS also in how accents are stored."""
    return unicodedata.normalize("NFD", name.upper().casefold())


def _candidates(file: Input) -> Iterator[str]:
    """Best first, without the output's suffix. An image keeps its own, since it often lies beside a PDF of its name."""
    place = file.place
    plain = usable_name(place.stem if place.suffix.lower() == ".pdf" else place.name)
    if len(os.fsencode(plain)) <= MAX_NAME_BYTES:
        yield str(place.parent / plain)
    for attempt in count():
        digest = sha256(os.fsencode(f"{place}{attempt}")).hexdigest()[:8]
        yield str(place.parent / f"{plain[:SHORTENED_CHARACTERS]}~{digest}")


def name_outputs(inputs: Sequence[Input], folder: Path, suffix: str, earlier: Mapping[str, str]) -> list[Task]:
    """`earlier` has the real path of the file that each name went to before. A file that is still there keeps it."""
    taken = {_folded(str(parent)) for file in inputs for parent in file.place.parents}
    taken |= {_folded(str(file.place)) for file in inputs}  # for a run whose output folder is its input

    def claim(name: str) -> bool:
        is_free = (key := _folded(name + suffix)) not in taken
        taken.add(key)
        return is_free

    kept = {(path, PurePosixPath(name).parent): name for name, path in earlier.items()}
    names = {file: name for file in inputs if (name := kept.get((file.real_path, file.place.parent))) and claim(name)}
    for file in sorted(inputs, key=lambda file: file.place.suffix != ".pdf"):
        if file not in names:
            names[file] = next(filter(claim, _candidates(file)))
    return [Task(file.path, folder / (names[file] + suffix), names[file]) for file in inputs]
