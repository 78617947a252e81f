"""The front matter: of the lines that the network gives to each part, the passage that is the paper's own."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from edgelayout.regions.lines import LineJoiner
from edgelayout.results import HEADINGS, Paper, Role
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.abstract import find_abstract
from edgelayout.structure.paper.affiliations import split_affiliations
from edgelayout.structure.paper.keywords import find_keywords
from edgelayout.structure.paper.lines import TaggedLine, by_region, is_below, joined, passages
from edgelayout.structure.paper.names import address_start, split_names
from edgelayout.structure.paper.network import Predictions

# A cover sheet, a title page and the page with the abstract.
FRONT_PAGES = 3
# The lines of a title can be double-spaced. Those of a subtitle are smaller than this part of the title's size.
TITLE_GAP_EM, SUBTITLE_SIZE = 1.3, 0.85
BYLINE_GAP_EM = 3
# A heading that has more lines than a masthead's over it is that of a section.
OPENING_LINES = 6
# A longer region goes on with something else.
MOST_KEYWORD_CHARACTERS = 300

# Marks of footnotes, and the "[version 2; ...]" of a paper that can be revised.
_TRAILING_MARKS = re.compile(r"(?:[\s,]*[*∗⋆★☆✩†‡§¶\ufffd])+$|\s*\[v(?:ersion )?\d+;.*\]$")


class Front(NamedTuple):
    paper: Paper  # without sections and references
    start: int  # the index of the paper's own first page
    lines: list[TaggedLine]  # which the body has to leave out


def _title_lines(lines: Sequence[TaggedLine], predictions: Predictions) -> list[TaggedLine]:
    """The network doubts a title that is set like the body, as in a manuscript. So where it finds none, the tagger's
    counts, and then a heading that opens the first page.
    """
    regions = {line.region.id for line in lines if predictions[line].part == Role.TITLE}
    tagged = [line for line in lines if line.role == Role.TITLE and predictions[line].part != Role.AUTHOR]
    if regions:
        rest = [line for line in tagged if line.region.id in regions and predictions[line].part == Role.ABSTRACT]
        return [line for line in lines if predictions[line].part == Role.TITLE or line in rest]
    top = takewhile(lambda line: line.page == 0 and line.role != Role.ABSTRACT, lines[:OPENING_LINES])
    headings = [line for line in top if line.region.label in HEADINGS and not labels.label_end(labels.ABSTRACT, line)]
    return tagged or [line for line in headings if line.region is headings[0].region and " " in line.text]


def _byline(lines: Sequence[TaggedLine], title: Sequence[TaggedLine], predictions: Predictions) -> list[TaggedLine]:
    """Where the network finds none: the tagger's that is nearest to the title, or else names right under the title."""
    regions = {line.region.id for line in lines if predictions[line].part == Role.AUTHOR}
    if regions:  # "ADA SAMPLE, Valley College" is mostly an address
        return [x for x in lines if predictions[x].part == Role.AUTHOR or (x.region.id in regions and address_start(x))]
    names = [line for line in lines if line.page == lines[0].page and line not in title and split_names([line])]
    if tagged := [line for line in names if line.role == Role.AUTHOR]:
        return min(by_region(tagged), key=lambda own: abs(own[0].box.y0 - title[-1].box.y1) if title else 0)[:1]
    under = [line for line in lines if title and is_below(line, title[-1], BYLINE_GAP_EM) and line.role != Role.SECTION]
    return [line for line in under[:1] if line.text.istitle() and line in names]


def _opens_other_part(line: TaggedLine) -> bool:
    return ":" in line.text or labels.is_note(line.text) or labels.label_end(labels.ABSTRACT, line) > 0


def _with_labelled_keywords(predictions: Predictions) -> Predictions:
    """A region that opens with their label holds keywords, however much it looks like prose."""
    corrected = dict(predictions)
    for first, *rest in by_region(predictions):
        if labels.label_end(labels.KEYWORDS, first) and len(first.region.text) <= MOST_KEYWORD_CHARACTERS:
            for line in first, *takewhile(lambda line: not _opens_other_part(line), rest):
                if predictions[line].part in (Role.ABSTRACT, Role.PARAGRAPH):
                    corrected[line] = predictions[line]._replace(part=Role.KEYWORDS)
    return corrected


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
    predictions = _with_labelled_keywords(predictions)
    pages = list(dict.fromkeys(line.page for line in predictions))

    def lines_on(among: Sequence[int], part: Role | None = None) -> list[TaggedLine]:
        wanted = set(among)
        return [line for line, said in predictions.items() if line.page in wanted and part in (None, said.part)]

    title = _title(_title_lines(lines_on(pages[:FRONT_PAGES]), predictions), predictions)
    pages = pages[pages.index(title[0].page) if title else 0 :]
    front = lines_on(pages[:FRONT_PAGES])
    joiner = LineJoiner([line.text for line in front])
    abstract, abstract_lines = find_abstract([line for line in front if line not in title], predictions, joiner)
    # Some journals print keywords or affiliations at the end.
    keywords, keyword_lines = find_keywords(lines_on(pages, Role.KEYWORDS), abstract_lines, joiner)
    byline = _byline(lines_on(pages[:2]), title, predictions)
    addresses = lines_on(pages, Role.AFFILIATION)
    # The end of an address can look like a note, with its e-mail address.
    own, regions = set(addresses), {line.region.id for line in addresses}
    addresses = [x for x in predictions if x in own or (x.role == Role.AFFILIATION and x.region.id in regions)]
    addresses = [line for line in addresses if line not in byline]
    paper = Paper(
        title=_title_text(title, joiner) if title else "",
        authors=split_names(byline),
        affiliations=split_affiliations(addresses, byline, joiner),
        abstract=abstract,
        keywords=keywords,
    )
    return Front(paper, pages[0] if pages else 0, [*title, *byline, *addresses, *abstract_lines, *keyword_lines])
