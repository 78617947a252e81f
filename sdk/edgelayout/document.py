"""A document: its pages, the structure that reaches across them, and its formats."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, BinaryIO, Literal

from edgelayout.results import (
    Block,
    BlockKind,
    Bookmark,
    Box,
    Chunk,
    Destination,
    Heading,
    Label,
    LeftOut,
    Link,
    Metadata,
    Page,
    Paper,
    Place,
    Region,
)

if TYPE_CHECKING:
    from edgelayout.formats.anchors import Targets
    from edgelayout.formats.stored import Result
    from edgelayout.pdf.open_file import OpenFile
    from edgelayout.results.html_section import HtmlSection
    from edgelayout.structure.body import Body, Stored
    from edgelayout.text.search import Hit, Index
    from edgelayout.text.speech import Sentence

Folder = str | os.PathLike[str]
File = str | os.PathLike[str] | BinaryIO


@dataclass(frozen=True, eq=False)
class Document:
    """The pages that were asked for, in the order in which they were asked for.

    Structure and formats are computed, and their modules imported, only when they are used.
    """

    pages: tuple[Page, ...]
    _bookmarks: Sequence[Bookmark] = field(default=(), repr=False)
    _stored: "Stored | None" = field(default=None, repr=False)
    metadata: Metadata = field(default=Metadata(), repr=False)

    @cached_property
    def _body(self) -> "Body":
        from edgelayout.structure.body import Body

        return Body(self.pages, self._bookmarks, self._stored)

    @property
    def outline(self) -> tuple[Heading, ...]:
        return self._body.outline

    @property
    def blocks(self) -> tuple[Block, ...]:
        """The body as a reader app would flow it, without what is in `left_out`."""
        return self._body.blocks

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """The running headers and footers, page numbers and watermarks that `blocks` lacks, each with the reason."""
        return self._body.left_out

    @property
    def paper(self) -> Paper | None:
        """Title, authors, abstract, sections and references. `None` unless a VILA model gave the words their roles."""
        return self._body.paper

    def __eq__(self, other: object) -> bool:
        """Bookmarks can give the same pages another outline, so the structure is compared too."""
        compared = "pages", "outline", "left_out", "paper", "metadata"
        return isinstance(other, Document) and all(getattr(self, name) == getattr(other, name) for name in compared)

    def __hash__(self) -> int:
        return hash(self.pages)

    def _blocks(self, running_lines: bool) -> tuple[Block, ...]:
        return self._body.with_running_lines() if running_lines else self.blocks

    def block_index(self, page: int, bbox: Box) -> int | None:
        """Where in `blocks` a region or a heading went. The HTML of that block has the id `block-{index}`."""
        box, parts = Box(*bbox), self._places_by_page.get(page, ())
        same = (index for index, own in parts if own == box)
        # A table or a list of contents can be taken apart into several blocks.
        within = (index for index, own in parts if box.contains((own.x0 + own.x1) / 2, (own.y0 + own.y1) / 2))
        regions = self._pages_by_index[page].regions if parts else ()
        is_table = any(region.table and region.bbox == box for region in regions)
        parted = (index for index in within if is_table or self.blocks[index].kind == BlockKind.CONTENTS_ENTRY)
        return next(same, next(parted, None))

    @cached_property
    def _places_by_page(self) -> dict[int, list[tuple[int, Box]]]:
        places: dict[int, list[tuple[int, Box]]] = {}
        for index, block in enumerate(self.blocks):
            for page, box in block.places:
                places.setdefault(page, []).append((index, box))
        return places

    def block_at(self, destination: Destination | Link) -> int | None:
        """Where in `blocks` a run's `target` or a page's link leads. `None` if that is outside these pages."""
        if destination.page is None:
            return None
        return self._targets.find(Destination(destination.page, destination.x, destination.y), "")

    @cached_property
    def _targets(self) -> "Targets":
        from edgelayout.formats.anchors import Targets

        return Targets(self.blocks, lambda _: True)

    def search(self, query: str) -> "tuple[Hit, ...]":
        """Each occurrence in `blocks`, in reading order, whatever its case, accents, ligatures and line breaks."""
        return self._index.find(query)

    @cached_property
    def _index(self) -> "Index":
        from edgelayout.text.search import Index

        return Index(self.blocks, self._pages_by_index)

    @cached_property
    def _pages_by_index(self) -> dict[int, Page]:
        return {page.index: page for page in self.pages}

    def rectangles(self, block: Block, start: int = 0, end: int | None = None) -> tuple[Place, ...]:
        """Where `block.text[start:end]` is printed, as a place for each line."""
        from edgelayout.text.rectangles import rectangles

        return rectangles(block, self._pages_by_index, start, end)

    def speaking_order(self, *, notes: bool = True) -> tuple[Block, ...]:
        """The blocks, with no note, aside or figure in mid-sentence. `notes=False` leaves footnotes out."""
        from edgelayout.text.speech import speaking_order

        return tuple(speaking_order(self.blocks, notes=notes))

    def sentences(self, *, notes: bool = True) -> "Iterator[Sentence]":
        """What to read aloud, in speaking order. Each sentence knows where it is printed."""
        from edgelayout.text.speech import sentences

        return sentences(self.blocks, notes=notes)

    def relabel(self, region: Region, label: Label | str) -> "Document":
        """A new document, in which that region has that label for certain, and whose structure is found anew."""
        from edgelayout.structure.corrections import relabel

        bookmarks = self._bookmarks
        if self._stored and not bookmarks:
            # A result that does not say where its headings came from may have had bookmarks. Its outline stands in.
            unsourced = (heading for heading in self.outline if heading.source is None and heading.level)
            bookmarks = [Bookmark(heading.text, heading.level, heading.page) for heading in unsourced]
        return replace(self, pages=relabel(self.pages, region, label), _bookmarks=bookmarks, _stored=None)

    def chunks(
        self,
        max_size: int = 2000,
        *,
        min_size: int = 0,
        overlap: int = 0,
        length: Callable[[str], int] = len,
        max_characters: int | None = None,
    ) -> tuple[Chunk, ...]:
        """Text by section, for search and retrieval. `length` measures all three sizes, and may count tokens.

        A section that is smaller than `min_size` is joined with the next. Where a section is cut, up to `overlap` of
        the text before the cut is repeated. `max_characters` is another name for `max_size`.
        """
        from edgelayout.formats.chunks import Sizes, to_chunks

        most = max_size if max_characters is None else max_characters
        return to_chunks(self.blocks, Sizes(most=most, least=min_size, overlap=overlap, length=length))

    def to_markdown(
        self,
        images: Folder | None = None,
        *,
        pdf: "OpenFile | None" = None,
        base: Folder = ".",
        running_lines: bool = False,
        latex: bool = True,
    ) -> str:
        """GitHub-flavoured Markdown.

        Given a folder for `images`, pictures and the formulas that could not be read are written there and linked,
        relative to `base`. They are drawn from `pdf`, which is needed only if the file was not analysed from a path or
        has a password. `running_lines` keeps all that is in `left_out`. `latex=False` treats all formulas as unread.
        """
        from edgelayout.formats.images import image_writer
        from edgelayout.formats.markdown import to_markdown

        with image_writer(self.pages, images, pdf, base) as write_image:
            return "".join(piece for piece, _ in to_markdown(self._blocks(running_lines), write_image, latex))

    def to_html(
        self,
        images: Folder | Literal[True] | None = None,
        *,
        pdf: "OpenFile | None" = None,
        base: Folder = ".",
        running_lines: bool = False,
    ) -> str:
        """A whole page of semantic HTML. `images` is as for Markdown, or `True` to embed them."""
        from edgelayout.formats.html import to_html
        from edgelayout.formats.images import image_writer

        with image_writer(self.pages, images, pdf, base) as write_image:
            return to_html(self._blocks(running_lines), write_image, self.metadata)

    def html_sections(
        self, images: Folder | Literal[True] | None = None, *, pdf: "OpenFile | None" = None, base: Folder = "."
    ) -> "Iterator[HtmlSection]":
        """The body of `to_html`, with the same ids and links, a section at a time."""
        from edgelayout.formats.html import html_sections
        from edgelayout.formats.images import image_writer

        with image_writer(self.pages, images, pdf, base) as write_image:
            yield from html_sections(self.blocks, write_image, self.metadata)

    def to_epub(self, file: File, *, pdf: "OpenFile | None" = None) -> None:
        """Writes an EPUB 3 book to a path or a binary file. `pdf` is as for Markdown."""
        from edgelayout.formats.epub import to_epub

        to_epub(file, self.pages, self.blocks, self.metadata, pdf)

    def to_text(self, *, running_lines: bool = False) -> str:
        """Plain text with a blank line between blocks, and tabs between the cells of a table."""
        from edgelayout.formats.text import to_text

        return "".join(piece for piece, _ in to_text(self._blocks(running_lines)))

    def locate(
        self,
        offset: int,
        format: Literal["markdown", "text"] = "markdown",
        *,
        running_lines: bool = False,
        latex: bool = True,
    ) -> Block:
        """The block that a character of `to_markdown()` or `to_text()` comes from."""
        from edgelayout.formats.markdown import to_markdown
        from edgelayout.formats.text import to_text

        if format not in ("markdown", "text"):
            raise ValueError(f"Offsets are into 'markdown' or 'text', not {format!r}. HTML has data-places instead.")
        blocks, end = self._blocks(running_lines), 0
        for piece, block in to_text(blocks) if format == "text" else to_markdown(blocks, latex=latex):
            end += len(piece)
            if 0 <= offset < end:
                return block
        raise IndexError(f"The {format} has {end} characters, and none at {offset}.")

    def to_coco(self, dpi: float = 144, name: str = "page") -> str:
        """COCO JSON for an annotation tool, in pixels of page images that are named `{name}-1.png` and so on."""
        from edgelayout.formats.coco import to_coco

        return to_coco(self.pages, dpi, name)

    def to_json(self) -> str:
        """The whole result. `from_json` of this or any later release reads it back."""
        from edgelayout.formats.json import to_json

        return to_json(self._result())

    @staticmethod
    def from_json(text: str | bytes) -> "Document":
        """Raises `ValueError` for anything but a result of `to_json`."""
        from edgelayout.formats.json_reader import read_json

        return Document._of(read_json(text))

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        from edgelayout.formats.stored.packed import write_packed

        return b"".join(write_packed(self._result()._replace(blocks=self.blocks)))

    def save(self, file: File) -> None:
        """The whole result with its blocks, in a packed form that `load` opens quickly.

        A file at that path is replaced only once the new one is complete.
        """
        from edgelayout.formats.stored.files import write_file

        write_file(file, self.to_bytes())

    @staticmethod
    def load(file: File | bytes) -> "Document":
        """Opens what `save` or `to_json` of this or any earlier release wrote, and raises `ValueError` for all else."""
        from edgelayout.formats.stored.files import read_file
        from edgelayout.formats.stored.packed import SIGNATURE, read_packed

        data = read_file(file)
        if data.startswith(SIGNATURE):
            return Document._of(read_packed(data))
        if data.startswith(b"%PDF"):
            raise ValueError("This is a PDF, not a saved result. Pass it to edgelayout.analyze.")
        return Document.from_json(data)

    def _result(self) -> "Result":
        from edgelayout.formats.stored import Result

        return Result(self.pages, self.outline, self.left_out, self.paper, self._bookmarks, self.metadata)

    @staticmethod
    def _of(result: "Result") -> "Document":
        from edgelayout.structure.body import Stored

        stored = Stored(outline=result.outline, left_out=result.left_out, paper=result.paper, blocks=result.blocks)
        return Document(result.pages, result.bookmarks, stored, result.metadata)
