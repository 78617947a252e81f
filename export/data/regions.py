"""Derived regions, and the checks that decide which of them are sound enough to train on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from export.data.boxes import Box
from export.data.content import PageContent
from export.data.pageset import LabelledPage, LabelledRegion

# Share of the smaller box. Font boxes of neighbouring lines overlap a little; more means that one region is wrong.
MAX_OVERLAP = 0.4


@dataclass(eq=False)
class Region:
    label: str | None  # None: known to be a unit of its own, but of doubtful class or extent
    page: int
    box: Box
    extra: Mapping[str, object] = field(default_factory=dict)

    def collides_with(self, box: Box) -> bool:
        return self.box.clipped(box).area > MAX_OVERLAP * min(self.box.area, box.area)


def labelled_pages(pdf: Path, contents: Sequence[PageContent], regions: Sequence[Region]) -> Iterator[LabelledPage]:
    """The pages that have a sound region, with regions in the order given, between page headers and footers."""
    place: dict[str | None, int] = {"page-header": -1, "page-footer": 1}
    for number, content in enumerate(contents):
        found = sorted((r for r in regions if r.page == number), key=lambda r: place.get(r.label, 0))
        sound = [
            cast(LabelledRegion, {**region.box.clipped(content.box).labelled(region.label), **region.extra})
            for region in found
            if region.label and not any(other is not region and other.collides_with(region.box) for other in found)
        ]
        if sound:
            partial = not _explains(content, [Box(*region["bbox"]) for region in sound])
            page = content.box.page_of(pdf, number)
            yield page | {"category": "scientific_articles", "partial": partial, "regions": sound}


def _explains(content: PageContent, boxes: Sequence[Box]) -> bool:
    """Whether nothing but rules lies outside `boxes`."""
    marks = [word.box for word in content.words] + [item.box for item in content.graphics if not item.is_rule]
    return all(any(box.holds_centre_of(mark) for box in boxes) for mark in marks)
