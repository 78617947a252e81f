"""Write a run of the row network as a model folder."""

from collections.abc import Sequence

import torch

from edgelayout.models.manifest import NETWORK_FILE, Manifest
from export.artifacts import Artifacts, Precision
from export.checkpoint import Checkpoint
from export.models.tables.network import Network

OUTPUTS = "begins", "continues"


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__, Precision.FP32).parse_args(arguments)
    _, config, weights = Checkpoint.read(options.run, "tables")
    network = Network(**config)
    network.load_state_dict(weights)
    example = {
        "phrases": torch.zeros(5, config["phrase_features"]),
        "lines": torch.zeros(3, config["line_features"]),
        "line_of": torch.tensor([0, 0, 1, 2, 2]),
    }
    Artifacts.from_options(options).write(network, example, OUTPUTS, options.out / NETWORK_FILE)
    Manifest("tables", OUTPUTS, {}).write(options.out)


if __name__ == "__main__":
    main()
