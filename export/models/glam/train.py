"""Train GLAM on page sets. Run the same command again to resume."""

import argparse
import copy
import dataclasses
import logging
import math
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from export.data.pageset import read_pages
from export.models.glam.augment import augment
from export.models.glam.checkpoint import CHECKPOINT_FILE, load_network, load_state, save_state
from export.models.glam.examples import Example, read_examples
from export.models.glam.loss import joint_loss
from export.models.glam.network import Config, Network
from export.models.glam.targets import Sample, make_sample
from export.models.glam.visual import BACKBONES

log = logging.getLogger(__name__)

STEPS_PER_CHECKPOINT = 200
WARM_UP, COOL_DOWN = 0.03, 0.7  # parts of the run
# The averaged weights remember about this part of the run.
AVERAGE_SPAN = 0.15
# A denser page would take the time of a whole batch, for what is usually one table.
MAX_NODES = 900
# Batches are padded to a multiple of this, because PyTorch compiles its bfloat16 kernels anew for each shape.
BATCH_NODES_STEP = 128
# Enough to keep what pre-training taught, and quick to read.
REPLAY_PAGES_PER_SET = 2500
SHAPE_OPTIONS = ("width", "hidden", "message", "layers", "use_tokens", "visual")


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("data", type=Path, nargs="+", help="page sets; name one twice to draw its pages twice as often")
    add("--out", type=Path, required=True, help="folder of the run")
    add("--init", type=Path, help="run to start from, such as export/models/glam/runs/final")
    add("--replay", type=Path, nargs="+", default=[], help="page sets that are mixed in, against forgetting")
    add("--replay-share", type=float, default=0.3, help="their part of each batch")
    add("--steps", type=int, default=2000, help="number of batches")
    add("--batch", type=int, default=16, help="pages a batch")
    add("--rate", type=float, default=4e-3, help="highest learning rate")
    add("--decay", type=float, default=0.1, help="weight decay")
    add("--dropout", type=float, default=0.1, help="of layers; half as much of features, twice as much of tokens")
    add("--augment", type=float, default=0.9, help="part of the pages that are varied")
    add("--seed", type=int, default=0, help="of weights, batches and variations")
    add("--threads", type=int, default=1, help="for PyTorch")
    add("--fp32", action="store_true", help="for processors without bfloat16, where it is faster")
    for name in SHAPE_OPTIONS[:4]:
        add(f"--{name}", type=type(getattr(Config, name)), default=getattr(Config, name), help="see network.py")
    add("--no-tokens", dest="use_tokens", action="store_false", help="leave out the hashed words")
    add("--visual", choices=BACKBONES, help="add the visual branch, with this CNN")
    return parser


def load_data(options: argparse.Namespace) -> tuple[list[Example], list[Example]]:
    """The pages to train on, and those to replay."""
    read_once = cache(lambda folder: list(read_examples(folder, visual=bool(options.visual))))
    replay: list[Example] = []
    for folder in options.replay:
        pages = read_pages(folder)
        replay += read_examples(folder, pages[:: math.ceil(len(pages) / REPLAY_PAGES_PER_SET)], bool(options.visual))
    return [example for folder in options.data for example in read_once(folder)], replay


def start_network(options: argparse.Namespace, labels: tuple[str, ...]) -> Network:
    torch.manual_seed(options.seed)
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


def make_optimisers(network: Network, rate: float, decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, which it trains in fewer steps, and AdamW for the rest."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_inner = parameter.ndim == 2 and not name.startswith(("vocabulary", "node_head", "link_head", "link_slot"))
        if parameter.requires_grad:
            (matrices if is_inner else others).append(parameter)
    return [
        torch.optim.Muon(matrices, rate, weight_decay=decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=decay / 5, fused=True),
    ]


def draw_batch(
    options: argparse.Namespace, labels: Sequence[str], sources: tuple[list[Example], list[Example]], step: int
) -> tuple[dict[str, Tensor], list[int]]:
    """Depends on nothing but the seed and the step, so a resumed run sees what an unbroken one would."""
    rng = np.random.default_rng([options.seed, step])
    samples: list[Sample] = []
    sizes: list[int] = []
    for _ in range(20 * options.batch):
        replayed = bool(sources[1]) and len(samples) < options.replay_share * options.batch
        example = sources[replayed][rng.integers(len(sources[replayed]))]
        sample = make_sample(augment(example, rng) if rng.random() < options.augment else example, labels)
        if not 0 < (size := len(sample["nodes"])) <= MAX_NODES:
            continue
        sample["neighbours"] += sum(sizes)
        samples.append(sample | {"replayed": np.full(size, replayed, np.float32)})
        sizes.append(size)
        if len(samples) == options.batch:
            sizes.append(BATCH_NODES_STEP - sum(sizes) % BATCH_NODES_STEP)
            samples.append(
                {
                    name: np.zeros((sizes[-1], *a.shape[1:]), a.dtype)
                    for name, a in samples[0].items()
                    if name != "image"
                }
            )
            return {
                name: torch.from_numpy(np.concatenate([s[name] for s in samples if name in s])) for name in samples[0]
            }, sizes
    raise SystemExit("Nearly all pages are empty or too dense to train on. Scans need a text layer.")


def train(options: argparse.Namespace, examples: list[Example], replay: list[Example], run: Path) -> Network:
    """Returns the averaged weights."""
    torch.set_num_threads(options.threads)
    if not examples:
        raise SystemExit("There are no pages to train on.")
    network = start_network(options, tuple(sorted({name for example in examples + replay for name in example.labels})))
    average = copy.deepcopy(network).requires_grad_(False)
    optimisers = make_optimisers(network, options.rate, options.decay)
    parts = dict(zip(("network", "average", "muon", "adam"), (network, average, *optimisers), strict=True))
    done = 0
    if (run / CHECKPOINT_FILE).exists():
        state = load_state(run)
        done = state["step"]
        for name, part in parts.items():
            part.load_state_dict(state[name])  # type: ignore[attr-defined]
    log.info("%d pages and %d to replay, from step %d", len(examples), len(replay), done)

    losses, clock = [], time.monotonic()
    for step in range(done + 1, options.steps + 1):
        torch.manual_seed(options.seed * options.steps + step)
        batch, sizes = draw_batch(options, network.config.labels, (examples, replay), step)
        with torch.autocast("cpu", enabled=not options.fp32):
            inputs = (batch.get(name) for name in ("nodes", "edges", "tokens", "neighbours", "image", "boxes"))
            outputs = network(*inputs, sizes, batch["replayed"], options.dropout)
        terms = joint_loss(outputs, batch)
        terms.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        progress = (step - 0.5) / options.steps
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = options.rate * min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)
            optimiser.step()
            optimiser.zero_grad()
        for kept, current in zip(average.parameters(), network.parameters(), strict=True):
            kept.lerp_(current.detach(), min(1, 1 / (AVERAGE_SPAN * step)))
        losses.append(terms.detach())
        if step % STEPS_PER_CHECKPOINT == 0 or step == options.steps:
            states = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
            save_state(run, states | {"step": step, "config": dataclasses.asdict(network.config)})
            speed = len(losses) * options.batch / (time.monotonic() - clock)
            means = torch.stack(losses).mean(0).tolist()
            log.info("step %d: node %.3f, edge %.3f, margin %.3f, extent %.3f; %.0f pages/s", step, *means, speed)
            losses, clock = [], time.monotonic()
    return average


def main(arguments: Sequence[str] | None = None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options = make_parser(__doc__).parse_args(arguments)
    train(options, *load_data(options), options.out)


if __name__ == "__main__":
    main()
