"""The entries of contents pages, and the headings that they point to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from edgelayout.results import HEADINGS, Block, BlockKind, Heading, Label, Place, Region, RegionId, Run, UprightPage
from edgelayout.structure.lines import line_spans
from edgelayout.structure.names import DECIMAL, name_of

# A contents page has at least this many entries, and this share of their page numbers does not fall.
LEAST_ENTRIES, LEAST_RISING_SHARE = 3, 0.8
# This share of them has leaders or names a heading.
LEAST_SURE_SHARE = 1 / 3
# An entry's title wraps onto at most this many lines.
MAX_LINES = 3
_LEADER_SIGNS = " .·…‥_・"
_PAGE_LABEL = re.compile(r"(?<=[ .·…‥_・])(?:\d{1,4}|[ivxl]{1,6})$")


class Entry(NamedTuple):
    title: str
    page_label: str  # empty for a line that names no page, such as that of a part
    has_leader: bool


def _entries(region: Region) -> Iterator[Entry]:
    text, waiting = region.text, list[tuple[int, int]]()
    for begin, end in line_spans(region):
        label = _PAGE_LABEL.search(text, max(begin, end - 8), end)
        title = text[begin : label.start() if label else end].rstrip(_LEADER_SIGNS)
        if waiting and (len(waiting) == MAX_LINES or DECIMAL.match(title)):
            yield from (Entry(text[slice(*span)], "", has_leader=False) for span in waiting)
            waiting = []
        if label and (title or waiting):
            has_leader = text[begin + len(title) : label.start()].strip() not in ("", ".")
            begin, end = waiting[0][0] if waiting else begin, begin + len(title) if title else waiting[-1][1]
            yield Entry(text[begin:end], label[0], has_leader)
            waiting = []
        else:
            waiting.append((begin, end))
    yield from (Entry(text[slice(*span)], "", has_leader=False) for span in waiting)


def _lines_with_page_label(region: Region) -> int:
    """Or 0 if they are too few for contents entries. Most regions are ruled out by their last character."""
    text = region.words.text
    if (
        not (text[-1:].isdecimal() or text[-1:] in "ivxl" or region.label == Label.TABLE)
        or region.label == Label.FOOTNOTE
        or region.corrected
    ):
        return 0
    words, starts = text.split(" "), region.words.line_starts
    count = sum(bool(_PAGE_LABEL.search(f" {words[start - 1][-8:]}")) for start in (*starts, 0))
    return count if MAX_LINES * count > len(starts) else 0


def _candidates(page: UprightPage, least: int) -> dict[RegionId, list[Entry]]:
    """The regions in which most entries end in a page number, if those numbers rise."""
    ending = [(region, count) for region in page.regions if (count := _lines_with_page_label(region))]
    if sum(count for _, count in ending) < least:
        return {}
    found = {region.id: [*_entries(region)] for region, _ in ending}
    found = {key: own for key, own in found.items() if own and 2 * sum(bool(e.page_label) for e in own) > len(own)}
    numbers = [int(entry.page_label) for own in found.values() for entry in own if entry.page_label.isdecimal()]
    rising = sum(a <= b for a, b in pairwise(numbers))
    return found if len(numbers) >= least and rising >= round(LEAST_RISING_SHARE * (len(numbers) - 1)) else {}


def find_contents(pages: Sequence[UprightPage]) -> dict[RegionId, list[Entry]]:
    """Entries have leaders, or name headings. Without either, lines that end in rising numbers are a table."""
    contents: dict[RegionId, list[Entry]] = {}
    last_page = None

    @cache
    def names() -> dict[str, int]:
        """Of all headings, with the last page on which each stands."""
        headings = (region for page in pages for region in page.regions if region.label in HEADINGS)
        return {name: region.id.page for region in headings if (name := name_of(region.text))}

    for page in pages:
        least = 1 if last_page == page.index - 1 else LEAST_ENTRIES  # a few may be left over for the next page
        found = _candidates(page, least)
        sure = {
            key: sum(entry.has_leader or names().get(name_of(entry.title), -1) > page.index for entry in entries)
            for key, entries in found.items()
        }
        if sum(sure.values()) >= max(least, LEAST_SURE_SHARE * sum(map(len, found.values()))):
            found = {key: entries for key, entries in found.items() if sure[key] or len(entries) == 1}
            contents.update(found)
            last_page = page.index
            # A part's name heads its entries, and has no page number.
            for region, below in pairwise(page.regions):
                if below.id in found and region.id not in found and names().get(name_of(region.text), 0) > page.index:
                    contents[region.id] = [Entry(region.text, "", has_leader=False)]
    return contents


class Targets:
    """Finds each entry's heading. Entries are asked for in their order, which tells headings of one name apart."""

    def __init__(self, outline: Iterable[Heading]) -> None:
        self._by_name: defaultdict[str, list[Heading]] = defaultdict(list)
        for heading in outline:
            self._by_name[name_of(heading.text)].append(heading)
        self._offset = 0  # from the last entry's printed number to its page's index

    def block(self, entry: Entry, place: Place) -> Block:
        heading, number = self._heading(entry), DECIMAL.match(entry.title)
        return Block(
            BlockKind.CONTENTS_ENTRY,
            (Run(entry.title.replace("\n", " ")),),
            (place,),
            level=max(heading.level - 1, 0) if heading else number[1].count(".") if number else 0,
            page_label=entry.page_label,
            target=heading and Place(heading.page, heading.bbox),
        )

    def _heading(self, entry: Entry) -> Heading | None:
        headings = self._by_name.get(name_of(entry.title))
        if not headings or not entry.page_label.isdecimal():
            return headings[0] if headings else None
        number = int(entry.page_label)
        heading = min(headings, key=lambda heading: abs(heading.page - number - self._offset))
        self._offset = heading.page - number
        return heading
