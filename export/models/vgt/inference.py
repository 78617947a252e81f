"""The network in the parts that the SDK runs, with its pooling kernel between them."""

import torch
from torch import Tensor, nn

from export.models.vgt.head import Stage
from export.models.vgt.network import Network

BODY_OUTPUTS = ("features", "boxes", "xs", "ys", "state")
STAGE_OUTPUTS = ("scores", "moved", "xs", "ys", "next_state")


class Body(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor, grid: Tensor) -> tuple[Tensor, ...]:
        features, answers = self.network(image, grid)
        boxes = self.network.propose(answers)
        state = torch.zeros_like(boxes[..., :1]).expand(-1, -1, self.network.config.stage_width)
        return features.permute(0, 2, 3, 1), boxes, *self.network.sample(boxes), state


class Refiner(nn.Module):
    def __init__(self, network: Network, number: int) -> None:
        super().__init__()
        stage = network.stages[number]
        assert isinstance(stage, Stage)
        self.stage, self.sample = stage, network.sample

    def forward(self, pooled: Tensor, boxes: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        logits, steps, state = self.stage(pooled, boxes, state)
        moved = self.stage.move(boxes, steps)
        return logits.sigmoid(), moved, *self.sample(moved), state
