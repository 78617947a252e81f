"""Boxes as tensors, in parts of the page, with `x0, y0, x1, y1` on the last axis."""

import torch
from torch import Tensor
from torch.nn import functional

TINY = 1e-7  # an area far below a pixel's


def area(boxes: Tensor) -> Tensor:
    return (boxes[..., 2] - boxes[..., 0]).clamp(min=0.0) * (boxes[..., 3] - boxes[..., 1]).clamp(min=0.0)


def shared(a: Tensor, b: Tensor) -> Tensor:
    # Side by side, since the runtimes are slow on a last axis of two.
    width = torch.minimum(a[..., 2], b[..., 2]) - torch.maximum(a[..., 0], b[..., 0])
    height = torch.minimum(a[..., 3], b[..., 3]) - torch.maximum(a[..., 1], b[..., 1])
    return width.clamp(min=0.0) * height.clamp(min=0.0)


def iou(a: Tensor, b: Tensor) -> Tensor:
    common = shared(a, b)
    return common / (area(a) + area(b) - common + TINY)


def generalised_iou(a: Tensor, b: Tensor) -> Tensor:
    common = shared(a, b)
    union = area(a) + area(b) - common + TINY
    hull = area(torch.cat([torch.minimum(a[..., :2], b[..., :2]), torch.maximum(a[..., 2:], b[..., 2:])], -1)) + TINY
    return common / union - (hull - union) / hull


def extents(boxes: Tensor) -> Tensor:
    """Width, height, width, height."""
    return (boxes[..., 2:] - boxes[..., :2]).tile(2)


def take(values: Tensor, indices: Tensor) -> Tensor:
    """For each page, those rows of its values."""
    return values.gather(1, indices[..., None].expand(-1, -1, values.shape[2]))


def pool(features: Tensor, xs: Tensor, ys: Tensor) -> Tensor:
    """The SDK's pooling kernel with gradients, for a batch: one flat row for each box."""
    points = torch.stack(torch.broadcast_tensors(xs[:, :, None, :], ys[:, :, :, None]), -1).flatten(2, 3)
    return functional.grid_sample(features.float(), 2 * points - 1, align_corners=False).permute(0, 2, 3, 1).flatten(2)
