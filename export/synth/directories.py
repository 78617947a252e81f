"""Pages that are looked up rather than read: contents, indexes and lists of addresses."""

from . import tables, text
from .blocks import Block, Box, Paragraph, Span
from .exhibits import side_by_side
from .pictures import picture
from .writer import Writer


def _runs(writer: Writer, is_index: bool) -> list[Block]:
    """Entries with page numbers, one table after each chapter's heading or letter, to fill the writer's room."""
    blocks: list[Block] = []
    left = int(writer.room / writer.style.line * 0.7)
    while left > 3:
        count = min(left, writer.rng.choice([2, 4, 7, 12, 20, 40]))
        number = writer.count("run")
        name = text.enumerator("A", number) if is_index else f"Chapter {number}  {writer.wording.label(1, 4)}"
        if blocks or writer.chance(0.5):
            blocks += text.heading(writer, 1, name)
        blocks.append(Box([tables.contents(writer, count, has_chapters=False)], 2, writer.style.line / 2))
        left -= count + 3
    return blocks


def contents(writer: Writer) -> list[Block]:
    title = text.heading(writer, 0, writer.wording.phrase("contents")) if writer.chance(0.65) else []
    count = 2 if writer.width > 380 and writer.chance(0.12) else 1
    is_split = writer.chance(0.4)

    def column(frame: Writer, _: int) -> list[Block]:
        return (
            _runs(frame, False) if is_split else [tables.contents(frame, frame.rng.randint(8, 60), frame.chance(0.7))]
        )

    if count == 1:
        return [*title, Box(column(writer, 0), writer.style.line, writer.style.line)]
    return [*title, side_by_side(writer, [1.0] * count, column)]


def index(writer: Writer) -> list[Block]:
    """Entries whose page numbers run in are text; those that line up at the right make tables."""
    is_lined_up = writer.chance(0.2)

    def column(frame: Writer, _: int) -> list[Block]:
        if is_lined_up:
            return _runs(frame, True)
        blocks: list[Block] = []
        letters = frame.rng.randint(1, 4)
        for _ in range(letters):
            count = max(1, int(frame.room / frame.style.line * frame.rng.uniform(0.4, 0.65) / letters))
            entries = [
                frame.rng.choice(["", "", "    "]) + frame.wording.fill("{words}, {1-400}") for _ in range(count)
            ]
            blocks += text.heading(frame, 1, text.enumerator("A", frame.count("run")))
            blocks.append(frame.line("text", "\n".join(entries)))
        return blocks

    return [side_by_side(writer, [1.0] * max(1, int(writer.width / 170)), column)]


def people(writer: Writer) -> list[Block]:
    """Directors with or without their portraits, or offices."""
    rng = writer.rng
    portraits, offices, count = writer.chance(0.3), writer.chance(0.55), rng.choice([1, 2, 3, 5, 8, 12])
    ink = rng.choice([writer.style.accent, writer.style.body.colour])
    name_font = writer.font(rng.choice([1, 1, 1.15]), bold=writer.chance(0.8), colour=ink)
    gap = writer.style.line * rng.uniform(0.5, 1.6)

    def column(frame: Writer, _: int) -> list[Block]:
        if portraits:
            name = frame.line("caption", frame.wording.fill("{person}¶{role}"), frame.font(0.9), before=4)
            return [picture(frame, "photo", min(frame.width, 130), min(frame.width, 130) * 1.1, "left"), name]
        blocks: list[Block] = text.heading(frame, 1, frame.wording.label(1, 3)) if frame.chance(0.4) else []
        for _ in range(min(count + rng.randint(0, 1), max(1, int(frame.room / frame.style.line / 6.5)))):
            if offices:
                blocks.append(frame.line("section-header", frame.wording.label(1, 3), name_font, before=gap))
                details = rng.choice(["{address}", "{address}", "{company}¶{town}", "{phone}¶{url}", "{Clause}."])
                blocks.append(frame.line("text", frame.wording.fill(details)))
            else:
                details = frame.wording.fill(rng.choice(["¶{role}¶{company}", "¶{role}"]))
                spans = [Span(frame.wording.phrase("person"), name_font), Span(details, frame.style.body)]
                blocks.append(Paragraph(frame.region("text"), frame.style.body, spans, before=gap))
        return blocks

    return [side_by_side(writer, [1.0] * max(1, min(rng.randint(2, 4), int(writer.width / 125))), column)]
