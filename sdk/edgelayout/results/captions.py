"""Which caption belongs to which picture or table."""

import re
from collections.abc import Sequence

from edgelayout.results.region import Label, Region

# A caption further from its figure than this belongs to something else, in multiples of its font size.
MAX_GAP_EM = 6
# Every caption is compared with every figure, and no real page has more of either.
MAX_CANDIDATES = 200
_NAMES = {
    Label.TABLE: re.compile(r"tab|табл|表|cuadro", re.IGNORECASE),
    Label.PICTURE: re.compile(r"fig|abb|chart|photo|scheme|рис|図|图", re.IGNORECASE),
}


def _cost(figure: Region, caption: Region) -> float | None:
    """In em. Captions stand under pictures and over tables more often than not, and their first word says which."""
    a, b, em = figure.bbox, caption.bbox, caption.font_size or 10
    across, down = max(a.x0 - b.x1, b.x0 - a.x1, 0) / em, max(a.y0 - b.y1, b.y0 - a.y1, 0) / em
    if across + down > MAX_GAP_EM:
        return None
    is_usual = (b.y0 >= a.y0) == (figure.label == Label.PICTURE)
    names_other = any(name.match(caption.text) for label, name in _NAMES.items() if label != figure.label)
    is_named = any(name.match(caption.text) for name in _NAMES.values())
    return down + (across + 3 if across else 0) + 1.5 * (not is_usual) + 5 * names_other + 2 * (not is_named)


def link_captions(regions: Sequence[Region]) -> dict[int, int]:
    """Map each picture or table to its caption, by position in `regions`.

    A caption serves one figure. Where two figures could claim it, the one that shares its column wins.
    """
    captions = [i for i, region in enumerate(regions) if region.label == Label.CAPTION][:MAX_CANDIDATES]
    figures = [i for i, region in enumerate(regions) if region.label in _NAMES][:MAX_CANDIDATES] if captions else []
    pairs = [(cost, f, c) for f in figures for c in captions if (cost := _cost(regions[f], regions[c])) is not None]
    links: dict[int, int] = {}
    for _, figure, caption in sorted(pairs):
        if figure not in links and caption not in links.values():
            links[figure] = caption
    return links
