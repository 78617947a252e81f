"""The encoders. Each turns an image or a grid into maps at several scales, the finest first."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_WIDTH = 64
SHARPNESS = 1.5  # the size of normed queries and keys
VIT_PATCH = 16  # pixels


def convolution(inputs: int, outputs: int, stride: int = 1, size: int = 3, relu: bool = True) -> nn.Sequential:
    layers = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False), nn.BatchNorm2d(outputs)
    return nn.Sequential(*layers, *([nn.ReLU(inplace=True)] if relu else []))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = convolution(width, width), convolution(width, width, relu=False)
        nn.init.constant_(self.second.get_parameter("1.weight"), 0.3)

    def forward(self, maps: Tensor) -> Tensor:
        return torch.relu(maps + self.second(self.first(maps)))


class Block(nn.Module):
    """A transformer block as ViT has it. `normed` bounds the attention's logits, or a high rate blows them up."""

    def __init__(self, width: int, hidden: int, head_width: int = HEAD_WIDTH, normed: bool = True) -> None:
        super().__init__()
        self.heads, self.normed = width // head_width, normed
        self.before, self.after = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def forward(self, tokens: Tensor, bias: Tensor | None = None) -> Tensor:
        query, key, value = self.qkv(self.before(tokens)).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        if self.normed:
            query, key = (SHARPNESS * functional.layer_norm(part, part.shape[-1:]) for part in (query, key))
        mixed = functional.scaled_dot_product_attention(query, key, value, bias)
        tokens = tokens + self.out(mixed.transpose(1, 2).flatten(2))
        result: Tensor = tokens + self.down(functional.gelu(self.up(self.after(tokens))))
        return result


def _as_tokens(maps: Tensor) -> Tensor:
    return maps.flatten(2).transpose(1, 2)


def _as_maps(tokens: Tensor, like: Tensor) -> Tensor:
    return tokens.unflatten(1, like.shape[2:]).permute(0, 3, 1, 2)  # type: ignore[no-any-return]


class ConvolutionalStream(nn.Module):
    """Convolutions down to strides 8, 16 and 32, then attention over the whole page."""

    def __init__(self, stem: nn.Module, widths: Sequence[int], blocks: int, size: Sequence[int], deep: bool) -> None:
        super().__init__()
        self.widths = tuple(widths)
        entries = [stem, *(convolution(inputs, outputs, 2) for inputs, outputs in pairwise(widths))]
        bodies = [
            nn.Sequential(Residual(width), Residual(width)) if deep else convolution(width, width)
            for width in widths[:-1]
        ]
        self.stages = nn.ModuleList(map(nn.Sequential, entries, [*bodies, nn.Identity()]))
        self.position = nn.Parameter(0.2 * torch.randn(size[0] // 32 * (size[1] // 32), widths[-1]))
        self.blocks = nn.Sequential(
            *(Block(widths[-1], 2 * widths[-1], HEAD_WIDTH // 2) for _ in range(blocks)), nn.LayerNorm(widths[-1])
        )

    def forward(self, maps: Tensor) -> list[Tensor]:
        scales = [maps := stage(maps) for stage in self.stages]
        return [*scales[:-1], _as_maps(self.blocks(_as_tokens(maps) + self.position), maps)]


class TransformerStream(nn.Module):
    """A plain ViT, with four of its layers resampled to strides 4, 8, 16 and 32, as DiT does."""

    def __init__(self, channels: int, stride: int, width: int, blocks: int, size: Sequence[int]) -> None:
        super().__init__()
        self.widths = (width,) * 4
        self.taps = [blocks // 3, blocks // 2, 2 * blocks // 3, blocks]
        self.patches = nn.Conv2d(channels, width, VIT_PATCH // stride, VIT_PATCH // stride)
        self.position = nn.Parameter(0.02 * torch.randn(width, size[0] // VIT_PATCH, size[1] // VIT_PATCH))
        self.blocks = nn.ModuleList(Block(width, 4 * width, normed=False) for _ in range(blocks))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in self.taps)

        def double() -> nn.Module:
            return nn.ConvTranspose2d(width, width, 2, 2)

        self.resample = nn.ModuleList(
            [nn.Sequential(double(), nn.GELU(), double()), double(), nn.Identity(), nn.MaxPool2d(2)]
        )

    def forward(self, maps: Tensor) -> list[Tensor]:
        maps = self.patches(maps) + self.position
        layers = [_as_tokens(maps)]
        for block in self.blocks:
            layers.append(block(layers[-1]))
        parts = zip(self.taps, self.norms, self.resample, strict=True)
        return [resample(_as_maps(norm(layers[tap]), maps)) for tap, norm, resample in parts]
