"""A paper's house style, drawn from `houses.toml`, and the pen that its parts are written with."""

import functools
import random
import re
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from export.synth.blocks import Font, Margins, Math, Paragraph, Span
from export.synth.fonts import SANS, choose_families
from export.synth.kinds import A4, LETTER, SCIENCE_PICTURES, Kind
from export.synth.ledger import Ledger, Region
from export.synth.style import Style, random_style
from export.synth.writer import Writer

from .stock import Stock
from .wording import PaperWording

# The chance that an option is drawn from the whole family, so that no house is learnt as a fixed template.
DEPARTURE = 0.2
JOURNAL_SIZES = (A4, A4, A4, LETTER, LETTER, (595.0, 794.0), (595.0, 782.0), (567.0, 756.0))
BOOK_SIZES = ((439.0, 666.0), (482.0, 680.0), (504.0, 720.0))
TAG = re.compile(r"(</?[bis]>)")
UNKNOWN = "unknown"


def in_role(font: Font, role: str) -> Font:
    """A font whose words have a role other than their paragraph's. `RoleLedger` reads it back out of the colour."""
    return font._replace(colour=f"{font.colour} {role}")


class RoleLedger(Ledger):
    def ink(self, region: Region | None, colour: str) -> str:
        colour, _, role = colour.partition(" ")
        return super().ink(Region(role) if role else region, colour)


def spans(markup: str, font: Font) -> list[Span | Math]:
    """Text with <b>, <i> and <s> for bold, italic and superscript."""
    found: list[Span | Math] = []
    on = dict.fromkeys("bis", False)
    for part in filter(None, TAG.split(markup)):
        if TAG.fullmatch(part):
            on[part[-2]] = part[1] != "/"
        else:
            found.append(Span(part, font._replace(bold=font.bold or on["b"], italic=font.italic != on["i"]), on["s"]))
    return found


@dataclass(frozen=True)
class Pen(Writer):
    wording: PaperWording
    house: dict[str, str] = field(kw_only=True)

    def narrowed(self, width: float) -> "Pen":
        return replace(self, width=width)

    def habit(self, topic: str, *choices: Any) -> Any:
        """One of `choices`, the same throughout the paper."""
        return self.style.habit(topic).choice(choices)

    def display(self, scale: float = 1.0, **changes: Any) -> Font:
        return self.font(scale, family=self.style.families.display, **changes)

    def em(self, low: float, high: float) -> float:
        return self.style.body.size * self.rng.uniform(low, high)

    def text(self, role: str, markup: str, font: Font, lead: Span | None = None, **layout: Any) -> Paragraph:
        return Paragraph(self.region(role), font, [*filter(None, [lead]), *spans(markup or " ", font)], **layout)

    def phrase(self, role: str, key: str, font: Font, **layout: Any) -> Paragraph:
        return self.text(role, self.wording.phrase(key), font, **layout)


@functools.cache
def _houses() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("houses.toml").read_text(encoding="utf-8"))


def draw_house(rng: random.Random) -> dict[str, str]:
    """A value for each option, and the house's `name` and `family`."""
    table = _houses()
    houses = table["houses"] | {name: {**table[name], "family": name} for name in ("journal", "preprint")}
    [name] = rng.choices(list(houses), [house["share"] for house in houses.values()])
    family = table["any"] | table[houses[name]["family"]]
    own = family | houses[name]
    options = {key: rng.choice((family if rng.random() < DEPARTURE else own)[key].split()) for key in table["any"]}
    return options | {"name": name, "family": own["family"]}


def new_pen(rng: random.Random, stocks: dict[str, Stock], available: frozenset[str]) -> Pen:
    house = draw_house(rng)
    is_preprint, columns = house["family"] == "preprint", int(house["columns"])
    is_small = columns == 1 and house["sidebar"] == "none" and rng.random() < 0.15
    kind = Kind(
        house["name"],
        1,
        "science",
        {},
        {},
        SCIENCE_PICTURES,
        {columns: 1},
        sizes=BOOK_SIZES if is_small else (A4, LETTER) if is_preprint else JOURNAL_SIZES,
        font_size=(9.8, 12.0) if is_preprint and not is_small else (8.5, 10.5),
        colourful=house["colour"] == "yes",
    )
    style = _in_house(rng, random_style(rng, kind, available, "en"), house, available)
    wording = PaperWording(rng, stocks[house["field"]], house["field"])
    return Pen(rng, kind, style, wording, RoleLedger(), True, style.text_width, style.text_height, house=house)


def _in_house(rng: random.Random, style: Style, house: dict[str, str], available: frozenset[str]) -> Style:
    families = choose_families(rng, available, "en", house["face"] == "serif", house["face"] == "tex")
    sans = [family for family in SANS if family in available]
    families = families._replace(display=rng.choice(sans) if sans and house["display"] == "sans" else families.body)
    is_airy = house["family"] == "preprint" and style.columns == 1 and style.width >= A4[0]
    side = style.width * (rng.uniform(0.11, 0.21) if is_airy else rng.uniform(0.06, 0.11))
    top, bottom = (rng.uniform(70, 120) if is_airy else rng.uniform(52, 75) for _ in range(2))
    return replace(
        style,
        margins=Margins(side, top, side, bottom),
        families=families,
        body=style.body._replace(family=families.body),
        leading=rng.triangular(1.1, 1.4, 1.2) if house["spacing"] == "tight" else rng.uniform(1.45, 2.1),
        headings=tuple(replace(h, font=h.font._replace(family=families.display)) for h in style.headings),
        spacing=0.0 if style.indent and rng.random() < 0.7 else style.spacing,
        paper=None,
    )
