"""What every model is given, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.results import Label, as_label

# What decoding and reading order need to know of a label. Any other label is running text to them.
ROLES: dict[str, _core.Role] = {
    Label.TITLE: _core.Role.HEADING,
    Label.SECTION_HEADER: _core.Role.HEADING,
    Label.LIST_ITEM: _core.Role.LIST_ITEM,
    Label.FORMULA: _core.Role.FORMULA,
    Label.TABLE: _core.Role.FIGURE,
    Label.PICTURE: _core.Role.FIGURE,
    "figure": _core.Role.FIGURE,  # PubLayNet's name for a picture
    Label.PAGE_HEADER: _core.Role.HEADER,
    Label.PAGE_FOOTER: _core.Role.FOOTER,
}


class ParsedPage(NamedTuple):
    number: int  # the page's index in its file
    content: _core.Content
    layout: _core.Layout
    image: NDArray[np.uint8] | None = None  # rows of RGB pixels, for a finder that asks for them


def split_words(text: str) -> list[str]:
    """Of a `RawRegion`'s text, which has a space within a segment, and a tab or line feed after it."""
    return text.replace("\t", " ").replace("\n", " ").split(" ") if text else []


def displayed_boxes(regions: "Sequence[_core.RawRegion]") -> NDArray[np.float64]:
    """The box of each of their words."""
    return np.frombuffer(b"".join(region[4] for region in regions), np.float64).reshape(-1, 4)


class Finder:
    """A model that finds regions."""

    pixels = 0  # along the longer side of the image that it needs of a page; 0 for none
    batch_pages = 1  # it is fastest when given this many pages at once

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = tuple(map(as_label, labels))
        self.roles = [ROLES.get(label, _core.Role.TEXT) for label in labels]

    def label(self, index: int) -> Label | str:
        # Watermarks and line numbers are page furniture, for which DocLayNet has only this name.
        return Label.PAGE_HEADER if index in (_core.WATERMARK, _core.LINE_NUMBERS) else self.labels[index]

    def find(self, pages: Sequence[ParsedPage]) -> "list[list[_core.RawRegion]]":
        """Each page's regions, in reading order."""
        raise NotImplementedError

    def with_inset(self, regions: "list[_core.RawRegion]", inset: "list[_core.RawRegion]") -> "list[_core.RawRegion]":
        """A sideways part of a page is read before the first region that begins under its top, not to its left."""
        if not inset:
            return regions
        left, top = (min(region[2][side] for region in inset) for side in (0, 1))
        follows = (
            role == _core.Role.FOOTER or (role != _core.Role.HEADER and box[1] >= top and box[2] > left)
            for label, _, box, *_ in regions
            for role in [ROLES.get(self.label(label))]
        )
        at = next((at for at, is_later in enumerate(follows) if is_later), len(regions))
        return [*regions[:at], *inset, *regions[at:]]


class Tagger(Protocol):
    """A model that gives each word a role."""

    batch_pages: int

    def tag(
        self, pages: Sequence[ParsedPage], found: "Sequence[Sequence[_core.RawRegion]]", finder: Finder
    ) -> list[list[tuple[str, ...]]]:
        """For each page and each of its regions, one role a word."""


class Model(NamedTuple):
    finder: Finder
    tagger: Tagger | None = None
