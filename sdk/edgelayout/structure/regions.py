"""Regions with their text, from what native code returns."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import quote

from edgelayout import _core
from edgelayout.results import Artifact, Box, Cell, Label, Region, Runs, Table, Words
from edgelayout.results.text import CODE
from edgelayout.structure import code
from edgelayout.structure.lines import LineJoiner

KEEP_LINES = frozenset({Label.TABLE, Label.PICTURE, Label.FORMULA})
_ARTIFACTS = {_core.WATERMARK: Artifact.WATERMARK, _core.LINE_NUMBERS: Artifact.LINE_NUMBERS}

# The shapes that Hebrew and Arabic letters take in context. Nobody types or searches for these.
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdf9\ufe70-\ufefc]+")
_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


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


def safe_address(address: bytes) -> str | None:
    """Only links to the web and to mail get through, with nothing in them that could end an attribute or a link."""
    quoted = quote(address.strip(), safe="%/:?#@!$&*+,;=~")
    quoted = f"http://{quoted}" if quoted.startswith("www.") else quoted
    return quoted if _SAFE_ADDRESS.match(quoted) else None


def _find_cells(lines: str, word_boxes: bytes, rules: bytes, angle: int, font_size: float, styles: Runs) -> list[Cell]:
    from edgelayout.structure.tables import find_cells

    return find_cells(lines, word_boxes, rules, angle, font_size, styles)


def make_regions(
    found: "Sequence[_core.RawRegion]",
    label_of: Callable[[int], Label | str],
    addresses: Sequence[bytes],
    roles: Sequence[tuple[str, ...]] = (),
) -> tuple[Region, ...]:
    styled = [_normalised_with_styles(region[3], region[5]) for region in found]
    links = tuple(map(safe_address, addresses))
    joiner = LineJoiner([lines for lines, _ in styled], links)
    is_typewritten = code.is_typewritten([styles for _, styles in styled])
    regions: list[Region] = []
    for (index, score, box, _, boxes, _, size, angle, rules, font, is_tagged), (lines, styles) in zip(
        found, styled, strict=True
    ):
        label, text = label_of(index), lines.replace("\t", " ")
        words = Words(text.replace("\n", " "), boxes, roles[len(regions)] if roles else ())
        if label == Label.TEXT and not angle and code.is_code(text, styles, is_typewritten):
            text = code.with_spacing(text, words)
            styles = chr(CODE) * len(text)
        else:
            styles = code.without_monospace(styles) if is_typewritten else styles
            if label not in KEEP_LINES:
                text, styles = joiner.join(text, styles)
        runs, table = Runs(styles, links, font), None
        if label == Label.TABLE and text:
            table = Table(partial(_find_cells, lines, boxes, rules, angle, size, runs))
        artifact = _ARTIFACTS.get(index) or (Artifact.TAGGED if is_tagged else None)
        regions.append(Region(label, Box._make(box), score, text, words, size, table, runs, artifact))
    return tuple(regions)
