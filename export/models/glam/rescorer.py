"""GLAM's second stage: a small network that weighs the evidence for a whole region."""

from collections.abc import Sequence

from torch import Tensor, nn

from export.models.scoring import RegionScorer, ranking_score, score_losses, with_odds
from export.trainer import Losses

HIDDEN = 64


class Rescorer(RegionScorer):
    architecture = "rescorer"

    def __init__(self, labels: Sequence[str], evidences: int) -> None:
        super().__init__(labels, evidences)
        self.label = nn.Embedding(len(labels), HIDDEN)
        nn.init.normal_(self.label.weight, std=0.1)
        self.evidence = nn.Linear(2 * evidences, HIDDEN)
        self.head = nn.Sequential(nn.ReLU(), nn.Dropout(0.2), nn.Linear(HIDDEN, 2))

    def logits(self, labels: Tensor, evidence: Tensor) -> Tensor:
        logits: Tensor = self.head(self.label(labels) + self.evidence(with_odds(evidence)))
        return logits

    def forward(self, labels: Tensor, evidence: Tensor) -> Tensor:
        return ranking_score(self.logits(labels, evidence))

    def losses(self, rows: dict[str, Tensor]) -> Losses:
        return score_losses(self.logits(rows["labels"], rows["evidence"]), rows["right"], rows["fit"])
