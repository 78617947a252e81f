"""The detection head: proposals from every point of the finest map, then a cascade of stages that refine them."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from export.models.vgt.geometry import TINY, area, extents, iou, shared, take
from export.models.vgt.streams import Block

# Lines of print are some ten pixels apart, so proposals come from rows this close whatever the map's stride.
ROW_STRIDE = 4
REACH_UNIT = 8  # pixels. A point gives the distance to each side as the asinh of a multiple of this.
# So many peaks of the score are looked at. One whose box overlaps a better one's this much repeats it.
PEAKS, SAME_PROPOSAL_IOU = 320, 0.7
# Where a box is sampled along each axis: a part of its length, plus pixels. Most points look at its two ends.
SAMPLE_PARTS = (0, 0, 0, 0.25, 0.5, 0.75, 1, 1, 1)
SAMPLE_PIXELS = (-14, -5, 3, 0, 0, 0, -3, 5, 14)
# A stage moves a side in units of this part of the box, plus these pixels.
STEP_PART, STEP_PIXELS = 0.1, 4
WAVES = (1, 2, 4, 8, 16, 32)  # half periods across the page, which tell a stage where a box is
PRIOR_LOGIT = -4.0  # scores start near 0.02, since nearly every point and box is background


class Measured(nn.Module):
    """Geometry, which must keep its precision wherever the layers around it lose theirs."""

    pixel: Tensor

    def __init__(self, size: Sequence[int]) -> None:
        super().__init__()
        self.register_buffer("pixel", torch.tensor([1 / size[1], 1 / size[0]] * 2), persistent=False)


class Proposer(Measured):
    """Reads a map with a score and four distances at each point."""

    points: Tensor
    outwards: Tensor

    def __init__(self, size: Sequence[int], stride: int, count: int) -> None:
        super().__init__(size)
        self.count, self.shape = count, (size[0] // ROW_STRIDE, size[1] // stride)
        ys, xs = torch.meshgrid([(torch.arange(n) + 0.5) / n for n in self.shape], indexing="ij")
        self.register_buffer("points", torch.stack([xs, ys, xs, ys], -1).flatten(0, 1), persistent=False)
        self.register_buffer("outwards", torch.tensor([-1, -1, 1, 1]) * REACH_UNIT * self.pixel, persistent=False)

    def boxes(self, points: Tensor, reaches: Tensor) -> Tensor:
        growth = reaches.clamp(-2.0, 6.0).exp()
        return points + self.outwards * (growth - 1 / growth) / 2

    def forward(self, answers: Tensor) -> Tensor:
        """The best boxes at the peaks of the score, without those that repeat a better one."""
        heat = answers[..., 0].unflatten(1, self.shape)[:, None]
        peaks = (heat - 100 * (functional.max_pool2d(heat, 3, 1, 1) > heat)).flatten(1)
        scores, at = peaks.topk(min(PEAKS, len(self.points)))
        boxes = self.boxes(self.points[at], take(answers, at)[..., 1:5])
        repeats = iou(boxes[:, :, None], boxes[:, None]).triu(1).amax(1) > SAME_PROPOSAL_IOU
        return tidy(take(boxes, (scores - 50 * repeats).topk(self.count)[1]), self.pixel)


def tidy(boxes: Tensor, pixel: Tensor) -> Tensor:
    """On the page, and at least a pixel large."""
    start = boxes[..., :2].clamp(0.0, 0.995)
    return torch.cat([start, torch.maximum(boxes[..., 2:].clamp(max=1.0), start + pixel[:2])], -1)


class Sampler(Measured):
    parts: Tensor
    pixels: Tensor

    def __init__(self, size: Sequence[int]) -> None:
        super().__init__(size)
        self.register_buffer("parts", torch.tensor(SAMPLE_PARTS), persistent=False)
        self.register_buffer("pixels", torch.tensor(SAMPLE_PIXELS).float(), persistent=False)

    def forward(self, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """The `xs` and `ys` at which each box is pooled."""
        x0, y0, x1, y1 = boxes.split(1, -1)
        xs = x0 + (x1 - x0) * self.parts + self.pixels * self.pixel[0]
        return xs, y0 + (y1 - y0) * self.parts + self.pixels * self.pixel[1]


class Describer(Measured):
    waves: Tensor

    def __init__(self, size: Sequence[int]) -> None:
        super().__init__(size)
        self.register_buffer("waves", math.pi * torch.tensor(WAVES), persistent=False)

    def forward(self, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Features of each box, and of each pair: how much of either lies in the other."""
        phases = (boxes[..., None] * self.waves).flatten(2)
        own = torch.cat([phases.sin(), phases.cos(), (extents(boxes)[..., :2] / self.pixel[:2]).log() - 3], -1)
        inside = shared(boxes[:, :, None], boxes[:, None]) / (area(boxes)[:, :, None] + TINY)
        return own, torch.stack([inside, inside.transpose(1, 2)], 1)


class Mover(Measured):
    def unit(self, boxes: Tensor) -> Tensor:
        return STEP_PART * extents(boxes) + STEP_PIXELS * self.pixel

    def forward(self, boxes: Tensor, steps: Tensor) -> Tensor:
        return tidy(boxes + steps * self.unit(boxes), self.pixel)


class Stage(nn.Module):
    """Labels boxes and moves their sides. Boxes attend to each other, since regions seldom overlap."""

    def __init__(self, size: Sequence[int], channels: int, width: int, labels: int) -> None:
        super().__init__()
        self.describe, self.move = Describer(size), Mover(size)
        self.read = nn.Sequential(nn.Linear(len(SAMPLE_PARTS) ** 2 * channels, width), nn.LayerNorm(width), nn.ReLU())
        self.place = nn.Linear(8 * len(WAVES) + 2, width)
        self.block = Block(width, 2 * width, width // 4)
        self.overlap_bias = nn.Parameter(torch.tensor([[4.0, 0], [0, 4], [2, 2], [-2, -2]])[:, :, None, None])
        self.last = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU())
        self.classes, self.steps = nn.Linear(width, labels), nn.Linear(width, 4)
        nn.init.constant_(self.classes.bias, PRIOR_LOGIT)
        nn.init.zeros_(self.steps.weight), nn.init.zeros_(self.steps.bias)

    def forward(self, pooled: Tensor, boxes: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the labels, the steps for `move`, and the state for the next stage."""
        own, pairs = self.describe(boxes)
        bias = pairs[:, :1] * self.overlap_bias[:, 0] + pairs[:, 1:] * self.overlap_bias[:, 1]
        state = self.block(state + self.read(pooled) + self.place(own), bias)
        last = self.last(state)
        return self.classes(last).float(), self.steps(last).float(), state
