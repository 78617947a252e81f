"""Rewriting an ONNX graph whose int8 arithmetic suits ONNX Runtime's CPU kernels, for where it does not suit."""

from collections.abc import Iterable, Iterator

import onnx
from onnx import helper


def with_float_arithmetic(model: onnx.ModelProto) -> onnx.ModelProto:
    """Give each dynamically quantised linear layer its float input, and its int8 weights by way of `to_float`.

    Such a layer is `Cast(MatMulInteger(x, weights)) * (x's scale * the weights' scale)`, where x and its scale come
    from a DynamicQuantizeLinear. Its weights are symmetric, so they have no offset.
    """
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}
    constants = {tensor.name for tensor in graph.initializer}

    def maker(name: str, kind: str) -> onnx.NodeProto | None:
        return makers[name] if name in makers and makers[name].op_type == kind else None

    nodes: dict[str, onnx.NodeProto] = {}  # by first output, since layers may share their weights
    for node in graph.node:
        replacement = [node]
        if (
            node.op_type == "Mul"
            and (cast := maker(node.input[0], "Cast"))
            and (scales := maker(node.input[1], "Mul"))
            and (product := maker(cast.input[0], "MatMulInteger"))
            and (quantiser := maker(product.input[0], "DynamicQuantizeLinear"))
            and constants.issuperset([product.input[1], scales.input[1]])
        ):
            weights = f"{product.input[1]}.float"
            replacement = [
                *to_float(product.input[1], scales.input[1], weights),
                helper.make_node("MatMul", [quantiser.input[0], weights], node.output, product.name),
            ]
        nodes |= {new.output[0]: new for new in replacement}
    set_nodes(graph, nodes.values())
    return model


def to_float(values: str, scale: str, output: str) -> list[onnx.NodeProto]:
    """int8 weights as floats. ONNX Runtime folds these two nodes on loading, but would run a DequantizeLinear on
    every call. OpenVINO keeps the weights in int8, and quantises the layer's input to match if the processor has VNNI.
    """
    unscaled = f"{output}.unscaled"
    return [
        helper.make_node("Cast", [values], [unscaled], unscaled, to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [unscaled, scale], [output], f"{output}.scaled"),
    ]


def set_nodes(graph: onnx.GraphProto, nodes: Iterable[onnx.NodeProto]) -> None:
    """Replace the graph's nodes, and drop the nodes and constants that no output depends on."""
    needed = {output.name for output in graph.output}
    kept = []
    for node in reversed(list(nodes)):
        if not needed.isdisjoint(node.output):
            kept.append(node)
            needed.update(_reads(node))
    graph.ClearField("node")
    graph.node.extend(reversed(kept))
    for at in reversed(range(len(graph.initializer))):
        if graph.initializer[at].name not in needed:
            del graph.initializer[at]
    graph.ClearField("value_info")


def _reads(node: onnx.NodeProto) -> Iterator[str]:
    """Its inputs, and those of the nodes in its branches."""
    yield from filter(None, node.input)
    for attribute in node.attribute:
        for inner in attribute.g.node:
            yield from _reads(inner)
