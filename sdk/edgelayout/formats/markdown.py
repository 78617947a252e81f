"""GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from edgelayout.formats.images import ImageWriter, description, holds_prose, image_element
from edgelayout.formats.markdown_text import as_line, escape, escape_prose, escape_with_brackets, inline
from edgelayout.formats.text import LISTED, page_reference
from edgelayout.results import Block, BlockKind, Cell, Run, Table
from edgelayout.results.runs import split_lines, without_fonts, without_overall_emphasis
from edgelayout.structure.lists import is_bullet

MAX_HEADING_MARKS = 6
_CLOSING_MARKS = re.compile(r"(?<= )#+$")
_NUMBER = re.compile(r"(\d{1,9})[.)]")


def _cell(cell: Cell, write_image: ImageWriter | None) -> str:
    if "\n" in cell.text:
        text = "<br>".join(map(inline, split_lines(cell.shown_runs)))
    else:
        text = inline(cell.shown_runs) if cell.styled else escape_prose(cell.text)
    if not (write_image and cell.pictures):
        return text
    return " ".join([*(f"![picture]({write_image(place)})" for place in cell.pictures), text]).rstrip()


def _table(table: Table, write_image: ImageWriter | None) -> str:
    if not table.is_plain:
        return table.to_html(write_image and partial(image_element, write_image))
    rows: list[list[str]] = [[] for _ in range(table.shape[0])]
    for cell in table.cells:
        rows[cell.row].append(_cell(cell, write_image))
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|" + " --- |" * len(rows[0]), *body])


def _lines(runs: Sequence[Run]) -> str:
    """The words in a picture or a formula, whose fonts are no emphasis."""
    # Two spaces end a line without ending the paragraph.
    return "  \n".join(as_line(inline(line)) for line in split_lines(without_fonts(runs)))


def _figure(block: Block, write_image: ImageWriter | None) -> str:
    if not write_image:
        return _lines(block.runs)
    image = f"![{escape_with_brackets(description(block))}]({write_image(block.places[0])})"
    return f"{image}\n\n{_lines(block.runs)}" if holds_prose(block) else image


def _block(block: Block, write_image: ImageWriter | None) -> str:
    match block.kind:
        case BlockKind.HEADING:
            marks = "#" * min(block.level + 1, MAX_HEADING_MARKS)
            return _CLOSING_MARKS.sub(r"\\\g<0>", f"{marks} {inline(without_overall_emphasis(block.runs))}")
        case BlockKind.CODE:
            fence = "`" * max([2, *map(len, re.findall("`+", block.text))]) + "`"
            return f"{fence}\n{block.text}\n{fence}"
        case BlockKind.PICTURE | BlockKind.FORMULA | BlockKind.TABLE if not block.table:
            return _figure(block, write_image)
        case BlockKind.RUNNING_LINE:
            return _lines(block.runs) if block.runs else _figure(block, write_image)
        case BlockKind.TABLE if block.table:
            return _table(block.table, write_image)
        case BlockKind.FOOTNOTE if block.note:
            return f"[^{block.note}]: {as_line(inline(block.runs))}"
        case BlockKind.FOOTNOTE if block.marker:
            return f"<sup>{escape(block.marker)}</sup> {inline(block.runs)}"
        case BlockKind.ASIDE:
            return f"> {as_line(inline(block.runs))}"
        case BlockKind.NOTICE:
            return f"*{escape(block.text)}*"
        case _:
            return as_line(inline(block.runs))


class _List:
    def __init__(self) -> None:
        # For each open level, how far its children are indented, and its last number.
        self._open: list[tuple[int, int | None]] = []

    def item(self, block: Block) -> str:
        level = min(block.level, len(self._open))
        indent = self._open[level - 1][0] if level else 0
        last = self._open[level][1] if level < len(self._open) else None
        found, text = _NUMBER.fullmatch(block.marker), inline(block.runs) + escape(page_reference(block))
        number = int(found[1]) if found else None
        # Renderers count on from the first number of a list, and a nested one has to start at 1.
        expected = last + 1 if last is not None else 1 if level else number
        if number is not None and number == expected:
            marker = f"{block.marker} "
        else:
            marker, number = "- ", None
            text = text if is_bullet(block.marker) else f"{escape(block.marker)} {text}"
        self._open[level:] = [(indent + len(marker), number)]
        return " " * indent + marker + as_line(text)


def to_markdown(blocks: Sequence[Block], write_image: ImageWriter | None = None) -> Iterator[tuple[str, Block]]:
    """The output, in one piece for each block that shows."""
    items, gap, kind = None, "", None
    for block in blocks:
        if block.kind in LISTED:
            gap, items = ("", items) if items and block.kind == kind else (gap, _List())
            text, kind = items.item(block), block.kind
        elif text := _block(block, write_image):
            items = None
        else:
            continue
        yield f"{gap}{text}\n", block
        gap = "\n"
