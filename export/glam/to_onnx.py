"""Write a training run as a model folder, which `edgelayout.analyze(..., model=FOLDER)` loads."""

import argparse
import logging
import math
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from edgelayout import _core
from edgelayout.models.glam import IMAGE_SIZE, NETWORK_FILE, RESCORER_FILE
from edgelayout.models.manifest import Manifest
from export.glam.checkpoint import load_network
from export.glam.network import Inference
from export.glam.rescorer import load_rescorer

# The oldest ONNX Runtime that the package accepts reads these.
OPSET, IR_VERSION = 18, 9
EXAMPLE_NODES = 7
# For a smaller matrix, converting its input takes longer than int8 saves.
LEAST_QUANTISED = 10_000


def _example(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.zeros(EXAMPLE_NODES, *shape, dtype=dtype)


def _export(module: nn.Module, example: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    shapes = {name: None if name == "image" else {0: torch.export.Dim.DYNAMIC} for name in example}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        traced = torch.export.export(module.eval(), (), example, dynamic_shapes=shapes)
        program = torch.onnx.export(
            traced, input_names=list(example), output_names=outputs, opset_version=OPSET, verbose=False
        )
    assert program is not None
    model = program.model_proto
    model.ir_version = IR_VERSION
    # The exporter records stack traces, with the paths of the machine that it ran on.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    onnx.save(model, path)


def _quantise(path: Path) -> None:
    """The large matrices in int8. They keep to 7 bits, or processors without VNNI would overflow."""
    model = onnx.load(path)
    sizes = {weights.name: math.prod(weights.dims) for weights in model.graph.initializer}
    large = [n.name for n in model.graph.node if n.op_type == "Gemm" and sizes.get(n.input[1], 0) > LEAST_QUANTISED]
    del model.graph.value_info[:]  # the quantiser transposes weights, and would trip over their recorded shapes
    # It turns each Gemm into a MatMul of this name first.
    names = [f"{name}_MatMul" for name in large]
    quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_quantize=names)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="folder of a training run")
    parser.add_argument("out", type=Path, help="model folder to write")
    parser.add_argument("--rescorer", type=Path, help="folder that holds a trained second stage")
    parser.add_argument("--fp32", action="store_true", help="do not quantise")
    options = parser.parse_args(arguments)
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
    _export(Inference(network), example, ["classes", "links", "margins", "extents"], options.out / NETWORK_FILE)
    if not options.fp32:
        _quantise(options.out / NETWORK_FILE)
    if options.rescorer:
        example = {"labels": _example(dtype=torch.int64), "evidence": _example(_core.EVIDENCES)}
        rescorer = load_rescorer(options.rescorer, len(labels))
        _export(rescorer, example, ["scores"], options.out / RESCORER_FILE)
    Manifest("glam", labels, {"rescorer": bool(options.rescorer), "visual": visual}).write(options.out)


if __name__ == "__main__":
    main()
