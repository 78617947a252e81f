"""Prepared pages in the memory of the device that trains on them."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from export.trainer import WeightedSet, chances

Pages = dict[str, Tensor]  # the arrays of prepare.py, each with one row a page


def _shards(folder: Path) -> list[Path]:
    if not (found := sorted(folder.glob("*.safetensors"))):
        raise SystemExit(f"{folder} has no prepared pages. Make them with export.models.vgt.prepare.")
    return found


def _header(shard: Path) -> tuple[int, list[str]]:
    """How many pages it has, and what its labels stand for."""
    about = safe_open(shard, "pt").metadata()  # type: ignore[no-untyped-call]
    return int(about["pages"]), json.loads(about["labels"])


class Store:
    def __init__(self, sets: Sequence[WeightedSet], device: torch.device, labels: tuple[str, ...] = ()) -> None:
        """`labels` are those of a trained network. They are kept if the pages have no others."""
        headers = [{path: _header(path) for path in _shards(data.path)} for data in sets]
        shards = [(path, *header) for of_set in headers for path, header in of_set.items()]
        found = {label for _, _, own in shards for label in own}
        self.labels = labels if found <= set(labels) else tuple(sorted(found))
        sizes = [range(sum(count for count, _ in of_set.values())) for of_set in headers]
        self._odds = torch.from_numpy(chances(sets, sizes).cumsum()).to(device)
        self.pages: Pages = {}
        first = 0
        for path, count, own in shards:
            arrays = load_file(path)
            arrays["labels"] = torch.tensor([*map(self.labels.index, own), -1])[arrays["labels"]]
            for name, values in arrays.items():
                if not first:
                    self.pages[name] = values.new_empty(len(self._odds), *values.shape[1:], device=device)
                self.pages[name][first : first + count] = values
            first += count

    def draw(self, count: int) -> Pages:
        chance = torch.rand(count, device=self._odds.device, dtype=torch.double) * self._odds[-1]
        rows = torch.searchsorted(self._odds, chance)
        return {name: values[rows] for name, values in self.pages.items()}
