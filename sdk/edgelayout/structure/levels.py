"""How deep each heading lies, by its number and its looks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edgelayout.results import Region
from edgelayout.results.styles import BOLD, ITALIC
from edgelayout.structure.names import DECIMAL, name_of

_ORDINAL = re.compile(
    r"(?:(?P<roman>[IVX]{1,5})\.|(?P<capital>[A-Z])\.|\(?(?P<small>[a-z])\)|\(?(?P<digit>\d{1,2})\))\s"
)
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
    level: int | None  # if it is known


def _by_number(entries: Sequence[Entry]) -> Iterator[Entry]:
    """From "2.1", and from schemes such as I., A., 1), a), whose levels are the order in which they nest."""
    open_schemes: list[str] = []
    last_capital = ""
    for entry in entries:
        decimal, ordinal = DECIMAL.match(entry.text), _ORDINAL.match(entry.text)
        depth = None
        if decimal and (decimal[1] or "roman" not in open_schemes):
            depth = 1 + decimal[1].count(".")
            open_schemes = ["decimal"] * depth
        elif decimal or ordinal:
            scheme = ordinal.lastgroup or "" if ordinal else "digit"
            letter = entry.text.partition(".")[0]
            if scheme == "roman" and len(letter) == 1 and last_capital == chr(ord(letter) - 1):
                scheme = "capital"  # the I that follows H
            last_capital = letter if scheme == "capital" else ""
            if scheme in open_schemes:
                del open_schemes[open_schemes.index(scheme) :]
            open_schemes.append(scheme)
            # A lettered heading outside a Roman scheme can be an appendix, so its look decides.
            depth = len(open_schemes) if open_schemes[0] == "roman" else None
        yield entry._replace(level=depth) if depth and entry.level is None else entry


def _by_look(entries: Sequence[Entry]) -> Iterator[int]:
    """The rest take the level of the headings that look like them, or go under the last one that looks greater."""
    votes: defaultdict[Look, Counter[int]] = defaultdict(Counter)
    for entry in entries:
        if entry.level:
            votes[entry.look][entry.level] += 1
    known = {look: counts.most_common(1)[0][0] for look, counts in votes.items()}
    keys = [name_of(entry.text) for entry in entries]
    names = Counter(key for key in keys if key in _TOP_NAMES)
    # A book or a volume of proceedings has these names many times over, and at a lower level.
    is_paper = len(names) >= 2 and max(names.values()) <= 2
    named = Counter(e.look for e, key in zip(entries, keys, strict=True) if e.level is None and key in names)
    if is_paper and named and sum(counts[1] for counts in votes.values()) < named.total():
        known[max(named, key=lambda look: (look[:4], named[look]))] = 1
    tops = [look for look, level in known.items() if level == 1]
    stack: list[tuple[Look, int]] = []

    def is_above(look: Look, other: Look) -> bool:
        """Bookmarks and numbers go from the top level down, so a look that never has them must be larger to rise."""
        return look.size > other.size if other in votes and look not in votes else look.outranks(other)

    for (_, _, look, level), key in zip(entries, keys, strict=True):
        if level is None and is_paper and _OUTER_NAMES.fullmatch(key):
            level = 1
        elif level is None:
            while stack and is_above(look, stack[-1][0]):
                stack.pop()
            same = [depth for other, depth in stack if other == look]
            if look in known or same or any(is_above(look, top) for top in tops):
                level = known.get(look) or (same[-1] if same else 1)
            else:
                level = stack[-1][1] + 1 if stack else 1
        if level:
            stack = [(other, depth) for other, depth in stack if depth < level] + [(look, level)]
        yield level


def find_levels(entries: Sequence[Entry]) -> list[int]:
    return [*_by_look([*_by_number(entries)])]
