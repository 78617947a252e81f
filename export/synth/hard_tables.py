"""Tables that are easily taken for something else: wide and unruled, nearly empty, tinted, or with pictures."""

from dataclasses import replace

from .blocks import Block, Cell, Table
from .canvas import Canvas
from .exhibits import table_part
from .pictures import PAINTERS
from .style import WHITE, colour
from .tables import Builder, labelled, shares
from .writer import Writer

FIGURES = ("{1-999}", "{1-99},{000-999}", "{0-99}.{0-9}", "{1-99}%", "${1-999}.{00-99}", "{year}")


def wide(writer: Writer) -> Table:
    """Short row labels far from their figures, in columns far apart, with few rules or none."""
    builder, rng, wording = Builder(writer, "wide table"), writer.rng, writer.wording
    label_share = rng.uniform(0.3, 0.75)
    fitting = int(writer.width * (1 - label_share) / (builder.font.size * 5.5))
    count = max(1, min(rng.choice([1, 2, 2, 3, 4, 4, 6]), fitting))
    patterns = rng.choices([*FIGURES, "{Word}"], k=count) if writer.chance(0.4) else [rng.choice(FIGURES)] * count
    weights = [(1 - label_share) / count] * count
    if count >= 4 and count == fitting - 1:  # two groups of columns, with a gap between them
        weights[count // 2] *= 1.8
    align = rng.choice(["right", "right", "center"])
    name = rng.choice(["{Word}", "{Words}", "{person}", *["{Financial_item}"] * 4 * (wording.register == "financial")])
    head = wording.template("wide_head")
    rows = [[builder.head("", "left"), *(builder.head(wording.fill(head), align) for _ in patterns)]]
    head_rows, blank_share = int(writer.chance(0.85)), rng.choice([0, 0, 0.15])
    rows = rows[:head_rows]
    for _ in range(min(rng.choice([2, 3, 5, 8, 12, 20, 32]), builder.most_rows(1.2))):
        font = builder.font._replace(bold=writer.chance(0.1))
        texts = ("" if writer.chance(blank_share) else wording.fill(pattern) for pattern in patterns)
        rows.append([builder.cell(wording.fill(name), font=font), *(builder.cell(text, align, font) for text in texts)])
    ruling = rng.choice(["none", "none", "none", "head", "head", "book"])
    return builder.ruled(shares(writer.width, [label_share, *weights]), rows, ruling, head_rows)


def sparse(writer: Writer) -> Table:
    """A full grid with little in it: a matrix of ticks, a timetable, or a sheet to fill in."""
    builder, rng, wording = Builder(writer, "sparse table"), writer.rng, writer.wording
    builder.padding = (2.0, builder.font.size * rng.uniform(0.1, 0.9))
    count = rng.randint(2, max(2, min(14, int(writer.width * 0.7 / (builder.font.size * 3.5)))))
    is_narrow = writer.width * 0.7 / count < builder.font.size * 8
    head = rng.choice(["{1-31}", "{initial}", "Q{1-4}"]) if is_narrow else "{column}"
    mark, filled = rng.choice(["X", "x", "•", "{1-9}", "{1-99}"]), rng.choice([0, 0.05, 0.15, 0.3])
    name, is_shaded = rng.choice(["{Words}", "{Word}", "{1-30}", "\u00a0"]), writer.chance(0.2)
    rows = [[builder.head(wording.fill(words), "center") for words in ("{column}", *[head] * count)]]
    for _ in range(min(rng.choice([3, 5, 8, 12, 20, 30]), builder.most_rows(1.6))):
        marks = [builder.cell(wording.fill(mark) * writer.chance(filled), "center") for _ in range(count)]
        for cell in marks:
            cell.fill = writer.style.tint if is_shaded and writer.chance(0.3) else None
        rows.append([builder.cell(wording.fill(name)), *marks])
    return builder.ruled(shares(writer.width, [0.3, *[0.7 / count] * count]), rows, "grid", 1)


def tinted(writer: Writer) -> Table:
    """A presentation program's table: a dark head over bands of two tints, parted by white rules or by nothing."""
    builder, rng, style = Builder(writer, "tinted table"), writer.rng, writer.style
    saturation = 0.5 * style.colourful
    dark, *bands = (colour(style.hue, lightness, saturation) for lightness in (rng.uniform(0.25, 0.5), 0.83, 0.92))
    font = builder.font._replace(colour="#000000")
    reversed_out = font._replace(colour=WHITE, bold=True)
    builder.padding = (font.size * 0.4, font.size * rng.uniform(0.2, 0.8))
    count = rng.randint(2, max(2, min(6, int(writer.width / font.size / 8))))
    columns = ["{Word}", *rng.choices(["{cell}", "{Words}", "{Word}", "{Clause}", *FIGURES[:2]], k=count - 1)]
    align, rules, has_dark_stub = (
        rng.choice(["left", "center"]),
        rng.choice(["tblr", "tblr", "b", ""]),
        writer.chance(0.3),
    )

    def cell(pattern: str, fill: str) -> Cell:
        words = writer.wording.fill(pattern)
        return replace(builder.cell(words, align, reversed_out if fill == dark else font, rules=rules), fill=fill)

    rows = [[cell("{column}", dark) for _ in columns]]
    for index in range(min(rng.randint(2, 10), builder.most_rows(3 if "{Clause}" in columns else 1.6))):
        fills = [dark if has_dark_stub else bands[index % 2], *[bands[index % 2]] * (count - 1)]
        rows.append(list(map(cell, columns, fills)))
    widths = shares(writer.width, [{"{Clause}": 2.5, "{Words}": 1.5}.get(column, 1) for column in columns])
    return Table(builder.region, widths, labelled(rows, 1), builder.padding, (rng.uniform(0.8, 2.5), WHITE), "middle")


def roster(writer: Writer) -> Table:
    """Words alone, lined up with tabs: names and their posts, or codes and their meanings. Not two lists."""
    builder, rng, wording = Builder(writer, "roster"), writer.rng, writer.wording
    builder.font, builder.padding = writer.font(), (0.5, writer.font().size * rng.choice([0.02, 0.02, 0.15, 0.4]))
    first = rng.choice(["{person}", "{person}", "{Word}", "{Words}", "{initial}{initial} {100-9999}"])
    others = rng.choice([["{Words}"], ["{Words}"], ["{Word}"], ["{Clause}"], ["{1-99} {word}"], ["{Words}", "{Word}"]])
    head_rows = int(writer.chance(0.45))
    rows = [[builder.cell(wording.phrase("column"), font=writer.font(bold=True)) for _ in (first, *others)]] * head_rows
    for _ in range(min(rng.choice([3, 4, 6, 10, 16, 24]), builder.most_rows(2))):
        rows.append([builder.cell(wording.fill(pattern)) for pattern in (first, *others)])
    stub = rng.uniform(0.25, 0.48)
    widths = shares(writer.width, [stub, *[(1 - stub) / len(others)] * len(others)])
    return Table(builder.region, widths, labelled(rows, head_rows), builder.padding)


def solid(writer: Writer) -> Table:
    """A spreadsheet's few rows of counts, whose heads and labels stand in white on a dark colour. Not a chart."""
    builder, rng, wording = Builder(writer, "solid table"), writer.rng, writer.wording
    dark, font = colour(writer.style.hue, rng.uniform(0.2, 0.45), 0.4), builder.font._replace(colour="#000000")
    groups, size = rng.randint(1, max(1, min(4, int(writer.width / font.size / 13)))), rng.choice([2, 3])
    builder.padding = (2.0, font.size * rng.uniform(0.2, 0.9))

    def head(pattern: str, span: int = 1) -> Cell:
        cell = builder.cell(wording.fill(pattern), "left", font._replace(colour=WHITE, bold=True), span, "tblr")
        return replace(cell, fill=dark)

    rows = [[head("{column}"), *(head("{column}", size) for _ in range(groups))]]
    rows.append([head(""), *(head("{initial}") for _ in range(groups * size))])
    for _ in range(min(rng.randint(2, 8), builder.most_rows(2.5))):
        counts = (builder.cell(wording.fill("{0-120}"), "right", font, rules="tblr") for _ in range(groups * size))
        rows.append([head("{Words}"), *counts])
    widths = shares(writer.width, [0.25, *[0.75 / (groups * size)] * (groups * size)])
    return Table(builder.region, widths, labelled(rows, 2), builder.padding, (0.6, rng.choice([WHITE, "#000000"])))


def pictorial(writer: Writer) -> Table:
    """A column of symbols or photographs with their names and meanings. The pictures are part of the table."""
    builder, rng = Builder(writer, "pictorial table"), writer.rng
    sort = rng.choice(["icon", "icon", "photo", "raster"])
    height = min(rng.uniform(12, 32) if sort == "icon" else rng.uniform(22, 80), writer.room / 4)
    width = height if sort == "icon" else min(height * rng.uniform(1, 1.8), writer.width / 4)
    columns = rng.choice([["{Clause}."], ["{Words}", "{Clause}."], ["{Word}", "{cell}", "{Clause}."]])
    columns = columns if writer.width > 300 else columns[-1:]
    stub, position = max(width + 14, builder.font.size * 6.5), rng.choice([0, 0, 1, len(columns)])
    widths = shares(writer.width - stub, [3 if column == "{Clause}." else 1.2 for column in columns])
    widths.insert(position, stub)
    head_rows = int(writer.chance(0.8))
    rows = [[builder.head(writer.wording.phrase("column"), "left") for _ in widths]] * head_rows
    for _ in range(min(rng.randint(2, 9), builder.most_rows(max(3, height / builder.font.size)))):
        canvas = Canvas(writer, builder.region, width, height)
        PAINTERS[sort](canvas, width, height)
        rows.append([builder.cell(writer.wording.fill(column)) for column in columns])
        rows[-1].insert(position, Cell(drawing=canvas.drawing()))
    builder.padding = (builder.padding[0], max(builder.padding[1], 2.5))
    return builder.ruled(widths, rows, rng.choice(["grid", "grid", "rows", "frame"]), head_rows)


def wide_table(writer: Writer) -> list[Block]:
    return table_part(writer, wide, writer.kind.captioned * 0.5, lead_share=0.4)


def sparse_table(writer: Writer) -> list[Block]:
    return table_part(writer, sparse, writer.kind.captioned * 0.4, lead_share=0.2)


def tinted_table(writer: Writer) -> list[Block]:
    return table_part(writer, tinted, writer.kind.captioned * 0.3)


def roster_table(writer: Writer) -> list[Block]:
    return table_part(writer, roster, writer.kind.captioned * 0.1, lead_share=0.3)


def solid_table(writer: Writer) -> list[Block]:
    return table_part(writer, solid, writer.kind.captioned * 0.3)


def pictorial_table(writer: Writer) -> list[Block]:
    return table_part(writer, pictorial, writer.kind.captioned * 0.4, lead_share=0.3)
