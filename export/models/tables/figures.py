"""Made-up tables that are mostly figures."""

import random
from collections.abc import Callable

from export.models.tables.contents import MONTHS, PARAGRAPH, TAB, Contents, Entry, Writer

# Of measurements: up to 200, up to 2, up to a million, and up to 60.
NOTATIONS = [
    "{0:.0f}", "{0:.0f}", "{0:.1f}", "{0:.2f}", "{1:.2f}", "{1:.3f}", "{2:,.0f}", "{0:.1f}%", "-{1:.2f}",
    "{0:.1f} ± {1:.1f}", "{0:.0f} ({3:.1f})", "{0:.0f} ({3:.0f}%)", "{1:.2f} ({3:.2f}–{0:.2f})",
    "{1:.2f} [{3:.1f}, {0:.1f}]", "{0:.1f} to {3:.1f}", "<{1:.3f}", "{1:.3f}**", "{0:.0f} mg", "{0:.0f}/{3:.0f}",
    "{1:.1f} × 10-3", "{0:.0f} - {3:.0f}", "{2:.0f}", "{2:,.2f}", "{3:.0f}", "{3:.0f}", "({1:.2f}, {3:.2f})",
    "{0:.1f} %", "${2:,.0f}", "{0:.0f} {3:03.0f}", "{0:.0f},{3:02.0f}", "{0:.2f} ± {1:.2f} a", "{1:.2f}E-{3:02.0f}",
]  # fmt: skip
STATISTICS = ["n", "%", "Mean", "SD", "p", "OR", "95% CI", "Min", "Max", "F1", "P value"]
ESTIMATES = ["{1:.3f}", "{1:.2f}**", "-{1:.2f}", "{0:.1f}", "{0:.0f}"]
QUALIFIERS = ["({1:.3f})", "({1:.3f})", "(-{1:.2f})", "[{3:.2f}]", "({1:.2f}, {3:.2f})", "{3:.1f}%"]


def _numbers(rng: random.Random) -> tuple[float, float, float, float]:
    return 10 ** rng.uniform(0, 2.3), rng.random() * 2, 10 ** rng.uniform(1, 6), rng.uniform(0, 60)


def statement(writer: Writer, rng: random.Random) -> Contents:
    """Accounts, with whole rows of losses in brackets that must not be taken for standard errors."""
    year, day = rng.randint(1995, 2030), f"{rng.choice(MONTHS)} {rng.choice([30, 31])},"
    breaks = rng.choice([" ", PARAGRAPH])
    groups, size = rng.choice([(1, 1), (1, 2), (1, 2), (1, 3), (2, 2), (2, 2), (2, 3), (2, 4), (3, 2), (1, 6)])
    named = rng.choice([[], [], ["Change", "% Change"], ["Amount", "% of Total"]])
    style = rng.choice(["{1}", "{1}", "{0}" + breaks + "{1}", "Q2 {1}", ""])
    leaves = [style.format(day, year - n) or writer.text(rng, 0.1, 0.9, True) for n in range(size)]
    leaves[2:4] = (named or leaves[2:4])[: max(size - 2, 0)]
    depth = 1 + (groups > 1 or rng.random() < 0.5)
    entries = [Entry(depth - 1, 1 + n, leaves[n % size]) for n in range(groups * size)]
    for group in range(groups * (depth - 1)):
        period = f"{rng.choice(['Three', 'Six', 'Nine'])} Months Ended{breaks}{day}"
        title = rng.choice([period, period, f"As of {day} {year}", writer.text(rng, 0.1, 0.8, True)])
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
        figure = f"{rng.uniform(0, 99):.1f}" if is_share or kind == "rate" else form.format(10 ** rng.uniform(0, 5.5))
        figure = figure.replace(",", " ") if space else figure
        figure = rng.choices([figure, f"({figure})", "—"], [1, 12, 1] if is_loss else [12, 1, 1])[0]
        if kind == "share" and leaves[place] == "Change":
            return f"{rng.randint(1, 400)} {rng.choice(['bps', 'pts'])}"
        return figure + per_cent if is_share else currency * (kind == "first") + figure

    indent, colon = 0, rng.choice([":", ":", ""])
    for row in range(depth, depth + rng.choice([2, 3, 4, 5, 6, 8, 12, 20])):
        label = writer.text(rng, 0.15, 0.9 if rng.random() < 0.25 else 0.65).rstrip(".:")
        if rng.random() < 0.16:
            entries.append(Entry(row, 0, label + colon, indent=(indent := rng.choice([0, 0, indent])), role="section"))
            indent += 1
            continue
        role = "total" if row > depth + 1 and rng.random() < 0.2 else ""
        if not role or rng.random() < 0.85:
            entries.append(Entry(row, 0, f"Total {label.lower()}" if role else label, indent=min(indent, 3), role=role))
        [kind] = rng.choices(["first", "plain", "share", "rate"], [9 if role or row <= depth + 1 else 1, 8, 1, 0.5])
        is_loss, always = rng.random() < loss_share, rng.randrange(1, width)
        filled = [column for column in range(1, width) if column == always or rng.random() >= blank_share]
        entries += [Entry(row, c, amount(kind, is_loss, (c - 1) % size), role=role) for c in filled]
        indent = 0 if role else indent
    return Contents(entries, depth, is_statement=True)


