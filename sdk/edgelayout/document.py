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
    """The result of analysing a file: its `pages` as printed, its `outline`, and its reflowed text as `blocks`.

    `pages` are in the order in which they were asked for. The outline and the blocks are computed when first used.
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
        """The headings in reading order. The title has level 0, and top-level sections have level 1."""
        return self._body.outline

    @property
    def blocks(self) -> tuple[Block, ...]:
        """The text in reading order, joined across columns and pages, without headers, footers and page numbers."""
        return self._body.blocks

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """The running headers, footers, page numbers and watermarks that are not in `blocks`, each with its reason."""
        return self._body.left_out

    @property
    def paper(self) -> Paper | None:
        """The title, authors, abstract, sections and references of a paper. `None` unless a VILA model was used."""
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
        """The index in `blocks` of the region or heading with this page and box, or `None` if it is in no block.

        The HTML of that block has the id `block-{index}`.
        """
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
        """The index in `blocks` that a `Link` or a run's `target` leads to, or `None` if it leads elsewhere."""
        if destination.page is None:
            return None
        return self._targets.find(Destination(destination.page, destination.x, destination.y), "")

    @cached_property
    def _targets(self) -> "Targets":
        from edgelayout.formats.anchors import Targets

        return Targets(self.blocks, lambda _: True)

    def search(self, query: str) -> "tuple[Hit, ...]":
        """Find a phrase, ignoring case, accents, ligatures and line breaks. The hits are in reading order.

        Each hit has `places` to highlight on the page, and `spans` in the blocks. The first search builds an index.
        """
        return self._index.find(query)

    @cached_property
    def _index(self) -> "Index":
        from edgelayout.text.search import Index

        return Index(self.blocks, self._pages_by_index)

    @cached_property
    def _pages_by_index(self) -> dict[int, Page]:
        return {page.index: page for page in self.pages}

    def rectangles(self, block: Block, start: int = 0, end: int | None = None) -> tuple[Place, ...]:
        """Where `block.text[start:end]` is printed: a page and a box for each line."""
        from edgelayout.text.rectangles import rectangles

        return rectangles(block, self._pages_by_index, start, end)

    def speaking_order(self, *, notes: bool = True) -> tuple[Block, ...]:
        """The blocks in an order in which no note, aside or figure cuts a sentence. `notes=False` skips footnotes."""
        from edgelayout.text.speech import speaking_order

        return tuple(speaking_order(self.blocks, notes=notes))

    def sentences(self, *, notes: bool = True) -> "Iterator[Sentence]":
        """Yield the sentences to read aloud, each with its position in a block. `notes=False` skips footnotes."""
        from edgelayout.text.speech import sentences

        return sentences(self.blocks, notes=notes)

    def relabel(self, region: Region, label: Label | str) -> "Document":
        """Return a new document in which `region` has this label. Its outline and blocks follow the correction."""
        from edgelayout.regions.corrections import relabel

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
        """Split the text into chunks for retrieval. Each has the headings of its section, and its places on the pages.

        Args:
            max_size: No chunk is larger than this.
            min_size: A section that is smaller is joined with the next one.
            overlap: Where a section is split, the next chunk repeats up to this much of it.
            length: Measures those three sizes. Pass a function that counts tokens to give them in tokens.
            max_characters: Another name for `max_size`.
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
        """Return the text as GitHub-flavoured Markdown.

        Args:
            images: A folder in which to save pictures, and formulas that have no LaTeX. Without it, only their words
                are written.
            pdf: The open file to draw images from. It is needed only if the source was not a path, or has a password.
            base: The folder that links to images are relative to.
            running_lines: Keep the headers, footers and page numbers that are in `left_out`.
            latex: `False` writes formulas as plain symbols, or as images if `images` is given.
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
        """Return a whole page of semantic HTML, without scripts.

        `images=True` embeds the pictures in it. The arguments are otherwise those of `to_markdown`.
        """
        from edgelayout.formats.html import to_html
        from edgelayout.formats.images import image_writer

        with image_writer(self.pages, images, pdf, base) as write_image:
            return to_html(self._blocks(running_lines), write_image, self.metadata)

    def html_sections(
        self, images: Folder | Literal[True] | None = None, *, pdf: "OpenFile | None" = None, base: Folder = "."
    ) -> "Iterator[HtmlSection]":
        """Yield the body of `to_html` one section at a time, with the same ids and links."""
        from edgelayout.formats.html import html_sections
        from edgelayout.formats.images import image_writer

        with image_writer(self.pages, images, pdf, base) as write_image:
            yield from html_sections(self.blocks, write_image, self.metadata)

    def to_epub(self, file: File, *, pdf: "OpenFile | None" = None) -> None:
        """Write an EPUB 3 book to a path or a binary file.

        Pictures are drawn from `pdf`, which is needed only if the source was not a path, or has a password.
        """
        from edgelayout.formats.epub import to_epub

        to_epub(file, self.pages, self.blocks, self.metadata, pdf)

    def to_text(self, *, running_lines: bool = False) -> str:
        """Return plain text, with a blank line between blocks and a tab between the cells of a table."""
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
        """The block that the character at `offset` in `to_markdown()` or `to_text()` comes from."""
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
        """Return the regions as COCO JSON, in the pixels of page images named `{name}-1.png` and so on."""
        from edgelayout.formats.coco import to_coco

        return to_coco(self.pages, dpi, name)

    def to_json(self) -> str:
        """Return the whole result as JSON. `from_json` of this or any later release can read it."""
        from edgelayout.formats.json import to_json

        return to_json(self._result())

    @staticmethod
    def from_json(text: str | bytes) -> "Document":
        """Read the result of `to_json`. Anything else raises `ValueError`."""
        from edgelayout.formats.json_reader import read_json

        return Document._of(read_json(text))

    def to_bytes(self) -> bytes:
        """Return the bytes that `save` would write. `load` accepts them."""
        from edgelayout.formats.stored.packed import write_packed

        return b"".join(write_packed(self._result()._replace(blocks=self.blocks)))

    def save(self, file: File) -> None:
        """Save the whole result to a path or a binary file, in a packed form that `load` opens quickly.

        An existing file is replaced only once the new one is complete.
        """
        from edgelayout.formats.stored.files import write_file

        write_file(file, self.to_bytes())

    @staticmethod
    def load(file: File | bytes) -> "Document":
        """Open a result that this or an earlier release saved, packed or as JSON. Anything else raises `ValueError`."""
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
