"""What can be told of a word's looks from its characters."""

import re
import unicodedata
from functools import lru_cache

from edgelayout.characters import RIGHT_TO_LEFT

_BACKWARD = re.compile(f"[{RIGHT_TO_LEFT}]")
_FORWARD_LETTER = rf"[^\W_{RIGHT_TO_LEFT}]"
# Words, with the spaces between them, and numbers, which a space ends.
_FORWARD_RUN = re.compile(rf"{_FORWARD_LETTER}(?:[-.,:/]?{_FORWARD_LETTER}|(?<!\d) (?!\d){_FORWARD_LETTER})*")
_NARROW, _BROAD = frozenset("fijlrtI.,:;'!|()[]-/’‘"), frozenset("mwMW@%—")


def is_wide(character: str) -> bool:
    return character >= "\u1100" and unicodedata.east_asian_width(character) in "WF"


def is_right_to_left(text: str) -> bool:
    return _BACKWARD.search(text) is not None


@lru_cache(4096)  # it is asked for each character of a page
def width_of(text: str) -> float:
    """In em, for an average text face."""
    return sum(
        0.3 if c in _NARROW else 0.85 if c in _BROAD else 0.68 if c.isupper() else 1.0 if is_wide(c) else 0.5
        for c in (cluster[0] for cluster in clusters(text))
    )


def clusters(text: str) -> list[str]:
    """Each character with the marks that follow it."""
    if text.isascii():
        return list(text)
    found: list[str] = []
    for character in text:
        if found and unicodedata.category(character).startswith("M"):
            found[-1] += character
        else:
            found.append(character)
    return found


def in_visual_order(text: str) -> str:
    """Engines give Hebrew and Arabic in logical order, but a page holds glyphs as they are seen."""
    if not is_right_to_left(text):
        return text
    return "".join(reversed(clusters(_FORWARD_RUN.sub(lambda run: run[0][::-1], text))))
