"""What made-up tables say: excerpts of real ones, tables of prose, financial statements and measurements."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from export.models.tables.examples import TrueTable

PARAGRAPH = "¶"  # breaks a line within a cell
MAX_ROWS, MAX_COLUMNS = 16, 9
MAX_TEXT_LENGTH = 300  # in characters
MONTHS = "January February March April May June July August September October November December".split()
# Of measurements: up to 200, up to 2, up to a million, and up to 60.
NOTATIONS = [
    "{0:.0f}", "{0:.0f}", "{0:.1f}", "{0:.2f}", "{1:.2f}", "{1:.3f}", "{2:,.0f}", "{0:.1f}%", "-{1:.2f}",
    "{0:.1f} ± {1:.1f}", "{0:.0f} ({3:.1f})", "{0:.0f} ({3:.0f}%)", "{1:.2f} ({3:.2f}–{0:.2f})",
    "{1:.2f} [{3:.1f}, {0:.1f}]", "{0:.1f} to {3:.1f}", "<{1:.3f}", "{1:.3f}**", "{0:.0f} mg", "{0:.0f}/{3:.0f}",
    "{1:.1f} × 10-3", "{0:.0f} - {3:.0f}",
]  # fmt: skip
STATISTICS = ["n", "%", "Mean", "SD", "p", "OR", "95% CI", "Min", "Max", "F1", "P value"]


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
        for entries, header_rows, _ in self.real:
            for entry in entries:
                if sum(map(str.isalpha, entry.text)) > len(entry.text) / 2 and PARAGRAPH not in entry.text:
                    texts[entry.row < (header_rows or 0)].add(entry.text)
        self.prose = sorted(texts[False] | texts[True], key=lambda text: (len(text), text))
        self.headings = sorted(texts[True], key=lambda text: (len(text), text)) or self.prose

    def write(self, rng: random.Random) -> Contents:
        kinds = {
            self._excerpt: 2.2,
            self._wordy: 2.4,
            self._clauses: 0.5,
            self._statement: 1.6,
            self._measurements: 3.6,
        }
        entries, header_rows, is_statement = rng.choices(list(kinds), list(kinds.values()))[0](rng)
        if entries and header_rows is not None and not is_statement and rng.random() < (0.05 if header_rows else 0.2):
            title = Entry(0, 0, self.text(rng, 0.4, 0.9), columns=max(e.column + e.columns for e in entries))
            entries, header_rows = [title, *(replace(e, row=e.row + 1) for e in entries)], header_rows + 1
        return Contents(*compacted(entries, header_rows), is_statement)

    def text(self, rng: random.Random, low: float, high: float, is_heading: bool = False) -> str:
        """From that range of the texts, by length."""
        texts = self.headings if is_heading else self.prose
        text = texts[int(rng.uniform(low, high) * (len(texts) - 1))]
        return text[0].upper() + text[1:]

    def _excerpt(self, rng: random.Random) -> Contents:
        """The header and a run of the other rows, in the first column and a run of the others."""
        entries, header_rows, _ = rng.choice(self.real)

        def some(count: int, fixed: int, most: int) -> set[int]:
            length = rng.randint(2, most)
            begin = rng.randint(fixed, max(fixed, count - length))
            return {*range(fixed), *range(begin, begin + length)}

        rows = some(max(entry.row for entry in entries) + 1, header_rows or 1, MAX_ROWS)
        columns = some(max(entry.column for entry in entries) + 1, 1, MAX_COLUMNS)
        return Contents([entry for entry in entries if entry.row in rows and entry.column in columns], header_rows)

    def _header(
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

    def _wordy(self, rng: random.Random) -> Contents:
        """Labels, sentences and lists."""
        marker, tick = rng.choice(["•", "•", "{}.", "({})", "-", "o"]), rng.choice(["x", "X", "✓", "Yes", "•", "☐"])
        numbering = rng.choice(["{}", "{}.", "1.{}", "A-{}", "({})"])
        sorts: list[Callable[[int], str]] = [
            lambda row: numbering.format(row),
            lambda _: self.text(rng, 0, 0.3),
            lambda _: self.text(rng, 0.2, 0.75),
            lambda _: self.text(rng, 0.05, 0.7).lower(),
            lambda _: f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(1990, 2030)}",
            lambda _: self.text(rng, 0.6, 1),
            lambda _: " ".join(f"{self.text(rng, 0.7, 0.97).rstrip('.')}." for _ in range(rng.randint(1, 2))),
            lambda _: PARAGRAPH.join(
                f"{marker.format(n + 1)} {self.text(rng, 0.3, 0.9)}" for n in range(rng.randint(1, 4))
            ),
            lambda _: PARAGRAPH.join(self.text(rng, 0.2, 0.9) for _ in range(rng.randint(1, 3))),
            lambda _: rng.choice([tick, tick, ""]),
            lambda _: str(rng.randint(1, 300)),
        ]
        shares = rng.choice([[0, 2, 3, 1, 0.5, 3, 3, 1.2, 0.8, 0.5, 1], [0, 3, 3, 1, 0.7, 0.5, 0, 0, 0, 1, 1.5]])
        columns = rng.choices(sorts[:6], [2, 3, 3, 0.6, 0.5, 1]) + rng.choices(
            sorts, shares, k=rng.choice([1, 1, 2, 2, 3, 4, 5])
        )
        if rng.random() < 0.03:
            columns = [rng.choice(sorts[5:9])]
        width = len(columns)
        depth = rng.choices([0, 1, 2], [2, 8, 1.2 * (width > 2)])[0]
        entries = self._header(rng, 1, width - 1, lambda _: self._heading(rng), depth) if depth else []
        blank_share, section_share = rng.choice([0, 0, 0, 0.15, 0.4, 0.9]), rng.choice([0, 0, 0, 0, 0.2])
        grouped = set(rng.choice([[], [], [], [0], [0], [0, 1], [width - 1], [0, width - 1]])) if width > 2 else set()
        row, end = depth, depth + rng.choice([1, 2, 3, 3, 4, 5, 6, 8, 12])
        while row < end:
            if rng.random() < section_share:
                entries.append(Entry(row, 0, self.text(rng, 0.1, 0.85), columns=width, role="section"))
                row += 1
            size = rng.choice([1, 2, 2, 3, 4]) if grouped else 1
            for column, sort in enumerate(columns):
                spans = [(row, size)] if column in grouped else [(row + n, 1) for n in range(size)]
                entries += [
                    Entry(r, column, sort(r), rows=n) for r, n in spans if not column or rng.random() >= blank_share
                ]
            row += size
        return Contents(entries, depth)

    def _clauses(self, rng: random.Random) -> Contents:
        """A checklist or a glossary: short keys, long passages, and columns that wait to be filled in."""
        width, depth = rng.choice([2, 2, 3, 4, 6]), int(rng.random() < 0.75)
        entries = self._header(rng, 0, width, lambda _: self._heading(rng), depth) if depth else []
        key, keyless_share = rng.choice(["4.{}", "5.2.{}", "{}.", "({})", "Note {}:", ""]), rng.choice([0, 0, 0.2])
        for row in range(depth, depth + rng.randint(2, 7)):
            if rng.random() >= keyless_share:
                entries.append(Entry(row, 0, key.format(row + 1) or self.text(rng, 0, 0.5)))
            passages = [self.text(rng, 0.6, 1).rstrip(".") + rng.choice(".?;") for _ in range(rng.choice([1, 1, 2, 3]))]
            passages += [f"{letter}) {self.text(rng, 0.3, 0.9)}" for letter in "abc"[: rng.choice([0, 0, 0, 2, 3])]]
            entries.append(Entry(row, 1, PARAGRAPH.join(passages)))
        return Contents(entries, depth)

    def _heading(self, rng: random.Random) -> str:
        return PARAGRAPH.join(self.text(rng, 0, 0.9, True) for _ in range(1 + (rng.random() < 0.1)))

    def _statement(self, rng: random.Random) -> Contents:
        """Accounts, with whole rows of losses in brackets that must not be taken for standard errors."""
        year, day = rng.randint(1995, 2030), f"{rng.choice(MONTHS)} {rng.choice([30, 31])},"
        breaks = rng.choice([" ", PARAGRAPH])
        groups, size = rng.choice([(1, 1), (1, 2), (1, 2), (1, 3), (2, 2), (2, 2), (2, 3), (2, 4), (3, 2), (1, 6)])
        named = rng.choice([[], [], ["Change", "% Change"], ["Amount", "% of Total"]])
        style = rng.choice(["{1}", "{1}", "{0}" + breaks + "{1}", "Q2 {1}", ""])
        leaves = [style.format(day, year - n) or self.text(rng, 0.1, 0.9, True) for n in range(size)]
        leaves[2:4] = (named or leaves[2:4])[: max(size - 2, 0)]
        depth = 1 + (groups > 1 or rng.random() < 0.5)
        entries = [Entry(depth - 1, 1 + n, leaves[n % size]) for n in range(groups * size)]
        for group in range(groups * (depth - 1)):
            period = f"{rng.choice(['Three', 'Six', 'Nine'])} Months Ended{breaks}{day}"
            title = rng.choice([period, period, f"As of {day} {year}", self.text(rng, 0.1, 0.8, True)])
            entries.append(Entry(0, 1 + group * size, title, columns=size))
        unit, width = (
            rng.choice(["(in millions)", "(In thousands, except per share data)", "$'000", "(Unaudited)"]),
            1 + groups * size,
        )
        if rng.random() < 0.35:
            entries.append(Entry(0, 0, unit, rows=depth))
        elif rng.random() < 0.3:
            is_shared = rng.random() < 0.7
            entries += [Entry(depth, 1, unit, columns=width - 1)] if is_shared else []
            depth += is_shared
        if rng.random() < 0.06:
            entries, depth = [], 0

        form, loss_share = rng.choice(["{:,.0f}", "{:,.0f}", "{:,.1f}"]), rng.choice([0.05, 0.2, 0.5])
        currency, per_cent = rng.choice(["$ ", "$ ", "$ ", "$", "€ ", ""]), rng.choice([" %", " %", "%"])
        space, blank_share = rng.random() < 0.08, rng.choice([0, 0, 0.05, 0.5])
        shares = {n for n in range(size) if "%" in leaves[n] or (n and rng.random() < 0.08)}

        def amount(kind: str, is_loss: bool, place: int) -> str:
            is_share = kind == "share" or place in shares
            figure = (
                f"{rng.uniform(0, 99):.1f}" if is_share or kind == "rate" else form.format(10 ** rng.uniform(0, 5.5))
            )
            figure = figure.replace(",", " ") if space else figure
            figure = rng.choices([figure, f"({figure})", "—"], [1, 12, 1] if is_loss else [12, 1, 1])[0]
            if kind == "share" and leaves[place] == "Change":
                return f"{rng.randint(1, 400)} {rng.choice(['bps', 'pts'])}"
            return figure + per_cent if is_share else currency * (kind == "first") + figure

        indent, colon = 0, rng.choice([":", ":", ""])
        for row in range(depth, depth + rng.choice([2, 3, 4, 5, 6, 8, 12, 20])):
            label = self.text(rng, 0.15, 0.9 if rng.random() < 0.25 else 0.65).rstrip(".:")
            if rng.random() < 0.16:
                entries.append(
                    Entry(row, 0, label + colon, indent=(indent := rng.choice([0, 0, indent])), role="section")
                )
                indent += 1
                continue
            role = "total" if row > depth + 1 and rng.random() < 0.2 else ""
            if not role or rng.random() < 0.85:
                entries.append(
                    Entry(row, 0, f"Total {label.lower()}" if role else label, indent=min(indent, 3), role=role)
                )
            [kind] = rng.choices(["first", "plain", "share", "rate"], [9 if role or row <= depth + 1 else 1, 8, 1, 0.5])
            is_loss, always = rng.random() < loss_share, rng.randrange(1, width)
            filled = [column for column in range(1, width) if column == always or rng.random() >= blank_share]
            entries += [Entry(row, c, amount(kind, is_loss, (c - 1) % size), role=role) for c in filled]
            indent = 0 if role else indent
        return Contents(entries, depth, is_statement=True)

    def _measurements(self, rng: random.Random) -> Contents:
        """As in papers and in statistics: short labels, perhaps in groups, and figures in many notations."""
        stubs, values = rng.choice([1, 1, 1, 2, 2, 3]), rng.choice([1, 2, 3, 3, 4, 4, 5, 6, 6, 8, 10])
        forms = rng.choices(NOTATIONS, k=rng.choice([1, 2, 3, values]))
        if rng.random() < 0.07:
            qualifier = rng.choice(["({1:.3f})", "({1:.3f})", "[{3:.2f}]", "({1:.2f}, {3:.2f})"])
            forms = [rng.choice(["{1:.3f}", "{1:.2f}**", "-{1:.2f}"]) + PARAGRAPH + qualifier]
        elif rng.random() < 0.2:  # names, codes or ticks
            marks = rng.choice([["x"], ["+", "-"], ["✓"], ["Yes", "No"], [self.text(rng, 0, 0.45) for _ in range(30)]])
            forms = [mark.replace("{", "").replace("}", "") for mark in marks]
        # The notation goes by the column, by the row or by neither.
        across, down = rng.choice([(1, 0), (1, 0), (1, 0), (0, 1)]) if "{" in forms[0] else (7, 3)
        first, unit = rng.randint(1990, 2020), rng.choice(["(%)", "(mm)", "(n = 24)", "(mg/L)", "[s]", "(95% CI)"])

        def numbering(column: int) -> str:
            return f"({column + 1})" if first % 2 else str(5 * column)

        names = rng.choice([
            [self.text(rng, 0, 0.5, True) for _ in range(values)],
            [self.text(rng, 0, 0.9, True) for _ in range(values)],
            [self.text(rng, 0, 0.6, True) + rng.choice([" ", PARAGRAPH]) + unit for _ in range(values)],
            [rng.choice(STATISTICS) for _ in range(values)],
            [rng.choice([str(first + n)] * 2 if first % 3 else [numbering(n)]) for n in range(values)],
        ])  # fmt: skip
        depth = rng.choices([0, 1, 2, 3], [0.6, 6, 4 * (values > 1), 0.8 * (values > 3)])[0]
        entries = self._header(rng, stubs, values, names.__getitem__, depth) if depth else []
        blank_share, has_sections = rng.choice([0, 0, 0, 0.1, 0.4, 0.75]), rng.random() < 0.25
        is_grouped, missing = stubs > 1 and rng.random() < 0.7, rng.choice(["", "", "-", "–", "NA", "n.s."])
        sorts: list[Callable[[int], str]] = [
            lambda _: self.text(rng, 0, 0.4),
            lambda _: self.text(rng, 0, 0.4),
            lambda _: self.text(rng, 0.1, 0.8),
            lambda _: self.text(rng, 0.2, 0.55),
            lambda _: self.text(rng, 0, 0.5).lower(),
            lambda row: str(first + row),
            str,
            lambda row: f"{5 * row}–{5 * row + 4}",
        ]
        labels = rng.choice(sorts)
        has_last_span = rng.random() < 0.12 and values > 1
        row, end = depth, depth + rng.choice([2, 3, 3, 4, 5, 6, 8, 12])
        while row < end:
            size = rng.choice([1, 2, 2, 3, 3, 4, 5, 8])
            if has_sections:
                entries.append(Entry(row, 0, self.text(rng, 0.05, 0.8), columns=stubs + values, role="section"))
                row += 1
            for column in range(stubs):
                if is_grouped and not column:
                    entries.append(Entry(row, 0, self.text(rng, 0, 0.7), rows=size))
                else:
                    entries += [
                        Entry(r, column, labels(r), indent=has_sections * (not column)) for r in range(row, row + size)
                    ]
            for n in range(values):
                is_shared = has_last_span and n == values - 1
                for r in [row] if is_shared else range(row, row + size):
                    numbers = 10 ** rng.uniform(0, 2.3), rng.random() * 2, 10 ** rng.uniform(1, 6), rng.uniform(0, 60)
                    text = (
                        missing
                        if rng.random() < blank_share
                        else forms[(across * n + down * r) % len(forms)].format(*numbers)
                    )
                    entries.append(Entry(r, stubs + n, text, rows=size if is_shared else 1))
            row += size
        return Contents(entries, depth)
