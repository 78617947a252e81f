"""A heading's number and its name, by which bookmarks and contents entries find it."""

import re
from functools import lru_cache

# Some files bookmark each reference or paragraph. What is longer than this is no heading's name.
MAX_NAME_CHARACTERS = 150

# "2.1 " or "A.1. ". No space need come before a capitalised word, or before Chinese or Japanese.
DECIMAL = re.compile(
    r"(?:§\s*)?(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)"
    r"(?:(?:\.|\s*\|)?\s+(?=\D)|\.(?=\W?[A-Z][A-Za-z]{2})|(?<=\.\d)(?=[^\0-\u2fff]))"
)
_DIVISION = (
    r"(?:chapter|section|appendix|annexe?|part(?:ie|e)?|chapitre|kapitel|teil|anhang|cap[ií]tulo|capitolo|глава)"
)
_NUMBER = r"(?:[\dA-Z]{1,2}(?:\.\d+)*|[IVX]+)[.:)]?"
# The number of a chapter on a line of its own, above the title.
NUMBER_LINE = re.compile(rf"(?i:{_DIVISION})\s+{_NUMBER}(?: \(\w+\))?|\d\d?|[IVX]+\.|第.{{1,3}}[章部]")
ANNEX = re.compile("appendix|annex", re.IGNORECASE)
_LABEL = re.compile(rf"^\W*(?:{_DIVISION}\s+)?{_NUMBER}\s+", re.IGNORECASE)
_NOT_LETTER = re.compile(r"[\W_]+")


@lru_cache(4096)  # bookmarks, contents and levels all ask for the same ones
def name_of(text: str) -> str:
    """Bookmarks often lack a heading's number, or its capitals. A name such as "%*%" has only its signs."""
    return _NOT_LETTER.sub("", _LABEL.sub("", text).casefold()) or text.replace(" ", "")
