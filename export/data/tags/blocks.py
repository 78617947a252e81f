"""The structure tree as a flat list of blocks, and the rows of text that a block is set in."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from export.data.boxes import Box
from export.data.content import Word
from export.data.lines import Line
from export.data.tags.tree import BLOCK_ROLES, GROUP_ROLES, HEADING_ROLES, NOTE_ROLES, Element, Marked

# These are read whole, from their element.
WHOLE_ROLES = ("Table", "TOC", "Figure")
# Line heights. A row further below the last than this is on the other side of a float.
MAX_ROW_STEP = 4.0


@dataclass(eq=False)
class Block:
    role: str
    element: Element
    words: list[Word] = field(default_factory=list)
    level: int | None = None  # of a list item


class Style(NamedTuple):
    size: float
    bold: bool
    colour: tuple[int, ...]


def style_of(words: Iterable[Word]) -> Style:
    """That of most characters."""
    counts: Counter[tuple[float, bool, tuple[int, ...]]] = Counter()
    for word in words:
        counts[word.font_size, word.bold, word.colour] += len(word.text)
    size, bold, colour = counts.most_common(1)[0][0]
    return Style(round(size * 2) / 2, bold, colour)


@dataclass(eq=False)
class Piece:
    """The rows of a block in one column of one page."""

    rows: list[Line]

    @property
    def page(self) -> int:
        return self.rows[0].page

    @cached_property
    def words(self) -> list[Word]:
        return [word for row in self.rows for word in row.words]

    @cached_property
    def box(self) -> Box:
        return Box.around(row.box for row in self.rows)

    @cached_property
    def text(self) -> str:
        return " ".join(row.text for row in self.rows)

    @cached_property
    def style(self) -> Style:
        return style_of(self.words)


def rows_of(words: Sequence[Word]) -> list[Line]:
    """Runs of words at one height, however far apart."""
    runs = [list(words[:1])] if words else []
    for last, word in pairwise(words):
        if word.page == last.page and (
            word.baseline == last.baseline
            or word.box.shares_line_with(last.box)
            or word.box.shares_line_with(runs[-1][0].box)
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Line(run) for run in runs]


def pieces_of(words: Sequence[Word]) -> list[Piece]:
    runs: list[list[Line]] = []
    for row in rows_of(words):
        last = runs[-1][-1] if runs else None
        if last and last.page == row.page and last.box.y0 < row.box.y0 < last.box.y1 + MAX_ROW_STEP * row.height:
            runs[-1].append(row)
        else:
            runs.append([row])
    return [Piece(run) for run in runs]


def blocks_of(root: Element) -> list[Block]:
    """In the tree's order. A note or figure that is anchored in a paragraph follows it."""
    return [block for block in _blocks(root, 0) if block.words or block.role in WHOLE_ROLES]


def _blocks(element: Element, list_depth: int) -> list[Block]:
    if element.role in WHOLE_ROLES:
        captions = [child for child in element.children if isinstance(child, Element) and child.role == "Caption"]
        before = captions[:1] if captions and element.children[0] is captions[0] else []
        element.children = [child for child in element.children if not any(child is one for one in captions)]
        return [
            *(block for caption in before for block in _blocks(caption, 0)),
            Block(element.role, element),
            *(block for caption in captions[len(before) :] for block in _blocks(caption, 0)),
        ]
    blocks: list[Block] = []
    own: Block | None = None
    for part in _parts(element):
        if isinstance(part, Marked):
            if own is None:
                blocks.append(own := Block("P" if element.role in GROUP_ROLES else element.role, element))
            own.words += part.words
            continue
        inner = _blocks(part, list_depth + (element.role == "L"))
        if own and element.role == "LI" and len(own.words) == 1 and inner and inner[0].role in {"P", *HEADING_ROLES}:
            inner[0].words[:0], own.words = own.words, []  # the marker, which is tagged apart from its paragraph
        blocks += inner
        if not all(block.role in {"Figure", *NOTE_ROLES} for block in inner):
            own = None
    blocks = [block for block in blocks if block.words or block.role in WHOLE_ROLES]
    _hand_down_role(element, [block for block in blocks if block.words], list_depth)
    return blocks


def _parts(element: Element) -> Iterator[Element | Marked]:
    """Content and block-level elements, out of whatever inline elements wrap them."""
    for child in element.children:
        if isinstance(child, Marked) or (child.role in BLOCK_ROLES and child.role != "LBody"):
            yield child
        elif child.role in ("Formula", "Code") and _is_all_blocks(element):
            yield child  # a display: beside other text, these are inline
        else:
            yield from _parts(child)


def _is_all_blocks(element: Element) -> bool:
    return element.role in GROUP_ROLES - {"LBody"} and all(
        child.role in {*BLOCK_ROLES, "Formula", "Code"} if isinstance(child, Element) else not child.words
        for child in element.children
    )


def _hand_down_role(element: Element, blocks: Sequence[Block], list_depth: int) -> None:
    """An item, note, caption or heading may hold its text in paragraphs. An item's later paragraphs are text."""
    if element.role == "LI":
        for block in blocks:
            if block.element is element:
                block.role = "P"
        if blocks and blocks[0].role == "P":
            blocks[0].role, blocks[0].level = "LI", max(list_depth, 1)
    elif element.role in {"Caption", *NOTE_ROLES, *HEADING_ROLES}:
        if len(blocks) > 1 and len(blocks[0].words) == 1 and blocks[0].element is element:
            blocks[1].words[:0], blocks[0].words = blocks[0].words, []
        for block in blocks:
            if block.role == "P":
                block.role = element.role
