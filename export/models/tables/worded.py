"""Made-up tables that are mostly words."""

import random
from collections.abc import Callable

from export.models.tables.contents import MONTHS, PARAGRAPH, RULED, TAB, Contents, Entry, Writer

MAX_ROWS, MAX_COLUMNS = 16, 9  # of an excerpt


def excerpt(writer: Writer, rng: random.Random) -> Contents:
    """The header and a run of the other rows, in the first column and a run of the others."""
    entries, header_rows, *_ = rng.choice(writer.real)

    def some(count: int, fixed: int, most: int) -> set[int]:
        length = rng.randint(2, most)
        begin = rng.randint(fixed, max(fixed, count - length))
        return {*range(fixed), *range(begin, begin + length)}

    rows = some(max(entry.row for entry in entries) + 1, header_rows or 1, MAX_ROWS)
    columns = some(max(entry.column for entry in entries) + 1, 1, MAX_COLUMNS)
    return Contents([entry for entry in entries if entry.row in rows and entry.column in columns], header_rows)


def wordy(writer: Writer, rng: random.Random) -> Contents:
    """Labels, sentences and lists."""
    marker, tick = rng.choice(["•", "•", "{}.", "({})", "-", "o"]), rng.choice(["x", "X", "✓", "Yes", "•", "☐"])
    numbering = rng.choice(["{}", "{}.", "1.{}", "A-{}", "({})"])
    sorts: list[Callable[[int], str]] = [
        lambda row: numbering.format(row),
        lambda _: writer.text(rng, 0, 0.3),
        lambda _: writer.text(rng, 0.2, 0.75),
        lambda _: writer.text(rng, 0.05, 0.7).lower(),
        lambda _: f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(1990, 2030)}",
        lambda _: writer.text(rng, 0.6, 1),
        lambda _: " ".join(f"{writer.text(rng, 0.7, 0.97).rstrip('.')}." for _ in range(rng.randint(1, 2))),
        lambda _: PARAGRAPH.join(
            f"{marker.format(n + 1)} {writer.text(rng, 0.3, 0.9)}" for n in range(rng.randint(1, 4))
        ),
        lambda _: PARAGRAPH.join(writer.text(rng, 0.2, 0.9) for _ in range(rng.randint(1, 3))),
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
    entries = writer.header(rng, 1, width - 1, lambda _: writer.heading(rng), depth) if depth else []
    blank_share, section_share = rng.choice([0, 0, 0, 0.15, 0.4, 0.9]), rng.choice([0, 0, 0, 0, 0.2])
    grouped = set(rng.choice([[], [], [], [0], [0], [0, 1], [width - 1], [0, width - 1]])) if width > 2 else set()
    row, end = depth, depth + rng.choice([1, 2, 3, 3, 4, 5, 6, 8, 12])
    while row < end:
        if rng.random() < section_share:
            entries.append(Entry(row, 0, writer.text(rng, 0.1, 0.85), columns=width, role="section"))
            row += 1
        size = rng.choice([1, 2, 2, 3, 4]) if grouped else 1
        for column, sort in enumerate(columns):
            spans = [(row, size)] if column in grouped else [(row + n, 1) for n in range(size)]
            entries += [
                Entry(r, column, sort(r), rows=n) for r, n in spans if not column or rng.random() >= blank_share
            ]
        row += size
    return Contents(entries, depth)


def clauses(writer: Writer, rng: random.Random) -> Contents:
    """A checklist or a glossary: short keys, long passages, and columns that wait to be filled in."""
    width, depth = rng.choice([2, 2, 3, 4, 6]), int(rng.random() < 0.75)
    entries = writer.header(rng, 0, width, lambda _: writer.heading(rng), depth) if depth else []
    key, keyless_share = rng.choice(["4.{}", "5.2.{}", "{}.", "({})", "Note {}:", ""]), rng.choice([0, 0, 0.2])
    for row in range(depth, depth + rng.randint(2, 7)):
        if rng.random() >= keyless_share:
            entries.append(Entry(row, 0, key.format(row + 1) or writer.text(rng, 0, 0.5)))
        passages = [writer.text(rng, 0.6, 1).rstrip(".") + rng.choice(".?;") for _ in range(rng.choice([1, 1, 2, 3]))]
        passages += [f"{letter}) {writer.text(rng, 0.3, 0.9)}" for letter in "abc"[: rng.choice([0, 0, 0, 2, 3])]]
        entries.append(Entry(row, 1, PARAGRAPH.join(passages)))
    return Contents(entries, depth, rulings=("columns", "boxed groups") * (rng.random() < 0.35))


def _value(writer: Writer, rng: random.Random) -> str:
    """What a form or a record might hold."""
    number = rng.randint(1, 10 ** rng.randint(1, 6))
    return rng.choice([
        writer.text(rng, 0, 0.4), writer.text(rng, 0, 0.6), writer.text(rng, 0.3, 0.8), writer.text(rng, 0.5, 1),
        f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(1990, 2030)}", f"{number:,}", f"${number}.50",
        f"{rng.choice('ABKR')}{rng.choice('CDLT')}-{number}", f"{rng.randint(1, 12)}/{rng.randint(1, 28)}/2021",
    ])  # fmt: skip


