"""How deep each heading lies, by its number and its looks."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from edgelayout.results import Region
from edgelayout.results.styles import BOLD, ITALIC
from edgelayout.structure.names import DECIMAL, name_of

# The ways to count other than 2.1. Their levels are the order in which they nest.
_SCHEME = re.compile(
    r"(?:(?P<roman>[IVX]{1,5})\.|(?P<capital>[A-Z])\.|\(?(?P<small_roman>[ivx]{1,4})[.)]|\(?(?P<small>[a-z])[.)]"
    r"|\(?(?P<bracketed>[A-Z])\)|\(?(?P<digit>\d{1,2})\))\s"
    r"|(?P<word>[^\W\d]{3,}) (?:\d{1,3}|[IVX]{1,5}|[A-Z])(?:[.:]? |[.:]?$)"
)
_LETTER_SCHEMES = {"roman": "capital", "small_roman": "small"}
# In papers and reports these are sections of the top level, however they are set.
_TOP_NAMES = frozenset(
    "introduction background methods materialsandmethods materialandmethods results resultsanddiscussion discussion "
    "conclusion conclusions references bibliography".split()
)
# What a paper has before and after its sections, often in smaller type.
_OUTER_NAMES = re.compile(
    r"abstract|acknowledge?ments?|references|bibliography|funding|abbreviations|authors?contributions?|contributors"
    r"|(?:declarationof)?(?:conflicts?of|competing)?interests?|supplementa(?:l|ry)(?:materials?|information|data)"
    r"|dataavailability(?:statement)?|availabilityofdataandmaterials?"
)


class Look(NamedTuple):
    """Ordered by prominence."""

    size: float
    is_capitals: bool
    is_bold: bool
    is_upright: bool
    font: int

    @classmethod
    def of(cls, region: Region, text: str) -> "Look":
        """Of the heading `text`, with which the region begins."""
        styles = region.styles.codes[: len(text)]
        flags = ord(max(set(styles), key=lambda style: (styles.count(style), style))) if styles else 0
        return cls(
            size=round(2 * region.font_size) / 2,
            is_capitals=sum(map(str.isupper, text)) > 4 * sum(map(str.islower, text)),
            is_bold=bool(flags & BOLD),
            is_upright=not flags & ITALIC,
            font=region.font,
        )

    def outranks(self, other: "Look") -> bool:
        """Of two fonts, neither is the greater."""
        return self[:4] > other[:4]


class Entry(NamedTuple):
    """A heading on its way into the outline."""

    text: str
    page: int
    look: Look
    level: int | None  # if the file gives it


class _Number(NamedTuple):
    scheme: str = ""  # a group of `_SCHEME`, or the word before the number, as "chapter"
    parts: tuple[str, ...] = ()  # of a decimal number

    @property
    def depth(self) -> int:
        return len(self.parts)


class _Open(NamedTuple):
    """A section that has not ended."""

    level: int
    look: Look
    number: _Number
    is_division: bool  # it is more than a large line, such as a subtitle

    def holds(self, look: Look) -> bool:
        """Whether decimal numbers in that look count from under it, as they do under "II." or "Annex A"."""
        is_alike = self.number.scheme in _SCHEME.groupindex and not look.outranks(self.look)
        return self.is_division and (is_alike or self.look.outranks(look))


def _printed_numbers(entries: Sequence[Entry]) -> Iterator[_Number]:
    last_letters: dict[str, str] = {}
    for text, *_ in entries:
        if decimal := DECIMAL.match(text):
            yield _Number(parts=tuple(decimal[0].strip("§ .|").removesuffix(".0").split(".")))
        elif (found := _SCHEME.match(text)) and (scheme := found.lastgroup):
            sign, letters = found[scheme], _LETTER_SCHEMES.get(scheme, "")
            if len(sign) == 1 and last_letters.get(letters) == chr(ord(sign) - 1):
                scheme = letters  # the I that follows H
            last_letters[scheme] = sign
            yield _Number(sign.casefold() if scheme == "word" else scheme)
        else:
            yield _Number()


def _with_points(entries: Sequence[Entry], numbers: list[_Number]) -> list[_Number]:
    """A plain "1." counts points within a section, as "a)" does, if it begins anew and is smaller than any "1.1"."""
    if numbers.count(_Number(parts=("1",))) < 2:
        return numbers
    pairs = [*zip(entries, numbers, strict=True)]
    least_size = min((entry.look.size for entry, number in pairs if number.depth == 2), default=math.inf)
    return [_Number("digit") if number.depth == 1 and e.look.size < least_size else number for e, number in pairs]


def _numbers(entries: Sequence[Entry]) -> list[_Number]:
    """Where 2.1 comes without a 2, the greatest heading before it is that: "II.", "Chapter Two", or a drawn number."""
    numbers, last = _with_points(entries, [*_printed_numbers(entries)]), -1
    for at, (_, parts) in enumerate(numbers):
        if parts[1:] == ("1",) and (last < 0 or numbers[last].parts[0] != parts[0]):
            before = (row for row in range(last + 1, at) if entries[row].level != 0)
            parent = max(before, key=lambda row: (entries[row].look[:4], row), default=None)
            if parent is not None and not entries[at].look.outranks(entries[parent].look):
                numbers[parent] = _Number(parts=parts[:1])
        last = at if parts else last
    return numbers


class _Looks:
    """What the whole outline says of each look."""

    def __init__(self, entries: Sequence[Entry], numbers: Sequence[_Number]) -> None:
        votes: defaultdict[Look, Counter[int]] = defaultdict(Counter)
        for entry, number in zip(entries, numbers, strict=True):
            if level := entry.level or (entry.level is None and number.depth):
                votes[entry.look][level] += 1
        self._voted, self._given = set(votes), {entry.look for entry in entries if entry.level}
        self._levels = {look: counts.most_common(1)[0][0] for look, counts in votes.items()}

        names = Counter(name for entry in entries if (name := name_of(entry.text)) in _TOP_NAMES)
        # A book or a volume of proceedings has these names many times over, and at a lower level.
        self.is_paper = len(names) >= 2 and max(names.values()) <= 2
        plain = (e for e, number in zip(entries, numbers, strict=True) if e.level is None and not number.depth)
        named = Counter(entry.look for entry in plain if name_of(entry.text) in names)
        if self.is_paper and named and sum(counts[1] for counts in votes.values()) < named.total():
            self._levels[max(named, key=lambda look: (look[:4], named[look]))] = 1
        self._tops = [look for look, level in self._levels.items() if level == 1]

        steps = zip(pairwise(entries), numbers[1:], strict=True)
        over = Counter(a.look for (a, b), number in steps if number.depth == 1 and a.look.size > b.look.size)
        # Once, it may be "Contents" or a subtitle.
        self.over_numbers = {look for look, count in over.items() if count > 1 and look not in votes}

    def is_above(self, look: Look, other: Look) -> bool:
        """Bookmarks and numbers go from the top level down, so a look that never has them must be larger to rise."""
        return look.size > other.size if other in self._voted and look not in self._voted else look.outranks(other)

    def level(self, look: Look, shift: int) -> int | None:
        """That of the numbered or bookmarked headings in this look."""
        level = self._levels.get(look)
        return level and level + shift * (look not in self._given)

    def is_top(self, look: Look) -> bool:
        return any(self.is_above(look, top) for top in self._tops)


def _by_look(look: Look, number: _Number, sections: Sequence[_Open], looks: _Looks, shift: int) -> int:
    """That of an open section that counts or looks the same, or under the last one that looks greater."""
    if number.scheme:
        siblings = (s for s in sections if s.number.scheme == number.scheme and s.look.size == look.size)
        if sibling := next(siblings, None):
            return sibling.level
    above = list(sections)
    while above and looks.is_above(look, above[-1].look):
        above.pop()
    if above and number.scheme and above[-1].number.scheme and number.scheme in _SCHEME.groupindex:
        return above[-1].level + 1
    same = next((section.level for section in reversed(above) if section.look == look), None)
    return looks.level(look, shift) or same or (1 if looks.is_top(look) or not above else above[-1].level + 1)


def find_levels(entries: Sequence[Entry]) -> Iterator[int]:
    numbers = _numbers(entries)
    looks, sections = _Looks(entries, numbers), list[_Open]()
    shift = 0  # from a decimal number's depth to its level
    for (text, _, look, given), number in zip(entries, numbers, strict=True):
        if given is not None:
            level, shift = given, max(given - number.depth, 0) if number.depth else shift
        elif number.depth:
            holder = next((s for s in reversed(sections) if s.holds(look)), None)
            if number.parts == ("1",):
                shift = holder.level if holder else 0
            elif not holder and not any(section.number.depth for section in sections):
                shift = 0
            level = number.depth + shift
        elif looks.is_paper and _OUTER_NAMES.fullmatch(name_of(text)):
            level = 1
        else:
            level = _by_look(look, number, sections, looks, shift)
        if level:
            is_division = not number.depth and bool(given or number.scheme or look in looks.over_numbers)
            sections = [*(s for s in sections if s.level < level), _Open(level, look, number, is_division)]
        yield level
