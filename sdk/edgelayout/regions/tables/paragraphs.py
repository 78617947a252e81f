"""Which of a cell's line breaks end a paragraph or a list item. The others are where its text was wrapped."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

from edgelayout.regions.lines import LineJoiner
from edgelayout.regions.markers import LEAST_INDENT_EM, MAX_LEVEL, UNSURE_BULLETS, is_bullet, split_marker
from edgelayout.regions.prose import ends_sentence
from edgelayout.regions.tables.model import Grid

# Lines that stand this much further apart than the table's closest ones have the space of a paragraph between them.
# After a full line without a full stop, it takes the second figure.
LEAST_SPACING_EM, AMPLE_SPACING_EM = 0.2, 0.4
# Lines that are closer than this are one line with raised text, and those further apart than that are never wrapped.
LEAST_LEADING_EM, MAX_LEADING_EM = 0.9, 2.1
# A line was ended on purpose if the next word would have fitted on it with this much to spare: a space, and some doubt.
# Without a full stop, it takes the second figure.
LEAST_ROOM_EM, AMPLE_ROOM_EM = 1.0, 3.0


class _Line(NamedTuple):
    """In ems, in the table's own frame."""

    x0: float
    y0: float
    x1: float
    y1: float
    first_word_end: float
    second_word_start: float


def _step(above: _Line, below: _Line) -> float:
    """A word in another font can make a line reach further up or down, but seldom both."""
    return min(below.y0 - above.y0, below.y1 - above.y1)


class Paragraphs:
    def __init__(self, grid: Grid, joiner: LineJoiner) -> None:
        self._grid, self._joiner = grid, joiner
        self.wrapped = list(compress(range(len(grid.lines)), grid.lines))  # the cells of several lines

    @cached_property
    def _leading(self) -> float:
        """The lower quartile, since some lines are smaller or hold a raised mark."""
        pairs = (pair for at in self.wrapped for pair in pairwise(map(_Line._make, self._grid.lines[at])))
        steps = sorted(step for above, below in pairs if (step := _step(above, below)) > LEAST_LEADING_EM)
        return min(steps[len(steps) // 4], MAX_LEADING_EM) if steps else MAX_LEADING_EM

    @cached_property
    def _widths(self) -> dict[tuple[int, int], float]:
        """By first column and span, the longest line. The room for text is at least that wide."""
        grid, widths = self._grid, dict[tuple[int, int], float]()
        for at in self.wrapped:
            key = grid.columns[at], grid.column_spans[at]
            widths[key] = max(widths.get(key, 0), *(line.x1 - line.x0 for line in map(_Line._make, grid.lines[at])))
        return widths

    def _is_ended(self, at: int, left: float, above: _Line, below: _Line, last: str, text: str) -> bool:
        """Whether a paragraph ends between the lines `last` and `text` of a cell whose text begins at `left`."""
        needed = above.x1 - left + below.first_word_end - below.x0
        room = self._widths[self._grid.columns[at], self._grid.column_spans[at]] - needed
        is_stopped = last.endswith(":") or ends_sentence(last)
        if text[:1].islower() and not (is_stopped or last.endswith(";")):
            return room > AMPLE_ROOM_EM and _step(above, below) > self._leading + LEAST_SPACING_EM
        is_short = room > (LEAST_ROOM_EM if is_stopped else AMPLE_ROOM_EM)
        spacing = LEAST_SPACING_EM if is_stopped or room > LEAST_ROOM_EM else AMPLE_SPACING_EM
        return is_short or _step(above, below) > self._leading + spacing

    def of(self, at: int) -> tuple[str, str, tuple[int, ...]]:
        """A cell's text with a line for each paragraph, its styles, and its `depths`."""
        grid = self._grid
        text, codes = grid.texts[at], grid.styles[at]
        texts = text.split("\n")
        # Headings are broken by hand, to keep their columns narrow.
        if grid.rows[at] < grid.header_rows:
            return *self._joined(text, codes), ()
        lines, markers = [*map(_Line._make, grid.lines[at])], _markers(texts)
        starts, left = [0], min(line.x0 for line in lines)
        for n in range(1, len(lines)):
            if markers[n] or self._is_ended(at, left, lines[n - 1], lines[n], texts[n - 1], texts[n]):
                starts.append(n)
        if len(starts) == 1:
            return *self._joined(text, codes), ()
        offsets = [*accumulate((len(line) + 1 for line in texts), initial=0)]
        spans = [slice(offsets[first], offsets[end] - 1) for first, end in pairwise([*starts, len(lines)])]
        parts, styles = zip(*[self._joined(text[span], codes[span]) for span in spans], strict=True)
        depths = _depths([lines[n].x0 if markers[n] else None for n in starts]) if any(markers) else ()
        return "\n".join(parts), "\0".join(styles) if codes else "", depths

    def _joined(self, text: str, codes: str) -> tuple[str, str]:
        text, joined = self._joiner.join(text, codes or text)
        return text, joined if codes else ""


def _markers(lines: Sequence[str]) -> list[bool]:
    """Which lines begin a list item. A number or a dash may just have been wrapped, so it needs another like it."""
    found = [split_marker(line) for line in lines]
    kinds = Counter(kind for _, _, kind in found)
    return [
        line.startswith(f"{marker} ")
        and bool(marker)
        and (kinds[kind] > 1 or (is_bullet(marker) and marker not in UNSURE_BULLETS))
        for line, (marker, _, kind) in zip(lines, found, strict=True)
    ]


def _depths(lefts: Sequence[float | None]) -> tuple[int, ...]:
    """From where each item begins. None is a paragraph."""
    depths: list[int] = []
    open_lefts: list[float] = []
    for left in lefts:
        if left is not None:
            open_lefts = [*[x for x in open_lefts if x + LEAST_INDENT_EM <= left][:MAX_LEVEL], left]
        depths.append(0 if left is None else len(open_lefts))
    return tuple(depths)
