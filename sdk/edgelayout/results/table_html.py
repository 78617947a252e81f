"""A table as HTML."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import groupby

from edgelayout.results.cell import Cell, CellParagraph
from edgelayout.results.markup import html_text
from edgelayout.results.place import Place

# Gives the element that shows the picture at a place.
PictureWriter = Callable[[Place], str]


def _list(items: Sequence[CellParagraph]) -> str:
    """The first item has the list's depth, and deeper ones lie in the item before them."""
    starts = [at for at, item in enumerate(items) if item.depth <= items[0].depth]
    is_counted = all(items[at].marker == f"{number}." for number, at in enumerate(starts, 1))
    # A marker that a browser would not print itself stays in the text.
    is_marked = not is_counted and any(len(items[at].marker) > 1 for at in starts)
    parts = []
    for at, end in zip(starts, [*starts[1:], len(items)], strict=True):
        marker = f"{escape(items[at].marker)} " if is_marked else ""
        inner = f" {_list(items[at + 1 : end])}" if end > at + 1 else ""
        parts.append(f"<li>{marker}{html_text(items[at].runs)}{inner}</li>")
    tag, style = "ol" if is_counted else "ul", ' class="marked"' if is_marked else ""
    return f"<{tag}{style}>{' '.join(parts)}</{tag}>"


def _elements(cell: Cell) -> Iterator[str]:
    for is_list, paragraphs in groupby(cell.paragraphs, lambda paragraph: paragraph.depth > 0):
        if is_list:
            yield _list(list(paragraphs))
        else:
            yield from (f"<p>{html_text(paragraph.runs)}</p>" for paragraph in paragraphs)


def _cell(cell: Cell, write_picture: PictureWriter | None) -> str:
    # With a space between elements, words stay apart for a program that strips the tags.
    if cell.depths or "\n" in cell.text:
        content = " ".join(_elements(cell))
    else:
        content = html_text(cell.shown_runs) if cell.styled else escape(cell.text, quote=False)
    if cell.pictures and write_picture:
        content = " ".join([*map(write_picture, cell.pictures), content]).rstrip()
    tag = "th" if cell.is_header else "td"
    rows = f' rowspan="{cell.row_span}"' if cell.row_span > 1 else ""
    columns = f' colspan="{cell.column_span}"' if cell.column_span > 1 else ""
    return f"<{tag}{rows}{columns}>{content}</{tag}>"


def table_html(cells: Sequence[Cell], row_count: int, header_rows: int, write_picture: PictureWriter | None) -> str:
    rows = [""] * row_count
    for cell in cells:
        rows[cell.row] += _cell(cell, write_picture)
    lines = [f"<tr>{row}</tr>" for row in rows]
    head = ["<thead>", *lines[:header_rows], "</thead>"] if header_rows else []
    return "\n".join(["<table>", *head, "<tbody>", *lines[header_rows:], "</tbody>", "</table>"])
