"""What VGT takes from published models."""

import torch
from torch import Tensor
from torch.nn import functional

from export.models.hub import read_weights
from export.models.vgt.network import EMBEDDING_WIDTH
from export.models.vgt.streams import TransformerStream

LAYOUTLM = "microsoft/layoutlm-base-uncased"
# A block's parts: our name, then ViT's.
VIT_NAMES = {
    "before": "layernorm_before",
    "after": "layernorm_after",
    "out": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}


def grid_embedding(name: str) -> Tensor:
    """LayoutLM's sub-word embeddings along their main axes, with unit variance. [PAD] is zero, like padding."""
    table = read_weights(name, "layoutlm.")["embeddings.word_embeddings.weight"]
    table = functional.normalize(table - table.mean(0))
    reduced = table @ torch.linalg.eigh(table.T @ table)[1][:, -EMBEDDING_WIDTH:]
    reduced = functional.normalize(reduced / reduced.std(0)) * EMBEDDING_WIDTH**0.5
    reduced[0] = 0
    return reduced  # type: ignore[no-any-return]


def start_from_vit(stream: TransformerStream, name: str, is_image: bool) -> None:
    """The grid stream takes the blocks and positions, but has patches of its own."""
    source, state = read_weights(name, "vit."), dict[str, Tensor]()
    for number in range(len(stream.blocks)):
        for kind in "weight", "bias":
            layer = f"encoder.layer.{number}"
            state |= {f"blocks.{number}.{a}.{kind}": source[f"{layer}.{b}.{kind}"] for a, b in VIT_NAMES.items()}
            parts = [source[f"{layer}.attention.attention.{part}.{kind}"] for part in ("query", "key", "value")]
            state[f"blocks.{number}.qkv.{kind}"] = torch.cat(parts)
    positions = source["embeddings.position_embeddings"][0, 1:].T
    square = positions.unflatten(1, (round(positions.shape[1] ** 0.5), -1))[None]
    state["position"] = functional.interpolate(square, stream.position.shape[1:], mode="bicubic")[0]
    if is_image:
        # ViT takes three colours from -1 to 1. This takes ink, from 0 on white to 1 on black.
        grey = source["embeddings.patch_embeddings.projection.weight"].sum(1, keepdim=True)
        state["patches.weight"] = -2 * grey
        state["patches.bias"] = source["embeddings.patch_embeddings.projection.bias"] + grey.sum((1, 2, 3))
    stream.load_state_dict(state, strict=False)
