"""VGT's two Numba kernels: sub-words on to a grid, and features out of boxes."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])


def _kernel(function: Function) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True)(function))
    except RuntimeError:  # Numba finds no folder that it may write to, so it compiles in each process
        return cast(Function, numba.njit(nogil=True, fastmath=True)(function))


@_kernel
def rasterise(values: NDArray[np.int32], boxes: NDArray[np.float32], rows: int, columns: int) -> NDArray[np.int32]:
    """A grid with each value in the cells whose centres its box covers, and 0 elsewhere.

    Boxes are in parts of the page. One that covers no centre takes the nearest cell, and a later box wins.
    """
    grid = np.zeros((rows, columns), np.int32)
    for i in range(len(values)):
        left, top, right, bottom = boxes[i, 0] * columns, boxes[i, 1] * rows, boxes[i, 2] * columns, boxes[i, 3] * rows
        x, y = min(max(int((left + right) / 2), 0), columns - 1), min(max(int((top + bottom) / 2), 0), rows - 1)
        x0, x1 = max(min(int(left + 0.5), x), 0), max(int(right + 0.5), x + 1)
        y0, y1 = max(min(int(top + 0.5), y), 0), max(int(bottom + 0.5), y + 1)
        grid[y0:y1, x0:x1] = values[i]
    return grid


@_kernel
def pool(features: NDArray[np.float32], xs: NDArray[np.float32], ys: NDArray[np.float32]) -> NDArray[np.float32]:
    """RoIAlign: for each box, the features at every pair of its `ys` and `xs`, which are in parts of the page.

    `features` has rows, columns and channels. It is interpolated linearly, and is 0 outside the page.
    """
    rows, columns, channels = features.shape
    pooled = np.zeros((len(xs), ys.shape[1], xs.shape[1], channels), np.float32)
    for box in range(len(xs)):
        for down in range(ys.shape[1]):
            y = ys[box, down] * rows - 0.5
            top = int(np.floor(y))
            for across in range(xs.shape[1]):
                x = xs[box, across] * columns - 0.5
                left = int(np.floor(x))
                out = pooled[box, down, across]
                for row in range(max(top, 0), min(top + 2, rows)):
                    for column in range(max(left, 0), min(left + 2, columns)):
                        weight, cell = np.float32((1 - abs(y - row)) * (1 - abs(x - column))), features[row, column]
                        for channel in range(channels):
                            out[channel] += weight * cell[channel]
    return pooled
