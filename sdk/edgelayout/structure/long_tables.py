"""A table that goes on over pages or columns is one block.

No more is held back than one table and the few passages that can stand between its parts.
"""

import re
from collections.abc import Iterable, Iterator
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
            held, item = None, held._replace(below=passage)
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

    def __init__(self, first: _Part) -> None:
        from edgelayout.structure.tables.joining import LongTable  # loaded with the first table

        self._first, self._table = first, LongTable(first.table)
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
        self._texts += block.kind != BlockKind.FOOTNOTE
        is_near = block.places[0].page <= self._table.last.page + 1 and self._texts <= MAX_BETWEEN
        can_pass = block.kind in _TEXTS or block.kind == BlockKind.FOOTNOTE or _is_running(passage)
        if is_held := is_near and not block.figure and (can_pass or self._is_mark(block)):
            self._waiting.append(passage)
        return is_held

    def takes(self, part: _Part) -> bool:
        """Only a mark such as "(continued)" lets a table go on after other text, or after a caption under it."""
        first, caption = self._first, part.above or part.below
        others = [passage for passage in self._waiting if not self._is_mark(passage.block)]
        is_recaptioned = bool(caption and self._is_mark(caption.block))
        is_announced = is_recaptioned or len(others) < len(self._waiting)
        is_interrupted = first.below or any(p.block.kind != BlockKind.FOOTNOTE and not _is_running(p) for p in others)
        has_own_caption = caption and not is_recaptioned and (part.above or first.title)
        if has_own_caption or (is_interrupted and not is_announced) or not self._table.takes(part.table, is_announced):
            return False
        if part.below and not is_recaptioned:
            block = part.below.block._replace(figure=first.table.block.places[0])
            self._first = first._replace(below=part.below._replace(block=block))
        # The outline names every heading, so none can go.
        self._postponed += [p for p in self._waiting if p.block.kind == BlockKind.HEADING or not self._is_mark(p.block)]
        self._waiting, self._texts = [], 0
        return True

    def close(self) -> Iterator[Passage]:
        yield from filter(None, (self._first.above, *self._table.passages(), self._first.below))
        yield from self._postponed
        yield from self._waiting


def _is_running(passage: Passage) -> bool:
    """A header or a footer that was kept for want of evidence."""
    return bool(passage.region and passage.region.label in RUNNING_LABELS)


def join_tables(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Repeated headers and marks such as "(continued)" go. Notes that stood between the parts follow the whole."""
    table: _Open | None = None
    for item in _with_captions(passages):
        if table and (table.takes(item) if isinstance(item, _Part) else table.holds_back(item)):
            continue
        if table:
            yield from table.close()
        if isinstance(item, _Part):
            table = _Open(item)
        else:
            table = None
            yield item
    if table:
        yield from table.close()
