"""Write a training run as a model folder, which `edgelayout.analyze(..., model=FOLDER)` loads."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from edgelayout import _core
from edgelayout.models.glam import IMAGE_SIZE, RESCORER_FILE
from edgelayout.models.manifest import NETWORK_FILE, Manifest
from export.artifacts import Artifacts
from export.models.glam.checkpoint import load_network
from export.models.glam.network import Inference
from export.models.glam.rescorer import Rescorer

EXAMPLE_NODES = 7
OUTPUTS = "classes", "links", "margins", "extents"
# Looking a word up in int8 takes longer than in float.
KEPT_FLOAT = ("network.vocabulary",)


def _example(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.zeros(EXAMPLE_NODES, *shape, dtype=dtype)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = Artifacts.make_parser(__doc__)
    parser.add_argument("--rescorer", type=Path, help="a run of export.models.glam.train_rescorer")
    options = parser.parse_args(arguments)
    write = Artifacts.from_options(options).write
    network = load_network(options.run)
    labels, visual = network.config.labels, bool(network.config.visual)
    rescorer = options.rescorer and Rescorer.load(options.rescorer)
    if rescorer and rescorer.labels != labels:
        parser.error(f"{options.rescorer} was trained on other labels than {options.run}")
    example = {
        "nodes": _example(_core.NODE_FEATURES),
        "edges": _example(_core.SLOTS, _core.EDGE_FEATURES),
        "neighbours": _example(_core.SLOTS, dtype=torch.int64),
        "tokens": _example(_core.TOKENS, dtype=torch.int64),
    }
    by_node = dict.fromkeys([*example, "boxes"], (0,))
    if visual:
        example |= {"boxes": _example(4), "image": torch.zeros(1, *IMAGE_SIZE, dtype=torch.uint8)}
    write(Inference(network), example, OUTPUTS, options.out / NETWORK_FILE, dynamic=by_node, keep_float=KEPT_FLOAT)
    if rescorer:
        example = {"labels": _example(dtype=torch.int64), "evidence": _example(_core.EVIDENCES)}
        write(rescorer, example, ["scores"], options.out / RESCORER_FILE)
    Manifest("glam", labels, {"rescorer": bool(options.rescorer), "visual": visual}).write(options.out)


if __name__ == "__main__":
    main()
