"""Openings with a title in an unusual place or size, and pages of prose that is set on artwork."""

from collections.abc import Callable
from dataclasses import replace

from . import tables, text
from .blocks import Block, Box, PageBreak, Placed, Space, Table, height_of
from .decoration import artwork, backdrop
from .openings import Opening, detail_lines, logo, title_line
from .style import WHITE, colour
from .writer import Writer


def _on_artwork(writer: Writer) -> tuple[Writer, Placed]:
    """A page's artwork, and a writer whose ink shows on it."""
    is_dark = writer.chance(0.6)
    ink = WHITE if is_dark else "#231f20"
    accent = ink if is_dark else colour(writer.style.hue, 0.3, 0.8)
    headings = tuple(
        replace(look, font=look.font._replace(colour=accent), decoration="none") for look in writer.style.headings
    )
    return writer.restyled(body=writer.font(colour=ink), accent=accent, headings=headings), artwork(writer, is_dark)


def poster(writer: Writer) -> Opening:
    """A cover with few words: a title from tiny to huge, anywhere on the page, and perhaps a second one."""
    rng, style, placed = writer.rng, writer.style, []
    if style.colourful and writer.chance(0.8):
        writer, background = _on_artwork(writer)
        placed = [background]
    elif style.paper:
        placed = [backdrop(writer, style.paper)]
    align = rng.choice(["left", "left", "center", "center", "right"])
    title = title_line(writer, 1.2, 3.5, align)
    if writer.chance(0.35):  # a slogan with a word a line
        words = writer.wording.label(2, 4).upper().split()[:4]
        size = min(rng.uniform(36, 100), writer.width / max(map(len, words)), writer.room / 9)
        title = writer.line("title", "\n".join(words), title.font._replace(size=size), align=align, leading=1.0)
    elif writer.chance(0.3):
        spaced = title.font._replace(tracking=title.font.size * rng.uniform(0.1, 0.3))
        title = writer.line("title", writer.wording.title().upper(), spaced, align=align)
    blocks: list[Block] = [title]
    if writer.chance(0.45):
        second = title_line(writer, 1.2, 2.6, align, writer.wording.phrase("second_title"))
        blocks += [Space(writer.room * rng.choice([0.02, rng.uniform(0.05, 0.25)])), second]
    blocks += detail_lines(writer, rng.sample(["{company}", "{date}", "{url}"], rng.choice([0, 0, 1, 2])), align)
    if writer.chance(0.3):
        blocks.insert(rng.choice([0, len(blocks)]), logo(writer, align))
    slack = max(0.0, writer.room * 0.9 - 1.3 * height_of(blocks, writer.width))
    return Opening([Space(slack * rng.random()), *blocks, PageBreak()], placed, own_pages=1, bare_pages=1)


def illustrated(writer: Writer) -> Opening:
    """A brochure's page or a chapter's first: a heading and prose on a photograph or an illustration."""
    rng = writer.rng
    writer, background = _on_artwork(writer)
    frame = writer.within(writer.width * rng.uniform(0.42, 0.9), writer.room / 4)
    tag = rng.choice(["title", "section-header", "section-header"])
    least, most = (3.0, 4.5) if tag == "title" else (1.4, 2.6)
    blocks: list[Block] = [title_line(frame, least, most, "left", label=tag)]
    goal = writer.room * rng.uniform(0.25, 0.75)
    for _ in range(8):
        part = rng.choice([text.paragraph] * 3 + [text.bullet_list])(frame)
        part = [*text.heading(frame, 1), *part] if writer.chance(0.25) else part
        blocks += part if height_of([*blocks, *part], frame.width) < goal else []
    left = (writer.width - frame.width) * rng.choice([0, 0.5, 1])
    column = Box(blocks, left=left, right=writer.width - frame.width - left)
    above = Space((writer.room * 0.8 - goal) * rng.random())
    return Opening([above, column, PageBreak()], [background], own_pages=1, bare_pages=1)


def instrument(writer: Writer) -> Opening:
    """A statutory instrument: its number, subject and name are a title each, over a small table of dates."""
    wording, ink = writer.wording, writer.style.body.colour
    series = writer.phrase("page-header", "instrument_series", writer.font(tracking=2.0), align="center")
    blocks: list[Block] = [Box([series], after=writer.em(1, 2), padding=5, rules="tb", rule=(0.7, ink))]
    subject = wording.label(1, 4).upper()
    for words, is_bold in ((wording.fill("{year} No. {1-3000}"), True), (subject, True), (wording.title(), False)):
        font = writer.font(writer.rng.uniform(1.25, 1.55), bold=is_bold)
        blocks.append(writer.line("title", words, font, align="center", after=writer.em(0.9, 1.6)))
    builder = tables.Builder(writer, "dates")
    italic = writer.font(italic=True)
    rows = [
        [builder.cell(event, font=italic), builder.cell(wording.phrase("date"), "right", italic)]
        for event in ("Made   -   -   -   -", "Laid before Parliament", "Coming into force")
        if event != "Laid before Parliament" or writer.chance(0.6)
    ]
    dates = Table(builder.region, [writer.width * 0.33] * 2, tables.labelled(rows, 0), (1, writer.em(0.1, 0.4)))
    return Opening([*blocks, Box([dates], 4, writer.em(1.2, 2.5), left=writer.width * 0.17)], bare_pages=1)


def plain_title(writer: Writer) -> Opening:
    """A word processor's first page: a bold title, not much larger than the text, and then the body."""
    align = writer.rng.choice(["left", "left", "center"])
    words = writer.wording.label(6, 22) if writer.chance(0.5) else writer.wording.title()
    font = writer.display(writer.rng.uniform(1.15, 1.7), bold=True)
    title = writer.line("title", words, font, align=align, after=writer.em(0.8, 2))
    patterns = writer.rng.sample(["{Word}", "{Word}: {date}", "{Word}:", "“{Clause}”"], writer.rng.randint(0, 4))
    return Opening([title, *detail_lines(writer, patterns, align)])


def report_title(writer: Writer) -> Opening:
    """A note's or a short report's first page: a large title with a line or two under it, and then the body."""
    align = writer.rng.choice(["center", "center", "center", "left"])
    words = writer.wording.label(3, 9) if writer.chance(0.6) else writer.wording.title()
    font = writer.display(writer.rng.uniform(1.6, 2.7), bold=writer.chance(0.8))
    blocks: list[Block] = [writer.line("title", words, font, align=align, after=writer.em(0.5, 1.8))]
    for pattern in writer.rng.choice([["{Clause}"], ["{Words}"], ["{person}"], ["{Clause}", "{person}"], ["{date}"]]):
        font = writer.font(writer.rng.uniform(1, 1.3), italic=writer.chance(0.2))
        blocks.append(writer.line("text", writer.wording.fill(pattern), font, align=align, after=writer.em(0.6, 2)))
    return Opening(blocks)


OPENINGS: dict[str, Callable[[Writer], Opening]] = {
    "poster": poster,
    "illustrated": illustrated,
    "instrument": instrument,
    "plain_title": plain_title,
    "report_title": report_title,
}
