"""The default parser: our private copy of PDFium, driven from C++."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.pdf import encodings, syntax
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
            content.rename(encodings.meanings(unmapped_fonts, lambda: self._document.extract(index)))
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
