"""Store the mean of several runs' weights. They must come from one start, such as a run and its fine-tuning."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch

from export.models.vgt.checkpoint import load_network, save_weights


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+", help="folders of training runs")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    options = parser.parse_args(arguments)
    networks = [load_network(run) for run in options.runs]
    states, mean = [network.state_dict() for network in networks], networks[0]
    mean.load_state_dict({name: torch.stack([state[name].float() for state in states]).mean(0) for name in states[0]})
    options.out.mkdir(parents=True, exist_ok=True)
    save_weights(options.out, mean.config, mean)


if __name__ == "__main__":
    main()
