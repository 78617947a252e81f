"""Grids of cards, each with an icon, a heading and a little text. The card itself is no region."""

from .blocks import Block, Box, Row, Space, height_of
from .exhibits import side_by_side
from .pictures import picture
from .style import WHITE
from .writer import Writer

# A card is at least this wide, in ems.
MIN_CARD_EM = 11


def cards(writer: Writer) -> list[Block]:
    rng, style = writer.rng, writer.style
    count = max(1, min(rng.randint(2, 4), int(writer.width / style.body.size / MIN_CARD_EM)))
    fill, rules = rng.choice(
        [(style.tint, "")] * 4 + [(style.accent, ""), (None, "tblr"), (style.tint, "t"), (None, "")]
    )
    ink = (style.paper or WHITE) if fill == style.accent else None
    font = writer.font(rng.uniform(0.85, 1), colour=ink or style.body.colour)
    name_font = writer.display(rng.uniform(1, 1.35), bold=True, colour=ink or style.accent)
    padding, gap, align = writer.em(0.6, 1.3), writer.em(0.6, 1.8), rng.choice(["left", "left", "center"])
    icon_place, side = rng.choice(["above", "above", "beside", "none"]), writer.em(1.8, 4)
    sort, most_words = rng.choice(["icon", "icon", "icon", "photo"]), rng.choice([8, 16, 30])
    inner = writer.within((writer.width - gap * (count - 1)) / count - 2 * padding)
    if icon_place == "beside" and inner.width - side < MIN_CARD_EM * font.size:
        icon_place = "above"

    def content() -> list[Block]:
        blocks: list[Block] = [
            inner.line("section-header", inner.wording.label(1, 3), name_font, align=align, after=font.size * 0.5),
            inner.line("text", inner.wording.label(5, most_words) + ".", font, align=align, leading=style.leading),
        ]
        if icon_place == "none":
            return blocks
        icon = picture(inner, sort, side, side, align)
        if icon_place == "beside":
            return [Row([side, inner.width - side - padding], [[icon], blocks], padding)]
        return [Box([icon], after=font.size * 0.7), *blocks]

    def row() -> Block:
        contents = [content() for _ in range(count)]
        heights = [height_of(blocks, inner.width) for blocks in contents]
        filled = [
            Box(
                [*blocks, Space(max(heights) - height)], padding=padding, fill=fill, rules=rules, rule=(1, style.accent)
            )
            for blocks, height in zip(contents, heights, strict=True)
        ]
        return side_by_side(writer.restyled(gutter=gap), [1.0] * count, lambda _, at: [filled[at]], gap)

    rows = [row() for _ in range(rng.randint(1, 3))]
    while len(rows) > 1 and height_of(rows, writer.width) > writer.room * 0.9:
        rows.pop()
    return rows
