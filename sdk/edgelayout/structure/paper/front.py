"""The front matter: of the lines that the network gives to each part, the passage that is the paper's own."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from edgelayout.results import Paper, Role
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper.abstract import find_abstract
from edgelayout.structure.paper.affiliations import split_affiliations
from edgelayout.structure.paper.keywords import find_keywords
from edgelayout.structure.paper.lines import TaggedLine, is_below, joined, passages
from edgelayout.structure.paper.names import split_names
from edgelayout.structure.paper.network import Predictions

# A cover sheet, a title page and the page with the abstract.
FRONT_PAGES = 3
# The lines of a title can be double-spaced. Those of a subtitle are smaller than this part of the title's size.
TITLE_GAP_EM, SUBTITLE_SIZE = 1.3, 0.85
BYLINE_GAP_EM = 3

# Marks of footnotes, and the "[version 2; ...]" of a paper that can be revised.
_TRAILING_MARKS = re.compile(r"(?:[\s,]*[*∗⋆★☆✩†‡§¶\ufffd])+$|\s*\[v(?:ersion )?\d+;.*\]$")


class Front(NamedTuple):
    paper: Paper  # without sections and references
    start: int  # the index of the paper's own first page
    lines: list[TaggedLine]  # which the body has to leave out


def _title(lines: Sequence[TaggedLine], predictions: Predictions) -> list[TaggedLine]:
    """The surest and largest. Where a cover sheet and the paper's own first page both print it, the second."""

    def worth(passage: Sequence[TaggedLine]) -> float:
        return sum(predictions[line].score for line in passage[:2]) * passage[0].size

    def opening(passage: Sequence[TaggedLine]) -> str:
        return "".join(filter(str.isalpha, "".join(line.text for line in passage).casefold()))[:30]

    found = list(passages(lines, TITLE_GAP_EM))
    best = max(found, key=worth, default=[])
    has_abstract = {line.page for line, said in predictions.items() if said.part == Role.ABSTRACT}
    return next((own for own in found if opening(own) == opening(best) and own[0].page in has_abstract), best)


def _title_text(lines: Sequence[TaggedLine], joiner: LineJoiner) -> str:
    """Without the marks of its footnotes. A subtitle follows after a colon."""
    last, at = lines[-1], len(_TRAILING_MARKS.sub("", lines[-1].text))
    while at and last.is_raised(at - 1):
        at -= 1
    if last.text[:at].rstrip(".?!) ")[-4:].isalpha():  # and so not the exponent of "m2" or "Ca2+"
        lines = [*lines[:-1], last.cut(0, at)]
    smaller = (
        at for at, line in enumerate(lines) if line.size < SUBTITLE_SIZE * lines[0].size and line.text[:1].isalpha()
    )
    split = next(smaller, len(lines))
    main, rest = (
        _TRAILING_MARKS.sub("", joined(part, joiner)[0].strip("• ")) for part in (lines[:split], lines[split:])
    )
    return f"{main}{':' if main[-1:].isalnum() else ''} {rest}" if rest else main


def find_front(predictions: Predictions) -> Front:
    pages = list(dict.fromkeys(line.page for line in predictions))

    def part(role: Role, among: Sequence[int]) -> list[TaggedLine]:
        wanted = set(among)
        return [line for line, said in predictions.items() if said.part == role and line.page in wanted]

    title = _title(part(Role.TITLE, pages[:FRONT_PAGES]), predictions)
    pages = pages[pages.index(title[0].page) if title else 0 :]
    front = [line for line in predictions if line.page in pages[:FRONT_PAGES]]
    joiner = LineJoiner([line.text for line in front])
    abstract, abstract_lines = find_abstract(front, predictions, joiner)
    # Some journals print keywords or affiliations at the end.
    keywords, keyword_lines = find_keywords(part(Role.KEYWORDS, pages), abstract_lines, joiner)
    byline, addresses = part(Role.AUTHOR, pages[:2]), part(Role.AFFILIATION, pages)
    # The end of an address can look like a note, with its e-mail address.
    own, regions = set(addresses), {line.region.id for line in addresses}
    addresses = [x for x in predictions if x in own or (x.role == Role.AFFILIATION and x.region.id in regions)]
    if title and not byline:  # names right under the title, which neither network knew
        under = [line for line in front if is_below(line, title[-1], BYLINE_GAP_EM) and line.role != Role.SECTION]
        byline = [line for line in under[:1] if line.text.istitle() and split_names([line])]
    paper = Paper(
        title=_title_text(title, joiner) if title else "",
        authors=split_names(byline),
        affiliations=split_affiliations(addresses, byline, joiner),
        abstract=abstract,
        keywords=keywords,
    )
    return Front(paper, pages[0] if pages else 0, [*title, *byline, *addresses, *abstract_lines, *keyword_lines])
