"""Write a run of the ensemble's scorer as a model folder."""

from collections.abc import Sequence

import torch

from edgelayout.models.manifest import NETWORK_FILE, Manifest
from export.artifacts import Artifacts, Precision
from export.models.ensemble.scorer import Scorer


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__, Precision.FP32).parse_args(arguments)
    scorer = Scorer.load(options.run)
    example = {
        "labels": torch.zeros(5, dtype=torch.int64),
        "evidence": torch.zeros(5, scorer.evidences),
        "boxes": torch.zeros(5, 3, 4),
    }
    Artifacts.from_options(options).write(scorer, example, ["scores", "box"], options.out / NETWORK_FILE)
    Manifest("ensemble", scorer.labels, {}).write(options.out)


if __name__ == "__main__":
    main()
