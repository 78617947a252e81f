"""Keep figures in bench/results/, from which `bench.report` makes the docs' tables.

Each command of this package keeps its own. As a command, this one reads a JSON object of figures that were measured
elsewhere from its input.
"""

import argparse
import json
import math
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).with_name("results")


def recorded(command: str) -> dict[str, dict[str, Any]]:
    """The figures of each run, by the run's name."""
    path = RESULTS / f"{command}.json"
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}


def run_name(data: Path, *names: str, changed: Mapping[str, Any] = {}) -> str:
    """Such as "doclaynet-dev glam backend=pymupdf". Of a path, only the last name is kept, unless that is `pdfs`."""
    data = data.absolute()
    words = [data.parent.name if data.name == "pdfs" else data.name, *(Path(name).name for name in names)]
    return " ".join([*words, *(f"{name}={value}" for name, value in changed.items())])


def changed(parser: argparse.ArgumentParser, options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that do not have their defaults."""
    return {name: getattr(options, name) for name in names if getattr(options, name) != parser.get_default(name)}


def record(command: str, run: str, figures: Mapping[str, Any]) -> None:
    """Print the figures, and keep them in place of those of the last run with that name."""
    kept = {name: round(value, 3) if isinstance(value, float) else value for name, value in figures.items()}
    kept = {name: value for name, value in kept.items() if not (isinstance(value, float) and math.isnan(value))}
    plain = [f"  {name} {value}" for name, value in kept.items() if not isinstance(value, dict | list)]
    parts = plain + [f"\n    {name} {value}" for name, value in kept.items() if isinstance(value, dict | list)]
    print(f"{run}:", *parts, sep="", flush=True)
    runs = sorted((recorded(command) | {run: kept}).items())
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(values)}" for name, values in runs)
    (RESULTS / f"{command}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the file in bench/results, such as crossvalidation")
    parser.add_argument("run", help="the name of the run, such as 'doclaynet-train glam'")
    record(**vars(parser.parse_args()), figures=json.load(sys.stdin))
