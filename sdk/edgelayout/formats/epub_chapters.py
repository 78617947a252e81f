"""The body of an EPUB: the HTML of the blocks in several files, with the starts of pages and with pop-up notes."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from html import escape

from edgelayout.formats.html_body import BodyWriter
from edgelayout.formats.images import ImageWriter
from edgelayout.formats.sections import cut_sections
from edgelayout.results import Block, BlockKind
from edgelayout.results.markup import html_text

# Readers begin a new screen with each file, so a top section of less than some pages shares one. Characters of HTML.
LEAST_CHAPTER_SIZE = 12_000
# They also lay out a whole file at once, and old ones refuse more than 300 kB.
MOST_CHAPTER_SIZE = 100_000
# The text of a PDF has no "<" left in it, so these match only our own tags.
_ID = re.compile(r'<\w+ id="([^"]+)"')
_LINK = re.compile(r'(<a(?: id="[^"]+")?) href="#([^"]+)"( role="doc-noteref")?>')
_NOTE_MARK = re.compile(r'<a href="#(note-[^"]+)" role="doc-noteref">')


class _Writer(BodyWriter):
    def __init__(self, blocks: Sequence[Block], write_image: ImageWriter | None, labels: Mapping[int, str]) -> None:
        super().__init__(blocks, write_image)
        self._labels, self._waiting = labels, OrderedDict.fromkeys(labels)

    def anchor(self, at: int) -> str:
        """A note pops up only if its mark leads to the whole of it."""
        return f"note-{note}" if (note := self.blocks[at].note) else super().anchor(at)

    def note(self, at: int, has_mark: bool) -> str:
        """Some readers hide what is typed as a footnote, and show it only from its mark."""
        mark = f"<sup>{escape(self.blocks[at].marker or '*')}</sup>"
        kind, mark = (
            (' epub:type="footnote"', f'<a href="#to-{self.anchor(at)}">{mark}</a>') if has_mark else ("", mark)
        )
        opening = self._open("aside", at, f'{kind} role="doc-footnote"')
        return f"{opening}<p>{mark} {html_text(self._linked(at).runs)}</p></aside>"

    def last_page_starts(self) -> str:
        return self._page_start(next(reversed(self._waiting))) if self._waiting else ""

    def _footnote(self, at: int) -> str:
        return "" if self.blocks[at].note else super()._footnote(at)

    def _provenance(self, block: Block) -> str:
        return ""

    def _page_start(self, page: int) -> str:
        """Pages on which no text begins get their marks with the next one."""
        marks = []
        while page in self._waiting:
            index, _ = self._waiting.popitem(last=False)
            label = escape(self._labels[index])
            marks.append(
                f'<span id="page-{index}" epub:type="pagebreak" role="doc-pagebreak" aria-label="{label}"></span>'
            )
        return "".join(marks)


def _cut(writer: _Writer) -> Iterator[str]:
    """At top sections, and at any section once a chapter is long. There is always one."""
    top = min((block.level for block in writer.blocks if block.kind == BlockKind.HEADING and block.level), default=1)
    elements: list[str] = []
    size = start = 0
    ends_with_heading = False
    for section in cut_sections(writer.blocks):
        more = [*writer.elements(range(start, start := start + len(section)))]
        is_top = section[0].kind == BlockKind.HEADING and section[0].level <= top
        is_full = size + sum(map(len, more)) > MOST_CHAPTER_SIZE and not ends_with_heading
        if more and size > LEAST_CHAPTER_SIZE and (is_top or is_full):
            yield "\n".join(elements)
            elements, size = [], 0
        elements += more
        size, ends_with_heading = size + sum(map(len, more)), section[-1].kind == BlockKind.HEADING
    yield "\n".join([*elements, writer.last_page_starts()])


def _with_notes(writer: _Writer, bodies: Sequence[str]) -> list[str]:
    """A note goes to the end of the chapter with its first mark, to which it leads back."""
    waiting = {writer.anchor(at): at for at, block in enumerate(writer.blocks) if block.note}
    notes: list[str] = []

    def take_note(mark: re.Match[str]) -> str:
        if (at := waiting.pop(mark[1], None)) is None:
            return mark[0]
        notes.append(writer.note(at, has_mark=True))
        return f'<a id="to-{mark[1]}"{mark[0].removeprefix("<a")}'

    whole = []
    for number, body in enumerate(bodies, 1):
        body = _NOTE_MARK.sub(take_note, body)
        if number == len(bodies):
            notes += [writer.note(at, has_mark=False) for at in waiting.values()]
        whole.append("\n".join([body, *notes]))
        notes.clear()
    return whole


class Chapters:
    def __init__(self, blocks: Sequence[Block], write_image: ImageWriter | None, labels: Mapping[int, str]) -> None:
        """`labels` has the number of each page by its index, in the order of the pages."""
        writer = _Writer(blocks, write_image, labels)
        self.direction, self._anchor = writer.direction, writer.anchor
        bodies = _with_notes(writer, list(_cut(writer)))
        named = {f"chapter-{number}.xhtml": body for number, body in enumerate(bodies, 1)}
        self._files = {anchor: name for name, body in named.items() for anchor in _ID.findall(body)}
        self.bodies = {name: _LINK.sub(partial(self._link, name), body) for name, body in named.items()}

    def address_of_block(self, at: int) -> str:
        return self._address(self._anchor(at))

    def address_of_page(self, index: int) -> str:
        return self._address(f"page-{index}")

    def _address(self, anchor: str) -> str:
        return f"{self._files[anchor]}#{anchor}"

    def _link(self, name: str, found: re.Match[str]) -> str:
        """The opening tag of a link in the file with that name."""
        start, anchor, role = found.groups()
        if anchor not in self._files:
            return f"{start}>"
        address = f"#{anchor}" if self._files[anchor] == name else self._address(anchor)
        return f'{start} href="{address}" epub:type="noteref"{role}>' if role else f'{start} href="{address}">'
