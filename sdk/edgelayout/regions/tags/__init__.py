"""A tagged page's regions: those of the page model, put right where the file's tags know better.

Tags are evidence. They count only on a page where they pass `_are_good`, and each change must also fit the print.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from edgelayout import _core
from edgelayout.models.found import FoundPage
from edgelayout.regions import make_regions
from edgelayout.regions.tags import paragraphs
from edgelayout.regions.tags.order import in_tagged_order
from edgelayout.regions.tags.parts import Part, to_found
from edgelayout.regions.tags.pictures import describe_pictures
from edgelayout.regions.tags.tables import find_cells, with_tables
from edgelayout.regions.tags.tree import UNTAGGED, Role, TaggedPage
from edgelayout.results import RUNNING_LABELS, Label, Region, Table
from edgelayout.results.region import Tag

# Tags that miss more of the body's words were made for an earlier state of the page, or by a program that guessed.
LEAST_TAGGED_SHARE = 0.8


def _are_good(page: TaggedPage, parts: Sequence[Part]) -> bool:
    body = [part for part in parts if part.found.label in paragraphs.TEXTS and not part.found.artifact]
    tagged = (part for part in body if part.block != UNTAGGED and page.blocks[part.block].role != Role.FIGURE)
    return sum(len(part.words) for part in tagged) >= LEAST_TAGGED_SHARE * sum(len(part.words) for part in body)


def _corrected(page: TaggedPage, parts: Sequence[Part]) -> Sequence[Part]:
    parts = with_tables(page, parts) if page.cells else parts
    tabbed = paragraphs.find_tabbed(page, parts)
    parts = [piece for part in parts for piece in ([part] if part in tabbed else paragraphs.split(page, part))]
    parts = paragraphs.merge(page, parts if tabbed else in_tagged_order(parts), tabbed)
    longest = max(parts, key=lambda part: len(part.words) * (part.found.label in paragraphs.TEXTS))
    for part in parts:
        paragraphs.relabel(page, part, longest.found.size)
    return parts


def _tag(page: TaggedPage, part: Part, element: int) -> Tag | None:
    if part.block == UNTAGGED or part.found.label not in (*paragraphs.TEXTS, *RUNNING_LABELS):
        return None
    block = page.blocks[part.block]
    # It may be the rest of a sentence that its author broke with Enter, so the structure network judges it.
    if block.role == Role.PARAGRAPH and not part.continues and part.words and page.texts[part.words[0]][0].islower():
        return None
    return Tag(paragraphs.LABELS.get(block.role, Label.TEXT), block.level, element)


def tagged_regions(index: int, found: FoundPage, content: _core.Content, roles: Sequence[str]) -> tuple[Region, ...]:
    """As `make_regions`, for content that has tags."""
    page = TaggedPage(found, content)
    parts: Sequence[Part] = [Part.of(page, region) for region in found.regions]
    if is_good := bool(parts) and _are_good(page, parts):
        parts = _corrected(page, parts)
    describe_pictures(page, parts)
    found, roles = to_found(page, parts, roles)
    regions, elements = [], dict[Part, int]()
    for part, region in zip(parts, make_regions(index, found, content.links, roles), strict=True):
        elements[part] = elements[part.continues] if part.continues else len(elements)
        table = (
            Table(partial(find_cells, page, part.table, region.table, region.styles, index))
            if part.table
            else region.table
        )
        tag = _tag(page, part, elements[part]) if is_good else None
        regions.append(replace(region, table=table, tag=tag, alt_text=part.alt_text))
    return tuple(regions)
