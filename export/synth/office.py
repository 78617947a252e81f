"""Parts as a word processor or a newsletter has them: odd lists, typed formulas, runarounds and inset quotes."""

from dataclasses import replace

from . import exhibits, tables, text
from .blocks import Block, Box, Paragraph, Row, Span, text_width
from .pictures import picture
from .writer import Writer

# The letters at the end are what Wingdings bullets become in a PDF that maps them to no Unicode.
ODD_BULLETS = "➢➢✓✓✔❖➤→⇒□☐◆◊○·»>+★‣oØü§v"
ODD_ENUMERATIONS = ("Step #:", "Q#.", "#-", "#/", "#.)", "#", "R#", "[a]", "I.", "A)", "(A)", "i)", "a-", "1.#", "#°")
# A formula's number needs a frame this wide, in ems.
NUMBER_WIDTH_EM = 4
# Text beside a picture or a quote needs a column at least this wide, in ems.
MIN_SPLIT_WIDTH_EM = 26


def odd_list(writer: Writer) -> list[Block]:
    return text.bullet_list(writer, writer.rng.choice(ODD_BULLETS if writer.chance(0.6) else ODD_ENUMERATIONS))


def small_table(writer: Writer) -> list[Block]:
    return exhibits.table_part(writer, tables.small, writer.kind.captioned * 0.5, lead_share=0.5)


def typed_formula(writer: Writer) -> list[Block]:
    """A display of one line that is typed in a text font. In its template, ^ raises the next character."""
    style, habit = writer.style, writer.style.habit("typed formula")
    font = writer.font(italic=habit.random() < 0.45, bold=habit.random() < 0.12)
    first, *others = writer.wording.phrase("typed_formula").split("^")
    spans = [Span(first, font)]
    for piece in others:
        spans += [Span(piece[0], font, raised=True), Span(piece[1:], font)]
    region, align = writer.region("formula"), habit.choice(["center", "center", "left"])
    left = writer.width * habit.uniform(0, 0.15) * (align == "left")
    display: Block = Paragraph(region, font, spans, align, left=left)
    if habit.random() < 0.5:
        number = habit.choice(["({})", "({})", "(2.{})", "[{}]", "Eq. {}"]).format(writer.count("formula"))
        side = font.size * NUMBER_WIDTH_EM
        widths = [writer.width * habit.choice([1, 1, 0.85]) - side, side]
        display = Row(widths, [[display], [writer.line(region, number, align="right")]], 0)
    gap = max(style.spacing, style.line * habit.uniform(0.3, 1.1))
    lead, link = (text.body_text(writer, writer.wording.lead_in(key)) for key in ("formula_lead", "formula_link"))
    return [lead, Box([display], gap, gap, whole=True), *[replace(link, indent=0.0)] * writer.chance(0.5)]


def runaround(writer: Writer) -> list[Block]:
    """A paragraph that starts beside a picture and runs on under it. Each of its two pieces is a region."""
    style = writer.style
    if writer.width < MIN_SPLIT_WIDTH_EM * style.body.size:
        return exhibits.figure(writer)
    wide, gap = writer.width * writer.rng.uniform(0.25, 0.5), writer.rng.uniform(6, 14)
    rest = writer.width - wide - gap
    flush = writer.restyled(body_left=0.0, spacing=0.0, indent=0.0)
    words = writer.wording.sentences(writer.rng.randint(3, 6)).rstrip(".")
    lines = max(2, int(text_width(words, style.body.size) / rest))
    drawn = picture(writer, writer.weighted(writer.kind.pictures), wide, max(40, min(lines * style.line, wide * 1.5)))
    order = writer.rng.choice([1, -1])
    beside = text.body_text(flush, words)
    cells: list[list[Block]] = [[drawn], [beside]]
    below = text.body_text(flush, writer.wording.fill("{clause}. ") + writer.wording.sentences(2))
    below.region = replace(beside.region)
    return [Box([Row([wide, rest][::order], cells[::order], gap), below], style.line / 2, style.line / 2, whole=True)]


def inset_quote(writer: Writer) -> list[Block]:
    """A pull quote between two columns of text, or beside one."""
    count = min(3, 1 + int(writer.width / writer.style.body.size / MIN_SPLIT_WIDTH_EM * 1.2))
    if count == 1:
        return exhibits.quote(writer)

    def fill(frame: Writer, at: int) -> list[Block]:
        return exhibits.quote(frame) if at == 1 else [*text.paragraph(frame), *text.paragraph(frame)]

    return [exhibits.side_by_side(writer, [1.0, 0.85, 1.0][:count], fill)]
