"""A scan, as an upright page that any model can take."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout import _core
from edgelayout.geometry import Motion, Strip, direction, skew_of
from edgelayout.pdf import Parser
from edgelayout.pdf.image import Parser as ImageParser
from edgelayout.scans.content import make_content, mapped_glyphs, moved, strip_of
from edgelayout.scans.measuring import Setting, measure
from edgelayout.scans.pieces import Piece, weighted_median
from edgelayout.scans.pixels import view
from edgelayout.scans.skew import MOST_DEGREES, find_skew

# 216 dpi gives print of 12 points the 48 rows that the recogniser takes.
PIXELS_PER_POINT = 3
# The size of a scanned page in a PDF is often nominal, so a small one is drawn larger, and a large one smaller.
LEAST_PIXELS, MOST_PIXELS = 2e6, 16e6
MOST_SIDE_PIXELS = 24_000  # two metres of receipt at 300 dpi
# Over the width of a sheet, fewer degrees than this come to about a point.
LEAST_SKEW = 0.12
# An image without a resolution is thousands of points high. Models are shown a page longer than A3 at the size of A4.
MOST_POINTS, USUAL_POINTS = 1250, 842
# Anything smaller or longer is a clipping, which is laid in the middle of a sheet, since models know only whole pages.
LEAST_POINTS, MOST_ASPECT, USUAL_ASPECT = 250, 2, 0.71
# OCR has failed on a page where lines with a lower score make up this share of the print, and more than a few words.
DOUBTFUL_SCORE, DOUBTFUL_SHARE, LEAST_DOUBTFUL_EM = 0.8, 0.25, 15
# Glyphs without a meaning stay, as marks of lost text, if OCR finds fewer characters than this share of them.
LEAST_READ_SHARE = 0.25
# Without this share of its lightest and of its darkest pixels, a blank sheet spans fewer of the 255 levels than this.
BLANK_SHARE, BLANK_CONTRAST = 0.1, 30

DOUBTFUL = (
    "OCR could not read much of the text: the print is poor, or its script needs another OCR engine, "
    "such as ocr='tesseract:rus' or --ocr tesseract:rus with the page's language."
)

ReadImage = Callable[[Image.Image], list[Piece]]


class Upright(NamedTuple):
    content: _core.Content
    image: NDArray[np.uint8] | None  # for a finder that asks for one
    to_displayed: Motion
    notice: str | None
    is_blank: bool


def make_upright(
    render: Callable[[float], NDArray[np.uint8]],
    scale: float,
    content: _core.Content,
    read: ReadImage | None,
    pixels: int,
) -> Upright:
    """`render` draws the page at a scale, `content` is what the parser found, and `pixels` is the finder's."""
    image = Image.fromarray(render(scale))
    lines = measure(image.convert("L"), read(image)) if read else []
    angle = _page_angle(lines) if read else find_skew(image)
    angle = round(angle if abs(skew_of(angle)) >= LEAST_SKEW else angle - skew_of(angle), 2) % 360

    to_points = Motion(1 / scale)
    sheet = _sheet(content, angle, [_moved(line, to_points) for line in lines])
    longest = max(sheet.length, sheet.height)
    shrinking = USUAL_POINTS / longest if longest > MOST_POINTS else 1.0
    to_upright = Motion.between(sheet.corner, 0, shrinking, -angle)
    lines = [_moved(line, to_points.then(to_upright)) for line in lines]
    glyphs, mapped = content.glyphs, mapped_glyphs(content)
    characters = sum(len(text) for line in lines for text, _, _ in line.words)
    has_failed = characters < LEAST_READ_SHARE * (len(glyphs) - len(mapped))
    real = moved(glyphs if has_failed else mapped, content.spans, to_upright)
    upright = make_content(sheet.length * shrinking, sheet.height * shrinking, lines, *real)

    in_image = to_points.inverse(sheet)
    upright.add_ink(ink := np.asarray(view(image, in_image, _core.INK_PIXELS)))
    shown = np.array(view(image, in_image, pixels)) if pixels else None
    notice = DOUBTFUL if has_failed or _is_doubtful(lines) else None
    return Upright(upright, shown, to_upright.inverse, notice, is_blank=_is_blank(ink))


