"""What a font's own codes mean, where PDFium does not know. It reads the page as PDFium writes it out."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence

from edgelayout import _core
from edgelayout.pdf import glyph_names
from edgelayout.pdf.syntax import find_object

MAX_FONT_BYTES = 8000  # 256 glyph names
MAX_CMAP_BYTES = 4_000_000  # a ToUnicode for 65,536 glyphs has about one megabyte
SURROGATES = range(0xD800, 0xE000)
PRIVATE_SLOTS = 0xF000  # where a character stands for a slot of a font that csrc/math/encodings.cpp has a table for

_NAME = rb"/([^\s/<>\[\]]+)"


def _body(page: bytes, number: bytes) -> bytes:
    at = find_object(page, number)
    return page[at : page.find(b"endobj", at)]


def _value(page: bytes, holder: bytes, key: bytes) -> bytes:
    """The text from a key's value onwards, following a reference."""
    found = re.search(key + rb"\s*(?:(\d+) 0 R)?", holder)
    if not found or not found[1]:
        return holder[found.end() :] if found else b""
    return _body(page, found[1])


def _font_id(name: bytes) -> int:
    plain = re.sub(rb"#([0-9A-F]{2})", lambda digits: b"%c" % int(digits[1], 16), name)
    return _core.describe_font(plain, 0)[0]


def _differences(page: bytes) -> Iterator[tuple[int, list[tuple[int, str]]]]:
    """Each font's id, with the glyph names that its encoding gives to codes."""
    for font in re.finditer(rb"/BaseFont" + _NAME, page):
        # PDFium writes keys in alphabetical order, so a font's encoding comes after its name and before its type.
        entries = page[font.end() : font.end() + MAX_FONT_BYTES].partition(b"/Subtype")[0]
        listed = _value(page, _value(page, entries, b"/Encoding"), b"/Differences").partition(b"]")[0]
        names, code = [], 0
        for name, number in re.findall(rb"/([^\s/]+)|(\d{1,3})", listed):
            if name:
                names.append((code, name.decode("latin-1")))
            code = code + 1 if name else int(number)
        yield _font_id(font[1]), names


def _textless_codes(stream: bytes) -> Iterator[int]:
    """The codes that a ToUnicode maps to the empty string."""
    head, _, data = stream.partition(b"stream\r\n")
    try:
        cmap = zlib.decompressobj().decompress(data, MAX_CMAP_BYTES) if b"/FlateDecode" in head else data
    except zlib.error:
        return
    if not re.search(rb"<\s*>", cmap):
        return
    for section in cmap.split(b"beginbf")[1:]:
        entries = section.partition(b"endbf")[0]
        if section.startswith(b"char"):
            yield from (int(code, 16) for code in re.findall(rb"<([0-9A-Fa-f]+)>\s*<\s*>", entries))
            continue
        for first, last, texts in re.findall(rb"<([0-9A-Fa-f]+)>\s*<([0-9A-Fa-f]+)>\s*(<[^<>]*>|\[[^][]*])", entries):
            codes = range(int(first, 16), int(last, 16) + 1)
            yield from (
                code for code, text in zip(codes, re.findall(rb"<([^<>]*)>", texts), strict=False) if not text.strip()
            )


def _are_unicode(codes: set[int], descendant: bytes) -> bool:
    """Producers also name the identity where the codes are glyph numbers, in which a space is 3 and "a" is 68."""
    if any(code < ord(" ") and chr(code) not in "\0\t\n\r" for code in codes):
        return False
    has_glyph_map = re.search(rb"/CIDToGIDMap \d", descendant) is not None
    return has_glyph_map or any(code == ord(" ") or ord("a") <= code <= ord("z") for code in codes)


def _to_unicode(page: bytes, wanted: dict[int, set[int]]) -> Iterator[tuple[int, int, str]]:
    """Font, code and text for what PDFium skips: a ToUnicode that is a name, and the empty strings in a stream."""
    for key in re.finditer(rb"/ToUnicode", page):
        # A font's other keys come before this one.
        entries = page[page.rfind(b" 0 obj", 0, key.start()) : key.start()]
        listed = re.search(rb"/DescendantFonts\[? (\d+) 0 R", entries)
        descendant = _body(page, listed[1]) if listed else entries
        if in_array := re.match(rb"\s*\[ (\d+) 0 R", descendant):
            descendant = _body(page, in_array[1])
        names = re.findall(rb"/BaseFont" + _NAME, entries)[-1:] + re.findall(rb"/BaseFont" + _NAME, descendant)[-1:]
        for font in {_font_id(name) for name in names} & wanted.keys():
            value = _value(page, page[key.start() : key.end() + 32], b"/ToUnicode").lstrip()
            if not value.startswith(b"/Identity"):
                yield from ((font, code, "") for code in _textless_codes(value) if code in wanted[font])
            elif _are_unicode(wanted[font], descendant):
                yield from ((font, code, chr(code)) for code in wanted[font] if code and code not in SURROGATES)


def _may_have_names(flags: int, type1_header: bytes) -> bool:
    """Whether a font's encoding in the page could tell more. TeX leaves that of a font for mathematics as it is."""
    return not (flags & _core.TYPE3 or (flags & _core.MATH_FONT and (type1_header or _core.keeps_slots(flags))))


def meanings(
    fonts: "list[_core.UnmappedFont]", extract_page: Callable[[], bytes]
) -> dict[tuple[int, int], tuple[str, bool]]:
    """What the fonts say, by font and code."""
    encodings: list[tuple[int, Sequence[tuple[int, str]]]] = []
    wanted: dict[int, set[int]] = {}
    tabled = {font for font, flags, *_ in fonts if flags & _core.KNOWN_ENCODING}
    for font, _, header, codes in fonts:
        if font not in tabled:  # Latin Modern's built-in encoding is not the one that TeX uses
            encodings.append((font, glyph_names.built_in_names(header)))
        wanted.setdefault(font, set()).update(codes)
    by_code: dict[tuple[int, int], set[tuple[str, bool]]] = {}
    # Copying the page out costs as much as reading it.
    if any(_may_have_names(flags, header) for _, flags, header, _ in fonts):
        page = extract_page()
        encodings += _differences(page)
        for font, code, text in _to_unicode(page, wanted):
            by_code.setdefault((font, code), set()).add((text, True))
    for font, encoding in encodings:
        for code, text, certain in glyph_names.meanings(encoding, wanted.get(font, ())):
            is_slot = font in tabled and not certain
            meaning = (chr(PRIVATE_SLOTS + ord(text)), True) if is_slot else (text, certain)
            by_code.setdefault((font, code), set()).add(meaning)
    # Two subsets of a font may use one code for different glyphs, and nothing tells them apart here.
    return {key: texts.pop() for key, texts in by_code.items() if len(texts) == 1}
