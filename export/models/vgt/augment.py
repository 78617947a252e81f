"""Varies a batch of prepared pages on the device, into the network's inputs."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from edgelayout.models.vgt.inputs import GRID_STRIDE, PAD
from export.models.vgt.geometry import extents, take
from export.models.vgt.loss import Truth
from export.models.vgt.store import Pages

# Each `_SHARE` is a part of the pages.
MOVED_SHARE, SCALES, STRETCH, SHIFT = 0.8, (0.78, 1.25), 0.12, 0.07
SKEWED_SHARE, SKEW_RADIANS = 0.12, 0.012
ERASED_SHARE, ERASED_REGIONS = 0.3, 0.2
SPLICED_SHARE, SPLICE_HEIGHTS, SPLICE_GAP = 0.3, (0.25, 0.75), 0.004
# With no grid the model has to do with pixels, as on a scan; with a misread one, as after OCR.
NO_GRID_SHARE, MISREAD_SHARE = 0.25, 0.4
FIRST_WORD_ID = 1000  # BERT's vocabulary begins with special and unused entries


def _uniform(like: Tensor, low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(len(like), *shape, device=like.device)


def _chance(like: Tensor, share: float, *shape: int) -> Tensor:
    return _uniform(like, 0, 1, *shape) < share


def _covered(boxes: Tensor, chosen: Tensor, shape: Sequence[int]) -> Tensor:
    def between(axis: int, count: int) -> Tensor:
        at = torch.arange(count, device=boxes.device)
        return ((at + 1 > count * boxes[..., axis, None]) & (at < count * boxes[..., axis + 2, None])).float()

    return (between(1, shape[0]) * chosen[..., None]).transpose(1, 2) @ between(0, shape[1]) > 0


def _erase(pages: Pages) -> Pages:
    """Some regions become blank paper, so that a page cannot be learned by heart."""
    image, places, boxes = pages["image"], pages["places"], pages["boxes"]
    chosen = _chance(image, ERASED_SHARE, 1) & _chance(image, ERASED_REGIONS, boxes.shape[1]) & (pages["labels"] >= 0)
    paper = image[:, ::16, ::16].flatten(1).sort()[0]
    return pages | {
        "image": torch.where(
            _covered(boxes, chosen, image.shape[1:]), paper[:, paper.shape[1] // 2, None, None], image
        ),
        "places": places * ~_covered(boxes, chosen, places.shape[1:]),
        "labels": torch.where(chosen, -1, pages["labels"]),
    }


def _resample(maps: Tensor, scale: Tensor, shift: Tensor, skew: Tensor, shape: Sequence[int], mode: str) -> Tensor:
    """A point `p` of the page goes to `p * scale + shift`, and is then skewed about the middle."""
    y, x = ((torch.arange(count, device=maps.device) + 0.5) / count for count in shape)
    y, x, skew = y[:, None], x[None], skew[:, None]
    points = torch.stack([x + skew * (y - 0.5), y - skew * (x - 0.5)], -1)
    points = (points - shift[:, None, None]) / scale[:, None, None]
    edge = "zeros" if mode == "nearest" else "border"
    return functional.grid_sample(maps[:, None].float(), 2 * points - 1, mode, edge, align_corners=False)[:, 0]


def _placement(pages: Pages) -> tuple[Tensor, Tensor, Tensor]:
    """A scale, a shift and a skew under which every region stays on the page."""
    boxes, real = pages["boxes"], (pages["labels"] >= 0)[..., None]
    low, high = torch.where(real, boxes[..., :2], 0.3).amin(1), torch.where(real, boxes[..., 2:], 0.7).amax(1)
    scale = _uniform(boxes, *SCALES, 1) * _uniform(boxes, 1 - STRETCH, 1 + STRETCH, 2)
    scale = torch.minimum(scale, _uniform(boxes, 0.93, 1, 2) / (high - low).clamp(min=0.1))
    shift = ((1 - scale) / 2 + _uniform(boxes, -SHIFT, SHIFT, 2)).clamp(-low * scale, 1 - high * scale)
    moved = _chance(boxes, MOVED_SHARE, 1)
    skew = _uniform(boxes, -SKEW_RADIANS, SKEW_RADIANS, 1) * _chance(boxes, SKEWED_SHARE, 1)
    return torch.where(moved, scale, 1), shift * moved, skew


def _retouch(image: Tensor) -> Tensor:
    """Other weights of type, sharpness, paper and contrast."""
    image = image / 255
    soft = functional.avg_pool2d(image[:, None], 3, 1, 1, count_include_pad=False)[:, 0]
    image = image.lerp(soft, _uniform(image, -0.5, 0.4, 1, 1) * _chance(image, 0.5, 1, 1)).clamp(0, 1)
    image = image ** (_uniform(image, -0.5, 0.6, 1, 1) * _chance(image, 0.7, 1, 1)).exp()
    faded = _chance(image, 0.3, 1, 1)
    ink, paper = _uniform(image, 0, 0.35, 1, 1) * faded, 1 - _uniform(image, 0, 0.3, 1, 1) * faded
    image = ink + (paper - ink) * image
    return 255 * torch.where(_chance(image, 0.03, 1, 1), 1 - image, image)


def _misread(ids: Tensor, vocabulary: int) -> Tensor:
    rate = _uniform(ids, 0, 1, 1) ** 2 * _chance(ids, MISREAD_SHARE, 1)
    luck = _uniform(ids, 0, 1, ids.shape[1])
    wrong = torch.where(luck < 0.6 * rate, torch.randint_like(ids, FIRST_WORD_ID, vocabulary), ids)
    return torch.where((ids == PAD) | (luck < 0.1 * rate) | _chance(ids, NO_GRID_SHARE, 1), PAD, wrong)


def _splice(image: Tensor, grid: Tensor, truth: Truth) -> tuple[Tensor, Tensor, Truth]:
    """Some pages go on with the lower part of their neighbour in the batch, from a height where both are blank."""
    boxes, labels, partial = truth
    heights = torch.linspace(*SPLICE_HEIGHTS, grid.shape[1], device=boxes.device)
    crossed = (heights > boxes[..., 1:2] - SPLICE_GAP) & (heights < boxes[..., 3:] + SPLICE_GAP)
    is_blank = ~(crossed & (labels >= 0)[..., None]).any(1) & ~partial[:, None]
    luck, at = (_uniform(boxes, 0.5, 1, len(heights)) * (is_blank & is_blank.roll(1, 0))).max(1)
    cut = torch.where((luck > 0) & _chance(boxes, SPLICED_SHARE), heights[at], 2.0)[:, None]

    def joined(maps: Tensor) -> Tensor:
        is_above = (torch.arange(maps.shape[1], device=maps.device) + 0.5) / maps.shape[1] < cut
        return torch.where(is_above[..., None], maps, maps.roll(1, 0))

    tops = boxes[..., 1]
    both = torch.cat(
        [torch.where(tops < cut, labels, -1), torch.where(tops.roll(1, 0) > cut, labels.roll(1, 0), -1)], 1
    )
    labels, kept = both.topk(labels.shape[1])
    return joined(image), joined(grid), Truth(take(torch.cat([boxes, boxes.roll(1, 0)], 1), kept), labels, partial)


def as_inputs(
    pages: Pages, size: Sequence[int], placement: tuple[Tensor, Tensor, Tensor] | None = None
) -> tuple[Tensor, Tensor]:
    """The image and the grid."""
    zero = torch.zeros_like(pages["boxes"][:, 0, :2])
    placement = placement or (zero + 1, zero, zero[:, :1])
    cells = [side // GRID_STRIDE for side in size]
    places = _resample(pages["places"], *placement, cells, "nearest").long()
    grid = pages["ids"].gather(1, places.flatten(1)).view_as(places)
    return _resample(pages["image"], *placement, size, "bicubic").clamp(0, 255), grid


def augment(pages: Pages, size: Sequence[int], vocabulary: int) -> tuple[Tensor, Tensor, Truth]:
    pages = _erase(pages) | {"ids": _misread(pages["ids"], vocabulary)}
    scale, shift, skew = placement = _placement(pages)
    image, grid = as_inputs(pages, size, placement)
    boxes = pages["boxes"] * scale.tile(2)[:, None] + shift.tile(2)[:, None]
    x, y = ((boxes[..., :2] + boxes[..., 2:]) / 2 - 0.5).unbind(-1)
    drift = torch.stack([-skew * y, skew * x], -1)
    spread = skew.abs()[..., None] * extents(boxes)[..., 1:3] / 2
    boxes = boxes + torch.cat([drift - spread, drift + spread], -1)
    image, grid, truth = _splice(image, grid, Truth(boxes, pages["labels"], pages["partial"]))
    return _retouch(image), grid, truth
