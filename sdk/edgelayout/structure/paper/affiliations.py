"""The affiliations, one by one, without the marks that tie them to authors."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from edgelayout.regions.lines import LineJoiner
from edgelayout.results.styles import SUPERSCRIPT
from edgelayout.structure.paper.labels import INSTITUTION
from edgelayout.structure.paper.lines import TaggedLine, between, by_region, joined, passages
from edgelayout.structure.paper.names import address_start

# Between the lines of one address.
MOST_GAP_EM = 1.1
# A shorter piece is what is left of a mark.
LEAST_CHARACTERS = 3

_SIGNS = r"[*∗⋆†‡§¶#¹²³⁰⁴-⁹]+"
_PLAIN_MARK = re.compile(
    rf"(?:^|(?<=[\s;,.]))(?:\(?(?P<number>\d{{1,2}})(?![A-Z]{{2}}\b)[.)]?\s?|{_SIGNS}\s?)(?=[^\W\d_a-z]|$)"
)
_CONTACT = re.compile(
    r"\(?\b(?:e-?mails?(?: address(?:es)?)?|tel(?:ephone)?|phone|fax|orcid)\s?[:.].*|\(?(?:[{\[][^}\]]*[}\]])?\S*@\S*"
    r"|(?:https?://|www\.)\S+|\b(?:correspond(?:ence|ing author)|full list of author|these authors).*"
    r"|^author (?:details|affiliations?)|^affiliations?\b",
    re.IGNORECASE,
)
_EDGES = re.compile(r"^[\s,;.:)]+|(?:[\s,;:(]|\band$|(?<!Inc)(?<!Ltd)(?<!\.\w)\.)+$")


def _marks(text: str, styles: str, number: int) -> tuple[list[tuple[int, int]], int]:
    """The spans of raised marks, of signs, and of numbers that count on from `number`; and the last number."""
    raised = "".join("^" if ord(style) & SUPERSCRIPT else " " for style in styles)
    spans = [found.span() for found in re.finditer(r"\^+", raised) if not text[: found.start()][-1:].isalnum()]
    is_raised = bool(spans)
    for found in _PLAIN_MARK.finditer(text):
        # A list of numbers opens its passage, and does not mix with raised ones: others are in postcodes and streets.
        may_count = not found.start() or (number and not is_raised)
        if not found["number"] or (may_count and int(found["number"]) == number + 1):
            number += bool(found["number"])
            spans.append(found.span())
    return sorted(spans), number


def _unmarked(passage: Sequence[TaggedLine], joiner: LineJoiner) -> Iterator[str]:
    """Without marks, an address ends with its region, or where the next line opens like the first."""
    regions = by_region(passage)
    for at in reversed(range(1, len(regions))):  # centred or double-spaced lines come one to a region
        if regions[at - 1][-1].text.endswith((",", " and", " of")) or not any(
            INSTITUTION.search(line.text) for line in regions[at]
        ):
            regions[at - 1] += regions.pop(at)
    for region in regions:
        opening, first = region[0].text.partition(" ")[0], 0
        for at, (above, line) in enumerate(pairwise(region), 1):
            if line.text.partition(" ")[0] == opening and not above.text.endswith(","):
                yield joined(region[first:at], joiner)[0]
                first = at
        yield joined(region[first:], joiner)[0]


def split_affiliations(
    lines: Sequence[TaggedLine], byline: Sequence[TaggedLine], joiner: LineJoiner
) -> tuple[str, ...]:
    pieces = [line.text[begin:] for line in byline if (begin := address_start(line))]
    number = 0
    for passage in passages(lines, MOST_GAP_EM):
        text, styles = joined(passage, joiner)
        spans, number = _marks(text, styles, number)
        pieces += between(text, spans) if spans else _unmarked(passage, joiner)
    cleaned = (_EDGES.sub("", " ".join(_CONTACT.sub("", piece).split())) for piece in pieces)
    addresses = (text for text in cleaned if len(text) >= LEAST_CHARACTERS and any(map(str.isalpha, text)))
    return tuple(dict.fromkeys(addresses))
