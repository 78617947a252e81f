"""Lay out a table's contents without a PDF, in many widths, alignments and spacings. Lengths are in ems."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.regions.tables.sheet import PrintedTable
from export.models.tables.contents import PARAGRAPH, RULED, TAB, Contents, Entry
from export.models.tables.examples import TrueTable
from export.models.tables.owners import NO_CELL
from export.models.tables.ruling import RULINGS, Frame, draw, rule

MONOSPACE_WIDTH = 0.6
WIDTHS = dict.fromkeys("iljtfr.,:;()[]'I-/", 0.28) | dict.fromkeys("mwMW%", 0.8) | {"—": 1}
LONG_TEXT = 40  # in characters: it will probably be wrapped
# The page's reader ends a segment at a wider gap, and at a narrower one that lies in a gutter.
MAX_SEGMENT_GAP = 0.9
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0  # also for top, middle and bottom


@cache
def _width(word: str) -> float:
    """Near enough to that in a proportional font."""
    return sum(WIDTHS.get(letter, 1 if letter > "\u2e80" else 0.66 if letter.isupper() else 0.52) for letter in word)


class Style:
    """The choices that hold for a whole table."""

    def __init__(self, contents: Contents, rng: random.Random) -> None:
        is_statement = contents.is_statement
        is_wordy = sum(len(entry.text) > LONG_TEXT for entry in contents.entries if entry.column) > 1

        def chance(share: float) -> bool:
            return rng.random() < share

        self.ruling = rng.choices(list(RULINGS), list(RULINGS.values()))[0]
        self.ruling = "grid" if is_wordy and chance(0.25) else self.ruling
        self.ruling = "accounts" if is_statement and chance(0.75) else self.ruling
        self.ruling = rng.choice(contents.rulings or [self.ruling])
        self.is_monospace, self.stretch = chance(0.05), rng.uniform(0.85, 1.1)
        self.space = MONOSPACE_WIDTH if self.is_monospace else rng.uniform(0.21, 0.33)
        self.leading, self.height = rng.triangular(1.0, 1.7, 1.15), rng.uniform(0.9, 1.3)
        self.gutter = rng.choice(
            [rng.uniform(0.25, 1), rng.uniform(0.8, 2), rng.uniform(0.8, 2), rng.uniform(1, 5)]
        ) + self.is_monospace * rng.choice([0.35, 1])
        self.padding = rng.choice([0, rng.uniform(0, 0.4), rng.uniform(0.2, 0.8), rng.uniform(0.2, 1.3)])
        if self.parts_rows:
            self.leading *= rng.choice([1, 1, 1, 1, 1.35])
            self.paragraph_space = rng.choice([0, 0, 0.3, 0.6, 1.1])
        else:
            # Authors keep wrapped rows apart by space, if not by rules.
            self.padding = rng.uniform(0.35, 1.4) if is_wordy and chance(0.75) else self.padding
            self.paragraph_space = self.padding * rng.choice([0, 0, 0.5, 0.8 * is_wordy])
        self.jitter = rng.choice([0, 0, 0, 0.1, 0.5])  # of cells that are placed by hand
        self.bounce = rng.choice([0] * 5 + [0.08, 0.2])  # the same up and down, as in cells of several fonts
        self.head_leading = rng.choice([1] * 5 + [0.9, rng.uniform(1, 1.6), rng.uniform(1, 1.6)])  # as a factor
        self.tab = rng.uniform(0.7, 2)
        self.turns_headings = chance(0.1) and max(entry.column for entry in contents.entries) > 4
        self.underlined_share = rng.choice([0] * 6 + [0.15, 0.4])
        self.is_justified, self.hang, self.indent = chance(0.16), rng.choice([0, 0, 0.7]), rng.choice([0, 0.6, 1, 1.5])
        self.stub_side, self.text_side = rng.choice([LEFT] * 4 + [CENTRE]), rng.choice([LEFT, LEFT, LEFT, CENTRE])
        self.figure_side = RIGHT if is_statement else rng.choice([LEFT, CENTRE, CENTRE, RIGHT])
        self.head_side = rng.choice([None, CENTRE])  # None: as its column
        self.group_side = rng.choice([CENTRE] * 4 + [LEFT] * (not is_statement))
        self.drop = rng.choice(
            [RIGHT] * 5 + [LEFT, CENTRE] if is_statement else [LEFT] * 4 + [CENTRE] * 3 + [RIGHT] * 1
        )
        self.head_drop, self.span_drop = (
            rng.choice([self.drop, CENTRE, RIGHT]),
            rng.choice([self.drop % 1, CENTRE, CENTRE]),
        )
        self.head_style = rng.choices([_core.BOLD_TEXT, 0, _core.ITALIC_TEXT], [6, 4, 0.4])[0]
        self.role_style = rng.choice([_core.BOLD_TEXT, _core.BOLD_TEXT, 0, 0, _core.ITALIC_TEXT])
        self.key_style = _core.BOLD_TEXT * chance(0.5)
        self.stub_style = _core.BOLD_TEXT * chance(0.15)
        self.body_style = _core.CODE_TEXT * self.is_monospace + _core.BOLD_TEXT * chance(0.02)
        self.has_leaders, self.sets_signs_apart = is_statement and chance(0.12), chance(0.8)

    @property
    def parts_rows(self) -> bool:
        return self.ruling in RULED

    def width(self, word: str) -> float:
        if word == TAB:
            return self.tab - 2 * self.space
        return MONOSPACE_WIDTH * len(word) if self.is_monospace else self.stretch * _width(word)

    def line_width(self, words: Sequence[str]) -> float:
        return sum(map(self.width, words)) + self.space * (len(words) - 1)


@dataclass
class _SetLine:
    words: list[str]
    y: float  # from the top of the cell's text
    indent: float
    is_last: bool = False  # of its paragraph


@dataclass
class _Page:
    words: list[tuple[float, float, float, str, int, int]] = field(default_factory=list)  # y, x0, x1, text, style, cell
    turned: dict[int, list[tuple[float, float]]] = field(default_factory=dict)  # by cell, each word's y0 and y1

    def put_turned(self, style: Style, words: Sequence[str], x: float, bottom: float, code: int, owner: int) -> None:
        for number, word in enumerate(words):
            # All are on one line, in the order of reading.
            self.words.append((-1 - owner, x + 1e-6 * number, x + style.height, word, code | style.body_style, owner))
            self.turned.setdefault(owner, []).append((bottom - style.width(word), bottom))
            bottom -= style.width(word) + style.space

    def put(
        self, style: Style, words: Sequence[str], x: float, y: float, code: int, owner: int, space: float = 0
    ) -> float:
        """Returns where the last word ends."""
        end = x
        for word in words:
            end = x + style.width(word)
            if word != TAB:
                self.words.append((round(y, 2), x, end, word, code | style.body_style, owner))
            x = end + (space or style.space)
        return end


def _is_figure(text: str) -> bool:
    return sum(map(str.isalpha, text)) <= 3 and not text[0].isalpha() and len(text) < 24


def _paragraphs(entry: Entry) -> list[list[str]]:
    return [words for paragraph in entry.text.replace(TAB, f" {TAB} ").split(PARAGRAPH) if (words := paragraph.split())]


def _wrapped(entry: Entry, width: float, style: Style, leading: float) -> list[_SetLine]:
    lines: list[_SetLine] = []
    y, first = -leading, entry.indent * style.indent
    for paragraph in _paragraphs(entry):
        is_item = len(paragraph[0]) <= 3 and not paragraph[0][-1].isalnum() and len(paragraph) > 1
        marker = paragraph[: 1 + (TAB in paragraph[1:2])]
        hang = style.line_width(marker) + style.space if is_item else style.hang * (not entry.column)
        y += leading + style.paragraph_space * bool(lines) * (not _is_figure(paragraph[0]))
        lines.append(_SetLine([], y, first))
        used = first - style.space
        for word in paragraph:
            if lines[-1].words and word != TAB and used + style.space + style.width(word) > width + 1e-6:
                lines.append(_SetLine([], y := y + leading, min(first + hang, max(width - style.width(word), 0))))
                used = lines[-1].indent - style.space
            lines[-1].words.append(word)
            used += style.space + style.width(word)
        lines[-1].is_last = True
    return lines


def _is_turned(entry: Entry, contents: Contents, style: Style) -> bool:
    """The heading of a narrow column may read upwards."""
    is_leaf = entry.row + entry.rows == contents.header_rows and entry.columns == 1 and entry.column > 0
    return style.turns_headings and is_leaf and 2 < len(entry.text) < LONG_TEXT and PARAGRAPH not in entry.text


def _column_widths(contents: Contents, style: Style, rng: random.Random) -> list[float]:
    widths = [0.6] * max(entry.column + entry.columns for entry in contents.entries)
    most, most_in_head = rng.choice([7, 10, 14, 20, 28, 40]), rng.choice([0, 5, 9, 30])
    most = rng.choice([14, 20, 28, 40]) if contents.is_statement else most
    for entry in sorted(contents.entries, key=lambda entry: entry.columns):
        if _is_turned(entry, contents, style):
            widths[entry.column] = max(widths[entry.column], style.height)
            continue
        paragraphs = _paragraphs(entry)
        limit = most_in_head * entry.columns if entry.row < (contents.header_rows or 0) else most
        limit = 40 if _is_figure(entry.text) and (most > 7 or contents.is_statement) else limit
        need = max(max(*map(style.width, words), min(style.line_width(words), limit)) for words in paragraphs)
        own = range(entry.column, entry.column + entry.columns)
        lack = (
            need
            + entry.indent * style.indent
            + style.hang * (not entry.column)
            - sum(widths[c] + style.gutter for c in own)
            + style.gutter
        )
        for column in own:
            widths[column] += max(lack, 0) / entry.columns
    if len(widths) > 1 and rng.random() < 0.3:  # the columns after the first are alike
        widths[1:] = [min(max(widths[1:]), 2.5 * width + 2) for width in widths[1:]]
    slack = rng.choice([[1.0], [1.0, 1.0, 1.1, 1.4], [1.2, 1.6, 2.2]])
    return [width * rng.choice(slack) for width in widths]


def _set_line(
    page: _Page, line: _SetLine, box: tuple[float, float, float], side: float, style: Style, code: int, owner: int
) -> float:
    """`box` is the left and right side of the cell's room, and the line's height."""
    (left, right, y), words = box, line.words
    spare = right - left - line.indent - style.line_width(words)
    if side == RIGHT and len(words) > 1 and words[0] in ("$", "€") and style.sets_signs_apart:
        page.put(style, words[:1], left, y, code, owner)
        words, spare = words[1:], right - left - style.line_width(words[1:])
    if side == RIGHT and style.ruling == "accounts" and words[-1][-1] in ")%":  # these hang in the gutter
        spare += min(style.width(words[-1][-1]), style.gutter - 0.3)
    if style.is_justified and side == LEFT and not line.is_last and len(words) > 1:
        return page.put(
            style, words, left + line.indent, y, code, owner, style.space + max(spare, 0) / (len(words) - 1)
        )
    return page.put(style, words, left + line.indent * (side != CENTRE) + side * spare, y, code, owner)


def _visible_span(
    entry: Entry, lines: list[_SetLine], text_end: float, frame: Frame, style: Style, drop: float, side: float
) -> Entry:
    """A cell spans only what a reader can see that it spans, or as the label of a group of rows."""
    if entry.row < frame.header_rows:
        return entry
    if entry.role in ("section", "note") and style.ruling not in ("grid", "tiles", "boxes", "columns", "boxed groups"):
        return entry if text_end > frame.xs[1] or side == CENTRE else replace(entry, columns=1)
    if entry.column > 1 and drop == LEFT and not style.parts_rows and "groups" not in style.ruling:
        bottom = frame.ys[entry.row] + style.padding / 2 + lines[-1].y + 0.1
        return replace(entry, rows=sum(y < bottom for y in frame.ys[entry.row : entry.row + entry.rows]))
    return entry


def typeset(contents: Contents, style: Style, rng: random.Random) -> TrueTable:
    entries, head = contents.entries, contents.header_rows or 0
    xs = [0.0, *accumulate(width + style.gutter for width in _column_widths(contents, style, rng))]
    # Where rules part the rows, nothing keeps an author from spacing each cell differently.
    looseness = 0.5 if style.parts_rows and rng.random() < 0.3 else 0
    leadings = [
        style.leading * (1 + looseness * rng.random() ** 3) * (style.head_leading if entry.row < head else 1)
        for entry in entries
    ]
    texts = [
        [_SetLine([entry.text], style.line_width(entry.text.split()) - 1, 0)]
        if _is_turned(entry, contents, style)
        else _wrapped(entry, xs[entry.column + entry.columns] - xs[entry.column] - style.gutter, style, leading)
        for entry, leading in zip(entries, leadings, strict=True)
    ]
    heights = [0.0] * max(entry.row + entry.rows for entry in entries)
    for entry, lines in sorted(zip(entries, texts, strict=True), key=lambda pair: pair[0].rows):
        lack = lines[-1].y + style.leading + style.padding - sum(heights[entry.row : entry.row + entry.rows])
        sharers = range(entry.row, entry.row + entry.rows)[0 if style.span_drop else -1 :]
        for row in sharers:
            heights[row] += max(lack, 0) / len(sharers)
    # Space above a row: under the header, before a section or a group, and now and then for no reason.
    unevenness, above = rng.choice([0, 0, 0, 0.1, 0.7, 1.5]), [0.0] * len(heights)
    before_groups = rng.choice([0, 0, 0.4, 1.1]) * (not style.parts_rows)
    for entry in entries:
        if entry.row >= head and (entry.role == "section" or entry.rows > 1):
            above[entry.row] = before_groups
    for row in range(1, min(head + 1, len(heights))):
        above[row] = rng.choice([0, 0.3, 0.6]) * (not style.parts_rows)
    ys = [
        0.0,
        *accumulate(
            height + space + unevenness * rng.random() ** 3 for height, space in zip(heights, above, strict=True)
        ),
    ]
    frame = Frame(xs, ys, style.gutter, head)

    figures = [0] * len(xs)
    for entry in entries:
        figures[entry.column] += (entry.row >= head) * (1 if _is_figure(entry.text) else -1)
    sides = [style.figure_side if count > 0 else style.text_side for count in figures]
    sides[0], section_side = style.stub_side * (not contents.is_statement), rng.choice([LEFT, LEFT, LEFT, CENTRE])
    page, seen, underlines = _Page(), [], []
    for owner, (entry, lines) in enumerate(zip(entries, texts, strict=True)):
        side, code = sides[entry.column], style.role_style if entry.role else style.stub_style * (not entry.column)
        code = style.key_style if entry.role == "key" else code * (entry.role != "note")
        drop = style.span_drop if entry.rows > 1 else style.drop
        if entry.row < head:
            side = style.group_side if entry.columns > 1 else side if style.head_side is None else style.head_side
            code, drop = style.head_style, style.head_drop
        elif entry.columns > 1:
            side = section_side if entry.role == "section" else LEFT if entry.role else side % 1
        top = ys[entry.row] + above[entry.row] + (style.padding + style.leading) / 2
        top += drop * (ys[entry.row + entry.rows] - (style.padding + style.leading) / 2 - top - lines[-1].y)
        left, right = xs[entry.column] + style.gutter / 2, xs[entry.column + entry.columns] - style.gutter / 2
        if _is_turned(entry, contents, style):
            bottom = ys[entry.row + entry.rows] - (style.padding + style.leading - 1) / 2
            page.put_turned(style, entry.text.split(), left + side * (right - left - style.height), bottom, code, owner)
            seen.append(entry)
            continue
        top += style.bounce * rng.uniform(-1, 1)
        shift, ends = min(style.jitter, style.gutter / 4) * rng.uniform(-1, 1), []
        is_underlined = rng.random() < style.underlined_share and not _is_figure(entry.text)
        for line in lines:
            first, y = len(page.words), top + line.y
            ends.append(_set_line(page, line, (left + shift, right + shift, y), side, style, code, owner))
            if is_underlined and first < len(page.words) and (len(lines) < 3 or rng.random() < 0.3):
                underlines.append(rule(page.words[first][1], y + 0.42, ends[-1], y + 0.47))
        if (
            style.has_leaders
            and not entry.column
            and entry.row >= head
            and entry.role != "section"
            and (dots := int((right - ends[-1] - 0.3) / style.width("."))) > 3
        ):
            page.put(style, ["." * dots], ends[-1] + 0.3, top + lines[-1].y, 0, NO_CELL)
        seen.append(_visible_span(entry, lines, max(ends), frame, style, drop, side))

    shapes = np.array(draw(entries, frame, style.ruling, rng) + underlines, np.float64).reshape(-1, 6)
    places = np.array([(e.row, e.column, e.row + e.rows - 1, e.column + e.columns - 1) for e in seen])
    return TrueTable(*_printed(page, shapes, style, rng), places, contents.header_rows)


def _printed(
    page: _Page, shapes: NDArray[np.float64], style: Style, rng: random.Random
) -> tuple[PrintedTable, str, NDArray[np.intp]]:
    """As the page's reader would give it, with the styles and the cell of each word."""
    page.words.sort()
    ys_of_words, x0, x1, words, codes, owners = zip(*page.words, strict=True)
    middles, cells = np.array(ys_of_words), np.array(owners)
    gaps = np.subtract(x0[1:], x1[:-1])
    is_apart = (
        (np.diff(middles) > 0) | (gaps > MAX_SEGMENT_GAP) | ((np.diff(cells) != 0) & (gaps > rng.uniform(0.4, 1.2)))
    )
    boxes = np.column_stack([x0, middles - style.height / 2, x1, middles + style.height / 2])
    for owner, extents in page.turned.items():
        boxes[cells == owner, 1::2] = extents
    printed = PrintedTable(list(words), boxes, np.cumsum([0, *is_apart], dtype=np.int32), shapes, angle=0, font_size=1)
    return printed, "\0".join(chr(code) * len(word) for word, code in zip(words, codes, strict=True)), cells
