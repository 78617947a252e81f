"""Arithmetic on boxes: x0, y0, x1, y1 in points from the top left of the displayed page."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import edgelayout
from export.data.pageset import LabelledPage, LabelledRegion, LabelledWord


class Box(edgelayout.Box):
    __slots__ = ()

    @classmethod
    def around(cls, boxes: Iterable[Sequence[float]]) -> Self:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def clipped(self, other: "Box") -> "Box":
        """The common part. Where there is none, its width or height is minus the gap."""
        return Box(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def gap(self, other: "Box") -> float:
        common = self.clipped(other)
        return max(-common.width, -common.height, 0)

    def holds_centre_of(self, other: "Box") -> bool:
        return self.contains((other.x0 + other.x1) / 2, (other.y0 + other.y1) / 2)

    def shares_line_with(self, other: "Box") -> bool:
        return self.clipped(other).height > min(self.height, other.height) / 2

    def rounded(self) -> list[float]:
        return [round(value, 2) for value in self]

    def labelled(self, label: str) -> LabelledRegion:
        return {"label": label, "bbox": self.rounded()}

    def with_role(self, text: str, role: str | None) -> LabelledWord:
        return text, round(self.x0, 1), round(self.y0, 1), round(self.x1, 1), round(self.y1, 1), role

    def page_of(self, pdf: Path, number: int) -> LabelledPage:
        """A page of this size with no labels yet, in a document that is named after its file."""
        name, (width, height) = pdf.stem, self.rounded()[2:]
        return LabelledPage(id=f"{name}#{number}", pdf=str(pdf), page=number, width=width, height=height, document=name)
