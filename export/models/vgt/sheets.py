"""A labelled page as VGT trains on it, computed with the SDK's own code."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.boxes import areas, intersections
from edgelayout.models.base import ParsedPage
from edgelayout.models.vgt.inputs import Frame, Splitter
from export.data.pageset import LabelledPage
from export.metrics import boxes_of
from export.models.vgt.checkpoint import TOKENIZER
from export.models.vgt.damage import SCAN_PIXELS, damage
from export.pages import parse_pages

# A smaller picture, in parts of the page, is an icon, which would be a blur in the place of a figure.
LEAST_LENT_AREA = 0.002


class Sheet(NamedTuple):
    """Boxes are in parts of the upright page."""

    page: LabelledPage
    image: NDArray[np.uint8]
    ids: NDArray[np.int32]  # of the sub-words
    boxes: NDArray[np.float32]
    segments: NDArray[np.intp]  # the segment of each sub-word
    regions: NDArray[np.float32]

    def pictures(self) -> Iterator[NDArray[np.float32]]:
        labels = (region["label"] for region in self.page["regions"])
        return (box for box, label in zip(self.regions, labels, strict=True) if label == "picture")

    def window(self, box: NDArray[np.float32]) -> NDArray[np.uint8]:
        x0, y0, x1, y1 = (box * np.tile(self.image.shape[::-1], 2)).round().astype(int)
        return self.image[y0:y1, x0:x1]

    def within(self, box: NDArray[np.float32]) -> NDArray[np.bool_]:
        return np.asarray(intersections(self.boxes, box[None])[:, 0] > 0.5 * areas(self.boxes))


class Picture(NamedTuple):
    image: NDArray[np.uint8]
    ids: NDArray[np.int32]
    boxes: NDArray[np.float32]  # in parts of the picture


def read_sheets(
    folder: Path, pages: Iterable[LabelledPage], size: Sequence[int], scanned: float = 0, seed: int = 0
) -> Iterator[Sheet]:
    """`scanned` is the chance that a page is damaged as by a scanner."""
    splitter = Splitter(TOKENIZER)
    for page in pages:
        rng = np.random.default_rng([seed, *page["id"].encode()])
        is_scan = rng.random() < scanned
        for _, parsed in parse_pages(folder, [page], int(rng.integers(*SCAN_PIXELS)) if is_scan else max(size)):
            yield _make_sheet(page, parsed, splitter, size, rng if is_scan else None)


def _make_sheet(
    page: LabelledPage, parsed: ParsedPage, splitter: Splitter, size: Sequence[int], scanner: np.random.Generator | None
) -> Sheet:
    content, layout, pixels = parsed.content, parsed.layout, np.asarray(parsed.image)
    frame = Frame.of(content, layout)
    if scanner:
        pixels = np.asarray(damage(Image.fromarray(pixels).convert("L"), scanner))
    # The labels of a page image may be in its pixels.
    scale = np.tile([content.width / page["width"], content.height / page["height"]], 2)
    words, boxes, word_segments = layout.words()
    if not words and (given := page.get("words")):
        words, word_segments = ["".join(word[0].split()) for word in given], np.arange(len(given), dtype=np.int32)
        boxes = np.array([word[1:5] for word in given]) * scale
    ids, parts, owners = splitter(words, frame.parts(boxes))
    segments = word_segments[owners].astype(np.intp)
    regions = frame.parts(boxes_of(page["regions"]) * scale).clip(0, 1)
    return Sheet(page, frame.image(pixels, size).copy(), ids, parts, segments, regions)


def cut_pictures(sheet: Sheet) -> Iterator[Picture]:
    for box in sheet.pictures():
        if areas(box[None])[0] >= LEAST_LENT_AREA and min(sheet.window(box).shape) > 4:
            inside = sheet.within(box)
            boxes = (sheet.boxes[inside] - np.tile(box[:2], 2)) / np.tile(box[2:] - box[:2], 2)
            yield Picture(sheet.window(box).copy(), sheet.ids[inside], boxes.astype(np.float32))


def swap_pictures(sheet: Sheet, pictures: Sequence[Picture], rng: np.random.Generator) -> Sheet:
    """Real pictures of about the same shape and size in the place of the page's own, with their text."""
    shapes = np.log([picture.image.shape for picture in pictures])
    for box in sheet.pictures():
        window = sheet.window(box)
        if min(window.shape) < 4:
            continue
        growth = np.log(window.shape) - shapes
        misfit = 2 * np.abs(growth[:, 0] - growth[:, 1]) + np.abs(growth.mean(1) + 0.2)
        pixels, ids, boxes = pictures[int(np.argmin(misfit + 1.5 * rng.random(len(pictures))))]
        if not len(ids) and rng.random() < 0.5:
            pixels = pixels[:, ::-1]
        window[:] = np.asarray(Image.fromarray(pixels).resize(window.shape[::-1], Image.Resampling.BICUBIC))
        kept, boxes = ~sheet.within(box), np.tile(box[:2], 2) + boxes * np.tile(box[2:] - box[:2], 2)
        sheet = sheet._replace(
            ids=np.concatenate([sheet.ids[kept], ids]),
            boxes=np.concatenate([sheet.boxes[kept], boxes]),
            segments=np.concatenate([sheet.segments[kept], np.zeros(len(ids), np.intp)]),
        )
    return sheet
