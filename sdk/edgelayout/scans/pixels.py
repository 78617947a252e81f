"""Cutting and turning images."""

import math
from typing import Any

from PIL import Image, ImageStat

from edgelayout.geometry import Motion, Strip, direction, skew_of

# Strokes grow with their letters, so more samples than this for each row add nothing but memory.
MOST_REDUCTION = 4


def cut_out(image: Image.Image, strip: Strip, columns: int, rows: int, paper: Any = "white") -> Image.Image:
    """The strip, level. What lies outside the image has the colour `paper`."""
    box = strip.bbox
    if not strip.angle and 0 <= box.x0 < box.x1 <= image.width and 0 <= box.y0 < box.y1 <= image.height:
        return image.resize((columns, rows), Image.Resampling.BILINEAR, box)  # several times as fast
    # Sampling skips pixels, so a strip that shrinks much is cut out larger and then reduced.
    factor = min(max(1, round(strip.height / rows)), MOST_REDUCTION)
    along = direction(strip.angle) * strip.length / columns / factor
    down = direction(strip.angle + 90) * strip.height / rows / factor
    matrix = along.real, down.real, strip.corner.real, along.imag, down.imag, strip.corner.imag
    size, resampling = (columns * factor, rows * factor), Image.Resampling.BILINEAR
    return image.transform(size, Image.Transform.AFFINE, matrix, resampling, fillcolor=paper).reduce(factor)


def sheet_of(image: Image.Image) -> Strip:
    return Strip.within((0, 0, *image.size))


def levelled(image: Image.Image, angle: float) -> tuple[Image.Image, Motion]:
    """The whole image, turned so that print at `angle` is level, and the way back from there."""
    turned = image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return turned, Motion.between(sheet_of(turned).centre, sheet_of(image).centre, 1, angle)


def view(image: Image.Image, sheet: Strip, pixels: int) -> Image.Image:
    """A sheet that lies about the middle of the image, upright, with that many pixels along its longer side."""
    scale = pixels / max(sheet.length, sheet.height)
    columns, rows = (max(1, round(side * scale)) for side in (sheet.length, sheet.height))
    if not skew_of(sheet.angle) and math.dist(sheet.bbox, (0, 0, *image.size)) < 2:
        return image.rotate(sheet.angle, expand=True).resize((columns, rows), Image.Resampling.BILINEAR)
    paper = ImageStat.Stat(image.resize((64, 64), Image.Resampling.NEAREST)).median
    return cut_out(image, sheet, columns, rows, tuple(paper))


def scaled(image: Image.Image, scale: float) -> Image.Image:
    width, height = (max(1, math.floor(side * scale)) for side in image.size)
    box = 0, 0, min(width / scale, image.width), min(height / scale, image.height)
    return image.resize((width, height), Image.Resampling.BILINEAR, box)
