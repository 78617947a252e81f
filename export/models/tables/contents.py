"""What a made-up table says, and the writer that gives it text from real tables."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from export.models.tables.examples import TrueTable

PARAGRAPH, TAB = "¶", "⇥"  # within a cell, they break a line and leave a wide gap in it
RULED = ("grid", "grid", "grid", "rows", "tiles", "boxes")  # the rulings that part all rows
MAX_TEXT_LENGTH = 300  # in characters
MONTHS = "January February March April May June July August September October November December".split()


@dataclass(slots=True)
class Entry:
    """A cell with text."""

    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1
    indent: int = 0  # in steps
    role: str = ""  # "section" or "total", where it is set apart from the body


class Contents(NamedTuple):
    entries: list[Entry]
    header_rows: int | None
    is_statement: bool = False
    rulings: tuple[str, ...] = ()  # those without which a reader could not tell its cells; empty if any will do


def compacted(entries: Iterable[Entry], header_rows: int | None) -> tuple[list[Entry], int | None]:
    """Without the rows and columns in which no text starts."""
    entries = [entry for entry in entries if entry.text.strip(f" {PARAGRAPH}")]
    rows, columns = sorted({entry.row for entry in entries}), sorted({entry.column for entry in entries})

    def count(numbers: list[int], end: int) -> int:
        return sum(number < end for number in numbers)

    moved = [
        replace(
            e,
            row=(row := rows.index(e.row)),
            column=(column := columns.index(e.column)),
            rows=count(rows, e.row + e.rows) - row,
            columns=count(columns, e.column + e.columns) - column,
        )
        for e in entries
    ]
    return moved, header_rows and count(rows, header_rows)


def contents_of(table: TrueTable) -> Contents:
    """Lines that begin with a list's marker stay apart."""
    words: list[list[str]] = [[] for _ in table.cells]
    for word, owner in zip(table.printed.words, table.owners.tolist(), strict=True):
        if owner >= 0 and PARAGRAPH not in word:
            is_marker = word in "•▪◦" or (len(word) <= 3 and word.endswith(")") and word[:-1].strip("(").islower())
            words[owner].append(PARAGRAPH + word if is_marker and words[owner] else word)
    entries = [
        Entry(row, column, " ".join(own)[:MAX_TEXT_LENGTH], last_row + 1 - row, last_column + 1 - column)
        for (row, column, last_row, last_column), own in zip(table.cells.tolist(), words, strict=True)
    ]
    return Contents(*compacted(entries, table.header_rows))


class Writer:
    """Draws on the text of real tables."""

    def __init__(self, tables: Sequence[TrueTable]) -> None:
        self.real = [contents for table in tables if (contents := contents_of(table)).entries]
        texts: dict[bool, set[str]] = {True: set(), False: set()}
        for entries, header_rows, *_ in self.real:
            for entry in entries:
                if sum(map(str.isalpha, entry.text)) > len(entry.text) / 2 and PARAGRAPH not in entry.text:
                    texts[entry.row < (header_rows or 0)].add(entry.text)
        self.prose = sorted(texts[False] | texts[True], key=lambda text: (len(text), text))
        self.headings = sorted(texts[True], key=lambda text: (len(text), text)) or self.prose

    def text(self, rng: random.Random, low: float, high: float, is_heading: bool = False) -> str:
        """From that range of the texts, by length."""
        texts = self.headings if is_heading else self.prose
        text = texts[int(rng.uniform(low, high) * (len(texts) - 1))]
        return text[0].upper() + text[1:]

    def header(
        self, rng: random.Random, stubs: int, values: int, leaf: Callable[[int], str], depth: int
    ) -> list[Entry]:
        """Headings over groups of columns, `depth` rows deep. `leaf` names a column, given its place in its group."""
        entries = [Entry(0, column, self.text(rng, 0, 0.75, True), rows=depth) for column in range(stubs)]
        if entries and rng.random() < 0.3:
            del entries[0]

        def divide(row: int, first: int, count: int) -> None:
            if row == depth - 1:
                entries.extend(Entry(row, first + n, leaf(n)) for n in range(count))
                return
            size = rng.choice([n for n in (2, 2, 3, 3, 4, count) if n <= count] or [1])
            is_even, end = rng.random() < 0.6, first + count
            while first < end:
                width = min(size if is_even else rng.choice([1, 1, 2, 3, size]), end - first)
                if width == 1:
                    entries.append(Entry(row, first, self.text(rng, 0, 0.8, True), rows=depth - row))
                else:
                    title = str(rng.randint(1990, 2030)) if rng.random() < 0.15 else self.text(rng, 0, 0.9, True)
                    entries.append(Entry(row, first, title, columns=width))
                    divide(row + 1, first, width)
                first += width

        divide(0, stubs, values)
        return entries

    def heading(self, rng: random.Random) -> str:
        return PARAGRAPH.join(self.text(rng, 0, 0.9, True) for _ in range(1 + (rng.random() < 0.1)))
