"""Train GLAM on page sets."""

import argparse
import dataclasses
import math
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from export import trainer
from export.checkpoint import Checkpoint
from export.data.pageset import read_pages
from export.models.glam.augment import augment
from export.models.glam.checkpoint import as_model, load_network
from export.models.glam.examples import Example, read_examples
from export.models.glam.loss import joint_loss
from export.models.glam.network import Config, Network
from export.models.glam.targets import Sample, make_sample
from export.models.glam.visual import BACKBONES
from export.pages import measure

# A denser page would take the time of a whole batch, for what is usually one table.
MAX_NODES = 900
DRAWS_PER_PAGE = 20  # of a batch, before the data is given up as unusable
# Batches are padded to a multiple of this, because PyTorch compiles its bfloat16 kernels anew for each shape.
BATCH_NODES_STEP = 128
# Enough to keep what pre-training taught, and quick to read.
REPLAY_PAGES_PER_SET = 2500
MAX_GRADIENT = 2.0
INPUTS = "nodes", "edges", "tokens", "neighbours", "image", "boxes", "replayed"
SHAPE_OPTIONS = ("width", "hidden", "message", "layers", "use_tokens", "visual")


def make_parser() -> argparse.ArgumentParser:
    parser = trainer.make_parser(__doc__, "page sets", rate=4e-3, decay=0.1)
    add = parser.add_argument
    add("--held", type=Path, nargs="+", default=[], help="page sets to measure on at the end")
    add("--init", type=Path, help="run to start from, such as export/models/glam/runs/final")
    add("--replay", type=trainer.WeightedSet.parse, nargs="+", default=[], help="more page sets, against forgetting")
    add("--dropout", type=float, default=0.1, help="of layers; half as much of features, twice as much of tokens")
    add("--augment", type=float, default=0.9, help="part of the pages that are varied")
    for name in SHAPE_OPTIONS[:4]:
        add(f"--{name}", type=type(getattr(Config, name)), default=getattr(Config, name), help="see network.py")
    add("--no-tokens", dest="use_tokens", action="store_false", help="leave out the hashed words")
    add("--visual", choices=BACKBONES, help="add the visual branch, with this CNN")
    return parser


def read_sets(options: argparse.Namespace) -> list[list[Example]]:
    """Those to train on, then those to replay."""
    visual = bool(options.visual)
    sets = [list(read_examples(data.path, visual=visual)) for data in options.data]
    for data in options.replay:
        pages = read_pages(data.path)
        sets.append(list(read_examples(data.path, pages[:: math.ceil(len(pages) / REPLAY_PAGES_PER_SET) or 1], visual)))
    return sets


def start_network(options: argparse.Namespace, labels: tuple[str, ...]) -> Network:
    if not options.init:
        network = Network(Config(labels, **{name: getattr(options, name) for name in SHAPE_OPTIONS}))
        inherited = {}
    else:
        parent = load_network(options.init)
        inherited = parent.state_dict()
        if set(labels) <= set(parent.config.labels):
            labels = parent.config.labels
        else:
            del inherited["node_head.weight"], inherited["node_head.bias"]
        network = Network(dataclasses.replace(parent.config, labels=labels, visual=options.visual))
    if options.visual:
        network.visual.backbone.start()
    network.load_state_dict(inherited, strict=False)
    return network


def make_optimisers(network: Network, options: argparse.Namespace) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, which it trains in fewer steps, and AdamW for the rest."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_inner = parameter.ndim == 2 and not name.startswith(("vocabulary", "node_head", "link_head", "link_slot"))
        if parameter.requires_grad:
            (matrices if is_inner else others).append(parameter)
    return [
        torch.optim.Muon(matrices, weight_decay=options.decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=options.decay / 5, fused=True),
    ]


def collate(samples: Sequence[Sample]) -> tuple[dict[str, Tensor], list[int]]:
    """The pages end to end, with a last one that pads the batch; and their numbers of nodes."""
    sizes = [len(sample["nodes"]) for sample in samples]
    for sample, first in zip(samples, np.cumsum([0, *sizes]), strict=False):
        sample["neighbours"] += first
    padding = BATCH_NODES_STEP - sum(sizes) % BATCH_NODES_STEP

    def joined(name: str) -> NDArray[Any]:
        arrays = [sample[name] for sample in samples]
        zeros = np.zeros((0 if name == "image" else padding, *arrays[0].shape[1:]), arrays[0].dtype)
        return np.concatenate([*arrays, zeros])

    return {name: torch.from_numpy(joined(name)) for name in samples[0]}, [*sizes, padding]


def main(arguments: Sequence[str] | None = None) -> None:
    options = trainer.start(make_parser(), arguments)
    sets = read_sets(options)
    examples, chances = [page for part in sets for page in part], trainer.chances(options.data + options.replay, sets)
    first_replayed = sum(map(len, sets[: len(options.data)]))
    network = start_network(options, tuple(sorted({label for example in examples for label in example.labels})))

    def draw(rng: np.random.Generator) -> Iterator[Sample]:
        for at in rng.choice(len(examples), DRAWS_PER_PAGE * options.batch, p=chances):
            example = augment(examples[at], rng) if rng.random() < options.augment else examples[at]
            sample = make_sample(example, network.config.labels)
            if 0 < (size := len(sample["nodes"])) <= MAX_NODES:
                yield sample | {"replayed": np.full(size, at >= first_replayed, np.float32)}
        raise SystemExit("Nearly all pages are empty or too dense to train on. Scans need a text layer.")

    def losses(rng: np.random.Generator) -> trainer.Losses:
        batch, sizes = collate(list(islice(draw(rng), options.batch)))
        batch = {name: values.to(options.device) for name, values in batch.items()}
        inputs = {name: batch.get(name) for name in INPUTS}
        return joint_loss(network(**inputs, sizes=sizes, dropout=options.dropout), batch)

    trained = trainer.train(network, losses, options, optimisers=make_optimisers, max_gradient=MAX_GRADIENT)
    Checkpoint("glam", dataclasses.asdict(trained.config), trained.state_dict()).write(options.out)
    trainer.report(options.out, {str(folder): measure([as_model(trained)], [folder]) for folder in options.held})


if __name__ == "__main__":
    main()
