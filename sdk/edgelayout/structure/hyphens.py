"""Hyphens at the ends of lines that the rest of the document shows to be part of their word."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from edgelayout.results import Region, UprightPage

# Each begins with the hyphen, which `re` finds quickly. The half before it is looked up afterwards.
_BROKEN, _COMPOUND = re.compile(r"- ([^\W\d_]+)"), re.compile(r"-([^\W\d_]+)")
_HEAD = re.compile(r"[^\W\d_]+$")
MAX_HALF_CHARACTERS = 30


def _halves(pattern: re.Pattern[str], text: str) -> list[tuple[str, str]]:
    return [
        (head[0], tail[1])
        for tail in pattern.finditer(text)
        if (head := _HEAD.search(text[max(tail.start() - MAX_HALF_CHARACTERS, 0) : tail.start()].rpartition(" ")[2]))
    ]


class Spelling:
    """A region's lines were joined by what its own page shows. Other pages may have "dual-frame" within a line."""

    def __init__(self, pages: Sequence[UprightPage]) -> None:
        self._pages = pages
        self._known: dict[tuple[str, str], bool] = {}

    @cached_property
    def _printed(self) -> str:
        return "\n".join([region.words.text for page in self._pages for region in page.regions]).lower()

    @cached_property
    def _compounds(self) -> set[tuple[str, str]]:
        return set(_halves(_COMPOUND, self._printed))

    def _has_hyphen(self, head: str, tail: str) -> bool:
        if (head, tail) not in self._known:
            self._known[head, tail] = (head, tail) in self._compounds and head + tail not in self._printed
        return self._known[head, tail]

    def corrected(self, region: Region) -> Region:
        """With the hyphen put back in each word that the document spells only with one."""
        for head, tail in _halves(_BROKEN, region.words.text) if "- " in region.words.text else ():
            if self._has_hyphen(head.lower(), tail.lower()) and (at := region.text.find(head + tail)) >= 0:
                at, text, codes = at + len(head), region.text, region.styles.codes
                styles = region.styles._replace(codes=codes[:at] + codes[at - 1 :])
                region = replace(region, text=f"{text[:at]}-{text[at:]}", styles=styles)
        return region
