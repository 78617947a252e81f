"""Prepared pages in the memory of the device that trains on them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

Pages = dict[str, Tensor]  # the arrays of prepare.py, each with one row a page


class Share(NamedTuple):
    """A folder of prepared pages, and its weight in a batch."""

    folder: Path
    weight: float

    @classmethod
    def parse(cls, text: str) -> Self:
        folder, mark, weight = text.rpartition("=")
        return cls(Path(folder), float(weight)) if mark else cls(Path(text), 1.0)

    def shards(self) -> list[Path]:
        if not (found := sorted(self.folder.glob("*.safetensors"))):
            raise SystemExit(f"{self.folder} has no prepared pages. Make them with export.models.vgt.prepare.")
        return found


def _header(shard: Path) -> tuple[int, list[str]]:
    """How many pages it has, and what its labels stand for."""
    about = safe_open(shard, "pt").metadata()  # type: ignore[no-untyped-call]
    return int(about["pages"]), json.loads(about["labels"])


def labels_in(shares: Sequence[Share]) -> tuple[str, ...]:
    return tuple(sorted({label for share in shares for shard in share.shards() for label in _header(shard)[1]}))


class Store:
    def __init__(self, shares: Sequence[Share], labels: Sequence[str], device: torch.device, held: int = 0) -> None:
        """Pages in the fold `held` of the first folder are never drawn."""
        shards = [(number, path) for number, share in enumerate(shares) for path in share.shards()]
        count, first = sum(_header(path)[0] for _, path in shards), 0
        self.pages: Pages = {}
        for number, path in shards:
            arrays = load_file(path)
            arrays["labels"] = torch.tensor([*map(labels.index, _header(path)[1]), -1])[arrays["labels"]]
            arrays["share"] = torch.full_like(arrays["fold"], number)
            for name, values in arrays.items():
                if not first:
                    self.pages[name] = values.new_empty(count, *values.shape[1:], device=device)
                self.pages[name][first : first + len(values)] = values
            first += len(arrays["fold"])
        share = self.pages["share"]
        self.held = (share == 0) & (self.pages["fold"] == held)
        weights = torch.tensor([share.weight for share in shares], device=device) / share[~self.held].bincount()
        self._odds = (weights[share] * ~self.held).double().cumsum(0)

    def __len__(self) -> int:
        return len(self._odds)

    def take(self, rows: Tensor) -> Pages:
        return {name: values[rows] for name, values in self.pages.items()}

    def draw(self, count: int) -> Pages:
        chance = torch.rand(count, device=self._odds.device, dtype=torch.double) * self._odds[-1]
        return self.take(torch.searchsorted(self._odds, chance))
