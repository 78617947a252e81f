"""Write a run of the network for running lines as a model folder."""

from collections.abc import Sequence

import torch

from edgelayout.models.manifest import NETWORK_FILE, Manifest
from export.artifacts import Artifacts, Precision
from export.checkpoint import Checkpoint
from export.models.running.network import Network


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__, Precision.FP32).parse_args(arguments)
    _, config, weights = Checkpoint.read(options.run, "running")
    network = Network(**config)
    network.load_state_dict(weights)
    example = {"lines": torch.zeros(5, config["features"])}
    Artifacts.from_options(options).write(network, example, ["odds"], options.out / NETWORK_FILE)
    Manifest("running", ("running-line",), {}).write(options.out)


if __name__ == "__main__":
    main()
