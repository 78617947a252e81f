"""What every back end asks before it touches a page: is it safe to parse, is it intact, and is it the document?"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from edgelayout import _core
from edgelayout.parallel import map_in_order, thread_number
from edgelayout.pdf import resources, syntax
from edgelayout.pdf.data import Data
from edgelayout.pdf.libraries import library
from edgelayout.pdf.metadata import MAX_XMP_BYTES
from edgelayout.pdf.objects import Objects, Unclear
from edgelayout.pdf.streams import Stream
from edgelayout.pdf.survey import Findings, Surveyor

DAMAGED = "Its content is damaged in the file, so text may be missing or wrong."
XFA_FORM = (
    "The file is a dynamic XFA form, whose content was not read: this page only stands in for it. "
    "Print the form to PDF in Adobe Reader, and convert that."
)
PORTFOLIO = (
    "The file is a PDF portfolio, whose documents were not read: this page is only its cover. "
    "Save the documents from a PDF viewer, and convert those."
)
DYNAMIC_XFA, STATIC_XFA = 2, 3
# Some dynamic forms do not say that they are. This is from the pages that Adobe's tools put into them, without spaces.
_PLACEHOLDER = re.compile(
    r"noteventuallyreplaced|tryingtoloadrequiresAdobe|adobe\.com/go/(acrreader|pdf_forms_configure)"
)

# Pages that are copied out together share the cost of their fonts and images.
MAX_EXCERPT_PAGES, MAX_EXCERPT_BYTES = 64, 16_000_000
# Where only PDFium can read the tree of pages, this many missing ones in a row are its end.
MAX_MISSING_PAGES = 1000
MAX_KEPT_FINDINGS = 1024


_NO_FILE = Surveyor(Objects(Data(b"")))


class _Excerpt(NamedTuple):
    indices: range
    surveyor: Surveyor
    pages: list[Any]


def read_objects(data: Data) -> Objects:
    """Raises `_core.OverLimit` for a file that a parser could not even open safely."""
    objects = Objects(data)
    for catalog in objects.catalogs():
        if type(metadata := objects.get(catalog.get("Metadata"))) is Stream:
            resources.unpacked_size(metadata)
    return objects


class Guard:
    """Reads the file's own objects where they are clear. Otherwise it reads the page as PDFium writes it out, which is
    slower but parses no content either. `document` is `None` for a file that only another back end can open.
    """

    def __init__(self, data: Data, objects: Objects, document: _core.PdfiumDocument | None) -> None:
        self._data, self._document, self._surveyor = data, document, Surveyor(objects)
        self._documents = {0: document} if document else {}  # these two go by the thread's number
        self._excerpts: dict[int, _Excerpt] = {}
        self._findings: dict[int, Findings | str] = {}  # a string is the reason for refusing the page
        self._pages: list[Any] = []
        objects.is_strict, self._is_encrypted = document is not None, objects.is_encrypted
        with suppress(Unclear):
            self._pages = objects.pages()

    @property
    def has_document(self) -> bool:
        return self._document is not None

    @property
    def document(self) -> _core.PdfiumDocument:
        """Each of our threads has its own, in its own copy of PDFium.

        Only the guard holds them, so that `close` gives the file's memory back.
        """
        if not (first := self._document):
            raise ValueError("the PDF is closed")
        if not (document := self._documents.get(number := thread_number())):
            document = self._documents.setdefault(number, first.open_in(library(number)))
        return document

    def corrected_count(self) -> int | None:
        """The number of pages, if the file states another. Those that a broken download has lost still count."""
        if not (document := self._document) or len(self._pages) == (stated := document.page_count):
            return None
        is_cut_short = syntax.is_cut_short(self._data)
        if self._pages and not (is_cut_short or document.has_page(len(self._pages))):
            return len(self._pages)
        if document.has_page(stated - 1):
            return None
        count = index = 0
        while index < min(stated, count + MAX_MISSING_PAGES):
            index += 1
            count = index if document.has_page(index - 1) else count
        return index if is_cut_short else count

    def navigator(self, page_count: int) -> _core.Navigator | None:
        """`None` unless the file's own objects show the pages that the parser has."""
        is_clear = len(self._pages) == page_count and not self._is_encrypted
        return self._surveyor.objects.navigator(self._pages) if is_clear else None

    def xmp(self) -> bytes:
        """The file's XMP packet. That of an encrypted file is noise, unless it was left plain."""
        objects = self._surveyor.objects
        with suppress(_core.OverLimit):
            for catalog in objects.catalogs()[-1:]:
                if type(stream := objects.newest(catalog.get("Metadata"))) is Stream:
                    return stream.unpack(MAX_XMP_BYTES).data
        return b""

    @contextmanager
    def page(self, index: int) -> Iterator[Findings]:
        """Around all work on a page. Raises `_core.OverLimit` before it, and `_core.Damaged` if the file changes."""
        self._data.check()
        try:
            yield self._find(index)
        finally:
            self._data.check()

    def look_ahead(self, indices: Sequence[int]) -> None:
        """Pages are surveyed quicker in a row than between parsings. What is wrong with one is raised in its turn."""
        for index in indices:
            with suppress(_core.Damaged, _core.OverLimit), self.page(index):
                pass

    def check_blank(self, findings: Findings, content: _core.Content) -> _core.Content:
        """Parsers take a page whose content is missing, or cannot be unpacked, for a blank one."""
        if content.is_empty and syntax.is_cut_short(self._data):
            raise _core.Damaged("the file is cut short")
        if content.is_empty and (findings.is_damaged or findings.lacks_object):
            raise _core.Damaged("its content is damaged")
        return content

    def notice(self, index: int, content: _core.Content) -> str | None:
        if document := self._document:
            if document.is_portfolio:
                return PORTFOLIO
            if document.form_type == DYNAMIC_XFA or (document.form_type == STATIC_XFA and _is_placeholder(content)):
                return XFA_FORM
        return DAMAGED if self._find(index).is_damaged else None

    def close(self) -> None:
        documents = list(self._documents.values())
        self._document, self._documents, self._excerpts, self._pages = None, {}, {}, []
        list(map_in_order(_core.PdfiumDocument.close, documents, len(documents)))  # freeing takes up to 2 ms a page
        self._data.close()
        self._surveyor = _NO_FILE

    def _find(self, index: int) -> Findings:
        if (findings := self._findings.get(index)) is None:
            if len(self._findings) > MAX_KEPT_FINDINGS:
                self._findings = {}
            try:
                findings = self._survey(index)
            except _core.OverLimit as reason:
                findings = str(reason)
            self._findings[index] = findings
        if isinstance(findings, str):
            raise _core.OverLimit(findings)
        return findings

    def _survey(self, index: int) -> Findings:
        with suppress(Unclear):
            if index < len(self._pages) and not self._is_encrypted:
                return self._surveyor.survey(self._pages[index])
        with suppress(Unclear):
            if excerpt := self._excerpt_with(index):
                return excerpt.surveyor.survey(excerpt.pages[index - excerpt.indices.start])
        return Findings()

    def _excerpt_with(self, index: int) -> _Excerpt | None:
        """Excerpts grow while pages are read in turn."""
        last = self._excerpts.get(thread_number())
        if last and index in last.indices:
            return last
        if not self._document or index >= (document := self.document).page_count:
            return None
        most = min(
            MAX_EXCERPT_PAGES, MAX_EXCERPT_BYTES * document.page_count // self._data.size, document.page_count - index
        )
        wanted = min(4 * len(last.indices), most) if last and last.indices.stop == index else 1
        for count in sorted({max(wanted, 1), 1}, reverse=True):
            objects = Objects(Data(copy := document.extract(index, count)))
            if copy and len(objects.pages()) == count:
                last = _Excerpt(range(index, index + count), Surveyor(objects), objects.pages())
                self._excerpts[thread_number()] = last
                return last
        return None


def _is_placeholder(content: _core.Content) -> bool:
    return bool(_PLACEHOLDER.search("".join(chr(code) for code in content.glyphs["code"].tolist() if 32 < code < 127)))
