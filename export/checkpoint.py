"""The weights of a finished run: all that fine-tuning and export need, in one format for every network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from edgelayout.models.manifest import FEATURE_VERSIONS
from edgelayout.runtime import Forward, Inputs, Outputs

CHECKPOINT_FILE = "checkpoint.pt"
VERSIONS = FEATURE_VERSIONS | {"rescorer": FEATURE_VERSIONS["glam"]}  # of the features that each network takes


class Checkpoint(NamedTuple):
    architecture: str  # a key of VERSIONS
    config: Mapping[str, Any]  # what builds the network
    weights: Mapping[str, Tensor]

    def write(self, run: Path) -> None:
        """Matrices are kept in fp16, which halves the file and is finer than the int8 that is shipped."""
        weights = {name: (t.half() if t.ndim > 1 else t).cpu().contiguous() for name, t in self.weights.items()}
        versions = {"architecture": self.architecture, "feature_version": VERSIONS[self.architecture]}
        save({"config": self.config, "weights": weights, **versions}, run / CHECKPOINT_FILE)

    @classmethod
    def read(cls, run: Path, architecture: str) -> "Checkpoint":
        if not (run / CHECKPOINT_FILE).is_file():
            raise SystemExit(f"{run} is not a finished training run: it has no {CHECKPOINT_FILE}.")
        state = torch.load(run / CHECKPOINT_FILE)
        if "architecture" not in state:  # as in the runs of release 0.2, where GLAM's call their weights "average"
            older = {"architecture": "glam", "weights": state["average"]} if "average" in state else {}
            state = {"architecture": "vgt", "feature_version": 1} | state | older
        if state["architecture"] != architecture:
            raise SystemExit(f"{run} is a run of {state['architecture']!r}, not of {architecture!r}.")
        if state["feature_version"] != VERSIONS[architecture]:
            raise SystemExit(f"{run} was trained on other features than this release computes.")
        return cls(architecture, state["config"], state["weights"])


def save(state: Mapping[str, Any], path: Path) -> None:
    """A run that is killed while it writes keeps its last file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def as_forward(module: nn.Module) -> Forward:
    """PyTorch in the place of the runtime, so that the SDK can run a network that has not been exported."""
    device = next(module.parameters()).device

    @torch.inference_mode()
    def run(inputs: Inputs) -> Outputs:
        outputs = module.eval()(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
        return [output.cpu().numpy() for output in ([outputs] if isinstance(outputs, Tensor) else outputs)]

    return run
