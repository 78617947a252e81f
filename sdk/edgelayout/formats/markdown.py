"""GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from edgelayout.formats.formulas import as_symbols, is_all_displayed
from edgelayout.formats.images import ImageWriter, description, holds_prose, image_element
from edgelayout.formats.markdown_anchors import with_anchors
from edgelayout.formats.markdown_text import (
    as_line,
    displayed,
    escape,
    escape_prose,
    escape_with_brackets,
    in_cell,
    inline,
)
from edgelayout.formats.text import LISTED, in_place_of_picture, page_reference
from edgelayout.regions.markers import is_bullet
from edgelayout.results import Block, BlockKind, Cell, Run, Table
from edgelayout.results.runs import split_lines, without_fonts, without_overall_emphasis

MAX_HEADING_MARKS = 6
NOTE_INDENT = " " * 4
_CLOSING_MARKS = re.compile(r"(?<= )#+$")
_NUMBER = re.compile(r"(\d{1,9})[.)]")


def _cell(cell: Cell, write_image: ImageWriter | None) -> str:
    if "\n" in cell.text:
        text = "<br>".join(map(in_cell, split_lines(cell.shown_runs)))
    else:
        text = in_cell(cell.shown_runs) if cell.styled else escape_prose(cell.text)
    if not (write_image and cell.pictures):
        return text
    return " ".join([*(f"![picture]({write_image(place)})" for place in cell.pictures), text]).rstrip()


def _html_table(table: Table, write_image: ImageWriter | None) -> str:
    """Within HTML, "[^1]" is only text, and a note that nothing refers to is not shown. So the references follow it."""
    marks = {run.note: run.text for cell in table.cells for run in cell.styled if run.note}
    if marks:
        table = Table([c._replace(styled=tuple([run._replace(note=None) for run in c.styled])) for c in table.cells])
    html = table.to_html(write_image and partial(image_element, write_image))
    references = ", ".join(f"<sup>{escape(mark)}</sup> [^{note}]" for note, mark in marks.items())
    return f"{html}\n\n{references}" if marks else html


def _table(table: Table, write_image: ImageWriter | None) -> str:
    if not table.is_plain:
        return _html_table(table, write_image)
    rows: list[list[str]] = [[] for _ in range(table.shape[0])]
    for cell in table.cells:
        rows[cell.row].append(_cell(cell, write_image))
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|" + " --- |" * len(rows[0]), *body])


def _paragraph(runs: Sequence[Run]) -> str:
    if "\n" not in (text := inline(runs)):
        return as_line(text)
    # Two spaces end a line without ending the paragraph.
    return "  \n".join([as_line(text) for line in split_lines(runs) if (text := inline(line).strip(" "))])


def _lines(runs: Sequence[Run]) -> str:
    """The words in a picture or a formula, whose fonts are no emphasis."""
    return _paragraph(without_fonts(runs))


def _indented(first: str, others: str, text: str) -> str:
    return first + text.replace("\n", f"\n{others}")


def _figure(block: Block, write_image: ImageWriter | None) -> str:
    if is_all_displayed(block.runs):
        return displayed(block.runs)
    if write_image:
        image = f"![{escape_with_brackets(description(block))}]({write_image(block.places[0])})"
    else:
        image = block.alt_text and f"*{escape(in_place_of_picture(block))}*"
    words = _lines(block.runs) if not write_image or holds_prose(block) else ""
    return "\n\n".join(filter(None, (image, words)))


def _block(block: Block, write_image: ImageWriter | None, anchor: str) -> str:
    match block.kind:
        case BlockKind.HEADING:
            marks = "#" * min(block.level + 1, MAX_HEADING_MARKS)
            return _CLOSING_MARKS.sub(r"\\\g<0>", f"{marks} {anchor}{inline(without_overall_emphasis(block.runs))}")
        case BlockKind.CODE:
            fence = "`" * max([2, *map(len, re.findall("`+", block.text))]) + "`"
            return _below(anchor, f"{fence}\n{block.text}\n{fence}")
        case BlockKind.PICTURE | BlockKind.FORMULA | BlockKind.TABLE:
            return _below(anchor, _table(block.table, write_image) if block.table else _figure(block, write_image))
        case BlockKind.RUNNING_LINE:
            return _lines(block.runs) if block.runs else _figure(block, write_image)
        case BlockKind.FOOTNOTE if block.note:
            return _indented(f"[^{block.note}]: {anchor}", NOTE_INDENT, _paragraph(block.runs))
        case BlockKind.FOOTNOTE if block.marker:
            return f"{anchor}<sup>{escape(block.marker)}</sup> {_paragraph(block.runs)}"
        case BlockKind.NOTICE:
            return f"{anchor}*{escape(block.text)}*"
        case _:
            return anchor + _paragraph(block.runs)


def _below(anchor: str, text: str) -> str:
    return f"{anchor}\n\n{text}" if anchor else text


class _List:
    def __init__(self) -> None:
        # For each open level, how far its children are indented, and its last number.
        self._open: list[tuple[int, int | None]] = []

    def item(self, block: Block, anchor: str) -> str:
        level = min(block.level, len(self._open))
        indent = self._open[level - 1][0] if level else 0
        last = self._open[level][1] if level < len(self._open) else None
        found, text = _NUMBER.fullmatch(block.marker), _paragraph(block.runs) + escape(page_reference(block))
        number = int(found[1]) if found else None
        # Renderers count on from the first number of a list, and a nested one has to start at 1.
        expected = last + 1 if last is not None else 1 if level else number
        if number is not None and number == expected:
            marker = f"{block.marker} "
        else:
            marker, number = "- ", None
            text = text if is_bullet(block.marker) else f"{as_line(escape(block.marker))} {text}"
        self._open[level:] = [(indent + len(marker), number)]
        return _indented(" " * indent + marker + anchor, " " * (indent + len(marker)), text)


def to_markdown(
    blocks: Sequence[Block], write_image: ImageWriter | None = None, latex: bool = True
) -> Iterator[tuple[str, Block]]:
    """The output, in one piece for each block that shows."""
    linked, anchors = with_anchors(blocks if latex else [*map(as_symbols, blocks)], write_image is not None)
    items, kind = None, None
    for at, block in enumerate(linked):
        anchor, goes_on = anchors.get(at, ""), block.kind == kind
        quote = "> " if block.kind == BlockKind.ASIDE else ""
        gap = "" if kind is None else ">\n" if quote and goes_on else "\n"
        if block.kind in LISTED or (quote and block.marker):
            gap, items = ("", items) if items and goes_on else (gap, _List())
            text = items.item(block, anchor)
        elif text := _block(block, write_image, anchor):
            items = None
        else:
            continue
        yield f"{gap}{_indented(quote, quote, text) if quote else text}\n", blocks[at]
        kind = block.kind
