"""The entries of contents pages, and the headings that they point to."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise, zip_longest

from edgelayout.results import HEADINGS, Block, BlockKind, Bookmark, Heading, Place, Region, RegionId, UprightPage
from edgelayout.results.runs import with_target
from edgelayout.structure.contents.levels import Nesting
from edgelayout.structure.contents.lines import (
    Entry,
    Line,
    attach,
    is_numbers,
    may_hold_entries,
    page_labels,
    read_entries,
    read_lines,
)
from edgelayout.structure.names import MAX_NAME_CHARACTERS, name_of

__all__ = ["Candidates", "Entry", "Targets", "find_contents", "listed_headings"]

# A contents page has at least this many entries, and this share of their page numbers does not fall.
LEAST_ENTRIES, LEAST_RISING_SHARE = 3, 0.8
# Of all lines on its page that end in a number, dates among them. This spares most tables a closer look.
LEAST_RISING_SHARE_OF_ALL = 0.7
# This share of the entries has leaders, names a heading or links to its page.
LEAST_SURE_SHARE = 1 / 3
# An entry without such a sign lies at most this many pages beyond the last one with it. A year lies further.
MOST_PAGES_BEYOND = 500
# More numbers than this on a page are data.
MOST_ENTRIES = 250
# Between the entries stand the names of parts, and "Page" above the numbers.
MOST_PART_CHARACTERS = 80
_CAPTION = re.compile(r"(?i)(?:fig|tab|abb|exhibit|chart|listing|box|illustr|рис|табл|[図表图])\w*\.?\s*[A-Z]?[-.]?\d")
_DIVISION = re.compile(r"(?i)(?:chapter|kapitel|chapitre|capítulo) \d+\b.{3}|section \d+\.\d+\b.{3}")
# As `name_of` gives them.
_TITLES = frozenset(
    "contents content tableofcontents tableofcontent listoffigures listoftables inhalt inhaltsverzeichnis sommaire "
    "tabledesmatières índice indice contenido contenidos sumário sommario inhoud inhoudsopgave innehåll spistreści "
    "obsah содержание оглавление 目次 目录 目錄 목차 차례 المحتويات فهرست".split()
)

Found = dict[RegionId, list[Entry]]


def _numbers(entries: Iterable[Entry]) -> list[int]:
    return [int(entry.page_label) for entry in entries if entry.page_label.isdecimal()]


def _all(found: Found) -> list[Entry]:
    return [entry for entries in found.values() for entry in entries]


def _candidates(page: UprightPage, least: int) -> Found:
    """The regions in which many entries end in a page number."""
    ending = [(region, labels) for region in page.regions if (labels := page_labels(region))]
    printed = [int(label) for _, labels in ending for label in labels if label.isdecimal()]
    if not _rise(printed, least, LEAST_RISING_SHARE_OF_ALL):
        return {}
    numbers = [region for region, _ in ending if is_numbers(region)]
    if least <= sum(len(region.words.line_starts) + 1 for region in numbers) <= MOST_ENTRIES:
        lines = _with_numbers_attached(page, [region for region in page.regions if is_numbers(region)])
    else:
        lines = {region.id: read_lines(region) for region, _ in ending}
    found = {key: [*read_entries(own)] for key, own in lines.items()}
    return {key: own for key, own in found.items() if any(e.page_label or e.beside for e in own)}


class Candidates:
    """Remembers those of the last window of a stream, which overlaps the next."""

    def __init__(self) -> None:
        self._last: dict[Hashable, Found] = {}
        self._own: dict[Hashable, Found] = {}

    def next_window(self) -> None:
        self._last, self._own = self._own, {}

    def of(self, page: UprightPage, least: int) -> Found:
        key = least, *[region.id for region in page.regions]
        self._own[key] = found = self._last[key] if key in self._last else _candidates(page, least)
        return found


def _with_numbers_attached(page: UprightPage, numbers: Sequence[Region]) -> dict[RegionId, list[Line]]:
    """The lines of the other regions. A region of numbers is attached whole, or not at all."""
    ids = {region.id for region in numbers}
    lines = {r.id: read_lines(r) for r in page.regions if r.id not in ids and may_hold_entries(r)}
    for region in numbers:
        tried = {key: list(own) for key, own in lines.items()}
        if all(attach(number, page.place(region), [*tried.values()]) for number in read_lines(region)):
            lines = tried
    return lines


def _attached(page: UprightPage, found: Found) -> Found:
    """The regions of numbers that went into entries, and so have none of their own."""
    places = {place for entry in _all(found) for place in entry.beside}
    return {region.id: [] for region in page.regions if places and page.place(region) in places}


def _sure_counts(found: Found, page: int, names: Callable[[], Mapping[str, int]]) -> dict[RegionId, int]:
    """How many entries of each region have leaders, name a chapter or a later heading, or link to their page."""

    def offset(entry: Entry) -> int | None:
        link = entry.link
        return (
            link.page - int(entry.page_label) if link and link.page >= page and entry.page_label.isdecimal() else None
        )

    # An index is linked too, but backwards. So are citations, but their numbers do not go with the pages.
    offsets = Counter(map(offset, _all(found)))
    usual = {value for value, count in offsets.items() if value is not None and count >= LEAST_ENTRIES}

    def is_sure(entry: Entry) -> bool:
        is_marked = entry.has_leader or offset(entry) in usual or bool(_DIVISION.match(entry.title))
        return is_marked or names().get(name_of(entry.title), -1) > page

    return {key: sum(map(is_sure, entries)) for key, entries in found.items()}


def _announced(page: UprightPage, found: Found, last_number: int | None) -> set[RegionId]:
    """The regions that follow a title such as "Contents", or that go on from the page before."""
    announced: set[RegionId] = set()
    numbers = _numbers(found.get(page.regions[0].id, ()))
    is_open = (
        last_number is not None
        and len(numbers) >= LEAST_ENTRIES
        and [last_number, *numbers] == sorted([last_number, *numbers])
    )
    so_far: list[int] = []
    for region, below in zip_longest(page.regions, page.regions[1:]):
        if region.id in found and is_open:
            announced.add(region.id)
            so_far += _numbers(found[region.id])
        elif region.id not in found and not is_numbers(region):
            is_title = len(region.text) <= MAX_NAME_CHARACTERS and name_of(region.text) in _TITLES
            # A heading ends the contents, unless it names a part whose page numbers go on rising.
            further = _numbers(found.get(below.id, ())) if below else []
            heads_part = bool(so_far and further) and _rise(so_far[-1:] + further, LEAST_ENTRIES, 1)
            is_part = heads_part if region.label in HEADINGS else len(region.text) <= MOST_PART_CHARACTERS
            is_open = is_title or (is_open and is_part)
    return announced


def _fitting(found: Found, sure: Mapping[RegionId, int]) -> Found:
    """A single line without a sign of its own is an entry if its number fits among the others."""
    highest = max(_numbers(entry for key, entries in found.items() if sure[key] for entry in entries), default=0)
    fitting: Found = {}
    for key, entries in found.items():
        most = highest + (MOST_PAGES_BEYOND if fitting else 0)
        if sure[key] or (len(entries) == 1 and max(_numbers(entries), default=0) <= most):
            fitting[key] = entries
    return fitting


def _rise(numbers: Sequence[int], least: int, share: float = LEAST_RISING_SHARE) -> bool:
    rising = sum(a <= b for a, b in pairwise(numbers))
    return len(numbers) >= least and rising >= round(share * (len(numbers) - 1))


def _leaves_no_number(candidates: Found, found: Found) -> bool:
    """A region of numbers must not be shared with lines that are no entries, which would lose theirs."""
    taken = {place for entry in _all(found) for place in entry.beside}
    return all(taken.isdisjoint(entry.beside) for key, own in candidates.items() if key not in found for entry in own)


def find_contents(pages: Sequence[UprightPage], known: Candidates | None = None) -> Found:
    """Without leaders, headings, links or a title to show them for entries, lines that end in numbers are a table."""
    contents: Found = {}
    last_numbers: dict[int, int] = {}  # of each contents page
    nesting, candidates_of = Nesting(), known.of if known else _candidates

    @cache
    def names() -> dict[str, int]:
        """Of all headings, with the last page on which each stands."""
        headings = (region for page in pages for region in page.regions if region.label in HEADINGS)
        return {name: region.id.page for region in headings if (name := name_of(region.text))}

    for page in pages:
        last_number = last_numbers.get(page.index - 1)
        least = LEAST_ENTRIES if last_number is None else 1  # a few may be left over for the next page
        if not (candidates := candidates_of(page, least)):
            continue
        announced = _announced(page, candidates, last_number)
        found = {
            key: own
            for key, own in candidates.items()
            if key in announced or 2 * sum(bool(e.page_label) for e in own) > len(own)
        }
        sure = _sure_counts(found, page.index, names) | {key: len(found[key]) for key in announced}
        if sum(sure.values()) < max(least, LEAST_SURE_SHARE * len(_all(found))):
            continue
        found = _fitting(found, sure)
        if _rise(numbers := _numbers(_all(found)), least) and _leaves_no_number(candidates, found):
            last_numbers[page.index] = numbers[-1]
            # A part's name heads its entries, and has no page number.
            for region, below in pairwise(page.regions):
                name = name_of(region.text) if below.id in found and region.id not in found else ""
                if name and name not in _TITLES and names().get(name, 0) > page.index:
                    found[region.id] = [*read_entries(read_lines(region))]
            contents |= nesting.with_levels(dict(sorted(found.items()))) | _attached(page, found)
    return contents


def listed_headings(contents: Mapping[RegionId, Sequence[Entry]], pages: Sequence[UprightPage]) -> list[Bookmark]:
    """The entries that name sections and whose pages can be told."""
    entries = [entry for own in contents.values() for entry in own if not _CAPTION.match(entry.title)]
    if not entries:
        return []
    labelled = {page.displayed.label: page.index for page in pages}
    offset = _page_offset(entries, pages)
    listed = []
    for entry in entries:
        index = entry.link.page if entry.link else labelled.get(entry.page_label)
        if index is None and offset is not None and entry.page_label.isdecimal():
            index = int(entry.page_label) + offset
        if index is not None and index >= 0:
            listed.append(Bookmark(entry.title, entry.level + 1, index))
    return listed


def _page_offset(entries: Sequence[Entry], pages: Sequence[UprightPage]) -> int | None:
    """From a printed number to its page's index, by the headings that entries name, or else by the file's labels."""
    numbers = {name_of(entry.title): int(entry.page_label) for entry in entries if entry.page_label.isdecimal()}
    headings = ((page.index, name_of(r.text)) for page in pages for r in page.regions if r.label in HEADINGS)
    votes = Counter(index - numbers[name] for index, name in headings if name and name in numbers)
    labels = ((page.index, page.displayed.label or "") for page in pages)
    votes = votes or Counter(index - int(label) for index, label in labels if label.isdecimal() and len(label) < 6)
    return max(votes, key=votes.__getitem__, default=None)


class Targets:
    """Finds each entry's heading. Entries are asked for in their order, which tells headings of one name apart."""

    def __init__(self, outline: Iterable[Heading]) -> None:
        self._by_name: defaultdict[str, list[Heading]] = defaultdict(list)
        for heading in outline:
            self._by_name[name_of(heading.text)].append(heading)
        self._offset = 0  # from the last entry's printed number to its page's index

    def block(self, entry: Entry, place: Place) -> Block:
        heading = self._heading(entry)
        return Block(
            BlockKind.CONTENTS_ENTRY,
            tuple([run if run.link or run.formula else with_target(run, entry.link) for run in entry.runs]),
            (place, *entry.beside),
            level=entry.level,
            starts=(len(entry.title),) * len(entry.beside),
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
