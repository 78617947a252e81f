"""Links within a file as links between its blocks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from edgelayout.results import Block, BlockKind, Box, Destination, Run, Table
from edgelayout.results.runs import Styled, with_link, with_target, with_text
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


def has_links(block: Block) -> bool:
    """Most blocks have none, and are written as they are."""
    if block.table:
        return any(any(map(_TARGET, cell.styled)) for cell in block.table.cells if cell.styled)
    return block.target is not None or any(map(_TARGET, block.runs))


def _is_spill(runs: Styled, at: int) -> bool:
    """The area of a link on a note's mark often takes in the last letter of the word before it."""
    run = runs[at]
    if len(run.text) > MOST_SPILLED or run.superscript or not 0 < at < len(runs) - 1:
        return False
    last, mark = runs[at - 1].text[-1:], runs[at + 1]
    return not last.isspace() and bool(mark.note or (mark.superscript and mark.target == run.target))


def _linked_runs(runs: Styled, address_of: Addresser) -> Styled:
    linked: list[Run] = []
    for target, group in groupby(range(len(runs)), lambda at: runs[at].target):
        if not target:
            for at in group:
                _append(linked, runs[at])
            continue
        alike = [(runs[at], bool(runs[at].note) or _is_spill(runs, at)) for at in group]
        text = "".join([run.text for run, is_unlinked in alike if not is_unlinked])
        address = address_of(target, text) if text.strip(_AROUND_LABEL) else None
        for run, is_unlinked in alike:
            _append(linked, with_link(run, None if is_unlinked else address))
    return tuple(linked)


def _append(runs: list[Run], run: Run) -> None:
    """A run that has lost its link may now be like the one before it."""
    is_like_last = runs and runs[-1].link == run.link and runs[-1][1:] == run[1:] and not (run.formula or run.note)
    runs.append(with_text(run, runs.pop().text + run.text) if is_like_last else run)


def with_links(block: Block, address_of: Addresser) -> Block:
    """With an address in place of each run's `target`, and on the title of a contents entry."""
    if not has_links(block):
        return block
    if block.table:
        cells = block.table.cells
        return block._replace(
            table=Table([c._replace(styled=_linked_runs(c.styled, address_of)) if c.styled else c for c in cells])
        )
    runs = block.runs
    if block.kind == BlockKind.CONTENTS_ENTRY:
        target = _entry_target(block)
        runs = tuple([with_target(run, None if run.link else target) for run in runs])
    return block._replace(runs=_linked_runs(runs, address_of))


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
        self._shown: dict[int, list[_Part]] = {}  # by page

    @cached_property
    def _places(self) -> dict[int, list[tuple[int, Box]]]:
        places = defaultdict(list)
        for position, block in enumerate(self._blocks):
            for page, bbox in block.places:
                places[page].append((position, bbox))
        return dict(places)

    def _parts(self, page: int) -> list[_Part]:
        if page not in self._shown:
            self._shown[page] = [
                _Part(position, bbox)
                for position, bbox in self._places.get(page, ())
                if (block := self._blocks[position]).kind != BlockKind.RUNNING_LINE and self._shows(block)
            ]
        return self._shown[page]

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
        if not (parts := self._parts(page)):
            return None
        shown = _shown_from(parts, x, y)
        # Some links lead to the top of the page of what they name.
        below = [part for part in parts if y is None or part.bbox.y1 > y - NEAR]
        if found := self._named([shown, *below] if shown and y is not None else below, text, y) or shown:
            return found.position
        following = self._parts(page + 1)
        return (following[0] if following else parts[-1]).position

    def _named(self, parts: Sequence[_Part], text: str, y: float | None) -> _Part | None:
        """A heading that begins with the link's words, or a block near `y` that begins with its number."""
        label = text.strip(_AROUND_LABEL).casefold()
        if not 0 < len(label) <= MAX_NAME_CHARACTERS:
            return None
        if label[0].isdigit() and " " not in label:
            near = (part for part in parts if y is None or part.bbox.y0 < y + NEAR)
            return next((part for part in near if _first_word(self._blocks[part.position]) == label), None)
        for part in parts:
            if (block := self._blocks[part.position]).kind == BlockKind.HEADING:
                heading = block.text
                if f"{heading.casefold()} ".startswith(f"{label} ") or "" != name_of(text) == name_of(heading):
                    return part
        return None


def _first_word(block: Block) -> str:
    word = block.runs and (block.marker or block.runs[0].text.partition(" ")[0])
    return word.strip(_AROUND_LABEL).casefold() if word else ""


def _shown_from(parts: Sequence[_Part], x: float | None, y: float | None) -> _Part | None:
    """The first that a viewer shows with that point at its top left corner."""
    if y is None:
        return parts[0]
    below = [part for part in parts if part.bbox.y1 > y + min(LEAST_SHOWN_HEIGHT, part.bbox.height / 2)]
    # The first in reading order tells the column. But a float comes after the paragraph that goes on below it.
    if x and (first := next((part.bbox for part in below if part.bbox.x1 > x), None)):
        below = [part for part in below if part.bbox.x1 > x and part.bbox.x0 < first.x1]
    return min(below, key=lambda part: abs(part.bbox.y0 - y) if part.bbox.y0 > y or not x else 0, default=None)
