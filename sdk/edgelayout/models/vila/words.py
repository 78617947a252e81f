"""A page's words in reading order, as flat arrays."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import turned
from edgelayout.models.base import ParsedPage
from edgelayout.models.found import FoundPage
from edgelayout.results import Label
from edgelayout.results.styles import BOLD, CODE, FIRST_LINK, ITALIC, SUBSCRIPT, SUPERSCRIPT

# What comes before a word. Each implies those before it.
SPACE, SEGMENT, LINE, BLOCK = range(4)
GROUPS = {"lines": LINE, "blocks": BLOCK}
# A word has these styles if any of its characters has, and two more bits beside them.
STYLES = BOLD | ITALIC | CODE | SUPERSCRIPT | SUBSCRIPT
STARTS_RAISED, LINKED = 32, 64
# None is for a block that GLAM did not find, such as one of a published data set.
LABELS = (None, *Label)
BLOCK_FIELDS = np.dtype([("label", "u1"), ("score", "f4"), ("size", "f4"), ("body_font", "?"), ("sideways", "?")])


class PageWords(NamedTuple):
    texts: list[str]
    boxes: NDArray[np.float32]  # in points, on the page turned so that most text runs left to right
    styles: NDArray[np.uint8]
    breaks: NDArray[np.uint8]
    blocks: NDArray[np.void]  # BLOCK_FIELDS, for each region that has words
    width: float
    height: float
    is_first: bool

    def starts(self, level: int) -> NDArray[np.intp]:
        """The first word of each line, or of each block."""
        return np.flatnonzero(self.breaks >= level)


def page_words(page: ParsedPage, found: FoundPage) -> PageWords:
    words, regions = found.words, [region for region in found.regions if region.text]
    breaks = sum(np.diff(ids, prepend=-1) > 0 for ids in (words.segment, words.line, words.region))
    starts_raised, is_linked = words.first_style & SUPERSCRIPT > 0, words.style >= FIRST_LINK

    fonts: Counter[int] = Counter()
    for region in regions:
        fonts[region.font] += len(region.text)
    body_font, upright = max(fonts, key=fonts.__getitem__, default=0), _upright_angle(page.layout)
    blocks = [(_label_index(r.label), r.score, r.size, r.font == body_font, r.angle != upright) for r in regions]
    width, height = page.content.width, page.content.height
    return PageWords(
        texts=found.word_texts(),
        boxes=turned(words.box, page.layout.turn),
        styles=((words.style & STYLES) + STARTS_RAISED * starts_raised + LINKED * is_linked).astype(np.uint8),
        breaks=np.asarray(breaks, np.uint8),
        blocks=np.array(blocks, BLOCK_FIELDS),
        width=height if upright % 180 else width,
        height=width if upright % 180 else height,
        is_first=page.number == 0,
    )


def _label_index(label: str) -> int:
    return LABELS.index(Label(label)) if label in LABELS else 0


def _upright_angle(layout: _core.Layout) -> int:
    a, _, c, *_ = layout.turn
    return (0 if a > 0 else 180) if a else 90 if c > 0 else 270
