"""The reading order of the tags, where a reader could follow it on the page.

Slides are tagged in the order in which their boxes were made, and text boxes, pictures and notes at their anchors.
"""

from collections.abc import Sequence
from itertools import combinations, groupby

from edgelayout.regions.tags.parts import Part
from edgelayout.regions.tags.tree import UNTAGGED
from edgelayout.results import RUNNING_LABELS, Box, Label

_ANCHORED = frozenset({Label.PICTURE, Label.CAPTION, Label.FOOTNOTE, *RUNNING_LABELS})
# All pairs are compared. A page with more regions is a map or a form.
MAX_PARTS = 150


def _goes_back(first: Box, second: Box) -> bool:
    """Up within a column, or leftwards along a row."""
    if first.x0 < second.x1 and second.x0 < first.x1:
        return second.y0 + second.y1 < first.y0 + first.y1
    return second.x1 <= first.x0 and second.y0 < first.y1


def in_tagged_order(parts: Sequence[Part]) -> Sequence[Part]:
    """What has no place of its own in the tags stays behind the region that it follows."""
    runs: list[list[Part]] = [[]]
    for part in parts:
        # Line numbers are tagged among the lines that they count.
        if part.block != UNTAGGED and part.found.label not in _ANCHORED and not part.found.text.isdigit():
            runs.append([])
        runs[-1].append(part)
    start, *flow = runs
    ordered = sorted(flow, key=lambda run: run[0].block)
    if ordered == flow or len(flow) > MAX_PARTS:
        return parts
    # The notes and footers after the last region stay at the end.
    end = [part for part in flow[-1][1:] if part.found.label not in (Label.PICTURE, Label.CAPTION)]
    panels = [panel for panel, _ in groupby(run[0].found.panel for run in ordered) if panel]
    boxes = [Box(*run[0].found.box) for run in ordered]
    if len(panels) > len(set(panels)) or any(_goes_back(*pair) for pair in combinations(boxes, 2)):
        return parts
    return [*start, *(part for run in ordered for part in run if part not in end), *end]
