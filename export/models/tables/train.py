"""Train the row network on page sets with table cells, and write its weights into the SDK."""

import argparse
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from edgelayout.structure.tables.features import Features
from edgelayout.structure.tables.network import ROUNDS, WEIGHTS_FILE, Wiring, forward, neighbours
from export.models.tables.examples import TrueTable, read_tables
from export.models.tables.targets import Sample, make_sample
from export.models.tables.typeset import excerpt, typeset, wordy

WIDTH = 48  # units in each layer
# Real tables are few, and would be learnt by heart at a greater share.
REAL_PER_BATCH, TYPESET_PER_BATCH = 4, 20
WORDY_SHARE = 0.35
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.05


def typeset_tables(real: Sequence[TrueTable], count: int, rng: random.Random) -> Iterator[TrueTable]:
    texts = {" ".join(cell["text"].split()) for table in real for cell in table.cells}
    prose = sorted((text for text in texts if sum(map(str.isalpha, text)) > len(text) / 2), key=lambda t: (len(t), t))
    for _ in range(count):
        if cells := wordy(prose, rng) if rng.random() < WORDY_SHARE else excerpt(rng.choice(real).cells, rng):
            yield typeset(cells, rng)


def samples_of(tables: Iterable[TrueTable]) -> list[Sample]:
    return [sample for table in tables if (sample := make_sample(table))]


def initial_weights(features: Features) -> dict[str, Tensor]:
    layers = {
        "phrase": {"own": features.phrases.shape[1]},
        "line": {"own": features.lines.shape[1], "mean": WIDTH, "max": WIDTH},
        **{f"round{n}": dict.fromkeys(["own", "table", "previous", "following"], WIDTH) for n in range(ROUNDS)},
        "link": {"own": WIDTH, "line": WIDTH},
        "begins": {"own": WIDTH},
        "continues": {"own": WIDTH},
    }
    weights = {}
    for name, inputs in layers.items():
        width = 1 if name in ("begins", "continues") else WIDTH
        weights[name] = torch.zeros(width)
        weights |= {f"{name}.{key}": torch.randn(n, width) / sum(inputs.values()) ** 0.5 for key, n in inputs.items()}
    return {name: values.requires_grad_() for name, values in weights.items()}


def _pooled(values: Tensor, group: Tensor, how: str) -> Tensor:
    empty = values.new_zeros(int(group[-1]) + 1, values.shape[1])
    if how == "mean":
        return empty.index_add(0, group, values) / group.bincount()[:, None]
    return empty.scatter_reduce(0, group[:, None].expand_as(values), values, how)


def run(weights: Mapping[str, Tensor], batch: Sequence[Sample]) -> list[tuple[Tensor, Tensor, Tensor]]:
    """For lines and for phrases whose answer is known: the log odds, the answer, and a weight that evens out tables."""

    def joined(arrays: Iterable[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate(list(arrays)))

    sizes = [len(sample.begins) for sample in batch]
    offsets = np.cumsum([0, *sizes[:-1]])
    line_of = joined(sample.features.line_of + offset for sample, offset in zip(batch, offsets, strict=True))
    previous, following = joined(
        np.stack(neighbours(size), axis=1) + offset for size, offset in zip(sizes, offsets, strict=True)
    ).T
    table_of = torch.repeat_interleave(torch.tensor(sizes))
    wiring = Wiring(
        previous,
        following,
        lambda phrases: _pooled(phrases, line_of, "mean"),
        lambda phrases: _pooled(phrases, line_of, "amax"),
        lambda lines: _pooled(lines, table_of, "mean")[table_of],
    )
    phrases, lines = joined(s.features.phrases for s in batch), joined(s.features.lines for s in batch)
    odds = forward(weights, phrases, lines, line_of, wiring)
    answers = joined(sample.begins for sample in batch), joined(sample.continues for sample in batch)
    results = []
    for found, true, table in zip(odds, answers, (table_of, table_of[line_of]), strict=True):
        known = ~true.isnan()
        results.append((found[known], true[known], table.bincount()[table][known] ** -0.5))
    return results


def train(real: Sequence[Sample], made: Sequence[Sample], steps: int, rng: random.Random) -> dict[str, Tensor]:
    weights = initial_weights(real[0].features)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        batch = rng.choices(real, k=REAL_PER_BATCH) + rng.choices(made, k=TYPESET_PER_BATCH)
        losses = [
            torch.nn.functional.binary_cross_entropy_with_logits(found, true, weight / weight.mean())
            for found, true, weight in run(weights, batch)
        ]
        optimiser.zero_grad()
        torch.stack(losses).sum().backward()
        optimiser.step()
        schedule.step()
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="page sets whose table regions have cells")
    parser.add_argument("--typeset", type=int, default=22000, help="how many tables to make from the real ones")
    parser.add_argument("--steps", type=int, default=11000)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    rng = random.Random(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    tables = [table for folder in options.folders for table in read_tables(folder)]
    real, made = samples_of(tables), samples_of(typeset_tables(tables, options.typeset, rng))
    weights = train(real, made, options.steps, rng)
    arrays = {name: values.detach().half().numpy() for name, values in weights.items()}
    np.savez(options.output, allow_pickle=False, **arrays)
    held_out = samples_of(table for folder in options.folders for table in read_tables(folder, held_out=True))
    for name, samples in (("real", real), ("typeset", made[: len(real)]), ("held out", held_out)):
        lines, phrases = (100 * ((found > 0) != true).float().mean() for found, true, _ in run(weights, samples))
        print(f"{name}: {len(samples)} tables, {lines:.2f}% of lines and {phrases:.2f}% of phrases wrong")


if __name__ == "__main__":
    main()
