"""A small network says which lines begin a row, and which phrases continue the one above them."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import ModelError
from edgelayout.models import WEIGHTS
from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.runtime import Engine, Inputs, Network
from edgelayout.structure.tables.features import Features

FOLDER = WEIGHTS / "tables"


@cache
def _load(folder: Path) -> Network:
    if not folder.is_dir():
        raise ModelError(f"Table cells need the model 'tables', but it was left out: there is no {folder}.")
    Manifest.read(folder)  # checks that the network takes this release's features
    # It is too small to gain from threads or a GPU, so the caller's choice of engine does not apply.
    return Engine().load(folder / NETWORK_FILE)


def predict(features: Features) -> tuple[list[float], NDArray[np.float32]]:
    """Log odds for each line and for each phrase."""
    inputs: Inputs = {"phrases": features.phrases, "lines": features.lines, "line_of": features.line_of}
    begins, continues = _load(FOLDER)(inputs)
    return begins.tolist(), continues
