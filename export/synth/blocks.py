"""The document model that both typesetters take. Lengths are in points and colours are `#rrggbb`."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .marks import CellText, ColourCodes, Mark, Region

# The mean advance of running Latin text; from this code point on, characters are a whole em wide.
MEAN_ADVANCE_EM = 0.48
FIRST_WIDE_CHARACTER = "\u2e80"
SIDES = {"t": "top", "b": "bottom", "l": "left", "r": "right"}
MARKUP = re.compile(r"(</?[bis]>)")


class Font(NamedTuple):
    family: str
    size: float
    colour: str = "#000000"
    bold: bool = False
    italic: bool = False
    underline: bool = False
    tracking: float = 0.0


class Span(NamedTuple):
    text: str
    font: Font
    raised: bool = False
    role: str = ""  # of its words, where it is not their region's


class Math(NamedTuple):
    typst: str
    mathml: str


@dataclass
class Paragraph:
    region: Region
    font: Font
    spans: Sequence[Span | Math]
    align: str = "left"  # or right, center, justify
    leading: float = 1.2  # in ems, from baseline to baseline
    before: float = 0.0  # of two blocks' `after` and `before`, the larger counts
    after: float = 0.0
    left: float = 0.0
    indent: float = 0.0  # of the first line
    hang: float = 0.0  # of the other lines
    marker: Span | None = None  # set in the space that `hang` leaves
    leader: bool = False  # dots fill the last line
    sticky: bool = False  # stays with the next block
    cell: CellText | None = None

    def mark(self, role: str = "") -> Mark:
        return Mark(self.region, role, self.cell)


@dataclass
class Formula:
    region: Region
    font: Font
    lines: Sequence[tuple[Math, str]]  # each with its number, which may be empty
    align: str
    before: float
    after: float
    line_gap: float = 0.7  # in ems


@dataclass
class Drawing:
    svg: str  # already in colour codes
    width: float
    height: float
    align: str = "center"


@dataclass
class Cell:
    content: Paragraph | None = None
    span: int = 1
    fill: str | None = None
    rules: str = ""  # any of t, b, l, r
    joins_above: bool = False  # is read as a part of the cell above it
    drawing: Drawing | None = None  # in place of text


@dataclass
class Table:
    region: Region
    widths: Sequence[float]
    rows: Sequence[Sequence[Cell]]
    padding: tuple[float, float]
    rule: tuple[float, str] = (0.5, "#000000")
    valign: str = "top"  # or middle, bottom


@dataclass
class Box:
    """Spacing and decoration around blocks; its fill and rules belong to no region."""

    blocks: Sequence["Block"]
    before: float = 0.0
    after: float = 0.0
    left: float = 0.0
    right: float = 0.0
    padding: float = 0.0
    fill: str | None = None
    rules: str = ""
    rule: tuple[float, str] = (0.5, "#000000")
    whole: bool = False  # never broken
    sticky: bool = False


@dataclass
class Row:
    widths: Sequence[float]
    cells: Sequence[Sequence["Block"]]
    gap: float


@dataclass
class Columns:
    count: int
    gap: float
    blocks: Sequence["Block"]


@dataclass
class Float:
    blocks: Sequence["Block"]
    edge: str  # top or bottom; Chromium has no page floats and leaves the blocks in the flow
    wide: bool = False  # spans all columns


@dataclass
class Space:
    height: float


class PageBreak:
    """Allowed only at the top level of the body."""


Block: TypeAlias = Paragraph | Formula | Drawing | Table | Box | Row | Columns | Float | Space | PageBreak


@dataclass
class Placed:
    """Blocks at a fixed place on a page, turned by `angle` degrees clockwise about their top left corner."""

    x: float
    y: float
    width: float
    blocks: Sequence[Block]
    angle: float = 0.0
    early: bool = True  # drawn before the body


class Margins(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Document:
    width: float
    height: float
    margins: Margins
    language: str
    right_to_left: bool
    hyphenate: bool
    math_family: str
    math_letters: str | None  # a text family whose italic sets the letters, as in TeX; else they are U+1D400 on
    codes: ColourCodes
    body: list[Block]
    placed: list[list[Placed]]  # by page; any later pages are thrown away


def spans(markup: str, font: Font) -> list[Span]:
    """Text with <b>, <i> and <s> for bold, italic and superscript."""
    found = []
    on = dict.fromkeys("bis", False)
    for part in filter(None, MARKUP.split(markup)):
        if MARKUP.fullmatch(part):
            on[part[-2]] = part[1] != "/"
        else:
            found.append(Span(part, font._replace(bold=font.bold or on["b"], italic=font.italic != on["i"]), on["s"]))
    return found or [Span("", font)]


def text_width(text: str, size: float) -> float:
    """An estimate, made without font metrics."""
    wide = 0 if text.isascii() else sum(character >= FIRST_WIDE_CHARACTER for character in text)
    return size * (wide + (len(text) - wide) * MEAN_ADVANCE_EM)


def height_of(blocks: Iterable[Block], width: float) -> float:
    """An estimate of the height that `blocks` take, good enough to decide how much to write."""
    return sum(_height(block, width) for block in blocks)


def _height(block: Block, width: float) -> float:
    match block:
        case Paragraph():
            size = block.font.size
            text = "".join(span.text if isinstance(span, Span) else "x = y" for span in block.spans)
            room = max(width - block.left - block.hang, size)
            lines = sum(math.ceil(text_width(line, size) / room) or 1 for line in text.split("\n"))
            return lines * size * block.leading + max(block.before, block.after)
        case Formula():
            return 2.2 * block.font.size * len(block.lines) + block.before + block.after
        case Drawing() | Space():
            return block.height
        case Table():
            return sum(_row_height(block, row) for row in block.rows)
        case Box():
            inner = width - block.left - block.right - 2 * block.padding
            return height_of(block.blocks, inner) + 2 * block.padding + max(block.before, block.after)
        case Row():
            return max(map(height_of, block.cells, block.widths))
        case Columns():
            return height_of(block.blocks, width / block.count - block.gap / 2) / block.count
        case Float():
            return height_of(block.blocks, width)
    return 0.0


def _row_height(table: Table, row: Sequence[Cell]) -> float:
    tallest, column = 0.0, 0
    for cell in row:
        if cell.content:
            room = sum(table.widths[column : column + cell.span]) - 2 * table.padding[0]
            tallest = max(tallest, _height(cell.content, room))
        if cell.drawing:
            tallest = max(tallest, cell.drawing.height)
        column += cell.span
    return tallest + 2 * table.padding[1]
