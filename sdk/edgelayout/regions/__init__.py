"""Regions with their text, from what a model found."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial

from edgelayout import _core
from edgelayout.models.found import FoundPage, FoundRegion
from edgelayout.pdf.links import ParsedLink, link_targets
from edgelayout.regions import code
from edgelayout.regions.lines import LineJoiner
from edgelayout.regions.prose import mentions_figure
from edgelayout.results import Box, Cell, Formula, Label, Region, RegionId, Styles, Table, Words
from edgelayout.results.styles import CODE

KEEP_LINES = frozenset({Label.TABLE, Label.PICTURE, Label.FORMULA})

# The shapes that Hebrew and Arabic letters take in context. Nobody types or searches for these.
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdf9\ufe70-\ufefc]+")


def _normalised(text: str) -> str:
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]).replace(" ", ""), text)
    return unicodedata.normalize("NFC", text)


def _normalised_with_styles(text: str, styles: str) -> tuple[str, str]:
    if text.isascii() or (unicodedata.is_normalized("NFC", text) and not _PRESENTATION_FORMS.search(text)):
        return text, styles
    parts = [
        (part if part.isascii() else _normalised(part), chr(style)) for part, style in _core.stretches(text, styles)
    ]
    return "".join(part for part, _ in parts), "".join(style * len(part) for part, style in parts)


def _normalised_formula(formula: Formula) -> Formula:
    is_normal = unicodedata.is_normalized("NFC", formula.text)
    return formula if is_normal else formula._replace(text=_normalised(formula.text))


def _find_cells(index: int, page: FoundPage, region: FoundRegion, text: str, styles: Styles) -> list[Cell]:
    from edgelayout.regions.tables import find_cells  # loaded with the first table that is read
    from edgelayout.regions.tables.sheet import PrintedTable

    return find_cells(PrintedTable.of(page, region._replace(text=text)), styles, index)


def make_regions(
    index: int, page: FoundPage, addresses: Sequence[ParsedLink], roles: Sequence[str] = ()
) -> tuple[Region, ...]:
    """For the page with that index, whose links have those addresses. `roles` has one for each word, or none."""
    printed = [_normalised_with_styles(region.text, region.styles) for region in page.regions]
    links = link_targets(addresses)
    joiner = LineJoiner([text for text, _ in printed], [link for link in links if isinstance(link, str)], page)
    listings = code.Listings(printed)
    formulas = tuple([_normalised_formula(formula) for formula in page.formulas])
    first_words = page.lines.first_word.tolist()
    regions: list[Region] = []
    for found, (text, codes) in zip(page.regions, printed, strict=True):
        line_starts = tuple([word - found.words.start for word in first_words[found.lines][1:]])
        words = Words(
            text.replace("\n", " "), page.words.box[found.words].tobytes(), tuple(roles[found.words]), line_starts
        )
        if not found.angle and listings.holds(found.label, text, codes):
            text = code.with_spacing(text, words)
            codes = chr(CODE) * len(text)
        else:
            codes = code.without_monospace(codes) if listings.is_typewritten else codes
            if found.label not in KEEP_LINES:
                text, codes = joiner.join(text, codes)
        styles, has_cells = Styles(codes, links, formulas), found.label == Label.TABLE and text
        regions.append(
            Region(
                label=Label.TEXT if found.label == Label.CAPTION and mentions_figure(text) else found.label,
                bbox=Box._make(found.box),
                score=found.score,
                text=text,
                words=words,
                font_size=found.size,
                table=Table(partial(_find_cells, index, page, found, text, styles)) if has_cells else None,
                styles=styles,
                font=found.font,
                artifact=found.artifact,
                id=RegionId(index, len(regions)),
                panel=found.panel,
            )
        )
    return tuple(regions)
