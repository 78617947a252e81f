"""Whether a region goes on with an earlier one: the network's odds, within what a reader would accept."""

from edgelayout.results import RUNNING_LABELS, Region
from edgelayout.structure.lists import split_marker
from edgelayout.structure.prose import ends_sentence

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
