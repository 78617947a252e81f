"""The training loop of every network, and the options that all training commands share."""

import argparse
import json
import time
from collections.abc import Callable, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from export.checkpoint import save

Module = TypeVar("Module", bound=nn.Module)
Losses = dict[str, Tensor]  # named terms, whose sum is minimised

STATE_FILE, FIGURES_FILE = "state.pt", "figures.json"
SECONDS_PER_SAVE = 30
# Parts of the run in which the learning rate rises from 0, and falls to 0.
WARM_UP, COOL_DOWN = 0.04, 0.7
AVERAGE_SPAN = 0.1  # the averaged weights remember about this part of the run
STEPS_BEFORE_CAPTURE = 3  # as PyTorch's notes on CUDA graphs advise
# Only these options may differ when a run is resumed.
MACHINE_OPTIONS = {"out", "device", "threads", "fp32", "compile"}


class WeightedSet(NamedTuple):
    """Training data, and its weight in a batch, whatever its size."""

    path: Path
    weight: float = 1.0

    @classmethod
    def parse(cls, text: str) -> Self:
        path, mark, weight = text.rpartition("=")
        if not mark or Path(text).exists():
            return cls(Path(text))
        if not 0 < float(weight) < np.inf:
            raise argparse.ArgumentTypeError(f"the weight of {path} must be a positive number")
        return cls(Path(path), float(weight))


def chances(sets: Sequence[WeightedSet], items: Sequence[Sized], odds: Any = 1.0) -> NDArray[np.float64]:
    """The chance of drawing each of the sets' `items`, end to end. `odds` favours some within their set."""
    for data, members in zip(sets, items, strict=True):
        if not len(members):
            raise SystemExit(f"{data.path} has nothing to train on.")
    set_of = np.repeat(np.arange(len(sets)), list(map(len, items)))
    odds, weights = np.broadcast_to(odds, len(set_of)), np.array([data.weight for data in sets])
    return np.asarray(odds * (weights / weights.sum() / np.bincount(set_of, odds))[set_of])


