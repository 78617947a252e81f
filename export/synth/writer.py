"""What every part of a document is written with."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .blocks import Font, Paragraph, Span
from .kinds import Kind
from .ledger import Ledger, Region
from .style import Style
from .wording import Wording

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Writer:
    rng: random.Random
    kind: Kind
    style: Style
    wording: Wording
    ledger: Ledger
    has_floats: bool
    width: float  # of the frame that is being filled
    room: float  # the most height that one part should take
    gutters: tuple[float, ...] = ()
    furniture: bool = False
    counters: Counter[str] = field(default_factory=Counter)

    def within(self, width: float, room: float | None = None) -> "Writer":
        return replace(self, width=width, room=room or self.room)

    def restyled(self, **changes: Any) -> "Writer":
        return replace(self, style=replace(self.style, **changes))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def weighted(self, weights: dict[Choice, float]) -> Choice:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def count(self, what: str) -> int:
        self.counters[what] += 1
        return self.counters[what]

    def region(self, label: str) -> Region:
        return Region(label, self.gutters, self.furniture)

    def font(self, scale: float = 1.0, **changes: Any) -> Font:
        return self.style.body._replace(size=round(self.style.body.size * scale, 1), **changes)

    def line(self, label: str | Region, text: str, font: Font | None = None, **layout: Any) -> Paragraph:
        """A paragraph in one font, as a new region with that label or as a part of that region."""
        font = font or self.style.body
        region = self.region(label) if isinstance(label, str) else label
        return Paragraph(region, font, [Span(text, font)], **layout)
