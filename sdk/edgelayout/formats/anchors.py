"""Links within a file as links between its blocks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from edgelayout.results import Block, BlockKind, Box, Destination, Run, Table
from edgelayout.results.runs import Styled, with_text
from edgelayout.structure.names import MAX_NAME_CHARACTERS, name_of

# TeX puts a destination a line above its text, which is on the last baseline of the block before. Points.
LEAST_SHOWN_HEIGHT = 6
# A destination lies this close to the block that it is meant for, even with the space above a heading. Points.
NEAR = 40
MOST_SPILLED = 2  # characters

# Gives the address of a link from where it leads and from its text, or None to leave the text unlinked.
Addresser = Callable[[Destination, str], str | None]

_TARGET = attrgetter("target")
_AROUND_LABEL = " ()[].,;:§"


class _Part(NamedTuple):
    """A block's place on one page."""

    position: int
    bbox: Box


def _has_links(runs: Styled) -> bool:
    return any(map(_TARGET, runs))


def _without_spill(runs: Styled) -> Iterator[Run]:
    """The area of a link on a note's mark often takes in the last letter of the word before it."""
    for at, run in enumerate(runs):
        is_spill = False
        if run.target and len(run.text) <= MOST_SPILLED and not run.superscript and 0 < at < len(runs) - 1:
            last, mark = runs[at - 1].text[-1:], runs[at + 1]
            is_spill = not last.isspace() and bool(mark.note or (mark.superscript and mark.target == run.target))
        yield run._replace(target=None) if is_spill or run.note else run


def _linked_runs(runs: Styled, address_of: Addresser) -> Styled:
    linked: list[Run] = []
    for target, group in groupby(_without_spill(runs), _TARGET):
        alike = list(group)
        if target:
            text = "".join([run.text for run in alike])
            address = address_of(target, text) if text.strip(_AROUND_LABEL) else None
            alike = [run._replace(link=address, target=None) for run in alike]
        for run in alike:
            is_like_last = linked and linked[-1].style == run.style and not (run.formula or run.note)
            linked.append(with_text(run, linked.pop().text + run.text) if is_like_last else run)
    return tuple(linked)


def with_links(block: Block, address_of: Addresser) -> Block:
    """With an address in place of each run's `target`, and on the title of a contents entry."""
    if block.kind == BlockKind.CONTENTS_ENTRY:
        target = _entry_target(block)
        block = block._replace(runs=tuple([run._replace(target=None if run.link else target) for run in block.runs]))
    if block.table:
        if not any(cell.styled and _has_links(cell.styled) for cell in block.table.cells):
            return block
        cells = (cell._replace(styled=_linked_runs(cell.styled, address_of)) for cell in block.table.cells)
        return block._replace(table=Table(cells))
    return block._replace(runs=_linked_runs(block.runs, address_of)) if _has_links(block.runs) else block


def _entry_target(entry: Block) -> Destination | None:
    """Its heading, unless the file's own link leads to another page. That may be the foot of the page before."""
    own, heading = next(filter(None, map(_TARGET, entry.runs)), None), entry.target
    if heading and (not own or 0 <= heading.page - own.page <= 1):
        return Destination(heading.page, heading.bbox.x0, heading.bbox.y0)
    return own


class Targets:
    """Finds the block that a link leads to, among those that a format shows."""

    def __init__(self, blocks: Sequence[Block], shows: Callable[[Block], bool]) -> None:
        self._blocks, self._shows = blocks, shows
        self._found: dict[tuple[Destination, str], int | None] = {}

    @cached_property
    def _parts(self) -> dict[int, list[_Part]]:
        parts = defaultdict(list)
        for position, block in enumerate(self._blocks):
            if block.kind != BlockKind.RUNNING_LINE and self._shows(block):
                for page, bbox in block.places:
                    parts[page].append(_Part(position, bbox))
        return dict(parts)

    def linked(self, position: int, anchor_of: Callable[[int], str]) -> Block:
        """A block, with links to the anchors of others. One to the block itself, or to no block, is left as text."""

        def address_of(destination: Destination, text: str) -> str | None:
            target = self.find(destination, text)
            return None if target is None or target == position else f"#{anchor_of(target)}"

        return with_links(self._blocks[position], address_of)

    def find(self, destination: Destination, text: str) -> int | None:
        """The block's position. `text` is that of the link, which often names the block."""
        if (key := (destination, text)) not in self._found:
            self._found[key] = self._find(destination, text)
        return self._found[key]

    def _find(self, destination: Destination, text: str) -> int | None:
        page, x, y = destination
        if not (parts := self._parts.get(page)):
            return None
        shown = _shown_from(parts, x, y)
        # Some links lead to the top of the page of what they name.
        below = [part for part in parts if y is None or part.bbox.y1 > y - NEAR]
        if found := self._named([shown, *below] if shown and y is not None else below, text, y) or shown:
            return found.position
        following = self._parts.get(page + 1)
        return (following[0] if following else parts[-1]).position

    def _named(self, parts: Sequence[_Part], text: str, y: float | None) -> _Part | None:
        """A heading that begins with the link's words, or a block near `y` that begins with its number."""
        label = text.strip(_AROUND_LABEL).casefold()
        is_name = not label[:1].isdigit() or " " in label
        for part in parts if 0 < len(label) <= MAX_NAME_CHARACTERS else ():
            block = self._blocks[part.position]
            if is_name and block.kind == BlockKind.HEADING:
                if f"{block.text.casefold()} ".startswith(f"{label} ") or "" != name_of(text) == name_of(block.text):
                    return part
            elif not is_name and block.runs and (y is None or part.bbox.y0 < y + NEAR):
                if (block.marker or block.runs[0].text.partition(" ")[0]).strip(_AROUND_LABEL).casefold() == label:
                    return part
        return None


def _shown_from(parts: Sequence[_Part], x: float | None, y: float | None) -> _Part | None:
    """The first that a viewer shows with that point at its top left corner."""
    if y is None:
        return parts[0]
    below = [part for part in parts if part.bbox.y1 > y + min(LEAST_SHOWN_HEIGHT, part.bbox.height / 2)]
    # The first in reading order tells the column. But a float comes after the paragraph that goes on below it.
    if x and (first := next((part.bbox for part in below if part.bbox.x1 > x), None)):
        below = [part for part in below if part.bbox.x1 > x and part.bbox.x0 < first.x1]
    return min(below, key=lambda part: abs(part.bbox.y0 - y) if part.bbox.y0 > y or not x else 0, default=None)
