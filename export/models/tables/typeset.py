"""More tables from few: known cells set again, with other widths, alignments, spacing and rules."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, product

import numpy as np
from reportlab.pdfbase.pdfmetrics import stringWidth

from edgelayout.structure.tables.sheet import PrintedTable
from export.data.pageset import LabelledCell
from export.models.tables.examples import TrueTable

# Everything here is in ems.
SPACE = 0.27
MAX_ROWS, MAX_COLUMNS = 14, 8
RULINGS = {"grid": 3.0, "rows": 1.5, "book": 3.5, "none": 1.5, "columns": 0.8, "groups": 1.0, "boxed groups": 0.8}

Stretch = tuple[float, float, float, float]


@cache
def _width(word: str) -> float:
    return float(stringWidth(word.encode("ascii", "replace").decode(), "Helvetica", 0.95))


def _line_width(words: Sequence[str]) -> float:
    return sum(map(_width, words)) + SPACE * (len(words) - 1)


def _wrapped(text: str, width: float) -> list[list[str]]:
    lines: list[list[str]] = []
    for paragraph in text.split("¶"):
        used = width
        for word in paragraph.split():
            if used + SPACE + _width(word) > width + 1e-6:
                lines.append([])
                used = -SPACE
            lines[-1].append(word)
            used += SPACE + _width(word)
    return lines


def excerpt(cells: Sequence[LabelledCell], rng: random.Random) -> list[LabelledCell]:
    """The first rows and a run of the others, in the first column and a run of the others."""

    def some(count: int, fixed: int, most: int) -> list[int]:
        length = rng.randint(2, most)
        begin = rng.randint(fixed, max(fixed, count - length))
        return [*range(fixed), *range(begin, begin + length)]

    rows = some(max(cell["last_row"] for cell in cells) + 1, rng.choice([0, 2, 2, 2, 3, 3]), MAX_ROWS)
    columns = some(max(cell["last_column"] for cell in cells) + 1, 1, MAX_COLUMNS)
    kept = []
    for cell in cells:
        down = [n for n, row in enumerate(rows) if cell["row"] <= row <= cell["last_row"]]
        across = [n for n, column in enumerate(columns) if cell["column"] <= column <= cell["last_column"]]
        if down and across and cell["text"].strip():
            kept.append(
                LabelledCell(
                    row=down[0], column=across[0], last_row=down[-1], last_column=across[-1], text=cell["text"]
                )
            )
    [change] = rng.choices([_unchanged, _with_errors, _as_ticks, _in_sections, _as_accounts], [9, 1, 1, 1, 2.5])
    return change(kept, rng)


def _unchanged(cells: Sequence[LabelledCell], rng: random.Random) -> list[LabelledCell]:
    return list(cells)


def _as_accounts(cells: Sequence[LabelledCell], rng: random.Random) -> list[LabelledCell]:
    """Amounts, with whole rows of losses in brackets that must not be taken for standard errors."""
    form, loss_share = rng.choice(["{:,.0f}", "{:,.0f}", "{:,.1f}"]), rng.choice([0.1, 0.3, 0.5])
    rows = {row: (rng.choice(["", "", "", "$ "]), rng.random() < loss_share) for row in {c["row"] for c in cells}}

    def amount(sign: str, is_loss: bool) -> str:
        figure = form.format(10 ** rng.uniform(0, 5))
        return sign + rng.choices([figure, f"({figure})", "—"], [1, 12, 1] if is_loss else [12, 1, 1])[0]

    accounts = [
        cell | {"text": amount(*rows[cell["row"]])} if cell["row"] and cell["column"] else cell for cell in cells
    ]
    return rng.choice([accounts, _in_sections(accounts, rng)])


def _with_errors(cells: Sequence[LabelledCell], rng: random.Random) -> list[LabelledCell]:
    """Each number with its standard error in brackets under it."""
    form = rng.choice(["{}¶({:.2f})", "{}¶({:.3f})", "{}¶[{:.2f}]", "{}**¶(-{:.2f})"])
    return [
        cell | {"text": form.format(cell["text"], 9 * rng.random())}
        if cell["row"] and cell["column"] and cell["text"][-1].isdigit() and " " not in cell["text"]
        else cell
        for cell in cells
    ]


def _in_sections(cells: Sequence[LabelledCell], rng: random.Random) -> list[LabelledCell]:
    """Some rows keep only their label, as the names of groups in accounts do."""
    names, end = {row for row in range(1, MAX_ROWS) if rng.random() < 0.25}, rng.choice([":", ":", ""])
    return [
        cell | {"text": cell["text"] + end} if cell["row"] in names else cell
        for cell in cells
        if cell["row"] not in names or not cell["column"]
    ]


def _as_ticks(cells: Sequence[LabelledCell], rng: random.Random) -> list[LabelledCell]:
    tick, share = rng.choice(["x", "X", "+", "✓", "Yes", "•"]), rng.uniform(0.1, 0.7)
    labels = [cell for cell in cells if not cell["row"] or not cell["column"]]
    return labels + [cell | {"text": tick} for cell in cells if cell["row"] and cell["column"] and rng.random() < share]


def wordy(texts: Sequence[str], rng: random.Random) -> list[LabelledCell]:
    """A table of labels, sentences and lists, which the labelled sets have few of. `texts` are sorted by length."""

    def pick(low: float, high: float) -> str:
        text = texts[int(rng.uniform(low, high) * (len(texts) - 1))][:160]
        return text[0].upper() + text[1:]

    marker = rng.choice(["•", "•", "{}.", "({})", "-"])
    sorts: list[Callable[[], str]] = [
        lambda: str(rng.randint(1, 300)),
        lambda: pick(0, 0.4),
        lambda: pick(0.3, 0.9),
        lambda: pick(0.1, 0.9).lower(),
        lambda: pick(0.8, 1),
        lambda: " ".join(f"{pick(0.85, 1)}." for _ in range(rng.randint(1, 3))),
        lambda: "¶".join(f"{marker.format(n + 1)} {pick(0.5, 1)}" for n in range(rng.randint(1, 4))),
        lambda: "¶".join(pick(0.2, 0.95) for _ in range(rng.randint(1, 3))),
    ]
    shares = rng.choice([[2, 2, 3, 1, 3, 3, 1, 0.7], [2, 3, 3, 1, 0.5, 0, 0, 0]])
    columns = [*rng.choices(sorts[:5], shares[:5]), *rng.choices(sorts, shares, k=rng.choice([1, 1, 2, 2, 3, 4]))]
    cells, blank_share, has_head = [], rng.choice([0, 0, 0, 0.15, 0.4, 0.9]), rng.random() < 0.8
    for row, (column, sort) in product(range(rng.choice([2, 3, 3, 4, 5, 6, 8, 12])), enumerate(columns)):
        is_head = has_head and not row
        if is_head or not column or rng.random() > blank_share:
            text = pick(0, 0.85) if is_head else sort()
            cells.append(LabelledCell(row=row, column=column, last_row=row, last_column=column, text=text))
    return cells


def _column_widths(cells: Sequence[LabelledCell], rng: random.Random) -> list[float]:
    widths = [1.0] * (max(cell["last_column"] for cell in cells) + 1)
    most, most_in_head = rng.choice([8, 12, 16, 22, 40]), rng.choice([0, 0, 7, 30])
    for cell in cells:
        words = cell["text"].replace("¶", " ").split()
        need = max(*map(_width, words), min(_line_width(words), most if cell["row"] else most_in_head))
        for column in range(cell["column"], cell["last_column"] + 1):
            widths[column] = max(widths[column], need / (cell["last_column"] + 1 - cell["column"]))
    return [width * rng.choice([1, 1, 1.1, 1.4]) for width in widths]


def _rules(
    cells: Sequence[LabelledCell], xs: list[float], ys: list[float], ruling: str, rng: random.Random
) -> list[Stretch]:
    rows, columns = len(ys) - 1, len(xs) - 1
    head = min(rows, 1 + any(c["row"] == 0 and (c["last_column"] > c["column"] or c["last_row"]) for c in cells))
    across = {0, head, rows} if ruling != "none" else set()
    if "groups" in ruling:
        across |= {row for row in range(head + 2, rows) if rng.random() < 0.25}
    elif ruling == "book" and rng.random() < 0.2:
        across.add(rows - 1)
    no_top, no_left = set(), set()
    for cell in cells:
        for row, column in product(
            range(cell["row"], cell["last_row"] + 1), range(cell["column"], cell["last_column"] + 1)
        ):
            no_top |= {(row, column)} if row > cell["row"] else set()
            no_left |= {(row, column)} if column > cell["column"] else set()
    rules: list[Stretch] = [
        (xs[column], ys[row], xs[column + 1], ys[row] + 0.02)
        for row, column in product(range(rows + 1) if ruling in ("grid", "rows") else across, range(columns))
        if (row, column) not in no_top
    ]
    if ruling in ("grid", "columns", "boxed groups"):
        rules += [
            (xs[column], ys[row], xs[column] + 0.02, ys[row + 1])
            for row, column in product(range(rows), range(columns + 1))
            if (row, column) not in no_left
        ]
    if ruling in ("book", "groups") and head > 1 and rng.random() < 0.7:
        spanning = [cell for cell in cells if cell["last_row"] == 0 and cell["last_column"] > cell["column"]]
        rules += [(xs[c["column"]] + 0.3, ys[1], xs[c["last_column"] + 1] - 0.3, ys[1] + 0.02) for c in spanning]
    return rules


def typeset(cells: list[LabelledCell], rng: random.Random) -> TrueTable:
    [ruling] = rng.choices(list(RULINGS), list(RULINGS.values()))
    leading, gutter, height = rng.triangular(1.05, 1.7, 1.15), rng.uniform(0.8, 2.5), rng.uniform(0.9, 1.3)
    padding = rng.choice([0, 0, rng.uniform(0, 0.4), rng.uniform(0.2, 0.8), rng.uniform(0.2, 1.3)])
    xs = [0, *accumulate(width + gutter for width in _column_widths(cells, rng))]
    texts = [_wrapped(cell["text"], xs[cell["last_column"] + 1] - xs[cell["column"]] - gutter) for cell in cells]
    heights = [0.0] * (max(cell["last_row"] for cell in cells) + 1)
    # Where rules part the rows, nothing keeps an author from spacing each cell differently.
    stretch = 0.5 if ruling in ("grid", "rows") and rng.random() < 0.3 else 0
    leadings = [leading * (1 + stretch * rng.random() ** 3) for _ in cells]
    set_cells = list(zip(cells, texts, leadings, strict=True))
    for cell, lines, leading in sorted(set_cells, key=lambda entry: entry[0]["last_row"] - entry[0]["row"]):
        lack = len(lines) * leading + padding - sum(heights[cell["row"] : cell["last_row"] + 1])
        heights[cell["last_row"]] += max(lack, 0)
    unevenness = rng.choice([0, 0, 0, 0.1, 0.7])
    ys = [0, *accumulate(h + unevenness * rng.random() ** 3 for h in heights)]

    first_side, other_side = rng.choice([0, 0, 0, 0.5]), rng.choice([0, 0, 0.5, 0.5, 1])
    body_drop, hang = rng.choice([0, 0, 0, 0.5, 0.5, 1]), rng.choice([0, 0, 0.7])
    head_drop = rng.choice([body_drop, 0.5, 1])
    indent, valued = rng.choice([0, 0, 0.7]), {cell["row"] for cell in cells if cell["column"] and cell["row"]}
    placed = []
    for cell, lines, leading in set_cells:
        left, right = xs[cell["column"]] + gutter / 2, xs[cell["last_column"] + 1] - gutter / 2
        spare = ys[cell["last_row"] + 1] - ys[cell["row"]] - padding - len(lines) * leading
        top = ys[cell["row"]] + padding / 2 + spare * (body_drop if cell["row"] else head_drop)
        side = first_side if not cell["column"] else 0.5 if cell["last_column"] > cell["column"] else other_side
        for number, words in enumerate(lines):
            x = (
                left
                + side * (right - left - _line_width(words))
                + (hang * (number > 0) + indent * (cell["row"] in valued)) * (not cell["column"])
            )
            placed.append((round(top + (number + 0.5) * leading, 2), x, words))
    placed.sort()
    boxes = []
    for y, x, words in placed:
        for word in words:
            boxes.append((x, y - height / 2, x + _width(word), y + height / 2))
            x += _width(word) + SPACE
    printed = PrintedTable(
        words=[word for _, _, words in placed for word in words],
        boxes=np.array(boxes).reshape(-1, 4),
        segments=[segment for segment, (_, _, words) in enumerate(placed) for _ in words],
        rules=np.array(_rules(cells, xs, ys, ruling, rng), np.float64).reshape(-1, 4),
        angle=0,
        font_size=1.0,
    )
    return TrueTable(printed, cells)
