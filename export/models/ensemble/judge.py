"""A small network that scores each candidate, and blends the boxes that the two models give it."""

import torch
from torch import Tensor, nn

from export.models.glam.rescorer import ranking_score, with_odds

HIDDEN, SIDE_HIDDEN = 64, 16


class Judge(nn.Module):
    def __init__(self, labels: int, evidences: int) -> None:
        super().__init__()
        # The score is not told the label: a rare class has too few examples to learn its own ways from.
        self.score = nn.Sequential(
            nn.Linear(2 * evidences + 8, HIDDEN),
            nn.ReLU(),
            nn.Dropout(0.2),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 2),
        )
        self.side = nn.Parameter(0.1 * torch.randn(labels, 4, SIDE_HIDDEN))
        self.kind, self.gap = nn.Linear(evidences, SIDE_HIDDEN), nn.Linear(4, SIDE_HIDDEN)
        self.blend = nn.Sequential(nn.ReLU(), nn.Linear(SIDE_HIDDEN, 3))

    def answer(self, labels: Tensor, evidence: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """The logits that the region is right and of how well its box then fits; and that box."""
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
