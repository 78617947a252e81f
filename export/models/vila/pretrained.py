"""Reading a Hugging Face encoder (BERT, LayoutLM, RoBERTa or DistilBERT), and starting a network from it."""

import dataclasses
import json
import re
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from edgelayout.models.vila.lexicon import BOUNDARY, RESERVED, UNKNOWN
from edgelayout.models.vila.sequence import Scheme
from export.models.hub import find_file, read_weights
from export.models.vila.network import Network, Shape

CONFIG_FILE, TOKENIZER_FILE = "config.json", "tokenizer.json"
KINDS = ("bert", "layoutlm", "roberta", "distilbert")
WORD_TABLE = "embeddings.word_embeddings.weight"
# A layer's parts: our name, then BERT's and DistilBERT's.
PARTS = {
    "q": ("attention.self.query", "attention.q_lin"),
    "k": ("attention.self.key", "attention.k_lin"),
    "v": ("attention.self.value", "attention.v_lin"),
    "mix": ("attention.output.dense", "attention.out_lin"),
    "mix_norm": ("attention.output.LayerNorm", "sa_layer_norm"),
    "up": ("intermediate.dense", "ffn.lin1"),
    "down": ("output.dense", "ffn.lin2"),
    "down_norm": ("output.LayerNorm", "output_layer_norm"),
}


class Encoder(NamedTuple):
    config: dict[str, Any]
    weights: dict[str, Tensor]  # without the prefix that a model with a head gives them
    tokenizer_json: str

    @classmethod
    def read(cls, name: str) -> "Encoder":
        """`name` is a folder, or a model on the Hugging Face Hub."""
        config = json.loads(find_file(name, CONFIG_FILE).read_bytes())
        if (kind := config.get("model_type")) not in KINDS:
            raise ValueError(f"{name} is a model of type {kind!r}. The encoder must be one of {', '.join(KINDS)}.")
        weights = {
            re.sub(r"\.beta$", ".bias", re.sub(r"\.gamma$", ".weight", key)): value
            for key, value in read_weights(name, f"{kind}.").items()
        }
        return cls(config, weights, find_file(name, TOKENIZER_FILE).read_text(encoding="utf-8"))

    @property
    def is_distilbert(self) -> bool:
        return bool(self.config["model_type"] == "distilbert")

    def key(self, layer: int, part: str) -> str:
        stack = "transformer" if self.is_distilbert else "encoder"
        return f"{stack}.layer.{layer}.{PARTS[part][self.is_distilbert]}"

    @property
    def shape(self) -> Shape:
        rows, width = self.weights[WORD_TABLE].shape
        heads = self.config["n_heads" if self.is_distilbert else "num_attention_heads"]
        return Shape(
            vocabulary=rows + RESERVED,
            width=width,
            inner=len(self.weights[f"{self.key(0, 'up')}.bias"]),
            heads=heads,
            head_width=width // heads,
            layers=self.config["n_layers" if self.is_distilbert else "num_hidden_layers"],
            epsilon=self.config.get("layer_norm_eps", 1e-12),
            grid=len(self.weights.get("embeddings.x_position_embeddings.weight", ())),
        )

    def start(
        self,
        scheme: Scheme,
        families: tuple[str, ...],
        layers: int | None = None,
        heads: int | None = None,
        dropout: float = 0.0,
    ) -> Network:
        """A network with the first `layers` of this encoder. As in the paper, a group encoder copies the first."""
        for name, kept, most in ("layers", layers, self.shape.layers), ("heads", heads, self.shape.heads):
            if kept is not None and not 0 < kept <= most:
                raise ValueError(f"The encoder has {most} {name}, so {kept} cannot be kept.")
        shape = dataclasses.replace(self.shape, layers=layers or self.shape.layers, heads=heads or self.shape.heads)
        network = Network(shape, scheme, families, dropout)
        state = {"pieces.weight": self._pieces(), "positions.weight": self._positions(network.positions.num_embeddings)}
        for axis in network.boxes.tables:
            state[f"boxes.tables.{axis}.weight"] = self.weights[f"embeddings.{axis}_position_embeddings.weight"]
        norms, sources = ["norm"], {f"layers.{number}": number for number in range(shape.layers)}
        if scheme.method == "h-vila":
            norms.append("word_norm")
            sources["group_layer"] = 0
        for kind in ("weight", "bias"):
            state |= {f"{norm}.{kind}": self.weights[f"embeddings.LayerNorm.{kind}"] for norm in norms}
            for ours, number in sources.items():
                parts = {part: self.weights[f"{self.key(number, part)}.{kind}"] for part in PARTS}
                channels = self._strongest_heads(number, shape.heads)
                parts["qkv"] = torch.cat([parts.pop(part)[channels] for part in "qkv"])
                if kind == "weight":
                    parts["mix"] = parts["mix"][:, channels]
                state |= {f"{ours}.{part}.{kind}": value for part, value in parts.items()}
        network.load_state_dict(network.state_dict() | state)
        return network

    def _strongest_heads(self, layer: int, count: int) -> Tensor:
        """The channels of the heads that have the largest weights in and out."""
        values, mix = (self.weights[f"{self.key(layer, part)}.weight"] for part in ("v", "mix"))
        strengths = (values.norm(dim=1) * mix.norm(dim=0)).view(self.shape.heads, -1)
        kept = strengths.sum(dim=1).topk(count).indices.sort().values
        return torch.arange(strengths.numel()).view_as(strengths)[kept].flatten()

    def _pieces(self) -> Tensor:
        table, tokenizer = self.weights[WORD_TABLE], Tokenizer.from_str(self.tokenizer_json)
        reserved = torch.zeros(RESERVED, table.shape[1])
        for row, names in ((BOUNDARY, ("[SEP]", "</s>")), (UNKNOWN, ("[UNK]", "<unk>"))):
            for piece in map(tokenizer.token_to_id, names):
                if piece is not None:
                    reserved[row] = table[piece]
        return torch.cat([reserved, table])

    def _positions(self, count: int) -> Tensor:
        """RoBERTa's begin after its padding's. All text is of the first type, whose embedding is added in here."""
        first = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
        table = self.weights["embeddings.position_embeddings.weight"][first:]
        if count > len(table):
            raise ValueError(f"The encoder has {len(table)} positions, too few for a window of {count}.")
        return table[:count] + self.weights.get("embeddings.token_type_embeddings.weight", torch.zeros(1))[0]
