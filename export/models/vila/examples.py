"""Turn a word set into a file of examples, so that training needs neither the PDFs nor the time to read them."""

import argparse
import io
import json
import lzma
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.boxes import intersections
from edgelayout.models import load_model
from edgelayout.models.base import ParsedPage
from edgelayout.models.vila.words import BLOCK, BLOCK_FIELDS, LINE, PageWords, page_words
from export.data.pageset import LabelledPage, read_pages
from export.models.vila.roles import NO_ROLE, ROLES
from export.pages import parse_pages

# Boxes are stored in these parts of a point, which still tell one size of type from the next.
STEPS_PER_POINT = 8
# Of a font's size. It stands in for the size where a source gives only boxes.
LINE_HEIGHT_EM = 1.1
# Line heights. More white than this between two lines parts two blocks.
MAX_LEADING = 0.6


class Example(NamedTuple):
    words: PageWords
    roles: NDArray[np.uint8]  # an index in ROLES for each word, or NO_ROLE
    document: str
    coarse: bool


def most_covering(boxes: NDArray[Any], others: NDArray[Any]) -> NDArray[np.intp]:
    """For each box, the index of the other box that covers most of it, or -1 if none touches it."""
    if not len(others):
        return np.full(len(boxes), -1)
    areas = intersections(boxes.astype(np.float32), others.astype(np.float32))
    return np.where(areas.any(axis=1), areas.argmax(axis=1), -1)


def labelled_boxes(page: LabelledPage) -> NDArray[np.float32]:
    return np.array([word[1:5] for word in page["words"]], np.float32).reshape(-1, 4)


def labelled_roles(page: LabelledPage) -> NDArray[np.uint8]:
    if unknown := {word[5] for word in page["words"]}.difference(ROLES, [None]):
        raise ValueError(f"Page {page['id']} has the role {unknown.pop()!r}, which is not one of {', '.join(ROLES)}.")
    return np.array([NO_ROLE if word[5] is None else ROLES.index(word[5]) for word in page["words"]], np.uint8)


def make_examples(folder: Path, pages: Iterable[LabelledPage]) -> Iterator[Example]:
    """The SDK's own words take the roles of the labelled words that cover them. A page with no PDF keeps its words."""
    for has_pdf, alike in groupby(pages, lambda page: "pdf" in page):
        group = list(alike)
        examples = starmap(_from_pdf, parse_pages(folder, group)) if has_pdf else map(_from_labels, group)
        yield from (example for example in examples if (example.roles != NO_ROLE).any())


def _from_pdf(page: LabelledPage, parsed: ParsedPage) -> Example:
    finder = load_model("glam").finder
    [found] = finder.find([parsed])
    covering = most_covering(found.words.box, labelled_boxes(page))
    roles = np.append(labelled_roles(page), np.uint8(NO_ROLE))[covering]
    return Example(page_words(parsed, found), roles, page["document"], page.get("coarse", False))


def _from_labels(page: LabelledPage) -> Example:
    boxes = labelled_boxes(page)
    breaks = np.zeros(len(boxes), np.uint8)
    # Where the source has no groups either, they show in the step from one word to the next.
    before, after = boxes[:-1].T, boxes[1:].T
    white = np.maximum(after[1] - before[3], before[1] - after[3]) / np.maximum(after[3] - after[1], 1)
    starts_line = (white >= 0) | (after[2] < before[0])
    breaks[1:][np.diff(page["lines"]) != 0 if "lines" in page else starts_line] = LINE
    breaks[1:][np.diff(page["blocks"]) != 0 if "blocks" in page else white > MAX_LEADING] = BLOCK
    breaks[:1] = BLOCK
    starts = np.flatnonzero(breaks == BLOCK)
    blocks = np.zeros(len(starts), BLOCK_FIELDS)
    heights = np.add.reduceat(boxes[:, 3] - boxes[:, 1], starts) / np.diff(starts, append=len(boxes))
    blocks["size"] = heights / LINE_HEIGHT_EM
    texts = ["".join(word[0].split()) for word in page["words"]]
    words = PageWords(
        texts, boxes, np.zeros_like(breaks), breaks, blocks, page["width"], page["height"], page["page"] == 0
    )
    return Example(words, labelled_roles(page), page["document"], page.get("coarse", False))


def read_examples(path: Path, coarse: bool = False) -> list[Example]:
    """From a word set's folder, or from a file that `write_examples` made. `coarse` marks all pages as such."""
    examples = make_examples(path, read_pages(path)) if path.is_dir() else _unpack(path)
    return [example._replace(coarse=coarse or example.coarse) for example in examples]


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    pages = [example.words for example in examples]
    x0, y0, x1, y1 = (np.concatenate([page.boxes for page in pages]) * STEPS_PER_POINT).round().astype(np.int32).T
    # Gaps, widths and steps from word to word compress far better than places do.
    steps = np.stack([x0 - np.append(0, x1[:-1]), x1 - x0, np.diff(y0, prepend=0), np.diff(y1 - y0, prepend=0)])
    steps = np.where(steps < 0, -2 * steps - 1, 2 * steps).astype("<u4")
    index = [
        (len(e.roles), len(e.words.blocks), e.words.width, e.words.height, e.words.is_first, e.document, e.coarse)
        for e in examples
    ]
    texts = " ".join(text for page in pages for text in page.texts).encode(errors="replace")
    packed = io.BytesIO()
    np.savez(
        packed,
        index=np.frombuffer(json.dumps(index).encode(), np.uint8),
        texts=np.frombuffer(texts, np.uint8),
        steps=steps[..., None].view(np.uint8).transpose(0, 2, 1).copy(),
        styles=np.concatenate([page.styles for page in pages]),
        breaks=np.concatenate([page.breaks for page in pages]),
        blocks=np.concatenate([page.blocks for page in pages]),
        roles=np.concatenate([example.roles for example in examples]),
    )
    path.write_bytes(lzma.compress(packed.getvalue(), preset=4))


def _unpack(path: Path) -> Iterator[Example]:
    arrays = dict(np.load(io.BytesIO(lzma.decompress(path.read_bytes()))))
    texts = arrays["texts"].tobytes().decode().split(" ")
    steps = arrays["steps"].transpose(0, 2, 1).copy().view("<u4")[..., 0].astype(np.int64)
    gaps, widths, downs, growths = np.where(steps % 2, -(steps + 1) // 2, steps // 2)
    x1, y0 = (gaps + widths).cumsum(), downs.cumsum()
    boxes = (np.column_stack([x1 - widths, y0, x1, y0 + growths.cumsum()]) / STEPS_PER_POINT).astype(np.float32)
    words = blocks = slice(0, 0)
    for word_count, block_count, width, height, is_first, document, coarse in json.loads(arrays["index"].tobytes()):
        words, blocks = slice(words.stop, words.stop + word_count), slice(blocks.stop, blocks.stop + block_count)
        parts = texts[words], boxes[words], arrays["styles"][words], arrays["breaks"][words], arrays["blocks"][blocks]
        yield Example(PageWords(*parts, width, height, is_first), arrays["roles"][words], document, coarse)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="the word set")
    parser.add_argument("out", type=Path, help="file to write")
    parser.add_argument("--coarse", action="store_true", help="its roles are DocBank's, though its pages do not say so")
    options = parser.parse_args()
    write_examples(options.out, read_examples(options.words, options.coarse))


if __name__ == "__main__":
    main()
