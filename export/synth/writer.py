"""What every part of a document is written with."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .blocks import Font, Paragraph, Span, spans
from .kinds import Kind
from .marks import TAGS, ColourCodes, Region
from .style import Style, draw
from .wording import Wording

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Writer:
    rng: random.Random
    kind: Kind
    style: Style
    design: dict[str, str]  # of its front matter and references: a value for each option in `designs.toml`
    wording: Wording
    has_floats: bool
    width: float  # of the frame that is being filled
    room: float  # the most height that one part should take
    gutters: tuple[float, ...] = ()
    furniture: bool = False
    codes: ColourCodes = field(default_factory=ColourCodes)
    counters: Counter[str] = field(default_factory=Counter)

    def within(self, width: float, room: float | None = None) -> "Writer":
        return replace(self, width=width, room=room or self.room)

    def restyled(self, **changes: Any) -> "Writer":
        return replace(self, style=replace(self.style, **changes))

    def in_column(self, inset: float = 0.0) -> "Writer":
        """For one of the style's columns, in a frame that starts `inset` from the left margin."""
        style = self.style
        pitch = (self.width + style.gutter) / style.columns
        gutters = (style.margins.left + inset + pitch * column - style.gutter / 2 for column in range(1, style.columns))
        return replace(self, width=pitch - style.gutter, room=style.text_height * 0.85, gutters=tuple(gutters))

    def for_furniture(self) -> "Writer":
        return replace(self, furniture=True, gutters=())

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def weighted(self, weights: dict[Choice, float]) -> Choice:
        return draw(self.rng, weights)

    def usual(self, topic: str, *choices: Choice) -> Choice:
        """One of `choices`, the same throughout the document."""
        return self.style.habit(topic).choice(choices)

    def em(self, low: float, high: float) -> float:
        """A random length between so many ems, in points."""
        return self.style.body.size * self.rng.uniform(low, high)

    def count(self, what: str) -> int:
        self.counters[what] += 1
        return self.counters[what]

    def region(self, tag: str, level: int | None = None) -> Region:
        return Region(*TAGS[tag], level=level, gutters=self.gutters, furniture=self.furniture)

    def font(self, scale: float = 1.0, **changes: Any) -> Font:
        return self.style.body._replace(size=round(self.style.body.size * scale, 1), **changes)

    def display(self, scale: float = 1.0, **changes: Any) -> Font:
        return self.font(scale, family=self.style.families.display, **changes)

    def line(
        self, tag: str | Region, markup: str, font: Font | None = None, lead: Span | None = None, **layout: Any
    ) -> Paragraph:
        """A paragraph, as a new region with that tag or as a part of that region."""
        font = font or self.style.body
        region = self.region(tag) if isinstance(tag, str) else tag
        return Paragraph(region, font, [*filter(None, [lead]), *spans(markup, font)], **layout)

    def phrase(self, tag: str, key: str, font: Font | None = None, **layout: Any) -> Paragraph:
        """A paragraph of the wording under `key`."""
        return self.line(tag, self.wording.phrase(key), font, **layout)
