"""A region with the label that an app has given it, and with the text and cells that go with that label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from edgelayout.geometry import Motion
from edgelayout.regions import KEEP_LINES, code
from edgelayout.regions.lines import LineJoiner
from edgelayout.results import Cell, Label, Page, Region, Styles, Table, Words, as_label
from edgelayout.results.styles import CODE
from edgelayout.results.turning import to_displayed

# Justified text stretches a space to about 0.7 em; a wider gap is a gutter or a cell border.
MAX_WORD_GAP_EM = 0.9


def _printed(region: Region) -> tuple[str, str]:
    """The words line by line, and a style for each character. The region's text lacks hyphens and may have indents."""
    words = region.words.text.split(" ")
    printed = "\n".join(" ".join(words[line]) for line in region.words.lines())
    text, codes, at, styles = region.text, region.styles.codes.ljust(len(region.text), "\0"), 0, ["\0"]
    for character in printed:
        while text[at : at + 1].isspace() and not character.isspace():
            at += 1
        is_kept = text[at : at + 1] == character or (character.isspace() and text[at : at + 1].isspace())
        styles.append(codes[at] if is_kept else styles[-1])
        at += is_kept
    return printed, "".join(styles[1:])


def _segments(words: Words, font_size: float) -> list[int]:
    """For each word, a number that it shares with those that stand close to it on its line."""
    line_starts, boxes = set(words.line_starts), [word.bbox for word in words]
    gaps = (max(b.x0 - a.x1, a.x0 - b.x1, b.y0 - a.y1, a.y0 - b.y1) for a, b in pairwise(boxes))
    breaks = (number in line_starts or gap > MAX_WORD_GAP_EM * font_size for number, gap in enumerate(gaps, 1))
    return [*accumulate(map(int, breaks), initial=0)]


def _cells(page: Page, region: Region, styles: Styles) -> Sequence[Cell]:
    """From the words alone, since a result does not keep the rules of a page."""
    from edgelayout.regions.tables import find_cells
    from edgelayout.regions.tables.sheet import PrintedTable

    upright = page.upright()
    words = upright.regions[region.id.number].words
    boxes = np.frombuffer(words.packed_boxes).reshape(-1, 4)
    printed = PrintedTable(
        words.text.split(" "),
        boxes,
        _segments(words, region.font_size),
        np.empty((0, 4)),
        words.angle() or 0,
        region.font_size,
    )
    cells = find_cells(printed, styles, page.index)
    if not page.angle:
        return cells
    back = Motion.between(
        complex(upright.width, upright.height) / 2, complex(page.width, page.height) / 2, 1, page.angle
    )
    table = to_displayed([replace(region, table=Table(cells))], back, page.width, page.height)[0].table
    return table.cells if table else ()


def _relabelled(page: Page, region: Region, label: Label | str) -> Region:
    corrected = replace(region, label=label, score=1.0, corrected=True, artifact=None, tag=None)
    if label == region.label or not region.words:
        return replace(corrected, table=region.table if label == Label.TABLE else None)
    text, codes = _printed(region)
    styles = region.styles._replace(codes="\0" * len(text) if region.label == Label.FORMULA else codes)
    if label == Label.TEXT and code.is_code(text, styles.codes, False):  # there is no label for a listing
        text = code.with_spacing(text, page.upright().regions[region.id.number].words)
        styles = Styles(chr(CODE) * len(text))
    elif label not in KEEP_LINES:
        links = [link for link in styles.links if isinstance(link, str)]
        text, codes = LineJoiner([other.words.text for other in page.regions], links).join(text, styles.codes)
        styles = styles._replace(codes=codes)
    table = Table(partial(_cells, page, region, styles)) if label == Label.TABLE else None
    return replace(corrected, text=text, styles=styles, table=table)


def relabel(pages: Sequence[Page], region: Region, label: Label | str) -> tuple[Page, ...]:
    """The pages, with that region of theirs corrected."""
    known = {*Label, *(other.label for page in pages for other in page.regions)} if label not in tuple(Label) else Label
    if label not in tuple(known):
        raise ValueError(f"There is no label {label!r}. The labels are {', '.join(sorted(known))}.")
    index, number = region.id
    page = next((page for page in pages if page.index == index), None)
    if not page or not 0 <= number < len(page.regions) or page.regions[number].bbox != region.bbox:
        raise ValueError("That region is on none of this document's pages. Take it from document.pages.")
    regions = list(page.regions)
    regions[number] = _relabelled(page, regions[number], as_label(label))
    corrected = replace(page, regions=tuple(regions))
    return tuple(corrected if other.index == index else other for other in pages)
