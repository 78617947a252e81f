"""Write a run of the structure network as a model folder."""

from collections.abc import Sequence

import torch

from edgelayout._core import SHAPE_CHARACTERS
from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.structure.features import LABELS
from edgelayout.structure.network import KINDS
from export.artifacts import Artifacts, Precision
from export.checkpoint import Checkpoint
from export.models.structure.network import Network

OUTPUTS = "kinds", "continues"


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__, Precision.FP32).parse_args(arguments)
    _, config, weights = Checkpoint.read(options.run, "structure")
    network = Network(**config)
    network.load_state_dict(weights)
    example = {
        "labels": torch.zeros(5, 2 * len(LABELS)),
        "values": torch.zeros(5, config["value_features"]),
        "characters": torch.zeros(5, SHAPE_CHARACTERS, dtype=torch.long),
        "words": torch.zeros(5, dtype=torch.long),
        "earlier": torch.arange(5),
        "seams": torch.zeros(5, config["seam_features"]),
    }
    Artifacts.from_options(options).write(network, example, OUTPUTS, options.out / NETWORK_FILE)
    Manifest("structure", KINDS, {}).write(options.out)


if __name__ == "__main__":
    main()
