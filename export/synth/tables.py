"""Tables: accounts, figures, text in a grid, forms and contents."""

from collections.abc import Sequence
from dataclasses import replace

from .blocks import Cell, Font, Span, Table, text_width
from .marks import CellText
from .style import WHITE, colour, draw
from .text import enumerator
from .writer import Writer

RULINGS = {"grid": 5.0, "rows": 2.0, "book": 2.0, "head": 1.0, "none": 0.7, "columns": 0.6, "frame": 0.5}
SCIENCE_RULINGS = {**RULINGS, "grid": 2.0, "book": 8.0}


class Builder:
    def __init__(self, writer: Writer, topic: str, tag: str = "table") -> None:
        self.writer = writer
        self.region = writer.region(tag)
        self.habit = habit = writer.style.habit(topic)
        family = habit.choice([writer.style.families.body, writer.style.families.display])
        self.font = writer.font(habit.choice([1, habit.uniform(0.75, 1)]), family=family)
        self.head_font = self.font._replace(bold=habit.random() < 0.75)
        strong = writer.style.accent if writer.style.colourful else None
        self.head_fill = habit.choice([None, None, writer.style.tint, strong])
        if self.head_fill == writer.style.accent:
            self.head_font = self.head_font._replace(colour=writer.style.paper or WHITE)
        self.padding = (habit.uniform(2, 5), self.font.size * habit.triangular(0.05, 0.9, 0.1))
        self.rule = (habit.uniform(0.3, 1.0), habit.choice([self.font.colour, writer.style.accent, "#999999"]))

    def cell(self, text: str, align: str = "left", font: Font | None = None, span: int = 1, rules: str = "") -> Cell:
        content = self.writer.line(self.region, text, font or self.font, align=align, leading=1.17) if text else None
        return Cell(content, span, rules=rules)

    def head(self, text: str, align: str, span: int = 1, rules: str = "") -> Cell:
        return replace(self.cell(text, align, self.head_font, span, rules), fill=self.head_fill)

    def most_rows(self, lines: float) -> int:
        return max(2, int(self.writer.room / (self.font.size * 1.2 * lines + 2 * self.padding[1])) - 2)

    def ruled(self, widths: Sequence[float], rows: list[list[Cell]], ruling: str, head_rows: int) -> Table:
        striped = self.habit.random() < 0.18
        colourings = ["none"] * 4 + ["first", "all", "some"] * self.writer.style.colourful
        colouring = self.habit.choice(colourings)
        tint = self.writer.style.tint
        other_tint = tint if self.font.colour == WHITE else colour(self.writer.style.hue + 0.15, 0.82, 0.5)
        for index, row in enumerate(rows):
            edges = "t" * (index == 0) + "b" * (index in (head_rows - 1, len(rows) - 1))
            for column, cell in enumerate(row):
                sides = "l" * (column == 0) + "r" * (column == len(row) - 1)
                cell.rules += {
                    "grid": "tblr",
                    "rows": "tb",
                    "book": edges,
                    "columns": edges + "lr",
                    "frame": edges + sides,
                    "head": "b" * (index == head_rows - 1),
                    "none": "",
                }[ruling]
                if striped and index >= head_rows and index % 2:
                    cell.fill = tint
                if index >= head_rows and colouring == "some":
                    cell.fill = self.writer.rng.choice([None, None, tint, other_tint])
                elif index >= head_rows and colouring != "none":
                    cell.fill = other_tint if column == 0 else tint if colouring == "all" else cell.fill
        valign = self.habit.choice(["top", "top", "middle"])
        return Table(self.region, widths, labelled(rows, head_rows), self.padding, self.rule, valign)


def labelled(rows: list[list[Cell]], head_rows: int, columns: Sequence[int] = ()) -> list[list[Cell]]:
    """Tell each cell's text where it is. `columns` has the column that a reader sees for each one that is typeset."""
    number = 0
    for index, row in enumerate(rows):
        start = 0
        for at, cell in enumerate(row):
            first = last = index
            while rows[first][at].joins_above:
                first -= 1
            while any(below.joins_above for below in next(iter(rows[last + 1 :]), [])[at : at + 1]):
                last += 1
            left, right = (columns[n] if columns else n for n in (start, start + cell.span - 1))
            if cell.content:
                pieces = [cell.content.marker, *cell.content.spans]
                text = " ".join(" ".join(span.text for span in pieces if isinstance(span, Span)).split())
                cell.content.cell = CellText(number, first, left, last, right, header=index < head_rows, text=text)
            number, start = number + 1, start + cell.span
    return rows


