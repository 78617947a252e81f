"""Train I-VILA, H-VILA or the baseline on word sets."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from edgelayout.models.vila import Vila
from edgelayout.models.vila.hints import FAMILIES
from edgelayout.models.vila.lexicon import Lexicon
from edgelayout.models.vila.sequence import METHODS, Scheme
from edgelayout.models.vila.words import GROUPS
from export import trainer
from export.models.vila.batches import Batches, marginal_loss
from export.models.vila.checkpoint import TrainedTagger
from export.models.vila.examples import Example, read_examples
from export.models.vila.network import Network
from export.models.vila.pretrained import Encoder
from export.models.vila.roles import ROLES, confusion, f1_by_role, macro_f1
from export.models.vila.targets import allowed_roles

MAX_GRADIENT = 1.0
# Layers that have no pretrained weights learn this much faster.
NEW_LAYERS, NEW_LAYER_RATE = ("boxes.waves", "hints", "word_hints", "context", "classifier"), 3
# Positions of a window: words and boundaries, or H-VILA's groups.
WORD_WINDOW, GROUP_WINDOW = 512, 128
# Most lines are shorter. A block's role shows in its first lines and its last.
GROUP_WORDS = {"lines": 12, "blocks": 32}


def make_parser() -> argparse.ArgumentParser:
    data = "word sets, or files made by export.models.vila.examples"
    parser = trainer.make_parser(__doc__, data, steps=4000, batch=32, rate=3e-4)
    add = parser.add_argument
    add("--held", type=Path, nargs="+", default=[], help="sets to measure on at the end")
    add("--method", choices=METHODS, default="i-vila", help="the baseline is told of no groups")
    add("--groups", choices=GROUPS, default="lines", help="blocks are GLAM's regions")
    add(
        "--hints", choices=FAMILIES, nargs="*", help="none gives the paper's inputs; without it, all that suit --method"
    )
    add("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="a Hugging Face name or folder")
    add("--layers", type=int, help="keep only the encoder's first layers")
    add("--heads", type=int, help="keep only this many of each layer's attention heads")
    add("--init", type=Path, help="run or model folder to go on from, in place of the six options above")
    add("--no-narrowing", dest="narrow", action="store_false", help="teach coarse labels as they are; see targets.py")
    add("--dropout", type=float, default=0.1, help="of layers")
    return parser


def start_tagger(options: argparse.Namespace) -> TrainedTagger:
    if options.init:
        return TrainedTagger.read(options.init, options.dropout)
    suited = ("word",) if options.method == "baseline" else tuple(FAMILIES)
    families = suited if options.hints is None else tuple(options.hints)
    window = GROUP_WINDOW if options.method == "h-vila" else WORD_WINDOW
    scheme = Scheme(options.method, options.groups, window, GROUP_WORDS[options.groups], context="region" in families)
    encoder = Encoder.read(options.encoder)
    return TrainedTagger(
        encoder.start(scheme, families, options.layers, options.heads, options.dropout), encoder.tokenizer_json
    )


def make_optimisers(network: Network, options: argparse.Namespace) -> list[torch.optim.Optimizer]:
    return [trainer.adamw(network, options, lambda name: NEW_LAYER_RATE if name.startswith(NEW_LAYERS) else 1)]


def measure(model: Vila, examples: Sequence[Example]) -> dict[str, object]:
    """Scores the SDK's words: against the labels as they are and, if some are coarse, as they are narrowed."""
    found = model.predict([example.words for example in examples])
    given, narrowed = [], []
    for example, roles in zip(examples, found, strict=True):
        given.append(confusion(example.roles, roles, example.coarse))
        allowed = allowed_roles(example)
        # Where several roles are allowed, the answer is right if it is one of them, and else the label stands.
        only = np.where(allowed & (allowed - 1), example.roles, np.log2(allowed).astype(int))
        is_right = (allowed >> roles & 1 > 0) & (example.roles < len(ROLES))
        narrowed.append(confusion(np.where(is_right, roles, only), roles, example.coarse))
    counts = np.sum(given, axis=0)
    figures: dict[str, object] = {"macro_f1": macro_f1(counts), "f1": f1_by_role(counts)}
    if any(example.coarse for example in examples):
        figures["narrowed_macro_f1"] = macro_f1(np.sum(narrowed, axis=0))
    return figures


def main(arguments: Sequence[str] | None = None) -> None:
    parser = make_parser()
    options = trainer.start(parser, arguments)
    network, tokenizer_json = start_tagger(options)
    sets, held = [read_examples(data.path) for data in options.data], {p: read_examples(p) for p in options.held}
    if empty := [path for path, examples in held.items() if not examples]:
        parser.error(f"{empty[0]} has no page with labelled words")
    batches = Batches(options.data, sets, Lexicon(tokenizer_json), network.scheme, options.device, options.narrow)

    def losses(rng: np.random.Generator) -> trainer.Losses:
        batch = batches.draw(options.batch, rng)
        return {"roles": marginal_loss(network(**batch.inputs), batch)}

    trained = trainer.train(network, losses, options, optimisers=make_optimisers, max_gradient=MAX_GRADIENT)
    tagger = TrainedTagger(trained, tokenizer_json)
    tagger.write(options.out)
    model = tagger.as_model(options.batch if options.device.type == "cuda" else 1)
    trainer.report(options.out, {str(path): measure(model, examples) for path, examples in held.items()})


if __name__ == "__main__":
    main()
