"""GLAM at fixed sizes. Its attention would look at the padding too, so its graph is told which nodes to look at."""

import numpy as np

from edgelayout.runtime import Forward, Inputs, Outputs
from edgelayout.runtime.sizes import fixed_size, with_zeros

# Attention looks at no more than this many nodes, evenly spread, which keeps it linear on very dense pages.
MAX_KEYS = 256
MASKED = -1e4  # added to the attention score of padding


def with_keys_as_inputs(graph: bytes) -> bytes:
    """The graph counts off its keys by itself. Now it takes them as `keys`, and a `mask` to add to their scores."""
    import onnx
    from onnx import helper

    from edgelayout.runtime.graph import set_nodes

    model = onnx.load_from_string(graph)
    outputs, nodes = {output.name for output in model.graph.output}, []
    constants = {tensor.name for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "Range" and node.input[2] not in constants:  # its step depends on the number of nodes
            node = helper.make_node("Identity", ["keys"], node.output)
        elif node.op_type == "Softmax" and node.output[0] not in outputs:
            masked = f"{node.input[0]}.masked"
            nodes.append(helper.make_node("Add", [node.input[0], "mask"], [masked]))
            node.input[0] = masked
        nodes.append(node)
    set_nodes(model.graph, nodes)
    for name, kind in ("keys", onnx.TensorProto.INT64), ("mask", onnx.TensorProto.FLOAT):
        model.graph.input.append(helper.make_tensor_value_info(name, kind, ["keys"]))
    serialised: bytes = model.SerializeToString()
    return serialised


def padded(network: Forward) -> Forward:
    """`network` has been loaded `with_keys_as_inputs`. No node has a padded one as its neighbour."""

    def forward(inputs: Inputs) -> Outputs:
        count = len(inputs["nodes"])
        size, keys = fixed_size(count, least_step=16), np.arange(0, count, -(-count // MAX_KEYS), dtype=np.int64)
        mask = np.full(min(size, MAX_KEYS), MASKED, np.float32)
        mask[: len(keys)] = 0
        filled = {name: values if name == "image" else with_zeros(values, size) for name, values in inputs.items()}
        return [answer[:count] for answer in network(filled | {"keys": with_zeros(keys, len(mask)), "mask": mask})]

    return forward
