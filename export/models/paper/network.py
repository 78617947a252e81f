"""Each line is embedded, and then looks at lines ever further before and after it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from edgelayout.structure.paper.features import HEAD, ROLES, SHAPES, TAIL, WORD_HASHES
from edgelayout.structure.paper.network import PARTS

WIDTH, SHAPE_WIDTH, WORD_WIDTH = 64, 4, 8
DISTANCES = 1, 2, 4, 8, 16, 1
DROPOUT = 0.1
# The log odds that a line's role gives its part. The network learns only corrections, so in doubt the tagger decides.
ROLE_ODDS = 4.0
PART_OF_ROLE = [PARTS.index(role) if role in PARTS else 0 for role in ROLES]


def _shifted(rows: Tensor, distance: int) -> tuple[Tensor, Tensor]:
    """The rows that come so far before each, and after it."""
    padded = functional.pad(rows, (0, 0, distance, distance))
    return padded[: -2 * distance], padded[2 * distance :]


class Network(nn.Module):
    def __init__(self, value_features: int) -> None:
        super().__init__()
        self.shape, self.word = nn.Embedding(SHAPES, SHAPE_WIDTH), nn.Embedding(WORD_HASHES, WORD_WIDTH)
        for embedding in self.shape, self.word:
            nn.init.zeros_(embedding.weight)  # so that what was never seen says nothing
        self.line = nn.Linear(len(ROLES) + value_features + (HEAD + TAIL) * SHAPE_WIDTH + WORD_WIDTH, WIDTH)
        self.rounds = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DISTANCES)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in DISTANCES)
        self.parts, self.begins = nn.Linear(WIDTH, len(PARTS)), nn.Linear(WIDTH, 1)
        self.part_of_role: Tensor
        self.register_buffer("part_of_role", torch.eye(len(PARTS))[PART_OF_ROLE], persistent=False)

    def forward(
        self, roles: Tensor, values: Tensor, shapes: Tensor, words: Tensor, documents: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """For each line: the probability of each part, and the log odds that it begins a reference.

        In training, `documents` is a column that numbers from 1 the documents that are laid end to end.
        """
        lines = self.line(torch.cat([roles, values, self.shape(shapes).flatten(1), self.word(words)], 1)).relu()
        for distance, layer, norm in zip(DISTANCES, self.rounds, self.norms, strict=True):
            own = norm(lines)
            others = _shifted(own, distance)
            if documents is not None:
                before, after = _shifted(documents, distance)
                others = others[0] * (before == documents), others[1] * (after == documents)
            lines = lines + layer(torch.cat([own, *others], 1)).relu()
        lines = functional.dropout(lines, DROPOUT, self.training)
        return (self.parts(lines) + ROLE_ODDS * roles @ self.part_of_role).softmax(1), self.begins(lines)[:, 0]
