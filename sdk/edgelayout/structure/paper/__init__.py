"""A paper's parts, from the roles of its words.

A tagger sees one page at a time, and errs. So its roles are evidence here, weighed with the type, the regions and the
words that announce a part.
"""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace

from edgelayout.results import RUNNING_LABELS, Bookmark, Paper, Reference, RegionId, Role, UprightPage
from edgelayout.structure.paper.bibliography import find_bibliographies
from edgelayout.structure.paper.front import FRONT_PAGES, find_front
from edgelayout.structure.paper.lines import TaggedLine, role_of
from edgelayout.structure.paper.references import split_references
from edgelayout.structure.paper.sections import find_sections

_CONTENT_ROLES = frozenset({Role.TITLE, Role.AUTHOR, Role.ABSTRACT, Role.KEYWORDS, Role.AFFILIATION})


def _without(page: UprightPage, left_out: Set[RegionId], is_front: bool = False) -> UprightPage:
    """What stands at the edge of a first page can be its title, or its affiliations."""
    kept = (r for r in page.regions if r.id not in left_out or (is_front and role_of(r) in _CONTENT_ROLES))
    return replace(page, regions=tuple(kept))


def _taken(lines: Sequence[TaggedLine]) -> set[RegionId]:
    """The regions of which these lines are the greater part."""
    words = Counter[RegionId]()
    for line in lines:
        words[line.region.id] += len(line.roles)
    return {line.region.id for line in lines if 2 * words[line.region.id] >= len(line.region.words)}


def _once(references: Sequence[Reference]) -> tuple[Reference, ...]:
    """A supplement can print the whole list again."""
    firsts: dict[object, Reference] = {}
    for at, reference in enumerate(references):
        firsts.setdefault((reference.marker, reference.text) if reference.marker else at, reference)
    return tuple(firsts.values())


def find_paper(pages: Sequence[UprightPage], left_out: Set[RegionId], bookmarks: Sequence[Bookmark]) -> Paper:
    in_order = sorted({page.index: page for page in pages if page.regions}.values(), key=lambda page: page.index)
    pages = [_without(page, left_out, is_front=at < FRONT_PAGES) for at, page in enumerate(in_order)]
    front = find_front(pages)
    # A header that was kept for want of evidence is still no part of a reference.
    running = left_out | {region.id for page in in_order for region in page.regions if region.label in RUNNING_LABELS}
    lists = find_bibliographies([_without(page, running) for page in in_order[front.start :]])
    taken = _taken([*front.lines, *(line for found in lists for line in found.lines)])
    taken |= {found.heading.id for found in lists if found.heading}
    return front.paper._replace(
        sections=find_sections(pages[front.start :], taken, bookmarks),
        references=_once([reference for found in lists for reference in split_references(found.lines)]),
    )
