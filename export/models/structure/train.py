"""Train the structure network, on the examples that `export.models.structure.examples` makes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgelayout import Label
from edgelayout.structure.features import LABELS, Features
from edgelayout.structure.network import KIND_COLUMNS, KINDS
from export import trainer
from export.checkpoint import Checkpoint
from export.models.structure.examples import Example, read_examples
from export.models.structure.network import Network
from export.models.structure.targets import UNKNOWN, Targets

# Among the kinds that are allowed, the weights of the page model's label and of the source's likeliest one.
GIVEN_WEIGHT, LIKELIEST_WEIGHT = 0.2, 0.15
SEAM_WEIGHT = 2  # few regions continue another
# The page model has seen these pages, and errs more on others. So this share of its labels is replaced by chance.
WRONG_LABEL_SHARE = 0.04
HIDDEN_WORD_SHARE = 0.3  # documents in other languages have no known words


def joined(examples: Sequence[Example]) -> Example:
    """The documents end to end."""
    sizes = [len(example.targets.kind) for example in examples]
    features = Features(*map(np.concatenate, zip(*(example.features for example in examples), strict=True)))
    targets = Targets(*map(np.concatenate, zip(*(example.targets for example in examples), strict=True)))
    features = features._replace(earlier=features.earlier + np.repeat(np.cumsum([0, *sizes[:-1]]), sizes))
    return Example(features, targets)


def _disturbed(features: Features, rng: np.random.Generator) -> Features:
    labels, count = features.labels.copy(), len(features.labels)
    rows = np.flatnonzero((rng.random(count) < WRONG_LABEL_SHARE) & labels[:, KIND_COLUMNS].any(1))
    wrong = rng.choice(KIND_COLUMNS, len(rows))
    labels[rows] = 0
    labels[rows, wrong], labels[rows, wrong + len(LABELS)] = 1, rng.uniform(0.2, 0.8, len(rows))
    words = np.where(rng.random(count) < HIDDEN_WORD_SHARE, rng.permutation(features.words), features.words)
    return features._replace(labels=labels, words=words)


def _answer(network: Network, features: Features) -> list[Tensor]:
    return [part.cpu() for part in network(*(torch.from_numpy(a).to(network.kinds.weight.device) for a in features))]


def losses_of(network: Network, batch: Sequence[Example], rng: np.random.Generator) -> trainer.Losses:
    features, targets = joined(batch)
    kinds, continues = _answer(network, _disturbed(features, rng))
    allowed, kind, is_continued = map(torch.from_numpy, targets)
    given = torch.from_numpy(features.labels[:, KIND_COLUMNS]) * allowed
    likeliest = functional.one_hot(kind.clamp(0), len(KINDS)) * (kind[:, None] != UNKNOWN)
    preferred = GIVEN_WEIGHT * given + LIKELIEST_WEIGHT * likeliest
    seams = functional.binary_cross_entropy_with_logits(continues, is_continued.float(), reduction="none")
    seams = seams[is_continued != UNKNOWN]
    return {
        "kinds": -(((kinds * allowed).sum(1) + 1e-6).log() + (preferred * (kinds + 1e-6).log()).sum(1)).mean(),
        "continues": SEAM_WEIGHT * seams.sum() / max(len(seams), 1),
    }


@torch.no_grad()
def percent_wrong(network: Network, examples: Sequence[Example]) -> dict[str, float]:
    """Of what is known. `labels` is the same figure as `kinds`, for the page model."""
    if not examples:
        return {}
    features, targets = joined(examples)
    kinds, continues = _answer(network, features)
    given = features.labels[:, KIND_COLUMNS]
    known = np.flatnonzero(~targets.allowed.all(1) & given.any(1))
    allowed = targets.allowed.copy()
    headings = [KINDS.index(Label.SECTION_HEADER), KINDS.index(Label.TITLE)]
    allowed[:, headings] = allowed[:, headings].any(1, keepdims=True)
    wrong = {
        "labels": ~allowed[known, given.argmax(1)[known]],
        "kinds": ~allowed[known, kinds.numpy().argmax(1)[known]],
        "continues": ((continues > 0).numpy() != targets.continues)[targets.continues != UNKNOWN],
    }
    return {name: round(100 * float(values.mean()), 2) for name, values in wrong.items() if len(values)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "folders of examples", steps=5000, batch=16, rate=6e-3, decay=0.3, fp32=True)
    parser.add_argument("--held", type=Path, nargs="+", default=[], help="examples to measure on at the end")
    options = trainer.start(parser, arguments)
    sets = [read_examples(data.path) for data in options.data]
    examples, chances = [example for part in sets for example in part], trainer.chances(options.data, sets)
    first = examples[0].features
    config = {"value_features": first.values.shape[1], "seam_features": first.seams.shape[1]}
    network = Network(**config)

    def losses(rng: np.random.Generator) -> trainer.Losses:
        return losses_of(network, [examples[at] for at in rng.choice(len(examples), options.batch, p=chances)], rng)

    trained = trainer.train(network, losses, options)
    Checkpoint("structure", config, trained.state_dict()).write(options.out)
    trainer.report(options.out, {str(path): percent_wrong(trained, read_examples(path)) for path in options.held})


if __name__ == "__main__":
    main()
