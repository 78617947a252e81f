"""The regions that may be running lines, as csrc/running/ finds and measures them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.results import HEADINGS, RUNNING_LABELS, Artifact, Label, UprightPage

# Type of this size, in points, stands in for the body's on a page that has none.
USUAL_SIZE = _core.USUAL_SIZE
# Type is smaller than the body's below this ratio.
SMALL_RATIO = 0.95
# Type is as large as a heading's above this ratio to the body's.
LARGE_RATIO = 1.27

# In the order of `Kind` in csrc/running/lines.h. Any other label is text.
_GROUPS = RUNNING_LABELS, HEADINGS, [Label.FOOTNOTE], [Label.LIST_ITEM], [Label.CAPTION], [Label.TABLE], [Label.PICTURE]
_KINDS: dict[str, int] = {label: kind for kind, labels in enumerate(_GROUPS, 1) for label in labels}


class MarginLine(NamedTuple):
    page: int  # its position among the pages that were given
    region: int  # and among that page's regions
    depth: float  # from the page's edge to its middle, as a part of the page
    is_outside: bool  # of the text block
    is_low: bool  # it belongs to the foot of the page
    least_size: float  # the body's type on its page and on most pages nearby: the smaller, and the larger
    most_size: float
    is_imprint: bool  # it reads like what publishers and archives print around a page
    copies: int  # how many pages nearby have it in the same place
    renumbered_copies: int  # how many have it anywhere, with a number that counts the pages
    has_earlier_copy: bool
    recurs: bool  # in any place, or by a number that counts the pages
    counting: int  # how many have a line in its type whose number is as far from its own as the page is
    twins: int  # how many have any running line in its place and type
    nearby_pages: int


def find_margin_lines(pages: Sequence[UprightPage]) -> tuple[list[MarginLine], NDArray[np.float32]]:
    """With a row of the network's features for each. The pages are in rising order."""
    kind_of, tagged = _KINDS.get, Artifact.TAGGED
    rows = [
        (page.index, page.width, page.height, [
            (kind_of(r.label, 0), r.score, r.font_size, r.bbox, r.text, len(r.words.line_starts),
             r.font, ord(r.styles.codes[:1] or "\0"), r.artifact is tagged)
            for r in page.regions
        ])
        for page in pages
    ]  # fmt: skip
    lines, features = _core.margin_lines(rows)
    return [tuple.__new__(MarginLine, line) for line in lines], features
