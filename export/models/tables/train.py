"""Train the table network, on the samples of real tables and of many more that are generated or typeset."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from edgelayout.regions.tables.model import find_grids
from export import trainer
from export.checkpoint import Checkpoint, as_forward
from export.models.tables.batches import NEIGHBOURS, VALUES, Samples
from export.models.tables.examples import read_tables
from export.models.tables.measure import measure
from export.models.tables.network import Members, Network

FEATURES = "sites", "lines", "strips"
# The weight of each answer's loss. A table has few headers and columns, but each of them matters as much as a row.
ANSWERS = {
    "sites": {"joins_left": 1.5, "joins_above": 1.5},
    "lines": {"rows": 1.0, "header": 0.5, "tables": 0.5},
    "strips": {"columns": 0.7},
}
MAX_ANSWERS = max(map(len, ANSWERS.values()))
# Tables with more sites than this are drawn less often: they cost more time than they teach.
ORDINARY_SITES = 80


class Store:
    """All samples, on the device."""

    def __init__(self, samples: Samples, device: torch.device) -> None:
        self.device = device
        self.arrays = {name: torch.from_numpy(array).to(device) for name, array in samples.arrays.items()}
        self.sizes = {"site": samples.heights * samples.widths, "line": samples.heights, "strip": samples.widths}
        self.starts = {kind: sizes.cumsum() - sizes for kind, sizes in self.sizes.items()}

    def batch(self, tables: NDArray[np.intp]) -> tuple[dict[str, Tensor], dict[str, Tensor], tuple[Members, Members]]:
        """Its arrays, the table of each site, line and strip, and the members of its lines and strips."""
        table_of, firsts, rows, within = {}, {}, {}, {}
        for kind, all_sizes in self.sizes.items():
            sizes = all_sizes[tables]
            counts, first, start = torch.from_numpy(
                np.array([sizes, sizes.cumsum() - sizes, self.starts[kind][tables]])
            ).to(self.device)
            table = table_of[kind] = torch.repeat_interleave(counts, output_size=int(sizes.sum()))
            firsts[kind], within[kind] = first, torch.arange(len(table), device=self.device) - first[table]
            rows[kind] = start[table] + within[kind]
        arrays = {name: self.arrays[name][rows[kind]].float() for name, kind in VALUES.items()}
        for name, kind in NEIGHBOURS.items():
            arrays[name] = self.arrays[name][rows[kind]] + firsts[kind][table_of[kind], None]
        width = torch.from_numpy(self.sizes["strip"][tables]).to(self.device)[table_of["site"]]
        lines = Members(firsts["line"][table_of["site"]] + within["site"] // width, table_of["line"], len(tables))
        strips = Members(firsts["strip"][table_of["site"]] + within["site"] % width, table_of["strip"], len(tables))
        return arrays, table_of, (lines, strips)


def batch_losses(network: Network, store: Store, tables: NDArray[np.intp], noise: float) -> trainer.Losses:
    arrays, table_of, members = store.batch(tables)
    inputs = {name: arrays[name] + noise * torch.randn_like(arrays[name]) for name in FEATURES}
    answers = network(**inputs, **{name: arrays[name] for name in NEIGHBOURS}, batch=members)
    losses: trainer.Losses = {}
    for (name, weights), odds in zip(ANSWERS.items(), answers, strict=True):
        true, table = arrays[f"true_{name}"].reshape(odds.shape), table_of[VALUES[name]]
        is_known = (~true.isnan()).float()
        # This evens out large and small tables.
        counts = is_known.new_zeros(len(tables), len(weights)).index_add(0, table, is_known)
        weight = is_known * counts.clamp(min=1).rsqrt()[table]
        errors = functional.binary_cross_entropy_with_logits(odds.float(), true.nan_to_num(), weight, reduction="none")
        means = errors.sum(0) / weight.sum(0).clamp(min=1)
        losses |= {answer: factor * mean for (answer, factor), mean in zip(weights.items(), means, strict=True)}
    return losses


def make_optimisers(network: Network, options: argparse.Namespace) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, which it trains in fewer steps, and AdamW for the rest."""
    matrices = [p for p in network.parameters() if p.ndim == 2 and min(p.shape) > MAX_ANSWERS]
    others = [p for p in network.parameters() if p.ndim < 2 or min(p.shape) <= MAX_ANSWERS]
    return [
        torch.optim.Muon(matrices, weight_decay=options.decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "folders of samples", steps=13000, batch=32, rate=6e-3, fp32=True)
    parser.add_argument("--held", type=Path, nargs="+", default=[], help="folders of tables to measure on at the end")
    parser.add_argument("--site-width", type=int, default=40, help="units for each site")
    parser.add_argument("--band-width", type=int, default=56, help="units for each line and strip")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--noise", type=float, default=0.03, help="standard deviation of what is added to each feature")
    options = trainer.start(parser, arguments)
    sets = [Samples.read(data.path) for data in options.data]
    store = Store(Samples.joined(sets), options.device)
    ends = trainer.chances(options.data, sets, store.sizes["site"].clip(min=ORDINARY_SITES) ** -0.5).cumsum()
    config = {f"{VALUES[name]}_features": store.arrays[name].shape[1] for name in FEATURES}
    config |= {"site_width": options.site_width, "band_width": options.band_width, "rounds": options.rounds}
    network = Network(**config)

    def losses(rng: np.random.Generator) -> trainer.Losses:
        return batch_losses(network, store, ends.searchsorted(rng.uniform(0, ends[-1], options.batch)), options.noise)

    trained = trainer.train(network, losses, options, optimisers=make_optimisers).cpu()
    Checkpoint("tables", config, trained.state_dict()).write(options.out)
    forward = as_forward(trained)
    figures = {
        str(folder): measure(read_tables(folder), lambda table: find_grids(table.printed, table.styles, forward))
        for folder in options.held
    }
    trainer.report(options.out, figures)


if __name__ == "__main__":
    main()
