"""A cell of a table."""

from typing import NamedTuple

from edgelayout.geometry import Box
from edgelayout.results.place import Place
from edgelayout.results.runs import after, split_lines, without_overall_emphasis
from edgelayout.results.styles import Run


class CellParagraph(NamedTuple):
    """A paragraph or a list item in a cell."""

    runs: tuple[Run, ...]
    depth: int = 0  # of a list item, from 1
    marker: str = ""  # of a list item, as printed; it is not in `runs`


class Cell(NamedTuple):
    """A cell of a table. `row` and `column` count from 0. A cell without words has no `bbox`.

    `text` is plain text for a spreadsheet: an exponent is written as in 10⁶, struck-out words as ~~these~~, and each
    paragraph or list item is on its own line. `runs` has the styles and links.
    """

    row: int
    column: int
    text: str
    bbox: Box | None = None
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False
    styled: tuple[Run, ...] = ()  # empty if all of it is plain, as most cells are
    page: int | None = None  # the index of the page that `bbox` is on
    depths: tuple[int, ...] = ()  # if it holds a list: for each line of `text`, its `CellParagraph.depth`
    pictures: tuple[Place, ...] = ()
    rest: tuple[Place, ...] = ()  # where its words go on, if the end of a page or a column cuts its row

    @property
    def runs(self) -> tuple[Run, ...]:
        """The text, cut where its style or link changes."""
        return self.styled or ((Run(self.text),) if self.text else ())

    @property
    def shown_runs(self) -> tuple[Run, ...]:
        """Without the emphasis that a header cell gets anyway."""
        return without_overall_emphasis(self.styled) if self.is_header and self.styled else self.runs

    @property
    def paragraphs(self) -> tuple[CellParagraph, ...]:
        """`shown_runs`, cut into paragraphs and list items."""
        lines = [tuple(line) for line in split_lines(self.shown_runs)] if self.text else []
        depths = self.depths if len(self.depths) == len(lines) else (0,) * len(lines)
        return tuple(_item(line, at) if at else CellParagraph(line) for line, at in zip(lines, depths, strict=True))

    @property
    def places(self) -> tuple[Place, ...]:
        """Where its words are."""
        return (Place(self.page, self.bbox), *self.rest) if self.bbox and self.page is not None else ()


def _item(line: tuple[Run, ...], depth: int) -> CellParagraph:
    """A line that begins with its marker and a space."""
    marker, _, text = "".join([run.text for run in line]).partition(" ")
    return CellParagraph(after(line, len(marker) + 1), depth, marker) if text else CellParagraph(line, depth)
