"""A region of a page."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from edgelayout.geometry import Box
from edgelayout.results.place import Place as Place
from edgelayout.results.styles import Run, Styles
from edgelayout.results.table import Table
from edgelayout.results.words import Words


class Label(StrEnum):
    """What a region is, in DocLayNet's classes. The members are strings, so `region.label == "table"` works."""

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
    """Why a region may not belong to the document's text."""

    TAGGED = "tagged"  # the file marks it as an artifact
    WATERMARK = "watermark"
    LINE_NUMBERS = "line-numbers"


HEADINGS = frozenset({Label.TITLE, Label.SECTION_HEADER})
RUNNING_LABELS = frozenset({Label.PAGE_HEADER, Label.PAGE_FOOTER})


def as_label(name: str) -> Label | str:
    """A `Label`, or the plain name where a model was trained on classes of its own."""
    return Label(name) if name in tuple(Label) else name


class RegionId(NamedTuple):
    page: int  # the page's index in the file
    number: int  # the region's position in the page's `regions`


class Tag(NamedTuple):
    """What the file's tags call a region. Authors often tag a heading or a list item as plain text."""

    label: Label
    level: int = 0  # of a heading or a list item, from 1; 0 if the tags give none
    element: int = 0  # the regions of one page that have the same number are parts of one paragraph


NO_WORDS, NO_STYLES, NO_ID = Words("", b""), Styles(), RegionId(-1, -1)


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """A paragraph, heading, table or other part of one page.

    `score` estimates the probability that `label` and `bbox` are right. `text` is one line, with hyphenated words
    rejoined. Tables, pictures, formulas and code keep their line breaks.
    """

    label: Label | str
    bbox: Box
    score: float
    text: str
    words: Words = field(default=NO_WORDS, repr=False)
    font_size: float = field(default=0.0, repr=False)  # of most of the text, in points
    table: Table | None = field(default=None, repr=False)
    styles: Styles = field(default=NO_STYLES, repr=False)
    font: int = field(default=0, repr=False)  # equal for equal fonts, otherwise meaningless
    artifact: Artifact | None = field(default=None, repr=False)
    id: RegionId = field(default=NO_ID, repr=False)
    tag: Tag | None = field(default=None, repr=False)  # only on a page whose tags are good
    alt_text: str = field(default="", repr=False)  # the author's description of a picture, from the file's tags
    corrected: bool = field(default=False, repr=False)  # an app has set the label, and nothing overrules it
    panel: int = field(default=0, repr=False)  # the regions in one drawn box of a page share its number, from 1
    in_image: bool = field(default=False, repr=False)  # OCR has read it in an image on a page that is not a scan

    @property
    def runs(self) -> tuple[Run, ...]:
        """The text, split wherever its style or link changes."""
        return self.styles.runs(self.text)

    def __eq__(self, other: object) -> bool:
        """The same styles can be packed in several ways, so the runs are compared. The id is not."""
        return isinstance(other, Region) and all(getattr(self, name) == getattr(other, name) for name in _COMPARED)

    def __hash__(self) -> int:
        return hash((self.label, self.bbox, self.text))


_COMPARED = (
    "bbox",
    "label",
    "score",
    "text",
    "words",
    "font_size",
    "font",
    "artifact",
    "runs",
    "table",
    "tag",
    "alt_text",
)
