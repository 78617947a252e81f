"""ONNX Runtime, set up for small networks inside someone else's program."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import ModelError

LOG_FATAL_ONLY = 4


class Network:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        # For a host that imported the runtime before us, when the environment variable came too late.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A page is too little work to share. With no pool, no thread spins, and none is missing after fork().
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The arena would keep the memory of the largest page for good, and every page has other shapes.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.log_severity_level = LOG_FATAL_ONLY
        try:
            self._session = onnxruntime.InferenceSession(
                path.read_bytes(), options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # the runtime's errors have no common base
            raise ModelError(f"{path} cannot be loaded: {error}") from error
        self.output_shapes: Mapping[str, Sequence[object]] = {
            output.name: output.shape for output in self._session.get_outputs()
        }

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        outputs: list[NDArray[np.float32]] = self._session.run(list(self.output_shapes), inputs)
        return outputs
