"""Running text, with the headings, formulas, lists, floats and footnotes among it."""

from collections.abc import Callable
from dataclasses import replace

from export.synth import formulas, tables
from export.synth.blocks import Block, Box, Float, Font, Formula, Math, Paragraph, Span, height_of
from export.synth.pictures import picture
from export.synth.text import enumerator

from .house import UNKNOWN, Pen, in_role, spans
from .wording import title_case

CITATION_FORMS = (" [{1-60}]", " [{1-30}, {31-60}]", "<s>{1-60}</s>", " ({surname} et al., {old_year})")
LIST_MARKERS = ("•", "•", "•", "–", "1.", "1.", "(1)", "(i)", "(a)", "1)")


def _prose(pen: Pen, key: str, count: int, font: Font) -> list[Span | Math]:
    found: list[Span | Math] = []
    math_share = pen.habit("math", 0.05, 0.2, 0.5) * (pen.house["field"] == "exact")
    for _ in range(count):
        sentence = pen.wording.phrase(key)[:-1]
        if pen.chance(math_share):
            start, _, sentence = sentence.rpartition(" the ") if " the " in sentence else (sentence, "", "holds")
            found += [Span(f"{start} ", font), formulas.inline(pen.rng), Span(" ", font)]
        cited = pen.wording.fill(pen.habit("citing", *CITATION_FORMS)) if pen.chance(0.15) else ""
        found += spans(f"{sentence}{cited}. ", font)
    return found


def paragraph(pen: Pen, count: int = 0, lead: str = "", font: Font | None = None) -> Paragraph:
    style = pen.style
    text = [*spans(lead, style.body), *_prose(pen, "body_sentence", count or pen.rng.randint(2, 8), font or style.body)]
    indent = 0.0 if lead else style.indent
    return Paragraph(
        pen.region("paragraph"), style.body, text, style.align, style.leading, after=style.spacing, indent=indent
    )


def heading(pen: Pen, text: str, level: int = 0, number: int = 0, role: str = "section") -> Paragraph:
    look, pattern = pen.style.headings[level], pen.house["numbering"]
    text = title_case(text) if pen.habit("heading case", True, False) else text
    is_roman = pattern == "I."
    text = text.upper() if look.capitals or (is_roman and not level) else text
    if number and pattern != "none":
        parents = "".join(f"{pen.rng.randint(1, 6)}." for _ in range(level))
        mark = enumerator("IA1"[level] + ".", number) if is_roman else parents + enumerator(pattern, number)
        text = mark + pen.habit("heading gap", " ", "  ", "   ") + text
    font = look.font._replace(size=min(look.font.size, pen.style.body.size if is_roman else pen.font(1.45).size))
    align = "center" if is_roman and not level else look.align
    if pen.house["name"] == "amsart" and not level:  # its small capitals read as the body's font
        font, align = pen.style.body, "center"
    return pen.text(role, text, font, align=align, before=look.before, after=look.after, sticky=True)


def _section(pen: Pen) -> list[Block]:
    levels = pen.rng.choice([[0], [0], [1], [1], [1], [2], [0, 1]])
    titles = [heading(pen, pen.wording.phrase("heading"), level, pen.rng.randint(1, 7)) for level in levels]
    return [*titles, replace(paragraph(pen), indent=pen.habit("first indent", 0.0, pen.style.indent))]


def _run_in(pen: Pen) -> list[Block]:
    """As in DocBank, a heading that shares its line is `paragraph`, even if it has a number."""
    tag, number = pen.habit("run-in", "b", "b", "i"), pen.habit("run-in number", "", "", "{1-6}.{1-6}. ")
    lead = pen.wording.fill(f"{number}<{tag}>{{heading}}.</{tag}> ")
    return [replace(paragraph(pen, lead=lead), before=pen.em(0.4, 0.8))]


def _theorem(pen: Pen) -> list[Block]:
    lead = pen.wording.fill("<b>{theorem} {1-6}.{1-12}.</b> ")
    statement = paragraph(pen, pen.rng.randint(1, 3), lead, pen.font(italic=pen.chance(0.7)))
    proof = paragraph(pen, pen.rng.randint(1, 4), "<i>Proof.</i> ")
    return [Box([statement], pen.em(0.5, 0.8), pen.em(0.5, 0.8)), *[proof] * pen.chance(0.5)]


