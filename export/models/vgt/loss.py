"""The detection losses, for a whole batch at once and with no step that waits for the device."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from export.models.vgt.geometry import TINY, area, extents, generalised_iou, iou, pool, shared, take
from export.models.vgt.head import Proposer, Stage, tidy
from export.models.vgt.network import Network

# A region's bell over the points is this part of its size wide, and at least these pixels.
BELL_PART, BELL_PIXELS = 0.12, 1.5
# A box is trained towards a region that it overlaps this much, in each stage of the cascade.
STAGE_IOUS = (0.3, 0.5, 0.6)
# A label's score rises from 0 to 1 as the moved box's IoU goes through this range, so it ranks boxes by their fit.
SCORE_IOUS = 0.4, 0.9
# This part of the proposals is replaced by true boxes that were moved a little.
HINT_SHARE = 0.25
TERMS = ("heat", "reach", "point label", "label", "box")


class Truth(NamedTuple):
    """Each page's regions, padded to one count."""

    boxes: Tensor
    labels: Tensor  # -1 for padding
    partial: Tensor  # for each page: nothing is known of what lies outside its regions


def _bells(starts: Tensor, ends: Tensor, count: int, pixel: Tensor) -> Tensor:
    at = (torch.arange(count, device=starts.device) + 0.5) / count
    width = (BELL_PART * (ends - starts)).clamp(min=BELL_PIXELS * pixel)[..., None]
    distance = ((at - (starts + ends)[..., None] / 2) / width) ** 2
    return (-(distance - distance.amin(-1, keepdim=True)) / 2).exp()


def point_losses(proposer: Proposer, answers: Tensor, truth: Truth) -> list[Tensor]:
    """CenterNet's focal loss on the score. Near a region's centre, each point also learns its box and label."""
    (rows, columns), (x0, y0, x1, y1) = proposer.shape, truth.boxes.unbind(-1)
    real = truth.labels >= 0
    down, across = _bells(y0, y1, rows, proposer.pixel[1]), _bells(x0, x1, columns, proposer.pixel[0])
    bell, owner = ((down * real[..., None])[..., None] * across[:, :, None]).flatten(2).max(1)
    count = real.sum().clamp(min=1)

    logits = answers[..., 0]
    found = -functional.logsigmoid(logits) * (-logits).sigmoid() ** 2
    empty = -functional.logsigmoid(-logits) * logits.sigmoid() ** 2 * (1 - bell) ** 4
    known = ~truth.partial[:, None] | (bell > 1e-4)
    heat = (torch.where(bell > 0.9999, found, empty) * known).sum() / count

    near = bell * (bell > 0.02)
    mass = torch.zeros_like(x0).scatter_add_(1, owner, near)
    weight = near / mass.gather(1, owner).clamp(min=1) / count
    wanted = take(truth.boxes, owner)
    reach = functional.smooth_l1_loss(
        answers[..., 1:5], ((wanted - proposer.points) / proposer.outwards).asinh(), reduction="none", beta=0.05
    )
    fit = 1 - generalised_iou(proposer.boxes(proposer.points, answers[..., 1:5]), wanted)
    label = -answers[..., 5:].log_softmax(-1).gather(2, truth.labels.gather(1, owner).clamp(min=0)[..., None])[..., 0]
    return [heat, ((reach.mean(-1) + 2 * fit) * weight).sum(), (label * weight).sum()]


def _with_hints(boxes: Tensor, truth: Truth, pixel: Tensor) -> Tensor:
    count = round(HINT_SHARE * boxes.shape[1])
    chosen = (torch.rand(*truth.labels.shape, count, device=boxes.device) * (truth.labels >= 0)[..., None]).argmax(1)
    hints = take(truth.boxes, chosen)
    spread = (0.15 * extents(hints) + 3 * pixel) * torch.rand_like(hints[..., :1])
    hints = tidy(hints + spread * torch.randn_like(hints), pixel)
    # Half of the pages have none, as no page has when the model is used.
    hinted = torch.rand_like(boxes[:, :1, :1]) < 0.5
    return torch.cat([boxes[:, :-count], torch.where(hinted, hints, boxes[:, -count:])], 1)


def _stage_losses(stage: Stage, least: float, boxes: Tensor, logits: Tensor, steps: Tensor, truth: Truth) -> Tensor:
    real = (truth.labels >= 0)[:, None]
    overlap, owner = (iou(boxes[:, :, None], truth.boxes[:, None]) * real).max(2)
    wanted, matched, moved = take(truth.boxes, owner), overlap >= least, stage.move(boxes, steps)
    count = matched.sum().clamp(min=1)
    miss = functional.smooth_l1_loss(steps, (wanted - boxes) / stage.move.unit(boxes), reduction="none", beta=0.05)
    box = ((0.5 * miss.mean(-1) + 2 * (1 - generalised_iou(moved, wanted))) * matched).sum() / count

    fit, owner = (iou(moved.detach()[:, :, None], truth.boxes[:, None]) * real).max(2)
    score = ((fit - SCORE_IOUS[0]) / (SCORE_IOUS[1] - SCORE_IOUS[0])).clamp(0, 1)
    target = torch.zeros_like(logits).scatter_(
        2, truth.labels.gather(1, owner).clamp(min=0)[..., None], score[..., None]
    )
    covered = (shared(boxes[:, :, None], truth.boxes[:, None]) * real).sum(2) / (area(boxes) + TINY)
    known = ~truth.partial[:, None] | matched | (covered > 0.7)
    label = functional.binary_cross_entropy_with_logits(logits, target, reduction="none").sum(-1)
    return torch.stack([2 * (label * known).sum() / count, box])


def detection_losses(network: Network, features: Tensor, answers: Tensor, truth: Truth) -> dict[str, Tensor]:
    with torch.no_grad():
        boxes = _with_hints(network.propose(answers), truth, network.propose.pixel)
    state, cascade = answers.new_zeros(1), answers.new_zeros(2)
    for stage, least in zip(network.stages, STAGE_IOUS[: len(network.stages)], strict=True):
        assert isinstance(stage, Stage)
        logits, steps, state = stage(pool(features, *network.sample(boxes)), boxes, state)
        cascade = cascade + _stage_losses(stage, least, boxes, logits, steps, truth)
        boxes = stage.move(boxes, steps.detach())
    terms = *point_losses(network.propose, answers, truth), *(cascade / len(network.stages))
    return dict(zip(TERMS, terms, strict=True))
