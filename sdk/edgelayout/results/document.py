"""A document, and the structure that reaches across its pages."""

import os
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from edgelayout.results.page import Page
from edgelayout.results.table import Table
from edgelayout.results.text import Box, Run

if TYPE_CHECKING:
    from edgelayout.reader import Pdf
    from edgelayout.results.paper import Paper
    from edgelayout.scans.turning import Straightened

Folder = str | os.PathLike[str]


class Place(NamedTuple):
    page: int  # the page's index in the file
    bbox: Box


class Heading(NamedTuple):
    """The document's title has level 0, and its top sections have level 1."""

    text: str
    level: int
    page: int
    bbox: Box


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list-item"
    CODE = "code"
    FORMULA = "formula"
    TABLE = "table"
    PICTURE = "picture"
    CAPTION = "caption"
    FOOTNOTE = "footnote"
    NOTICE = "notice"  # stands for a page whose text is missing
    RUNNING_LINE = "running-line"  # only where a format was asked to keep what is left out


class Block(NamedTuple):
    """A piece of the reflowed body. A paragraph that runs over columns or pages is one block with several places."""

    kind: BlockKind
    runs: tuple[Run, ...]
    places: tuple[Place, ...]
    level: int = 0  # of a heading, as in the outline; of a list item, from 0
    marker: str = ""  # of a list item or a footnote, as printed; it is not in `runs`
    note: str | None = None  # of a footnote that a mark in the text refers to: a name, unique in the document
    table: Table | None = None
    figure: Place | None = None  # of a caption: its picture or table, which is the block before or after it
    starts: tuple[int, ...] = ()  # for each place after the first, where in `text` its part begins

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


class Reason(StrEnum):
    """The evidence on which a region is left out of the body."""

    RECURS = "recurs"
    PAGE_NUMBER = "page-number"
    ARTIFACT = "artifact"
    IN_MARGIN = "in-margin"
    WATERMARK = "watermark"
    LINE_NUMBERS = "line-numbers"


class LeftOut(NamedTuple):
    """A region that is in no block. A logo has no text."""

    text: str
    reason: Reason
    page: int
    bbox: Box


class Chunk(NamedTuple):
    """Text from one section, for search and retrieval."""

    text: str
    headings: tuple[str, ...]  # from the outermost section to the innermost
    places: tuple[Place, ...]

    @property
    def pages(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(place.page for place in self.places))


@dataclass(frozen=True)
class Document:
    """The pages that were asked for, in the order in which they were asked for.

    Structure and formats are computed, and their modules imported, only when they are used.
    """

    pages: tuple[Page, ...]
    # The file's own bookmarks or tags: text, level and page.
    _bookmarks: tuple[tuple[str, int, int], ...] = field(default=(), repr=False, compare=False)

    @cached_property
    def outline(self) -> tuple[Heading, ...]:
        from edgelayout.structure.outline import find_outline

        if level := self._straightened:
            return level.displayed_outline(find_outline(level.pages, level.places(self._furniture), self._bookmarks))
        return find_outline(self.pages, self._furniture, self._bookmarks)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """The body as a reader app would flow it, without running headers and footers."""
        from edgelayout.structure.reflow import reflow

        return reflow(self.pages, self._furniture, self.outline)

    @cached_property
    def paper(self) -> "Paper | None":
        """Title, authors, abstract, sections and references. `None` unless a VILA model gave the words their roles."""
        if not any(region.words.roles for page in self.pages for region in page.regions):
            return None
        from edgelayout.structure.paper import find_paper

        return find_paper(self.pages, self._furniture, self._bookmarks)

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        """The running headers and footers, page numbers and watermarks that `blocks` lacks, each with the reason."""
        from edgelayout.structure.running import find_left_out

        if level := self._straightened:
            return level.displayed_left_out(find_left_out(level.pages))
        return find_left_out(self.pages)

    @cached_property
    def _furniture(self) -> frozenset[Place]:
        return frozenset(Place(line.page, line.bbox) for line in self.left_out)

    def _body(self, running_lines: bool) -> tuple[Block, ...]:
        from edgelayout.structure.reflow import with_running_lines

        return with_running_lines(self.blocks, self.pages, self._furniture) if running_lines else self.blocks

    @cached_property
    def _straightened(self) -> "Straightened | None":
        """Titles and running lines are told by position, so a scan that lies turned is judged upright."""
        if not any(page.angle for page in self.pages):
            return None
        from edgelayout.scans.turning import Straightened

        return Straightened(self.pages)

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
        self, images: Folder | None = None, *, pdf: "Pdf | None" = None, base: Folder = ".", running_lines: bool = False
    ) -> str:
        """GitHub-flavoured Markdown.

        Given a folder for `images`, pictures and formulas are written there and linked, relative to `base`. They are
        drawn from `pdf`, which is needed only if the file was not analysed from a path or has a password.
        `running_lines` keeps all that is in `left_out`.
        """
        from edgelayout.formats.images import image_writer
        from edgelayout.formats.markdown import to_markdown

        with image_writer(self.pages, images, pdf, base) as write_image:
            return "".join(piece for piece, _ in to_markdown(self._body(running_lines), write_image))

    def to_html(
        self,
        images: Folder | Literal[True] | None = None,
        *,
        pdf: "Pdf | None" = None,
        base: Folder = ".",
        running_lines: bool = False,
    ) -> str:
        """A whole page of semantic HTML. `images` is as for Markdown, or `True` to embed them."""
        from edgelayout.formats.html import to_html
        from edgelayout.formats.images import image_writer

        with image_writer(self.pages, images, pdf, base) as write_image:
            return to_html(self._body(running_lines), write_image)

    def to_text(self, *, running_lines: bool = False) -> str:
        """Plain text with a blank line between blocks, and tabs between the cells of a table."""
        from edgelayout.formats.text import to_text

        return "".join(piece for piece, _ in to_text(self._body(running_lines)))

    def locate(
        self, offset: int, format: Literal["markdown", "text"] = "markdown", *, running_lines: bool = False
    ) -> Block:
        """The block that a character of `to_markdown()` or `to_text()` comes from."""
        from edgelayout.formats.markdown import to_markdown
        from edgelayout.formats.text import to_text

        if format not in ("markdown", "text"):
            raise ValueError(f"Offsets are into 'markdown' or 'text', not {format!r}. HTML has data-places instead.")
        blocks, end = self._body(running_lines), 0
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

        return to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> "Document":
        """Raises `ValueError` for anything but a result of `to_json`."""
        from edgelayout.formats.json_reader import read_json

        stored = read_json(text)
        document = Document(stored.pages)
        # The file's bookmarks are not at hand any more, so the structure is taken as it was found then.
        vars(document).update({name: value for name, value in stored._asdict().items() if value is not None})
        return document