def measurements(writer: Writer, rng: random.Random) -> Contents:
    """As in papers and in statistics: short labels, perhaps in groups, and figures in many notations."""
    stubs, values = rng.choice([1, 1, 1, 2, 2, 3]), rng.choice([1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 9, 10, 12, 18])
    forms = rng.choices(NOTATIONS, k=rng.choice([1, 2, 3, values]))
    # Only rules can show that any two figures share a cell.
    if is_ruled := rng.random() < 0.05:
        forms = [rng.choice(ESTIMATES) + rng.choice([PARAGRAPH, PARAGRAPH, TAB]) + rng.choice(QUALIFIERS)]
    elif rng.random() < 0.2:  # names, codes or ticks
        marks = rng.choice([["x"], ["+", "-"], ["✓"], ["Yes", "No"], [writer.text(rng, 0, 0.45) for _ in range(30)]])
        forms = [mark.replace("{", "").replace("}", "") for mark in marks]
    # The notation goes by the column, by the row or by neither.
    across, down = rng.choice([(1, 0), (1, 0), (1, 0), (0, 1)]) if "{" in forms[0] else (7, 3)
    first, unit = rng.randint(1990, 2020), rng.choice(["(%)", "(mm)", "(n = 24)", "(mg/L)", "[s]", "(95% CI)"])

    def numbering(column: int) -> str:
        return f"({column + 1})" if first % 2 else str(5 * column)

    names = rng.choice([
        [writer.text(rng, 0, 0.5, True) for _ in range(values)],
        [writer.text(rng, 0, 0.9, True) for _ in range(values)],
        [writer.text(rng, 0, 0.6, True) + rng.choice([" ", PARAGRAPH]) + unit for _ in range(values)],
        rng.sample(STATISTICS * 2, values),
        [rng.choice([str(first + n)] * 2 if first % 3 else [numbering(n)]) for n in range(values)],
    ])  # fmt: skip
    depth = rng.choices([0, 1, 2, 3], [0.6, 5, 5 * (values > 1), 0.8 * (values > 3)])[0]
    entries = writer.header(rng, stubs, values, names.__getitem__, depth) if depth else []
    blank_share, has_sections = rng.choice([0, 0, 0, 0.1, 0.4, 0.75]), rng.random() < 0.25
    is_grouped, missing = stubs > 1 and rng.random() < 0.7, rng.choice(["", "", "-", "–", "NA", "n.s."])
    sorts: list[Callable[[int], str]] = [
        lambda _: writer.text(rng, 0, 0.4),
        lambda _: writer.text(rng, 0, 0.4),
        lambda _: writer.text(rng, 0.1, 0.8),
        lambda _: writer.text(rng, 0.2, 0.55),
        lambda _: writer.text(rng, 0, 0.5).lower(),
        lambda row: str(first + row),
        str,
        lambda row: f"{5 * row}–{5 * row + 4}",
    ]
    labels = rng.choice(sorts)
    has_last_span = rng.random() < 0.12 and values > 1
    row, end = depth, depth + rng.choice([1, 2, 3, 3, 4, 5, 6, 8, 12, 24])
    while row < end:
        size = rng.choice([1, 2, 2, 3, 3, 4, 5, 8])
        if has_sections:
            entries.append(Entry(row, 0, writer.text(rng, 0.05, 0.8), columns=stubs + values, role="section"))
            row += 1
        for column in range(stubs):
            if is_grouped and not column:
                entries.append(Entry(row, 0, writer.text(rng, 0, 0.7), rows=size))
            else:
                entries += [
                    Entry(r, column, labels(r), indent=has_sections * (not column)) for r in range(row, row + size)
                ]
        for n in range(values):
            is_shared = has_last_span and n == values - 1
            for r in [row] if is_shared else range(row, row + size):
                numbers = _numbers(rng)
                text = (
                    missing
                    if rng.random() < blank_share
                    else forms[(across * n + down * r) % len(forms)].format(*numbers)
                )
                entries.append(Entry(r, stubs + n, text, rows=size if is_shared else 1))
        row += size
    return Contents(entries, depth, rulings=("grid", "tiles", "boxes") * is_ruled)


