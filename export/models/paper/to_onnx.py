"""Write a run of the paper network as a model folder."""

from collections.abc import Sequence

import torch

from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.structure.paper.features import HEAD, ROLES, TAIL
from edgelayout.structure.paper.network import PARTS
from export.artifacts import Artifacts, Precision
from export.checkpoint import Checkpoint
from export.models.paper.network import Network

OUTPUTS = "parts", "begins"


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__, Precision.FP32).parse_args(arguments)
    _, config, weights = Checkpoint.read(options.run, "paper")
    network = Network(**config)
    network.load_state_dict(weights)
    example = {
        "roles": torch.zeros(5, len(ROLES)),
        "values": torch.zeros(5, config["value_features"]),
        "shapes": torch.zeros(5, HEAD + TAIL, dtype=torch.long),
        "words": torch.zeros(5, dtype=torch.long),
    }
    Artifacts.from_options(options).write(network, example, OUTPUTS, options.out / NETWORK_FILE)
    Manifest("paper", PARTS, {}).write(options.out)


if __name__ == "__main__":
    main()
