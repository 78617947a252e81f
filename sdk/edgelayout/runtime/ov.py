"""OpenVINO on the CPU, set up for networks inside someone else's program."""

import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import openvino
from numpy.typing import NDArray

from edgelayout.runtime import graph_bytes

# What the ONNX reader appends to an output's name. The tensor itself may have several names.
RESULT_SUFFIX = "/sink_port_0"

# A compiled network serves one caller at a time, and a fork in the middle of a call would leave the child waiting on
# OpenVINO's own locks. So calls, loading and forks take turns.
_turn = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release)


def read_onnx(graph: Path | bytes) -> openvino.Model:
    """OpenVINO would do the sums of ONNX Runtime's dynamic int8 in float, slower than with no int8 at all."""
    import onnx

    from edgelayout.runtime.graph import with_float_arithmetic

    return openvino.Core().read_model(
        with_float_arithmetic(onnx.load_from_string(graph_bytes(graph))).SerializeToString()
    )


class Network:
    def __init__(self, graph: Path | bytes, threads: int) -> None:
        settings = {
            "INFERENCE_PRECISION_HINT": "f32",  # the default is bf16 or fp16 where the processor has them
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": 1,
            "ENABLE_CPU_PINNING": False,  # it would tie the host's thread, and every worker process, to the first core
        }
        with _turn:
            core, ir = openvino.Core(), isinstance(graph, Path) and graph.with_suffix(".xml")
            model = core.read_model(ir) if ir and ir.is_file() else read_onnx(graph)
            self._request = core.compile_model(model, "CPU", settings).create_infer_request()
        self.output_shapes: Mapping[str, Sequence[object]] = {
            result.friendly_name.removesuffix(RESULT_SUFFIX): [
                size.get_length() if size.is_static else None for size in result.get_output_partial_shape(0)
            ]
            for result in model.get_results()
        }

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        with _turn:
            # Shared inputs are not copied, and only they have their shapes checked.
            return list(self._request.infer(dict(inputs), share_inputs=True).to_tuple())
