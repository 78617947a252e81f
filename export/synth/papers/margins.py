"""What a publisher prints around a paper: masthead, banner, running lines, stamps and the cover sheet."""

from export.synth.blocks import Block, Box, PageBreak, Placed, Row, Space, Span
from export.synth.pictures import picture
from export.synth.style import WHITE

from . import front
from .house import Pen, in_role

STAMP_GREY = "#7f7f7f"


def _sides(pen: Pen, left: list[Block], right: list[Block], share: float = 0.6) -> Row:
    return Row([pen.width * share, pen.width * (1 - share)], [left, right], 0)


def _details(pen: Pen, align: str) -> list[Block]:
    font = pen.display(pen.rng.uniform(0.7, 0.9))
    keys = ["the_source", *["masthead_line"] * pen.rng.choice([0, 1, 1, 2, 3])]
    return [pen.phrase("header", key, font, align=align) for key in keys]


def _logo(pen: Pen, align: str) -> list[Block]:
    return [picture(pen, "logo", pen.rng.uniform(30, 55), pen.rng.uniform(24, 45), align)] if pen.chance(0.5) else []


def masthead(pen: Pen) -> list[Block]:
    style, form = pen.style, pen.house["masthead"]
    name = pen.wording.fill(pen.rng.choice(["{the_journal}", "{the_journal}", "{THE_JOURNAL}"]))
    scale = pen.rng.uniform(1.2, 3.2 if len(name) < 25 else 1.9)
    font = pen.display(scale, bold=pen.chance(0.6), italic=pen.chance(0.2), colour=style.accent)
    blocks: list[Block]
    match form:
        case "preprint":
            align = pen.rng.choice(["left", "right"])
            blocks = [pen.phrase("header", "preprint", pen.font(pen.rng.uniform(0.75, 1)), align=align)]
        case "line":
            named: list[Block] = [pen.text("header", name, pen.display(1.3), align="right")]
            blocks = [_sides(pen, _details(pen, "left"), named if pen.chance(0.4) else _logo(pen, "right"))]
        case "big":
            match pen.rng.randrange(4):
                case 0:
                    blocks = [_sides(pen, _details(pen, "left"), [pen.text("header", name, font, align="right")], 0.4)]
                case 1:
                    blocks = [pen.text("header", name, font, align="center", after=3), *_details(pen, "center")]
                case _:
                    right = _details(pen, "right") if pen.chance(0.5) else _logo(pen, "right")
                    blocks = [_sides(pen, [pen.text("header", name, font)], right)]
        case "band":
            title = pen.text("header", name, font._replace(colour=WHITE), align=pen.house["align"])
            blocks = [Box([title], after=3, padding=pen.em(0.3, 1.2), fill=style.accent), *_details(pen, "right")]
        case "box":
            small = pen.display(0.85)
            middle: list[Block] = [
                pen.text(
                    "header", pen.wording.fill("Contents lists available at {surname}Direct"), small, align="center"
                ),
                pen.text("header", name, pen.font(min(scale, 1.9)), align="center", before=9, after=9),
                pen.text("header", pen.wording.fill("journal homepage: {site}"), small, align="center"),
            ]
            cells: list[list[Block]] = [
                _logo(pen, "left"),
                [Box(middle, padding=5, fill=style.tint)],
                _logo(pen, "right"),
            ]
            source = pen.phrase("header", "the_source", small, align="center", after=8)
            blocks = [source, Row([60, pen.width - 130, 60], cells, 5)]
        case _:
            return []
    if pen.house["dates"] == "top":
        blocks.insert(0, front.history(pen, pen.display(0.75), is_stacked=False))
    if form != "preprint" and pen.chance(0.5):
        blocks.append(Box([], before=4, rules="t", rule=(pen.rng.choice([0.4, 1, 2.5]), style.accent)))
    return [Box(blocks, after=pen.em(0.8, 3))]


def beside_title(pen: Pen, title: list[Block]) -> Row:
    """The masthead of the houses that set it to the right of the title."""
    name = pen.phrase("header", "the_journal", pen.display(0.8))
    return Row([pen.width * 0.7, pen.width * 0.25], [title, [name, *_details(pen, "left")]], pen.width * 0.05)


