"""What the page shows of a word besides its text and box. A model is trained with any of three families of hints."""

import numpy as np
from numpy.typing import NDArray

from edgelayout.models.vila.lexicon import PADDING, SHAPE_BITS
from edgelayout.models.vila.words import BLOCK, LABELS, LINE, SEGMENT, PageWords

STYLE_BITS = 7  # of `PageWords.styles`
# The columns. Those of a word tell nothing of its groups, and those of a line nothing of GLAM's regions.
WORD_HINTS = slice(0, SHAPE_BITS + STYLE_BITS + 2)  # the last two: its height, and whether the page is a first
LINE_HINTS = slice(WORD_HINTS.stop, WORD_HINTS.stop + 16)
REGION_HINTS = slice(LINE_HINTS.stop, LINE_HINTS.stop + len(LABELS) + 16)
FAMILIES = {"word": WORD_HINTS, "line": LINE_HINTS, "region": REGION_HINTS}
HINTS = REGION_HINTS.stop
# The columns that training varies.
STYLE_HINTS = slice(SHAPE_BITS, SHAPE_BITS + STYLE_BITS)
FIRST_PAGE_HINT = WORD_HINTS.stop - 1
LABEL_HINTS = slice(REGION_HINTS.start, REGION_HINTS.start + len(LABELS))
SCORE_HINT = LABEL_HINTS.stop

# The columns of a word's context: the number of its block, its place there, and the first piece of three blocks.
BLOCK_NUMBER, PLACE, LEADS, CONTEXT = 0, 1, slice(2, 5), 5
# Blocks are numbered round, since a window seldom has more. Later places in a block count as the last.
BLOCK_NUMBERS, PLACES = 64, 8

# Points. It keeps the ratios of sizes finite.
LEAST_SIZE = 0.5

Floats = NDArray[np.float32]


def group_boxes(boxes: Floats, starts: NDArray[np.intp]) -> Floats:
    return np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])


def word_hints(page: PageWords, shapes: NDArray[np.int32]) -> Floats:
    """A row for each word, of a page that has some."""
    lines, blocks = page.starts(LINE), page.starts(BLOCK)
    line_of, block_of = (page.breaks >= LINE).cumsum() - 1, (page.breaks >= BLOCK).cumsum() - 1
    line_boxes, block_boxes = group_boxes(page.boxes, lines), group_boxes(page.boxes, blocks)
    heights = np.maximum(page.boxes[:, 3] - page.boxes[:, 1], LEAST_SIZE)
    em = _middle(heights)
    bits = shapes | page.styles.astype(np.int32) << SHAPE_BITS
    line_block = block_of[lines]
    inset = _squashed((line_boxes - block_boxes[line_block]) / em)
    return np.column_stack(
        [
            bits[:, None] >> np.arange(SHAPE_BITS + STYLE_BITS, dtype=np.int32) & 1,
            _ratio(heights, em),
            np.full(len(heights), page.is_first),
            page.breaks >= LINE,
            np.append(page.breaks[1:] >= LINE, True),
            page.breaks == SEGMENT,
            _line_hints(line_boxes, np.bincount(line_of), em)[line_of],
            np.hstack([_block_hints(page, block_boxes, block_of, np.bincount(line_block), em)[line_block], inset])[
                line_of
            ],
        ]
    ).astype(np.float32)


def word_context(page: PageWords, pieces: NDArray[np.int32]) -> NDArray[np.int32]:
    """A block's first word, such as "Figure" or "Abstract", often tells its role or that of the block beside it."""
    starts, block_of = page.starts(BLOCK), (page.breaks >= BLOCK).cumsum() - 1
    leads = np.concatenate([[PADDING], pieces[starts, 0], [PADDING]])
    places = np.minimum(np.arange(len(pieces)) - starts[block_of], PLACES - 1)
    return np.column_stack([block_of % BLOCK_NUMBERS, places, leads[block_of[:, None] + (0, 1, 2)]]).astype(np.int32)


def _line_hints(boxes: Floats, words: NDArray[np.intp], em: float) -> Floats:
    x0, y0, x1, y1 = boxes.T
    left, top, right, bottom = x0.min(), y0.min(), x1.max(), y1.max()
    # From each line to the next: of the left ends, of the right ends, and the white between.
    steps = np.zeros((len(boxes) + 1, 3), np.float32)
    steps[1:-1] = np.column_stack([x0[1:] - x0[:-1], x1[1:] - x1[:-1], y0[1:] - y1[:-1]])
    margins = np.column_stack([x0 - left, right - x1, y0 - top, bottom - y1, (x0 + x1 - left - right) / 2])
    distances = _squashed(np.hstack([steps[:-1], steps[1:], margins]) / em)
    return np.column_stack([distances, (x1 - x0) / max(right - left, em), np.log(words) / 2])


def _block_hints(
    page: PageWords, boxes: Floats, block_of: NDArray[np.intp], lines: NDArray[np.intp], em: float
) -> Floats:
    blocks, sizes = page.blocks, np.maximum(page.blocks["size"], LEAST_SIZE)
    upright = ~blocks["sideways"]
    gaps = np.zeros(len(boxes) + 1, np.float32)
    gaps[1:-1] = _squashed((boxes[1:, 1] - boxes[:-1, 3]) / em)
    return np.column_stack(
        [
            blocks["label"][:, None] == np.arange(len(LABELS)),
            blocks["score"],
            blocks["body_font"],
            blocks["sideways"],
            _ratio(sizes, _middle(sizes[block_of])),
            _ratio(sizes, sizes.max(where=upright, initial=LEAST_SIZE)),
            _ratio(sizes, 10),
            np.log(lines) / 2,
            np.log(np.bincount(block_of)) / 3,
            (boxes[:, 2] - boxes[:, 0]) / page.width,
            gaps[:-1],
            gaps[1:],
            np.log1p(np.arange(len(boxes))) / 2,
        ]
    )


def _middle(values: Floats) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _ratio(sizes: Floats, unit: float) -> Floats:
    """Steep near one, since footnotes and abstracts are only a tenth smaller than the body."""
    return _squashed(5 * np.log(sizes / unit)) * 1.5


def _squashed(ems: Floats) -> Floats:
    """Tells an indent from none as well as one column from the next."""
    squashed: Floats = np.arcsinh(np.float32(2) * ems) / 3
    return squashed
