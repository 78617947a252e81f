"""The second stage: a small network that weighs the evidence for a whole region, and says how likely it is right."""

from pathlib import Path

import torch
from torch import Tensor, nn

from edgelayout import _core

RESCORER_CHECKPOINT = "rescorer.pt"
HIDDEN = 64
# The expected fit of the box takes this part of the score. It ranks the many regions that are nearly certain.
FIT_SHARE = 0.15


def with_odds(evidence: Tensor) -> Tensor:
    """Most evidence is a probability close to 0 or 1, where only its logit shows a difference."""
    size = evidence.abs().clamp(max=1)
    return torch.cat([evidence, ((size + 1e-4) / (1 + 1e-4 - size)).log() / 5], dim=1)


def ranking_score(logits: Tensor) -> Tensor:
    chances = logits.sigmoid()
    return chances[:, 0] * (1 - FIT_SHARE * (1 - chances[:, 1]))


class Rescorer(nn.Module):
    def __init__(self, label_count: int) -> None:
        super().__init__()
        self.label = nn.Embedding(label_count, HIDDEN)
        nn.init.normal_(self.label.weight, std=0.1)
        self.evidence = nn.Linear(2 * _core.EVIDENCES, HIDDEN)
        self.head = nn.Sequential(nn.ReLU(), nn.Dropout(0.2), nn.Linear(HIDDEN, 2))

    def logits(self, labels: Tensor, evidence: Tensor) -> Tensor:
        """That the region is right, and of how well its box then fits."""
        logits: Tensor = self.head(self.label(labels) + self.evidence(with_odds(evidence)))
        return logits

    def forward(self, labels: Tensor, evidence: Tensor) -> tuple[Tensor]:
        return (ranking_score(self.logits(labels, evidence)),)


def load_rescorer(run: Path, label_count: int) -> Rescorer:
    rescorer = Rescorer(label_count)
    rescorer.load_state_dict(torch.load(run / RESCORER_CHECKPOINT))
    return rescorer
