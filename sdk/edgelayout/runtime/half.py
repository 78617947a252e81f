"""Deriving a graph for the GPU from an int8 one, so that the weights are shipped once.

The layers with int8 weights run in fp16, which is finer than what they were checked in, and so do the plain steps
between them. All else stays in fp32: the layers that the export left in float, normalisation, softmax, whatever mixes
with a mask or a coordinate, and everything after the last int8 layer, such as the decoding of boxes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from edgelayout.runtime.graph import set_nodes, with_float_arithmetic

Constants = dict[str, NDArray[Any]]

LAYERS = frozenset({"Conv", "ConvTranspose", "Gemm", "MatMul"})
# Steps that are safe in fp16. All inputs of the first kind are numbers to work on; of the second, only the first input.
COMBINING = frozenset({"Add", "Clip", "Concat", "Div", "MatMul", "Mul", "Sub"})
PASSING = frozenset(
    "Erf Expand Flatten Gather HardSigmoid HardSwish Identity MaxPool Relu Reshape Resize Sigmoid Slice Split Squeeze "
    "Tanh Transpose Unsqueeze".split()
)
# Biases and ranges of activations lie below this. A larger constant is a mask or a coordinate, and needs fp32.
LARGEST_CONSTANT = 256


def in_half_precision(model: onnx.ModelProto) -> onnx.ModelProto:
    """Inputs and outputs keep their types."""
    graph = with_float_arithmetic(model).graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes, weights = _restore_weights(graph.node, constants)
    nodes = _halve(_clip_activations(nodes, constants), constants, weights)
    graph.ClearField("initializer")
    set_nodes(graph, nodes)
    used = {name for node in graph.node for name in node.input}
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in constants.items() if name in used)
    return model


def _restore_weights(nodes: Sequence[onnx.NodeProto], constants: Constants) -> tuple[list[onnx.NodeProto], set[str]]:
    """Add the quantised weights to `constants` as floats. Returns the other nodes, and the names of those weights."""
    rest, weights = [], set()
    for node in nodes:
        if node.op_type in ("Cast", "Mul", "DequantizeLinear") and all(name in constants for name in node.input):
            values, *others = (constants[name] for name in node.input)
            if node.op_type == "DequantizeLinear":
                shape = np.ones(values.ndim, int)
                if others[0].size > 1:
                    shape[next((a.i for a in node.attribute if a.name == "axis"), 1)] = -1
                offset = others[1].reshape(shape) if others[1:] else 0
                constants[node.output[0]] = (values.astype(np.float32) - offset) * others[0].reshape(shape)
            elif node.op_type == "Cast" and values.dtype == np.int8 and node.attribute[0].i == onnx.TensorProto.FLOAT:
                constants[node.output[0]] = values
            elif node.op_type == "Mul" and node.input[0] in weights:
                constants[node.output[0]] = values * others[0]
            if node.output[0] in constants:
                constants[node.output[0]] = constants[node.output[0]].astype(np.float32)
                weights.add(node.output[0])
                continue
        rest.append(node)
    return rest, weights


def _clip_activations(nodes: Sequence[onnx.NodeProto], constants: Constants) -> list[onnx.NodeProto]:
    """A quantised activation is no longer rounded, but keeps its range, into which the export has folded its ReLU."""
    quantisers = {node.output[0]: node for node in nodes if node.op_type == "QuantizeLinear"}
    clipped = []
    for node in nodes:
        if node.op_type == "DequantizeLinear" and node.input[0] in quantisers:
            scale, offset = constants[node.input[1]], constants[node.input[2]]
            ends = {f"{node.output[0]}.{end}": getattr(np.iinfo(offset.dtype), end) for end in ("min", "max")}
            constants |= {
                name: np.array((end - offset.item()) * scale.item(), np.float32) for name, end in ends.items()
            }
            node = helper.make_node("Clip", [quantisers[node.input[0]].input[0], *ends], node.output, node.name)
        if node.op_type != "QuantizeLinear":
            clipped.append(node)
    return clipped


def _halve(nodes: Sequence[onnx.NodeProto], constants: Constants, weights: set[str]) -> list[onnx.NodeProto]:
    """Each tensor keeps its name for fp32, and may get a twin in fp16. The caller drops the casts that go unused."""

    def is_layer(node: onnx.NodeProto) -> bool:
        return node.op_type in LAYERS and node.input[1] in weights

    def operands(node: onnx.NodeProto) -> list[str]:
        return list(filter(None, node.input[:1] if node.op_type in PASSING else node.input))

    def is_safe(node: onnx.NodeProto) -> bool:
        names = operands(node)
        if (
            node.op_type not in COMBINING | PASSING
            or made_half.isdisjoint(names)
            or before_layer.isdisjoint(node.output)
        ):
            return False
        if node.op_type == "MatMul":  # attention's products, but no layer that was left in float
            return constants.keys().isdisjoint(names)
        if node.op_type == "Mul" and names[0] == names[1]:  # a square overflows from 256
            return False
        return all(
            name in made_half or (name in constants and np.abs(constants[name]).max(initial=0) < LARGEST_CONSTANT)
            for name in names
        )

    before_layer: set[str] = set()
    for node in reversed(nodes):
        if is_layer(node) or not before_layer.isdisjoint(node.output):
            before_layer.update(node.input)

    halved: list[onnx.NodeProto] = []
    made_half: set[str] = set()
    twins: dict[str, str] = {}

    def twin(name: str) -> str:
        if name not in twins:
            twins[name] = f"{name}.fp16"
            if name in constants:
                constants[twins[name]] = constants[name].astype(np.float16)
            else:
                halved.append(_cast(name, twins[name], onnx.TensorProto.FLOAT16))
        return twins[name]

    for node in nodes:
        casts = []
        if is_layer(node) or is_safe(node):
            numbers = operands(node)
            node.input[:] = [twin(name) if name in numbers else name for name in node.input]
            outputs = node.output[:1] if node.op_type == "MaxPool" else node.output[:]  # its second holds indices
            made_half.update(outputs)
            for at, name in enumerate(outputs):
                node.output[at] = twins[name] = f"{name}.fp16"
                casts.append(_cast(twins[name], name, onnx.TensorProto.FLOAT))
        elif node.op_type == "Shape":
            node.input[0] = twins.get(node.input[0], node.input[0])
        halved += [node, *casts]
    return halved


def _cast(source: str, target: str, kind: int) -> onnx.NodeProto:
    return helper.make_node("Cast", [source], [target], f"{target}.cast", to=kind)
