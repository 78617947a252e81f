"""Write a run of the table network as a model folder."""

from collections.abc import Sequence

import numpy as np
import torch

from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.regions.tables.sheet import PrintedTable
from export.artifacts import Artifacts, Precision
from export.checkpoint import Checkpoint
from export.models.tables.network import Network

OUTPUTS = "site_odds", "line_odds", "strip_odds"


def _example() -> dict[str, torch.Tensor]:
    """Of a table with three lines and four strips."""
    corners = np.array([(5.0 * strip, 2.0 * line) for line in range(3) for strip in range(4)])
    table = PrintedTable(
        ["a"] * len(corners), np.hstack([corners, corners + 1]), range(len(corners)), np.empty(0), 0, 1
    )
    lattice = table.lattice()
    assert lattice
    return {name: torch.from_numpy(array) for name, array in lattice.inputs().items()}


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__, Precision.FP32).parse_args(arguments)
    _, config, weights = Checkpoint.read(options.run, "tables")
    network = Network(**config)
    network.load_state_dict(weights)
    Artifacts.from_options(options).write(network, _example(), OUTPUTS, options.out / NETWORK_FILE)
    Manifest("tables", OUTPUTS, {}).write(options.out)


if __name__ == "__main__":
    main()
