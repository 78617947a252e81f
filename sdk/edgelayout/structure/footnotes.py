"""Footnotes and endnotes, each in one piece and tied to its mark."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from edgelayout._core import SIZE_TOLERANCE
from edgelayout.regions.lines import line_spans
from edgelayout.regions.prose import ends_sentence
from edgelayout.results import Block, BlockKind, Box, Label, Region, RegionId, Run, UprightPage, runs
from edgelayout.results.runs import Styled
from edgelayout.structure.names import name_of
from edgelayout.structure.network import Predictions
from edgelayout.structure.note_marks import is_raised, lone_mark, marks_on, pieces, split_mark
from edgelayout.structure.passage import Part, Passage, extended

_ENDNOTES = re.compile(r"[\W\d]*(?:(?:end ?|foot)?notes|anmerkungen|endnoten|notas|примечания)\W*", re.IGNORECASE)
_TEXTS = Label.TEXT, Label.LIST_ITEM, Label.FOOTNOTE


def _may_hold_several(region: Region) -> bool:
    """Whether a later line begins as a note does. Quicker than finding the lines in the text."""
    words = region.words.text.split(" ")
    return any(not words[start][:1].isalpha() for start in region.words.line_starts)


def _is_alike(a: Region, b: Region) -> bool:
    return abs(a.font_size - b.font_size) <= SIZE_TOLERANCE * a.font_size


@dataclass(slots=True)
class _Note:
    name: str
    passage: Passage
    last: Region
    parts: list[Part] = field(default_factory=list)
    is_tied: bool = False


class Notes:
    """Takes pages ahead of the flow. Each note gets a name, which it keeps if `with_marks` meets its mark."""

    def __init__(self) -> None:
        # All of these are by the page's index, and are dropped when its notes are taken.
        self._pages: dict[int, UprightPage] = {}
        self._known_marks: dict[int, set[str]] = {}
        self._by_page: defaultdict[int, list[_Note]] = defaultdict(list)
        self._wanted: defaultdict[int, dict[str, list[_Note]]] = defaultdict(dict)  # by the page of the mark

        self._larger: dict[float, list[Box]] = {}  # for a size, the last page's texts in larger type
        self._last: _Note | None = None
        self._cursor = 0  # the page that has the mark of the last endnote
        self._are_endnotes = self._are_references = False  # by the last heading

    def add_page(self, page: UprightPage, predictions: Predictions, headings: Container[RegionId]) -> set[RegionId]:
        """Returns the regions that went into notes."""
        self._pages[page.index], self._larger = page, {}
        taken: set[RegionId] = set()
        for above, region in zip([None, *page.regions], page.regions, strict=False):
            if region.id in headings:
                self._are_endnotes = bool(_ENDNOTES.fullmatch(region.text))
                self._are_references = name_of(region.text) in ("references", "bibliography")
            elif not region.text or region.id not in predictions or lone_mark(region):
                continue
            elif above and (mark := lone_mark(above)) and region.label == Label.FOOTNOTE and not split_mark(region)[0]:
                taken |= {above.id, region.id}
                self._add(page, region, mark)
            elif self._is_note(page, region, predictions[region.id].kind) or self._is_table_note(above, region, taken):
                taken.add(region.id)
                self._add(page, region, "")
        return taken

    def _marks(self, index: int) -> set[str]:
        if index in self._pages and index not in self._known_marks:
            self._known_marks[index] = marks_on(self._pages[index])
        return self._known_marks.get(index, set())

    def _free_marks(self, index: int) -> set[str]:
        return self._marks(index) - self._wanted.get(index, {}).keys()

    def _is_at_foot(self, region: Region) -> bool:
        """Larger text stands above it, and none below."""
        if (size := region.font_size) not in self._larger:
            texts = (other for other in self._pages[region.id.page].regions if other.label in _TEXTS)
            self._larger[size] = [other.bbox for other in texts if other.font_size > (1 + SIZE_TOLERANCE) * size]
        x0, y0, x1, _ = region.bbox
        return max((box.y0 for box in self._larger[size] if box.x0 < x1 and box.x1 > x0), default=y0) < y0

    def _is_note(self, page: UprightPage, region: Region, kind: str) -> bool:
        """By the network; or it answers a mark from the page's foot, or goes on with a note there."""
        is_said, (mark, _) = kind == Label.FOOTNOTE, split_mark(region)
        if region.corrected or (region.label == Label.FOOTNOTE and (is_said or mark)):
            return region.label == Label.FOOTNOTE
        if region.label not in _TEXTS or "\n" in region.text or (self._are_references and not is_raised(region, 0)):
            return False
        if mark and self._are_endnotes and self._page_of_endnote(mark, page) is not None:
            return True
        if mark and (is_said or self._is_at_foot(region)) and mark in self._marks(page.index):
            # The item "1." can stand under a large line, and over the real note with that number.
            notes = (r for r in page.regions if r.label == Label.FOOTNOTE and r.font_size < region.font_size)
            return is_said or all(split_mark(note)[0] != mark for note in notes)
        if is_said and (not mark or is_raised(region, 0) or self._is_next(mark)):
            return True
        last = self._last
        if not last or not last.passage.block.marker or not _is_alike(last.last, region):
            return False
        follows = last.last.id == (page.index, region.id.number - 1) and _leads_to(last.last, region)
        runs_on = last.last.id.page == page.index - 1 and not ends_sentence(last.last.text)
        return (follows or runs_on) and self._is_at_foot(region)

    def _is_table_note(self, above: Region | None, region: Region, notes: Container[RegionId]) -> bool:
        """It follows a table or another note, wherever that is on the page, and answers a mark with its own."""
        if not above or not (above.table or above.id in notes) or region.label not in _TEXTS or region.corrected:
            return False
        is_small = region.font_size < above.font_size if above.table else _is_alike(above, region)
        return (is_small or is_raised(region, 0)) and split_mark(region)[0] in self._marks(region.id.page)

    def _is_next(self, mark: str, last: str = "") -> bool:
        """Whether it is the number after `last`, or after that of the last note."""
        last = last or (self._last.passage.block.marker if self._last else "")
        return last.isdecimal() and mark == str(int(last) + 1)

    def _page_of_endnote(self, mark: str, page: UprightPage) -> int | None:
        """Endnotes come in the order of their marks, and may count anew in each chapter."""
        for index in range(self._cursor, page.index + 1):
            marks = self._free_marks(index)
            if mark in marks:
                return index
            if "1" in marks and index > self._cursor:
                break
        return None

    def _starts(self, page: UprightPage, region: Region) -> list[tuple[int, str, int]]:
        """For each note in the region: where it begins, its mark, and where its text begins."""
        starts = [(0, *split_mark(region))]
        for begin, _ in line_spans(region)[1:] if _may_hold_several(region) else ():
            mark, after = split_mark(region, begin)
            is_next = self._is_next(mark, starts[-1][1])
            is_plausible = is_next or (mark and not mark.isalpha() and is_raised(region, begin))
            if not is_plausible or begin <= starts[-1][2]:
                continue
            if (is_next and is_raised(region, begin)) or mark in self._marks(page.index):
                starts.append((begin, mark, after))
        return starts

    def _continues(self, page: UprightPage, region: Region, mark: str) -> bool:
        """Whether the region begins with more of the last note."""
        if not self._last or not _is_alike(last := self._last.last, region):
            return False
        if self._last.passage.block.places[0].page not in self._pages:  # it has been given out
            return False
        is_open, marker = not ends_sentence(last.text), self._last.passage.block.marker
        if mark:  # a line can begin with a volume's or a page's number
            is_new = not mark.isdecimal() or mark == "1" or self._is_next(mark)
            if is_new or not is_open or is_raised(region, 0) or mark in self._marks(page.index):
                return False
        if last.id.page == page.index:
            # After a colon, say, it is a further paragraph or an item of the note, however far below.
            is_within = region.id.number == last.id.number + 1 and last.label == Label.FOOTNOTE == region.label
            is_next_column = is_open and region.bbox.y0 < last.bbox.y0
            return bool(marker) and (_leads_to(last, region) or is_next_column or (is_within and is_open))
        later = (other for other in page.regions if other.id > region.id and _is_alike(region, other))
        return bool(marker) and last.id.page == page.index - 1 and (is_open or any(split_mark(r)[0] for r in later))

    def _add(self, page: UprightPage, region: Region, mark_above: str) -> None:
        starts, place, whole = self._starts(page, region), page.place(region), region.runs
        starts[0] = (0, mark_above, 0) if mark_above else starts[0]
        for (begin, mark, after), (end, _, _) in pairwise([*starts, (len(region.text), "", 0)]):
            text = runs.before(whole, len(region.text[:end].rstrip()))
            if self._last and not begin and self._continues(page, region, mark):
                self._last.parts.append(Part(place, text))
                self._last.last = region
                continue
            block = Block(BlockKind.FOOTNOTE, runs.after(text, after), (place,), marker=mark)
            notes = self._by_page[page.index]
            notes.append(note := _Note(f"{page.index + 1}-{len(notes) + 1}", Passage(block, region), region))
            self._last, index = note, page.index
            if self._are_endnotes and (found := self._page_of_endnote(mark, page)) is not None:
                index = self._cursor = found
            elif mark and mark not in self._marks(index) and mark in self._free_marks(index - 1):
                index -= 1  # there was no room for it on the page of its mark
            if mark:
                self._wanted[index].setdefault(mark, []).append(note)

    def are_wanted(self, index: int) -> bool:
        """Whether any note has its mark on that page."""
        return bool(self._wanted.get(index))

    def with_marks(self, index: int, text: Styled, before: str = "") -> Styled:
        """Runs from that page, with `note` set on the marks. `before` is as for `pieces`."""
        if not (notes := self._wanted.get(index)):
            return text
        found: list[Run] = []
        for piece, mark in pieces(text, before):
            if alike := notes.get(mark):  # a text in two languages has each note twice
                note = next((note for note in alike if not note.is_tied), alike[-1])
                found.append(Run(piece.text, superscript=piece.superscript, note=note.name, struck=piece.struck))
                note.is_tied = True
            elif found and found[-1].style == piece.style and not piece.formula:
                found[-1] = runs.with_text(piece, found[-1].text + piece.text)
            else:
                found.append(piece)
        return tuple(found)

    def take(self, index: int) -> Iterator[Passage]:
        """The notes that begin on a page. For when the text up to its end has been through `with_marks`."""
        for by_page in self._pages, self._known_marks, self._wanted:
            by_page.pop(index, None)
        for note in self._by_page.pop(index, ()):
            block, region = extended(note.passage, note.parts)
            yield Passage(block._replace(note=note.name) if note.is_tied else block, region)


def _leads_to(above: Region, below: Region) -> bool:
    """No blank line parts them, or only one after a colon."""
    most_gap_em = 2.5 if above.text.endswith(":") else 1
    return abs(below.bbox.y0 - above.bbox.y1) < most_gap_em * below.font_size
