"""GLAM's joint loss over nodes and edges, with terms for the boxes."""

from torch import Tensor
from torch.nn import functional

from export.models.glam.network import Outputs

EDGE_WEIGHT = 4  # the paper's alpha
MARGIN_WEIGHT = 2
EXTENT_WEIGHT = 0.5


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.expand_as(values).sum().clamp(min=1)


def joint_loss(outputs: Outputs, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    # Cross-entropy on a set of labels, which is how pages that are only partly labelled take part.
    node = -outputs.classes.log_softmax(dim=1).masked_fill(~batch["allowed"], -1e4).logsumexp(dim=1)
    edge = functional.binary_cross_entropy_with_logits(outputs.links, batch["link"], reduction="none")
    margins = batch["margins"]
    margin = functional.smooth_l1_loss(outputs.margins, margins, beta=0.02, reduction="none")
    extent = functional.smooth_l1_loss(outputs.extents, margins.asinh() / 2, beta=0.1, reduction="none")
    return {
        "node": _mean(node, batch["weight"]),
        "edge": EDGE_WEIGHT * _mean(edge, batch["link_weight"]),
        "margin": MARGIN_WEIGHT * _mean(margin, batch["margin_weight"]),
        "extent": EXTENT_WEIGHT * _mean(extent, (batch["weight"] * batch["inside"])[:, None]),
    }
