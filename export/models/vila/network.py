"""The networks: a BERT-like encoder over words (the baseline and I-VILA), or over groups of words (H-VILA)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from edgelayout.models.vila.hints import BLOCK_NUMBER, BLOCK_NUMBERS, FAMILIES, HINTS, LEADS, PLACE, PLACES, WORD_HINTS
from edgelayout.models.vila.lexicon import PADDING
from edgelayout.models.vila.sequence import Scheme
from export.models.vila.roles import ROLES

# Waves for each side and size of a box. The shortest is a sixteenth of the page, which is coarser than the jitter.
OCTAVES = 6
HINT_WIDTH, LEAD_WIDTH = 192, 48
# LayoutLM's boxes are in thousandths of the page.
GRID = 1000
# Added to the attention score of padding. Half precision can hold it.
MASKED = -1e4


@dataclass(frozen=True)
class Shape:
    """The size of an encoder."""

    vocabulary: int  # rows of the embedding table
    width: int
    inner: int
    heads: int
    head_width: int
    layers: int
    epsilon: float
    grid: int  # rows of each of LayoutLM's tables of 2D positions, or 0 for another encoder


class Layer(nn.Module):
    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__()
        self.heads, self.dropout = shape.heads, nn.Dropout(dropout)
        attended = shape.heads * shape.head_width
        self.qkv, self.mix = nn.Linear(shape.width, 3 * attended), nn.Linear(attended, shape.width)
        self.up, self.down = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)
        self.mix_norm, self.down_norm = (nn.LayerNorm(shape.width, shape.epsilon) for _ in range(2))

    def attend(self, states: Tensor, present: Tensor) -> Tensor:
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in self.qkv(states).chunk(3, dim=-1)
        )
        bias = (~present).to(query.dtype)[:, None, None] * MASKED
        if torch.compiler.is_exporting():
            # Each pass over the scores costs a tenth of the time, so the product adds the bias, as one more channel.
            query = functional.pad(query * query.shape[-1] ** -0.5, (0, 1), value=1)
            key = torch.cat([key.transpose(2, 3), bias.expand(-1, self.heads, -1, -1)], dim=2)
            seen = (query @ key).softmax(-1) @ value
        else:
            seen = functional.scaled_dot_product_attention(query, key, value, bias)
        attended: Tensor = seen.transpose(1, 2).flatten(2)
        return attended

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.mix_norm(states + self.dropout(self.mix(attended)))
        finished: Tensor = self.down_norm(states + self.dropout(self.down(functional.gelu(self.up(states)))))
        return finished

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        return self.finish(states, self.attend(states, present))


class BoxEmbedding(nn.Module):
    """Smooth in the box, so that a few thousand pages can teach it. LayoutLM's pretrained tables are added to it."""

    frequencies: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.register_buffer("frequencies", math.pi * 2.0 ** torch.arange(OCTAVES), persistent=False)
        self.waves = _silent(nn.Linear(6 * 2 * OCTAVES, shape.width))
        self.tables = nn.ModuleDict({axis: nn.Embedding(shape.grid, shape.width) for axis in "xywh" if shape.grid})

    def forward(self, boxes: Tensor) -> Tensor:
        measures = torch.cat([boxes, boxes[..., 2:] - boxes[..., :2]], dim=-1)
        angles = (measures[..., None] * self.frequencies).flatten(-2)
        embedded: Tensor = self.waves(torch.cat([angles.sin(), angles.cos()], dim=-1))
        if self.tables:
            cells = (measures.clamp(0, 1) * GRID).round().long()
            for column, axis in enumerate("xyxywh"):
                embedded = embedded + self.tables[axis](cells[..., column])
        return embedded


