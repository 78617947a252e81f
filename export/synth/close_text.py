"""Text whose parts have little or no space between them: flush lists, plain bold headings, notes in the margin."""

from dataclasses import replace

from . import text
from .blocks import Block, Box, Row, Span
from .writer import Writer

# A narrower frame, in points, has no room for notes in its margin.
MIN_ANNOTATED_WIDTH = 300


def flush_list(writer: Writer) -> list[Block]:
    """A long list with no spacing, whose later lines start under the marker. Only the markers part its items."""
    rng, style = writer.rng, writer.style
    pattern = rng.choice(["•", "•", "-", "–", "·", "1.", "1.", "1)", "(1)", "a)", "(a)"])
    most_words, ending = rng.choice([4, 8, 16, 30, 45]), rng.choice(["", "", ";", "."])
    flush = writer.restyled(spacing=0.0, indent=0.0)
    hang = style.body.size * rng.choice([0, 0, 0, 1])
    lines_each = 1 + most_words * 2 * style.body.size / writer.width
    items: list[Block] = []
    for number in range(1, 1 + max(2, min(rng.randint(6, 36), int(writer.room / style.line / lines_each)))):
        lead = Span(text.enumerator(pattern, number) + " ", style.body)
        block = text.body_text(flush, writer.wording.label(2, most_words) + ending, lead)
        items.append(replace(block, region=writer.region("list-item", level=1), hang=hang))
    lead_in = replace(text.body_text(writer, writer.wording.lead_in("list_lead")), after=0.0, sticky=True)
    return [lead_in, Box(items, rng.choice([0, style.spacing]), max(style.spacing, 3))]


def close_sections(writer: Writer) -> list[Block]:
    """Short sections under headings that differ from the text only in weight."""
    rng, style = writer.rng, writer.style
    before, after = style.line * rng.choice([0, 0.15, 0.3, 0.6]), style.line * rng.choice([0, 0, 0.15])
    close, bold = writer.restyled(spacing=0.0, indent=0.0), writer.font(bold=True)
    blocks: list[Block] = []
    for _ in range(max(1, min(rng.randint(2, 6), int(writer.room / style.line / 8)))):
        name = writer.line(writer.region("section-header", level=3), writer.wording.heading()[:80], bold, sticky=True)
        blocks.append(replace(name, before=before, after=after, left=style.body_left, leading=style.leading))
        blocks.append(text.body_text(close, writer.wording.sentences(rng.randint(1, 4))))
    return [Box(blocks, style.spacing, style.spacing)]


def annotated_section(writer: Writer) -> list[Block]:
    """A statute's section with its name in the margin, and sometimes a citation under that."""
    if writer.width < MIN_ANNOTATED_WIDTH:
        return text.clauses(writer)
    style, habit = writer.style, writer.style.habit("margin notes")
    margin, gap, is_left = writer.width * habit.uniform(0.13, 0.2), habit.uniform(8, 18), habit.random() < 0.6
    font = writer.font(habit.uniform(0.7, 0.9), bold=habit.random() < 0.4)
    align = "right" if is_left and habit.random() < 0.3 else "left"
    frame = writer.restyled(body_left=0.0).within(writer.width - margin - gap)
    notes: list[Block] = [writer.line("section-header", writer.wording.label(1, 5) + ".", font, align=align)]
    if writer.chance(0.25):
        citation = writer.wording.fill("{year} c. {1-60}.")
        notes.append(writer.line("text", citation, font._replace(bold=False), align=align, before=style.line))
    number = Span(f"{writer.count('rule')}.  ", writer.font(bold=True))
    first = text.body_text(frame, writer.wording.sentences(writer.rng.randint(2, 3)), number)
    order = 1 if is_left else -1
    cells: list[list[Block]] = [notes, [first]]
    row = Row([margin, frame.width][::order], cells[::order], gap)
    blocks: list[Block] = [Box([row], style.line * 0.8, style.spacing, whole=True)]
    if writer.chance(0.6):
        left, right = [margin + gap, 0.0][::order]
        blocks.append(Box(text.clauses(frame.within(frame.width, frame.room / 6)), style.spacing, 0, left, right))
    return blocks
