"""A small network that scores each candidate under each label, and blends the boxes that the two models give it."""

import torch
from torch import Tensor, nn

HIDDEN, SIDE_HIDDEN = 64, 16
# The expected fit of the box takes this part of the score. It ranks the many regions that are nearly certain.
FIT_SHARE = 0.3


def _with_odds(values: Tensor) -> Tensor:
    """Most evidence is a probability close to 0 or 1, where only its logit shows a difference."""
    size = values.abs().clamp(max=1.0)
    return torch.cat([values, ((size + 1e-3) / (1 + 1e-3 - size)).log() / 4], -1)


class Judge(nn.Module):
    def __init__(self, labels: int, votes: int, evidences: int) -> None:
        super().__init__()
        self.label = nn.Parameter(0.1 * torch.randn(labels, HIDDEN))
        self.votes, self.evidence = nn.Linear(2 * votes, HIDDEN), nn.Linear(2 * (votes + evidences) + 8, HIDDEN)
        self.head = nn.Sequential(
            nn.ReLU(), nn.Dropout(0.2), nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 2)
        )
        self.side = nn.Parameter(0.1 * torch.randn(4, SIDE_HIDDEN))
        self.kind, self.gap = nn.Linear(labels + evidences, SIDE_HIDDEN), nn.Linear(4, SIDE_HIDDEN)
        self.blend = nn.Sequential(nn.ReLU(), nn.Linear(SIDE_HIDDEN, 3))

    def answer(self, votes: Tensor, evidence: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """For each label, the logits that the region is right and of how well its box then fits; and that box."""
        apart = (boxes[:, 1:] - boxes[:, :1]).transpose(1, 2)
        apart = torch.cat([apart[:, :2], -apart[:, 2:]], 1)
        gaps = apart.sign() * (1 + apart.abs()).log()
        whole = torch.cat([_with_odds(torch.cat([votes.amax(1), evidence], 1)), gaps.abs().flatten(1)], 1)
        logits = self.head(self.label + self.votes(_with_odds(votes)) + self.evidence(whole)[:, None])
        kind = self.kind(torch.cat([votes.mean(2), evidence], 1))
        weights = self.blend(self.side + kind[:, None] + self.gap(torch.cat([gaps, gaps.abs()], 2))).softmax(2)
        box = (weights * boxes.transpose(1, 2)).sum(2)
        return logits, torch.cat([box[:, :2], torch.maximum(box[:, :2], box[:, 2:])], 1)

    def forward(self, votes: Tensor, evidence: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        logits, box = self.answer(votes, evidence, boxes)
        chances = logits.sigmoid()
        return chances[..., 0] * (1 - FIT_SHARE * (1 - chances[..., 1])), box
