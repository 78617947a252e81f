"""A table that goes on over pages or columns is one block.

No more is held back than one table and the few passages that can stand between its parts.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from edgelayout.results import RUNNING_LABELS, Block, BlockKind
from edgelayout.structure.passage import Passage

_CONTINUED = (
    r"(?i)\b(?:continued|continuation|concluded|cont['’]?d|cont|fortsetzung|fortgesetzt|forts|suite|continúa"
    r"|continua(?:ción|ção|zione)?|vervolg|продолжение|окончание)\b|続き|つづき|续|續|계속"
)
# "Continued on the next page" has four more words. With more than this, a text says something of its own.
MAX_MARK_WORDS = 5
# Besides footnotes, this many passages can stand between two parts: marks, notes under the table, running lines.
MAX_BETWEEN = 6
# A table that ends further above the foot of its page than this part of the height, and its next row, has ended.
MAX_MARGIN_SHARE = 0.3
# A higher picture is a part of the body.
MAX_LOGO_POINTS = 90

_WORD, _NUMBER = re.compile(r"\w+"), re.compile(r"\d+")
_TEXTS = frozenset({BlockKind.CAPTION, BlockKind.PARAGRAPH, BlockKind.ASIDE, BlockKind.LIST_ITEM})


def says_continued(text: str, title: str = "") -> bool:
    """Whether a text only says that something goes on, as "Table 2 (continued)" does. It may repeat the `title`."""
    if len(text) > len(title) + 20 * MAX_MARK_WORDS or not (mark := re.search(_CONTINUED, text)):
        return False
    before, after = text[: mark.start()].rstrip(), text[mark.end() :].lstrip(". ")
    if before:
        is_set_off = before[-1] in "([（" or (not after and (before[-1] in ".,:-–—" or before[-1].isdigit()))
    else:
        is_set_off = not after[:1].isalnum() or bool(re.search(r"(?i)page|overleaf|tab|seite", after))
    others = {*_WORD.findall(f"{before} {after}".lower())} - {*_WORD.findall(title.lower())}
    return is_set_off and len(others) <= MAX_MARK_WORDS


class _Part(NamedTuple):
    """A table with its caption."""

    table: Passage
    above: Passage | None = None
    below: Passage | None = None

    @property
    def title(self) -> str:
        caption = self.above or self.below
        return caption.block.text if caption else ""


def _with_captions(passages: Iterable[Passage]) -> Iterator[Passage | _Part]:
    held: Passage | _Part | None = None
    for passage in passages:
        block, item = passage.block, _Part(passage) if passage.block.table else passage
        if block.table and isinstance(held, Passage) and held.block.figure == block.places[0]:
            held, item = None, _Part(passage, above=held)
        elif isinstance(held, _Part) and block.figure == held.table.block.places[0]:
            item, held = held._replace(below=passage), None
        if held:
            yield held
        held = item
        if isinstance(item, Passage) and not block.figure:
            yield item
            held = None
    if held:
        yield held


class _Open:
    """A table that may go on, and the passages that have followed it."""

    def __init__(self, first: _Part, page_height: Callable[[int], float]) -> None:
        from edgelayout.structure.long_tables.joining import LongTable  # loaded with the first table

        self._first, self._table, self._page_height = first, LongTable(first.table), page_height
        self._postponed: list[Passage] = []  # what stood between the parts, and comes after the whole
        self._waiting: list[Passage] = []  # since the last part
        self._texts = 0  # those of them that are no footnotes

    def _is_mark(self, block: Block) -> bool:
        title = self._first.title
        if block.kind == BlockKind.FOOTNOTE and block.note:
            return False
        numbers = [found[0] for text in (title, block.text) if (found := _NUMBER.search(text, 0, 20))]
        return len(set(numbers)) < 2 and (block.text == title or says_continued(block.text, title))

    def holds_back(self, passage: Passage) -> bool:
        """Whether the table can go on after this passage, which then has to wait."""
        block = passage.block
        if block.kind == BlockKind.PARAGRAPH and not self._is_interrupted and self._table.takes_rest(passage):
            self._go_on()
            return True
        self._texts += block.kind != BlockKind.FOOTNOTE
        is_near = block.places[0].page <= self._table.last.page + 1 and self._texts <= MAX_BETWEEN
        can_pass = block.kind in _TEXTS or _is_furniture(passage)
        if is_held := is_near and not block.figure and (can_pass or self._is_mark(block)):
            self._waiting.append(passage)
        return is_held

    @property
    def _is_interrupted(self) -> bool:
        return bool(self._first.below) or not all(_is_furniture(p) or self._is_mark(p.block) for p in self._waiting)

    @property
    def _room(self) -> float:
        """The white under the last part that a further row would certainly have been given, in points."""
        page, box = self._table.last
        under = [place.bbox.y0 for p in self._waiting for place in p.block.places[:1] if place.page == page]
        height = self._page_height(page)
        return min([height, *under]) - box.y1 - MAX_MARGIN_SHARE * height

    def takes(self, part: _Part) -> bool:
        """Only a mark such as "(continued)" lets a table go on after other text, or after a caption under it."""
        first, caption = self._first, part.above or part.below
        is_recaptioned = bool(caption and self._is_mark(caption.block))
        if caption and not is_recaptioned and (part.above or first.title):
            return False
        is_announced = is_recaptioned or any(self._is_mark(passage.block) for passage in self._waiting)
        if (self._is_interrupted and not is_announced) or not self._table.takes(part.table, is_announced, self._room):
            return False
        self._go_on()
        if part.below and not is_recaptioned:
            block = part.below.block._replace(figure=first.table.block.places[0])
            self._first = first._replace(below=part.below._replace(block=block))
        return True

    def _go_on(self) -> None:
        # The outline names every heading, so none can go.
        self._postponed += [p for p in self._waiting if p.block.kind == BlockKind.HEADING or not self._is_mark(p.block)]
        self._waiting, self._texts = [], 0

    def close(self) -> Iterator[Passage]:
        yield from filter(None, (self._first.above, *self._table.passages(), self._first.below))
        yield from self._postponed
        yield from self._waiting


def _is_furniture(passage: Passage) -> bool:
    """What stands at the edge of a page: a footnote, or a logo or a running line that was kept for want of evidence."""
    block, region = passage.block, passage.region
    is_logo = block.kind == BlockKind.PICTURE and block.places[0].bbox.height < MAX_LOGO_POINTS
    return block.kind == BlockKind.FOOTNOTE or is_logo or bool(region and region.label in RUNNING_LABELS)


def join_tables(passages: Iterable[Passage], page_height: Callable[[int], float]) -> Iterator[Passage]:
    """Repeated headers and marks such as "(continued)" go. Notes that stood between the parts follow the whole.

    `page_height` gives that of the page with an index, for the pages of passages that have come.
    """
    table: _Open | None = None
    for item in _with_captions(passages):
        if table and (table.takes(item) if isinstance(item, _Part) else table.holds_back(item)):
            continue
        if table:
            yield from table.close()
        if isinstance(item, _Part):
            table = _Open(item, page_height)
        else:
            table = None
            yield item
    if table:
        yield from table.close()
