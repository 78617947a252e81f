"""The parts of a paper's front matter. As in DocBank, the word "Abstract" is `paragraph`."""

from dataclasses import dataclass

from export.synth.blocks import Block, Box, Font, Paragraph, Row, Span
from export.synth.text import enumerator

from .house import Pen, in_role
from .wording import title_case

SYMBOLS = "*†‡§¶#"
BYLINE_JOINTS = {"dots": " · ", "bars": "  |  "}


@dataclass(frozen=True)
class People:
    names: list[str]
    affiliations: list[str]
    marks: list[str]  # one for each affiliation; empty strings if they have none


def people(pen: Pen) -> People:
    counts = [1, 1, 2, 2, 2, 3, 3, 4, 5, 7] if pen.house["field"] == "exact" else [1, 2, 3, 3, 4, 4, 5, 6, 7, 9, 14]
    count = pen.rng.randint(18, 45) if pen.chance(0.015) else pen.rng.choice(counts)
    places = pen.rng.randint(1, min(count + 1, 4 + count // 3))
    pattern = pen.house["marks"]
    marks = [SYMBOLS[n % len(SYMBOLS)] if pattern == "*" else enumerator(pattern, n + 1) for n in range(places)]
    if pattern == "none" or (places == 1 and pen.chance(0.7)):
        marks = [""] * min(places, 2)
    form = "{post}, {affiliation}" if pen.house["field"] == "life" and pen.chance(0.08) else "{affiliation}"
    names = [pen.wording.phrase(pen.house["names"]) for _ in range(count)]
    return People(names, [pen.wording.fill(form) for _ in marks], marks)


def title(pen: Pen) -> list[Block]:
    scale = float(pen.house["title_scale"]) * pen.rng.uniform(0.97, 1.08)
    ink = pen.style.accent if pen.chance(0.35) else pen.style.body.colour
    font = pen.display(scale, bold=scale < 1.35 or pen.chance(0.65), italic=pen.chance(0.02), colour=ink)
    text = pen.wording.phrase("the_title")
    text = {"plain": text, "title": title_case(text), "upper": text.upper()}[pen.house["title_case"]]
    if pen.house["title_case"] == "upper":
        font = font._replace(size=min(font.size, pen.font(1.6).size))
    words = text.split(" ")
    if pen.house["field"] == "exact" and pen.chance(0.15):
        words.insert(pen.rng.randrange(len(words)), pen.wording.phrase("notation"))
    elif pen.chance(0.15):
        at = pen.rng.randrange(len(words))
        words[at : at + 2] = [f"<i>{' '.join(words[at : at + 2])}</i>"]
    text = " ".join(words) + ("<s>*</s>" if pen.chance(0.06) else "")
    align, leading = pen.house["align"], pen.rng.uniform(1.05, 1.35)
    blocks: list[Block] = [pen.text("title", text, font, align=align, leading=leading)]
    if pen.chance(0.08):
        smaller = font._replace(size=font.size * pen.rng.uniform(0.65, 0.9), bold=pen.chance(0.4))
        blocks.append(pen.phrase("title", pen.rng.choice(["study", "title"]), smaller, align=align, before=4))
    rules = pen.rng.choice(["tb", "b", "t"]) if pen.chance(0.1) else ""
    inset = pen.width * pen.rng.uniform(0, 0.12)
    left = inset if align == "center" else 0.0
    return [Box(blocks, pen.em(0.5, 3), pen.em(0.8, 2.2), left, inset, padding=8, rules=rules)]


def byline(pen: Pen, who: People) -> list[Block]:
    """The authors; in a grid or one by one, with their affiliations."""
    form, align = pen.house["byline"], pen.house["align"]
    is_bold = pen.chance(0.2 if pen.house["family"] == "preprint" else 0.5)
    font = (pen.display if pen.chance(0.6) else pen.font)(pen.rng.uniform(0.95, 1.3), bold=is_bold)
    if has_addresses(pen, who):
        cards = [_card(pen, name, font, "center" if form == "grid" else align) for name in who.names]
        across = 1 if form == "each" else 2 if len(cards) == 4 else min(len(cards), 3)
        rows = [cards[at : at + across] for at in range(0, len(cards), across)]
        return [Box([Row([pen.width / len(row) - 8] * len(row), row, 8)], after=pen.em(0.6, 1.2)) for row in rows]
    gap, joint = pen.rng.choice(["", "", " "]), BYLINE_JOINTS.get(form) or pen.rng.choice([", "] * 9 + ["; "])
    names = []
    for name in who.names:
        marks = sorted(set(filter(None, pen.rng.choices(who.marks, k=pen.rng.choice([1, 1, 2])))))
        marks += "*" * pen.chance(0.2)
        name = name.upper() if form == "upper" else name
        degree = f", {pen.wording.phrase('degree')}" if form == "degrees" else ""
        if pen.house["name"] == "ieee" and pen.chance(0.5):
            degree = f", <i>{pen.wording.phrase('membership')}</i>"
        names.append(f"{name}{degree}{gap * bool(marks)}<s>{','.join(marks)}</s>")
    last = joint if form in BYLINE_JOINTS else pen.rng.choice([joint, " and ", ", and ", " & "])
    text = last.join(filter(None, [joint.join(names[:-1]), names[-1]]))
    if form == "upper":
        text, font = text.replace(" and ", " AND "), pen.font(0.85)
    return [pen.text("author", text, font, align=align, leading=pen.rng.uniform(1.15, 1.45), after=pen.em(0.5, 1.4))]


def has_addresses(pen: Pen, who: People) -> bool:
    return len(who.names) <= {"grid": 6, "each": 3}.get(pen.house["byline"], 0)


def _card(pen: Pen, name: str, font: Font, align: str) -> list[Block]:
    small = pen.font(pen.habit("card", 0.85, 0.9, 1), italic=pen.habit("card slant", False, True))
    address = pen.wording.phrase("affiliation").replace(", ", pen.habit("card lines", "\n", "\n", ", "), 2)
    card: list[Block] = [
        pen.text("author", name, font, align=align, after=2),
        pen.text("affiliation", address, small, align=align),
    ]
    if pen.habit("card email", True, True, False):
        card.append(pen.phrase("paragraph", "email", _email_font(pen), align=align))
    return card


def _email_font(pen: Pen) -> Font:
    return pen.font(0.8, family=pen.habit("email", pen.style.families.mono, pen.style.families.body))


def affiliations(pen: Pen, who: People, font: Font, align: str, runs_on: bool) -> list[Block]:
    form = pen.rng.choice(["<s>{}</s>{}", "<s>{}</s>{}", "<s>{}</s> {}", "<s>{}</s> {}", "<b>{}</b> {}"])
    texts = [form.format(*pair).strip() for pair in zip(who.marks, who.affiliations, strict=True)]
    if runs_on:
        texts = [pen.rng.choice([", ", "; ", ". "]).join(texts)]
    gap = pen.rng.choice([0, 0, 1.5, 3])
    return [
        Box([pen.text("affiliation", text, font, align=align, after=gap) for text in texts], after=pen.em(0.3, 1.2))
    ]


def emails(pen: Pen) -> Paragraph:
    text = ", ".join(pen.wording.phrase("email") for _ in range(pen.rng.randint(1, 3)))
    label = pen.rng.choice(["", "E-mail: ", "Email: "])
    return pen.text("paragraph", label + text, _email_font(pen), align=pen.house["align"], after=pen.em(0.6, 1.5))


def history(pen: Pen, font: Font, is_stacked: bool, align: str = "left") -> Paragraph:
    event_form, day = pen.rng.choice(["{}: ", "{} ", "<b>{}:</b> "]), pen.wording.template("day_form")
    events = [event_form.format(event) + pen.wording.fill(day) for event in pen.wording.phrase("events").split(",")]
    joint = "\n" if is_stacked else pen.rng.choice(["; ", " / ", ", ", "  |  "])
    return pen.text("date", joint.join(events), font, align=align, after=pen.em(0.4, 1.2))


def tex_date(pen: Pen) -> Paragraph:
    day, align, after = pen.wording.phrase("tex_day"), pen.house["align"], pen.em(1, 2.5)
    if pen.house["dates"] == "dated":
        font = pen.font(0.9)
        return pen.text("date", f"{day})", font, Span("(Dated: ", in_role(font, "paragraph")), align=align, after=after)
    return pen.text("date", day, pen.font(pen.rng.uniform(1, 1.2)), align=align, before=pen.em(0.5, 1.5), after=after)


def abstract(pen: Pen, is_translation: bool = False) -> list[Block]:
    form, label = pen.house["abstract"], pen.house["label"]
    label = "over" if is_translation and label == "none" else label
    face = pen.display if pen.habit("abstract face", True, False) else pen.font
    is_bold = form == "bold" or label == "dash"
    font = face(pen.habit("abstract size", 0.88, 0.9, 0.95, 1, 1, 1.05), bold=is_bold, italic=pen.chance(0.03))
    name = pen.wording.phrase("foreign_label" if is_translation else "abstract_label")
    name_font = pen.display(
        pen.habit("label size", 0.9, 1, 1, 1.1, 1.25), bold=pen.habit("label", True, True, True, False)
    )
    name_font = name_font._replace(colour=pen.habit("label ink", font.colour, pen.style.accent))
    blocks: list[Block] = []
    lead = None
    if label in ("run-in", "dash"):
        end = "—" if label == "dash" else pen.rng.choice([". ", ". ", ": ", ": ", "  "])
        lead = Span(name + end, in_role(name_font._replace(size=font.size, italic=label == "dash"), "paragraph"))
    elif label != "none":
        name = " ".join(name.upper()) if label == "spaced" else name
        align = "center" if label == "center" else "left"
        blocks.append(pen.text("paragraph", name, name_font, align=align, after=pen.em(0.1, 0.9), sticky=True))
    align = pen.style.align if pen.chance(0.85) else "left"
    gap = pen.rng.choice([0, 2, 5])
    indent = pen.style.indent * (label == "center" and pen.chance(0.6))
    for heading, text in _abstract_parts(pen, is_translation):
        if heading:
            blocks.append(pen.text("abstract", heading, font._replace(bold=True), before=gap + 3, after=2, sticky=True))
        layout = {"align": align, "leading": pen.style.leading, "after": gap, "indent": indent}
        blocks.append(pen.text("abstract", text, font, lead, **layout))
        lead = None
    if pen.house["family"] == "journal" and pen.chance(0.08):
        notice = pen.wording.fill("© {the_year} {the_publisher}. All rights reserved.")
        blocks.append(pen.text("paragraph", notice, font, align=pen.rng.choice(["left", "right"])))
    return blocks


def _abstract_parts(pen: Pen, is_translation: bool) -> list[tuple[str, str]]:
    """Each paragraph, after the heading that stands over it, if any."""
    wording, rng, form = pen.wording, pen.rng, pen.house["structured"]
    if is_translation:
        return [("", wording.passage("foreign_sentence", rng.randint(4, 8)))]
    if form == "no":
        count = rng.randint(1, 7) if pen.house["field"] == "exact" else rng.randint(3, 9)
        texts = [f"{wording.phrase('abstract_opening')} {wording.passage('abstract_sentence', count)}"]
        texts += [wording.passage("abstract_sentence", rng.randint(1, 4)) for _ in range(rng.choice([0] * 9 + [1, 2]))]
        return [("", text) for text in texts]
    names = wording.phrase("abstract_parts")
    names = names.upper() if pen.chance(0.15) else names
    parts = [(name, wording.passage("abstract_sentence", rng.choice([1, 1, 2, 2, 3]))) for name in names.split(",")]
    if form == "heads":
        return parts
    pattern = rng.choice(["<b>{}:</b> {}"] * 4 + ["<b>{}</b>  {}", "<i>{}.</i> {}", "<b><i>{}:</i></b> {}", "{}: {}"])
    texts = [pattern.format(*part) for part in parts]
    return [("", text) for text in ([" ".join(texts)] if form == "run" else texts)]


def keywords(pen: Pen, font: Font, form: str) -> Paragraph:
    """`form` is line, over (the label has its own line) or side (so has each keyword)."""
    joint = "\n" if form == "side" and pen.chance(0.6) else pen.rng.choice([", ", ", ", "; ", "; ", " · ", " – "])
    slot = pen.rng.choice(["{keyword}", "{Keyword}"])
    text = joint.join(pen.wording.fill(slot) for _ in range(pen.rng.randint(3, 7)))
    label = pen.wording.phrase("keywords_label") + pen.rng.choice([":", ":", ":", ".", ""])
    tag = pen.rng.choice("bbbi")
    text = f"<{tag}>{label}</{tag}>" + (" " if form == "line" else "\n") + text
    return pen.text("keywords", text, font, before=pen.em(0.3, 1.2), after=pen.em(0.3, 1))


def extra(pen: Pen) -> list[Block]:
    """What follows an abstract and looks like one, or like a title, a heading or a reference."""
    font, wording = pen.font(pen.rng.uniform(0.85, 1)), pen.wording
    name_font = pen.display(pen.rng.uniform(1, 1.2), bold=True)
    match pen.house["extra"]:
        case "highlights":
            blocks: list[Block] = [pen.phrase("paragraph", "highlights_label", name_font, after=3, sticky=True)]
            for _ in range(pen.rng.randint(3, 5)):
                blocks.append(pen.phrase("list", "abstract_sentence", font, marker=Span("•", font), hang=10, after=2))
        case "summary":
            text = wording.passage("abstract_sentence", pen.rng.randint(3, 6))
            blocks = [
                pen.phrase("paragraph", "summary_label", name_font, after=3, sticky=True),
                pen.text("paragraph", text, font, align=pen.style.align),
            ]
        case "translation":
            return [Box(abstract(pen, is_translation=True), pen.em(1, 2), pen.em(1, 2))]
        case "citation":
            blocks = [pen.phrase("paragraph", "citation", pen.font(0.85))]
        case "contents":
            blocks = [pen.text("paragraph", "Contents", name_font, after=6, sticky=True)]
            for number in range(1, pen.rng.randint(5, 10)):
                entry = pen.text("paragraph", f"{number}   {wording.phrase('heading')[:50]}", font._replace(bold=True))
                page = pen.text("paragraph", str(3 * number - 1), entry.font, align="right")
                blocks.append(Box([Row([pen.width - 20, 20], [[entry], [page]], 0)], after=pen.style.body.size * 0.7))
            return [Box(blocks, pen.em(1, 2), pen.em(1, 2))]
        case _:
            return []
    fill, rules = pen.rng.choice([(pen.style.tint, ""), (None, "tblr"), (None, "")])
    return [Box(blocks, pen.em(0.8, 1.6), pen.em(0.8, 1.6), padding=6, fill=fill, rules=rules)]
