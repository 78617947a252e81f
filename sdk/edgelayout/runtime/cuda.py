"""ONNX Runtime on an NVIDIA GPU, in fp16."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from edgelayout.errors import ModelError
from edgelayout.runtime import graph_bytes, ort

PROVIDER = "CUDAExecutionProvider"
# cudnn_conv_algo_search is left at its default: without TF32, HEURISTIC prints errors before it finds a plan.
SETTINGS = {
    "cudnn_conv_use_max_workspace": "0",  # the search for algorithms could otherwise take gigabytes
    "use_tf32": "0",  # it is no finer than fp16, and what stays in fp32 does so for a reason
}
NOT_STARTED = (
    "The device 'cuda' is not available: ONNX Runtime could not start it. It needs an NVIDIA GPU with its driver, and "
    "`pip install 'onnxruntime-gpu[cuda,cudnn]'`. Otherwise use device='cpu'."
)


class Network(ort.Network):
    def __init__(self, graph: Path | bytes, threads: int) -> None:
        if PROVIDER not in onnxruntime.get_available_providers():
            raise ModelError(
                "The device 'cuda' is not available: this ONNX Runtime has no CUDA support. Use device='cpu', or run "
                "`pip uninstall onnxruntime onnxruntime-gpu` and then `pip install 'onnxruntime-gpu[cuda,cudnn]'`."
            )
        import onnx

        from edgelayout.runtime.half import in_half_precision

        onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installed
        graph = in_half_precision(onnx.load_from_string(graph_bytes(graph))).SerializeToString()
        try:
            self._open(graph, threads, (PROVIDER, SETTINGS))
        except RuntimeError as error:  # from the provider, when it finds no GPU; faults in a graph have other types
            raise ModelError(NOT_STARTED) from error
        # ONNX Runtime takes the CPU, with no more than a warning, if the provider's libraries do not load.
        if PROVIDER not in self._session.get_providers():
            raise ModelError(NOT_STARTED)
        self._turn = threading.Lock()

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        # One batch at a time, so that the memory on the GPU does not grow with the host's threads.
        with self._turn:
            return super().__call__(inputs)
