"""A page and its regions."""

from dataclasses import dataclass, field
from enum import StrEnum

from edgelayout.pdf.source import Origin
from edgelayout.results.table import Table
from edgelayout.results.text import Box, Run, Runs, Word, Words

NO_WORDS, NO_STYLES = Words("", b""), Runs()


class Label(StrEnum):
    """DocLayNet's classes."""

    CAPTION = "caption"
    FOOTNOTE = "footnote"
    FORMULA = "formula"
    LIST_ITEM = "list-item"
    PAGE_FOOTER = "page-footer"
    PAGE_HEADER = "page-header"
    PICTURE = "picture"
    SECTION_HEADER = "section-header"
    TABLE = "table"
    TEXT = "text"
    TITLE = "title"


class Artifact(StrEnum):
    """What the page itself shows of a region that may be no part of the document's text."""

    TAGGED = "tagged"  # the file marks it as an artifact
    WATERMARK = "watermark"
    LINE_NUMBERS = "line-numbers"


HEADINGS = frozenset({Label.TITLE, Label.SECTION_HEADER})
FURNITURE = frozenset({Label.PAGE_HEADER, Label.PAGE_FOOTER})


def as_label(name: str) -> Label | str:
    """A `Label`, or the plain name where a model was trained on classes of its own."""
    return Label(name) if name in tuple(Label) else name


@dataclass(frozen=True, slots=True)
class Region:
    """A paragraph, heading, table or other block.

    `text` is one line, with broken words rejoined; tables, pictures, formulas and code keep their line breaks.
    """

    label: Label | str
    bbox: Box
    score: float
    text: str
    words: Words = field(default=NO_WORDS, repr=False)
    font_size: float = field(default=0.0, repr=False)  # of most of the text, in points
    table: Table | None = field(default=None, repr=False)
    _runs: Runs = field(default=NO_STYLES, repr=False, compare=False)
    artifact: Artifact | None = field(default=None, repr=False)

    @property
    def runs(self) -> tuple[Run, ...]:
        """`text`, cut where its style or link changes."""
        return self._runs.of(self.text)


@dataclass(frozen=True, slots=True)
class Page:
    """One page. `index` counts from 0, and `regions` are in reading order.

    A page that could not be read has no regions and no size, and `error` says why. `notice` is a sentence for
    the user about a page whose text needs OCR and did not get it, or defeated it, such as which extra to install.
    The print of a scan lies turned by `angle` degrees clockwise; boxes are on the displayed page regardless.
    """

    index: int
    width: float
    height: float
    regions: tuple[Region, ...]
    needs_ocr: bool = False
    error: str | None = None
    _origin: Origin | None = field(default=None, repr=False, compare=False)
    notice: str | None = None
    angle: float = 0.0

    @property
    def words(self) -> tuple[Word, ...]:
        """Every visible word, in reading order. Built anew each time."""
        return tuple(word for region in self.regions for word in region.words)

    def region_at(self, x: float, y: float) -> Region | None:
        """The smallest region at a point."""
        found = (region for region in self.regions if region.bbox.contains(x, y))
        return min(found, key=lambda region: region.bbox.width * region.bbox.height, default=None)

    def word_at(self, x: float, y: float) -> Word | None:
        """The smallest word at a point, so that a watermark does not hide the text under it."""
        found = (word for word in self.words if word.bbox.contains(x, y))
        return min(found, key=lambda word: word.bbox.height, default=None)

    def caption_of(self, figure: Region) -> Region | None:
        """The caption of one of this page's pictures or tables."""
        from edgelayout.scans.turning import upright
        from edgelayout.structure.captions import link_captions

        caption = link_captions(upright(self).regions).get(self.regions.index(figure))
        return None if caption is None else self.regions[caption]

    def _repr_svg_(self) -> str:
        from edgelayout.preview import preview

        return preview(self)
