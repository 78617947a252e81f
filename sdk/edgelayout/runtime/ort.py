"""ONNX Runtime on the CPU, set up for networks inside someone else's program."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from edgelayout.runtime import graph_bytes

LOG_FATAL_ONLY = 4
# Keeping a call's memory for the next saves a third of I-VILA's time. After inputs larger than an ordinary page's, it
# is given back, or the host would hold the memory of its largest page for good.
MOST_ORDINARY_BYTES = 1_000_000
GIVE_BACK = onnxruntime.RunOptions()
GIVE_BACK.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")


def session_options() -> onnxruntime.SessionOptions:
    """Every session starts from these, so that none is made with telemetry on."""
    # Some Windows builds ignore the environment variable, and it comes too late for a host that imported the runtime.
    onnxruntime.disable_telemetry_events()
    return onnxruntime.SessionOptions()


class Network:
    def __init__(self, graph: Path | bytes, threads: int) -> None:
        self._open(graph_bytes(graph), threads, ("CPUExecutionProvider", {}))

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        options = GIVE_BACK if sum(array.nbytes for array in inputs.values()) > MOST_ORDINARY_BYTES else None
        outputs: list[NDArray[np.float32]] = self._session.run(list(self.output_shapes), inputs, options)
        return outputs

    def _open(self, graph: bytes, threads: int, provider: tuple[str, Mapping[str, str]]) -> None:
        options = session_options()
        # The caller's thread is one of these, so with one there is no pool.
        options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
        # By default the pool's threads spin while they wait for work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # it would keep a plan for each shape, and every page has other shapes
        options.log_severity_level = LOG_FATAL_ONLY
        self._session = onnxruntime.InferenceSession(graph, options, providers=[provider], enable_fallback=False)
        self._session._model_bytes = None  # a second copy of the weights, which only a change of providers would need
        self.output_shapes: Mapping[str, Sequence[object]] = {
            output.name: output.shape for output in self._session.get_outputs()
        }
