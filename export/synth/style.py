"""The look of one document, drawn at random. The ranges are wide on purpose: they are the data, not tuning."""

import colorsys
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from .blocks import Font, Margins
from .fonts import Families, choose_families
from .kinds import Kind

Choice = TypeVar("Choice")

BLACK, WHITE = "#000000", "#ffffff"
# Narrower columns than this, in ems, hold too few words a line to be found in print.
MIN_COLUMN_EM = 13


def draw(rng: random.Random, weights: Mapping[Choice, float]) -> Choice:
    return rng.choices(list(weights), list(weights.values()))[0]


def colour(hue: float, lightness: float, saturation: float) -> str:
    return "#" + bytes(round(255 * value) for value in colorsys.hls_to_rgb(hue % 1, lightness, saturation)).hex()


@dataclass(frozen=True)
class HeadingStyle:
    font: Font
    capitals: bool
    align: str
    before: float
    after: float
    decoration: str  # none, under, over or band


@dataclass(frozen=True)
class Style:
    width: float
    height: float
    margins: Margins
    columns: int
    gutter: float
    families: Families
    body: Font
    leading: float
    align: str
    indent: float
    spacing: float  # between paragraphs
    body_left: float  # how far the headings stand out to the left of the body
    headings: tuple[HeadingStyle, ...]
    numbering: str
    colourful: bool
    hue: float
    accent: str
    tint: str
    paper: str | None
    seed: int
    blank_foot: float  # the part of the bottom margin that lies below the page footer
    head: str  # line, bare, masthead, or one of stationery.BUILDERS
    foot: str
    footnote_strip: float = 0.0  # the part of the bottom margin that is kept for footnotes

    @property
    def text_width(self) -> float:
        return self.width - self.margins.left - self.margins.right

    @property
    def text_height(self) -> float:
        return self.height - self.margins.top - self.margins.bottom

    @property
    def foot_margin(self) -> float:
        return self.margins.bottom - self.footnote_strip

    @property
    def line(self) -> float:
        return self.body.size * self.leading

    def habit(self, topic: str) -> random.Random:
        """Dice that fall the same way each time, for choices that hold throughout a document."""
        return random.Random(f"{self.seed} {topic}")


