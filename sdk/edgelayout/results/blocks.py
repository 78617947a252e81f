"""The structure that reaches across a document's pages."""

from enum import StrEnum
from typing import NamedTuple

from edgelayout.geometry import Box
from edgelayout.results.region import Place
from edgelayout.results.styles import Run
from edgelayout.results.table import Table


class Bookmark(NamedTuple):
    """An entry of the file's own table of contents. `level` counts from 1, and `page` from 0."""

    text: str
    level: int  # from 1
    page: int


class HeadingSource(StrEnum):
    """Where a heading and its level come from: the file's bookmarks, its tags, or the printed pages."""

    BOOKMARK = "bookmark"
    TAG = "tag"
    MODEL = "model"  # nothing but the printed pages


class Heading(NamedTuple):
    """An entry of the outline. The document's title has level 0, and its top-level sections have level 1."""

    text: str
    level: int
    page: int
    bbox: Box
    source: HeadingSource | None = None  # None in a stored result that does not say


class BlockKind(StrEnum):
    """What a block is. The members are strings, so `block.kind == "table"` works."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list-item"
    CODE = "code"
    FORMULA = "formula"
    TABLE = "table"
    PICTURE = "picture"
    CAPTION = "caption"
    FOOTNOTE = "footnote"
    CONTENTS_ENTRY = "contents-entry"
    ASIDE = "aside"  # a margin note, an admonition, or other text that stood within a sentence
    NOTICE = "notice"  # stands for a page whose text is missing
    RUNNING_LINE = "running-line"  # only where a format was asked to keep what is left out


class Block(NamedTuple):
    """A paragraph, heading, list item, table or other piece of the reflowed text.

    A paragraph that continues in the next column or on the next page is one block with several `places`.
    """

    kind: BlockKind
    runs: tuple[Run, ...]
    places: tuple[Place, ...]
    level: int = 0  # of a heading, as in the outline; of a list item or a contents entry, from 0
    marker: str = ""  # of a list item or a footnote, as printed; it is not in `runs`
    note: str | None = None  # of a footnote that a mark in the text refers to: a name, unique in the document
    table: Table | None = None
    figure: Place | None = None  # of a caption: its picture or table, which is the block before or after it
    starts: tuple[int, ...] = ()  # for each place after the first, where in `text` its part begins
    page_label: str = ""  # of a contents entry: the page number that it prints; it is not in `runs`
    target: Place | None = None  # of a contents entry: its heading, if that was found
    alt_text: str = ""  # of a picture: its author's description

    @property
    def text(self) -> str:
        """The text without styles, and without the `marker` of a list item or a footnote."""
        return "".join([run.text for run in self.runs])


class Reason(StrEnum):
    """Why a region was left out of the blocks."""

    RECURS = "recurs"
    PAGE_NUMBER = "page-number"
    ARTIFACT = "artifact"
    IN_MARGIN = "in-margin"
    WATERMARK = "watermark"
    LINE_NUMBERS = "line-numbers"


class LeftOut(NamedTuple):
    """A running header, footer, page number or watermark that is in no block. For a logo, `text` is empty."""

    text: str
    reason: Reason
    page: int
    bbox: Box


class Chunk(NamedTuple):
    """Text from one section, for search and retrieval."""

    text: str
    headings: tuple[str, ...]  # from the outermost section to the innermost
    places: tuple[Place, ...]

    @property
    def pages(self) -> tuple[int, ...]:
        """The indices of the pages that the text comes from."""
        return tuple(dict.fromkeys(place.page for place in self.places))
