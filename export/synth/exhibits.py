"""The parts of a body that stand apart from the text: figures and tables with their captions, panels, quotes."""

from collections.abc import Callable
from dataclasses import replace

from . import formulas, tables, text
from .blocks import Block, Box, Paragraph, Row, Span, Table, spans, text_width
from .pictures import picture
from .writer import Writer


def side_by_side(
    writer: Writer, shares: list[float], fill: Callable[[Writer, int], list[Block]], spacing: float | None = None
) -> Box:
    """A row of frames; `fill` writes each one, given its position."""
    gap = writer.style.gutter
    widths = [(writer.width - gap * (len(shares) - 1)) * share / sum(shares) for share in shares]
    flush = writer.restyled(body_left=0.0)
    cells = [fill(flush.within(width), index) for index, width in enumerate(widths)]
    spacing = writer.style.line if spacing is None else spacing
    return Box([Row(widths, cells, gap)], spacing, spacing, whole=True)


def caption(writer: Writer, what: str, given: tuple[str, str] | None = None) -> Paragraph:
    """`what` is figure or table, and `given` a real caption's name and words.

    As in DocBank, the role of the name, such as "Figure 1:", is `paragraph`.
    """
    style, habit = writer.style, writer.style.habit("caption")
    scale, family = habit.choice([1, habit.uniform(0.78, 0.95), 0.9]), habit.choice(style.families[:2])
    font = writer.font(scale, italic=habit.random() < 0.25, bold=habit.random() < 0.15, family=family)
    number = habit.choice(["", "", "", f"{habit.randint(1, 15)}-", f"{habit.randint(1, 9)}."]) + str(writer.count(what))
    name = f"{writer.wording.habitual(what)} {number}{habit.choice(['. ', '. ', ': ', ': ', '  ', ' – '])}"
    lead_font = font._replace(bold=font.bold or habit.random() < 0.55, colour=habit.choice([font.colour, style.accent]))
    words, centred, gap = writer.wording.caption(), habit.random() < 0.4, font.size * habit.triangular(0.15, 1.8, 0.3)
    name, words = given or (name, words[: max(40, int(writer.width * 1.6))])
    is_short = text_width(name + words, font.size) < writer.width * 1.3
    is_named = habit.random() < (0.3 if writer.kind.category in ("financial_reports", "magazines") else 0.97)
    lead = Span(name * is_named, lead_font, role="paragraph")
    align, leading = "center" if centred and is_short else style.align, habit.choice([style.leading, 1.17])
    return writer.line("caption", words, font, lead, align=align, leading=leading, before=gap, after=gap)


def small_print(writer: Writer) -> list[Block]:
    """Small print under a table or a chart: list items if their marks hang, else text."""
    font = writer.font(writer.style.habit("notes").uniform(0.7, 0.95))
    small = writer.restyled(body=font, leading=1.17, body_left=0.0)
    if writer.chance(0.5):
        gap = writer.rng.uniform(1.5, 8)
        key = "table_note" if writer.kind.register == "science" else "source"
        return [small.phrase("text", key, before=gap) for _ in range(writer.rng.choice([1, 1, 2]))]
    pattern = writer.rng.choice(["(1)", "(1)", "(a)", "1", "1."])
    marks = [text.enumerator(pattern, number) for number in range(1, writer.rng.randint(2, 5))]
    notes = [text.item(small, mark, writer.wording.sentences(1), 0, 1.6, 0.2) for mark in marks]
    return [Box([replace(note, region=writer.region("table-note", level=1)) for note in notes], before=5)]


def _set_apart(writer: Writer, blocks: list[Block], whole: bool = True) -> Box:
    gap = writer.style.body.size * writer.style.habit("exhibit gap").uniform(0.5, 1.8)
    return Box(blocks, gap * writer.rng.uniform(0.6, 1.4), gap * writer.rng.uniform(0.6, 1.4), whole=whole)


