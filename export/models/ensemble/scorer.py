"""A small network that scores each candidate, and blends the boxes that the two models give it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from export.models.scoring import RegionScorer, ranking_score, score_losses, with_odds
from export.models.vgt.geometry import iou
from export.trainer import Losses

HIDDEN, SIDE_HIDDEN = 64, 16
BOX_WEIGHT = 4  # of the blended box's IoU in the loss, beside the two cross-entropies


class Scorer(RegionScorer):
    architecture = "ensemble"

    def __init__(self, labels: Sequence[str], evidences: int) -> None:
        super().__init__(labels, evidences)
        # The score is not told the label: a rare class has too few examples to learn its own ways from.
        self.score = nn.Sequential(
            nn.Linear(2 * evidences + 8, HIDDEN),
            nn.ReLU(),
            nn.Dropout(0.2),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 2),
        )
        self.side = nn.Parameter(0.1 * torch.randn(len(labels), 4, SIDE_HIDDEN))
        self.kind, self.gap = nn.Linear(evidences, SIDE_HIDDEN), nn.Linear(4, SIDE_HIDDEN)
        self.blend = nn.Sequential(nn.ReLU(), nn.Linear(SIDE_HIDDEN, 3))

    def answer(self, labels: Tensor, evidence: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """The two logits, and the box."""
        apart = (boxes[:, 1:] - boxes[:, :1]).transpose(1, 2)
        inwards = torch.cat([apart[:, :2], -apart[:, 2:]], 1)
        gaps = inwards.sign() * (1 + inwards.abs()).log()
        logits = self.score(torch.cat([with_odds(evidence), gaps.abs().flatten(1)], 1))
        sides = self.side[labels] + self.kind(evidence)[:, None] + self.gap(torch.cat([gaps, gaps.abs()], 2))
        box = (self.blend(sides).softmax(2) * boxes.transpose(1, 2)).sum(2)
        return logits, torch.cat([box[:, :2], torch.maximum(box[:, :2], box[:, 2:])], 1)

    def forward(self, labels: Tensor, evidence: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        logits, box = self.answer(labels, evidence, boxes)
        return ranking_score(logits), box

    def losses(self, rows: dict[str, Tensor]) -> Losses:
        logits, box = self.answer(rows["labels"], rows["evidence"], rows["boxes"])
        right, overlap = rows["right"], iou(box, rows["true"])
        fit = (2 * overlap.detach() - 1).clamp(0, 1)
        return score_losses(logits, right, fit) | {"box": BOX_WEIGHT * ((1 - overlap) * right).mean()}
