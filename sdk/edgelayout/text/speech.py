"""The body as it is read aloud."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from edgelayout.regions.markers import is_bullet
from edgelayout.regions.prose import ends_sentence, has_prose
from edgelayout.results import Block, BlockKind, Cell, Place, Run
from edgelayout.results.markup import plain_text
from edgelayout.results.runs import within
from edgelayout.text.boundaries import MARK, sentence_starts
from edgelayout.text.rectangles import Pages, by_index, cell_rectangles, rectangles

# Speech engines limit what they take at once, and a listener loses the place in a highlight that is longer.
MAX_SENTENCE_CHARACTERS = 500
# A text without full stops, such as an index, must not keep its notes waiting for ever.
MAX_WAITING_BLOCKS = 50

_BESIDE = BlockKind.FOOTNOTE, BlockKind.ASIDE, BlockKind.PICTURE, BlockKind.TABLE, BlockKind.CAPTION
_PROSE = BlockKind.PARAGRAPH, BlockKind.LIST_ITEM
_PAUSES = [re.compile(pattern, re.DOTALL) for pattern in (r".+[;:；] ?", r".+(?:, |[、，])", r".+\s", r".+")]


class Sentence(NamedTuple):
    """What to speak at once: a sentence, a heading, a line of code, a row of a table or a picture's description."""

    text: str  # without the marks of notes and without words that are struck out
    block: Block
    start: int  # where it is in `block.text`; both are 0 for a row or a description
    end: int
    cells: tuple[Cell, ...] = ()  # of a row

    def rectangles(self, pages: Pages) -> tuple[Place, ...]:
        """What to highlight while it is spoken. `pages` are as for `edgelayout.rectangles`."""
        if not self.cells:
            return rectangles(self.block, pages, self.start, self.end) if self.end else self.block.places
        indexed = by_index(pages)
        found = (cell_rectangles(self.block, cell, indexed, 0, len(_masked(cell.runs))) for cell in self.cells)
        return tuple(place for places in found for place in places)


def _is_unfinished(block: Block, was_unfinished: bool) -> bool:
    """Whether a sentence is open after this block."""
    if block.kind not in (*_PROSE, BlockKind.FORMULA):
        return was_unfinished and block.kind == BlockKind.CODE
    text = "".join([run.text for run in block.runs if not run.note]).rstrip()
    return not ends_sentence(text) and (was_unfinished or block.kind in _PROSE)


def speaking_order(blocks: Iterable[Block], *, notes: bool = True) -> Iterator[Block]:
    """The blocks, with each note, aside or figure put off until the sentence that it interrupts has ended.

    It reads no further ahead than that, so `blocks` may be a stream. `notes=False` leaves footnotes out.
    """
    waiting: list[Block] = []
    is_open = is_announced = False
    for block in blocks:
        if block.kind == BlockKind.RUNNING_LINE or (block.kind == BlockKind.FOOTNOTE and not notes):
            continue
        if block.kind in _BESIDE:
            # "The results are:" leads to its table.
            if is_open and (block.kind == BlockKind.FOOTNOTE or not is_announced):
                waiting.append(block)
            else:
                yield block
        else:
            # A capital after the interruption shows that nothing was left open but a label or an item.
            if block.kind == BlockKind.HEADING or (block.kind == BlockKind.PARAGRAPH and _begins_anew(block, waiting)):
                yield from waiting
                waiting = []
            yield block
            is_open, is_announced = _is_unfinished(block, is_open), block.text.endswith((":", "："))
        if not is_open or len(waiting) > MAX_WAITING_BLOCKS:
            yield from waiting
            waiting = []
    yield from waiting


def _begins_anew(block: Block, waiting: Sequence[Block]) -> bool:
    """A note can wait longer than a figure, whose place in the text matters."""
    return any(other.kind != BlockKind.FOOTNOTE for other in waiting) and block.text[:1].isupper()


def _masked(runs: Sequence[Run]) -> str:
    """The text, at the same offsets, in which neither a mark nor a formula can end a sentence by its signs."""
    return "".join([MARK * len(run.text) if run.note else _without_stops(run) for run in runs])


def _without_stops(run: Run) -> str:
    return re.sub(r"[.!?…](?=.)", "_", run.text) if run.formula else run.text


def _spoken(runs: Iterable[Run]) -> str:
    runs = list(runs)
    # The commas between the marks of several notes are raised with them.
    raised = (list(alike) for _, alike in groupby(runs, lambda run: bool(run.superscript or run.note)))
    kept = [run for alike in raised if not any(run.note for run in alike) for run in alike if not run.struck]
    return " ".join(plain_text(kept).split())


def _starts(block: Block, text: str) -> Iterator[int]:
    """Of each part to speak, and then the end."""
    if block.kind in (BlockKind.HEADING, BlockKind.CONTENTS_ENTRY, BlockKind.FORMULA):
        later: Iterable[int] = ()
    else:
        later = (
            (line.end() for line in re.finditer("\n", text)) if block.kind == BlockKind.CODE else sentence_starts(text)
        )
    for start, end in pairwise([0, *later, len(text)]):
        yield start
        while end - start > MAX_SENTENCE_CHARACTERS:
            reach = start + MAX_SENTENCE_CHARACTERS
            yield (start := next(found.end() for pause in _PAUSES if (found := pause.match(text, start, reach))))
    yield len(text)


def _sentences(block: Block) -> Iterator[Sentence]:
    text, marker = _masked(block.runs), "" if is_bullet(block.marker) else f"{block.marker} "
    spans = [
        (end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip()))
        for start, end in pairwise(_starts(block, text))
    ]
    for (start, end), runs in zip(spans, within(block.runs, spans), strict=True):
        if start < end and (spoken := _spoken(runs)):
            yield Sentence(marker + spoken, block, start, end)
            marker = ""


def sentences(blocks: Iterable[Block], *, notes: bool = True) -> Iterator[Sentence]:
    """Yield the sentences to read aloud, in `speaking_order`. `blocks` may be a stream, such as `pdf.blocks()`."""
    for block in speaking_order(blocks, notes=notes):
        if block.table:
            for _, row in groupby(block.table.cells, lambda cell: cell.row):
                if spoken := {cell: text for cell in row if (text := _spoken(cell.runs))}:
                    yield Sentence(", ".join(spoken.values()), block, 0, 0, tuple(spoken))
            continue
        if block.alt_text:
            yield Sentence(block.alt_text, block, 0, 0)
        if block.kind != BlockKind.PICTURE or has_prose(block.text):
            yield from _sentences(block)
