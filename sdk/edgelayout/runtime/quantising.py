"""Rewriting someone else's fp32 ONNX graph for int8 arithmetic, as it loads and without sample inputs.

A convolution of 1 by 1 is a product of matrices once the channels come last. ONNX Runtime does that in int8 in about
a third of the time, scaling the input anew on each call.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from edgelayout.runtime.graph import set_nodes

# Processors without VNNI would overflow on weights of 8 bits.
LARGEST_WEIGHT = 63
# A smaller layer gains less than it costs to move the channels.
LEAST_WEIGHTS = 96 * 96
# A linear layer as large as this names the characters. The others are in attention, which int8 would blur.
LEAST_LINEAR_WEIGHTS = 1_000_000
ELEMENTWISE = frozenset({"Add", "Div", "Erf", "Mul"})
POOLS = frozenset({"GlobalAveragePool", "ReduceMean"})
LAST = ".channels_last"  # ends the name of a tensor's twin


def with_int8_arithmetic(model: onnx.ModelProto) -> onnx.ModelProto:
    """For a convolutional network over images. Inputs and outputs stay as they are."""
    set_nodes(model.graph, _Rewriter(model.graph).rewritten())
    return model


def _without_identities(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    outputs, same = {output.name for output in graph.output}, dict[str, str]()
    for node in graph.node:
        node.input[:] = [same.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            same[node.output[0]] = node.input[0]
        else:
            yield node


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self._graph = graph
        self._constants = {tensor.name: tensor for tensor in graph.initializer}
        self._nodes: list[onnx.NodeProto] = []
        self._made_last: set[str] = set()  # tensors that are computed with their channels last
        self._moved: set[str] = set()  # tensors that exist in both orders

    def rewritten(self) -> list[onnx.NodeProto]:
        pooled = set[str]()  # one value for each channel, which is too little work to gain from int8
        for node in _without_identities(self._graph):
            kind, output = node.op_type, node.output[0]
            if kind in POOLS or (kind != "Mul" and pooled.intersection(node.input)):
                pooled.add(output)
            weights = self._constants.get(node.input[1]) if kind in ("Conv", "MatMul") else None
            if weights and kind == "MatMul" and np.prod(weights.dims) >= LEAST_LINEAR_WEIGHTS:
                self._multiply(node.input[0], numpy_helper.to_array(weights), output)
            elif weights and kind == "Conv" and output not in pooled and _is_large_pointwise(node, weights):
                self._multiply(self._last(node.input[0]), numpy_helper.to_array(weights)[:, :, 0, 0].T, output + LAST)
                self._made_last.add(output)
            elif kind in ELEMENTWISE and self._made_last.intersection(node.input):
                self._add(kind, [*map(self._last, node.input)], output + LAST)
                self._made_last.add(output)
            else:
                for name in sorted(self._made_last.intersection(node.input) - self._moved):
                    self._add("Transpose", [name + LAST], name, perm=[0, 3, 1, 2])
                    self._moved.add(name)
                self._nodes.append(node)
        return self._nodes

    def _last(self, name: str) -> str:
        """The name of the tensor with its channels last. A constant is a number, or has one for each channel."""
        if name in self._constants and len(self._constants[name].dims) < 2:
            return name
        if name not in self._made_last and name not in self._moved:
            self._moved.add(name)
            if name in self._constants:
                return self._constant(name + LAST, numpy_helper.to_array(self._constants[name]).ravel())
            self._add("Transpose", [name], name + LAST, perm=[0, 2, 3, 1])
        return name + LAST

    def _multiply(self, rows: str, weights: NDArray[np.float32], output: str) -> None:
        """In the form that ONNX Runtime fuses into one step, and that `with_float_arithmetic` knows."""
        steps = np.maximum(np.abs(weights).max(axis=0), 1e-12) / np.float32(LARGEST_WEIGHT)
        values, scale, offset, sums, floats, scales = (
            f"{output}.{part}" for part in ("values", "scale", "offset", "sums", "floats", "scales")
        )
        rounded = self._constant(f"{output}.weights", np.rint(weights / steps).astype(np.int8))
        self._add("DynamicQuantizeLinear", [rows], values, scale, offset)
        self._add("MatMulInteger", [values, rounded, offset], sums)
        self._add("Cast", [sums], floats, to=onnx.TensorProto.FLOAT)
        self._add("Mul", [scale, self._constant(f"{output}.steps", steps)], scales)
        self._add("Mul", [floats, scales], output)

    def _add(self, kind: str, inputs: list[str], *outputs: str, **attributes: Any) -> None:
        self._nodes.append(helper.make_node(kind, inputs, outputs, **attributes))

    def _constant(self, name: str, values: NDArray[Any]) -> str:
        self._graph.initializer.append(numpy_helper.from_array(values, name))
        return name


def _is_large_pointwise(node: onnx.NodeProto, weights: onnx.TensorProto) -> bool:
    settings = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
    is_plain = set(settings.get("strides", [1])) == {settings.get("group", 1)} == {1} and not any(
        settings.get("pads", [])
    )
    return (
        is_plain
        and len(node.input) == 2
        and weights.dims[2:] == [1, 1]
        and np.prod(weights.dims).item() >= LEAST_WEIGHTS
    )
