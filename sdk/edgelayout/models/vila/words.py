"""A page's words in reading order, as flat arrays."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import turned
from edgelayout.models.base import Finder, ParsedPage, displayed_boxes, split_words
from edgelayout.results import Label
from edgelayout.results.text import BOX, FIRST_LINK, SUPERSCRIPT

# What comes before a word. Each implies those before it.
SPACE, SEGMENT, LINE, BLOCK = range(4)
GROUPS = {"lines": LINE, "blocks": BLOCK}
# Beside the five styles of `results.text`, which a word has if any of its characters has.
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


def page_words(page: ParsedPage, found: "Sequence[_core.RawRegion]", finder: Finder) -> PageWords:
    regions = [region for region in found if region[4]]
    # With a separator before every word, the first too.
    text = "".join(f"\n{region[3]}" for region in regions)
    codes, styles = _codes(text), _codes("".join(f"\0{region[5]}" for region in regions))
    before = np.flatnonzero((codes == ord(" ")) | (codes == ord("\t")) | (codes == ord("\n")))
    breaks = np.where(codes[before] == ord("\n"), LINE, codes[before] == ord("\t")).astype(np.uint8)
    counts = np.array([len(region[4]) // BOX.size for region in regions], int)
    breaks[counts.cumsum() - counts] = BLOCK

    any_style = np.bitwise_or.reduceat(styles, before + 1)
    starts_raised = (styles[before + 1] & SUPERSCRIPT) > 0
    word_styles = any_style % FIRST_LINK + STARTS_RAISED * starts_raised + LINKED * (any_style >= FIRST_LINK)

    fonts: Counter[int] = Counter()
    for region in regions:
        fonts[region[9]] += len(region[3])
    body_font, upright = max(fonts, key=fonts.__getitem__, default=0), _upright_angle(page.layout)
    blocks = [
        (_label_index(finder.label(label)), score, size, font == body_font, angle != upright)
        for label, score, _, _, _, _, size, angle, _, font, _ in regions
    ]
    width, height = page.content.width, page.content.height
    return PageWords(
        split_words(text)[1:],
        turned(displayed_boxes(regions), page.layout.turn),
        word_styles.astype(np.uint8),
        breaks,
        np.array(blocks, BLOCK_FIELDS),
        *((height, width) if upright % 180 else (width, height)),
        page.number == 0,
    )


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _label_index(label: str) -> int:
    return LABELS.index(Label(label)) if label in LABELS else 0


def _upright_angle(layout: _core.Layout) -> int:
    a, _, c, *_ = layout.turn
    return (0 if a > 0 else 180) if a else 90 if c > 0 else 270
