"""GLAM's visual branch: a CNN over the rendered page, pooled over each node and its surroundings."""

from typing import Self

import torch
from torch import Tensor, nn

from export.models.hub import read_weights

# The surroundings of a node, as a part of the page on each side.
CONTEXT = 0.025
RESNET_WEIGHTS = "timm/resnet18.a1_in1k"
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Slim(nn.Sequential):
    """Small enough to cost less than rendering the page does. Trained from scratch."""

    channels = 32

    def __init__(self) -> None:
        super().__init__(
            *(nn.Conv2d(1, 16, 4, stride=4), nn.ReLU()),
            *(nn.Conv2d(16, 32, 3, stride=2, padding=1), nn.ReLU()),
            *(nn.Conv2d(32, 32, 3, padding=2, dilation=2), nn.ReLU()),
        )

    def start(self) -> None:
        for layer in self:
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight)


class Block(nn.Module):
    def __init__(self, before: int, channels: int) -> None:
        super().__init__()
        stride = channels // before
        self.conv1, self.bn1 = nn.Conv2d(before, channels, 3, stride, 1, bias=False), nn.BatchNorm2d(channels)
        self.conv2, self.bn2 = nn.Conv2d(channels, channels, 3, 1, 1, bias=False), nn.BatchNorm2d(channels)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.extend([nn.Conv2d(before, channels, 1, stride, bias=False), nn.BatchNorm2d(channels)])

    def forward(self, maps: Tensor) -> Tensor:
        return torch.relu(self.bn2(self.conv2(self.bn1(self.conv1(maps)).relu())) + self.downsample(maps))


class ResNet18(nn.Module):
    """The first three stages, which have the paper's 3 million parameters. Frozen at their ImageNet weights."""

    channels = 256

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64), Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256), Block(256, 256))
        self.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> Self:
        """The batch norms stay frozen too."""
        return super().train(False)

    def start(self) -> None:
        weights = read_weights(RESNET_WEIGHTS)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def forward(self, ink: Tensor) -> Tensor:
        mean, deviation = (ink.new_tensor(values)[:, None, None] for values in (IMAGENET_MEAN, IMAGENET_DEVIATION))
        colour = ((1 - ink - mean) / deviation).contiguous(memory_format=torch.channels_last)
        stem = nn.functional.max_pool2d(self.bn1(self.conv1(colour)).relu(), 3, 2, 1)
        maps: Tensor = self.layer3(self.layer2(self.layer1(stem)))
        return maps


BACKBONES: dict[str, type[Slim | ResNet18]] = {"slim": Slim, "resnet18": ResNet18}


def _coverage(begin: Tensor, end: Tensor, cells: int) -> Tensor:
    """For each span, the weights that average over the cells that it covers."""
    edges = torch.arange(cells, device=begin.device) / cells
    shared = (torch.minimum(end[:, None], edges + 1 / cells) - torch.maximum(begin[:, None], edges)).clamp(min=0)
    return shared / shared.sum(dim=1, keepdim=True).clamp(min=1e-6)


def pool(maps: Tensor, boxes: Tensor, reach: float) -> Tensor:
    """RoI average pooling as two products, which every runtime has."""
    channels, rows, columns = maps.shape
    across = _coverage(boxes[:, 0] - reach, boxes[:, 2] + reach, columns)
    down = _coverage(boxes[:, 1] - reach, boxes[:, 3] + reach, rows)
    strips = (down @ maps.permute(1, 2, 0).reshape(rows, -1)).reshape(-1, columns, channels)
    return (across[:, None] @ strips)[:, 0]


class VisualFeatures(nn.Module):
    def __init__(self, backbone: str, width: int) -> None:
        super().__init__()
        self.backbone = BACKBONES[backbone]()
        self.project = nn.Linear(2 * self.backbone.channels, width)

    def forward(self, images: Tensor, boxes: Tensor, sizes: list[int] | None) -> Tensor:
        maps = self.backbone(1 - images[:, None].float() / 255).float()
        with torch.autocast(maps.device.type, enabled=False):
            # A batch ends with nodes that only pad it, for which any image will do.
            pages = [(maps[i % len(maps)], part) for i, part in enumerate(boxes.split(sizes) if sizes else [boxes])]
            pooled = [torch.cat([pool(*page, 1e-3), pool(*page, CONTEXT)], dim=1) for page in pages]
        features: Tensor = self.project(torch.cat(pooled))
        return features
