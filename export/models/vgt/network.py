"""VGT: an image stream and a grid stream, summed at each scale of a feature pyramid, under a cascade head."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from edgelayout.models.vgt.inputs import GRID_STRIDE
from export.models.vgt.head import PRIOR_LOGIT, ROW_STRIDE, Proposer, Sampler, Stage
from export.models.vgt.streams import ConvolutionalStream, TransformerStream, convolution

EMBEDDING_WIDTH = 64


@dataclass(frozen=True)
class Config:
    size: tuple[int, int]  # rows and columns of the image
    # One width makes a stream a ViT. Three make it convolutional, with its blocks on the coarsest scale.
    image_widths: tuple[int, ...]
    image_blocks: int
    grid_widths: tuple[int, ...]  # none: there is no grid stream
    grid_blocks: int
    pyramid_width: int
    pooled_channels: int
    stage_width: int
    stages: int
    proposals: int
    vocabulary: int = 30_522
    labels: tuple[str, ...] = ()


CONFIGS = {
    "compact": Config((640, 512), (64, 128, 192), 4, (48, 96, 128), 2, 96, 40, 192, 2, 128),
    "paper": Config((768, 768), (768,), 12, (768,), 12, 256, 128, 1024, 3, 300),
    "tiny": Config((160, 128), (16, 32, 32), 1, (16, 16, 32), 1, 16, 4, 32, 2, 16),  # for trying things out
}


class Pyramid(nn.Module):
    """An FPN whose input at each scale is the sum of the streams. It returns its finest map."""

    def __init__(self, streams: dict[str, Sequence[int]], width: int) -> None:
        super().__init__()
        self.lateral = nn.ModuleDict(
            {
                name: nn.ModuleList(convolution(inputs, width, size=1, relu=False) for inputs in widths)
                for name, widths in streams.items()
            }
        )
        self.smooth = nn.ModuleList(convolution(width, width) for _ in next(iter(streams.values())))

    def forward(self, streams: dict[str, list[Tensor]]) -> Tensor:
        maps = None
        for scale in reversed(range(len(self.smooth))):
            parts = [self.lateral.get_submodule(f"{name}.{scale}")(maps_[scale]) for name, maps_ in streams.items()]
            if maps is not None:
                parts.append(functional.interpolate(maps, scale_factor=2.0))
            maps = self.smooth[scale](sum(parts[1:], parts[0]))
        assert isinstance(maps, Tensor)
        return maps


class GridEncoder(nn.Module):
    """The Grid Transformer: what pre-training trains."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        widths, blocks = config.grid_widths, config.grid_blocks
        # Frozen: most sub-words are in no training page, and would be left behind by those that are.
        self.embedding = nn.Embedding(config.vocabulary, EMBEDDING_WIDTH).requires_grad_(False)
        self.stream: ConvolutionalStream | TransformerStream
        if len(widths) == 1:
            self.stream = TransformerStream(EMBEDDING_WIDTH, GRID_STRIDE, widths[0], blocks, config.size)
        else:
            stem = convolution(EMBEDDING_WIDTH, widths[0], 8 // GRID_STRIDE, 8 // GRID_STRIDE)
            self.stream = ConvolutionalStream(stem, widths, blocks, config.size, deep=False)

    def forward(self, grid: Tensor) -> list[Tensor]:
        scales: list[Tensor] = self.stream(self.embedding(grid).permute(0, 3, 1, 2))
        return scales


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, size, widths, width = config, config.size, config.image_widths, config.pyramid_width
        self.image: ConvolutionalStream | TransformerStream
        if len(widths) == 1:
            self.image = TransformerStream(1, 1, widths[0], config.image_blocks, size)
        else:
            # Four pixels make the channels of a point: one channel alone would leave the processor's vectors empty.
            half = widths[0] // 2
            stem = nn.Sequential(
                nn.PixelUnshuffle(4), convolution(16, half), convolution(half, half), convolution(half, widths[0], 2)
            )
            self.image = ConvolutionalStream(stem, widths, config.image_blocks, size, deep=True)
        self.grid = GridEncoder(config) if config.grid_widths else None
        streams = {"image": self.image.widths} | ({"grid": self.grid.stream.widths} if self.grid else {})
        self.pyramid = Pyramid(dict(streams), width)
        stride = 4 if len(widths) == 1 else 8
        self.rows = stride // ROW_STRIDE
        # At each point: a score, four distances, and the label, which serves only to train the streams.
        self.dense = nn.Sequential(convolution(width, 64), nn.Conv2d(64, self.rows * (5 + len(config.labels)), 1))
        self.dense.get_parameter("1.bias").data.view(self.rows, -1)[:, :5] = torch.tensor([PRIOR_LOGIT, 3, 1, 3, 1])
        self.pooled = convolution(width, config.pooled_channels, size=1, relu=False)
        self.propose, self.sample = Proposer(size, stride, config.proposals), Sampler(size)
        self.stages = nn.ModuleList(
            Stage(size, config.pooled_channels, config.stage_width, len(config.labels)) for _ in range(config.stages)
        )

    def forward(self, image: Tensor, grid: Tensor) -> tuple[Tensor, Tensor]:
        """From grey values of 0 to 255 and sub-word ids: the map that stages pool from, and each point's answers."""
        streams = {"image": self.image(1 - image[:, None].float() / 255)}
        if self.grid:
            streams["grid"] = self.grid(grid)
        maps = self.pyramid(streams)
        answers = self.dense(maps).float().unflatten(1, (self.rows, -1)).permute(0, 3, 1, 4, 2).flatten(1, 3)
        return self.pooled(maps), answers
