"""A table as cells."""

import io
import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from operator import attrgetter
from typing import TYPE_CHECKING

from edgelayout.errors import MissingExtraError
from edgelayout.results.cell import Cell

if TYPE_CHECKING:
    import pandas

    from edgelayout.results.table_html import PictureWriter

__all__ = ["Cell", "Table"]

# What a spreadsheet runs, unless it is a plain signed number or a lone dash. Pasting takes off quotation marks.
_FORMULA = re.compile(r"""[\s"]*(?:=|[+\-@＝＋－＠](?![\d.,\s]*%?$))""")
_IS_HEADER = attrgetter("is_header")


class Table:
    """A table as a grid of cells. The cells are found when they are first used."""

    __slots__ = ("_cells",)

    def __init__(self, cells: Iterable[Cell] | Callable[[], Iterable[Cell]]) -> None:
        self._cells = cells if callable(cells) else tuple(cells)

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells, row by row. Together they cover each position of the grid once."""
        cells = self._cells
        if callable(cells):
            cells = self._cells = tuple(cells())
        return cells

    @property
    def is_plain(self) -> bool:
        """Whether it has no spans, no nested list and at most one header row, as a pipe table of Markdown must."""
        return self.header_rows <= 1 and not any(
            cell.row_span > 1 or cell.column_span > 1 or (cell.depths and max(cell.depths) > 1) for cell in self.cells
        )

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        rows = max((cell.row + cell.row_span for cell in self.cells), default=0)
        return rows, max((cell.column + cell.column_span for cell in self.cells), default=0)

    @property
    def header_rows(self) -> int:
        """The number of header rows at the top. In stacked tables, lower rows can have header cells too."""
        return max((cell.row + cell.row_span for cell in takewhile(_IS_HEADER, self.cells)), default=0)

    def to_rows(self, repeat_spans: bool = False) -> list[list[str]]:
        """Return each row as a list of strings. A spanning cell's text is in its first position, or in all of them."""
        row_count, column_count = self.shape
        rows = [[""] * column_count for _ in range(row_count)]
        for cell in self.cells:
            height, width = (cell.row_span, cell.column_span) if repeat_spans else (1, 1)
            for row in rows[cell.row : cell.row + height]:
                row[cell.column : cell.column + width] = [cell.text] * width
        return rows

    def _inert_rows(self) -> list[list[str]]:
        return [[f"'{text}" if _FORMULA.match(text) else text for text in row] for row in self.to_rows()]

    def to_csv(self) -> str:
        """Return the table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
        import csv

        output = io.StringIO()
        # Every field is quoted, since a spreadsheet set to semicolons would otherwise start a cell within one.
        csv.writer(output, quoting=csv.QUOTE_ALL).writerows(self._inert_rows())
        return output.getvalue()

    def to_text(self) -> str:
        """Return a line for each row, with tabs between cells.

        People paste this into spreadsheets, so text that looks like a formula gets an apostrophe as in CSV.
        """
        return "\n".join(["\t".join(row).replace("\n", " ") for row in self._inert_rows()])

    def to_html(self, write_picture: "PictureWriter | None" = None) -> str:
        """Return a `<table>` element. Pictures in cells are left out, unless `write_picture` gives their elements."""
        from edgelayout.results.table_html import table_html

        return table_html(self.cells, self.shape[0], self.header_rows, write_picture)

    def to_pandas(self, numbers: bool = False) -> "pandas.DataFrame":
        """Return a `DataFrame` whose columns are labelled by the header rows.

        Values are strings. With `numbers=True`, figures such as `(1,234)`, `$ 5` and `12 %` become -1234, 5 and 12.
        """
        try:
            import pandas
        except ModuleNotFoundError as error:
            raise MissingExtraError("to_pandas() needs pandas. Install edgelayout[pandas].") from error
        from edgelayout.results.figures import with_numbers

        rows, count = self.to_rows(repeat_spans=True), self.header_rows
        columns = pandas.MultiIndex.from_arrays(rows[:count]) if count > 1 else rows[0] if count else None
        return pandas.DataFrame(with_numbers(rows[count:]) if numbers else rows[count:], columns=columns)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.cells == other.cells

    def __hash__(self) -> int:
        return hash(self.cells)

    def __reduce__(self) -> tuple[type["Table"], tuple[tuple[Cell, ...]]]:
        return Table, (self.cells,)

    def __repr__(self) -> str:
        return "<Table of {} rows and {} columns>".format(*self.shape)
