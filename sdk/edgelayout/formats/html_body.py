"""Blocks as HTML elements. They are also well-formed XML, as EPUB needs."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import accumulate, groupby

from edgelayout.characters import is_mostly_right_to_left
from edgelayout.formats.anchors import Targets
from edgelayout.formats.formulas import is_all_displayed
from edgelayout.formats.images import ImageWriter, description, holds_prose, image_element, is_shown
from edgelayout.formats.text import LISTED, in_place_of_picture, page_reference
from edgelayout.regions.markers import is_bullet
from edgelayout.results import Block, BlockKind
from edgelayout.results.markup import html_text
from edgelayout.results.runs import Styled, after, before, without_overall_emphasis

MAX_HEADING_LEVEL = 6
# For the elements below. It leaves the font, the colours and the margins of the page to whoever shows them.
STYLE = """\
h1, h2, h3, h4, h5, h6 { line-height: 1.25 }
figure { margin: 1.5em 0; overflow-x: auto }
figcaption, aside, .running-line { font-size: 0.9em }
figcaption { margin: 0.4em 0 }
img { max-width: 100%; height: auto }
pre { overflow-x: auto }
table { border-collapse: collapse; font-size: 0.9em; overflow-wrap: normal }
th, td { border: 1px solid #999; padding: 3px 8px; text-align: start; vertical-align: top }
td > p, td > ul, td > ol { margin: 0 0 0.4em }
aside { border-inline-start: 3px solid #999; margin: 0.6em 0; padding-inline-start: 0.7em }
.equation { display: flex; align-items: center; gap: 1em }
.equation math { flex: 1 }
.lines { white-space: pre-line }
.marked { list-style: none }
.alt-text { font-style: italic }
.notice { border: 1px dashed; padding: 0.7em }"""
# So many characters of so many blocks tell the direction of them all.
SAMPLE_SIZE = 200
_NUMBER = re.compile(r"(\d{1,9})\.")
_LETTER = re.compile(r"[^\W\d_]")


def _direction(text: str) -> str:
    """By most of the letters. dir="auto" goes by the first, which may be of a Latin name."""
    return "rtl" if not text.isascii() and is_mostly_right_to_left(text) else "ltr"


class BodyWriter:
    """Each block is written once, and in its turn."""

    def __init__(self, blocks: Sequence[Block], write_image: ImageWriter | None, first_number: int = 0) -> None:
        self.blocks, self._write_image = blocks, write_image
        self.direction = _direction("".join([block.text[:SAMPLE_SIZE] for block in blocks[:SAMPLE_SIZE]]))
        # The positions in `Document.blocks`, which has no running lines.
        self._numbers = [*accumulate((block.kind != BlockKind.RUNNING_LINE for block in blocks), initial=first_number)]
        self._targets = Targets(blocks, partial(is_shown, has_images=write_image is not None))

    def anchor(self, at: int) -> str:
        """The id of a block's element."""
        return f"block-{self._numbers[at]}"

    def elements(self, positions: range) -> Iterator[str]:
        for kind, group in groupby(positions, lambda at: self.blocks[at].kind):
            if kind == BlockKind.ASIDE:
                yield self._aside(list(group))
            elif kind in LISTED:
                items = "".join(self._items(list(group)))
                yield items if kind == BlockKind.LIST_ITEM else f'<nav role="doc-toc">{items}</nav>'
            else:
                yield from filter(None, map(self._element, group))

    # EPUB and streams differ in the next four.

    def _linked(self, at: int) -> Block:
        return self._targets.linked(at, self.anchor)

    def _page_start(self, page: int) -> str:
        """What goes before the first text of a page. It is asked for at each place of each block."""
        return ""

    def _provenance(self, block: Block) -> str:
        """Every block says where it stood, so that an app can go from the reflowed text back to the page."""
        places = ";".join([f"{page} {x0} {y0} {x1} {y1}" for page, (x0, y0, x1, y1) in block.places])
        return f' data-places="{places}"'

    def _footnote(self, at: int) -> str:
        block = self.blocks[at]
        name = f' id="note-{block.note}"' if block.note else ""
        mark = f"<sup{name}>{escape(block.marker)}</sup> " if block.marker else ""
        return self._with_text("aside", at, ' role="doc-footnote"', mark)

    def _open(self, tag: str, at: int, attributes: str = "") -> str:
        block = self.blocks[at]
        direction = _direction(text := block.text)
        own = f' dir="{direction}"' if direction != self.direction and _LETTER.search(text) else ""
        name = "" if block.kind == BlockKind.RUNNING_LINE else f' id="{self.anchor(at)}"'
        return f"<{tag}{name}{self._provenance(block)}{own}{attributes}>"

    def _text(self, at: int, lead: str = "") -> str:
        """With the start of each page where it falls."""
        block = self._linked(at)
        runs = without_overall_emphasis(block.runs) if block.kind == BlockKind.HEADING else block.runs
        parts, done = [self._page_start(block.places[0].page), lead], 0
        for place, start in zip(block.places[1:], block.starts, strict=False):
            if page_start := self._page_start(place.page):
                head, runs = _split(runs, start - done)
                parts += html_text(head), page_start
                done += sum(len(run.text) for run in head)
        text = "".join(parts) + html_text(runs)
        return text if block.kind == BlockKind.CODE else text.replace("\n", "<br/>\n")

    def _with_text(self, tag: str, at: int, attributes: str = "", lead: str = "") -> str:
        return f"{self._open(tag, at, attributes)}{self._text(at, lead)}</{tag}>"

    def _element(self, at: int) -> str:
        block = self.blocks[at]
        match block.kind:
            case BlockKind.HEADING:
                return self._with_text(f"h{min(block.level + 1, MAX_HEADING_LEVEL)}", at)
            case BlockKind.CODE:
                return self._with_text("pre", at)
            case BlockKind.PICTURE | BlockKind.FORMULA | BlockKind.TABLE:
                return self._figure(at)
            case BlockKind.RUNNING_LINE:
                return self._with_text("p", at, ' class="running-line"') if block.runs else self._figure(at)
            case BlockKind.CAPTION if self._is_in_figure(at):
                return ""
            case BlockKind.FOOTNOTE:
                return self._footnote(at)
            case BlockKind.NOTICE:
                return self._with_text("p", at, ' class="notice" role="note"')
            case _:
                return self._with_text("p", at)

    def _beside(self, at: int) -> Iterator[int]:
        return (other for other in (at - 1, at + 1) if 0 <= other < len(self.blocks))

    def _is_in_figure(self, caption: int) -> bool:
        return any(self.blocks[other].places[0] == self.blocks[caption].figure for other in self._beside(caption))

    def _figure(self, at: int) -> str:
        block = self.blocks[at]
        caption = next((other for other in self._beside(at) if self.blocks[other].figure == block.places[0]), None)
        content = self._figure_content(self._linked(at))
        if not content and caption is None:
            return ""
        opening = self._page_start(block.places[0].page) + self._open("figure", at, f' class="{block.kind}"')
        if caption is not None:
            element = self._with_text("figcaption", caption)
            content = element + content if caption < at else content + element
        return f"{opening}{content}</figure>"

    def _figure_content(self, block: Block) -> str:
        write_image = self._write_image
        if block.table:
            return block.table.to_html(write_image and partial(image_element, write_image))
        if is_all_displayed(block.runs):
            return html_text(block.runs)
        if write_image:
            content = image_element(write_image, block.places[0], description(block))
        else:
            content = block.alt_text and f'<p class="alt-text">{escape(in_place_of_picture(block))}</p>'
        if block.runs and (not write_image or holds_prose(block)):
            content += f'<div class="lines">{html_text(block.runs)}</div>'
        return content

    def _aside(self, positions: Sequence[int]) -> str:
        """The paragraphs and items of a sidebar are in one element."""
        if len(positions) == 1 and not self.blocks[positions[0]].marker:
            return self._with_text("aside", positions[0])
        parts: list[str] = []
        for is_list, group in groupby(positions, lambda at: bool(self.blocks[at].marker)):
            alike = list(group)
            parts += self._items(alike) if is_list else [self._with_text("p", at) for at in alike]
        return f"<aside>{''.join(parts)}</aside>"

    def _item(self, at: int) -> str:
        """Without its closing tag."""
        block = self.blocks[at]
        if block.kind == BlockKind.CONTENTS_ENTRY:
            return self._open("li", at, ' class="marked"') + self._text(at) + escape(page_reference(block))
        if number := _NUMBER.fullmatch(block.marker):
            return self._open("li", at, f' value="{int(number[1])}"') + self._text(at)
        if is_bullet(block.marker):
            return self._open("li", at) + self._text(at)
        return self._open("li", at, ' class="marked"') + self._text(at, f"{escape(block.marker)} ")

    def _items(self, positions: Sequence[int]) -> Iterator[str]:
        lists: list[str] = []  # the open ones, each with an open item
        for at in positions:
            block = self.blocks[at]
            level, tag = min(block.level, len(lists)), "ul" if is_bullet(block.marker) else "ol"
            while len(lists) > level + 1 or (len(lists) > level and lists[-1] != tag):
                yield f"</li></{lists.pop()}>"
            if len(lists) > level:
                yield "</li>"
            else:
                lists.append(tag)
                yield f'<{tag} dir="{_direction(block.text)}">'
            yield self._item(at)
        yield from (f"</li></{tag}>" for tag in reversed(lists))


def _split(runs: Styled, count: int) -> tuple[Styled, Styled]:
    """After so many characters, or before the formula that they end in."""
    done = 0
    for run in runs:
        if run.formula and done < count < done + len(run.text):
            count = done
        done += len(run.text)
    return (before(runs, count), after(runs, count)) if count > 0 else ((), runs)
