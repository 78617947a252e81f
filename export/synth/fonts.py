"""Font families by use. Those that a typesetter lacks are passed over."""

import random
from typing import NamedTuple

# A name that is repeated is chosen more often: most real documents use a Times or a Helvetica.
SERIF = (
    *("Liberation Serif",) * 4,
    "Nimbus Roman",
    "TeX Gyre Termes",
    "STIXGeneral",
    "P052",
    "C059",
    "URW Bookman",
    "Caladea",
    "Charis SIL",
    "PT Serif",
    "Libertinus Serif",
    "DejaVu Serif",
    "Vollkorn",
    "CMU Serif",
    "EB Garamond 12",
)
SANS = (
    *("Liberation Sans",) * 4,
    "Nimbus Sans",
    "Nimbus Sans",
    "Carlito",
    "Carlito",
    "Open Sans",
    "Lato",
    "Roboto",
    "PT Sans",
    "DejaVu Sans",
    "Cabin",
    "Gillius ADF",
    "URW Gothic",
    "CMU Sans Serif",
)
MONO = ("Liberation Mono", "Nimbus Mono PS", "DejaVu Sans Mono", "CMU Typewriter Text", "Inconsolata", "PT Mono")
TEX = ("New Computer Modern", "CMU Serif")
MATH = (*("New Computer Modern Math",) * 4, "TeX Gyre Termes Math", "TeX Gyre Pagella Math", "DejaVu Math TeX Gyre")
WIDE_COVERAGE = ("Liberation Serif", "Liberation Sans", "DejaVu Sans", "Open Sans", "Roboto", "Carlito")
ARABIC = ("DejaVu Sans",)
BY_LANGUAGE = {
    **dict.fromkeys(("ru", "el", "vi", "cs", "pl", "tr", "ro", "hr"), WIDE_COVERAGE),
    "ja": ("IPAPMincho", "IPAPGothic", "IPAMincho", "IPAGothic"),
    "zh": ("WenQuanYi Micro Hei",),
    "ko": ("NanumGothic", "NanumMyeongjo"),
    "ar": ARABIC,
    "fa": ARABIC,
}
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
    def choose(names: tuple[str, ...]) -> str:
        return rng.choice([name for name in names if name in available] or [LAST_RESORT])

    own = BY_LANGUAGE.get(language)
    body = choose(own or (TEX if tex else SERIF if rng.random() < serif else SANS))
    display = body if rng.random() < (0.9 if tex else 0.55) else choose(own or (SANS if rng.random() < 0.8 else SERIF))
    return Families(body, display, choose(MONO), MATH[0] if tex and MATH[0] in available else choose(MATH))
