"""Many samples end to end, as they are stored and as a batch is drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from export.models.tables.targets import Sample

SAMPLES_FILE = "samples.npz"
# For each array, what its rows are. Those of the second kind hold numbers of such rows, counted within their table.
VALUES = {
    "sites": "site",
    "lines": "line",
    "strips": "strip",
    "true_sites": "site",
    "true_lines": "line",
    "true_strips": "strip",
}
NEIGHBOURS = {"adjacent": "site", "nearest_text": "site", "around_lines": "line", "around_strips": "strip"}


@dataclass
class Samples:
    arrays: dict[str, NDArray[Any]]
    heights: NDArray[np.int64]  # the lines and strips of each table
    widths: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.heights)

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> Self:
        rows = [{**s.inputs, "true_sites": s.sites, "true_lines": s.lines, "true_strips": s.strips} for s in samples]
        types = dict.fromkeys(VALUES, np.float16) | dict.fromkeys(NEIGHBOURS, np.int16)
        arrays = {name: np.concatenate([row[name] for row in rows]).astype(kind) for name, kind in types.items()}
        return cls(arrays, np.array([len(s.lines) for s in samples]), np.array([len(s.strips) for s in samples]))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = {name: np.concatenate([part.arrays[name] for part in parts]) for name in parts[0].arrays}
        return cls(arrays, np.concatenate([p.heights for p in parts]), np.concatenate([p.widths for p in parts]))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / SAMPLES_FILE, allow_pickle=False, heights=self.heights, widths=self.widths, **self.arrays)

    @classmethod
    def read(cls, folder: Path) -> Self:
        with np.load(folder / SAMPLES_FILE) as file:
            return cls({name: file[name] for name in VALUES | NEIGHBOURS}, file["heights"], file["widths"])
