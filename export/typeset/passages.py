"""A passage of a book as the generator's blocks, in a writer's style."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from export.synth import exhibits, layouts, tables, text
from export.synth.blocks import Block, Box, Float, Font, Paragraph, Span, height_of
from export.synth.canvas import Canvas
from export.synth.compose import RIGHT_TO_LEFT_LANGUAGES
from export.synth.writer import Writer

from .markup import Item, Run

HEADING_NUMBER = re.compile(r"((?:[A-Z]|\d+)(?:\.\d+)*\.)\s+(.+)", re.DOTALL)
CAPTION_NAME = re.compile(r"(\D{0,14}[A-Z\d]+(?:[.-]\d+)*[.:]?\s)?(.*)", re.DOTALL)
LINK_COLOUR = "#1a3fc4"
# The advance of a typewriter font, in ems, and the room that a listing's frame takes, in points.
MONO_ADVANCE_EM, CODE_FRAME = 0.61, 32
# Longer listings and cells are cut, so that no one item takes over a document.
MOST_CODE_LINES, MOST_CELL_CHARS = 25, 240
# Smaller images, in pixels, are icons. Larger ones are reduced, since the page model sees only their boxes.
MIN_IMAGE_SIDE, MAX_IMAGE_SIDE = 48, 320
# Deeper lists are not set in any further.
MOST_INSET_LEVELS = 3
# The families for these have no bold or italic, so only its size tells a heading from the text.
ONE_WEIGHT_LANGUAGES = ("ja", "zh")
MIN_PLAIN_HEADING_SCALE = 1.12
# `height_of` is an estimate. What runs over the last page is thrown away.
OVERFILL = 1.1


def body(passage: Sequence[Item], writer: Writer, pages: int, taken: float, first_notes: list[Block]) -> list[Block]:
    """As `layouts.body`, with as much of `passage` as the pages hold."""
    style, column = writer.style, _with_distinct_headings(writer).in_column()
    setter = _Setter(passage, with_footnotes=writer.has_floats and layouts.has_footnotes(writer))
    blocks, height, notes_due = [*first_notes], 0.0, style.text_height * 0.4
    for item in passage:
        written = setter.blocks(column, item)
        # A column's notes are gathered under one rule.
        if setter.notes and height > notes_due and item.sort != "heading":
            written.append(Float(text.under_rule(column, setter.notes), "bottom"))
            setter.notes, notes_due = [], height + style.text_height
        blocks += written
        height += height_of(written, column.width)
        if height > (style.text_height * pages - taken) * style.columns * OVERFILL:
            break
    return layouts.in_columns(writer, blocks) or [Box([])]


def _distinct(writer: Writer, font: Font) -> Font:
    """A heading's font, enlarged where its weight or slant would not show."""
    if writer.wording.language not in ONE_WEIGHT_LANGUAGES:
        return font
    return font._replace(size=max(font.size, writer.style.body.size * MIN_PLAIN_HEADING_SCALE))


def _with_distinct_headings(writer: Writer) -> Writer:
    looks = (replace(look, font=_distinct(writer, look.font)) for look in writer.style.headings)
    return writer.restyled(headings=tuple(looks))


def _emphasised(writer: Writer, font: Font, emphases: frozenset[str]) -> Font:
    habit = writer.style.habit("links")
    font = font._replace(bold=font.bold or "bold" in emphases, italic=font.italic != ("italic" in emphases))
    if "code" in emphases:
        font = font._replace(family=writer.style.families.mono, size=font.size * 0.92)
    if "link" in emphases and habit.random() < 0.5:
        font = font._replace(colour=LINK_COLOUR, underline=habit.random() < 0.5)
    return font


def _picture(writer: Writer, path: Path, room: float) -> list[Block]:
    try:
        with Image.open(path) as original:
            image = original.convert("RGBA")
    except OSError:
        return []
    if min(image.size) < MIN_IMAGE_SIDE:
        return []
    scale = min(writer.width * writer.style.habit("figure").uniform(0.45, 1) / image.width, room / image.height, 1)
    width, height = image.width * scale, image.height * scale
    image.thumbnail((MAX_IMAGE_SIDE, MAX_IMAGE_SIDE))
    canvas = Canvas(writer, writer.region("picture"), width, height)
    canvas.image(
        0, 0, width, height, Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    )
    return [canvas.drawing(writer.usual("figure side", "center", "center", "center", "left"))]


def _caption(writer: Writer, item: Item, what: str) -> list[Block]:
    match = CAPTION_NAME.fullmatch(item.text)
    assert match
    return [exhibits.caption(writer, what, (match[1] or "", match[2]))] if item.text else []


def _set_apart(writer: Writer, blocks: list[Block]) -> Box:
    return Box(blocks, writer.em(0.5, 1.8), writer.em(0.5, 1.8), whole=True)


def _figure(writer: Writer, item: Item) -> list[Block]:
    """Only its first image: several would be one region with the gaps between them."""
    picture, caption = _picture(writer, item.images[0], writer.room * 0.55), _caption(writer, item, "figure")
    is_above = writer.style.habit("caption above").random() < 0.25
    return [_set_apart(writer, caption + picture if is_above else picture + caption)] if picture else []