def scale_for_ocr(parser: Parser, index: int, content: _core.Content) -> float:
    """Pixels for each point."""
    area = content.width * content.height
    most = min(math.sqrt(MOST_PIXELS / area), MOST_SIDE_PIXELS / max(content.width, content.height))
    if isinstance(parser, ImageParser):
        return min(parser.own_scale(index), most)
    return min(max(PIXELS_PER_POINT, math.sqrt(LEAST_PIXELS / area)), most)


def _extent(line: Setting) -> float:
    return line.words[-1][2] - line.words[0][1]


def _moved(line: Setting, motion: Motion) -> Setting:
    words = [(text, begin * motion.scale, end * motion.scale) for text, begin, end in line.words]
    origin, angle = line.origin * motion.factor + motion.shift, line.angle + motion.angle
    # What is left of the page's skew would make the baseline climb from glyph to glyph.
    angle -= skew_of(angle) if abs(skew_of(angle)) < LEAST_SKEW else 0
    return line._replace(words=words, origin=origin, angle=angle, size=line.size * motion.scale)


def _page_angle(lines: Sequence[Setting]) -> float:
    """The direction of most of the print."""
    lines = [line for line in lines if abs(skew_of(line.angle)) <= MOST_DEGREES]
    weights, quarters = [_extent(line) / line.size for line in lines], Counter[int]()
    for line, weight in zip(lines, weights, strict=True):
        quarters[round(line.angle / 90) % 4] += round(weight * line.score * 10) + 1
    quarter = max(quarters, key=quarters.__getitem__, default=0)
    return 90 * quarter + weighted_median([skew_of(line.angle) for line in lines], weights)


def _sheet(content: _core.Content, angle: float, lines: Sequence[Setting]) -> Strip:
    """The page, turned about its middle. It grows where a corner with text in it would be cut off."""
    sheet = Strip.within((0, 0, content.width, content.height)).turned(90 * round(angle / 90))._replace(angle=angle)
    short_side, long_side = sorted((sheet.length, sheet.height))
    if lines and (short_side < LEAST_POINTS or long_side > MOST_ASPECT * short_side):
        side = max(long_side * USUAL_ASPECT, USUAL_POINTS * USUAL_ASPECT)
        sheet = sheet._replace(length=max(sheet.length, side), height=max(sheet.height, side))
    if not skew_of(angle):
        return sheet
    boxes = [strip_of(line, line.words[0][1], line.words[-1][2]) for line in lines]
    boxes += [Strip.within(box) for box in content.glyphs["box"].tolist()]
    to_middle = Motion(1, -angle, -sheet.centre * direction(-angle))
    x0, y0, x1, y1 = np.abs([to_middle(box).bbox for box in boxes]).reshape(-1, 4).max(axis=0, initial=0).tolist()
    return sheet._replace(length=max(sheet.length, 2 * x0, 2 * x1), height=max(sheet.height, 2 * y0, 2 * y1))


def _is_blank(pixels: NDArray[np.uint8]) -> bool:
    """But for dust, and the shadows at its edges."""
    darkest, lightest = np.quantile(pixels[::8, ::8].mean(axis=2), [BLANK_SHARE, 1 - BLANK_SHARE])
    return bool(lightest - darkest < BLANK_CONTRAST)


def _is_doubtful(lines: Sequence[Setting]) -> bool:
    doubtful = sum(_extent(line) / line.size for line in lines if line.score < DOUBTFUL_SCORE)
    return doubtful > max(LEAST_DOUBTFUL_EM, DOUBTFUL_SHARE * sum(_extent(line) / line.size for line in lines))
