"""One self-contained page of semantic HTML, for reflow and screen readers."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import accumulate, groupby

from edgelayout.characters import is_mostly_right_to_left
from edgelayout.formats.images import ImageWriter, description, holds_prose, image_element
from edgelayout.formats.text import LISTED, page_reference
from edgelayout.results import Block, BlockKind, Place
from edgelayout.results.markup import html_text, plain_text
from edgelayout.results.runs import without_overall_emphasis
from edgelayout.structure.lists import is_bullet

MAX_HEADING_LEVEL = 6
STYLE = """\
:root { color-scheme: light dark }
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.55 Georgia, serif }
main { overflow-wrap: break-word }
h1, h2, h3, h4, h5, h6 { line-height: 1.25 }
figure { margin: 1.5rem 0; overflow-x: auto }
figcaption, aside, .running-line { font-size: 0.9em }
figcaption { margin: 0.4rem 0 }
img { max-width: 100%; height: auto }
pre { overflow-x: auto }
table { border-collapse: collapse; font-size: 0.9em; overflow-wrap: normal }
th, td { border: 1px solid #999; padding: 3px 8px; text-align: start; vertical-align: top }
td > p, td > ul, td > ol { margin: 0 0 0.4em }
aside { border-inline-start: 3px solid #999; margin: 0.6rem 0; padding-inline-start: 0.7rem }
.lines { white-space: pre-line }
.marked { list-style: none }
.notice { border: 1px dashed; padding: 0.7rem }"""
# A second guard behind the escaping: nothing in the page may run, or load anything but its own images.
POLICY = "default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'"
_NUMBER = re.compile(r"(\d{1,9})\.")
_LETTER = re.compile(r"[^\W\d_]")


def _direction(text: str) -> str:
    """By most of the letters. dir="auto" goes by the first, which may be of a Latin name."""
    return "rtl" if is_mostly_right_to_left(text) else "ltr"


class _Writer:
    def __init__(self, blocks: Sequence[Block], write_image: ImageWriter | None) -> None:
        self.blocks, self.write_image = blocks, write_image
        self.direction = _direction("".join(block.text[:200] for block in blocks[:200]))
        # The positions in `Document.blocks`, which has no running lines.
        self.numbers = [*accumulate((block.kind != BlockKind.RUNNING_LINE for block in blocks), initial=0)]
        self.headings: dict[Place | None, int] = {
            block.places[0]: self.numbers[at] for at, block in enumerate(blocks) if block.kind == BlockKind.HEADING
        }

    def open(self, tag: str, at: int, attributes: str = "") -> str:
        """Every block says where it stood, so that an app can go from the reflowed text back to the page."""
        block = self.blocks[at]
        places = ";".join(f"{page} {x0} {y0} {x1} {y1}" for page, (x0, y0, x1, y1) in block.places)
        direction = _direction(block.text)
        own = f' dir="{direction}"' if direction != self.direction and _LETTER.search(block.text) else ""
        name = "" if block.kind == BlockKind.RUNNING_LINE else f' id="block-{self.numbers[at]}"'
        return f'<{tag}{name} data-places="{places}"{own}{attributes}>'

    def element(self, tag: str, at: int, content: str, attributes: str = "") -> str:
        return f"{self.open(tag, at, attributes)}{content}</{tag}>"

    def figure(self, at: int, place: Place) -> str:
        block = self.blocks[at]
        if block.table:
            content = block.table.to_html(self.write_image and partial(image_element, self.write_image))
        else:
            content = ""
            if self.write_image:
                content = image_element(self.write_image, place, description(block))
            if block.runs and (not self.write_image or holds_prose(block)):
                content += f'<div class="lines">{html_text(block.runs)}</div>'
        beside = (other for other in (at - 1, at + 1) if 0 <= other < len(self.blocks))
        if (caption := next((other for other in beside if self.blocks[other].figure == place), None)) is not None:
            element = self.element("figcaption", caption, html_text(self.blocks[caption].runs))
            content = element + content if caption < at else content + element
        return content and self.element("figure", at, content, f' class="{block.kind}"')

    def block(self, at: int) -> str:
        block = self.blocks[at]
        match block.kind:
            case BlockKind.HEADING:
                tag = f"h{min(block.level + 1, MAX_HEADING_LEVEL)}"
                return self.element(tag, at, html_text(without_overall_emphasis(block.runs)))
            case BlockKind.CODE:
                return self.element("pre", at, html_text(block.runs))
            case BlockKind.PICTURE | BlockKind.FORMULA | BlockKind.TABLE:
                return self.figure(at, block.places[0])
            case BlockKind.RUNNING_LINE if not block.runs:  # a logo
                return self.figure(at, block.places[0])
            case BlockKind.RUNNING_LINE:
                return self.element("p", at, html_text(block.runs), ' class="running-line"')
            case BlockKind.CAPTION if block.figure:
                return ""
            case BlockKind.FOOTNOTE:
                name = f' id="note-{block.note}"' if block.note else ""
                mark = f"<sup{name}>{escape(block.marker)}</sup> " if block.marker else ""
                return self.element("aside", at, mark + html_text(block.runs), ' role="doc-footnote"')
            case BlockKind.ASIDE:
                return self.element("aside", at, html_text(block.runs))
            case BlockKind.NOTICE:
                return self.element("p", at, html_text(block.runs), ' class="notice" role="note"')
            case _:
                return self.element("p", at, html_text(block.runs))

    def entry(self, block: Block) -> str:
        title = html_text(block.runs)
        if block.target in self.headings:
            title = f'<a href="#block-{self.headings[block.target]}">{title}</a>'
        return title + escape(page_reference(block))

    def items(self, positions: Sequence[int]) -> Iterator[str]:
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
            if block.kind == BlockKind.CONTENTS_ENTRY:
                yield self.open("li", at, ' class="marked"') + self.entry(block)
            elif number := _NUMBER.fullmatch(block.marker):
                yield self.open("li", at, f' value="{number[1]}"') + html_text(block.runs)
            elif tag == "ol":
                yield self.open("li", at, ' class="marked"') + f"{escape(block.marker)} {html_text(block.runs)}"
            else:
                yield self.open("li", at) + html_text(block.runs)
        yield from (f"</li></{tag}>" for tag in reversed(lists))

    def body(self) -> Iterator[str]:
        for kind, group in groupby(range(len(self.blocks)), lambda at: self.blocks[at].kind):
            if kind in LISTED:
                items = "".join(self.items(list(group)))
                yield items if kind == BlockKind.LIST_ITEM else f'<nav role="doc-toc">{items}</nav>'
            else:
                yield from filter(None, map(self.block, group))


def to_html(blocks: Sequence[Block], write_image: ImageWriter | None) -> str:
    writer = _Writer(blocks, write_image)
    headings = [block for block in blocks if block.kind == BlockKind.HEADING]
    title = plain_text(min(headings, key=lambda block: block.level).runs) if headings else "Document"
    head = [
        "<!DOCTYPE html>",
        f'<html dir="{writer.direction}">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{escape(title)}</title>\n<style>\n{STYLE}\n</style>\n</head>\n<body>\n<main>",
    ]
    return "\n".join([*head, *writer.body(), "</main>\n</body>\n</html>\n"])