def regression(writer: Writer, rng: random.Random) -> Contents:
    """Each estimate has its standard error under it, in the same cell."""
    width, depth = rng.randint(1, 7), rng.choice([1, 1, 2])
    is_numbered, blank_share = rng.random() < 0.6, rng.choice([0, 0, 0.3])
    entries = writer.header(
        rng, 1, width, lambda n: f"({n + 1})" if is_numbered else writer.text(rng, 0, 0.6, True), depth
    )
    form, end = rng.choice(ESTIMATES) + PARAGRAPH + rng.choice(QUALIFIERS[:-1]), depth + rng.randint(1, 8)
    for row in range(depth, end):
        entries.append(Entry(row, 0, writer.text(rng, 0, 0.6)))
        filled = (n + 1 for n in range(width) if rng.random() >= blank_share)
        entries += [Entry(row, column, form.format(*_numbers(rng))) for column in filled]
    for row in range(end, end + rng.randint(0, 3)):
        form = rng.choice(["{2:,.0f}", "{1:.3f}", "Yes"])
        entries.append(Entry(row, 0, writer.text(rng, 0, 0.4)))
        entries += [Entry(row, n + 1, form.format(*_numbers(rng))) for n in range(width)]
    return Contents(entries, depth)


def matrix(writer: Writer, rng: random.Random) -> Contents:
    """Many narrow columns: correlations, counts, ticks, or the same scale in every row."""
    width, height = rng.randint(3, 14), rng.randint(2, 14)
    form = rng.choice(["{1:.2f}", "{1:.2f}", "{3:.0f}", "{1:.0f}", "scale", "x", "○", "☐"])
    is_triangle, blank_share = rng.random() < 0.3, rng.choice([0, 0, 0.3, 0.7]) * (form != "scale")
    depth, is_numbered = rng.choice([0, 1, 1, 1, 2]), rng.random() < 0.4
    entries = []
    if depth:
        entries = writer.header(
            rng, 1, width, lambda n: str(n + 1) if is_numbered else writer.text(rng, 0, 0.7, True), depth
        )
    has_labels, has_ends = rng.random() < 0.9, rng.random() < 0.15 and not depth
    for row in range(height):
        labelled = [0] * has_labels + [width + 1] * has_ends
        entries += [Entry(depth + row, column, writer.text(rng, 0, 0.55)) for column in labelled]
        for n in range(min(row + 1, width) if is_triangle else width):
            if rng.random() >= blank_share:
                entries.append(
                    Entry(depth + row, n + 1, str(n + 1) if form == "scale" else form.format(*_numbers(rng)))
                )
    return Contents(entries, depth)


def invoice(writer: Writer, rng: random.Random) -> Contents:
    """Items with a description of some lines, and sums under them."""
    before, after, depth = rng.randint(0, 2), rng.randint(1, 4), int(rng.random() < 0.9)
    last, sign = before + after, rng.choice(["{}", "{}", "{} €", "${}", "$ {}", "{} EUR"])
    entries = writer.header(rng, 0, last + 1, lambda _: writer.text(rng, 0, 0.5, True), depth) if depth else []
    price: list[Callable[[], str]] = [
        lambda: sign.format(f"{10 ** rng.uniform(0, 4):,.2f}"),
        lambda: str(rng.randint(1, 20)),
        lambda: "19 %",
    ]
    amounts, end = [*rng.choices(price, k=after - 1), price[0]], depth + rng.randint(1, 7)
    for row in range(depth, end):
        entries += [Entry(row, n, str(rng.randrange(10**5) if n else row)) for n in range(before)]
        lines = [writer.text(rng, 0.2, 0.8) for _ in range(rng.choice([1, 1, 2, 3]) if before else 1)]
        entries.append(Entry(row, before, PARAGRAPH.join(lines)))
        entries += [Entry(row, before + 1 + n, amount()) for n, amount in enumerate(amounts)]
    column = rng.choice([0, before, last - 1])
    for row in range(end, end + rng.randint(0, 3)):
        entries.append(Entry(row, column, writer.text(rng, 0, 0.4, True), role="total"))
        entries.append(Entry(row, last, price[0](), role="total"))
    return Contents(entries, depth)
