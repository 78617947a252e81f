"""Train the row network, on real tables and on many more that are typeset from their cells."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from export import trainer
from export.checkpoint import Checkpoint
from export.models.tables.examples import TrueTable, read_tables
from export.models.tables.network import Network
from export.models.tables.targets import Sample, make_sample
from export.models.tables.typeset import excerpt, typeset, wordy

# Of a batch. Real tables are few, and would be learnt by heart at a greater share.
REAL_SHARE = 1 / 6
WORDY_SHARE = 0.35  # of the typeset tables, which get prose in their cells


class Answers(NamedTuple):
    """For the lines, or the phrases, whose truth is known."""

    odds: Tensor
    true: Tensor
    weight: Tensor  # evens out large and small tables


def typeset_tables(real: Sequence[TrueTable], count: int, rng: random.Random) -> Iterator[TrueTable]:
    texts = {" ".join(cell["text"].split()) for table in real for cell in table.cells}
    prose = sorted((text for text in texts if sum(map(str.isalpha, text)) > len(text) / 2), key=lambda t: (len(t), t))
    for _ in range(count):
        if cells := wordy(prose, rng) if rng.random() < WORDY_SHARE else excerpt(rng.choice(real).cells, rng):
            yield typeset(cells, rng)


def samples_of(tables: Iterable[TrueTable]) -> list[Sample]:
    return [sample for table in tables if (sample := make_sample(table))]


def answer(network: Network, batch: Sequence[Sample]) -> dict[str, Answers]:
    def joined(arrays: Iterable[NDArray[Any]]) -> Tensor:
        return torch.from_numpy(np.concatenate(list(arrays))).to(network.line.weight.device)

    sizes = [len(sample.begins) for sample in batch]
    line_of = joined(s.features.line_of + offset for s, offset in zip(batch, np.cumsum([0, *sizes]), strict=False))
    table_of = joined(np.full(size, number) for number, size in enumerate(sizes))
    phrases, lines = joined(s.features.phrases for s in batch), joined(s.features.lines for s in batch)
    begins, continues = network(phrases, lines, line_of, table_of)

    def known(odds: Tensor, true: Tensor, table: Tensor) -> Answers:
        weight = table.bincount()[table] ** -0.5
        return Answers(*(values[~true.isnan()] for values in (odds, true, weight)))

    return {
        "lines": known(begins, joined(s.begins for s in batch), table_of),
        "phrases": known(continues, joined(s.continues for s in batch), table_of[line_of]),
    }


def percent_wrong(network: Network, folder: Path) -> dict[str, float]:
    """Of lines and of phrases; nothing if the set has no usable table."""
    samples = samples_of(read_tables(folder))
    answers = answer(network, samples) if samples else {}
    return {name: round(100 * ((a.odds > 0) != a.true).float().mean().item(), 2) for name, a in answers.items()}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "page sets with table cells", steps=11000, batch=24, rate=6e-3, fp32=True)
    parser.add_argument("--held", type=Path, nargs="+", default=[], help="page sets to measure on at the end")
    parser.add_argument("--typeset", type=int, default=22000, help="how many tables to make from the real ones")
    options = trainer.start(parser, arguments)
    sets = [list(read_tables(data.path)) for data in options.data]
    parts = list(map(samples_of, sets))
    real, chances = [sample for part in parts for sample in part], trainer.chances(options.data, parts)
    tables = [table for part in sets for table in part]
    made = samples_of(typeset_tables(tables, options.typeset, random.Random(options.seed)))
    config = {"phrase_features": real[0].features.phrases.shape[1], "line_features": real[0].features.lines.shape[1]}
    network, real_count = Network(**config), round(REAL_SHARE * options.batch) if made else options.batch

    def losses(rng: np.random.Generator) -> trainer.Losses:
        batch = [real[at] for at in rng.choice(len(real), real_count, p=chances)]
        batch += [made[at] for at in rng.choice(len(made), options.batch - real_count)]
        return {
            name: functional.binary_cross_entropy_with_logits(odds, true, weight / weight.mean())
            for name, (odds, true, weight) in answer(network, batch).items()
        }

    trained = trainer.train(network, losses, options)
    Checkpoint("tables", config, trained.state_dict()).write(options.out)
    trainer.report(options.out, {str(folder): percent_wrong(trained, folder) for folder in options.held})


if __name__ == "__main__":
    main()
