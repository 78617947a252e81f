"""Train I-VILA, H-VILA or the baseline on word sets, and write a model folder."""

import argparse
import logging
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from edgelayout.models.vila import Vila
from edgelayout.models.vila.hints import FAMILIES
from edgelayout.models.vila.lexicon import Lexicon
from edgelayout.models.vila.sequence import METHODS, Scheme
from edgelayout.models.vila.words import GROUPS
from export.models.vila.batches import Batches, marginal_loss
from export.models.vila.checkpoint import Checkpoint
from export.models.vila.examples import Example, read_examples
from export.models.vila.network import Network
from export.models.vila.pretrained import Encoder
from export.models.vila.roles import ROLES, confusion, f1_by_role, macro_f1
from export.models.vila.targets import allowed_roles

log = logging.getLogger(__name__)

WARM_UP = 0.05  # part of the run, as in the paper; the rate then falls in a line
# The averaged weights are updated after each such part of the run's second half, and remember about its last tenth.
AVERAGE_EVERY, AVERAGE_DECAY = 0.005, 0.95
REPORTS = 10
# Layers that have no pretrained weights learn this much faster.
NEW_LAYERS, NEW_LAYER_RATE = ("boxes.waves", "hints", "word_hints", "context", "classifier"), 3
# Positions of a window: words and boundaries, or H-VILA's groups.
WORD_WINDOW, GROUP_WINDOW = 512, 128
# Most lines are shorter. A block's role shows in its first lines and its last.
GROUP_WORDS = {"lines": 12, "blocks": 32}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("data", type=Path, nargs="+", help="word sets, or files made by export.models.vila.examples")
    add("--out", type=Path, required=True, help="folder for the model and its checkpoint")
    add("--shares", type=float, nargs="+", help="how often each set is drawn from; without it, equally")
    add("--held", type=Path, nargs="+", default=[], help="sets to score at the end")
    add("--method", choices=METHODS, default="i-vila", help="the baseline is told of no groups")
    add("--groups", choices=GROUPS, default="lines", help="blocks are GLAM's regions")
    add(
        "--hints", choices=FAMILIES, nargs="*", help="none gives the paper's inputs; without it, all that suit --method"
    )
    add("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="a Hugging Face name or folder")
    add("--layers", type=int, help="keep only the encoder's first layers")
    add("--heads", type=int, help="keep only this many of each layer's attention heads")
    add("--init", type=Path, help="model folder to go on from, in place of the six options above")
    add("--no-mending", dest="mend", action="store_false", help="teach coarse labels as they are; see targets.py")
    add("--steps", type=int, default=4000, help="number of batches")
    add("--seconds", type=float, help="fit the run into this time, if the steps would take longer")
    add("--batch", type=int, default=32, help="windows a batch")
    add("--rate", type=float, default=3e-4, help="highest learning rate; 5e-5 suits an encoder of BERT's size")
    add("--decay", type=float, default=0.05, help="weight decay")
    add("--dropout", type=float, default=0.1, help="of layers")
    add("--seed", type=int, default=0, help="of weights, batches and variations")
    add("--device", type=torch.device, default="cpu", help="cpu or cuda")
    add("--threads", type=int, default=1, help="for PyTorch")
    add("--fp32", action="store_true", help="for processors without bfloat16, where it is faster")
    add("--no-export", dest="export", action="store_false", help="write only the checkpoint")
    return parser


def start(options: argparse.Namespace) -> Checkpoint:
    torch.manual_seed(options.seed)
    if options.init:
        return Checkpoint.read(options.init, options.dropout)
    suited = ("word",) if options.method == "baseline" else tuple(FAMILIES)
    families = suited if options.hints is None else tuple(options.hints)
    window = GROUP_WINDOW if options.method == "h-vila" else WORD_WINDOW
    scheme = Scheme(options.method, options.groups, window, GROUP_WORDS[options.groups], context="region" in families)
    encoder = Encoder.read(options.encoder)
    return Checkpoint(
        encoder.start(scheme, families, options.layers, options.heads, options.dropout), encoder.tokenizer_json
    )


def make_optimiser(network: Network, options: argparse.Namespace) -> torch.optim.Optimizer:
    groups: dict[tuple[bool, bool], list[torch.Tensor]] = {}
    for name, values in network.named_parameters():
        groups.setdefault((name.startswith(NEW_LAYERS), values.ndim > 1), []).append(values)
    return torch.optim.AdamW(
        [
            {
                "params": part,
                "top": options.rate * (NEW_LAYER_RATE if is_new else 1),
                "weight_decay": options.decay * is_matrix,
            }
            for (is_new, is_matrix), part in groups.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )


def train(checkpoint: Checkpoint, batches: Batches, options: argparse.Namespace) -> None:
    """Writes the checkpoint with each report, and at the end with the moving average of its weights."""
    network = checkpoint.network
    optimiser, random = make_optimiser(network.train(), options), np.random.default_rng(options.seed)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_DECAY))
    began, step, done, losses = time.monotonic(), 0, 0.0, []
    while done < 1:
        for group in optimiser.param_groups:
            group["lr"] = group["top"] * min(max(done, 1 / options.steps) / WARM_UP, (1 - done) / (1 - WARM_UP))
        batch = batches.draw(options.batch, random)
        with torch.autocast(options.device.type, torch.bfloat16, enabled=not options.fp32):
            logits = network(**batch.inputs)
        loss = marginal_loss(logits, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())

        step, seconds, before = step + 1, time.monotonic() - began, done
        done = min(1.0, max(step / options.steps, seconds / options.seconds if options.seconds else 0))
        if done > 0.5 and (done // AVERAGE_EVERY > before // AVERAGE_EVERY or done == 1):
            average.update_parameters(network)
        if int(done * REPORTS) > int(before * REPORTS):
            log.info("step %d, %.0f s: loss %.4f", step, seconds, torch.stack(losses).mean().item())
            losses.clear()
            checkpoint.write(options.out)
    # A run of fewer steps has too few updates for an average.
    if step * AVERAGE_EVERY >= 1:
        network.load_state_dict(average.module.state_dict())
        checkpoint.write(options.out)


def as_tagger(checkpoint: Checkpoint, batch: int = 1) -> Vila:
    network = checkpoint.network.eval()
    device = network.used_hints.device

    @torch.no_grad()
    def run(inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        return [network(**{name: torch.from_numpy(rows).to(device) for name, rows in inputs.items()}).cpu().numpy()]

    return Vila(ROLES, network.scheme, Lexicon(checkpoint.tokenizer_json), run, batch)


def report(tagger: Vila, name: str, examples: Sequence[Example]) -> None:
    """Scores the SDK's words: against the labels as they are and, if some are coarse, as they are mended."""
    found = tagger.predict([example.words for example in examples])
    given, mended = [], []
    for example, roles in zip(examples, found, strict=True):
        given.append(confusion(example.roles, roles, example.coarse))
        allowed = allowed_roles(example)
        # Where several roles are allowed, the answer is right if it is one of them, and else the label stands.
        only = np.where(allowed & (allowed - 1), example.roles, np.log2(allowed).astype(int))
        is_right = (allowed >> roles & 1 > 0) & (example.roles < len(ROLES))
        mended.append(confusion(np.where(is_right, roles, only), roles, example.coarse))
    for kind, counts in [("", given), *[(", mended", mended)] * any(example.coarse for example in examples)]:
        total = np.sum(counts, axis=0)
        by_role = " ".join(f"{role} {f1:.1f}" for role, f1 in f1_by_role(total).items())
        log.info("%s%s: macro F1 %.1f; %s", name, kind, macro_f1(total), by_role)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = make_parser()
    options = parser.parse_args(arguments)
    shares = options.shares or [1.0] * len(options.data)
    if len(shares) != len(options.data) or min(shares) <= 0:
        parser.error("--shares needs a positive number for each set")
    if min(options.steps, options.batch) < 1:
        parser.error("--steps and --batch must be positive")
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    torch.set_num_threads(options.threads)
    # cuDNN's attention would make a new plan for every length of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    checkpoint = start(options)
    network = checkpoint.network.to(options.device)
    sets, held = ([read_examples(path) for path in paths] for paths in (options.data, options.held))
    for path, examples in zip(options.data + options.held, sets + held, strict=True):
        if not examples:
            parser.error(f"{path} has no page with labelled words")
    batches = Batches(sets, shares, Lexicon(checkpoint.tokenizer_json), network.scheme, options.device, options.mend)
    log.info("%d pages, %.1fM parameters", len(batches.lengths), sum(p.numel() for p in network.parameters()) / 1e6)
    options.out.mkdir(parents=True, exist_ok=True)
    train(checkpoint, batches, options)
    for path, examples in zip(options.held, held, strict=True):
        report(as_tagger(checkpoint, options.batch if options.device.type == "cuda" else 1), path.name, examples)
    if options.export:
        # Imported here, so that a machine that only trains needs no exporter.
        from export.models.vila.to_onnx import export

        export(Checkpoint.read(options.out), options.out)


if __name__ == "__main__":
    main()
