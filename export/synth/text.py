"""The parts of a body that are running text: paragraphs, headings, lists, notes and formulas."""

import re
from dataclasses import replace
from typing import Any

from . import formulas
from .blocks import Block, Box, Font, Formula, Math, Paragraph, Row, Span, spans, text_width
from .marks import UNKNOWN_ROLE
from .pictures import picture
from .style import WHITE
from .wording import title_case
from .writer import Writer

BULLETS = "•••••••–-▪■●◦*—►"
ENUMERATIONS = ("1.", "1.", "1.", "(a)", "(a)", "a)", "a.", "(i)", "(1)", "1)", "A.", "i.")
ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
CITATIONS = ("[{1-60}]", "[{1-30}, {31-60}]", "<s>{1-60}</s>", "({surname} et al., {old_year})")
WORD_OR_RUN = re.compile(r"\S{1,24}\s*")


def enumerator(pattern: str, number: int) -> str:
    """`pattern` is the first of its series, such as `(a)`; anything else is a bullet and stays as it is."""
    letter, roman = chr(ord("a") + (number - 1) % 26), "x" * (number // 10 % 4) + ROMAN_UNITS[number % 10]
    symbols = {"1": str(number), "a": letter, "A": letter.upper(), "i": roman, "I": roman.upper()}
    return "".join(symbols.get(character, character) for character in pattern)


def _spans(writer: Writer, text: str, font: Font) -> list[Span | Math]:
    """`text` with some words emphasised, linked, set as code, cited or replaced by mathematics."""
    rng, style = writer.rng, writer.style
    habit = style.habit("emphasis")
    is_science, is_manual = writer.kind.register == "science", writer.kind.register == "manual"
    is_exact = is_science and writer.wording.field == "exact"
    weights = {"italic": 1, "bold": 0.6, "link": 0.6, "code": 4 * is_manual, "math": 12 * is_exact}
    weights["cite"] = 4 if is_science and not is_exact else 0.8
    rates = [0, 0.02, 0.05] if is_manual else [0.005, 0.01, 0.03] if is_science else [0, 0, 0.005, 0.02]
    rate = habit.choice([0.01, 0.05, 0.12, 0.2] if is_exact else rates)
    words = WORD_OR_RUN.findall(text)
    found: list[Span | Math] = []
    start = 0
    while rate and (at := start + 1 + int(rng.expovariate(rate))) < len(words) - 1:
        found.append(Span("".join(words[start:at]), font))
        sort = writer.weighted(weights)
        if sort in ("math", "cite"):
            citation = writer.usual("citing", *CITATIONS) if is_science else "<s>{1-40}</s>"
            found += [formulas.inline(rng)] if sort == "math" else spans(writer.wording.fill(citation), font)
            found.append(Span(" ", font))
            start = at
            continue
        start = at + rng.randint(1, 3)
        fonts = {
            "italic": font._replace(italic=not font.italic),
            "bold": font._replace(bold=True),
            "link": font._replace(colour="#1a3fc4", underline=habit.random() < 0.5),
            "code": font._replace(family=style.families.mono, size=font.size * 0.92),
        }
        found.append(Span("".join(words[at:start]), fonts[sort]))
    return [*found, Span("".join(words[start:]), font)]


def body_text(writer: Writer, text: str, lead: Span | None = None) -> Paragraph:
    style, found = writer.style, [*filter(None, [lead]), *_spans(writer, text, writer.style.body)]
    block = Paragraph(writer.region("text"), style.body, found, style.align, style.leading)
    return replace(block, before=style.spacing, after=style.spacing, left=style.body_left, indent=style.indent)


def _run_in(writer: Writer, text: str) -> Span:
    bold, italic = writer.style.habit("run-in").choice([(True, False), (True, False), (False, True), (True, True)])
    return Span(text, writer.font(bold=bold, italic=italic))


def paragraph(writer: Writer) -> list[Block]:
    is_terse = writer.kind.register in ("manual", "tender", "legal")
    lengths = [1, 1, 2, 2, 3, 4] if is_terse else [1, 2, 3, 3, 4, 5, 6, 8, 12]
    count = min(writer.rng.choice(lengths), max(1, int(writer.width * writer.room / writer.style.line**2 / 130)))
    runs_in = writer.chance(writer.style.habit("run-in share").choice([0, 0, 0.05, 0.3]))
    number = writer.wording.fill(writer.usual("run-in number", "", "", "", "{1-6}.{1-6}. "))
    name = number + writer.wording.heading() + writer.rng.choice([". ", ". ", ": ", " — "])
    lead = _run_in(writer, name) if runs_in else None
    words = writer.wording.sentences(count)
    if writer.style.colourful and count > 2 and not lead and writer.chance(0.03):
        lead, words = Span(words[0], writer.font(2.2, colour=writer.style.accent)), words[1:]
    if writer.width > 300 and writer.chance(0.035):  # a block quotation or a quoted amendment
        inner = writer.restyled(body=writer.font(writer.rng.choice([1, 0.9]), italic=writer.chance(0.3)), indent=0.0)
        gap, inset = writer.style.line / 2, writer.rng.uniform(15, 45)
        return [Box([body_text(inner, words)], gap, gap, inset, inset * writer.chance(0.5))]
    return [body_text(writer, words, lead=lead)]


def theorem(writer: Writer) -> list[Block]:
    spaced = writer.restyled(spacing=writer.style.line * 0.6, indent=0.0)
    slanted = spaced.restyled(body=writer.font(italic=writer.chance(0.65)))
    name = f"{writer.wording.phrase('theorem')} {writer.usual('theorem', '', '2.', '3.')}{writer.count('theorem')}. "
    leads = [(slanted, Span(name, writer.font(bold=True))), (spaced, Span("Proof. ", writer.font(italic=True)))]
    return [
        body_text(frame, writer.wording.sentences(writer.rng.randint(1, 3)), lead=lead)
        for frame, lead in leads[: writer.rng.randint(1, 2)]
    ]


def _heading_number(writer: Writer, level: int) -> str:
    habit = writer.style.habit("heading number")
    number, chapter = writer.count(f"heading {level}"), habit.randint(1, 12)
    match writer.style.numbering, level:
        case "decimal", _:
            path = [chapter + writer.counters["heading 0"], writer.counters["heading 1"] or 1, number][: level + 1]
            return ".".join(map(str, path)) + habit.choice(["", "."])
        case "roman", _:
            return enumerator(("I.", "A.", "1.")[level], number)
        case "note", 0:
            return habit.choice(["{}.", "Note {} –", "NOTE {}.", "{}", "Item {}."]).format(chapter + number)
        case "letter", 1 | 2:
            return enumerator(("(a)", "(i)")[level - 1], number)
        case "article", 0 | 1:
            return writer.wording.habitual("article", f"article {level}").replace("#", str(chapter + number))
    return ""


def heading(writer: Writer, level: int | None = None, text: str = "", tag: str = "section-header") -> list[Block]:
    """A heading, with `level` from 0. One whose `text` is given has no number."""
    level = writer.rng.choice([0, 1, 1, 2]) if level is None else level
    number = "" if text else _heading_number(writer, level)
    return numbered_heading(writer, level, number, text or writer.wording.heading(), tag)


def numbered_heading(writer: Writer, level: int, number: str, text: str, tag: str = "section-header") -> list[Block]:
    style, look = writer.style, writer.style.headings[level]
    if writer.wording.language == "en" and writer.usual("heading case", True, False, False):
        text = title_case(text)
    font = look.font
    if look.decoration == "band" and style.habit("band").random() < 0.5:
        font = font._replace(colour=style.paper or WHITE)
    block = writer.line(writer.region(tag, level + 1), text.upper() if look.capitals else text, font, sticky=True)
    block.before, block.after = (gap * writer.rng.uniform(0.7, 1.3) for gap in (look.before, look.after))
    block.align, block.left, block.leading = look.align, style.body_left * (level == 2), min(style.leading, 1.3)
    habit = style.habit("heading layout")
    if number and look.align == "center" and style.numbering == "article":
        above = writer.line(replace(block.region), number, look.font, align="center", before=look.before, sticky=True)
        return [above, replace(block, before=font.size * 0.4, font=look.font, spans=[Span(text, look.font)])]
    if number and look.align == "left" and habit.random() < 0.55:
        block.marker = Span(number, font)
        block.hang = text_width(number, font.size) * 1.4 + font.size * habit.uniform(0.5, 2)
    elif number:
        block.spans = [Span(number + habit.choice([" ", "  ", "   "]), font), *block.spans]
    if look.decoration == "none":
        return [block]
    fill = (style.tint if font == look.font else style.accent) if look.decoration == "band" else None
    rules = {"under": "b", "over": "t"}.get(look.decoration, "")
    frame = Box([replace(block, before=0.0, after=0.0)], look.before, look.after + 3, whole=True, sticky=True)
    return [replace(frame, padding=2, fill=fill, rules=rules, rule=(0.7, style.accent))]


def item(
    writer: Writer, mark: str, text: str, left_em: float, hang_em: float, gap_em: float, lead: Span | None = None
) -> Paragraph:
    size = writer.style.body.size
    is_coloured = len(mark) == 1 and writer.style.habit("bullet colour").random() < 0.6
    block = body_text(writer, text, lead)
    block.region, block.left, block.indent = writer.region("list-item", level=1), block.left + left_em * size, 0.0
    block.before = block.after = gap_em * size
    block.marker = Span(mark, writer.font(colour=writer.style.accent) if is_coloured else writer.style.body)
    block.hang = max(hang_em * size, text_width(mark, size) * 1.25 + size * 0.4)
    return block


def _items(writer: Writer, pattern: str, depth: int, left_em: float, lengthy: bool, level: int = 1) -> list[Block]:
    rng, habit = writer.rng, writer.style.habit("list")
    hang = habit.uniform(0.9, 3.0 if writer.width > 300 else 1.6)
    spacing_em = writer.style.spacing / writer.style.body.size
    gap = spacing_em if lengthy else habit.choice([0, spacing_em, habit.uniform(0.15, 0.6)])
    terse, runs_in, ending = not lengthy and writer.chance(0.3), writer.chance(0.15), rng.choice(["", "", ";", "."])
    blocks: list[Block] = []
    for number in range(
        1, 1 + min(rng.randint(2, 4 if depth else 8), max(2, int(writer.room / writer.style.line / 3)))
    ):
        whole = not terse and writer.chance(0.8) and writer.room > writer.style.line * 14
        label = writer.wording.label(1, 7 if terse else 20) + ending
        text = writer.wording.sentences(rng.choice([1, 1, 2])) if whole else label
        lead = _run_in(writer, writer.wording.label(1, 3) + ": ") if runs_in else None
        mark = pattern.replace("#", str(number)) if "#" in pattern else enumerator(pattern, number)
        region = writer.region("list-item", level)
        blocks.append(replace(item(writer, mark, text, left_em, hang, gap, lead), region=region))
        if gap and not terse and writer.chance(0.08):  # a further paragraph of the same item is text
            further = item(writer, mark, writer.wording.sentences(rng.randint(1, 3)), left_em, hang, gap)
            blocks.append(replace(further, region=writer.region("text"), marker=None, indent=further.hang))
        if "code" in writer.kind.parts and not terse and writer.width > 300 and writer.chance(0.1):
            inset = writer.style.body_left + (left_em + hang) * writer.style.body.size
            blocks.append(code(writer.restyled(body_left=inset))[-1])
        if "theorem" in writer.kind.parts and writer.chance(0.07):
            blocks += formula(writer)[1:2]
        if depth < 2 and writer.width > 200 and writer.chance(0.25 if lengthy else 0.08):
            inner = ("(a)", "(i)")[depth] if lengthy else rng.choice([*"–◦•o-", "a.", "(i)"])
            blocks += _items(writer, inner, depth + 1, left_em + max(hang, 1.8), lengthy, level + 1)
    return blocks


def bullet_list(writer: Writer, pattern: str = "") -> list[Block]:
    habit = writer.style.habit("bullets")
    bullet, left = habit.choice(BULLETS), habit.choice([0, 0, 1, 1.8, 3 if writer.width > 300 else 0.5])
    lead: list[Block] = [body_text(writer, writer.wording.lead_in("list_lead"))] if writer.chance(0.7) else []
    pattern = pattern or (writer.rng.choice(ENUMERATIONS) if writer.chance(0.35) else bullet)
    items = _items(writer, pattern, 0, left, lengthy=False)
    return [*lead, Box(items, writer.style.spacing, max(writer.style.spacing, 3))]


def clauses(writer: Writer) -> list[Block]:
    """Numbered legal paragraphs: list items where the number hangs, text where it runs in."""
    habit = writer.style.habit("clauses")
    if habit.random() < (0.4 if writer.kind.register == "legal" else 0.75):
        return _items(writer, habit.choice(["(1)", "1.", f"{writer.rng.randint(1, 30)}.#", "(a)"]), 0, 0, lengthy=True)
    blocks: list[Block] = []
    pattern, font = habit.choice(["(1)", "(1)", "1.", "a.", "(a)", ""]), writer.font(bold=habit.random() < 0.4)
    for number in range(1, writer.rng.randint(2, 6)):
        mark = enumerator(pattern, number) or writer.wording.habitual("article").replace("#", str(writer.count("rule")))
        block = body_text(writer, writer.wording.sentences(writer.rng.randint(1, 3)), lead=Span(mark + " ", font))
        if not pattern:
            block.spans = [block.spans[0], _run_in(writer, writer.wording.heading() + ". — "), *block.spans[1:]]
        blocks.append(block)
        if writer.chance(0.3):
            blocks += _items(writer, habit.choice(["(a)", "1."]), 1, writer.style.indent / 8, lengthy=True)
    return blocks


def terms(writer: Writer) -> list[Block]:
    """A glossary or a list of options."""
    blocks: list[Block] = []
    spaced = writer.restyled(indent=0.0, spacing=max(writer.style.spacing, 4))
    stacked = writer.chance(0.5)
    font = writer.font(family=writer.style.families.mono) if writer.chance(0.5) else writer.style.body
    for _ in range(writer.rng.randint(3, 9)):
        term, meaning = writer.wording.label(1, 3), writer.wording.sentences(writer.rng.randint(1, 2))
        if stacked:
            explained = body_text(spaced, meaning)
            gap = spaced.style.spacing
            blocks.append(writer.line("text", term, font, before=gap, left=explained.left, sticky=True))
            blocks.append(replace(explained, before=font.size * 0.4, left=explained.left + font.size * 2))
        else:
            blocks.append(body_text(spaced, meaning, lead=_run_in(writer, term + ". ")))
    return blocks


def entries(writer: Writer) -> list[Block]:
    """A reference manual's entries: a name in bold, what it does set in under it, and often a line or two of code."""
    rng, habit, size = writer.rng, writer.style.habit("entries"), writer.style.body.size
    left, gap = writer.style.body_left, max(writer.style.spacing, size * habit.uniform(0.4, 1.1))
    spacing, body_left = size * habit.uniform(0.2, 0.9), left + size * habit.uniform(0, 3)
    inner = writer.restyled(indent=0.0, spacing=spacing, body_left=body_left)
    family = writer.style.families.mono if habit.random() < 0.25 else writer.style.body.family
    bold = writer.font(bold=True, family=family)
    mono, inset = writer.font(habit.uniform(0.85, 1), family=writer.style.families.mono), size * habit.uniform(0, 5)
    joint, coded = habit.choice([" ", " ", "_", "", "-"]), habit.choice([0, 0.4, 0.9])
    fitting = max(8, int((writer.width - inner.style.body_left - inset) / (mono.size * 0.61)))
    blocks: list[Block] = []
    for _ in range(rng.randint(3, 12)):
        name = joint.join(writer.wording.label(1, 7 if joint == " " else 3).split())
        name = rng.choice(["{}", "{}", "{}", "{}()", "${}", "--{}"]).format(name) if joint != " " else name
        blocks.append(writer.line("section-header", name, bold, before=gap, left=left, sticky=True))
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            blocks.append(body_text(inner, writer.wording.sentences(rng.choice([1, 1, 2, 3]))))
            if writer.chance(coded):
                words = [re.sub(r"\W", "", writer.wording.word()).lower() or "n" for _ in range(4)]
                kind = rng.choice(["void", "int", "char*", "bool", "size_t"])
                call = (
                    f"{kind:{rng.choice([0, 7])}} {words[0]}({kind} {words[1]}, const char* {words[2]}, int {words[3]})"
                )
                source = call if writer.chance(0.4) else writer.wording.code()[0].strip() or call
                place: dict[str, Any] = {"before": inner.style.spacing + 2, "after": inner.style.spacing}
                blocks.append(writer.line("text", source[:fitting], mono, left=inner.style.body_left + inset, **place))
    return blocks


def short_lines(writer: Writer) -> list[Block]:
    """Text that is short enough to be mistaken for headings."""
    spaced = writer.restyled(spacing=max(writer.style.spacing, writer.style.line * 0.5), align="left")
    patterns = ["{Words}", "{Word}: {Words}", "{date}", "{address}", "{url}", "({words})", "None.", "{person}¶{role}"]
    pattern = writer.rng.choice(patterns)
    texts = (writer.wording.fill(pattern) for _ in range(writer.rng.randint(1, 4)))
    return [replace(body_text(spaced, words), indent=0.0) for words in texts]


def boxed(writer: Writer, blocks: list[Block], topic: str) -> Box:
    style, habit = writer.style, writer.style.habit(topic)
    frames = [(style.tint, ""), (style.tint, "tblr"), (None, "tblr"), (None, "tb"), (None, "l"), (None, "")]
    fill, rules = habit.choice(frames)
    gap = max(style.spacing, style.body.size * 0.7)
    left, rule = style.body_left + habit.choice([0, 0, 14]), (habit.uniform(0.4, 1.2), style.accent)
    return Box(blocks, gap, gap, left, padding=habit.uniform(3, 8), fill=fill, rules=rules, rule=rule)


def note(writer: Writer) -> list[Block]:
    inner = writer.restyled(body_left=0.0, indent=0.0)
    word, text = writer.wording.phrase("note"), writer.wording.sentences(writer.rng.randint(1, 2))
    if writer.style.habit("note").random() < 0.3:
        top = writer.line("section-header", word.rstrip(":."), writer.font(bold=True), after=3, sticky=True)
        blocks: list[Block] = [top, body_text(inner, text)]
        if writer.style.habit("note icon").random() < 0.6:
            side, rest = writer.style.body.size * 2.4, writer.width - writer.style.body_left - 75
            icon = picture(writer, writer.style.habit("note icon").choice(["photo", "raster"]), side, side)
            blocks = [Row([side, rest], [[icon], blocks], 8)]
        return [boxed(writer, blocks, "note box")]
    return [boxed(writer, [body_text(inner, text, lead=Span(word + " ", writer.font(bold=True)))], "note box")]


def code(writer: Writer) -> list[Block]:
    habit = writer.style.habit("code")
    font = writer.font(habit.uniform(0.75, 1), family=writer.style.families.mono)
    fitting = int((writer.width - writer.style.body_left - 32) / (font.size * 0.61))
    source = "\n".join(line[:fitting].rstrip() for line in writer.wording.code()).strip() or "end"
    listing = writer.line("text", source, font)
    if habit.random() < 0.35:  # highlighted syntax
        fonts = [font, font, font._replace(bold=True, colour="#007020"), font._replace(colour="#4070a0")]
        listing.spans = [Span(token, writer.rng.choice(fonts)) for token in re.findall(r"\s*\S+", source)]
    if habit.random() < 0.25:
        name = f"{habit.choice(['Example', 'Listing'])} {habit.randint(1, 20)}-{writer.count('listing')}. "
        name, left = name + writer.wording.label(2, 9), writer.style.body_left
        named = writer.line("caption", name, writer.font(italic=True), before=10, left=left, sticky=True)
        return [named, boxed(writer, [listing], "code box")]
    return [body_text(writer, writer.wording.lead_in("list_lead")), boxed(writer, [listing], "code box")]


def formula(writer: Writer) -> list[Block]:
    rng, style, habit = writer.rng, writer.style, writer.style.habit("formula")
    numbered_share = habit.choice([0.3, 0.9, 1, 1, 1])
    pattern = habit.choice(["({})", "({})", f"({habit.randint(1, 7)}.{{}})"])
    most_terms = max(1, int(writer.width / style.body.size / 7))
    if writer.kind.register != "science" and writer.chance(0.5):
        lines = [(formulas.in_words([re.sub(r"\W", "", writer.wording.word()) or "x" for _ in range(3)]), "")]
    else:
        lines = []
        for index in reversed(range(count := rng.choices([1, 2, 3, 4, 7], [12, 5, 2.5, 1.4, 0.8])[0])):
            math = formulas.equation(
                rng, rng.randint(1 + most_terms // 4, most_terms), continued=index < count - 1 and writer.chance(0.5)
            )
            is_numbered = writer.chance(numbered_share * (0.3 if index else 1))
            lines.append((math, pattern.format(writer.count("formula")) if is_numbered else ""))
    gap = style.line * habit.uniform(0.35, 1.1) * rng.uniform(0.8, 1.25)
    align, line_gap = habit.choice(["center"] * 6 + ["left"]), rng.uniform(0.35, 1.4)
    display = Formula(writer.region("formula"), style.body, lines, align, before=gap, after=gap, line_gap=line_gap)
    lead = writer.wording.sentences(rng.choice([0, 0, 1, 2])) + " " + writer.wording.lead_in("formula_lead")
    blocks: list[Block] = [replace(body_text(writer, lead.strip()), sticky=True), display]
    if writer.chance(0.6):
        blocks.append(replace(body_text(writer, writer.wording.phrase("formula_link")), indent=0.0))
        if writer.chance(0.4):
            blocks += formula(writer)[1:]
    return blocks


def footnotes(writer: Writer, count: int) -> list[Block]:
    pattern = writer.usual("footnote marks", "1", "1", "1", "1", "1", "1.", "(a)", "(1)", "*")
    notes: list[Block] = []
    for _ in range(count):
        wording = writer.wording
        text = wording.phrase("footnote") if writer.chance(0.5) else wording.sentences(writer.rng.randint(1, 3))
        notes.append(footnote(writer, enumerator(pattern, writer.count("footnote")), text))
    return under_rule(writer, notes)


def footnote(writer: Writer, mark: str, text: str) -> Paragraph:
    """DocBank calls the mark `paragraph`, and with it a first word that touches it, so both are left unknown."""
    habit = writer.style.habit("footnotes")
    font, gap = writer.font(habit.uniform(0.7, 0.92)), habit.choice([0, 0, 2, 4])
    raised = habit.random() < 0.85 and not re.search("[.)]", mark)
    lead = Span(mark, font, raised, role=UNKNOWN_ROLE)
    layout: dict[str, Any] = {"align": writer.style.align, "after": gap, "leading": 1.17}
    if habit.random() < 0.35:
        return writer.line("footnote", text, font, marker=lead, hang=font.size * 2.2, **layout)
    first, space, rest = text.partition(" ") if habit.random() < 0.6 and raised else ("", " ", text)
    block = writer.line("footnote", space + rest, font, indent=habit.choice([0, 0, 10]), **layout)
    return replace(block, spans=[lead, Span(first, font, role=UNKNOWN_ROLE), *block.spans])


def under_rule(writer: Writer, notes: list[Block]) -> list[Block]:
    """Notes at the foot of a column, mostly with a rule over them."""
    rule = Box([], after=3, right=writer.width * writer.usual("foot rule", 0, 0.3, 0.6, 0.7), rules="t")
    has_rule = bool(notes) and writer.style.habit("has foot rule").random() < 0.8
    return [replace(rule, rule=(0.5, writer.style.body.colour)), *notes] if has_rule else notes
