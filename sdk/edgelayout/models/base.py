"""What every model is given, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.models.found import FoundPage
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


class Finder:
    """A model that finds regions."""

    pixels = 0  # along the longer side of the image that it needs of a page; 0 for none
    batch_pages = 1  # it is fastest when given this many pages at once

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = tuple(map(as_label, labels))
        self.roles = [ROLES.get(label, _core.Role.TEXT) for label in labels]

    def find(self, pages: Sequence[ParsedPage]) -> list[FoundPage]:
        raise NotImplementedError

    def finish(self, draft: _core.Draft, inset: _core.Draft | None = None) -> FoundPage:
        """`inset` is the draft of the page's sideways part."""
        return FoundPage.of(draft.finish(inset), self.labels)


class Tagger(Protocol):
    """A model that gives each word a role."""

    batch_pages: int

    def tag(self, pages: Sequence[ParsedPage], found: Sequence[FoundPage]) -> Sequence[Sequence[str]]:
        """For each page, one role a word."""


class Model(NamedTuple):
    finder: Finder
    tagger: Tagger | None = None
