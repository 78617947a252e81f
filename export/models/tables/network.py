"""The row network: each line pools its phrases, then looks at its neighbours and at the whole table."""

import torch
from torch import Tensor, nn

WIDTH = 48  # units in each layer
ROUNDS = 2


def _pooled(values: Tensor, group: Tensor, count: int, how: str) -> Tensor:
    """For each group of rows, their "sum" or their "amax". No value is negative."""
    empty = values.new_zeros(count, values.shape[1])
    return empty.scatter_reduce(0, group[:, None].expand_as(values), values, how)


def _mean(values: Tensor, group: Tensor, count: int) -> Tensor:
    return _pooled(values, group, count, "sum") / _pooled(torch.ones_like(values[:, :1]), group, count, "sum")


class Network(nn.Module):
    def __init__(self, phrase_features: int, line_features: int) -> None:
        super().__init__()
        self.phrase, self.line = nn.Linear(phrase_features, WIDTH), nn.Linear(line_features + 2 * WIDTH, WIDTH)
        self.rounds = nn.ModuleList(nn.Linear(4 * WIDTH, WIDTH) for _ in range(ROUNDS))
        self.link = nn.Linear(2 * WIDTH, WIDTH)
        self.begins, self.continues = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)

    def forward(
        self, phrases: Tensor, lines: Tensor, line_of: Tensor, table_of: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The log odds that each line begins a row, and that each phrase continues the one above it.

        Takes one table, or several end to end, with the table of each line in `table_of`.
        """
        count, phrases = lines.shape[0], self.phrase(phrases).relu()
        pooled = _mean(phrases, line_of, count), _pooled(phrases, line_of, count, "amax")
        lines = self.line(torch.cat([lines, *pooled], 1)).relu()
        # The first and the last line of a table are their own neighbours.
        number = torch.arange(count, device=lines.device)
        neighbours = [(number + step).clamp(0, count - 1) for step in (-1, 1)]
        if table_of is not None:
            neighbours = [other.where(table_of[other] == table_of, number) for other in neighbours]
        for layer in self.rounds:
            if table_of is None:
                table = lines.mean(0).expand_as(lines)
            else:
                table = _mean(lines, table_of, int(table_of[-1]) + 1)[table_of]
            around = (lines.index_select(0, other) for other in neighbours)
            lines = lines + layer(torch.cat([lines, table, *around], 1)).relu()
        links = self.link(torch.cat([phrases, lines.index_select(0, line_of)], 1)).relu()
        return self.begins(lines)[:, 0], self.continues(links)[:, 0]
