"""Running an exported network."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import ModelError

# Both runtimes report telemetry unless these are set before they load. This runs on `import edgelayout`, so that it
# also comes before an import of a runtime by the host.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"


class Network(Protocol):
    output_shapes: Mapping[str, Sequence[object]]  # by name, in the order of the answers

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]: ...


class Engine(NamedTuple):
    """Where and how networks run."""

    runtime: str = "onnxruntime"
    device: str = "cpu"
    threads: int = 1

    def on_cpu(self) -> "Engine":
        return self._replace(device="cpu")

    def load(self, path: Path) -> Network:
        """`path` is an ONNX file in a model folder."""
        if self.runtime != "onnxruntime":
            raise ModelError(f"The runtime {self.runtime!r} is not available. Use 'onnxruntime'.")
        if self.device != "cpu":
            raise ModelError(f"The device {self.device!r} is not available. Use 'cpu'.")
        from edgelayout.runtime import ort

        return ort.Network(path)
