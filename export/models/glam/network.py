"""The graph network: convolutions over each node's slots, page-wide attention, and heads for nodes and edges."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from edgelayout import _core
from edgelayout.models.glam_padding import MAX_KEYS
from export.models.glam.visual import VisualFeatures

TOKEN_WIDTH = 12
EDGE_WIDTH = 24
LINK_WIDTH = 32
HEADS, HEAD_WIDTH = 2, 24


@dataclass(frozen=True)
class Config:
    labels: tuple[str, ...]
    width: int = 112
    hidden: int = 160
    message: int = 20
    # One letter a layer: "c" is a graph convolution and "a" page-wide attention.
    layers: str = "ccacacc"
    use_tokens: bool = True
    visual: str | None = None  # a key of BACKBONES


class Outputs(NamedTuple):
    classes: Tensor  # logits, the last for "in no region"
    links: Tensor  # logits
    margins: Tensor
    extents: Tensor  # squashed distances to the sides of the node's region


def gather(values: Tensor, neighbours: Tensor) -> Tensor:
    """One row for each slot of each node."""
    return values.index_select(0, neighbours)


class GraphConvolution(nn.Module):
    """Each slot has weights of its own, as each tap of an image convolution has, and the edge gates what passes."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.send = nn.Linear(config.width, config.message)
        self.gate = nn.Linear(EDGE_WIDTH, config.message, bias=False)
        self.mix = nn.Linear(config.width + _core.SLOTS * config.message, config.hidden)
        self.out = nn.Linear(config.hidden, config.width)

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor, sizes: list[int] | None) -> Tensor:
        messages = gather(self.send(nodes), neighbours) * self.gate(edges)
        joined = torch.cat([nodes, messages.reshape(-1, _core.SLOTS * self.send.out_features)], dim=1)
        update: Tensor = self.out(self.mix(joined).relu())
        return update


class PageAttention(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.project = nn.Linear(config.width, 3 * HEADS * HEAD_WIDTH)
        self.out = nn.Linear(HEADS * HEAD_WIDTH, config.width)

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor, sizes: list[int] | None) -> Tensor:
        projected = self.project(nodes).float()
        with torch.autocast(nodes.device.type, enabled=False) if sizes else nullcontext():
            found = torch.cat([*map(self.attend, projected.split(sizes))]) if sizes else self.attend(projected)
        update: Tensor = self.out(found)
        return update

    @staticmethod
    def attend(page: Tensor) -> Tensor:
        count = page.shape[0]
        query, key, value = page.reshape(-1, 3 * HEADS, HEAD_WIDTH).transpose(0, 1).split(HEADS)
        if torch.compiler.is_exporting() or count > MAX_KEYS:
            chosen = torch.arange(0, count, (count + MAX_KEYS - 1) // MAX_KEYS, device=page.device)
            key, value = key.index_select(1, chosen), value.index_select(1, chosen)
        weights: Tensor = (query @ key.transpose(1, 2) * HEAD_WIDTH**-0.5).softmax(dim=-1)
        return weights.matmul(value).transpose(0, 1).reshape(-1, HEADS * HEAD_WIDTH)


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.vocabulary = nn.Embedding(_core.VOCABULARY, TOKEN_WIDTH)
        nn.init.normal_(self.vocabulary.weight, std=0.05)
        self.embed_edge = nn.Linear(_core.EDGE_FEATURES, EDGE_WIDTH, bias=False)
        self.embed = nn.Linear(_core.NODE_FEATURES + _core.TOKENS * TOKEN_WIDTH + _core.SLOTS * EDGE_WIDTH, width)
        # Added to replayed pages in training, so that their habits of labelling need not become the model's.
        self.replay_mark = nn.Parameter(torch.zeros(width))
        kinds = {"c": GraphConvolution, "a": PageAttention}
        self.layers = nn.ModuleList(kinds[letter](config) for letter in config.layers)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(len(config.layers) + 1))
        self.node_head = nn.Linear(width, len(config.labels) + 1 + 4 + 4)
        self.link_from, self.link_to = nn.Linear(width, LINK_WIDTH), nn.Linear(width, LINK_WIDTH)
        self.link_edge = nn.Linear(EDGE_WIDTH, LINK_WIDTH, bias=False)
        self.link_slot = nn.Parameter(torch.zeros(_core.SLOTS, LINK_WIDTH))
        self.link_head = nn.Linear(LINK_WIDTH, 1)
        if config.visual:
            self.visual = VisualFeatures(config.visual, width)
            self.visual_fusion = PageAttention(config)
            # A network that was trained without pixels starts out unchanged by them.
            for parameter in (*self.visual_fusion.out.parameters(), *self.visual.project.parameters()):
                nn.init.zeros_(parameter)

    def forward(
        self,
        nodes: Tensor,
        edges: Tensor,
        tokens: Tensor,
        neighbours: Tensor,
        image: Tensor | None = None,
        boxes: Tensor | None = None,
        sizes: list[int] | None = None,
        replayed: Tensor | None = None,
        dropout: float = 0,
    ) -> Outputs:
        """Takes one page, or several end to end, with their numbers of nodes in `sizes`."""
        neighbours = neighbours.reshape(-1)
        edges = self.embed_edge(edges.reshape(-1, _core.EDGE_FEATURES)).relu()
        if dropout:
            tokens = tokens * (torch.rand(tokens.shape, device=tokens.device) > 2 * dropout)
            nodes = functional.dropout(nodes, dropout / 2)
        words = self.vocabulary(tokens if self.config.use_tokens else tokens * 0).flatten(1)
        own_edges = edges.reshape(-1, _core.SLOTS * EDGE_WIDTH)
        state = self.embed(torch.cat([nodes.to(edges.dtype), words.to(edges.dtype), own_edges], dim=1))
        if replayed is not None:
            state = state + (replayed[:, None] * self.replay_mark).to(state.dtype)
        if self.config.visual:
            state = state + self.visual(image, boxes, sizes)
            state = state + self.visual_fusion(
                functional.layer_norm(state, [self.config.width]), edges, neighbours, sizes
            )
        for layer, norm in zip(self.layers, self.norms, strict=False):
            update = layer(norm(state), edges, neighbours, sizes)
            if dropout:
                update = update * functional.dropout(update.new_ones(len(update), 1), dropout)
            state = state + update
        state = self.norms[-1](state)

        pairs = (gather(self.link_to(state), neighbours) + self.link_edge(edges)).reshape(-1, _core.SLOTS, LINK_WIDTH)
        pairs = pairs + self.link_slot.to(pairs.dtype) + self.link_from(state)[:, None]
        links = self.link_head(pairs.relu().reshape(-1, LINK_WIDTH)).reshape(-1, _core.SLOTS)
        classes, margins, extents = self.node_head(state).float().split([len(self.config.labels) + 1, 4, 4], dim=1)
        return Outputs(classes, links.float(), margins / 4, extents)


class Inference(nn.Module):
    """The network as the SDK calls it: one page in, probabilities out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        nodes: Tensor,
        edges: Tensor,
        neighbours: Tensor,
        tokens: Tensor,
        boxes: Tensor | None = None,
        image: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        outputs = self.network(nodes, edges, tokens, neighbours, image, boxes)
        return outputs.classes.softmax(dim=1), outputs.links.sigmoid(), outputs.margins, outputs.extents
