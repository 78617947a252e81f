"""The inputs of the structure network, which csrc/structure/ computes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.results import Label, UprightPage

LABELS = tuple(Label)
_LABEL_NUMBERS: dict[str, int] = {label: number for number, label in enumerate(LABELS)}


class Features(NamedTuple):
    """One row for each region, in reading order. The names are those of the network's inputs."""

    labels: NDArray[np.float32]  # the page model's label, and that times its score
    values: NDArray[np.float32]
    characters: NDArray[np.int64]
    words: NDArray[np.int64]
    earlier: NDArray[np.int64]  # the row that this one may continue, or its own
    seams: NDArray[np.float32]  # how the two lie to each other


def features_of(pages: Sequence[UprightPage]) -> Features:
    """The pages must have a region between them."""
    return Features(**_core.structure_features(pages, _LABEL_NUMBERS))
