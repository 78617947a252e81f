"""A GLAM run on disk, and the SDK's model that it stands for."""

from pathlib import Path

import numpy as np

from edgelayout.models.glam import Glam
from edgelayout.runtime import Inputs, Outputs
from export.checkpoint import Checkpoint, as_forward
from export.models.glam.network import Config, Inference, Network


def load_network(run: Path) -> Network:
    _, config, weights = Checkpoint.read(run, "glam")
    network = Network(Config(**config))
    network.load_state_dict(weights)
    return network


def as_model(*networks: Network) -> Glam:
    """The SDK's model. Several networks answer with their mean, which works because all get the same graph."""
    runs = [as_forward(Inference(network)) for network in networks]

    def run(inputs: Inputs) -> Outputs:
        return [np.mean(answers, axis=0) for answers in zip(*(run(inputs) for run in runs), strict=True)]

    return Glam(networks[0].config.labels, run, visual=any(network.config.visual for network in networks))
