"""The content of a scanned page, as a parser would give it if the page had a good OCR layer."""

import math
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured, unstructured_to_structured
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.geometry import Motion, Strip, direction
from edgelayout.pdf.builder import EVERYWHERE, ContentBuilder
from edgelayout.scans.measuring import Setting
from edgelayout.scans.pieces import weighted_median
from edgelayout.scans.spelling import clusters, is_right_to_left, is_wide, width_of

ASCENT, DESCENT = 0.8, 0.22  # in em
BLACK, GREY, ON_TOP = 0xFF000000, 0xFF808080, 0xFFFFFFFE
# Measured sizes within this factor of a common one are that size. A short line gives less to measure.
SAME_SIZE, SAME_SIZE_IF_SHORT, SHORT_CHARACTERS = 1.07, 1.11, 12
# Stems this much wider than the page's usual ones are bold.
BOLD_WEIGHT = 1.25
# A font with a larger share of glyphs that have no meaning is not believed in the others either.
MOST_UNMAPPED = 0.1
# OCR has read real text if their characters agree this well, or if it is this unsure of what it found there.
SAME_TEXT, UNSURE_SCORE = 0.6, 0.8

Records = NDArray[np.void]


def mapped_glyphs(content: _core.Content) -> Records:
    """The real text of a page that needs OCR, such as a stamp."""
    glyphs = content.glyphs
    codes, fonts = glyphs["code"], np.unique(content.spans["font"][glyphs["span"]], return_inverse=True)[1]
    unmapped = (glyphs["flags"] & _core.UNMAPPED > 0) | (codes < 0x20) | ((codes >= 0x7F) & (codes < 0xA0))
    unmapped |= (codes >= 0xFFFD) & (codes <= 0xFFFF) | (codes > 0x10FFFF)
    shares = np.bincount(fonts, unmapped) / np.bincount(fonts)
    kept: Records = glyphs[~unmapped & (shares[fonts] <= MOST_UNMAPPED)]
    return kept


def moved(glyphs: Records, spans: Records, motion: Motion) -> tuple[Records, Records]:
    glyphs, spans = glyphs.copy(), spans.copy()
    boxes = [motion(Strip.within(box)).bbox for box in glyphs["box"].tolist()]
    glyphs["box"] = unstructured_to_structured(np.array(boxes).reshape(-1, 4), glyphs["box"].dtype)
    origins = (glyphs["origin"]["x"] + 1j * glyphs["origin"]["y"]) * motion.factor + motion.shift
    glyphs["origin"]["x"], glyphs["origin"]["y"] = origins.real, origins.imag
    spans["size"] *= motion.scale
    spans["angle"] = (spans["angle"] + round(motion.angle)) % 360
    return glyphs, spans


def make_content(
    width: float, height: float, lines: Sequence[Setting], real_glyphs: Records, real_spans: Records
) -> _core.Content:
    """Everything is on the upright page, in points. Text that is both real and read by OCR is there once."""
    lines, real_glyphs = _without_doubles(lines, real_glyphs)
    bold_weight = BOLD_WEIGHT * weighted_median([line.weight for line in lines], [*map(_length, lines)])
    # Apart, or the body would swallow the size of headings that are only a little larger.
    fonts = {"Scan": [line for line in lines if line.weight <= bold_weight]}
    fonts["Scan-Bold"] = [line for line in lines if line.weight > bold_weight]
    builder = ContentBuilder(width, height)
    builder.add_shape(EVERYWHERE, GREY, 0, _core.IMAGE, EVERYWHERE)
    for font, members in fonts.items():
        for line in _with_common_sizes(members):
            along = direction(line.angle)
            builder.begin_span(font, _core.INVISIBLE, line.size, (along.real, along.imag), BLACK, 1, EVERYWHERE)
            for text, box, origin in _glyphs(line):
                builder.add_glyph(text, box, origin)
    read = builder.finish()
    real_glyphs["span"] += len(read.spans)
    # The scan covers the real text, so that this counts as an OCR layer too when `add_ink` looks for one.
    shapes = read.shapes
    shapes["order"] = ON_TOP
    glyphs, spans = np.concatenate([read.glyphs, real_glyphs]), np.concatenate([read.spans, real_spans])
    return _core.Content(width, height, glyphs, spans, shapes)


