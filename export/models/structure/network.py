"""The structure network: each region is embedded, looks at its neighbours, and is compared with an earlier one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from edgelayout._core import CHARACTER_CLASSES, SHAPE_CHARACTERS, WORD_HASHES
from edgelayout.structure.features import LABELS
from edgelayout.structure.network import KINDS

WIDTH, CHARACTER_WIDTH, WORD_WIDTH = 64, 5, 8
ROUNDS = 2
DROPOUT = 0.2


class Network(nn.Module):
    def __init__(self, value_features: int, seam_features: int) -> None:
        super().__init__()
        self.character = nn.Embedding(CHARACTER_CLASSES, CHARACTER_WIDTH)
        self.word = nn.Embedding(WORD_HASHES, WORD_WIDTH)
        nn.init.zeros_(self.word.weight)  # so that a word that was never seen says nothing
        self.region = nn.Linear(
            2 * len(LABELS) + value_features + SHAPE_CHARACTERS * CHARACTER_WIDTH + WORD_WIDTH, WIDTH
        )
        self.rounds = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(ROUNDS))
        self.seam = nn.Linear(2 * WIDTH + seam_features, WIDTH)
        self.kinds, self.continues = nn.Linear(WIDTH, len(KINDS)), nn.Linear(WIDTH, 1)

    def forward(
        self, labels: Tensor, values: Tensor, characters: Tensor, words: Tensor, earlier: Tensor, seams: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For each region: the probability of each kind, and the log odds that it continues `earlier`."""
        parts = [labels, values, self.character(characters).flatten(1), self.word(words)]
        regions = self.region(torch.cat(parts, 1)).relu()
        for layer in self.rounds:
            padded = functional.pad(regions, (0, 0, 1, 1))
            update = layer(torch.cat([regions, padded[:-2], padded[2:]], 1)).relu()
            regions = regions + functional.dropout(update, DROPOUT, self.training)
        seam = self.seam(torch.cat([regions, regions.index_select(0, earlier), seams], 1)).relu()
        return self.kinds(regions).softmax(1), self.continues(seam)[:, 0]
