"""Train the paper network, on the examples that `export.models.paper.examples` makes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgelayout.results import Role
from edgelayout.structure.paper.features import ROLES, Features
from edgelayout.structure.paper.network import PARTS
from export import trainer
from export.checkpoint import Checkpoint
from export.models.paper.examples import Example, read_examples
from export.models.paper.network import PART_OF_ROLE, Network
from export.models.paper.targets import UNKNOWN, Targets

WINDOW_LINES = 150
# Of the windows in a long document, these shares are at its start and at the end of its references.
FRONT_SHARE, END_SHARE = 0.35, 0.25
# The tagger has trained on these pages, and errs more on others. So a run of wrong roles begins at this share of the
# lines, and is about so long. Half of the time the wrong role is `paragraph`.
WRONG_ROLE_SHARE, WRONG_LINES = 0.03, 3
WRONG_ROLES = [ROLES.index(role) for role in (*PARTS, Role.FOOTNOTE, Role.SECTION, Role.LIST, Role.HEADER)]
# Added to each probability, so that a label which is plainly wrong is not learned by heart.
WRONG_LABEL_CHANCE = 0.005
SMOOTHING = 0.01  # keeps the corrections small
HIDDEN_VALUE_SHARE = 0.03  # so that no one feature is trusted alone
HIDDEN_WORD_SHARE = 0.3  # papers in other languages have no known words


def _window(example: Example, rng: np.random.Generator) -> Example:
    count, references = len(example.targets.part), np.flatnonzero(example.targets.part == PARTS.index(Role.REFERENCE))
    start, draw = int(rng.integers(count)), rng.random()
    if draw < FRONT_SHARE or count <= WINDOW_LINES:
        start = 0
    elif len(references) and draw < 1 - END_SHARE / 2:
        anchor = references[-1] if draw < FRONT_SHARE + END_SHARE else rng.choice(references)
        start = max(int(anchor - rng.integers(WINDOW_LINES)), 0)
    rows = slice(start, start + WINDOW_LINES)
    return Example(Features._make(c[rows] for c in example.features), Targets._make(c[rows] for c in example.targets))


def _disturbed(features: Features, rng: np.random.Generator) -> Features:
    roles, count = features.roles.copy(), len(features.roles)
    for start in np.flatnonzero(rng.random(count) < WRONG_ROLE_SHARE):
        wrong = ROLES.index(Role.PARAGRAPH) if rng.random() < 0.5 else WRONG_ROLES[rng.integers(len(WRONG_ROLES))]
        roles[start : start + rng.geometric(1 / WRONG_LINES)] = np.arange(len(ROLES)) == wrong
    values = features.values * (rng.random(features.values.shape, np.float32) > HIDDEN_VALUE_SHARE)
    return features._replace(roles=roles, values=values, words=features.words * (rng.random(count) > HIDDEN_WORD_SHARE))


def _joined(examples: Sequence[Example]) -> tuple[Features, Targets, Tensor]:
    """The documents end to end, and the number of each line's."""
    features, targets = (zip(*parts, strict=True) for parts in zip(*examples, strict=True))
    numbers = np.repeat(np.arange(len(examples)) + 1, [len(example.targets.part) for example in examples])
    return (
        Features(*map(np.concatenate, features)),
        Targets(*map(np.concatenate, targets)),
        torch.tensor(numbers[:, None]),
    )


def _answer(network: Network, features: Features, documents: Tensor) -> list[Tensor]:
    inputs = (*map(torch.from_numpy, features), documents)
    return [part.cpu() for part in network(*(tensor.to(network.parts.weight.device) for tensor in inputs))]


def losses_of(network: Network, batch: Sequence[Example], rng: np.random.Generator) -> trainer.Losses:
    features, targets, documents = _joined([_window(example, rng) for example in batch])
    parts, begins = _answer(network, _disturbed(features, rng), documents)
    part, is_first = map(torch.from_numpy, targets)
    firsts = -((begins * (2 * is_first - 1)).sigmoid() + WRONG_LABEL_CHANCE).log()
    each = functional.nll_loss((parts + WRONG_LABEL_CHANCE).log(), part, ignore_index=UNKNOWN, reduction="sum")
    return {
        "parts": each / len(part),
        "doubt": -SMOOTHING * (parts + 1e-9).log().mean(),
        "begins": firsts[is_first != UNKNOWN].sum() / len(part),
    }


@torch.no_grad()
def lines_wrong(network: Network, examples: Sequence[Example]) -> dict[str, int]:
    """Of the lines whose part is known. `roles` is the same figure as `parts`, for the tagger."""
    features, targets, documents = _joined(examples)
    parts, begins = _answer(network, features, documents)
    tagged = np.array(PART_OF_ROLE)[features.roles.argmax(1)]
    is_known = targets.part != UNKNOWN
    return {
        "lines": int(is_known.sum()),
        "roles": int((tagged != targets.part)[is_known].sum()),
        "parts": int((parts.numpy().argmax(1) != targets.part)[is_known].sum()),
        "begins": int(((begins > 0).numpy() != targets.begins)[targets.begins != UNKNOWN].sum()),
    }


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "folders of examples", steps=1500, batch=16, rate=5e-3, decay=0.2, fp32=True)
    parser.add_argument("--held", type=Path, nargs="+", default=[], help="examples to measure on at the end")
    options = trainer.start(parser, arguments)
    sets = [read_examples(data.path) for data in options.data]
    examples, chances = [example for part in sets for example in part], trainer.chances(options.data, sets)
    config = {"value_features": examples[0].features.values.shape[1]}
    network = Network(**config)

    def losses(rng: np.random.Generator) -> trainer.Losses:
        return losses_of(network, [examples[at] for at in rng.choice(len(examples), options.batch, p=chances)], rng)

    trained = trainer.train(network, losses, options)
    Checkpoint("paper", config, trained.state_dict()).write(options.out)
    trainer.report(options.out, {path.name: lines_wrong(trained, read_examples(path)) for path in options.held})


if __name__ == "__main__":
    main()
