"""A paper's parts, from the roles of its words.

A tagger sees one page at a time, and errs. So its roles are evidence here, weighed with the type, the regions and the
words that announce a part.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from edgelayout.results import Page, Paper, Place, Reference, Region
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.outline import Bookmark
from edgelayout.structure.paper.abstract import find_abstract, words_of
from edgelayout.structure.paper.affiliations import find_affiliation_lines, split_affiliations
from edgelayout.structure.paper.authors import find_byline, split_names
from edgelayout.structure.paper.bibliography import find_bibliographies
from edgelayout.structure.paper.keywords import find_keywords
from edgelayout.structure.paper.lines import Line, lines_of, role_of, share_of
from edgelayout.structure.paper.references import split_references
from edgelayout.structure.paper.sections import find_sections
from edgelayout.structure.paper.title import find_title, title_text

# A cover sheet, a title page and the page with the abstract. Counted from the title again for what follows it.
FRONT_PAGES = 3
# Enough pages to tell the body's size and language.
SAMPLE_PAGES = 8
# Lines are compared in pairs. No paper's first page has more or longer ones, but a poster or a map can.
MAX_PAGE_LINES, MAX_LINE_CHARACTERS = 400, 1000
_CONTENT_ROLES = frozenset({"title", "author", "abstract", "keywords", "affiliation"})


def _without_furniture(page: Page, furniture: frozenset[Place], is_front: bool) -> Page:
    """What stands at the edge of a first page can be its title, or its affiliations."""
    regions = (
        region
        for region in page.regions
        if (page.index, region.bbox) not in furniture or (is_front and role_of(region) in _CONTENT_ROLES)
    )
    return replace(page, regions=tuple(regions))


def _is_text(line: Line) -> bool:
    """The mark of a footnote can come as a line of its own."""
    return len(line.text) <= MAX_LINE_CHARACTERS and bool(line.text.strip("*∗⋆†‡§¶•, "))


def _lines(pages: Sequence[Page]) -> list[Line]:
    found: list[Line] = []
    for page in pages:
        lines = (line for region in page.regions for line in lines_of(page, region))
        found += (line for line in islice(lines, MAX_PAGE_LINES) if _is_text(line))
    return found


def _body_size(regions: Sequence[Region]) -> float:
    sizes = Counter[float]()
    for region in regions:
        sizes[region.font_size] += len(region.text)
    return max(sizes, key=sizes.__getitem__, default=0) or 10


def _tagged_lines(pages: Sequence[Page], role: str) -> list[Line]:
    """Some journals print keywords or affiliations at the end."""
    tagged = (tuple(region for region in page.regions if role_of(region) == role) for page in pages)
    return _lines([replace(page, regions=regions) for page, regions in zip(pages, tagged, strict=True)])[
        :MAX_PAGE_LINES
    ]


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
    sample = [region for page in pages[:SAMPLE_PAGES] for region in page.regions]
    body = [region for region in sample if role_of(region) == "paragraph"] or sample

    opening = _lines(pages[:FRONT_PAGES])
    title = find_title(opening, _body_size(body))
    start = next(at for at, page in enumerate(pages) if page.index == title[0].page) if title else 0
    front = [line for line in opening if line.page >= pages[start].index and line not in title]
    front += _lines(pages[FRONT_PAGES : start + FRONT_PAGES])
    joiner = LineJoiner([region.text for page in pages[start : start + FRONT_PAGES] for region in page.regions])
    vocabulary = set(words_of(" ".join([*(region.text for region in body), *(line.text for line in title)])))
    abstract, abstract_lines = find_abstract(front, vocabulary, joiner)
    keywords, keyword_lines = find_keywords(front, abstract_lines[-1] if abstract_lines else None, joiner)
    if not keywords:
        keywords, keyword_lines = find_keywords(_tagged_lines(pages[start + FRONT_PAGES :], "keywords"), None, joiner)
    front = [line for line in front if line not in abstract_lines]
    byline = find_byline(front, title)
    addresses = find_affiliation_lines(front + _tagged_lines(pages[start + FRONT_PAGES :], "affiliation"), byline)

    lists = find_bibliographies([_without_furniture(page, furniture, False) for page in in_order[start:]])
    # A first section that is called Summary stands in for an abstract, and is a section too.
    abstract_lines = (
        abstract_lines if share_of(abstract_lines[:1], "section") < 1 or share_of(abstract_lines, "abstract") else []
    )
    taken = _taken([*title, *byline, *addresses, *abstract_lines, *keyword_lines, *(x for b in lists for x in b.lines)])
    taken |= {id(found.heading) for found in lists}
    return Paper(
        title_text(title, joiner),
        split_names(byline),
        split_affiliations(addresses, joiner),
        abstract,
        keywords,
        find_sections(pages[start:], taken, bookmarks),
        _once([reference for found in lists for reference in split_references(found.lines)]),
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
