"""The default parser: our private copy of PDFium, driven from C++."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.pdf import encodings
from edgelayout.pdf.guard import Guard, read_objects
from edgelayout.pdf.libraries import library
from edgelayout.pdf.navigation import PdfNavigation
from edgelayout.pdf.passwords import unlock
from edgelayout.pdf.source import File


def guard_for(file: File, password: str) -> Guard:
    """For another back end, before that opens the file."""
    objects, document = read_objects(file.data), None
    with suppress(_core.Damaged, _core.Locked):
        document = unlock(lambda spelling: _core.PdfiumDocument(library(), file.data.native, spelling, False), password)
    return Guard(file.data, objects, document)


class Parser:
    def __init__(self, file: File, password: str) -> None:
        objects = read_objects(file.data)
        catalogs = objects.catalogs()
        may_have_layers = not catalogs or any("OCProperties" in catalog for catalog in catalogs)
        document = _core.PdfiumDocument(library(), file.data.native, password, may_have_layers)
        self._guard = Guard(file.data, objects, document)
        self.page_count = self._guard.corrected_count() or document.page_count
        self.navigation = PdfNavigation(self._guard, self.page_count)

    def look_ahead(self, indices: Sequence[int]) -> None:
        self._guard.look_ahead(indices)

    def read(self, index: int) -> _core.Content:
        with self._guard.page(index) as findings:
            document, needs_pdfium = self._guard.document, self.navigation.needs_pdfium
            # PDFium is slow to parse annotations, and keeps each at a kilobyte or two. An index has hundreds a page.
            with_annotations = needs_pdfium or not findings.has_only_links
            tags = self.navigation.tag_tree(index)
            content, unmapped_fonts = document.read(index, findings.user_unit, with_annotations, needs_pdfium, tags)
            if findings.may_have_annotations and not needs_pdfium:
                self.navigation.add_links(index, content, with_addresses=not with_annotations)
            if unmapped_fonts:
                content.rename(encodings.meanings(unmapped_fonts, lambda: document.extract(index, 1)))
            return self._guard.check_blank(findings, content)

    def render(self, index: int, scale: float, box: Sequence[float] | None = None) -> NDArray[np.uint8]:
        with self._guard.page(index) as findings:
            return self._guard.document.render(index, findings.user_unit, scale, box)

    def notice(self, index: int, content: _core.Content) -> str | None:
        return self._guard.notice(index, content)

    def close(self) -> None:
        self.navigation.close()
        self._guard.close()
