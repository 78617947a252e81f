"""A sheet is one page to label: a model's draft, the words and shapes that boxes snap to, and an overlay to look at."""

import json
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Self

import pypdfium2 as pdfium
from PIL import ImageDraw, ImageFont

from export.data.pageset import LabelledPage

OVERLAY_PIXELS = 1200  # along the longer side
TICK_PIXELS = 100
# The letter that stands for each label, in overlays and in corrections, and its colour.
LEGEND = {
    "text": ("P", "#0050e0"),
    "section-header": ("H", "#e00000"),
    "title": ("T", "#900030"),
    "list-item": ("L", "#008a20"),
    "table": ("G", "#e07000"),
    "picture": ("I", "#c000c0"),
    "caption": ("C", "#008a90"),
    "footnote": ("N", "#7a4a10"),
    "formula": ("M", "#6020c0"),
    "page-header": ("U", "#606060"),
    "page-footer": ("D", "#606060"),
}


class Sheet(NamedTuple):
    page: LabelledPage  # its `document` is the file's path among the sources
    words: list[list[float]]  # boxes
    shapes: list[list[float]]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict()), encoding="utf-8")


def pixels_per_point(page: LabelledPage) -> float:
    return OVERLAY_PIXELS / max(page["width"], page["height"])


def draw_overlay(page: LabelledPage, path: Path) -> None:
    """Each region has its number, from 1, and its label's letter. The edges have a scale in pixels."""
    scale = pixels_per_point(page)
    with closing(pdfium.PdfDocument(page["pdf"])) as document:
        image = document[page["page"]].render(scale).to_pil().convert("RGB")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    for at in range(TICK_PIXELS, OVERLAY_PIXELS, TICK_PIXELS):
        for line, anchor in (((at, 0, at, 5), "mt"), ((0, at, 5, at), "lm")):
            pen.line(line, "grey")
            pen.text(line[2:], str(at), "grey", ImageFont.load_default(9), anchor)
    for number, region in enumerate(page["regions"], 1):
        letter, colour = LEGEND[region["label"]]
        x0, y0, x1, y1 = (value * scale for value in region["bbox"])
        pen.rectangle((x0 - 1, y0, max(x0, x1) + 1, max(y0, y1)), outline=colour, width=2)
        tag = f"{number}{letter}"
        corner = max(x0 - 4 - font.getlength(tag), 0), y0
        left, top, right, bottom = pen.textbbox(corner, tag, font)
        pen.rectangle((left - 1, top - 2, right + 1, bottom + 1), colour)
        pen.text(corner, tag, "white", font)
    image.save(path, compress_level=1)
