"""A trained network and its tokenizer, in one file."""

import dataclasses
import json
from pathlib import Path
from typing import NamedTuple

from safetensors import safe_open
from safetensors.torch import load_file, save_file

from edgelayout.models.vila.sequence import Scheme
from export.vila.network import Network, Shape

CHECKPOINT_FILE = "checkpoint.safetensors"


class Checkpoint(NamedTuple):
    network: Network
    tokenizer_json: str

    def write(self, folder: Path) -> None:
        """In half precision, which changes no answer that matters."""
        network = self.network
        settings = {"shape": dataclasses.asdict(network.shape), "hints": network.families, **network.scheme._asdict()}
        weights = {name: values.half().cpu() for name, values in network.state_dict().items()}
        save_file(
            weights, folder / CHECKPOINT_FILE, {"settings": json.dumps(settings), "tokenizer": self.tokenizer_json}
        )

    @classmethod
    def read(cls, folder: Path, dropout: float = 0.0) -> "Checkpoint":
        with safe_open(folder / CHECKPOINT_FILE, "pt") as file:
            notes = file.metadata()
        settings = json.loads(notes["settings"])
        scheme = Scheme(*(settings[name] for name in Scheme._fields))
        network = Network(Shape(**settings["shape"]), scheme, tuple(settings["hints"]), dropout)
        network.load_state_dict(load_file(folder / CHECKPOINT_FILE))
        return cls(network, notes["tokenizer"])
