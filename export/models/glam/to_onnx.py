"""Write a training run as a model folder, which `edgelayout.analyze(..., model=FOLDER)` loads."""

import argparse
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
from export.models.glam.rescorer import load_rescorer

EXAMPLE_NODES = 7
OUTPUTS = "classes", "links", "margins", "extents"
# Looking a word up in int8 takes longer than in float.
KEPT_FLOAT = ("network.vocabulary",)


def _example(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.zeros(EXAMPLE_NODES, *shape, dtype=dtype)


def _by_node(example: dict[str, Tensor]) -> dict[str, list[int]]:
    return {name: [0] for name in example if name != "image"}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="folder of a training run")
    parser.add_argument("out", type=Path, help="model folder to write")
    parser.add_argument("--rescorer", type=Path, help="folder that holds a trained second stage")
    Artifacts.add_options(parser)
    options = parser.parse_args(arguments)
    write = Artifacts.from_options(options).write
    network = load_network(options.run)
    labels, visual = network.config.labels, bool(network.config.visual)
    options.out.mkdir(parents=True, exist_ok=True)
    example = {
        "nodes": _example(_core.NODE_FEATURES),
        "edges": _example(_core.SLOTS, _core.EDGE_FEATURES),
        "neighbours": _example(_core.SLOTS, dtype=torch.int64),
        "tokens": _example(_core.TOKENS, dtype=torch.int64),
    }
    if visual:
        example |= {"boxes": _example(4), "image": torch.zeros(1, *IMAGE_SIZE, dtype=torch.uint8)}
    path = options.out / NETWORK_FILE
    write(Inference(network), example, OUTPUTS, path, dynamic=_by_node(example), keep_float=KEPT_FLOAT)
    if options.rescorer:
        example = {"labels": _example(dtype=torch.int64), "evidence": _example(_core.EVIDENCES)}
        rescorer = load_rescorer(options.rescorer, len(labels))
        write(rescorer, example, ["scores"], options.out / RESCORER_FILE, dynamic=_by_node(example))
    Manifest("glam", labels, {"rescorer": bool(options.rescorer), "visual": visual}).write(options.out)


if __name__ == "__main__":
    main()
