"""Running an exported network."""

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import EdgeLayoutError, MissingExtraError, ModelError

# Both runtimes report telemetry unless these are set before they load. This runs on `import edgelayout`, so that it
# also comes before an import of a runtime by the host.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"

RUNTIMES = ("onnxruntime", "openvino")
DEVICES = ("cpu", "cuda")
# A network in a smaller file, such as GLAM, is done with a page in about the time that it takes to wake other threads.
LEAST_SHARED_BYTES = 2_000_000

Inputs = Mapping[str, NDArray[Any]]
Outputs = Sequence[NDArray[np.float32]]
Rewrite = Callable[[bytes], bytes]  # of an ONNX graph, before it is loaded
Forward = Callable[[Inputs], Outputs]  # a network, or PyTorch in its place


def graph_bytes(graph: Path | bytes) -> bytes:
    return graph if isinstance(graph, bytes) else graph.read_bytes()


class Network(Protocol):
    output_shapes: Mapping[str, Sequence[object]]  # by name, in the order of the answers

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]: ...


class Engine(NamedTuple):
    """Where and how networks run."""

    runtime: str = "onnxruntime"
    device: str = "cpu"
    threads: int = 1  # at most this many work on one call of a network

    def on_cpu(self) -> "Engine":
        return self._replace(device="cpu")

    @property
    def wants_fixed_sizes(self) -> bool:
        """Whether each new size of input costs time and memory. `runtime/sizes.py` has the remedy."""
        return self.runtime == "openvino"

    def check(self) -> None:
        for kind, name, known in ("runtime", self.runtime, RUNTIMES), ("device", self.device, DEVICES):
            if name not in known:
                raise ModelError(f"There is no {kind} {name!r}. Use {' or '.join(map(repr, known))}.")
        if self.device == "cuda" and self.runtime != "onnxruntime":
            raise ModelError(f"The device 'cuda' is not available on {self.runtime!r}. Use runtime='onnxruntime'.")
        if not isinstance(self.threads, int | np.integer) or self.threads < 1:
            raise ValueError(f"threads must be a whole number from 1, not {self.threads!r}.")

    def load(self, path: Path, rewrite: Rewrite | None = None) -> Network:
        """`path` is an ONNX file in a model folder. Threads may share the network, and forked processes inherit it."""
        self.check()
        return _Loaded(self, path, rewrite)


class _Loaded:
    """A runtime's network, with errors of ours, and with threads of its own in each process."""

    def __init__(self, engine: Engine, path: Path, rewrite: Rewrite | None) -> None:
        self._engine, self._path, self._rewrite = engine, path, rewrite
        self._network = self._open()
        self._inherited = False
        self.output_shapes = self._network.output_shapes
        _loaded.add(self)

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        if self._inherited:
            if self._engine.device == "cuda":
                raise ModelError("CUDA does not survive a fork. Start worker processes with the 'spawn' method.")
            self._network, self._inherited = self._open(), False
        try:
            return self._network(inputs)
        except Exception as error:  # the runtimes' errors have no common base
            raise ModelError(f"{self._path} failed to run: {error}") from error

    def after_fork(self) -> None:
        """The runtime's threads are gone, and freeing the network would wait for them for ever, so it is leaked."""
        if self._engine != Engine():
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._network))
            self._inherited = True

    def _open(self) -> Network:
        runtime, device, threads = self._engine
        try:
            threads = min(int(threads), os.cpu_count() or 1) if self._path.stat().st_size >= LEAST_SHARED_BYTES else 1
            graph = self._rewrite(self._path.read_bytes()) if self._rewrite else self._path
            if runtime == "openvino":
                from edgelayout.runtime import ov

                return ov.Network(graph, threads)
            if device == "cuda":
                from edgelayout.runtime import cuda

                return cuda.Network(graph, threads)
            from edgelayout.runtime import ort

            return ort.Network(graph, threads)
        except EdgeLayoutError:
            raise
        except Exception as error:
            if isinstance(error, ModuleNotFoundError) and error.name in ("openvino", "onnx"):
                extra = "cuda" if device == "cuda" else runtime
                raise MissingExtraError(
                    f"Running on {extra!r} needs {error.name}. Install edgelayout[{extra}]."
                ) from error
            raise ModelError(f"{self._path} cannot be loaded: {error}") from error


def _after_fork() -> None:
    for network in _loaded:
        network.after_fork()


_loaded: WeakSet[_Loaded] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
