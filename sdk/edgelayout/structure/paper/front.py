"""The front matter: title, authors, affiliations, abstract and keywords."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from edgelayout.results import Paper, Role, UprightPage
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper.abstract import find_abstract, words_of
from edgelayout.structure.paper.affiliations import find_affiliation_lines, split_affiliations
from edgelayout.structure.paper.byline import find_byline
from edgelayout.structure.paper.keywords import find_keywords
from edgelayout.structure.paper.lines import TaggedLine, lines_of, main_size, role_of, share_of
from edgelayout.structure.paper.names import split_names
from edgelayout.structure.paper.title import find_title, title_text

# A cover sheet, a title page and the page with the abstract. Counted from the title again for what follows it.
FRONT_PAGES = 3
# Enough pages to tell the body's size and language.
SAMPLE_PAGES = 8
# Lines are compared in pairs. No paper's first page has more or longer ones, but a poster or a map can.
MAX_PAGE_LINES, MAX_LINE_CHARACTERS = 400, 1000


class Front(NamedTuple):
    paper: Paper  # without sections and references
    start: int  # how many pages come before the paper's own
    lines: list[TaggedLine]  # which the body has to leave out


def _is_text(line: TaggedLine) -> bool:
    """The mark of a footnote can come as a line of its own."""
    return len(line.text) <= MAX_LINE_CHARACTERS and bool(line.text.strip("*∗⋆†‡§¶•, "))


def _lines(pages: Sequence[UprightPage]) -> list[TaggedLine]:
    found: list[TaggedLine] = []
    for page in pages:
        lines = (line for region in page.regions for line in lines_of(page, region))
        found += (line for line in islice(lines, MAX_PAGE_LINES) if _is_text(line))
    return found


def _tagged_lines(pages: Sequence[UprightPage], role: str) -> list[TaggedLine]:
    """Some journals print keywords or affiliations at the end."""
    tagged = [replace(page, regions=tuple(r for r in page.regions if role_of(r) == role)) for page in pages]
    return _lines(tagged)[:MAX_PAGE_LINES]


def find_front(pages: Sequence[UprightPage]) -> Front:
    sample = [region for page in pages[:SAMPLE_PAGES] for region in page.regions]
    body = [region for region in sample if role_of(region) == Role.PARAGRAPH] or sample
    opening = _lines(pages[:FRONT_PAGES])
    title = find_title(opening, main_size(body) or 1)
    start = [page.index for page in pages].index(title[0].page) if title else 0
    end = start + FRONT_PAGES
    lines = [line for line in opening if line.page >= pages[start].index and line not in title]
    lines += _lines(pages[FRONT_PAGES:end])

    joiner = LineJoiner([region.text for page in pages[start:end] for region in page.regions])
    vocabulary = set(words_of(" ".join([*(region.text for region in body), *(line.text for line in title)])))
    abstract, abstract_lines = find_abstract(lines, vocabulary, joiner)
    keywords, keyword_lines = find_keywords(lines, abstract_lines[-1] if abstract_lines else None, joiner)
    if not keywords:
        keywords, keyword_lines = find_keywords(_tagged_lines(pages[end:], Role.KEYWORDS), None, joiner)
    lines = [line for line in lines if line not in abstract_lines]
    byline = find_byline(lines, title)
    addresses = find_affiliation_lines(lines + _tagged_lines(pages[end:], Role.AFFILIATION), byline)

    if share_of(abstract_lines[:1], Role.SECTION) and not share_of(abstract_lines, Role.ABSTRACT):
        abstract_lines = []  # a first section that is called Summary stands in for the abstract, and stays a section
    paper = Paper(
        title_text(title, joiner),
        split_names(byline),
        split_affiliations(addresses, byline, joiner),
        abstract,
        keywords,
    )
    return Front(paper, start, [*title, *byline, *addresses, *abstract_lines, *keyword_lines])
