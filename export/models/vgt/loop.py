"""The optimiser's loop, which training and pre-training share."""

import argparse
import copy
import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from export.models.vgt.network import CONFIGS
from export.models.vgt.store import Share

log = logging.getLogger(__name__)
Module = TypeVar("Module", bound=nn.Module)

STATE_FILE = "state.pt"
SECONDS_PER_REPORT, REPORTS_PER_SAVE = 15, 4
WARM_UP, COOL_DOWN = 0.04, 0.7  # parts of the run
AVERAGE_SPAN = 0.1  # the averaged weights remember about this part of the steps so far
MAX_GRADIENT = 5.0
STEPS_BEFORE_CAPTURE = 3


def make_parser(description: str | None, rate: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("data", type=Share.parse, nargs="+", help="prepared pages, as FOLDER or FOLDER=WEIGHT in a batch")
    add("--out", type=Path, required=True, help="folder of the run; the same command resumes it")
    add("--config", choices=CONFIGS, default="compact", help="see network.py")
    add("--steps", type=int, default=2000, help="number of batches")
    add("--minutes", type=float, default=float("inf"), help="end after this time if that is sooner, fully cooled down")
    add("--batch", type=int, default=8, help="pages a batch")
    add("--rate", type=float, default=rate, help="highest learning rate")
    add("--decay", type=float, default=0.05, help="weight decay")
    add("--seed", type=int, default=0, help="of weights, batches and variations")
    add("--device", type=torch.device, default="cpu", help="such as cuda")
    add("--fp32", action="store_true", help="for processors without bfloat16")
    return parser


def _captured(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """A step is some thousand small kernels, which Python cannot launch as fast as a GPU runs them."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(STEPS_BEFORE_CAPTURE):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        terms = step()

    def replay() -> Tensor:
        graph.replay()
        return terms

    return replay


def optimise(
    options: argparse.Namespace,
    module: Module,
    losses: Callable[[], Tensor],
    names: Sequence[str],
    capture: bool = True,
) -> Module:
    """`losses` draws a batch and returns a term for each name. The result has the averaged weights.

    With `capture`, a GPU replays one recorded step, so `losses` must never wait for the device.
    """
    device, on_gpu = options.device, options.device.type == "cuda"
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.enable_cudnn_sdp(False)  # its gradients become NaN where attention is sharp
    module.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average = copy.deepcopy(module).requires_grad_(False).eval()
    trained = [parameter for parameter in module.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in trained if (p.ndim > 1) == decays], "weight_decay": options.decay * decays}
        for decays in (True, False)
    ]
    rate = torch.zeros((), device=device)
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True, capturable=on_gpu)
    parts = {"module": module, "average": average, "optimiser": optimiser}
    done, spent, path = 0, 0.0, options.out / STATE_FILE
    if path.exists():
        state = torch.load(path, device)
        done, spent = state["step"], state["seconds"]
        for name, part in parts.items():
            part.load_state_dict(state[name])  # type: ignore[attr-defined]
    for group in optimiser.param_groups:
        group["lr"] = rate
    torch.manual_seed(options.seed * options.steps + done)
    kept, current = ([t for t in m.state_dict().values() if t.is_floating_point()] for m in (average, module))

    def step() -> Tensor:
        optimiser.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=not options.fp32, cache_enabled=False):
            terms = losses()
        terms.sum().backward()
        # The fused optimiser skips a step that is marked so, without a wait for the device.
        skipped = (~nn.utils.clip_grad_norm_(trained, MAX_GRADIENT).isfinite()).float()
        optimiser.found_inf = skipped  # type: ignore[attr-defined]
        optimiser.step()
        return torch.cat([terms.detach(), skipped[None]])

    run = _captured(step) if on_gpu and capture else step
    options.out.mkdir(parents=True, exist_ok=True)
    start, reports = time.monotonic() - spent, 0
    history: list[Tensor] = []
    last = time.monotonic()
    while (progress := max((done + 0.5) / options.steps, (time.monotonic() - start) / (60 * options.minutes))) < 1:
        rate.fill_(options.rate * min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN))
        history.append(run().cpu())
        done += 1
        torch._foreach_lerp_(kept, current, min(1, 1 / (AVERAGE_SPAN * done)))
        if (now := time.monotonic()) > last + SECONDS_PER_REPORT or done == options.steps:
            terms = ", ".join(
                f"{n} {v:.3f}" for n, v in zip([*names, "skipped"], torch.stack(history).mean(0), strict=True)
            )
            log.info("step %d: %s; %.1f pages/s", done, terms, len(history) * options.batch / (now - last))
            history, last, reports = [], now, reports + 1
            if reports % REPORTS_PER_SAVE == 0:
                state = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
                torch.save(state | {"step": done, "seconds": now - start}, path.with_suffix(".part"))
                path.with_suffix(".part").replace(path)
    log.info("%d steps in %.0f s", done, time.monotonic() - start)
    return average
