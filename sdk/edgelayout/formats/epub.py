"""EPUB 3: the package around the chapters, with its navigation, its pictures and its cover."""

import io
import os
import re
import time
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from html import escape
from typing import BinaryIO
from uuid import UUID

from edgelayout.formats.epub_chapters import Chapters
from edgelayout.formats.html import title_of
from edgelayout.formats.html_body import STYLE
from edgelayout.formats.images import HOW_TO_PASS, Folder, draw, image_name, source_of
from edgelayout.formats.png import to_png
from edgelayout.paths import system_path
from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.pdf.open_file import OpenFile
from edgelayout.results import Block, BlockKind, Metadata, Page, Place
from edgelayout.results.markup import plain_text

FOLDER = "EPUB"
# Enough for a library's shelf. Pixels along the longer side.
COVER_PIXELS = 600
# A page of a book cannot scroll sideways.
BOOK_STYLE = """\
body { overflow-wrap: break-word }
pre { white-space: pre-wrap; font-size: 0.85em }
figure.picture, figure.formula { break-inside: avoid }
h1, h2, h3, h4, h5, h6 { break-after: avoid }
aside > p { margin: 0.3em 0 }
nav ol { list-style: none }"""
_XML = '<?xml version="1.0" encoding="utf-8"?>\n'
_CONTAINER = f"""{_XML}<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="{FOLDER}/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
"""
_MEDIA_TYPES = {"xhtml": "application/xhtml+xml", "css": "text/css", "png": "image/png"}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._digest = archive, sha256()
        self.properties: dict[str, str] = {}  # of each file, for the manifest
        self.write("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        self.write("META-INF/container.xml", _CONTAINER)

    def write(self, path: str, content: str | bytes, method: int = zipfile.ZIP_DEFLATED) -> None:
        data = _NOT_IN_XML.sub("", content).encode() if isinstance(content, str) else content
        entry = zipfile.ZipInfo(path)  # without a date, so that the same document gives the same bytes
        entry.external_attr = 0o644 << 16
        self._archive.writestr(entry, data, method)
        self._digest.update(data)

    def add(self, name: str, content: str | bytes, properties: str = "") -> str:
        if name not in self.properties:
            self.properties[name] = properties
            self.write(
                f"{FOLDER}/{name}", content, zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            )
        return name

    def identifier(self) -> str:
        """From what has been written."""
        return UUID(bytes=self._digest.digest()[:16], version=5).urn


def _xhtml(body: str, title: str, language: str | None, direction: str) -> str:
    languages = f' lang="{escape(language)}" xml:lang="{escape(language)}"' if language else ""
    return f"""{_XML}<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"{languages} dir="{direction}">
<head><title>{escape(title)}</title><link rel="stylesheet" href="style.css"/></head>
<body>
{body}
</body>
</html>
"""


def _nested_list(entries: Iterable[tuple[int, str, str]]) -> Iterator[str]:
    """Each entry has its level, its text and its address. One that skips levels goes one deeper."""
    levels: list[int] = []
    for level, text, address in entries:
        while len(levels) > 1 and level <= levels[-2]:
            levels.pop()
            yield "</li></ol>"
        if levels and level <= levels[-1]:
            levels.pop()
            yield "</li>\n"
        else:
            yield "<ol>\n"
        levels.append(level)
        yield f'<li><a href="{address}">{escape(text)}</a>'
    yield "</li></ol>" * len(levels)


def _visible(text: str) -> str:
    return _NOT_IN_XML.sub("", text).strip()


def _navigation(blocks: Sequence[Block], chapters: Chapters, labels: Mapping[int, str], title: str) -> str:
    headings = [
        (max(block.level, 1), text, chapters.address_of_block(at))  # the title does not hold the sections
        for at, block in enumerate(blocks)
        if block.kind == BlockKind.HEADING and (text := _visible(plain_text(block.runs)))
    ]
    if not headings or blocks[0].kind != BlockKind.HEADING:
        level = headings[0][0] if headings else 1
        headings.insert(0, (level, title, next(iter(chapters.bodies))))
    pages = "".join(_nested_list((1, label, chapters.address_of_page(index)) for index, label in labels.items()))
    contents = f'<nav epub:type="toc" role="doc-toc">{"".join(_nested_list(headings))}</nav>\n'
    return contents + (pages and f'<nav epub:type="page-list" role="doc-pagelist" hidden="hidden">{pages}</nav>')


def _package(archive: _Archive, metadata: Metadata, chapters: Chapters, modified: float) -> str:
    names = {name: f"item-{number}" for number, name in enumerate(archive.properties, 1)}
    items = (
        f'<item id="{names[name]}" href="{name}" media-type="{_MEDIA_TYPES[name.rpartition(".")[2]]}"'
        + (f' properties="{properties}"/>' if properties else "/>")
        for name, properties in archive.properties.items()
    )
    features = ["tableOfContents", "printPageNumbers", *["MathML"] * ("mathml" in archive.properties.values())]
    lines = [
        '<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="identifier">',
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">',
        f'<dc:identifier id="identifier">{archive.identifier()}</dc:identifier>',
        f"<dc:title>{escape(metadata.title or '')}</dc:title>",
        *(f"<dc:creator>{escape(author)}</dc:creator>" for author in map(_visible, metadata.authors) if author),
        f"<dc:language>{escape(metadata.language or 'und')}</dc:language>",
        f'<meta property="dcterms:modified">{time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(modified))}</meta>',
        '<meta property="schema:accessMode">textual</meta>',
        *(f'<meta property="schema:accessibilityFeature">{feature}</meta>' for feature in features),
        "</metadata>\n<manifest>",
        *items,
        f'</manifest>\n<spine page-progression-direction="{chapters.direction}">',
        *(f'<itemref idref="{names[name]}"/>' for name in chapters.bodies),
        "</spine>\n</package>\n",
    ]
    return _XML + "\n".join(lines)


def _has_pictures(block: Block) -> bool:
    return any(cell.pictures for cell in block.table.cells) if block.table else block.kind == BlockKind.PICTURE


def _write(
    file: BinaryIO, pages: Sequence[Page], blocks: Sequence[Block], metadata: Metadata, pdf: OpenFile | None
) -> None:
    """Without `pdf`, a picture is only its description and its words."""
    if pdf is None and any(map(_has_pictures, blocks)):
        warnings.warn(f"The EPUB has no pictures, since the PDF cannot be found again. {HOW_TO_PASS}", stacklevel=4)
    angles = {page.index: page.angle for page in pages}
    labels = {page.index: _visible(page.label or "") or str(page.index + 1) for page in pages}
    title = _visible(title_of(blocks, metadata)) or "Document"
    with zipfile.ZipFile(file, "w") as zipped:
        archive = _Archive(zipped)

        def write_image(source: OpenFile, place: Place) -> str:
            png = draw(source, place, angles[place.page])
            return archive.add(f"images/{image_name(place.page, png)}", png)

        if pdf is not None and pages and not (first := pages[0]).error:
            dpi = POINTS_PER_INCH * COVER_PIXELS / max(first.width, first.height)
            archive.add("images/cover.png", to_png(pdf.render(first.index, dpi)), "cover-image")
        chapters = Chapters(blocks, None if pdf is None else partial(write_image, pdf), labels)
        as_file = partial(_xhtml, title=title, language=metadata.language, direction=chapters.direction)
        for name, body in chapters.bodies.items():
            archive.add(name, as_file(body), "mathml" if "<math" in body else "")
        archive.add("navigation.xhtml", as_file(_navigation(blocks, chapters, labels, title)), "nav")
        archive.add("style.css", f"{STYLE}\n{BOOK_STYLE}\n")
        origin = pages[0].origin if pages else None
        modified = origin.modified_ns / 1e9 if origin else time.time()
        archive.write(f"{FOLDER}/package.opf", _package(archive, metadata._replace(title=title), chapters, modified))


def to_epub(
    target: Folder | BinaryIO, pages: Sequence[Page], blocks: Sequence[Block], metadata: Metadata, pdf: OpenFile | None
) -> None:
    """The book is made whole before anything is written, so a failure leaves an older file as it was."""
    with source_of(pages, pdf) as source:
        _write(book := io.BytesIO(), pages, blocks, metadata, source)
    if isinstance(target, str | os.PathLike):
        system_path(target).write_bytes(book.getbuffer())
    else:
        target.write(book.getbuffer())
