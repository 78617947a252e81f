"""The graphs of the built-in OCR, made faster as they load."""

import onnx
from onnx import helper

from edgelayout.runtime.graph import set_nodes
from edgelayout.runtime.quantising import with_int8_arithmetic


def quick_detector(graph: bytes) -> bytes:
    serialised: bytes = with_int8_arithmetic(onnx.load_from_string(graph)).SerializeToString()
    return serialised


def quick_recogniser(graph: bytes) -> bytes:
    """With int8 arithmetic, and for lines of any height."""
    model = onnx.load_from_string(graph)
    _free_height(model.graph)
    serialised: bytes = with_int8_arithmetic(model).SerializeToString()
    return serialised


def _free_height(graph: onnx.GraphProto) -> None:
    """Only one step expects 48 rows: it averages the three that are left of them, and each two columns."""
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "rows"
    nodes = []
    for node in graph.node:
        if node.op_type == "AveragePool":
            row = f"{node.output[0]}.row"
            nodes.append(helper.make_node("AveragePool", node.input, [row], kernel_shape=[1, 2], strides=[1, 2]))
            node = helper.make_node("ReduceMean", [row], node.output, axes=[2])
        nodes.append(node)
    set_nodes(graph, nodes)