def random_style(rng: random.Random, kind: Kind, available: frozenset[str], language: str) -> Style:
    width, height = map(float, draw(rng, kind.sizes).split("x"))
    is_science = kind.register == "science"
    families = choose_families(rng, available, language, kind.serif, tex=is_science and rng.random() < 0.55)
    columns = int(draw(rng, kind.columns))
    size = rng.uniform(*kind.font_size)
    size = round(2 * (min(size, rng.uniform(8.5, 10.5)) if columns > 1 else size)) / 2
    side = width * (rng.uniform(0.06, 0.17) if columns == 1 and kind.layout == "flow" else rng.uniform(0.05, 0.1))
    lopsided = width * rng.uniform(0.05, 0.16) if columns < 3 and rng.random() < 0.12 else 0.0
    left, right = rng.sample([side + lopsided, side * rng.uniform(0.75, 1.1)], 2)
    margins = Margins(left, max(46, height * rng.uniform(0.06, 0.13)), right, max(46, height * rng.uniform(0.06, 0.14)))
    columns = max(1, min(columns, int((width - left - right) / (MIN_COLUMN_EM * size))))

    blank_foot = 0.0
    if columns == 1 and rng.random() < kind.short_pages:
        size, side, blank_foot = rng.choice([6.5, 7, 7.5, 8, 9]), rng.uniform(12, 45), height * rng.uniform(0.05, 0.42)
        margins = Margins(side, rng.uniform(30, 60), side, 46 + blank_foot)

    colourful = not blank_foot and rng.random() < kind.colourful
    hue = rng.choice([rng.random(), rng.uniform(0.53, 0.66)])
    accent = colour(hue, rng.uniform(0.22, 0.48), rng.uniform(0.5, 1)) if colourful else BLACK
    tint = colour(hue, rng.uniform(0.82, 0.95), rng.uniform(0.2, 0.9) * colourful)
    paper = colour(hue, rng.uniform(0.88, 0.98), 0.5) if colourful and rng.random() < 0.1 else None
    ink = rng.choice([BLACK, BLACK, BLACK, "#231f20", "#231f20", "#4d4d4f" if colourful else BLACK])
    if colourful and kind.layout in ("bands", "slides") and rng.random() < 0.08:
        paper, ink, accent, tint = colour(hue, 0.18, 0.6), WHITE, colour(hue + 0.4, 0.7, 0.8), colour(hue, 0.3, 0.5)

    airy = columns == 1 and rng.random() < (0.4 if kind.register in ("science", "patent") else 0.07)
    leading = rng.uniform(1.5, 2.1) if airy else rng.triangular(1.08, 1.5, 1.17)
    indented = rng.random() < (0.85 if is_science else 0.45 if kind.register in ("general", "legal") else 0.2)
    spaced = not indented or rng.random() < (0.15 if is_science else 0.45)
    spacing = size * rng.uniform(0.35, 1.35) if spaced else 0.0
    body = Font(families.body, size, ink)
    head, foot = draw(rng, kind.edges).split("/")
    is_manual = kind.register == "manual"
    is_justified = rng.random() < (0.92 if is_science else 0.3 if is_manual else 0.5)
    is_set_in = columns == 1 and not is_science and rng.random() < (0.4 if is_manual else 0.2)
    heading_font = body._replace(family=families.display)
    return Style(
        width,
        height,
        margins,
        columns,
        gutter=size * rng.uniform(1.1, 2.8),
        families=families,
        body=body,
        leading=leading,
        align="justify" if is_justified else "left",
        indent=size * rng.uniform(0.9, 3.0 if columns == 1 else 1.8) * indented,
        spacing=spacing,
        body_left=rng.uniform(12, 70) * is_set_in,
        headings=_heading_styles(rng, kind, heading_font, accent if colourful else ink, spacing),
        numbering=draw(rng, kind.numberings),
        colourful=colourful,
        hue=hue,
        accent=accent,
        tint=tint,
        paper=paper,
        seed=rng.getrandbits(32),
        blank_foot=blank_foot,
        head=head,
        foot=foot,
    )


def _heading_styles(
    rng: random.Random, kind: Kind, body: Font, accent: str, spacing: float
) -> tuple[HeadingStyle, ...]:
    top_scale = rng.choice([1.0, rng.uniform(1.0, 1.3), rng.uniform(1.15, 1.9), rng.uniform(1.1, 1.6)])
    centred = rng.random() < {"legal": 0.5, "patent": 0.5, "science": 0.3}.get(kind.register, 0.08)
    styles = []
    for level, scale in enumerate((top_scale, 1 + (top_scale - 1) * rng.uniform(0.2, 0.6), 1.0)):
        font = body._replace(
            size=round(body.size * scale, 1),
            colour=accent if rng.random() < 0.8 - 0.2 * level else body.colour,
            bold=rng.random() < 0.85 - 0.1 * level,
            italic=rng.random() < 0.04 + 0.14 * level,
            underline=rng.random() < 0.05,
            tracking=rng.uniform(0.3, 1.2) if rng.random() < 0.05 else 0.0,
        )
        capitals = rng.random() < (0.35, 0.12, 0.04)[level]
        if scale < 1.15 and font.colour == body.colour and not (font.bold or font.italic or font.underline or capitals):
            font = font._replace(italic=True) if level else font._replace(bold=True)
        align = "center" if centred and level < rng.choice([1, 2, 2]) else "left"
        before = max(spacing, body.size * rng.uniform(0.7, 2.0 - 0.4 * level))
        after = rng.choice([spacing, body.size * rng.uniform(0.1, 0.9), 0.0 if level else body.size * 0.6])
        decoration = draw(rng, {"none": 10 + 20 * level, "under": 1.5, "over": 0.5, "band": 0.8})
        styles.append(HeadingStyle(font, capitals, align, before, after, decoration))
    return tuple(styles)
