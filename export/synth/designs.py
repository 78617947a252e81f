"""The design of a journal or a LaTeX class, drawn from `settings/designs.toml`, and the style that it gives a paper."""

import random
from dataclasses import replace

from .blocks import Margins
from .fonts import SANS, choose_families
from .kinds import Kind
from .settings import load
from .style import Style, draw, random_style

# The chance that an option is drawn from the whole family, so that no design is learnt as a fixed pattern.
DEPARTURE_SHARE = 0.2
# Some papers in one column are printed in the size of a book, in points.
SMALL_SIZES = {"439x666": 1.0, "482x680": 1.0, "504x720": 1.0}


def draw_design(rng: random.Random, kind: Kind) -> dict[str, str]:
    """A value for each option, and the design's `name`, `family` and `field`."""
    table, family = load("designs"), kind.designs
    designs = {name: own for name, own in table["designs"].items() if own["family"] == family} | {family: table[family]}
    name = draw(rng, {name: design["share"] for name, design in designs.items()})
    common = table["any"] | table[family]
    own = common | designs[name]
    sources = {key: common if rng.random() < DEPARTURE_SHARE else own for key in table["any"]}
    options = {key: rng.choice(source[key].split()) for key, source in sources.items()}
    return options | {"name": name, "family": family, "field": own.get("field", kind.field)}


def paper_style(rng: random.Random, kind: Kind, design: dict[str, str], available: frozenset[str]) -> Style:
    kind = replace(kind, columns={design["columns"]: 1}, colourful=design["colour"] == "yes")
    is_small = design["columns"] == "1" and design["sidebar"] == "none" and rng.random() < 0.15
    kind = replace(kind, sizes=SMALL_SIZES, font_size=[8.5, 10.5]) if is_small else kind
    style = random_style(rng, kind, available, "en")
    families = choose_families(rng, available, "en", design["face"] == "serif", design["face"] == "tex")
    sans = [family for family in SANS if family in available]
    families = families._replace(display=rng.choice(sans) if sans and design["display"] == "sans" else families.body)
    is_airy = design["family"] == "preprint" and style.columns == 1 and not is_small
    side = style.width * (rng.uniform(0.11, 0.21) if is_airy else rng.uniform(0.06, 0.11))
    top, bottom = (rng.uniform(70, 120) if is_airy else rng.uniform(52, 75) for _ in range(2))
    body, is_roman = style.body._replace(family=families.body), design["numbering"] == "roman"

    most = body.size * (1 if is_roman else 1.45)
    fonts = (look.font._replace(family=families.display, size=min(look.font.size, most)) for look in style.headings)
    first, *others = (replace(h, font=font, decoration="none") for h, font in zip(style.headings, fonts, strict=True))
    if is_roman:
        first = replace(first, capitals=True, align="center")
    if design["name"] == "amsart":  # its small capitals read as the body's font
        first = replace(first, font=body, align="center")
    return replace(
        style,
        margins=Margins(side, top, side, bottom),
        families=families,
        body=body,
        leading=rng.triangular(1.1, 1.4, 1.2) if design["spacing"] == "tight" else rng.uniform(1.45, 2.1),
        headings=(first, *others),
        numbering=design["numbering"],
        spacing=0.0 if style.indent and rng.random() < 0.7 else style.spacing,
        paper=None,
    )