class BlockContext(nn.Module):
    """Attention could find a block's other words and its first, but a few thousand pages do not teach it to."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.places, self.lead = nn.Embedding(PLACES, shape.width), nn.Linear(shape.width, LEAD_WIDTH)
        nn.init.normal_(self.places.weight, std=0.002)
        self.leads = _silent(nn.Linear((LEADS.stop - LEADS.start) * LEAD_WIDTH, shape.width))
        self.means = nn.ModuleList(_silent(nn.Linear(shape.width, shape.width)) for _ in range(shape.layers - 1))

    def forward(self, context: Tensor, leads: Tensor) -> Tensor:
        embedded: Tensor = self.places(context[..., PLACE]) + self.leads(functional.gelu(self.lead(leads)).flatten(-2))
        return embedded

    @staticmethod
    def members(context: Tensor, present: Tensor) -> Tensor:
        """For each position, a row with a one for its block."""
        numbers = torch.arange(BLOCK_NUMBERS, device=context.device, dtype=context.dtype)
        return ((context[..., BLOCK_NUMBER, None] == numbers) & present[..., None]).float()

    def shared(self, number: int, states: Tensor, members: Tensor) -> Tensor:
        """What each position takes from the mean of its block, after the layer of that number."""
        shares = members / members.sum(dim=1, keepdim=True).clamp(min=1)
        taken: Tensor = members @ self.means[number](shares.transpose(1, 2) @ states)
        return taken


class Network(nn.Module):
    """Takes the SDK's inputs with a batch axis in front, and gives the logits of the roles at each position."""

    used_hints: Tensor

    def __init__(self, shape: Shape, scheme: Scheme, families: tuple[str, ...], dropout: float = 0.0) -> None:
        super().__init__()
        self.shape, self.scheme, self.families = shape, scheme, families
        self.register_buffer("used_hints", torch.zeros(HINTS), persistent=False)
        for family in families:
            self.used_hints[FAMILIES[family]] = 1
        self.pieces = nn.Embedding(shape.vocabulary, shape.width, PADDING)
        self.positions = nn.Embedding(max(scheme.window, scheme.group_words), shape.width)
        self.boxes = BoxEmbedding(shape)
        self.hints = nn.Sequential(nn.Linear(HINTS, HINT_WIDTH), nn.GELU(), _silent(nn.Linear(HINT_WIDTH, shape.width)))
        self.norm, self.dropout = nn.LayerNorm(shape.width, shape.epsilon), nn.Dropout(dropout)
        self.layers = nn.ModuleList(Layer(shape, dropout) for _ in range(shape.layers))
        self.context = BlockContext(shape) if scheme.context else None
        self.classifier: nn.Module = nn.Linear(shape.width, len(ROLES))
        if scheme.method == "h-vila":
            self.word_hints = _silent(nn.Linear(WORD_HINTS.stop, shape.width))
            self.word_norm, self.group_layer = nn.LayerNorm(shape.width, shape.epsilon), Layer(shape, dropout)
            # A layer's output is far longer than an embedding, and would drown the box and the hints.
            self.group_scale = nn.Parameter(torch.full((shape.width,), 0.15))
            self.classifier = nn.Sequential(
                nn.Linear(shape.width, HINT_WIDTH), nn.GELU(), nn.Linear(HINT_WIDTH, len(ROLES))
            )

    def forward(
        self,
        pieces: Tensor,
        boxes: Tensor,
        hints: Tensor,
        word_hints: Tensor | None = None,
        context: Tensor | None = None,
    ) -> Tensor:
        if word_hints is None:
            states, present = self.embed(pieces), pieces[..., 0] != PADDING
        else:
            states, present = self.encode_groups(pieces, word_hints), pieces[..., 0, 0] != PADDING
        states = states + self.boxes(boxes) + self.hints(hints * self.used_hints)
        members = None
        if self.context is not None and context is not None:
            states = states + self.context(context, self.pieces(context[..., LEADS]))
            members = self.context.members(context, present)
        logits: Tensor = self.classifier(self.encode(states, present, members))
        return logits

    def embed(self, pieces: Tensor) -> Tensor:
        """The row for padding is zero."""
        counts = (pieces != PADDING).float().sum(dim=-1, keepdim=True).clamp(min=1)
        embedded: Tensor = self.pieces(pieces).sum(dim=-2) * counts.rsqrt()
        return embedded

    def encode(self, embedded: Tensor, present: Tensor, members: Tensor | None = None) -> Tensor:
        states: Tensor = self.dropout(self.norm(embedded + self._places(embedded)))
        for number, layer in enumerate(self.layers):
            if number and self.context is not None and members is not None:
                states = states + self.context.shared(number - 1, states, members)
            states = layer(states, present)
        return states

    def encode_groups(self, pieces: Tensor, word_hints: Tensor) -> Tensor:
        """The mean over a group's words is taken straight after attention, which spares two thirds of the work."""
        words = self.embed(pieces) + self.word_hints(word_hints * self.used_hints[WORD_HINTS])
        words, present = words.flatten(0, 1), (pieces[..., 0] != PADDING).flatten(0, 1)
        words = self.dropout(self.word_norm(words + self._places(words)))
        shares = (present / present.float().sum(dim=1, keepdim=True).clamp(min=1))[:, None]
        groups = self.group_layer.finish(shares @ words, shares @ self.group_layer.attend(words, present))
        scaled: Tensor = groups.reshape(*pieces.shape[:2], -1) * self.group_scale
        return scaled

    def _places(self, states: Tensor) -> Tensor:
        places: Tensor = self.positions(torch.arange(states.shape[1], device=states.device))
        return places


def _silent(layer: nn.Linear) -> nn.Linear:
    """Starting from nearly nothing, a new input does not upset the pretrained encoder."""
    nn.init.normal_(layer.weight, std=0.002)
    # Biases that began equal would stay so, and the exporter would keep only one of their names.
    nn.init.normal_(layer.bias, std=0.002)
    return layer