def _equation(pen: Pen) -> list[Block]:
    terms = max(1, int(pen.width / pen.style.body.size / 9))
    pattern = pen.habit("equation", "({1-60})", "({1-6}.{1-30})")
    lines = [
        (
            formulas.equation(pen.rng, pen.rng.randint(1, terms), row > 0 and pen.chance(0.5)),
            pen.wording.fill(pattern) * pen.chance(0.6),
        )
        for row in range(pen.rng.choice([1, 1, 1, 2, 3]))
    ]
    display = Formula(pen.region("equation"), pen.style.body, lines, "center", pen.em(0.6, 1.1), pen.em(0.6, 1.1))
    return [display, paragraph(pen, pen.rng.randint(1, 3), pen.wording.phrase("formula_link") + " ")]


def _list(pen: Pen) -> list[Block]:
    style, pattern, left, gap = pen.style, pen.rng.choice(LIST_MARKERS), pen.em(0, 2), pen.em(0, 0.7)
    longest = pen.rng.randint(1, 3)
    items: list[Block] = [
        replace(
            paragraph(pen, pen.rng.randint(1, longest)),
            region=pen.region("list"),
            marker=Span(enumerator(pattern, number + 1), style.body),
            hang=style.body.size * (0.6 + 0.5 * len(pattern)),
            indent=0.0,
            after=gap,
        )
        for number in range(pen.rng.randint(2, 5))
    ]
    if pen.house["field"] == "exact" and pen.chance(0.25):
        items.insert(pen.rng.randint(1, len(items)), _equation(pen)[0])
    lead = pen.text("paragraph", pen.wording.label(5, 14) + ":", style.body, indent=style.indent, leading=style.leading)
    return [lead, Box(items, gap + 2, gap + 2, left)]


def _caption(pen: Pen, names: tuple[str, ...], longest: int) -> Paragraph:
    """As in DocBank, "Figure 1:" is `paragraph`."""
    font = pen.font(pen.habit("caption", 0.85, 0.9, 1), family=pen.habit("caption face", *pen.style.families[:2]))
    label = (
        f"{pen.habit('caption name', *names)} {pen.rng.randint(1, 9)}{pen.habit('caption end', '.', ':', '.', ' ')} "
    )
    lead = Span(label, in_role(font._replace(bold=pen.habit("caption weight", True, False)), "paragraph"))
    count = pen.rng.randint(1, longest)
    align = pen.habit("caption align", "center", "left") if count == 1 else pen.style.align
    return Paragraph(
        pen.region("caption"), font, [lead, *_prose(pen, "caption_prose", count, font)], align, before=6, after=6
    )


def _floated(pen: Pen, blocks: list[Block]) -> list[Block]:
    return [Float(blocks, "top")] if pen.chance(0.4) else [Box(blocks, pen.em(1, 2), pen.em(1, 2), whole=True)]


def _figure(pen: Pen) -> list[Block]:
    width = pen.width * pen.rng.uniform(0.6, 0.98)
    drawing = picture(pen, pen.weighted(pen.kind.pictures), width, min(width * pen.rng.uniform(0.5, 0.8), 200))
    return _floated(pen, [drawing, _caption(pen, ("Figure", "Figure", "Fig.", "FIG."), 4)])


def _table(pen: Pen) -> list[Block]:
    table = tables.data(pen.within(pen.width, pen.room * 0.4))
    blocks: list[Block] = [_caption(pen, ("Table", "Table", "Table", "TABLE"), 2)]
    blocks.insert(pen.habit("caption side", 1, 1, 0), Box([table], left=(pen.width - sum(table.widths)) / 2))
    if pen.house["field"] == "life" and pen.chance(0.5):
        blocks.append(pen.phrase("paragraph", "table_note", pen.font(0.8), before=3))
    return _floated(pen, blocks)


