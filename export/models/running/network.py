"""The network for running lines: each line is judged alone, since its features say what lies around it."""

from torch import Tensor, nn

WIDTH = 48
DROPOUT = 0.1


class Network(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(features, WIDTH),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, 1),
        )

    def forward(self, lines: Tensor) -> Tensor:
        """The log odds that each is a running line."""
        odds: Tensor = self.layers(lines)
        return odds[:, 0]
