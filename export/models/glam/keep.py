"""Keep the weights of a finished run, without its optimiser state: all that `--init` and the export need.

Given several runs that started from the same weights, keep their mean, which is a little better than any one of them.
"""

import argparse
from pathlib import Path

from export.models.glam.checkpoint import load_state, save_state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    states = [load_state(run) for run in options.runs]
    mean = {name: sum(state["average"][name] for state in states) / len(states) for name in states[0]["average"]}
    save_state(options.out, {"config": states[0]["config"], "average": mean})


if __name__ == "__main__":
    main()