def _table(writer: Writer, item: Item) -> list[Block]:
    table = tables.data(writer, [[cell[:MOST_CELL_CHARS] for cell in row] for row in item.rows])
    placed: list[Block] = [Box([table], left=(writer.width - sum(table.widths)) * writer.usual("table side", 0, 0.5))]
    caption = _caption(writer, item, "table")
    is_above = writer.style.habit("table caption above").random() < 0.7
    return [_set_apart(writer, caption + placed if is_above else placed + caption)]


def _code(writer: Writer, item: Item) -> list[Block]:
    font = writer.font(writer.style.habit("code").uniform(0.75, 1), family=writer.style.families.mono)
    fitting = int((writer.width - writer.style.body_left - CODE_FRAME) / (font.size * MONO_ADVANCE_EM))
    source = "\n".join(line[:fitting].rstrip() for line in item.text.split("\n")[:MOST_CODE_LINES])
    return [text.boxed(writer, [Paragraph(writer.region("text"), font, [Span(source, font)])], "code box")]


def _marker(writer: Writer, item: Item) -> str:
    habit = writer.style.habit(f"markers {item.level}")
    return text.enumerator(habit.choice(text.ENUMERATIONS), item.number) if item.number else habit.choice(text.BULLETS)


class _Setter:
    def __init__(self, passage: Sequence[Item], with_footnotes: bool) -> None:
        self.ranks = sorted({item.level for item in passage if item.sort == "heading"})
        self.with_footnotes = with_footnotes
        self.notes: list[Block] = []  # that have been marked and are not yet set

    def blocks(self, writer: Writer, item: Item) -> list[Block]:
        match item.sort:
            case "heading":
                level = min(self.ranks.index(item.level), len(writer.style.headings) - 1)
                parts = HEADING_NUMBER.fullmatch(item.text)
                number, words = parts.groups() if parts else ("", item.text)
                return text.numbered_heading(writer, level, number * (writer.style.numbering != "none"), words)
            case "figure":
                return _figure(writer, item)
            case "table":
                return _table(writer, item)
            case "code":
                return _code(writer, item)
            case "caption":
                return [Box(_caption(writer, item, "figure"), writer.style.line * 0.7, sticky=True)]
            case "panel":
                return [self.panel(writer, item)]
        paragraph = self.paragraph(writer, item)
        if writer.wording.language in RIGHT_TO_LEFT_LANGUAGES:
            return [Box([replace(paragraph, left=0.0)], paragraph.before, paragraph.after, right=paragraph.left)]
        return [paragraph]

    def panel(self, writer: Writer, item: Item) -> Block:
        font = writer.font(
            writer.usual("panel size", 0.85, 0.92, 1), family=writer.usual("panel font", *writer.style.families[:2])
        )
        inner = writer.restyled(body=font, body_left=0.0).within(writer.width - writer.style.body_left - CODE_FRAME)
        blocks: list[Block] = []
        for part in item.items:
            if part.sort == "heading":
                bold = _distinct(inner, font._replace(bold=True))
                blocks.append(inner.line("section-header", part.text, bold, after=3, sticky=True))
            else:
                blocks += self.blocks(inner, part)
        return text.boxed(writer, blocks, "panel")

    def paragraph(self, writer: Writer, item: Item) -> Paragraph:
        """A paragraph, a list item, or a term that the next paragraph explains."""
        style, habit = writer.style, writer.style.habit("list")
        first, hang = habit.choice([0, 0, 1, 1.8]), habit.uniform(0.9, 2.4)
        gap = habit.choice([0, style.spacing / style.body.size, habit.uniform(0.15, 0.6)])
        inset = first + hang * (min(item.level, MOST_INSET_LEVELS) - 1)
        spans = [span for run in item.runs for span in self.spans(writer, run)]
        if item.sort == "list-item":
            block = text.item(writer, _marker(writer, item), "", inset, hang, gap)
            block.region = writer.region("list-item", item.level)
            if block.marker and not item.number and habit.random() < 0.15:  # typed, with no hanging indent
                spans = [block.marker._replace(text=f"{block.marker.text} "), *spans]
                block.marker, block.hang = None, 0.0
            return replace(block, spans=spans)
        block = replace(text.body_text(writer, ""), spans=spans)
        if item.level:
            block.left, block.indent = block.left + (inset + hang) * style.body.size, 0.0
        if item.level or item.sort == "term":  # no indent parts it from the paragraph before
            block.before = max(block.before, style.body.size * 0.35)
        return replace(block, indent=0.0, after=0.0, sticky=True) if item.sort == "term" else block

    def spans(self, writer: Writer, run: Run) -> list[Span]:
        font = writer.style.body
        if not run.note:
            return [Span(run.text, _emphasised(writer, font, run.emphases), raised="raised" in run.emphases)]
        if not self.with_footnotes:
            return []
        mark = str(writer.count("footnote"))
        self.notes.append(text.footnote(writer, mark, run.note))
        return [Span(mark, font, raised=True)]
