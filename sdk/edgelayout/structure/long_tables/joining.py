"""Putting the parts of a table together: whether they belong together, and which rows are repeated."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

from edgelayout.regions.tables.matching import (
    LEAST_SHARED,
    Extents,
    Match,
    extents_of,
    is_level,
    match_columns,
    renumbered,
)
from edgelayout.results import Cell, Place, Run, Table
from edgelayout.structure.long_tables.cut_rows import is_cut, made_whole
from edgelayout.structure.long_tables.parting import Rows, parted, rows_of
from edgelayout.structure.passage import Passage

# No header is deeper, even where the model cuts its wrapped lines into rows.
MAX_HEADER_ROWS = 6
# A longer text is no heading of a column.
MAX_HEADING_CHARACTERS = 80
# Two tables that begin with this many of the same labels are records of one kind.
LEAST_RECORD_ROWS = 3
# The sides of two parts of a ruled table are this close, in points.
MAX_SIDE_SHIFT = 1.5

_WORD, _DIGIT, _LETTER = re.compile(r"\w+"), re.compile(r"\d"), re.compile(r"[^\W\d_]")
_MARKS = frozenset({"continued", "cont", "d", "contd"})


def _words(rows: Rows) -> list[str]:
    """Sorted, so that it does not matter how the model has cut them into cells."""
    words = _WORD.findall(" ".join([cell.text for row in rows for cell in row]).lower())
    return sorted([word for word in words if word not in _MARKS])


def _header_rows(rows: Rows) -> int:
    return next((at for at, row in enumerate(rows) if row and not row[0].is_header), len(rows))


def _is_bold(row: Sequence[Cell]) -> bool:
    return all(cell.runs[0].bold for cell in row if cell.text) and any(cell.text for cell in row)


def _is_figure(text: str) -> bool:
    return len(_DIGIT.findall(text)) > len(_LETTER.findall(text))


def _ends_a_row(rows: Rows, count: int) -> bool:
    """No cell of the first rows reaches below them."""
    return all(at + cell.row_span <= count for at, row in enumerate(rows[:count]) for cell in row)


def _is_another_record(upper: Rows, lower: Rows) -> bool:
    """Fields under the same labels, in the same order, are a table each. Their first row may be the same too."""
    labels = [[row[0].text for row in rows[:LEAST_RECORD_ROWS] if not row[0].column] for rows in (upper, lower)]
    is_headed = _header_rows(upper) > 1 or len(upper[0]) > 2
    return not is_headed and labels[0] == labels[1] and len({*labels[0]} - {""}) == LEAST_RECORD_ROWS


def _first_row_height(rows: Rows, place: Place) -> float:
    """With the rows that its cells span, since those are kept on one page."""
    count = max((cell.row_span for row in rows[:1] for cell in row), default=1)
    tops = (cell.bbox.y0 for row in rows[count : count + 1] for cell in row if cell.bbox)
    return min(tops, default=place.bbox.y1) - place.bbox.y0


class LongTable:
    """Nothing is done to the cells until a second part comes."""

    def __init__(self, first: Passage) -> None:
        self._parts = [first]

    @property
    def last(self) -> Place:
        return self._parts[-1].block.places[0]

    @cached_property
    def _cells(self) -> tuple[Cell, ...]:
        table = self._parts[0].block.table
        return table.cells if table else ()

    @cached_property
    def _rows(self) -> list[list[Cell]]:
        """A cell's `row` is set at the end."""
        return rows_of(self._cells)

    @cached_property
    def _is_level(self) -> bool:
        return is_level(self._cells, default=True)

    @cached_property
    def _extents(self) -> Extents:
        """Where the columns are, or would be, in the last part."""
        return extents_of(self._cells, self._is_level)

    @cached_property
    def _width(self) -> int:
        return max(cell.column + cell.column_span for cell in self._cells)

    @cached_property
    def _head(self) -> Rows:
        """The header that the last rows stand under. Where tables are stacked, that is not the first."""
        rows = self._rows
        starts = [at for at in range(1, len(rows)) if rows[at][0].is_header and not rows[at - 1][0].is_header]
        return rows[max(starts, default=0) :][:MAX_HEADER_ROWS]

    def _comes_next(self, place: Place) -> bool:
        """On the next page, or at the top of the next column."""
        (page, last), box = self.last, place.bbox
        is_beside = box.y0 < last.y1 and (box.x0 >= last.x1 or box.x1 <= last.x0)
        return place.page == page + 1 or (place.page == page and is_beside and self._is_level)

    def _repeated_rows(self, rows: Rows) -> tuple[int, int]:
        """How many rows of `rows` repeat the header, and down to which of its rows. A title over it may be left off."""
        head, count = self._head, _header_rows(self._head)
        ends = [count] if count else range(1, _header_rows(rows) + 1)
        first_words = cache(lambda own: _words(rows[:own]))
        for end in [*ends, *range(count - 1, 0, -1), *range(count + 1, min(_header_rows(rows), len(head)) + 1)]:
            for wanted in filter(None, (_words(head[begin:end]) for begin in range(end))):
                for own in range(1, min(len(rows), MAX_HEADER_ROWS) + 1):
                    if len(first_words(own)) > len(wanted):
                        break
                    if first_words(own) == wanted and _ends_a_row(rows, own):
                        return own, end
        return 0, 0

    def _has_own_header(self, rows: Rows) -> bool:
        """The model sees one part alone, and takes some rows for headers that the whole table shows to be data."""
        if not rows or not _header_rows(rows):
            return False
        first, body = rows[0], [row for row in self._rows[-MAX_HEADER_ROWS:] if not row[0].is_header]
        if _is_bold(first) and not any(map(_is_bold, body)):
            return True
        if _header_rows(self._head) and _is_bold(self._head[0]) and not _is_bold(first):
            return False
        texts = [cell.text for cell in first if cell.text]
        if 2 * len(texts) <= len(first) or max(map(len, texts)) > MAX_HEADING_CHARACTERS:
            return False
        figures = {cell.column for row in body[-2:] for cell in row if _is_figure(cell.text)}
        in_figures = [_is_figure(cell.text) for cell in first if cell.column in figures and cell.text]
        return not any(in_figures)

    def _match(self, part: Passage, table: Table, is_sure: bool) -> Match | None:
        """`is_sure` says that the text shows the table to go on, so that its columns may have other widths."""
        last, box, width = self.last.bbox, part.block.places[0].bbox, table.shape[1]
        shifts = (last.x0 - box.x0, last.x1 - box.x1) if self._is_level else (last.y0 - box.y0, last.y1 - box.y1)
        match = match_columns(self._extents, extents_of(table.cells, self._is_level), (0, *shifts))
        is_same = match and all(span == match.upper.get(column, span) for column, span in match.lower.items())
        if width == self._width and (is_sure or is_same):
            identity = {column: range(column, column + 1) for column in range(width)}
            return Match(identity, identity, width, shift=match.shift if match else shifts[0], shared=1)
        if not match or is_sure or match.shared >= LEAST_SHARED:
            return match
        # Of a row or two, most columns can be empty.
        is_framed_alike = abs(shifts[0] - shifts[1]) < MAX_SIDE_SHIFT
        lies_within = match.width == len(match.upper) and table.shape[0] == 1
        return match if is_framed_alike or lies_within else None

    def takes(self, part: Passage, is_announced: bool, room: float) -> bool:
        """Adds the part if it continues this table. `is_announced` says that a mark such as "(continued)" says so.

        `room` is the height that was left unused under the last part.
        """
        table, place = part.block.table, part.block.places[0]
        if not table or not self._comes_next(place) or is_level(table.cells, self._is_level) != self._is_level:
            return False
        rows = rows_of(table.cells)
        if not is_announced and _is_another_record(self._rows, rows):
            return False
        repeated, header_rows = self._repeated_rows(rows)
        if self._is_level and not is_announced and room > _first_row_height(rows[repeated:], place):
            return False
        if not (match := self._match(part, table, is_sure=is_announced or repeated > 0)):
            return False
        body = renumbered(rows[repeated:], match.lower, table.shape[1], match.width)
        upper = renumbered(self._rows, match.upper, self._width, match.width)
        if body is None or upper is None:
            return False
        if self._has_own_header(body) and not is_cut(upper, body) and not (is_announced and repeated):
            return False
        # Tables side by side are one only if their text says so.
        if place.page == self.last.page and not (repeated or is_announced or _header_rows(rows) < _header_rows(upper)):
            return False
        if not _header_rows(self._head):
            upper[:header_rows] = [[cell._replace(is_header=True) for cell in row] for row in upper[:header_rows]]
        self._add(upper, [[cell._replace(is_header=False) for cell in row] for row in body], match)
        self._parts.append(part)
        return True

    def takes_rest(self, text: Passage) -> bool:
        """Adds a paragraph at the top of the next page, if it is the rest of one cell."""
        (page, box), block = text.block.places[0], text.block
        if page != self.last.page + 1 or len(block.places) > 1 or not (self._is_level and block.text[:1].islower()):
            return False
        under = [column for column, (begin, end) in self._extents.items() if begin < box.x1 and box.x0 < end]
        if len(under) != 1:
            return False
        styled = () if all(run.is_plain for run in block.runs) else block.runs
        rest = [Cell(0, under[0], block.text, box, styled=styled, page=page)]
        if is_taken := is_cut(self._rows, [rest]):
            made_whole(self._rows, rest)
            self._parts.append(text)
        return is_taken

    def _add(self, upper: list[list[Cell]], body: list[list[Cell]], match: Match) -> None:
        self._rows, self._width = upper, match.width
        earlier = {match.upper[at].start: (a - match.shift, b - match.shift) for at, (a, b) in self._extents.items()}
        self._extents = earlier | extents_of([cell for row in body for cell in row], self._is_level)
        if body and is_cut(upper, body):
            made_whole(upper, body.pop(0))
        upper += body

    def passages(self) -> Iterator[Passage]:
        first, blocks = self._parts[0], [part.block for part in self._parts]
        if len(blocks) == 1:
            return parted(first)
        cells = [cell._replace(row=at) for at, row in enumerate(self._rows) for cell in row]
        block = first.block._replace(
            runs=(Run("\n".join([block.text for block in blocks])),),
            places=tuple(block.places[0] for block in blocks),
            starts=tuple(accumulate(len(block.text) + 1 for block in blocks[:-1])),
            table=Table(cells),
        )
        return parted(first._replace(block=block))
