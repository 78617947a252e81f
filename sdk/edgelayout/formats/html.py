"""Semantic HTML for reflow and screen readers: one self-contained page, or section by section."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from edgelayout.formats.anchors import with_links
from edgelayout.formats.html_body import STYLE, BodyWriter
from edgelayout.formats.images import ImageWriter
from edgelayout.formats.sections import cut_sections
from edgelayout.results import Block, BlockKind, Metadata
from edgelayout.results.html_section import HtmlSection
from edgelayout.results.markup import plain_text

PAGE_STYLE = """\
:root { color-scheme: light dark }
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.55 Georgia, serif }
main { overflow-wrap: break-word }"""
# A second guard behind the escaping: nothing in the page may run, or load anything but its own images.
POLICY = "default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'"
# What programs write in place of a title: the name of a file, or of a template.
_NO_TITLE = r"(?i)^(?:Microsoft \w+ - |untitled\b|PowerPoint Presentation$|slide \d+$)|\.[a-z]{3,4}$|^\S*[_\d]\S*$"


def title_of(blocks: Sequence[Block], metadata: Metadata) -> str:
    """The one that the file states, or else its first heading of the highest level."""
    if metadata.title and not re.search(_NO_TITLE, metadata.title):
        return metadata.title
    headings = [block for block in blocks if block.kind == BlockKind.HEADING]
    heading = plain_text(min(headings, key=lambda block: block.level).runs).strip() if headings else ""
    return heading or metadata.title or "Document"


def _language_and_direction(writer: BodyWriter, metadata: Metadata) -> str:
    language = f' lang="{escape(metadata.language)}"' if metadata.language else ""
    return f'{language} dir="{writer.direction}"'


def to_html(blocks: Sequence[Block], write_image: ImageWriter | None, metadata: Metadata | None = None) -> str:
    metadata = metadata or Metadata()
    writer = BodyWriter(blocks, write_image)
    head = [
        "<!DOCTYPE html>",
        f'<html{_language_and_direction(writer, metadata)}>\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        *(f'<meta name="author" content="{escape(author)}">' for author in metadata.authors),
        f"<title>{escape(title_of(blocks, metadata))}</title>",
        f"<style>\n{PAGE_STYLE}\n{STYLE}\n</style>\n</head>\n<body>\n<main>",
    ]
    return "\n".join([*head, *writer.elements(range(len(blocks))), "</main>\n</body>\n</html>\n"])


def _section(writer: BodyWriter, positions: range, metadata: Metadata) -> HtmlSection:
    blocks = writer.blocks[positions.start : positions.stop]
    has_heading = blocks[0].kind == BlockKind.HEADING
    opening = f"<section{_language_and_direction(writer, metadata)}>"
    return HtmlSection(
        heading=plain_text(blocks[0].runs) if has_heading else "",
        level=blocks[0].level if has_heading else 0,
        pages=tuple(dict.fromkeys(place.page for block in blocks for place in block.places)),
        html="\n".join([opening, *writer.elements(positions), "</section>\n"]),
    )


def html_sections(
    blocks: Sequence[Block], write_image: ImageWriter | None, metadata: Metadata
) -> Iterator[HtmlSection]:
    """With the ids and the links of `to_html`."""
    writer, start = BodyWriter(blocks, write_image), 0
    for section in cut_sections(blocks):
        yield _section(writer, range(start, start := start + len(section)), metadata)


class _StreamWriter(BodyWriter):
    """The blocks that links lead to may be far away, so they lead to the start of a page."""

    next_page = 0  # the first that has no anchor yet

    def _linked(self, at: int) -> Block:
        return with_links(self.blocks[at], lambda destination, _: f"#page-{destination.page}")

    def _page_start(self, page: int) -> str:
        """Pages on which no text begins get their anchors with the next one."""
        first, self.next_page = self.next_page, max(self.next_page, page + 1)
        return "".join([f'<span id="page-{index}"></span>' for index in range(first, page + 1)])


def stream_sections(
    blocks: Iterable[Block], write_image: ImageWriter | None, metadata: Metadata
) -> Iterator[HtmlSection]:
    """It holds one section at a time. The ids of blocks count from the first that it is given."""
    count, next_page = 0, 0
    for section in cut_sections(blocks):
        writer = _StreamWriter(section, write_image, count)
        writer.next_page = next_page or section[0].places[0].page
        yield _section(writer, range(len(section)), metadata)
        count, next_page = count + len(section), writer.next_page