def banner(pen: Pen) -> list[Block]:
    form, style = pen.house["banner"], pen.style
    if form == "none":
        return []
    fill: str | None
    fill, ink = pen.rng.choice([(style.accent, WHITE), (style.tint, style.body.colour)])
    if form == "plain":
        fill, ink = None, pen.rng.choice([style.accent, style.body.colour])
    font = pen.display(pen.rng.uniform(0.85, 1.5), bold=pen.chance(0.6), italic=pen.chance(0.25), colour=ink)
    kind = pen.text("header", pen.wording.fill(pen.rng.choice(["{article_type}", "{ARTICLE_TYPE}"])), font)
    access: list[Block] = [pen.phrase("header", "access", font, align="right")] if pen.chance(0.35) else []
    row = _sides(pen.narrowed(pen.width - 6), [kind], access, 0.68)
    return [Box([row], after=pen.em(0.3, 1.5), padding=3, fill=fill)]


def running_lines(pen: Pen, number: int, is_first: bool) -> list[Placed]:
    style, margins = pen.style, pen.style.margins
    font = pen.display(pen.habit("running", 0.75, 0.8, 0.9), italic=pen.habit("running slant", False, False, True))
    folio = pen.wording.fill(pen.wording.template("folio", style.habit("folio")).replace("{}", str(number)))
    is_plain = pen.house["family"] == "preprint" and pen.habit("plain", True, True, False)
    is_high = not (is_plain or is_first) and pen.habit("folio place", True, False)
    head: list[Block] = []
    foot: list[Block] = []
    if not (is_plain or is_first):
        right: list[Block] = [pen.text("header", folio, font, align="right")] if is_high else []
        head = [_sides(pen, [pen.phrase("header", "running", font)], right, 0.85)]
    if is_plain:
        foot = [pen.text("footer", folio, style.body, align="center")] if not is_first or pen.chance(0.7) else []
    elif not is_high or pen.chance(0.4):
        right = [] if is_high else [pen.text("footer", folio, font, align="right")]
        foot = [_sides(pen, [pen.phrase("footer", "footer", font)], right, 0.85)]
    early = pen.habit("running order", True, False)
    placed = [
        Placed(margins.left, margins.top - pen.em(2.3, 3), pen.width, head),
        Placed(
            margins.left, style.height - margins.bottom + pen.em(1, 2), pen.width, foot, early=early and not is_plain
        ),
    ]
    if pen.house["stamp"] == "arxiv" and is_first:
        stamp = pen.phrase("header", "stamp", style.body._replace(size=19, colour=STAMP_GREY))
        placed.append(Placed(14, style.height * 0.76, style.height * 0.7, [stamp], angle=-90, early=pen.chance(0.3)))
    elif pen.house["stamp"] == "download":
        notice = pen.phrase("footer", "download", pen.display(0.7), align="center")
        placed.append(Placed(style.width - 10, 20, style.height - 40, [notice], angle=90, early=False))
    if pen.house["spacing"] == "numbered":
        numbers = "\n".join(str(line + 30 * number - 29) for line in range(int(style.text_height / style.line)))
        column = pen.text("paragraph", numbers, style.body, align="right", leading=style.leading)
        placed.append(Placed(margins.left - 38, margins.top, 26, [column]))
    return placed


def cover_sheet(pen: Pen, who: front.People) -> list[Block]:
    font = pen.display()
    name = pen.display(pen.rng.uniform(1.3, 2.4), bold=True, colour=pen.style.accent)
    blocks: list[Block] = [
        *_logo(pen, "right"),
        pen.phrase("header", "repository", name, before=8, after=pen.em(0.5, 2)),
        *_details(pen, "left"),
        Space(pen.em(2, 6)),
        pen.phrase("title", "the_title", pen.display(pen.rng.uniform(1.2, 1.9), bold=pen.chance(0.7)), after=14),
    ]
    lead = Span("Authors: ", in_role(font, "paragraph")) if pen.chance(0.2) else None
    blocks.append(pen.text("author", ", ".join(who.names), pen.display(1.15), lead, after=pen.em(1, 3)))
    keys = ["citation", *["cover_note"] * pen.rng.randint(2, 5)]
    return [*blocks, *(pen.phrase("paragraph", key, font, after=pen.em(1, 3)) for key in keys), PageBreak()]
