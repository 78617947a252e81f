"""A paper's parts, from the roles of its words.

A tagger sees one page at a time, and errs. So its roles are evidence here, weighed with the type, the regions and the
words that announce a part.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from edgelayout.results import Page, Paper, Place, Reference
from edgelayout.results.page import FURNITURE
from edgelayout.structure.outline import Bookmark
from edgelayout.structure.paper.bibliography import find_bibliographies
from edgelayout.structure.paper.front import FRONT_PAGES, find_front
from edgelayout.structure.paper.lines import Line, role_of
from edgelayout.structure.paper.references import split_references
from edgelayout.structure.paper.sections import find_sections

_CONTENT_ROLES = frozenset({"title", "author", "abstract", "keywords", "affiliation"})


def _without_furniture(page: Page, furniture: frozenset[Place], is_front: bool) -> Page:
    """What stands at the edge of a first page can be its title, or its affiliations."""
    regions = (
        region
        for region in page.regions
        if (page.index, region.bbox) not in furniture or (is_front and role_of(region) in _CONTENT_ROLES)
    )
    return replace(page, regions=tuple(regions))


def _taken(lines: Sequence[Line]) -> set[int]:
    """The regions of which these lines are the greater part."""
    words = Counter[int]()
    for line in lines:
        words[id(line.region)] += len(line.roles)
    return {id(line.region) for line in lines if 2 * words[id(line.region)] >= len(line.region.words)}


def _once(references: Sequence[Reference]) -> tuple[Reference, ...]:
    """A supplement can print the whole list again."""
    firsts: dict[object, Reference] = {}
    for at, reference in enumerate(references):
        firsts.setdefault((reference.marker, reference.text) if reference.marker else at, reference)
    return tuple(firsts.values())


def find_paper(pages: Sequence[Page], furniture: frozenset[Place], bookmarks: Sequence[Bookmark]) -> Paper:
    if any(page.angle for page in pages):
        return _of_turned_scans(pages, furniture, bookmarks)
    in_order = sorted({page.index: page for page in pages if page.regions}.values(), key=lambda page: page.index)
    pages = [_without_furniture(page, furniture, at < FRONT_PAGES) for at, page in enumerate(in_order)]
    front = find_front(pages)
    # A header that was kept for want of evidence is still no part of a reference.
    labelled = {Place(page.index, r.bbox) for page in in_order for r in page.regions if r.label in FURNITURE}
    lists = find_bibliographies(
        [_without_furniture(page, furniture | labelled, False) for page in in_order[front.start :]]
    )
    taken = _taken([*front.lines, *(line for found in lists for line in found.lines)])
    return front.paper._replace(
        sections=find_sections(pages[front.start :], taken | {id(found.heading) for found in lists}, bookmarks),
        references=_once([reference for found in lists for reference in split_references(found.lines)]),
    )


def _of_turned_scans(pages: Sequence[Page], furniture: frozenset[Place], bookmarks: Sequence[Bookmark]) -> Paper:
    """Lines and indents are told with the print level. The places are then those of whole regions, as displayed."""
    from edgelayout.scans.turning import Straightened

    level = Straightened(pages)
    paper = find_paper(level.pages, level.places(furniture), bookmarks)
    pairs = {page.index: (page, upright) for page, upright in zip(pages, level.pages, strict=True)}

    def displayed(places: Sequence[Place]) -> tuple[Place, ...]:
        found = []
        for index, (x0, y0, x1, y1) in places:
            page, upright = pairs[index]
            if region := upright.region_at((x0 + x1) / 2, (y0 + y1) / 2):
                found.append(Place(index, page.regions[upright.regions.index(region)].bbox))
        return tuple(found)

    return paper._replace(
        sections=tuple(section._replace(places=displayed(section.places)) for section in paper.sections),
        references=tuple(entry._replace(places=displayed(entry.places)) for entry in paper.references),
    )