def _algorithm(pen: Pen) -> list[Block]:
    """As in DocBank, its steps are `paragraph`."""
    font, is_numbered = pen.font(0.9), pen.chance(0.7)
    steps: list[Block] = []
    for number in range(1, pen.rng.randint(5, 14)):
        start, _, end = pen.wording.phrase("step").partition("$")
        text = [*spans(start, font), formulas.inline(pen.rng), *spans(end, font)]
        marker = Span(f"{number}:", font) if is_numbered else None
        steps.append(Paragraph(pen.region("paragraph"), font, text, marker=marker, hang=16 + 12 * (number % 4)))
    lead = Span(pen.wording.fill("Algorithm {1-4} "), in_role(font._replace(bold=True), "paragraph"))
    caption = pen.text("caption", pen.wording.fill("{Topic} for {topic}"), font, lead)
    return _floated(pen, [Box([caption], padding=2, rules="tb"), Box(steps, padding=2, rules="b")])


def wide_float(pen: Pen) -> list[Block]:
    """A figure or a table over all columns."""
    [part] = pen.rng.choice([_figure, _table])(pen)
    assert isinstance(part, Float | Box)
    return [Float(part.blocks, "top", wide=True)]


def carried_over(pen: Pen) -> Paragraph:
    """The end of a paragraph that began on the page before."""
    return paragraph(pen, pen.rng.randint(1, 5), f"{pen.wording.words(pen.rng.randint(3, 14))}. ")


def footnote(pen: Pen, mark: str, text: str) -> Paragraph:
    """DocBank calls the mark `paragraph`, and with it a first word that touches it. That word is left unknown."""
    font = pen.font(pen.habit("footnote", 0.75, 0.8, 0.85))
    first, _, rest = text.partition(" ")
    gap = pen.habit("footnote gap", "", "", " ")
    start = [
        Span(mark, in_role(font, UNKNOWN), raised=True),
        Span(gap + first, font if gap else in_role(font, UNKNOWN)),
    ]
    indent = pen.habit("footnote indent", 0, 8, 12)
    return Paragraph(pen.region("footnote"), font, [*start, *spans(f" {rest}", font)], pen.style.align, indent=indent)


def at_foot(pen: Pen, notes: list[Block]) -> list[Block]:
    rule = Box([], after=3, right=pen.width * pen.habit("foot rule", 0, 0.6, 0.75), rules="t")
    return [Float([*[rule] * pen.habit("has foot rule", 1, 1, 1, 0), *notes], "bottom")] if notes else []


def _footnotes(pen: Pen) -> list[Block]:
    if pen.count("footnotes") > 1:
        return []
    first = pen.rng.randint(1, 14)
    texts = [pen.wording.passage("prose", pen.rng.randint(1, 3)) for _ in range(pen.rng.randint(1, 3))]
    return at_foot(pen, [footnote(pen, str(first + number), text) for number, text in enumerate(texts)])


# Each part's weight in the life sciences and in the exact ones.
PARTS: dict[Callable[[Pen], list[Block]], tuple[float, float]] = {
    lambda pen: [paragraph(pen)]: (8, 6),
    _section: (3, 2.2),
    _run_in: (0.6, 0.4),
    _theorem: (0, 0.8),
    _equation: (0.15, 3),
    _list: (0.5, 1),
    _figure: (0.9, 0.8),
    _table: (0.9, 0.7),
    _algorithm: (0.02, 0.2),
    _footnotes: (0.2, 1),
}


def running_text(pen: Pen, height: float) -> list[Block]:
    blocks: list[Block] = []
    weights = [pair[pen.house["field"] == "exact"] for pair in PARTS.values()]
    while height > 0:
        part = pen.rng.choices(list(PARTS), weights)[0](pen)
        height -= height_of(part, pen.width)
        blocks += part
    return blocks


def introduction(pen: Pen, height: float) -> list[Block]:
    blocks: list[Block] = []
    if pen.chance(0.88):
        blocks.append(heading(pen, pen.wording.phrase("first_heading"), number=1))
    blocks.append(replace(paragraph(pen), indent=pen.habit("first indent", 0.0, pen.style.indent)))
    while height_of(blocks, pen.width) < height:
        others = (_section, _equation, _list) if pen.house["field"] == "exact" else (_section,)
        blocks += pen.rng.choice(others)(pen) if pen.chance(0.15) else [paragraph(pen)]
    return blocks