def fields(writer: Writer, rng: random.Random) -> Contents:
    """Labels beside their values, in one pair of columns or more. Only a title is a header."""
    pairs, colon = rng.choice([1, 1, 1, 1, 2, 2, 3]), rng.choice([":", ":", ""])
    blank_share, section_share = rng.choice([0, 0, 0.1, 0.5]), rng.choice([0, 0, 0, 0.2])
    entries = []
    for row in range(rng.choice([1, 2, 2, 3, 4, 5, 6, 8, 12])):
        if row and rng.random() < section_share:
            entries.append(Entry(row, 0, writer.text(rng, 0.1, 0.7), columns=2 * pairs, role="section"))
            continue
        own = rng.choice([pairs, pairs, 1])
        for pair in range(own):
            label = writer.text(rng, 0, 0.9, is_heading=True).rstrip(":.") + colon
            entries.append(Entry(row, 2 * pair, label, role="key"))
            if rng.random() >= blank_share:
                entries.append(Entry(row, 2 * pair + 1, _value(writer, rng), columns=1 + 2 * (pairs - own)))
    return Contents(entries, 0, rulings=("grid", "grid", "tiles", "boxes") if pairs > 1 and rng.random() < 0.7 else ())


def records(writer: Writer, rng: random.Random) -> Contents:
    """A list of people, parts or events, in which the cells of a column are alike and few of them wrap."""

    def column() -> Callable[[int], str]:
        low, pool = rng.uniform(0, 0.5), [_value(writer, rng) for _ in range(rng.choice([1, 2, 4]))]
        word, digits = writer.text(rng, 0, 0.2), rng.randint(1, 7)
        sorts: list[Callable[[int], str]] = [
            lambda _: writer.text(rng, low, low + 0.25),
            lambda _: writer.text(rng, 0, 0.5).title(),
            lambda _: writer.text(rng, 0, 0.5).upper(),
            lambda _: writer.text(rng, low, low + 0.2).lower(),
            lambda _: rng.choice(pool)[:40],
            lambda row: f"{word} {row}",
            lambda _: f"{word[:4].upper()}-{rng.randrange(10**digits)}",
            lambda _: f"{rng.randint(1, 28):02}.{rng.randint(1, 12):02}.2019",
            lambda _: f"{rng.choice(MONTHS)} {rng.randint(1990, 2030)}",
            lambda _: f"{rng.randint(0, 23)}:{rng.choice(['00', '15', '30'])} - {rng.randint(0, 23)}:00",
            lambda _: str(rng.randrange(10**digits)),
            lambda _: f"{rng.uniform(0, 10**digits):,.2f}",
        ]
        return rng.choice(sorts)

    columns = [column() for _ in range(rng.choice([2, 2, 3, 3, 4, 5, 6, 8, 12]))]
    columns[0] = rng.choice([columns[0], columns[0], str])
    depth, blank_share = int(rng.random() < 0.72), rng.choice([0, 0, 0, 0.1, 0.3])
    entries = writer.header(rng, 0, len(columns), lambda _: writer.heading(rng), depth) if depth else []
    for row in range(depth, depth + rng.choice([1, 2, 2, 3, 4, 6, 10, 16, 30])):
        entries += [Entry(row, n, sort(row)) for n, sort in enumerate(columns) if not n or rng.random() >= blank_share]
    return Contents(entries, depth)


def boxed_lists(writer: Writer, rng: random.Random) -> Contents:
    """Ruled cells of many lines, which have nothing to do with the lines beside them."""
    width, depth = rng.choice([2, 2, 3, 3, 4]), int(rng.random() < 0.75)
    entries = writer.header(rng, 0, width, lambda _: writer.heading(rng), depth) if depth else []

    def lines() -> str:
        marker, high = rng.choice(["", "", "• ", "{}. ", f"{{}}){TAB}", f"-{TAB}"]), rng.choice([0.6, 0.8, 1])
        texts = [marker.format(n + 1) + writer.text(rng, 0.2, high) for n in range(rng.choice([1, 2, 3, 5, 8]))]
        if marker and rng.random() < 0.5:
            texts.insert(rng.choice([0, 0, len(texts) // 2]), writer.text(rng, 0.3, 0.9).rstrip(".:") + ":")
        return PARAGRAPH.join(texts)

    has_labels, blank_share = rng.random() < 0.5, rng.choice([0, 0, 0.4])
    for row in range(depth, depth + rng.choice([1, 1, 2, 2, 3])):
        entries.append(Entry(row, 0, writer.text(rng, 0, 0.6) if has_labels else lines()))
        entries += [Entry(row, column, lines()) for column in range(1, width) if rng.random() >= blank_share]
    return Contents(entries, depth, rulings=RULED)
