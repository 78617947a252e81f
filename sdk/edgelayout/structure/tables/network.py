"""A small network says which lines begin a row, and which phrases continue the one above them."""

import numpy as np
from numpy.typing import NDArray

from edgelayout.models import WEIGHTS, load_helper
from edgelayout.runtime import Inputs
from edgelayout.structure.tables.features import Features

FOLDER = WEIGHTS / "tables"


def predict(features: Features) -> tuple[list[float], NDArray[np.float32]]:
    """Log odds for each line and for each phrase."""
    inputs: Inputs = {"phrases": features.phrases, "lines": features.lines, "line_of": features.line_of}
    begins, continues = load_helper(FOLDER)(inputs)
    return begins.tolist(), continues
