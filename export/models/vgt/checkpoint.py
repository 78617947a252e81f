"""A finished run on disk."""

import dataclasses
from pathlib import Path

import torch
from torch import Tensor, nn

from edgelayout.models import WEIGHTS
from edgelayout.models.manifest import TOKENIZER_FILE
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.detector import Detector
from edgelayout.models.vgt.inputs import Splitter
from export.models.glam.checkpoint import as_run
from export.models.vgt.inference import Body, Refiner
from export.models.vgt.network import Config, Network

CHECKPOINT_FILE = "checkpoint.pt"
TOKENIZER = WEIGHTS / "vgt" / TOKENIZER_FILE  # LayoutLM's


def save_weights(run: Path, config: Config, module: nn.Module) -> None:
    """Matrices are kept in fp16, which halves the file and changes no result."""
    weights = {name: (t.half() if t.ndim > 1 else t).cpu().contiguous() for name, t in module.state_dict().items()}
    torch.save({"config": dataclasses.asdict(config), "weights": weights}, run / CHECKPOINT_FILE)


def load_weights(run: Path) -> tuple[Config, dict[str, Tensor]]:
    state = torch.load(run / CHECKPOINT_FILE)
    return Config(**state["config"]), state["weights"]


def load_network(run: Path) -> Network:
    config, weights = load_weights(run)
    network = Network(config)
    network.load_state_dict(weights)
    return network.eval()


def as_model(network: Network) -> Vgt:
    """The SDK's model, with PyTorch in the place of the runtime."""
    stages = [as_run(Refiner(network, number)) for number in range(network.config.stages)]
    return Vgt(network.config.labels, Detector(network.config.size, Splitter(TOKENIZER), as_run(Body(network)), stages))
