"""A document: its pages, the structure that reaches across them, and its formats."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from edgelayout.results import Block, Bookmark, Box, Chunk, Heading, LeftOut, Page, Paper, Place

if TYPE_CHECKING:
    from edgelayout.pdf.open_file import OpenFile
    from edgelayout.structure.body import Body, Stored

Folder = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Document:
    """The pages that were asked for, in the order in which they were asked for.

    Structure and formats are computed, and their modules imported, only when they are used.
    """

    pages: tuple[Page, ...]
    _bookmarks: Sequence[Bookmark] = field(default=(), repr=False)
    _stored: "Stored | None" = field(default=None, repr=False)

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
        compared = "pages", "outline", "left_out", "paper"
        return isinstance(other, Document) and all(getattr(self, name) == getattr(other, name) for name in compared)

    def __hash__(self) -> int:
        return hash(self.pages)

    def _blocks(self, running_lines: bool) -> tuple[Block, ...]:
        return self._body.with_running_lines() if running_lines else self.blocks

    def block_index(self, page: int, bbox: Box) -> int | None:
        """Where in `blocks` a region or a heading went. The HTML of that block has the id `block-{index}`."""
        return self._block_indices.get(Place(page, bbox))

    @cached_property
    def _block_indices(self) -> dict[Place, int]:
        return {place: index for index, block in reversed(list(enumerate(self.blocks))) for place in block.places}

    def chunks(self, max_characters: int = 2000) -> tuple[Chunk, ...]:
        """No chunk is longer than that, or reaches across a heading."""
        from edgelayout.formats.chunks import to_chunks

        return to_chunks(self.blocks, max_characters)

    def to_markdown(
        self,
        images: Folder | None = None,
        *,
        pdf: "OpenFile | None" = None,
        base: Folder = ".",
        running_lines: bool = False,
    ) -> str:
        """GitHub-flavoured Markdown.

        Given a folder for `images`, pictures and formulas are written there and linked, relative to `base`. They are
        drawn from `pdf`, which is needed only if the file was not analysed from a path or has a password.
        `running_lines` keeps all that is in `left_out`.
        """
        from edgelayout.formats.images import image_writer
        from edgelayout.formats.markdown import to_markdown

        with image_writer(self.pages, images, pdf, base) as write_image:
            return "".join(piece for piece, _ in to_markdown(self._blocks(running_lines), write_image))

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
            return to_html(self._blocks(running_lines), write_image)

    def to_text(self, *, running_lines: bool = False) -> str:
        """Plain text with a blank line between blocks, and tabs between the cells of a table."""
        from edgelayout.formats.text import to_text

        return "".join(piece for piece, _ in to_text(self._blocks(running_lines)))

    def locate(
        self, offset: int, format: Literal["markdown", "text"] = "markdown", *, running_lines: bool = False
    ) -> Block:
        """The block that a character of `to_markdown()` or `to_text()` comes from."""
        from edgelayout.formats.markdown import to_markdown
        from edgelayout.formats.text import to_text

        if format not in ("markdown", "text"):
            raise ValueError(f"Offsets are into 'markdown' or 'text', not {format!r}. HTML has data-places instead.")
        blocks, end = self._blocks(running_lines), 0
        for piece, block in to_text(blocks) if format == "text" else to_markdown(blocks):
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

        return to_json(self.pages, self.outline, self.left_out, self.paper)

    @staticmethod
    def from_json(text: str | bytes) -> "Document":
        """Raises `ValueError` for anything but a result of `to_json`."""
        from edgelayout.formats.json_reader import read_json

        pages, stored = read_json(text)
        return Document(pages, _stored=stored)
