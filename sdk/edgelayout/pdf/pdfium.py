"""The default parser: our private copy of PDFium, driven from C++."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.pdf import glyph_names, syntax
from edgelayout.pdf.source import File

LIBRARY = Path(_core.__file__).with_name("edgelayout_pdfium.bin")


class Parser:
    def __init__(self, file: File, password: str) -> None:
        _core.load_pdfium(LIBRARY)
        self._has_user_unit, has_layers = syntax.may_have_user_unit_and_layers(file.data)
        self._document = _core.PdfiumDocument(file.data, password, has_layers)
        self._data, self.page_count = file.data, self._document.page_count

    def read(self, index: int) -> _core.Content:
        content, unmapped_fonts = self._document.read(index, self._user_unit(index))
        if unmapped_fonts:
            content.rename(self._meanings(index, unmapped_fonts))
        # PDFium takes a page whose content is missing, or cannot be decompressed, for a blank one.
        if content.is_empty and syntax.is_cut_short(self._data):
            raise _core.Damaged("the file is cut short")
        if content.is_empty and syntax.has_broken_content(self._document.extract(index)):
            raise _core.Damaged("its content is damaged")
        return content

    def render(self, index: int, scale: float, box: Sequence[float] | None = None) -> NDArray[np.uint8]:
        return self._document.render(index, self._user_unit(index), scale, box)

    def bookmarks(self) -> list[tuple[str, int, int]]:
        return self._document.bookmarks()

    def tagged_headings(self, index: int) -> list[tuple[int, list[float]]]:
        return self._document.tagged_headings(index, self._user_unit(index))

    def close(self) -> None:
        self._document.close()

    def _user_unit(self, index: int) -> float:
        return syntax.user_unit(self._document.extract(index)) if self._has_user_unit else 1.0

    def _meanings(self, index: int, fonts: "list[_core.UnmappedFont]") -> dict[tuple[int, int], tuple[str, bool]]:
        """What the glyph names say, by font and code."""
        encodings: list[tuple[int, Sequence[tuple[int, str]]]] = []
        wanted: dict[int, set[int]] = {}
        for font, _, header, codes in fonts:
            encodings.append((font, glyph_names.built_in_names(header)))
            wanted.setdefault(font, set()).update(codes)
        # Copying the page out costs as much as reading it. Fonts for mathematics seldom have an encoding there.
        if any(not flags & (_core.MATH_FONT | _core.TYPE3) for _, flags, *_ in fonts):
            for name, names in syntax.font_differences(self._document.extract(index)):
                encodings.append((_core.describe_font(name, 0)[0], names))
        by_code: dict[tuple[int, int], set[tuple[str, bool]]] = {}
        for font, encoding in encodings:
            for code, text, certain in glyph_names.meanings(encoding, wanted.get(font, ())):
                by_code.setdefault((font, code), set()).add((text, certain))
        # Two subsets of a font may use one code for different glyphs, and nothing tells them apart here.
        return {key: texts.pop() for key, texts in by_code.items() if len(texts) == 1}
