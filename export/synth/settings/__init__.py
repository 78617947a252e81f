"""The generator's data, as TOML files in this folder: kinds of document, designs of paper, and wording."""

import functools
import tomllib
from pathlib import Path
from typing import Any


@functools.cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def weights(choices: str) -> dict[str, float]:
    """`"a:2.5 b"` has the choices a and b, with the weights 2.5 and 1. Of two equal choices, the later counts."""
    return {name: float(weight or 1) for name, _, weight in (choice.partition(":") for choice in choices.split())}
