"""VGT's boxes as a second opinion on each of GLAM's answers about a node or an edge."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.models.candidates import Nodes
from edgelayout.models.vgt.snap import DRAWN, Detections, nodes_inside
from edgelayout.runtime import Outputs

# The two opinions are multiplied, VGT's raised to this power where it is sure of a box.
VGT_WEIGHT = 0.5
# Neither model is taken to be surer than this. VGT's opinion rests on a few boxes, so it is often 0 or 1.
GLAM_DOUBT, VGT_DOUBT = 1e-4, 0.02
TINY = 1e-6  # keeps a division by no weight at all finite


def product(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """`a @ b` without BLAS, whose threads would spin on a dense page and can hang a fork."""
    return np.asarray(np.einsum("ij,jk->ik", a, b))


def _odds(chances: NDArray[np.float32], doubt: float) -> NDArray[np.float32]:
    return np.asarray((chances + doubt) / (1 - chances + doubt))


def fuse(
    prediction: Outputs,
    neighbours: NDArray[np.int64],
    nodes: Nodes,
    found: Detections,
    kinds: Sequence[_core.LabelKind],
) -> Outputs:
    classes, links, *sides = prediction
    if not (len(nodes.boxes) and len(found.boxes)):
        return prediction
    is_text, totals = nodes.glyphs > 0, found.chances.sum(1)
    is_drawn = np.array([kind in DRAWN for kind in kinds])[found.chances.argmax(1)]
    inside = nodes_inside(nodes, found.boxes) & (is_text | is_drawn[:, None])
    scores = inside * totals.clip(max=1)[:, None]
    weights, sureness = scores**2, scores.max(0)
    weight = weights.sum(0)

    # Text is in some region whatever VGT says, but a shape in no box is in none.
    in_region = np.where(is_text, 1, sureness)[:, None]
    votes = product(weights.T, found.chances / totals[:, None]) / (weight[:, None] + TINY)
    votes = np.hstack([votes * in_region, 1 - in_region])
    power = VGT_WEIGHT * np.where(is_text, np.sqrt(sureness), 1)[:, None]
    classes = (classes + GLAM_DOUBT) ** (1 - power) * (votes + VGT_DOUBT / 4) ** power

    # Of the boxes that hold either end of an edge, the part that holds both.
    both = np.stack([(weights * inside[:, others]).sum(0) for others in neighbours.T], 1)
    same = (both / (weight[:, None] + weight[neighbours] - both + TINY)).clip(max=1)
    power = VGT_WEIGHT * np.maximum(sureness[:, None], sureness[neighbours])
    odds = _odds(links, GLAM_DOUBT) ** (1 - power) * _odds(same, VGT_DOUBT) ** power
    return [classes / classes.sum(1, keepdims=True), odds / (1 + odds), *sides]
