"""Where sentences end within a text."""

import re
from collections.abc import Iterator

# Stands for each character of a note's mark, which may follow a full stop.
MARK = "\x01"

_CLOSING = rf"""["'”’»)\]」』）{MARK}]*"""
_END = re.compile(rf"[.!?…؟।۔]+{_CLOSING}(?:,{MARK}+)*\s+|[。！？｡]+{_CLOSING}\s*")
# What a name or a number usually follows.
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st mt jr messrs rev hon gen sen rep gov fig figs eq eqs eqn tab sec sect ch chap art para vol "
    "vols pp nos ref refs cf v vs viz al approx ca ed eds dept univ jan feb apr aug sept oct nov dec "
    "abb abs bzw vgl nr hr fr sog ggf inkl mme mlle sr sra sig núm pág рис табл стр см им".split()
)
# These are also words, and abbreviations only before a number.
_BEFORE_NUMBER = frozenset("no p s n fol mar jun jul sep min max".split())
# An initial, letters with dots as in "e.g" or "Ph.D", or the number of a clause.
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]")
_LETTER_AND_STOP = re.compile(r"[^\W\d_]\.")
_CLAUSE = re.compile(r"\W*\d+(?:\.\d+)*")
_ORDINAL_BEFORE = re.compile(r"(?:Jan|Feb)ruar\b|Januar\b|März|Mai\b|Ju[nl]i\b|Oktober|Dezember|Jahrhundert|Auflage")
LONGEST_ABBREVIATION = 12


def _is_abbreviation(text: str, begin: int, stop: int, following: int) -> bool:
    """Whether the full stop at `stop` ends no sentence. That began at `begin`."""
    word = text[max(stop - LONGEST_ABBREVIATION, begin) : stop].rpartition(" ")[2].lstrip("([“\"'")
    return bool(
        word.lower() in _ABBREVIATIONS
        or (word.lower() in _BEFORE_NUMBER and text[following].isdigit())
        or (len(word) == 1 and (word.isupper() or (word.isalpha() and _LETTER_AND_STOP.match(text, following))))
        or _INITIALS.fullmatch(word)
        or _CLAUSE.fullmatch(text, begin, stop)
        or (word.isdigit() and _ORDINAL_BEFORE.match(text, following))
    )


def sentence_starts(text: str, begin: int = 0, end: int | None = None) -> Iterator[int]:
    """Where each sentence after the first begins, within that range."""
    for found in _END.finditer(text, begin, len(text) if end is None else end):
        if (following := found.end()) == len(text):
            return
        goes_on = text[following] in ".,;:" or (text[following].islower() and found[0][-1].isspace())
        if not goes_on and not (found[0][:2] == ". " and _is_abbreviation(text, begin, found.start(), following)):
            yield (begin := following)
