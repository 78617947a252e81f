"""Turning the weights and arithmetic of an ONNX graph into int8. Each step leaves the nodes named in `spared` alone.

Where the arithmetic is int8, weights keep to 7 bits (`reduce_range`): processors without VNNI add pairs of products in
16 bits, which 8-bit weights overflow.
"""

import logging
import math
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic, quantize_static

from edgelayout.runtime.graph import set_nodes, to_float

Inputs = Mapping[str, NDArray[Any]]

# For a smaller matrix, converting its input takes longer than int8 saves, and its bytes do not count.
LEAST_QUANTISED = 10_000
# Between convolutions these run in int8 too, or the maps would be converted to float and back around each.
GLUE = frozenset({"Add", "Clip", "Concat", "MaxPool", "Relu", "Resize"})
INT8_MAX = 127


class _Reader(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, inputs: Iterable[Inputs]) -> None:
        self._inputs = iter(inputs)

    def get_next(self) -> Inputs | None:
        return next(self._inputs, None)


def convolutions(model: onnx.ModelProto, calibration: Iterable[Inputs], spared: Collection[str]) -> onnx.ModelProto:
    """Static quantisation, as QuantizeLinear and DequantizeLinear pairs that both runtimes fuse."""
    constants = {tensor.name for tensor in model.graph.initializer}
    chosen: list[onnx.NodeProto] = []
    maps: set[str] = set()
    for node in model.graph.node:
        operands = node.input if node.op_type in ("Add", "Concat") else node.input[:1]
        is_glue = node.op_type in GLUE and maps.issuperset(operands)
        if node.name not in spared and (is_glue or (node.op_type == "Conv" and node.input[1] in constants)):
            chosen.append(node)
            maps.update(node.output)
    if not chosen:
        return model
    return _through_files(
        model,
        lambda source, target: quantize_static(
            source,
            target,
            _Reader(calibration),
            op_types_to_quantize=sorted({node.op_type for node in chosen}),
            nodes_to_quantize=[node.name for node in chosen],
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
        ),
    )


def linear_layers(model: onnx.ModelProto, spared: Collection[str]) -> onnx.ModelProto:
    """Dynamic quantisation: the range of a layer's input is measured on each call."""
    large = _large(model)
    names = [
        # The quantiser first turns each Gemm into a MatMul of this name.
        f"{node.name}_MatMul" if node.op_type == "Gemm" else node.name
        for node in model.graph.node
        if node.op_type in ("Gemm", "MatMul") and node.input[1] in large and node.name not in spared
    ]
    if not names:
        return model
    del model.graph.value_info[:]  # the quantiser transposes weights, and would trip over their recorded shapes
    return _through_files(
        model,
        lambda source, target: quantize_dynamic(
            source, target, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_quantize=names
        ),
    )


def weights(model: onnx.ModelProto, spared: Collection[str]) -> None:
    """Store in int8 the large weights that are still float, with a scale for each channel. Arithmetic stays float."""
    graph, large = model.graph, _large(model)
    stored: dict[str, onnx.TensorProto] = {}
    nodes: list[onnx.NodeProto] = []
    restored: set[str] = set()
    for node in graph.node:
        slot, axis = _weight_of(node)
        if slot is None or node.input[slot] not in large or {node.name, node.name.removesuffix("_MatMul")} & {*spared}:
            nodes.append(node)
            continue
        name = f"{node.input[slot]}.{axis}"
        parts = [f"{name}.int8", f"{name}.scale"]
        if parts[0] not in stored:
            arrays = _in_int8(numpy_helper.to_array(large[node.input[slot]]), axis)
            stored |= {part: numpy_helper.from_array(array, part) for part, array in zip(parts, arrays, strict=True)}
        if node.op_type == "Gather":
            # An embedding table stays small in memory too: only the rows that are looked up become float.
            rows = [f"{node.output[0]}.int8", f"{node.output[0]}.scale"]
            nodes += [helper.make_node("Gather", [a, node.input[1]], [b], b) for a, b in zip(parts, rows, strict=True)]
            nodes += to_float(rows[0], rows[1], node.output[0])
            continue
        if name not in restored:
            restored.add(name)
            nodes += to_float(parts[0], parts[1], name)
        node.input[slot] = name
        nodes.append(node)
    graph.initializer.extend(stored.values())
    set_nodes(graph, nodes)


def _weight_of(node: onnx.NodeProto) -> tuple[int | None, int]:
    """Which of the node's inputs may be a weight, and that weight's axis of channels."""
    settings = {attribute.name: attribute.i for attribute in node.attribute}
    match node.op_type:
        case "Gather" if not settings.get("axis"):
            return 0, 0
        case "Conv":
            return 1, 0
        case "Gemm" if settings.get("transB"):
            return 1, 0
        case "Gemm" | "MatMul":
            return 1, -1
        case "ConvTranspose":
            return 1, 1
    return None, 0


def _in_int8(values: NDArray[np.float32], axis: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The weights in int8, and their scales."""
    others = tuple(other for other in range(values.ndim) if other != axis % values.ndim)
    largest = np.abs(values).max(axis=others, keepdims=True)
    scale = np.where(largest > 0, largest / INT8_MAX, 1).astype(np.float32)
    return (values / scale).round().astype(np.int8), scale


def _large(model: onnx.ModelProto) -> dict[str, onnx.TensorProto]:
    return {
        tensor.name: tensor
        for tensor in model.graph.initializer
        if tensor.data_type == onnx.TensorProto.FLOAT and math.prod(tensor.dims) > LEAST_QUANTISED
    }


def _through_files(model: onnx.ModelProto, quantiser: Callable[[Path, Path], object]) -> onnx.ModelProto:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source.onnx"), Path(folder, "target.onnx")
        onnx.save(model, source)
        # The quantisers advise a pre-processing step, on the root logger. The exporter has done that work.
        logging.disable(logging.WARNING)
        try:
            quantiser(source, target)
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(target)
