"""Whether a region goes on with an earlier one: the network's odds, within what a reader would accept."""

from collections.abc import Iterator, Sequence

from edgelayout.regions.markers import split_marker
from edgelayout.regions.prose import ends_sentence
from edgelayout.results import RUNNING_LABELS, Label, Region

# A shorter text without a full stop is a label, a name or a value.
LEAST_PROSE_CHARACTERS = 50
# The page model has parted two regions that stand one under the other, so it takes these log odds to join them.
LEAST_ODDS_BELOW = 2
# After an unfinished paragraph and a break, a small letter always goes on, and a capital against these log odds.
UNFINISHED_ODDS = 2


def is_unfinished(region: Region) -> bool:
    text = region.text
    return len(text) >= LEAST_PROSE_CHARACTERS and not ends_sentence(text) and not text.endswith((":", ";"))


def continues(last: Region, region: Region, odds: float) -> bool:
    """Where a break falls between two sentences, nothing shows that the paragraph goes on, and there are two."""
    is_small = region.text[:1].islower()
    if not is_small and (odds < -UNFINISHED_ODDS or region.label in RUNNING_LABELS or ends_sentence(last.text)):
        return False
    if region.id == (last.id.page, last.id.number + 1) and region.bbox.y0 > last.bbox.y1 - last.font_size:
        return odds > (0 if is_small else LEAST_ODDS_BELOW)
    if odds > 0:
        return 2 * len(last.text) >= LEAST_PROSE_CHARACTERS
    return bool(last.words.line_starts) and is_unfinished(last) and not split_marker(region.text)[0]


def find_continued(regions: Sequence[Region], earlier: Sequence[int], odds: Sequence[float]) -> Iterator[int | None]:
    """For each region, the position of the one that it continues. The network's odds are for that in `earlier`.

    Within a page, good tags know better. Across pages they do not, since Word ends each paragraph with its page.
    """
    elements: dict[tuple[int, int], int] = {}
    for at, (region, row, chance) in enumerate(zip(regions, earlier, odds, strict=True)):
        last, tag, part = regions[row], region.tag, None
        if tag:
            part = elements.get((region.id.page, tag.element))
            elements[region.id.page, tag.element] = at
        is_apart = last.id.page == region.id.page and (last.panel != region.panel or (tag and last.tag))
        if region.corrected and region.label != Label.TEXT:
            yield None
        elif part is not None or row == at or is_apart:
            yield part
        else:
            yield row if continues(last, region, chance) else None
