"""Train the network for running lines, on the examples that `export.models.running.examples` makes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from export import trainer
from export.checkpoint import Checkpoint
from export.models.running.examples import Examples
from export.models.running.network import Network

# The first columns, as csrc/running/features.h has them. The score is negative unless the label is a running line's.
LABELLED, HEADING, SCORE = range(3)
# The page model has seen these pages, and errs more on others. So these shares of its labels are turned round.
MISSED_SHARE, FALSE_SHARE = 0.08, 0.3
MISSED_AS_HEADING_SHARE = 0.3
# Scores vary by this part, so that the network outlasts a page model that is calibrated otherwise.
SCORE_NOISE = 0.1
# As the features give them: the value 1, and the scores 0.6 and 1. Few false headers have a score above the first.
TRUE, DOUBTFUL_SCORE, HIGHEST_SCORE = 0.8, 0.92, 1.33


def _disturbed(features: NDArray[np.float32], rng: np.random.Generator) -> NDArray[np.float32]:
    count, is_labelled = len(features), features[:, LABELLED] > 0
    rows = np.flatnonzero(rng.random(count) < np.where(is_labelled, MISSED_SHARE, FALSE_SHARE))
    was_labelled, changed = is_labelled[rows], features.copy()
    changed[rows, LABELLED] = TRUE * ~was_labelled
    changed[rows, HEADING] = TRUE * (was_labelled & (rng.random(len(rows)) < MISSED_AS_HEADING_SHARE))
    changed[rows, SCORE] = np.where(was_labelled, -HIGHEST_SCORE, DOUBTFUL_SCORE) * rng.uniform(0.3, 1, len(rows))
    changed[:, SCORE] *= rng.normal(1, SCORE_NOISE, count)
    return changed


def losses_of(network: Network, batch: Examples, rng: np.random.Generator) -> trainer.Losses:
    """Losing text is worse than keeping a running line, and the more so the more words are lost."""
    odds = network(torch.from_numpy(_disturbed(batch.features, rng)).to(next(network.parameters()).device)).cpu()
    weights = torch.from_numpy(np.where(batch.is_running, 1, np.sqrt(batch.words))).float()
    targets = torch.from_numpy(batch.is_running).float()
    return {"running": functional.binary_cross_entropy_with_logits(odds, targets, weights)}


@torch.no_grad()
def percent_wrong(network: Network, examples: Examples) -> dict[str, float]:
    """Of the running lines and of the other candidates, before the rules in `structure/running.py`."""
    if not len(examples.words):
        return {}
    goes = (network.cpu()(torch.from_numpy(examples.features)) >= 0).numpy()
    wrong = {"running_kept": ~goes[examples.is_running], "body_dropped": goes[~examples.is_running]}
    return {name: round(100 * float(values.mean()), 2) for name, values in wrong.items() if len(values)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "folders of examples", steps=2000, batch=256, rate=5e-3, decay=0.1, fp32=True)
    parser.add_argument("--held", type=Path, nargs="+", default=[], help="examples to measure on at the end")
    options = trainer.start(parser, arguments)
    sets = [Examples.read(data.path) for data in options.data]
    limits = trainer.chances(options.data, [part.words for part in sets]).cumsum()
    examples = Examples(*map(np.concatenate, zip(*sets, strict=True)))
    config = {"features": examples.features.shape[1]}
    network = Network(**config)

    def losses(rng: np.random.Generator) -> trainer.Losses:
        rows = limits[:-1].searchsorted(rng.random(options.batch))
        return losses_of(network, Examples(*(column[rows] for column in examples)), rng)

    trained = trainer.train(network, losses, options)
    Checkpoint("running", config, trained.state_dict()).write(options.out)
    trainer.report(options.out, {str(path): percent_wrong(trained, Examples.read(path)) for path in options.held})


if __name__ == "__main__":
    main()
