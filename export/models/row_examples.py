"""Examples on disk, whose features and targets are arrays with one row for each line or region."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXAMPLES_FILE = "examples.npz"

Arrays = tuple[NDArray[Any], ...]


def write_examples(folder: Path, examples: Sequence[tuple[Arrays, Arrays]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    columns = zip(*((*features, *targets) for features, targets in examples), strict=True)
    sizes = [len(targets[0]) for _, targets in examples]
    np.savez(folder / EXAMPLES_FILE, np.array(sizes, int), *map(np.concatenate, columns))


def read_arrays(folder: Path) -> Iterator[Arrays]:
    """For each example, the arrays of its features and then those of its targets."""
    with np.load(folder / EXAMPLES_FILE) as stored:
        sizes, *columns = (stored[f"arr_{number}"] for number in range(len(stored)))
    return zip(*(np.split(column, sizes.cumsum()[:-1]) for column in columns), strict=True)
