"""Cut a BERT encoder down to fewer layers, narrower feed-forward layers and the word pieces that papers use."""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import save_file
from tokenizers import Tokenizer

from export.models.hub import WEIGHTS_FILE
from export.models.vila.examples import Example, read_examples
from export.models.vila.pretrained import CONFIG_FILE, TOKENIZER_FILE, WORD_TABLE, Encoder

# Special tokens, and the single characters with which any Latin, Greek or Cyrillic word can be spelt.
ALWAYS_KEPT = re.compile(r"\[[A-Z]+\]|(##)?[!-\u052f\u2000-\u2bff]")


def commonest_pieces(tokenizer: Tokenizer, sets: Sequence[Sequence[Example]], count: int) -> list[str]:
    """By the share of each set's documents that use them, in the order of their ids."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    shares: defaultdict[str, float] = defaultdict(float)
    for examples in sets:
        documents = defaultdict(set)
        for example in examples:
            documents[example.document].update(example.words.texts)
        words = list(set().union(*documents.values()))
        pieces = {word: tokenizer.encode(word, add_special_tokens=False).tokens for word in words}
        users = Counter(piece for used in documents.values() for piece in {p for word in used for p in pieces[word]})
        for piece, number in users.items():
            shares[piece] += number / len(documents)
    ids = tokenizer.get_vocab()
    ranked = sorted(ids, key=lambda piece: (not ALWAYS_KEPT.fullmatch(piece), -shares[piece], ids[piece]))
    return sorted(ranked[:count], key=ids.__getitem__)


def shrink(encoder: Encoder, sets: Sequence[Sequence[Example]], layers: int, inner: int, vocabulary: int) -> Encoder:
    description = json.loads(encoder.tokenizer_json)
    if encoder.config["model_type"] not in ("bert", "layoutlm") or "vocab" not in description["model"]:
        raise ValueError("Only an encoder of type bert or layoutlm can be shrunk.")
    tokenizer = Tokenizer.from_str(encoder.tokenizer_json)
    pieces = commonest_pieces(tokenizer, sets, vocabulary)
    description["model"]["vocab"] = {piece: number for number, piece in enumerate(pieces)}
    description |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}

    layers, inner = min(layers, encoder.shape.layers), min(inner, encoder.shape.inner)
    kept = ("embeddings.", *(f"encoder.layer.{number}." for number in range(layers)))
    weights = {key: value for key, value in encoder.weights.items() if key.startswith(kept) and "_ids" not in key}
    weights[WORD_TABLE] = weights[WORD_TABLE][[tokenizer.token_to_id(piece) for piece in pieces]]
    for number in range(layers):
        up, bias, down = (
            f"{encoder.key(number, part)}.{kind}"
            for part, kind in (("up", "weight"), ("up", "bias"), ("down", "weight"))
        )
        # The units with the largest weights in and out.
        units = (weights[up].norm(dim=1) * weights[down].norm(dim=0)).topk(inner).indices
        weights |= {up: weights[up][units], bias: weights[bias][units], down: weights[down][:, units]}
    config = encoder.config | {"num_hidden_layers": layers, "intermediate_size": inner, "vocab_size": len(pieces)}
    return Encoder(config, weights, json.dumps(description, ensure_ascii=False))


def write_encoder(encoder: Encoder, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG_FILE).write_text(json.dumps(encoder.config, indent=2), encoding="utf-8")
    (folder / TOKENIZER_FILE).write_text(encoder.tokenizer_json, encoding="utf-8")
    save_file({key: value.half().contiguous() for key, value in encoder.weights.items()}, folder / WEIGHTS_FILE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("data", type=Path, nargs="+", help="word sets or files of examples, whose text chooses the pieces")
    add("--out", type=Path, required=True, help="folder to write, for the --encoder of training")
    add("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="a Hugging Face name or folder")
    add("--layers", type=int, default=4, help="layers to keep")
    add("--inner", type=int, default=768, help="units to keep in each feed-forward layer")
    add("--vocabulary", type=int, default=7000, help="word pieces to keep")
    options = parser.parse_args()
    encoder, sets = Encoder.read(options.encoder), [read_examples(path) for path in options.data]
    write_encoder(shrink(encoder, sets, options.layers, options.inner, options.vocabulary), options.out)


if __name__ == "__main__":
    main()
