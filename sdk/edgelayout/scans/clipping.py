"""An image of a table or a passage on an ordinary page. It is read as a scan of a page that shows nothing else."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.geometry import Box
from edgelayout.pdf import Parser
from edgelayout.results import HEADINGS, RUNNING_LABELS, Label, Page, Region
from edgelayout.scans import printed

# An image is looked at with no more pixels than this. A larger one has larger print.
MOST_PIXELS = 1.5e6
# What was read stands for the picture if the model finds pictures in no more than this share of it.
MOST_PICTURE_SHARE = 0.15
# A passage has at least this many letters and digits. With fewer, it is a name in a logo or on a badge.
LEAST_PASSAGE_LETTERS = 60

Pixels = NDArray[np.uint8]


def _paper(pixels: Pixels) -> Pixels:
    colour: Pixels = np.median(pixels[::7, ::7].reshape(-1, 3), axis=0).astype(np.uint8)
    return colour


def _overlaps(a: Sequence[float], b: Box) -> bool:
    return a[0] < b.x1 and b.x0 < a[2] and a[1] < b.y1 and b.y0 < a[3]


class Clipping:
    def __init__(self, parser: Parser, page: Page, picture: Region) -> None:
        self._parser, self._page, self._picture = parser, page, picture

    def _pixels(self, scale: float, hidden: Sequence[Region]) -> Pixels:
        """Without the words of the `hidden` regions, which the text layer has given."""
        box = self._picture.bbox
        pixels = self._parser.render(self._page.index, scale, box)
        near = (region for region in hidden if _overlaps(region.bbox, box))
        if words := [word for region in near for _, word in region.words.pairs() if _overlaps(word, box)]:
            pixels, paper = pixels.copy(), _paper(pixels)
            sides = (np.array(words) - [box.x0, box.y0] * 2) * scale + [-1, -1, 2, 2]
            for x0, y0, x1, y1 in sides.clip(min=0).astype(int).tolist():
                pixels[y0:y1, x0:x1] = paper
        return pixels

    def is_print(self) -> bool:
        box = self._picture.bbox
        scale = min(printed.SCALE, (MOST_PIXELS / (box.width * box.height)) ** 0.5)
        return printed.is_print(self._pixels(scale, self._page.regions))

    def render(self, scale: float) -> Pixels:
        """The whole page, with the picture where it stands."""
        page, box = self._page, self._picture.bbox
        own = self._pixels(scale, [region for region in page.regions if region is not self._picture])
        sheet = np.empty((round(page.height * scale), round(page.width * scale), 3), np.uint8)
        sheet[:] = _paper(own)
        area = sheet[max(round(box.y0 * scale), 0) :, max(round(box.x0 * scale), 0) :][: len(own), : own.shape[1]]
        area[:] = own[: len(area), : area.shape[1]]
        return sheet

    def content(self, whole: _core.Content) -> _core.Content:
        """The real text that belongs to the picture, such as a note typed over it."""
        glyphs = whole.glyphs
        x, y = ((glyphs["box"][begin] + glyphs["box"][end]) / 2 for begin, end in (("x0", "x1"), ("y0", "y1")))
        is_own = np.zeros(len(glyphs), bool)
        for _, (x0, y0, x1, y1) in self._picture.words.pairs():
            is_own |= (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)
        return _core.Content(whole.width, whole.height, glyphs[is_own], whole.spans, whole.shapes[:0])

    def standing_in(self, read: Page) -> list[Region]:
        """The regions that take the picture's place, which is the picture itself if `read` is not clearly text.

        A part of a page has no running lines, and its bold lines are not the document's headings.
        """
        box, texts = self._picture.bbox, [region for region in read.regions if region.label != Label.PICTURE]
        art = sum(region.bbox.width * region.bbox.height for region in read.regions if region.label == Label.PICTURE)
        letters = sum(character.isalnum() for region in texts for character in region.text)
        is_text = letters >= LEAST_PASSAGE_LETTERS or any(region.table for region in texts)
        if read.notice or not is_text or art > MOST_PICTURE_SHARE * box.width * box.height:
            return [self._picture]
        plain = {*HEADINGS, *RUNNING_LABELS, Label.FOOTNOTE}
        return [
            replace(region, label=Label.TEXT if region.label in plain else region.label, in_image=True)
            for region in read.regions
        ]
