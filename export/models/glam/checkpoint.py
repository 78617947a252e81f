"""A training run on disk, and the model that it stands for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from edgelayout import _core
from edgelayout.models.glam import Glam
from edgelayout.runtime import Inputs, Outputs, Run
from export.metrics import FoundRegion, found_regions
from export.models.glam.examples import Example
from export.models.glam.network import Config, Inference, Network

CHECKPOINT_FILE = "checkpoint.pt"


def save_state(run: Path, state: dict[str, Any]) -> None:
    """A run that is killed while it writes keeps its last checkpoint."""
    run.mkdir(parents=True, exist_ok=True)
    draft = run / f"{CHECKPOINT_FILE}.part"
    torch.save(state | {"feature_version": _core.FEATURE_VERSION}, draft)
    draft.replace(run / CHECKPOINT_FILE)


def load_state(run: Path) -> dict[str, Any]:
    state: dict[str, Any] = torch.load(run / CHECKPOINT_FILE)
    if state["feature_version"] != _core.FEATURE_VERSION:
        raise SystemExit(f"{run} was trained on other features than this release computes.")
    return state


def load_network(run: Path) -> Network:
    state = load_state(run)
    network = Network(Config(**state["config"]))
    network.load_state_dict({name: tensor.float() for name, tensor in state["average"].items()})
    return network


def as_run(module: nn.Module) -> Run:
    """PyTorch in the place of the runtime."""

    @torch.inference_mode()
    def run(inputs: Inputs) -> Outputs:
        outputs = module.eval()(**{name: torch.from_numpy(array) for name, array in inputs.items()})
        return [output.numpy() for output in outputs]

    return run


def as_model(*networks: Network) -> Glam:
    """The SDK's model. Several networks answer with their mean, which works because all get the same graph."""
    runs = [as_run(Inference(network)) for network in networks]

    def run(inputs: Inputs) -> Outputs:
        return [np.mean(answers, axis=0) for answers in zip(*(run(inputs) for run in runs), strict=True)]

    return Glam(networks[0].config.labels, run, visual=any(network.config.visual for network in networks))


def predict(model: Glam, examples: Iterable[Example]) -> list[list[FoundRegion]]:
    return [found_regions(model, model.find_regions(_core.Layout(e.content), e.image)) for e in examples]
