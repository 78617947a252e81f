"""A VGT run on disk, and the SDK's model that it stands for."""

from pathlib import Path

from edgelayout.models import WEIGHTS
from edgelayout.models.manifest import TOKENIZER_FILE
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.detector import Detector
from edgelayout.models.vgt.inputs import Splitter
from export.checkpoint import Checkpoint, as_forward
from export.models.vgt.inference import Body, Refiner
from export.models.vgt.network import Config, Network

TOKENIZER = WEIGHTS / "vgt" / TOKENIZER_FILE  # LayoutLM's


def load_network(run: Path) -> Network:
    _, config, weights = Checkpoint.read(run, "vgt")
    network = Network(Config(**config))
    network.load_state_dict(weights)
    return network.eval()


def as_model(network: Network) -> Vgt:
    """The SDK's model, with PyTorch in the place of the runtime."""
    stages = [as_forward(Refiner(network, number)) for number in range(network.config.stages)]
    return Vgt(
        network.config.labels, Detector(network.config.size, Splitter(TOKENIZER), as_forward(Body(network)), stages)
    )