def captioned_picture(writer: Writer, sort: str, fills_width: bool) -> list[Block]:
    rng, habit = writer.rng, writer.style.habit("figure")
    width = writer.width * (1 if fills_width else rng.uniform(0.5 if writer.width > 300 else 0.75, 1))
    tallest = 1.35 if sort == "panels" or width < 260 else 0.8
    aspect = rng.uniform(0.15, 0.9) if sort in ("molecule", "raster") else rng.uniform(0.45, tallest)
    align = "center" if habit.random() < 0.75 else "left"
    blocks: list[Block] = [picture(writer, sort, width, max(40, min(width * aspect, writer.room * 0.75)), align)]
    if writer.chance(writer.kind.captioned):
        is_above = habit.random() < (0.35 if writer.kind.register in ("general", "financial") else 0.08)
        blocks.insert(0 if is_above else 1, caption(writer, "figure"))
        if writer.chance(0.6 if is_above else 0.06):
            blocks += small_print(writer)
    elif sort in ("bars", "plot", "pie"):
        name = writer.wording.heading()[:50]
        blocks.insert(0, writer.line("section-header", name, writer.font(bold=True), after=5, align=align))
        blocks += small_print(writer) if writer.chance(0.4) else []
    return blocks


def figure(writer: Writer) -> list[Block]:
    if writer.width > 350 and writer.chance(0.15):
        sorts = [writer.weighted(writer.kind.pictures) for _ in range(2)]
        return [side_by_side(writer, [1, 1], lambda half, at: captioned_picture(half, sorts[at], True))]
    sort = writer.weighted(writer.kind.pictures)
    if writer.width > 350 and writer.chance(0.06):

        def fill(part: Writer, index: int) -> list[Block]:
            height = min(part.width * 0.65, part.room)
            return [caption(part, "figure") if index else picture(part, sort, part.width, height)]

        return [side_by_side(writer, [2.4, 1], fill)]
    fills_width = writer.style.habit("figure width").random() < (0.7 if writer.style.colourful else 0.2)
    if writer.style.habit("figure box").random() < 0.1:  # a frame around picture and caption is part of neither
        inner = writer.within(writer.width - writer.style.body_left - 32)
        return [replace(text.boxed(writer, captioned_picture(inner, sort, fills_width), "figure frame"), whole=True)]
    return [_set_apart(writer, captioned_picture(writer, sort, fills_width))]


def beside(writer: Writer) -> list[Block]:
    """Text with a picture at its side."""
    side, sort = writer.rng.randrange(2), writer.weighted(writer.kind.pictures)
    if writer.width < 280:
        return figure(writer)

    def fill(frame: Writer, index: int) -> list[Block]:
        return captioned_picture(frame, sort, True) if index == side else text.paragraph(frame) + text.paragraph(frame)

    return [side_by_side(writer, [1.0, writer.rng.uniform(1, 2.2)][:: -1 if side else 1], fill)]


def side_heading(writer: Writer) -> list[Block]:
    if writer.width < 350:
        return text.heading(writer) + text.paragraph(writer)
    return [
        side_by_side(writer, [1, 3], lambda frame, index: text.paragraph(frame) if index else text.heading(frame, 1))
        for _ in range(writer.rng.randint(1, 4))
    ]


