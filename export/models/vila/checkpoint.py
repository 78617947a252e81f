"""A trained network and its tokenizer: from a run, or recovered from a model folder."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from torch import Tensor, nn

from edgelayout.models.manifest import MANIFEST_FILE, NETWORK_FILE, TOKENIZER_FILE, Manifest
from edgelayout.models.vila import Vila
from edgelayout.models.vila.lexicon import Lexicon
from edgelayout.models.vila.sequence import Scheme
from export.checkpoint import CHECKPOINT_FILE, Checkpoint, as_forward
from export.models.vila.network import Network, Shape
from export.models.vila.roles import ROLES


class TrainedTagger(NamedTuple):
    network: Network
    tokenizer_json: str

    @property
    def settings(self) -> dict[str, Any]:
        network = self.network
        return {**network.scheme._asdict(), "hints": network.families, "shape": dataclasses.asdict(network.shape)}

    def write(self, run: Path) -> None:
        Checkpoint("vila", self.settings | {"tokenizer": self.tokenizer_json}, self.network.state_dict()).write(run)

    @classmethod
    def read(cls, folder: Path, dropout: float = 0.0) -> "TrainedTagger":
        if (folder / MANIFEST_FILE).is_file() and not (folder / CHECKPOINT_FILE).is_file():
            network = _network(Manifest.read(folder).settings, dropout)
            network.load_state_dict(_exported_weights(network, folder / NETWORK_FILE))
            return cls(network, (folder / TOKENIZER_FILE).read_text(encoding="utf-8"))
        _, config, weights = Checkpoint.read(folder, "vila")
        network = _network(config, dropout)
        network.load_state_dict(weights)
        return cls(network, config["tokenizer"])

    def as_model(self, batch: int = 1) -> Vila:
        """The SDK's model, with PyTorch in the place of the runtime."""
        return Vila(ROLES, self.network.scheme, Lexicon(self.tokenizer_json), as_forward(self.network), batch)


def _network(settings: Mapping[str, Any], dropout: float) -> Network:
    scheme = Scheme(*(settings[name] for name in Scheme._fields))
    return Network(Shape(**settings["shape"]), scheme, tuple(settings["hints"]), dropout)


def _exported_weights(network: Network, path: Path) -> dict[str, Tensor]:
    """The weights in an ONNX file, with the rounding of their precision."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    makers = {output: node for node in graph.node for output in node.output}

    def value(name: str) -> Tensor:
        """As it is, or as either of the steps of `export.quantise` has stored it."""
        name = name.removesuffix("_quantized")
        if f"{name}_quantized" in stored:
            return (stored[f"{name}_quantized"].float() - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
        return stored[name] if name in stored else stored[f"{name}.int8"] * stored[f"{name}.scale"]

    weights = {}
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            # The exporter renames a matrix when it transposes it, so it is found from the bias that follows it.
            node = next(node for node in graph.node if f"{name}.bias" in node.input)
            while not node.op_type.startswith("MatMul"):
                node = next(makers[source] for source in node.input if source in makers)
            weights[f"{name}.weight"] = value(node.input[1]).T
        elif isinstance(module, nn.Embedding) and f"{name}.weight" not in stored:
            weights[f"{name}.weight"] = value(f"{name}.weight.0")
    return {name: weights[name] if name in weights else stored[name] for name in network.state_dict()}
