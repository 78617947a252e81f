"""A few fixed sizes of input, for a runtime that compiles and keeps kernels for each size that it meets."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout.runtime import Forward, Inputs, Outputs

# So many sizes from one power of two to the next. Padding then adds about a tenth to the work.
SIZES_TO_AN_OCTAVE = 4


def fixed_size(count: int, least_step: int = 8) -> int:
    """The least fixed size that holds `count`: 8, 16, ... 64, 80, 96, 112, 128, 160, and so on."""
    step = max((1 << max(count - 1, 1).bit_length() - 1) // SIZES_TO_AN_OCTAVE, least_step)
    return -(-count // step) * step


def with_zeros(values: NDArray[Any], size: int, axis: int = 0) -> NDArray[Any]:
    """Filled up to that size. `np.pad` would take as long as a small network."""
    filled = np.zeros((*values.shape[:axis], size, *values.shape[axis + 1 :]), values.dtype)
    filled[tuple(map(slice, values.shape))] = values
    return filled


def at_fixed_sizes(network: Forward, axis: int = 0, most: int = sys.maxsize) -> Forward:
    """For a network whose inputs and answers all have their rows along `axis`, and which rows of zeros do not sway."""

    def forward(inputs: Inputs) -> Outputs:
        count = next(iter(inputs.values())).shape[axis]
        size = min(fixed_size(count), most)
        answers = network({name: with_zeros(values, size, axis) for name, values in inputs.items()})
        return [answer.take(range(count), axis) for answer in answers]

    return forward