def table_part(
    writer: Writer, build: Callable[[Writer], Table], captioned: float, lead_share: float = 0.0
) -> list[Block]:
    habit = writer.style.habit("table")
    insets = [0, writer.style.body_left, writer.style.body_left, writer.width * 0.07]
    left = min(habit.choice(insets), writer.width * 0.15)
    table = build(writer.within(writer.width - left * (1 if writer.style.body_left else 2)))
    if habit.random() < 0.7 and not writer.style.body_left:
        left = (writer.width - sum(table.widths)) / 2
    blocks: list[Block] = [Box([table], left=left)]
    if writer.chance(captioned):
        blocks.insert(1 if habit.random() < 0.3 else 0, replace(caption(writer, "table"), sticky=True))
    elif writer.chance(0.2):
        words, font = writer.wording.heading()[:70], writer.style.headings[2].font
        name = writer.line("section-header", words, font, after=4, sticky=True)
        blocks.insert(0, replace(name, align="center") if habit.random() < 0.25 else replace(name, left=left))
    if writer.chance(0.2):
        blocks += small_print(writer)
    lead = [text.body_text(writer, writer.wording.lead_in("table_lead"))] if writer.chance(lead_share) else []
    return [*lead, _set_apart(writer, blocks, whole=len(table.rows) < 9)]


def accounts(writer: Writer) -> list[Block]:
    def build(frame: Writer) -> Table:
        return tables.accounts(frame, frame.rng.choice([2, 3, 4, 5, 6, 8, 11, 16]))

    first = table_part(writer, build, 0.08, lead_share=0.65)
    return first + table_part(writer, build, 0.0) if writer.chance(0.15) else first


def statement(writer: Writer) -> list[Block]:
    title = text.heading(writer, 0, writer.wording.fill(writer.rng.choice(["{statement}", "{COMPANY}¶{STATEMENT}"])))
    words = writer.wording.fill("For the year ended {date}")
    period = writer.line("text", words, align=writer.style.headings[0].align, sticky=True)
    table = table_part(writer, lambda frame: tables.accounts(frame, frame.rng.randint(20, 48)), 0.0)
    return [*title, *[period] * writer.chance(0.5), *table]


def grid(writer: Writer) -> list[Block]:
    return table_part(writer, tables.grid, writer.kind.captioned * 0.6, lead_share=0.3)


def data(writer: Writer) -> list[Block]:
    return table_part(writer, tables.data, max(writer.kind.captioned, 0.7))


def schedule(writer: Writer) -> list[Block]:
    return table_part(writer, tables.schedule, writer.kind.captioned * 0.2, lead_share=0.2)


def pairs(writer: Writer) -> list[Block]:
    return table_part(writer, tables.pairs, 0.05, lead_share=0.4)


def _table_builder(writer: Writer) -> Callable[[Writer], Table]:
    """One sort of short table that suits the document."""
    if writer.kind.register == "financial" and writer.chance(0.75):
        return lambda frame: tables.accounts(frame, frame.rng.randint(2, 9))
    if writer.kind.register in ("science", "patent"):
        return tables.data
    return writer.rng.choice([tables.grid, tables.grid, tables.pairs, tables.data, tables.checklist])


def stack(writer: Writer) -> list[Block]:
    """Like tables close above one another, parted only by a heading, a caption or a line of text."""
    rng, build, count = writer.rng, _table_builder(writer), writer.rng.randint(2, 4)
    frame = writer.restyled(body_left=0.0).within(writer.width, writer.room / count)
    gap, parting = writer.style.line * rng.uniform(0.3, 1.2), rng.choice(["heading", "heading", "text", "caption"])
    blocks: list[Block] = []
    for _ in range(count):
        if parting == "heading":
            blocks += text.heading(frame, rng.choice([1, 2, 2]))
        elif parting == "caption":
            blocks.append(replace(caption(frame, "table"), sticky=True))
        if parting == "text" or writer.chance(0.15):
            blocks.append(replace(text.body_text(frame, frame.wording.lead_in("table_lead")), sticky=True))
        blocks.append(Box([build(frame)], gap * 0.6, gap, whole=True))
    return blocks


