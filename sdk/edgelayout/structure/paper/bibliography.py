"""Which lines are the list of references."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from edgelayout.results import HEADINGS, Label, Region, Role, UprightPage
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.lines import (
    FLOATS,
    TaggedLine,
    by_region,
    is_below,
    lines_of,
    main_size,
    role_of,
    same_size,
    share_of,
)

# A list ends after this many words of other prose. Tables and figures in it do not count.
MOST_STRAY_WORDS = 120
# Without a heading, a list on its own has to be this long. A shorter one says how to cite the paper, or is a mistake.
LEAST_UNHEADED_WORDS = 150
# An entry has a year, a link or a range of pages in this many words at most.
MOST_WORDS_A_DATE = 70
# Between the parts of one note.
NOTE_GAP_EM = 1.5

DATED = re.compile(
    r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|\bdoi\b|https?:|arxiv|\d[:,] ?\d+[-–]\d|in press|\bn\.d\.", re.IGNORECASE
)
_CAPITAL = r"[^\W\d_a-z]"
# "van Dam, K.", "El Amrani Idrissi M", "K.-L. Dam", or the rule that stands for the same authors.
NAME = re.compile(
    rf"(?:[a-z]{{1,3}} ){{0,2}}(?:{_CAPITAL}[\w’'-]+ ){{0,2}}{_CAPITAL}[\w’'-]+"
    rf"(?:, ?{_CAPITAL}\.| {_CAPITAL}{{1,3}}[,.:; ])"
    rf"|(?:{_CAPITAL}\.[ -]?)+ ?\w\w|[—_–-]{{2,}}"
)
_MARKER = re.compile(r"\[\w[^\]]{0,12}\]|\(?\d{1,3}[.)]?\s")
_FIRST = re.compile(r"\[1\]\s")
# What publishers print after the last entry.
_CLOSING = re.compile(
    r"(?=[^a-z])(?i:\W{0,2}(?:(?:how )?to cite this|cite this (?:article|paper)|please cite|citation:|publisher.?s note"
    r"|disclaimer|conflicts? of interests?|competing interests?|copyright\b.{0,12}\d{4}|open access this|edited by:"
    r"|(?:manuscript |paper )?(?:received|accepted)\b:? .{0,24}\d{4}|e-?mail(?: address)?:|submit your"
    r"|acknowledge?ments?|supporting information|author.{0,2} contributions|funding\b|history:|reviewed by"
    r"|doi:\s?\S+ cite this"
    r"|this (?:work|article) is licensed|this is an open.access)|\W?[©Ⓒⓒ])"
)
_FLOAT_ROLES = frozenset({Role.TABLE, Role.FIGURE, Role.CAPTION, Role.HEADER, Role.FOOTER})


@dataclass(slots=True)
class Bibliography:
    heading: Region | None = None
    lines: list[TaggedLine] = field(default_factory=list)

    @property
    def words(self) -> int:
        return sum(len(line.roles) for line in self.lines)

    @property
    def size(self) -> float:
        return main_size(lines[0].region for lines in by_region(self.lines))


def _is_dated(text: str) -> bool:
    return len(DATED.findall(text)) * MOST_WORDS_A_DATE > text.count(" ")


def _text(lines: Sequence[TaggedLine]) -> str:
    return " ".join(line.text for line in lines)


def _reads_like_entry(region: Region) -> bool:
    return bool(_MARKER.match(region.text) or NAME.match(region.text)) and _is_dated(region.text)


def _tagged_end(lines: list[TaggedLine]) -> list[TaggedLine]:
    """Of a region in which other text runs into the list, or the list into other text."""
    tagged = [at for at, line in enumerate(lines) if line.role == Role.REFERENCE]
    if len(tagged) < 2 or not (tagged[0] == 0 or tagged[-1] == len(lines) - 1):
        return []
    own = lines[tagged[0] : tagged[-1] + 1]
    return own if 2 * len(tagged) > len(own) and _is_dated(_text(own)) else []


class _Reader:
    """Follows the regions in reading order, and collects the runs of entries."""

    def __init__(self) -> None:
        self.lists = [Bibliography()]
        self._strays: list[tuple[UprightPage, Region]] = []  # the prose since the last entry
        self._note: Region | None = None  # the last part of a publisher's note that has come since then

    def read(self, page: UprightPage, region: Region) -> None:
        if labels.opens_with(labels.REFERENCES, region.text) and region.label not in FLOATS:
            first, *rest = lines_of(page, region)
            is_whole = labels.is_heading(labels.REFERENCES, region.text)
            if is_whole or labels.is_heading(labels.REFERENCES, first.text):
                self._begin(region)
                return self._add([] if is_whole else rest)
        if _CLOSING.match(region.text):
            self._note = region
        elif lines := self._entries(page, region):
            self._add(lines if self._note else self._gap(region) + lines)
        elif self._is_begun and region.label not in FLOATS and role_of(region) not in _FLOAT_ROLES:
            self._strays.append((page, region))
            if sum(len(stray.words) for _, stray in self._strays) > MOST_STRAY_WORDS:
                self._begin(None)
        return None

    @property
    def _is_begun(self) -> bool:
        return bool(self.lists[-1].heading or self.lists[-1].lines)

    def _begin(self, heading: Region | None) -> None:
        self.lists.append(Bibliography(heading))
        self._strays, self._note = [], None

    def _add(self, lines: list[TaggedLine]) -> None:
        self._strays, self._note = [], None
        for at, line in enumerate(lines):
            is_apart = line.role != Role.REFERENCE or not is_below(line, lines[at - 1], 0.5)
            if at and is_apart and _CLOSING.match(line.text):
                lines, self._note = lines[:at], line.region
                break
        self.lists[-1].lines += lines

    def _entries(self, page: UprightPage, region: Region) -> list[TaggedLine]:
        own, share = self.lists[-1].lines, region.words.roles.count(Role.REFERENCE) / len(region.words)
        if note := self._note:
            # A note on how to cite the paper goes on with something that looks like an entry.
            gap = region.bbox.y0 - note.bbox.y1
            overlap = min(region.bbox.x1, note.bbox.x1) - max(region.bbox.x0, note.bbox.x0)
            is_part = -1 < gap / (note.font_size or 1) < NOTE_GAP_EM and overlap > 0
            self._note = region if is_part else note
            is_first = _FIRST.match(region.text)
            is_further = not own or page.index > own[-1].page or region.bbox.y0 < own[-1].box.y0
            if not is_first and (is_part or not (is_further or _reads_like_entry(region))):
                return []
        if share >= 0.5:
            return lines_of(page, region)
        is_prose = region.label not in FLOATS and region.label not in HEADINGS and role_of(region) not in _FLOAT_ROLES
        is_expected = self._is_begun or _FIRST.match(region.text)
        if is_expected and is_prose and (not own or same_size(region.font_size, own[-1].region.font_size)):
            lines = lines_of(page, region)
            is_item = region.label == Label.LIST_ITEM and not self._strays and _is_dated(region.text)
            if (
                is_item
                or _reads_like_entry(region)
                or (own and not (self._strays or self._note) and _is_rest(lines, own[-1]))
            ):
                return lines
        return _tagged_end(lines_of(page, region)) if share else []

    def _gap(self, following: Region) -> list[TaggedLine]:
        """What lies between two entries, or between the heading and the first, and is set like them."""
        return [
            line
            for page, region in self._strays
            if same_size(region.font_size, following.font_size) and region.label in (Label.TEXT, Label.LIST_ITEM)
            for line in lines_of(page, region)
            if self.lists[-1].lines or _is_dated(region.text)
        ]


def _is_rest(lines: Sequence[TaggedLine], last: TaggedLine) -> bool:
    """The end of an entry, which has too few words to be told by them."""
    is_open = not last.text.endswith(".") or lines[0].box.x0 > last.region.bbox.x0 + 0.5 * last.size
    return is_open and len(lines) <= 3 and is_below(lines[0], last, 0.5)


def _without_intruders(found: Bibliography) -> Bibliography:
    """Running heads, notes and advertisements are set in other sizes."""
    size = found.size
    lines = (line for line in found.lines if same_size(line.region.font_size, size) or _reads_like_entry(line.region))
    return Bibliography(found.heading, list(lines))


def _rejoined(lists: Sequence[Bibliography]) -> list[Bibliography]:
    """A list goes on after the text of a box, or of a column that was read out of turn."""
    whole: list[Bibliography] = []
    for found in lists:
        last = whole[-1] if whole and not found.heading else None
        if last and found.lines[0].page <= last.lines[-1].page + 1 and same_size(last.size, found.size):
            last.lines += found.lines
        else:
            whole.append(found)
    return whole


def find_bibliographies(pages: Sequence[UprightPage]) -> list[Bibliography]:
    """Most papers have one. A supplement or a section on methods can have its own."""
    reader = _Reader()
    for page in pages:
        for region in page.regions:
            if region.words:
                reader.read(page, region)
    lists = [_without_intruders(found) for found in reader.lists if found.lines]
    lists = _rejoined([found for found in lists if found.heading or _is_dated(_text(found.lines))])
    lists = [found for found in lists if found.heading or found.lines[0].text[0] != "•"]  # such as a list of changes
    likely = [found for found in lists if found.heading or found.words >= LEAST_UNHEADED_WORDS]
    # What a first page has in the form of a reference is how to cite the paper itself.
    others = [found for found in lists if found.lines[0].page > 0 and share_of(found.lines, Role.REFERENCE) > 0.5]
    return likely or sorted(others, key=lambda found: found.words)[-1:]
