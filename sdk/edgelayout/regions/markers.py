"""The markers with which list items begin."""

import re

from edgelayout.characters import BULLETS

# These also stand within sentences, so a line can begin with one by chance.
UNSURE_BULLETS = "-‒–—−*o»›"
_MARKER = re.compile(
    rf"(?P<bullet>[{BULLETS}⦁]|[{UNSURE_BULLETS}\ufffd\ue000-\uf8ff](?= ))\s*"
    r"|(?P<number>\d{1,9}[.)]|\(\d{1,3}\)|\[\d{1,4}\]|\d{1,2}(?:\.\d{1,2})+\.?"
    r"|[(（]\d{1,2}(?:-\d{1,2})?[)）]|[①-⑳])(?:\s+|(?<=\d\.)(?=[A-Z][a-z])|(?<=[）①-⑳]))"
    r"|(?P<small>\(?(?:[a-z]{1,2}|[ivx]{1,5})\)|(?:[a-z]|[ivx]{1,5})\.)\s+"
    r"|(?P<capital>\(?[A-Z]\)|[A-H]\.(?! [A-Z]\.))\s+"
    r"|(?P<kana>[(（]?[ア-ン][.．)）])\s*"
)
_DIGITS = re.compile(r"\d+|[①-⑳]")
# Right-aligned numbers start up to a digit's width apart; a nested item is indented further.
LEAST_INDENT_EM = 0.75
MAX_LEVEL = 8


def split_marker(text: str) -> tuple[str, int, str]:
    """The marker, where the item's own text begins, and the kind of marker."""
    found = _MARKER.match(text)
    if not found or not found.lastgroup or found.end() == len(text):
        return "", 0, ""
    marker = found[found.lastgroup]
    kind = {"bullet": marker, "number": _DIGITS.sub("0", marker)}.get(found.lastgroup, found.lastgroup)
    return marker, found.end(), kind


def is_bullet(marker: str) -> bool:
    """Whether an item's marker, if it has one, carries no meaning of its own."""
    return len(marker) <= 1 and not marker.isdigit()
