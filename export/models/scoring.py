"""What GLAM's rescorer and the ensemble's scorer share. Each says how likely a region is right.

A network makes almost no mistakes on the pages that it was trained on, so scorers learn from held-out folds.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from export import trainer
from export.checkpoint import Checkpoint

Rows = dict[str, NDArray[Any]]  # a scorer's inputs and targets, with one row a region

# The expected fit of the box takes this part of the score. It ranks the many regions that are nearly certain.
FIT_SHARE = 0.15
# The run of the scorer that has not seen a fold, within the run of the one that has seen all.
FOLD_RUN = "fold-{}"


class RegionScorer(nn.Module):
    """Its two logits are that the region is right, and of how well its box then fits."""

    architecture: str

    def __init__(self, labels: Sequence[str], evidences: int) -> None:
        super().__init__()
        self.labels, self.evidences = tuple(map(str, labels)), evidences

    def losses(self, rows: dict[str, Tensor]) -> trainer.Losses:
        raise NotImplementedError

    def save(self, run: Path) -> None:
        config = {"labels": self.labels, "evidences": self.evidences}
        Checkpoint(self.architecture, config, self.state_dict()).write(run)

    @classmethod
    def load(cls, run: Path) -> Self:
        _, config, weights = Checkpoint.read(run, cls.architecture)
        scorer = cls(**config)
        scorer.load_state_dict(weights)
        return scorer

    @classmethod
    def cross_validate(
        cls, labels: Sequence[str], folds: Sequence[Sequence[Rows]], options: argparse.Namespace
    ) -> list[Self]:
        """Trains a scorer on all folds, and returns for each fold one that was trained on the others."""
        scorers = []
        for held in range(len(folds) + 1):
            sets, parts = ([*given[:held], *given[held + 1 :]] for given in (options.data, folds))
            run = options.out / FOLD_RUN.format(held + 1) if held < len(folds) else options.out
            scorers.append(cls._fit(labels, parts, argparse.Namespace(**vars(options) | {"data": sets, "out": run})))
        return scorers[:-1]

    @classmethod
    def _fit(cls, labels: Sequence[str], folds: Sequence[Sequence[Rows]], options: argparse.Namespace) -> Self:
        pages = [rows for fold in folds for rows in fold]
        chances = trainer.chances(options.data, [range(sum(len(rows["labels"]) for rows in fold)) for fold in folds])
        data = {name: torch.from_numpy(np.concatenate([rows[name] for rows in pages])) for name in pages[0]}
        torch.manual_seed(options.seed)
        scorer = cls(labels, data["evidence"].shape[1])

        def losses(rng: np.random.Generator) -> trainer.Losses:
            drawn = torch.from_numpy(rng.choice(len(chances), options.batch, p=chances))
            return scorer.losses({name: values[drawn].to(options.device) for name, values in data.items()})

        trained = trainer.train(scorer, losses, options)
        trained.save(options.out)
        return trained


def with_odds(evidence: Tensor) -> Tensor:
    """Most evidence is a probability close to 0 or 1, where only its logit shows a difference."""
    size = evidence.abs().clamp(max=1)
    return torch.cat([evidence, ((size + 1e-4) / (1 + 1e-4 - size)).log() / 5], dim=1)


def ranking_score(logits: Tensor) -> Tensor:
    chances = logits.sigmoid()
    return chances[:, 0] * (1 - FIT_SHARE * (1 - chances[:, 1]))


def score_losses(logits: Tensor, right: Tensor, fit: Tensor) -> trainer.Losses:
    cross_entropy = functional.binary_cross_entropy_with_logits
    return {"right": cross_entropy(logits[:, 0], right), "fit": cross_entropy(logits[:, 1], fit, right)}