def shares(width: float, weights: Sequence[float]) -> list[float]:
    return [width * weight / sum(weights) for weight in weights]


def accounts(writer: Writer, row_count: int) -> Table:
    """Named rows of amounts. Each amount takes three columns: a gap, the currency sign and the figure."""
    builder, rng, wording = Builder(writer, "accounts"), writer.rng, writer.wording
    habit, font = builder.habit, builder.font
    figure_width, gap = font.size * habit.uniform(4.8, 7), font.size * habit.uniform(0.4, 1.8)
    sign_width = font.size * 0.9
    fitting = int(writer.width * (0.7 if writer.width > 350 else 0.58) / (gap + sign_width + figure_width))
    count = max(1, min(rng.choice([1, 2, 2, 2, 3, 3, 4, 5, 6, 8]), fitting))
    ruling = habit.choice(["figures", "figures", "figures", "totals", "totals", "rows", "rows", "none"])
    sign, dotted = habit.choice(["$", "$", ""]), habit.random() < 0.2
    shading = habit.choice(["none", "none", "none", "stripes", "column"])
    emphasis = habit.random() < 0.35

    def across(first: Cell, cells: list[list[Cell]], rules: str, fill: str | None = None) -> list[Cell]:
        full = rules if ruling in ("totals", "rows") else ""
        row = [replace(first, rules=full, fill=fill)]
        for column, group in enumerate(cells):
            tint = writer.style.tint if shading == "column" and column == 0 and not fill else fill
            row.append(Cell(fill=fill, rules=full))
            row += (replace(cell, rules=rules * (ruling != "none"), fill=tint) for cell in group)
        return row

    year, by_year = rng.randint(2000, 2022), count < 4 or writer.chance(0.4)
    head_align = habit.choice(["right", "center"])
    unit = habit.choice(["", "", "\n$'000", "\n£m"]) if not sign else ""
    heads = [f"{year - index}{unit}" if by_year else wording.phrase("financial_column") for index in range(count)]
    corner = builder.head(wording.habitual("financial_unit") * writer.chance(0.5), "left")
    rows = [across(corner, [[builder.head(text, head_align, 2)] for text in heads], "b", builder.head_fill)]
    if count > 3 and count % 2 == 0 and writer.chance(0.5):
        halves = [[builder.head(wording.phrase("financial_period"), "center", 3 * count // 2 - 1)] for _ in range(2)]
        rows.insert(0, across(Cell(), halves, "b", builder.head_fill))
    elif count > 1 and writer.chance(0.4):
        period = builder.head(wording.phrase("financial_period"), "center", 3 * count - 1)
        rows.insert(0, across(Cell(), [[period]], "b" * (ruling == "figures"), builder.head_fill))
    head_rows = len(rows)
    scale, pattern = 10 ** rng.randint(2, 5), rng.choice(["{:,.0f}", "{:,.0f}", "{:,.1f}"])
    blank = [builder.cell("\u00a0", span=1 + 3 * count)]
    row_count, indent, after_break = min(row_count, builder.most_rows(0.8)), 0.0, True
    for index in range(row_count):
        fill = writer.style.tint if shading == "stripes" and index % 2 == 0 else None
        if after_break and index < row_count - 3 and writer.chance(0.6 if row_count > 7 else 0.1):
            if index and writer.chance(0.4):  # a sub-heading that looks like one outside the table
                look, words = writer.style.headings[2], wording.label(2, 9)
                rows += [blank] * rng.randint(0, 2)
                words = words.upper() if writer.chance(0.4) else words
                rows.append([builder.cell(words, font=look.font, span=1 + 3 * count)])
                if writer.chance(0.25):
                    rows.append([builder.cell(wording.lead_in("table_lead"), span=1 + 3 * count)])
            else:
                group = builder.cell(wording.phrase("financial_group"), font=font._replace(bold=habit.random() < 0.7))
                rows.append(across(group, [[Cell(span=2)]] * count, "", fill))
            indent, after_break = font.size * rng.choice([0, 1]), False
            continue
        is_total = index == row_count - 1 or (not after_break and writer.chance(0.14))
        row_font = font._replace(bold=is_total and ruling != "figures")
        english = wording.language == "en" and writer.chance(0.8)
        text = wording.fill("{Financial_total}" if is_total else "{Financial_item}") if english else wording.label(1, 8)
        text = wording.label(10, 24) if writer.chance(0.05) else text
        name = builder.cell(text, font=row_font)
        if name.content:
            name.content.left, name.content.leader = indent * (not is_total), dotted
        cells = []
        for column in range(count):
            amount = pattern.format(scale * rng.random() ** 2)
            amount = rng.choices([amount, f"({amount})", "—"], [8, 1.5, 0.8])[0]
            amount_font = row_font._replace(bold=True) if emphasis and column == 0 else row_font
            cells.append([builder.cell(sign * (is_total or index == 0)), builder.cell(amount, "right", amount_font)])
        rows.append(across(name, cells, "tb" if is_total else "b" * (ruling == "rows"), fill))
        after_break = is_total
        if is_total and index < row_count - 1 and writer.chance(0.4):
            rows += [blank] * rng.choice([1, 1, 2])
    widths = [gap, sign_width, figure_width] * count
    padding = (1.0, font.size * habit.uniform(0.02, 0.3))
    rows = labelled(rows, head_rows, [0, *(1 + at // 3 for at in range(3 * count))])
    return Table(builder.region, [writer.width - sum(widths), *widths], rows, padding, builder.rule, "bottom")


def data(writer: Writer, given: list[list[str]] | None = None) -> Table:
    """Mostly numbers: the `given` rows, or a real table from an article where there is one."""
    builder, rng, wording = Builder(writer, "data"), writer.rng, writer.wording
    size = builder.font.size
    real = wording.library.tables
    if given:
        texts = given
    elif real and writer.chance(0.6):
        texts = [[text[:90] for text in row] for row in rng.choice(real)]
    else:
        patterns = ["{0-9}.{00-99}", "{1-999}", "{1-99}.{0-9} ± {0-9}.{0-9}", "0.{000-999}", "{percent}", "{cell}"]
        columns = [rng.choice(["{Word}", "{Words}", "{1-99}"]), *rng.choices(patterns, k=rng.randint(1, 9))]
        texts = [[wording.label(1, 2) for _ in columns]]
        texts += [[wording.fill(column) for column in columns] for _ in range(rng.choice([2, 4, 6, 10, 16, 30]))]
    texts = texts[: builder.most_rows(1.5)]
    needs = []
    for column in zip(*texts, strict=True):
        longest_word = max((text_width(word, size) for text in column for word in text.split()), default=size)
        longest_text = max(text_width(text, size) for text in column[1:])
        needs.append(max(longest_word * 1.2, min(longest_text * 1.15, size * 14)) + 10)
    while len(needs) > 2 and sum(needs) > writer.width:
        needs.pop()
    width = min(writer.width, sum(needs) * rng.choice([1.1, 1.4, 5]))
    aligns = ["left", *[builder.habit.choice(["center", "center", "left", "right"])] * (len(needs) - 1)]
    rows = [[builder.head(text, align) for text, align in zip(texts[0], aligns, strict=False)]]
    if len(needs) > 3 and writer.chance(0.3):
        rows.insert(0, [builder.head("", "left"), builder.head(wording.label(1, 3), "center", len(needs) - 1, "b")])
    head_rows = len(rows)
    rows += [[builder.cell(text, align) for text, align in zip(row, aligns, strict=False)] for row in texts[1:]]
    ruling = draw(builder.habit, SCIENCE_RULINGS)
    return builder.ruled(shares(width, needs), rows, ruling, head_rows)


def grid(writer: Writer) -> Table:
    """Mostly words, with whole sentences and lists in some cells."""
    builder, rng, wording = Builder(writer, "grid"), writer.rng, writer.wording
    sorts = {
        "{cell}": 1.0,
        "{Word}": 1.1,
        "{Words}": 1.7,
        "{Clause}.": 3.0,
        "{Clause}. {Clause}, {clause}.": 4.0,
        "• {Words}¶• {Words}": 2.6,
    }
    later = rng.choices(list(sorts), [4, 2, 3, 3, 2, 0.7], k=rng.choice([1, 1, 2, 2, 3, 4, 6]))
    columns = [rng.choice(list(sorts)[:3]), *later]
    while len(columns) > 2 and sum(sorts[column] for column in columns) * builder.font.size * 6 > writer.width:
        columns.pop()
    weights = [sorts[column] for column in columns]
    head_align = builder.habit.choice(["left", "left", "center"])
    rows = [[builder.head(wording.phrase("column"), head_align) for _ in columns]] if writer.chance(0.85) else []
    head_rows, blank_share = len(rows), rng.choice([0, 0, 0.1, 0.4])
    marked = [builder.font._replace(bold=True), builder.font._replace(family=writer.style.families.mono)]
    first_font = rng.choice([builder.font] * 4 + marked)
    for _ in range(min(rng.choice([1, 2, 3, 4, 6, 9, 14, 30, 50]), builder.most_rows(max(weights) * 0.7))):
        if len(rows) > 1 and writer.chance(0.04):
            rows.append([builder.head(wording.label(1, 5), "left", len(columns))])
        others = [builder.cell("" if writer.chance(blank_share) else wording.fill(column)) for column in columns[1:]]
        rows.append([builder.cell(wording.fill(columns[0]), font=first_font), *others])
    ruling = draw(builder.habit, RULINGS)
    width = min(writer.width, sum(weights) * builder.font.size * rng.choice([8, 30, 30]))
    return builder.ruled(shares(width, weights), rows, ruling, head_rows)


def small(writer: Writer) -> Table:
    """A word processor's table: two or three fully ruled rows of words, mostly under a shaded head."""
    builder, rng = Builder(writer, "small table"), writer.rng
    if not builder.head_fill and builder.habit.random() < 0.6:
        builder.head_fill = writer.style.tint
    count = rng.randint(2, max(2, min(6, int(writer.width / builder.font.size / 9))))
    columns = rng.choices(["{cell}", "{Word}", "{Words}", "{person}", "{Clause}.", ""], [3, 3, 4, 1, 2, 0.5], k=count)
    align = builder.habit.choice(["left", "left", "center"])
    rows = [[builder.head(writer.wording.phrase("column"), align) for _ in columns]]
    rows += [[builder.cell(writer.wording.fill(column), align) for column in columns] for _ in range(rng.randint(1, 2))]
    weights = [rng.choice([1, 2.5]) if column == "{Clause}." else 1 for column in columns]
    return builder.ruled(shares(writer.width, weights), rows, "grid", 1)


def form(writer: Writer) -> Table:
    builder, rng = Builder(writer, "form"), writer.rng
    pairs = rng.choice([1, 1, 2]) if writer.width > 300 else 1
    rows = [[builder.head(writer.wording.label(2, 8), "left", 2 * pairs)]] if writer.chance(0.5) else []
    for _ in range(min(rng.randint(2, 10), builder.most_rows(2))):
        patterns = rng.choices(["", "", "\u00a0¶\u00a0", "{cell}", "□ Yes   □ No"], k=pairs)
        rows.append([builder.cell(writer.wording.fill(p)) for answer in patterns for p in ("{form_field}", answer)])
    return builder.ruled(shares(writer.width, [1, rng.uniform(0.6, 2.5)] * pairs), rows, "grid", 0)


def schedule(writer: Writer) -> Table:
    """A ruled table of paragraphs and lettered items. The cells beside a run of items span its rows."""
    builder, rng, wording = Builder(writer, "schedule"), writer.rng, writer.wording
    is_wide = writer.width > 330
    before = [*[0.4] * writer.chance(0.6), *[rng.uniform(1, 2.5)] * (is_wide and writer.chance(0.8))] or [1.0]
    after = [rng.choice([0.6, 0.6, 1.8])] * (rng.randint(0, 2) * is_wide)
    weights = [*before, rng.uniform(3, 5), *after]
    head = [builder.head(wording.phrase("column")[: int(weight * 8)], "center", rules="tblr") for weight in weights]
    head_rows = int(writer.chance(0.7))
    rows = [head] * head_rows
    pattern, inner = rng.choice(["a)", "(a)", "1.", "•", "–", "", ""]), rng.choice(["lr", "lr", "tblr"])
    align, left = rng.choice(["left", "justify"]), min(rng.choice([4, 8, 14, 24]), builder.most_rows(3))
    while left > 0:
        count = min(left, rng.choice([1, 1, 2, 3, 5, 8]))
        number, left = writer.count("schedule"), left - count
        for index in range(count):
            edges = "t" * (index == 0) + "b" * (index == count - 1)
            names = [str(number) if weight < 1 else wording.label(1, 9) for weight in before]
            marks = [
                rng.choice(["", "", "X", str(rng.randint(1, 20))]) if w < 1 else wording.label(1, 9) for w in after
            ]
            words = wording.sentences(rng.choice([1, 1, 2, 3])) if writer.chance(0.45) else wording.label(3, 18)
            item = builder.cell(words, align, rules=inner + edges)
            if item.content and pattern:
                item.content.marker = Span(enumerator(pattern, index + 1), builder.font)
                item.content.hang = builder.font.size * 1.9
            beside = [builder.cell(text * (index == 0), rules="lr" + edges) for text in (*names, *marks)]
            for cell in beside if inner == "tblr" else [*beside, item]:
                cell.joins_above = index > 0
            rows.append([*beside[: len(before)], item, *beside[len(before) :]])
    widths = shares(writer.width, weights)
    return Table(builder.region, widths, labelled(rows, head_rows), builder.padding, builder.rule)


def pairs(writer: Writer) -> Table:
    """A few keys with their values, with no head and often with no rules."""
    builder, rng = Builder(writer, "pairs"), writer.rng
    key, value, key_share, align = rng.choice(
        [
            ("{form_field}:", "{Words}", 0.35, "left"),
            ("{Financial_item}", "{money}", 0.62, "right"),
            ("{Words}", "{cell}", 0.65, "right"),
            ("{initial}{initial}{initial}", "{Words}", 0.2, "left"),
            ("{10-300}", "{words}", 0.15, "left"),
            ("{year}", "{1-99},{000-999}", 0.6, "right"),
        ]
    )
    key_font = builder.font._replace(bold=writer.chance(0.3))
    rows = [
        [builder.cell(writer.wording.fill(key), font=key_font), builder.cell(writer.wording.fill(value), align)]
        for _ in range(min(rng.choice([2, 3, 4, 6, 9, 18]), builder.most_rows(1.4)))
    ]
    width = min(writer.width, builder.font.size * rng.uniform(20, 42))
    ruling = rng.choice(["none", "none", "rows", "grid", "frame"])
    return builder.ruled(shares(width, [key_share, 1 - key_share]), rows, ruling, 0)


def checklist(writer: Writer) -> Table:
    """Statements, each with boxes to tick."""
    builder, rng = Builder(writer, "form"), writer.rng
    answers = ["YES", "NO", "N/A"][: rng.randint(2, 3)]
    rows = [[builder.head(writer.wording.label(2, 20), "left"), *(builder.head(word, "center") for word in answers)]]
    for _ in range(min(rng.randint(1, 8), builder.most_rows(3))):
        words = writer.wording.sentences(1) if writer.chance(0.5) else writer.wording.label(3, 14)
        rows.append([builder.cell(words), *(builder.cell("□", "center") for _ in answers)])
    boxes = [min(builder.font.size * 3.6, writer.width / 6)] * len(answers)
    return builder.ruled([writer.width - sum(boxes), *boxes], rows, "grid", 1)


def contents(writer: Writer, row_count: int, has_chapters: bool) -> Table:
    builder, rng = Builder(writer, "contents", "contents"), writer.rng
    habit, size = builder.habit, builder.font.size
    dotted, numbering = habit.random() < 0.75, habit.choice(["none", "run-in", "hanging", "hanging"])
    prefix, indent = habit.choice(["", "", f"{rng.randint(1, 12)}-"]), size * habit.choice([0, 1, 1.5, 2])
    page, chapter = rng.randint(1, 40), rng.randint(0, 20)
    rows = []
    for index in range(min(row_count, builder.most_rows(0.9))):
        is_chapter = (index == 0 and has_chapters) or writer.chance(0.25)
        chapter, page = chapter + is_chapter, page + rng.randint(0, 3)
        font = builder.font._replace(bold=is_chapter and has_chapters)
        number = f"{chapter}  " if is_chapter else f"{chapter}.{index}  "
        words = writer.wording.heading() if writer.width > 300 else writer.wording.label(1, 4)
        entry = builder.cell(number * (numbering == "run-in") + words, font=font)
        if entry.content:
            entry.content.left, entry.content.leader = indent * (not is_chapter), dotted
        numbers = [builder.cell(number.strip(), font=font)] * (numbering == "hanging")
        rows.append([*numbers, entry, builder.cell(f"{prefix}{page}", "right", font)])
    first, last = [size * habit.uniform(3.2, 5)] * (numbering == "hanging"), size * (2.2 + 0.6 * len(prefix))
    widths = [*first, writer.width - last - sum(first), last]
    return Table(builder.region, widths, labelled(rows, 0), (0.5, habit.triangular(0.2, 4, 0.5)), valign="bottom")