def table_beside(writer: Writer) -> list[Block]:
    """A table with another table, a chart or a column of text at its side."""
    if writer.width < 380:
        return stack(writer)
    side, build = writer.rng.randrange(2), _table_builder(writer)
    neighbour = writer.weighted({"table": 0.15, "chart": 1.0, "text": 1.0})

    def half(frame: Writer, position: int) -> list[Block]:
        if position == side or neighbour == "table":
            return table_part(frame, build, frame.kind.captioned * 0.7)
        if neighbour == "chart":
            return captioned_picture(frame, frame.rng.choice(["bars", "pie", "plot"]), True)
        return [*text.heading(frame, 2), *text.paragraph(frame)]

    shares = [1.0 if neighbour == "table" else writer.rng.uniform(1, 2), 1.0][:: -1 if side else 1]
    frame = writer.within(writer.width, writer.room / 2)
    return [side_by_side(frame, shares, half) for _ in range(writer.rng.randint(1, 2))]


def algorithm(writer: Writer) -> list[Block]:
    """As in DocBank, the role of its steps is `paragraph`."""
    font, region, is_numbered = writer.font(0.9), writer.region("text"), writer.chance(0.7)
    steps: list[Block] = []
    for number in range(1, writer.rng.randint(5, 14)):
        start, _, end = writer.wording.phrase("step").partition("$")
        marker = Span(f"{number}:", font) if is_numbered else None
        step = Paragraph(region, font, [*spans(start, font), formulas.inline(writer.rng), *spans(end, font)])
        steps.append(replace(step, marker=marker, hang=16 + 12 * (number % 4)))
    lead = Span(f"Algorithm {writer.count('algorithm')} ", font._replace(bold=True), role="paragraph")
    name = writer.line("caption", writer.wording.fill("{Topic} for {topic}"), font, lead)
    return [_set_apart(writer, [Box([name], padding=2, rules="tb"), Box(steps, padding=2, rules="b")])]


def form(writer: Writer) -> list[Block]:
    if writer.chance(0.75):
        return table_part(writer, writer.rng.choice([tables.form, tables.checklist]), 0.0)
    blank = writer.rng.choice("_.") * int(writer.width / writer.style.body.size * 0.7)
    fields = (writer.wording.phrase("form_field") for _ in range(writer.rng.randint(2, 5)))
    return [writer.line("text", f"{field}: {blank}", before=writer.style.line) for field in fields]


def quote(writer: Writer) -> list[Block]:
    """A pull quote or a key figure: large, and yet text."""
    font = writer.font(writer.rng.uniform(1.25, 2), colour=writer.style.accent, italic=writer.chance(0.4))
    if writer.chance(0.35):
        number = writer.phrase("text", "key_figure", font._replace(size=font.size * 1.4, bold=True))
        return [_set_apart(writer, [number, writer.line("text", writer.wording.label(2, 9), before=2)])]
    words = writer.wording.fill(writer.rng.choice(["“{Clause}.”", "{Clause}."]))
    quoted = writer.line("text", words, font, align=writer.rng.choice(["left", "center"]))
    return [text.boxed(writer, [quoted], "quote")]


def panel(writer: Writer) -> list[Block]:
    """A sidebar."""
    font = writer.font(0.92, family=writer.style.families.display)
    inner = writer.restyled(body=font, body_left=0.0).within(writer.width - 30, writer.room / 2)
    content = writer.rng.choice([text.paragraph, text.bullet_list])(inner)
    blocks = [*text.heading(inner, 1, writer.wording.heading()), *content, *text.paragraph(inner)]
    return [text.boxed(writer, blocks, "panel")]


def signature(writer: Writer) -> list[Block]:
    left = writer.width * writer.rng.choice([0, 0, 0.5]) * (writer.width > 300)
    blocks: list[Block] = [writer.phrase("text", "closing", after=writer.style.line * 0.6)]
    if writer.chance(0.7):
        blocks.append(picture(writer, "scrawl", writer.rng.uniform(60, 105), writer.rng.uniform(22, 45), "left"))
    blocks.append(writer.line("text", writer.wording.fill("{person}¶{role}"), before=writer.style.line * 0.6))
    return [Box(blocks, writer.style.line, writer.style.line, left, whole=True)]
