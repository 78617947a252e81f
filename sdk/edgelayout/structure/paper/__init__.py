"""A paper's parts, from the roles of its words.

A tagger sees one page at a time, and errs. So a second network reads the lines of the whole paper, with their roles as
evidence, and rules only cut the lines that it gives them into names, addresses, keywords and entries.
"""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace

from edgelayout.results import RUNNING_LABELS, Bookmark, Paper, Region, RegionId, Role, UprightPage
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.front import FRONT_PAGES, find_front
from edgelayout.structure.paper.lines import FLOATS, TaggedLine, lines_of, role_of
from edgelayout.structure.paper.network import predict
from edgelayout.structure.paper.references import reference_lines, split_references, with_loose_markers
from edgelayout.structure.paper.sections import find_sections

# No paper has longer lines, but a poster or a map can.
MAX_LINE_CHARACTERS = 1000
_FRONT_ROLES = frozenset({Role.TITLE, Role.AUTHOR, Role.AFFILIATION, Role.ABSTRACT, Role.KEYWORDS})


def kept_pages(pages: Sequence[UprightPage], left_out: Set[RegionId]) -> list[UprightPage]:
    """In order, and without what is left out. What is at the edge of a first page can be its title or an address."""

    def is_kept(region: Region, is_front: bool) -> bool:
        return region.id not in left_out or (is_front and role_of(region) in _FRONT_ROLES)

    in_order = sorted({page.index: page for page in pages if page.regions}.values(), key=lambda page: page.index)
    return [
        replace(page, regions=tuple(region for region in page.regions if is_kept(region, at < FRONT_PAGES)))
        for at, page in enumerate(in_order)
    ]


def _is_read(region: Region) -> bool:
    """Floats and running lines would only part the lines that belong together."""
    if region.label in FLOATS:
        return role_of(region) in (*_FRONT_ROLES, Role.REFERENCE)
    return region.label not in RUNNING_LABELS or role_of(region) in _FRONT_ROLES


def lines_to_read(pages: Sequence[UprightPage]) -> list[TaggedLine]:
    """The mark of a footnote can come as a line of its own, and is passed over."""
    found = []
    for page in pages:
        regions = (region for region in page.regions if _is_read(region))
        lines = (line for region in regions for line in lines_of(page, region))
        found += with_loose_markers(
            [x for x in lines if len(x.text) <= MAX_LINE_CHARACTERS and x.text.strip("*∗⋆†‡§¶•, ")]
        )
    return found


def _taken(lines: Sequence[TaggedLine]) -> set[RegionId]:
    """The regions of which these lines are the greater part."""
    words = Counter[RegionId]()
    for line in set(lines):
        words[line.region.id] += len(line.roles)
    return {line.region.id for line in lines if 2 * words[line.region.id] >= len(line.region.words)}


def find_paper(pages: Sequence[UprightPage], left_out: Set[RegionId], bookmarks: Sequence[Bookmark]) -> Paper:
    pages = kept_pages(pages, left_out)
    predictions = predict(lines_to_read(pages))
    paper, start, front = find_front(predictions)
    entries = reference_lines(predictions, start)
    headings = [line for line in predictions if labels.label_end(labels.REFERENCES, line) == len(line.text)]
    own_pages = [page for page in pages if page.index >= start]
    return paper._replace(
        sections=find_sections(own_pages, _taken([*front, *headings, *entries]), bookmarks),
        references=split_references(entries, predictions),
    )