def strip_of(line: Setting, begin: float, end: float) -> Strip:
    centre = line.origin + complex(begin + end, (DESCENT - ASCENT) * line.size) / 2 * direction(line.angle)
    return Strip(centre, end - begin, (ASCENT + DESCENT) * line.size, line.angle)


def _length(line: Setting) -> int:
    return sum(len(text) for text, _, _ in line.words)


def _glyphs(line: Setting) -> Iterator[tuple[str, tuple[float, float, float, float], tuple[float, float]]]:
    along, last = direction(line.angle), ""
    # The box of a glyph is that of its left edge, drawn out along the line.
    x0, y0, x1, y1 = strip_of(line, 0, 0).bbox
    for text, begin, end in line.words:
        # Some engines make a word of each ideograph, so between those only a wide gap counts.
        # On a right-to-left letter, a space would be taken to lie on its other side.
        if not (last and is_wide(last[-1]) and is_wide(text[0])) and not is_right_to_left(text[0]):
            yield " ", EVERYWHERE, (0, 0)
        parts, last = clusters(text), text
        stops = [*accumulate(map(width_of, parts), initial=0)]
        stops = [begin + stop * (end - begin) / stops[-1] for stop in stops]
        for part, left, right in zip(parts, stops, stops[1:], strict=False):
            start, stop = left * along, right * along
            xs, ys = sorted((start.real, stop.real)), sorted((start.imag, stop.imag))
            origin = line.origin + start
            yield part, (x0 + xs[0], y0 + ys[0], x1 + xs[1], y1 + ys[1]), (origin.real, origin.imag)


def _with_common_sizes(lines: Sequence[Setting]) -> list[Setting]:
    """A page has few sizes of type, and paragraphs and headings are told by them, so the noise has to go."""
    sizes, weights = np.log([line.size for line in lines]), np.array([*map(_length, lines)])
    reach = np.log(np.where(weights < SHORT_CHARACTERS, SAME_SIZE_IF_SHORT, SAME_SIZE))
    settled, rest = list(lines), np.argsort(sizes)
    while len(rest):
        totals, half = np.append(0, weights[rest].cumsum()), math.log(SAME_SIZE) / 2
        begins, ends = (np.searchsorted(sizes[rest], sizes[rest] + side * half) for side in (-1, 1))
        densest = int((totals[ends] - totals[begins]).argmax())
        core = rest[begins[densest] : ends[densest]]
        common = np.average(sizes[core], weights=weights[core])
        is_near = np.abs(sizes[rest] - common) <= reach[rest]
        for index in rest[is_near]:
            settled[index] = lines[index]._replace(size=max(round(2 * math.exp(common)) / 2, 1))
        rest = rest[~is_near]
    return settled


def _without_doubles(lines: Sequence[Setting], real: Records) -> tuple[Sequence[Setting], Records]:
    if not len(real):
        return lines, real
    boxes = structured_to_unstructured(real["box"])
    centres, is_kept = (boxes[:, :2] + boxes[:, 2:]) @ np.array([0.5, 0.5j]), np.ones(len(real), bool)
    kept_lines = []
    for line in lines:
        level, words = (centres - line.origin) * direction(-line.angle), []
        in_line = np.flatnonzero((level.imag > -ASCENT * line.size) & (level.imag < DESCENT * line.size))
        in_line = in_line[np.argsort(level.real[in_line], kind="stable")]
        for text, begin, end in line.words:
            under = in_line[(level.real[in_line] > begin) & (level.real[in_line] < end)]
            there = "".join(map(chr, real["code"][under]))
            if there != text and there in text:
                is_kept[under] = False  # the rest of the word is in a font that cannot be mapped
            elif there and (line.score < UNSURE_SCORE or SequenceMatcher(None, there, text).ratio() >= SAME_TEXT):
                continue
            words.append((text, begin, end))
        if words:
            kept_lines.append(line._replace(words=words))
    return kept_lines, real[is_kept]
