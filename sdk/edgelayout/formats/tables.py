"""A table as CSV, as text and as HTML."""

import csv
import io
import re

from edgelayout.formats.html_text import inline
from edgelayout.results import Cell, Run, Table
from edgelayout.structure.runs import without_overall_emphasis

# What a spreadsheet runs, unless it is a plain signed number or a lone dash. Pasting takes off quotation marks.
_FORMULA = re.compile(r"""[\s"]*(?:=|[+\-@＝＋－＠](?![\d.,\s]*%?$))""")


def _inert_rows(table: Table) -> list[list[str]]:
    """With an apostrophe before each text that a spreadsheet would run."""
    return [[f"'{text}" if _FORMULA.match(text) else text for text in row] for row in table.to_rows()]


def to_tabbed(table: Table) -> str:
    """People paste this into spreadsheets."""
    return "\n".join(map("\t".join, _inert_rows(table)))


def to_csv(table: Table) -> str:
    output = io.StringIO()
    # Every field is quoted, since a spreadsheet set to semicolons would otherwise start a cell in the middle of one.
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(_inert_rows(table))
    return output.getvalue()


def shown_runs(cell: Cell) -> tuple[Run, ...]:
    """A header cell is bold anyway."""
    return without_overall_emphasis(cell.styled) if cell.is_header and cell.styled else cell.runs


def _cell(cell: Cell) -> str:
    tag = "th" if cell.is_header else "td"
    rows = f' rowspan="{cell.row_span}"' if cell.row_span > 1 else ""
    columns = f' colspan="{cell.column_span}"' if cell.column_span > 1 else ""
    return f"<{tag}{rows}{columns}>{inline(shown_runs(cell))}</{tag}>"


def to_html(table: Table) -> str:
    rows = [""] * table.shape[0]
    for cell in table.cells:
        rows[cell.row] += _cell(cell)
    lines = [f"<tr>{row}</tr>" for row in rows]
    count = table.header_rows
    head = ["<thead>", *lines[:count], "</thead>"] if count else []
    return "\n".join(["<table>", *head, "<tbody>", *lines[count:], "</tbody>", "</table>"])
