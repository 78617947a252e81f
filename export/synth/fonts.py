"""The families of `settings/fonts.toml` for one document. Those that a typesetter lacks are passed over."""

import random
from typing import NamedTuple

from .settings import load

SERIF, SANS, MONO, TEX, MATH = (load("fonts")[use] for use in ("serif", "sans", "mono", "tex", "math"))
BY_LANGUAGE = {code: names for codes, names in load("fonts")["languages"].items() for code in codes.split()}
# Typst carries this family inside itself.
LAST_RESORT = "Libertinus Serif"


class Families(NamedTuple):
    body: str
    display: str
    mono: str
    math: str


def can_set(language: str, available: frozenset[str]) -> bool:
    return not available.isdisjoint(BY_LANGUAGE.get(language, available))


def choose_families(rng: random.Random, available: frozenset[str], language: str, serif: float, tex: bool) -> Families:
    def choose(names: list[str]) -> str:
        return rng.choice([name for name in names if name in available] or [LAST_RESORT])

    own = BY_LANGUAGE.get(language)
    body = choose(own or (TEX if tex else SERIF if rng.random() < serif else SANS))
    display = body if rng.random() < (0.9 if tex else 0.55) else choose(own or (SANS if rng.random() < 0.8 else SERIF))
    return Families(body, display, choose(MONO), MATH[0] if tex and MATH[0] in available else choose(MATH))
