"""What a font's own codes mean, where PDFium does not know. It reads the page as PDFium writes it out."""

import re
from collections.abc import Callable, Iterator, Sequence

from edgelayout import _core
from edgelayout.pdf import glyph_names
from edgelayout.pdf.syntax import find_object

MAX_FONT_BYTES = 8000  # 256 glyph names


def _value(page: bytes, holder: bytes, key: bytes) -> bytes:
    """The text from a key's value onwards, following a reference."""
    found = re.search(key + rb"\s*(?:(\d+) 0 R)?", holder)
    if not found or not found[1]:
        return holder[found.end() :] if found else b""
    at = find_object(page, found[1])
    return page[at : page.find(b"endobj", at)]


def _differences(page: bytes) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each font's name, with the glyph names that its encoding gives to codes."""
    for font in re.finditer(rb"/BaseFont/([^\s/<>\[\]]+)", page):
        # PDFium writes keys in alphabetical order, so a font's encoding comes after its name and before its type.
        entries = page[font.end() : font.end() + MAX_FONT_BYTES].partition(b"/Subtype")[0]
        listed = _value(page, _value(page, entries, b"/Encoding"), b"/Differences").partition(b"]")[0]
        names, code = [], 0
        for name, number in re.findall(rb"/([^\s/]+)|(\d{1,3})", listed):
            if name:
                names.append((code, name.decode("latin-1")))
            code = code + 1 if name else int(number)
        yield re.sub(rb"#([0-9A-F]{2})", lambda digits: b"%c" % int(digits[1], 16), font[1]).decode("latin-1"), names


def meanings(
    fonts: "list[_core.UnmappedFont]", extract_page: Callable[[], bytes]
) -> dict[tuple[int, int], tuple[str, bool]]:
    """What the glyph names say, by font and code."""
    encodings: list[tuple[int, Sequence[tuple[int, str]]]] = []
    wanted: dict[int, set[int]] = {}
    for font, _, header, codes in fonts:
        encodings.append((font, glyph_names.built_in_names(header)))
        wanted.setdefault(font, set()).update(codes)
    # Copying the page out costs as much as reading it. Fonts for mathematics seldom have an encoding there.
    if any(not flags & (_core.MATH_FONT | _core.TYPE3) for _, flags, *_ in fonts):
        for name, names in _differences(extract_page()):
            encodings.append((_core.describe_font(name, 0)[0], names))
    by_code: dict[tuple[int, int], set[tuple[str, bool]]] = {}
    for font, encoding in encodings:
        for code, text, certain in glyph_names.meanings(encoding, wanted.get(font, ())):
            by_code.setdefault((font, code), set()).add((text, certain))
    # Two subsets of a font may use one code for different glyphs, and nothing tells them apart here.
    return {key: texts.pop() for key, texts in by_code.items() if len(texts) == 1}
