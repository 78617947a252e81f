"""A table as CSV and as HTML."""

import csv
import io
import re
from html import escape

from edgelayout.results import Cell, Table

# What a spreadsheet runs, unless it is a plain signed number or a lone dash.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?![\d.,\s]*%?$)")


def to_csv(table: Table) -> str:
    rows = (
        [f"'{text}" if _FORMULA.match(text) or text[:1] == "=" else text for text in row] for row in table.to_rows()
    )
    output = io.StringIO()
    # Every field is quoted, since a spreadsheet set to semicolons would otherwise start a cell in the middle of one.
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(rows)
    return output.getvalue()


def _cell(cell: Cell) -> str:
    tag = "th" if cell.is_header else "td"
    rows = f' rowspan="{cell.row_span}"' if cell.row_span > 1 else ""
    columns = f' colspan="{cell.column_span}"' if cell.column_span > 1 else ""
    return f"<{tag}{rows}{columns}>{escape(cell.text, quote=False)}</{tag}>"


def to_html(table: Table) -> str:
    rows = [""] * table.shape[0]
    for cell in table.cells:
        rows[cell.row] += _cell(cell)
    lines = [f"<tr>{row}</tr>" for row in rows]
    count = table.header_rows
    head = ["<thead>", *lines[:count], "</thead>"] if count else []
    return "\n".join(["<table>", *head, "<tbody>", *lines[count:], "</tbody>", "</table>"])
