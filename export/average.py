"""Write the mean of runs that began from the same weights, which is a little better than any one of them."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch

from export.checkpoint import VERSIONS, Checkpoint


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=VERSIONS)
    parser.add_argument("runs", type=Path, nargs="+", help="folders of training runs")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    options = parser.parse_args(arguments)
    runs = [Checkpoint.read(run, options.architecture) for run in options.runs]
    if any(run.config != runs[0].config for run in runs):
        parser.error("the runs differ in their labels or in the shape of their networks")
    mean = {name: torch.stack([run.weights[name].float() for run in runs]).mean(0) for name in runs[0].weights}
    runs[0]._replace(weights=mean).write(options.out)


if __name__ == "__main__":
    main()
