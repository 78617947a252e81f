"""What every model is given, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.models.found import FoundPage
from edgelayout.results import Label, as_label

# What decoding and reading order need to know of a label. Any other label is running text to them.
LABEL_KINDS: dict[str, _core.LabelKind] = {
    Label.TITLE: _core.LabelKind.HEADING,
    Label.SECTION_HEADER: _core.LabelKind.HEADING,
    Label.LIST_ITEM: _core.LabelKind.LIST_ITEM,
    Label.FORMULA: _core.LabelKind.FORMULA,
    Label.TABLE: _core.LabelKind.FIGURE,
    Label.PICTURE: _core.LabelKind.FIGURE,
    "figure": _core.LabelKind.FIGURE,  # PubLayNet's name for a picture
    Label.PAGE_HEADER: _core.LabelKind.HEADER,
    Label.PAGE_FOOTER: _core.LabelKind.FOOTER,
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
    is_small = False  # its networks take one thread each, so further threads are given pages of their own

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = tuple(map(as_label, labels))
        self.kinds = [LABEL_KINDS.get(label, _core.LabelKind.TEXT) for label in labels]

    def find(self, pages: Sequence[ParsedPage]) -> list[FoundPage]:
        raise NotImplementedError

    def finish(self, draft: _core.Draft, inset: _core.Draft | None = None) -> FoundPage:
        """`inset` is the draft of the page's sideways part."""
        return FoundPage.of(draft.finish(inset, self.labels), self.labels)


class Tagger(Protocol):
    """A model that gives each word a role."""

    batch_pages: int

    def tag(self, pages: Sequence[ParsedPage], found: Sequence[FoundPage]) -> Sequence[Sequence[str]]:
        """For each page, one role a word."""


class Model(NamedTuple):
    finder: Finder
    tagger: Tagger | None = None