def make_parser(description: str | None, data: str, **defaults: object) -> argparse.ArgumentParser:
    """`data` says what the command trains on. `defaults` are the model's own, for the options here."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("data", type=WeightedSet.parse, nargs="+", help=f"{data}, as PATH or PATH=WEIGHT")
    add("--out", type=Path, required=True, help="folder of the run; the same command resumes it")
    add("--steps", type=_positive, default=2000, help="number of batches")
    add("--batch", type=_positive, default=16, help="examples in a batch")
    add("--rate", type=float, default=2e-3, help="highest learning rate")
    add("--decay", type=float, default=0.05, help="weight decay")
    add("--seed", type=int, default=0, help="of weights, batches and variations")
    add("--device", type=torch.device, default="cpu", help="such as cuda")
    add("--threads", type=_positive, default=1, help="for PyTorch")
    add("--fp32", action="store_true", help="for processors without bfloat16, where it is faster")
    parser.set_defaults(**defaults)
    return parser


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def start(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> argparse.Namespace:
    """Reads the command line, and sets PyTorch up for it."""
    options = parser.parse_args(arguments)
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    torch.backends.cudnn.benchmark = True
    # Its gradients become NaN where attention is sharp, and it plans anew for every length of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return options


def adamw(module: nn.Module, options: argparse.Namespace, boost: Callable[[str], float] = lambda _: 1) -> Optimizer:
    """Only matrices decay. `boost` multiplies the learning rate of a parameter, given its name."""
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in module.named_parameters():
        if parameter.requires_grad:
            groups.setdefault((boost(name), options.decay * (parameter.ndim > 1)), []).append(parameter)
    settings = [{"params": part, "boost": factor, "weight_decay": decay} for (factor, decay), part in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), fused=True, capturable=options.device.type == "cuda")


def train(
    module: Module,
    losses: Callable[[np.random.Generator], Losses],
    options: argparse.Namespace,
    *,
    optimisers: Callable[[Module, argparse.Namespace], Sequence[Optimizer]] = lambda *given: [adamw(*given)],
    max_gradient: float = 5.0,
    capture: bool = False,
) -> Module:
    """Trains `module` on `options.device`, and returns a copy with the moving average of its weights.

    `losses` draws a batch and runs the module on it. Its generator and PyTorch's depend on nothing but the seed and
    the step, so a resumed run sees what an unbroken one would. With `capture`, a GPU replays one recorded step, so
    `losses` must draw with PyTorch alone and never wait for the device.
    """
    device, path = options.device, options.out / STATE_FILE
    module.to(device).train()
    decay = max(0, 1 - 1 / (AVERAGE_SPAN * options.steps))
    average = AveragedModel(module, multi_avg_fn=get_ema_multi_avg_fn(decay), use_buffers=True)
    steppers = optimisers(module, options)
    parts: list[Any] = [module, average, *steppers]
    settings = {name: repr(value) for name, value in vars(options).items() if name not in MACHINE_OPTIONS}
    done = _resume(path, parts, settings) if path.exists() else 0
    groups = [group for optimiser in steppers for group in optimiser.param_groups]
    for group in groups:
        group["lr"] = torch.zeros((), device=device)  # a tensor, so that a recorded step sees it change

    def step() -> Losses:
        module.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=not options.fp32, cache_enabled=False):
            terms = losses(np.random.default_rng([options.seed, done]))
        torch.stack([*terms.values()]).sum().backward()
        overflow = (~nn.utils.clip_grad_norm_(module.parameters(), max_gradient).isfinite()).float()
        for optimiser in steppers:
            # AdamW skips a step that is marked so, without a wait for the device.
            optimiser.found_inf = overflow  # type: ignore[attr-defined]
            optimiser.step()
        return {name: term.detach() for name, term in terms.items()} | {"overflows": overflow}

    run = _captured(step) if capture and device.type == "cuda" else step
    history, clock = list[Tensor](), time.monotonic()
    while done < options.steps:
        progress = (done + 0.5) / options.steps
        for group in groups:
            schedule = min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)
            group["lr"].fill_(options.rate * group.get("boost", 1) * schedule)
        torch.manual_seed(options.seed * options.steps + done)
        terms = run()
        average.update_parameters(module)
        history.append(torch.stack([*terms.values()]).cpu())
        done += 1
        if (seconds := time.monotonic() - clock) >= SECONDS_PER_SAVE or done == options.steps:
            save({"step": done, "settings": settings, "parts": [part.state_dict() for part in parts]}, path)
            means = (f"{name} {mean:.3f}" for name, mean in zip(terms, torch.stack(history).mean(0), strict=True))
            print(f"step {done}: {', '.join(means)}; {len(history) / seconds:.1f} steps/s", flush=True)
            history, clock = [], time.monotonic()
    return average.module.eval()  # type: ignore[return-value]


def _resume(path: Path, parts: Sequence[Any], settings: Mapping[str, str]) -> int:
    """Returns the number of steps that are done."""
    state = torch.load(path, "cpu")
    if changed := [name for name, value in settings.items() if state["settings"].get(name) != value]:
        raise SystemExit(f"{path.parent} holds a run with another {changed[0]!r}. Choose another --out, or delete it.")
    for part, stored in zip(parts, state["parts"], strict=True):
        if isinstance(part, Optimizer):  # its groups keep the settings that suit this device
            stored["param_groups"] = part.state_dict()["param_groups"]
        part.load_state_dict(stored)
    return int(state["step"])


def _captured(step: Callable[[], Losses]) -> Callable[[], Losses]:
    """A step is some thousand small kernels, which Python cannot launch as fast as a GPU runs them."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(STEPS_BEFORE_CAPTURE):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        terms = step()

    def replay() -> Losses:
        graph.replay()
        return terms

    return replay


def report(run: Path, figures: Mapping[str, object]) -> None:
    """Prints what was measured on held-out data, and keeps it with the run."""
    (run / FIGURES_FILE).write_text(json.dumps(figures, indent=2), encoding="utf-8")
    for name, values in figures.items():
        print(name, json.dumps(values))
