"""What each mark on a page is labelled as, and the colour codes that carry that through a typesetter."""

from dataclasses import dataclass, field
from typing import NamedTuple

# Every code has this red value, so that a colour which a typesetter chose by itself is told from ours.
CODE_RED = 200
UNKNOWN_ROLE = "unknown"
# The class of text that is printed and yet belongs to no region.
UNLABELLED = "unlabelled"
# What text or a drawing can be set as, with its DocLayNet class and the role of its words in a paper.
TAGS = {
    **{name: (name, name) for name in ("title", "caption", "footnote", "table")},
    **{name: ("text", name) for name in ("author", "affiliation", "abstract", "keywords", "date")},
    "text": ("text", "paragraph"),
    "section-header": ("section-header", "section"),
    "list-item": ("list-item", "list"),
    "reference": ("list-item", "reference"),
    "formula": ("formula", "equation"),
    "picture": ("picture", "figure"),
    "page-header": ("page-header", "header"),
    "page-footer": ("page-footer", "footer"),
    "line-number": (UNLABELLED, "paragraph"),  # of a patent, which DocLayNet mostly leaves out
    "abstract-heading": ("section-header", "abstract"),
    # DocBank calls these `paragraph`.
    "fixed-heading": ("section-header", "paragraph"),  # "Abstract", "References" and the like
    "table-note": ("list-item", "paragraph"),
    "imprint": ("page-footer", "paragraph"),  # licence and citation at the foot of a first page
    "contents": ("table", "paragraph"),
}


@dataclass(frozen=True, eq=False)
class Region:
    label: str
    role: str
    level: int | None = None  # of a heading or a list item, from 1
    gutters: tuple[float, ...] = ()  # x of the gutters that the region may be broken across
    furniture: bool = False  # placed on a page whether or not the body reaches that page
    block: object = field(default_factory=object)  # a copy shares it, and so continues the region


class CellText(NamedTuple):
    """A piece of a table's text. Pieces with the same row and column are one cell."""

    number: int  # counts through the table
    row: int
    column: int
    last_row: int
    last_column: int
    header: bool
    text: str


class Mark(NamedTuple):
    region: Region | None  # None for decoration
    role: str = ""  # where it is not the region's
    cell: CellText | None = None


class ColourCodes:
    """Gives a code to each pair of mark and true colour."""

    def __init__(self) -> None:
        self._codes: dict[tuple[Mark, str], str] = {}
        self.entries: dict[tuple[int, ...], tuple[Mark, str]] = {}  # by the code's red, green and blue
        self.images: dict[tuple[int, int], Region | None] = {}  # by width and height in pixels

    def ink(self, mark: Mark, colour: str) -> str:
        """The colour to typeset with in place of `colour`; both are `#rrggbb`."""
        entry = mark, colour
        if entry not in self._codes:
            code = (CODE_RED, *divmod(len(self._codes), 256))
            self._codes[entry] = "#" + bytes(code).hex()
            self.entries[code] = entry
        return self._codes[entry]

    def image_size(self, region: Region | None, width: int, height: int) -> tuple[int, int]:
        """A size in pixels that no other image has: an image has no one colour, so its size is its code."""
        while (width, height) in self.images:
            width += 1
        self.images[width, height] = region
        return width, height
