"""The parts of a paper's front matter. As in DocBank, the word "Abstract" is `paragraph`."""

from dataclasses import dataclass

from . import tables
from .blocks import Block, Box, Font, Paragraph, Row, Span
from .text import enumerator, item
from .wording import title_case
from .writer import Writer

SYMBOLS = "*†‡§¶#"
BYLINE_JOINTS = {"dots": " · ", "bars": "  |  "}


@dataclass(frozen=True)
class People:
    names: list[str]
    affiliations: list[str]
    marks: list[str]  # one for each affiliation; empty strings if they have none


def draw_people(writer: Writer) -> People:
    counts = [1, 1, 2, 2, 2, 3, 3, 4, 5, 7] if writer.design["field"] == "exact" else [1, 2, 3, 3, 4, 4, 5, 6, 7, 9, 14]
    count = writer.rng.randint(18, 45) if writer.chance(0.015) else writer.rng.choice(counts)
    places = writer.rng.randint(1, min(count + 1, 4 + count // 3))
    pattern = writer.design["marks"]
    marks = [SYMBOLS[n % len(SYMBOLS)] if pattern == "*" else enumerator(pattern, n + 1) for n in range(places)]
    if pattern == "none" or (places == 1 and writer.chance(0.7)):
        marks = [""] * min(places, 2)
    form = "{post}, {affiliation}" if writer.design["field"] == "life" and writer.chance(0.08) else "{affiliation}"
    names = [writer.wording.phrase(writer.design["names"]) for _ in range(count)]
    return People(names, [writer.wording.fill(form) for _ in marks], marks)


def title(writer: Writer) -> list[Block]:
    scale = float(writer.design["title_scale"]) * writer.rng.uniform(0.97, 1.08)
    ink = writer.style.accent if writer.chance(0.35) else writer.style.body.colour
    font = writer.display(scale, bold=scale < 1.35 or writer.chance(0.65), italic=writer.chance(0.02), colour=ink)
    text = writer.wording.phrase("the_paper_title")
    text = {"plain": text, "title": title_case(text), "upper": text.upper()}[writer.design["title_case"]]
    if writer.design["title_case"] == "upper":
        font = font._replace(size=min(font.size, writer.font(1.6).size))
    words = text.split(" ")
    if writer.design["field"] == "exact" and writer.chance(0.15):
        words.insert(writer.rng.randrange(len(words)), writer.wording.phrase("notation"))
    elif writer.chance(0.15):
        at = writer.rng.randrange(len(words))
        words[at : at + 2] = [f"<i>{' '.join(words[at : at + 2])}</i>"]
    text = " ".join(words) + ("<s>*</s>" if writer.chance(0.06) else "")
    align, leading = writer.design["align"], writer.rng.uniform(1.05, 1.35)
    blocks: list[Block] = [writer.line("title", text, font, align=align, leading=leading)]
    if writer.chance(0.08):
        smaller = font._replace(size=font.size * writer.rng.uniform(0.65, 0.9), bold=writer.chance(0.4))
        key = writer.rng.choice(["study", "paper_title"])
        blocks.append(writer.phrase("title", key, smaller, align=align, before=4))
    rules = writer.rng.choice(["tb", "b", "t"]) if writer.chance(0.1) else ""
    inset = writer.width * writer.rng.uniform(0, 0.12)
    left = inset if align == "center" else 0.0
    return [Box(blocks, writer.em(0.5, 3), writer.em(0.8, 2.2), left, inset, padding=8, rules=rules)]


def byline(writer: Writer, people: People) -> list[Block]:
    """The authors; in a grid or one by one, with their affiliations."""
    form, align = writer.design["byline"], writer.design["align"]
    is_bold = writer.chance(0.2 if writer.design["family"] == "preprint" else 0.5)
    font = (writer.display if writer.chance(0.6) else writer.font)(writer.rng.uniform(0.95, 1.3), bold=is_bold)
    if has_addresses(writer, people):
        cards = [_card(writer, name, font, "center" if form == "grid" else align) for name in people.names]
        across = 1 if form == "each" else 2 if len(cards) == 4 else min(len(cards), 3)
        rows = [cards[at : at + across] for at in range(0, len(cards), across)]
        return [Box([Row([writer.width / len(row) - 8] * len(row), row, 8)], after=writer.em(0.6, 1.2)) for row in rows]
    gap, joint = writer.rng.choice(["", "", " "]), BYLINE_JOINTS.get(form) or writer.rng.choice([", "] * 9 + ["; "])
    names = []
    for name in people.names:
        marks = sorted(set(filter(None, writer.rng.choices(people.marks, k=writer.rng.choice([1, 1, 2])))))
        marks += "*" * writer.chance(0.2)
        name = name.upper() if form == "upper" else name
        degree = f", {writer.wording.phrase('degree')}" if form == "degrees" else ""
        if writer.design["name"] == "ieee" and writer.chance(0.5):
            degree = f", <i>{writer.wording.phrase('membership')}</i>"
        names.append(f"{name}{degree}{gap * bool(marks)}<s>{','.join(marks)}</s>")
    last = joint if form in BYLINE_JOINTS else writer.rng.choice([joint, " and ", ", and ", " & "])
    text = last.join(filter(None, [joint.join(names[:-1]), names[-1]]))
    if form == "upper":
        text, font = text.replace(" and ", " AND "), writer.font(0.85)
    leading = writer.rng.uniform(1.15, 1.45)
    return [writer.line("author", text, font, align=align, leading=leading, after=writer.em(0.5, 1.4))]


def has_addresses(writer: Writer, people: People) -> bool:
    return len(people.names) <= {"grid": 6, "each": 3}.get(writer.design["byline"], 0)


def _card(writer: Writer, name: str, font: Font, align: str) -> list[Block]:
    small = writer.font(writer.usual("card", 0.85, 0.9, 1), italic=writer.usual("card slant", False, True))
    address = writer.wording.phrase("affiliation").replace(", ", writer.usual("card lines", "\n", "\n", ", "), 2)
    card: list[Block] = [writer.line("author", name, font, align=align, after=2)]
    card.append(writer.line("affiliation", address, small, align=align))
    if writer.usual("card email", True, True, False):
        card.append(writer.phrase("text", "email", _email_font(writer), align=align))
    return card


def _email_font(writer: Writer) -> Font:
    return writer.font(0.8, family=writer.usual("email", writer.style.families.mono, writer.style.families.body))


def affiliations(writer: Writer, people: People, font: Font, align: str, runs_on: bool) -> list[Block]:
    form = writer.rng.choice(["<s>{}</s>{}", "<s>{}</s>{}", "<s>{}</s> {}", "<s>{}</s> {}", "<b>{}</b> {}"])
    texts = [form.format(*pair).strip() for pair in zip(people.marks, people.affiliations, strict=True)]
    if runs_on:
        texts = [writer.rng.choice([", ", "; ", ". "]).join(texts)]
    gap = writer.rng.choice([0, 0, 1.5, 3])
    lines = [writer.line("affiliation", text, font, align=align, after=gap) for text in texts]
    return [Box(lines, after=writer.em(0.3, 1.2))]


def emails(writer: Writer) -> Paragraph:
    text = ", ".join(writer.wording.phrase("email") for _ in range(writer.rng.randint(1, 3)))
    label = writer.rng.choice(["", "E-mail: ", "Email: "])
    align = writer.design["align"]
    return writer.line("text", label + text, _email_font(writer), align=align, after=writer.em(0.6, 1.5))


def history(writer: Writer, font: Font, is_stacked: bool, align: str = "left") -> Paragraph:
    event_form, day = writer.rng.choice(["{}: ", "{} ", "<b>{}:</b> "]), writer.wording.template("day_form")
    names = writer.wording.phrase("events").split(",")
    events = [event_form.format(name) + writer.wording.fill(day) for name in names]
    joint = "\n" if is_stacked else writer.rng.choice(["; ", " / ", ", ", "  |  "])
    return writer.line("date", joint.join(events), font, align=align, after=writer.em(0.4, 1.2))


def tex_date(writer: Writer) -> Paragraph:
    day, align, after = writer.wording.phrase("tex_day"), writer.design["align"], writer.em(1, 2.5)
    if writer.design["dates"] == "dated":
        font = writer.font(0.9)
        return writer.line("date", f"{day})", font, Span("(Dated: ", font, role="paragraph"), align=align, after=after)
    font = writer.font(writer.rng.uniform(1, 1.2))
    return writer.line("date", day, font, align=align, before=writer.em(0.5, 1.5), after=after)


def abstract(writer: Writer, is_translation: bool = False) -> list[Block]:
    form, label = writer.design["abstract"], writer.design["label"]
    label = "over" if is_translation and label == "none" else label
    face = writer.display if writer.usual("abstract face", True, False) else writer.font
    is_bold = form == "bold" or label == "dash"
    font = face(writer.usual("abstract size", 0.88, 0.9, 0.95, 1, 1, 1.05), bold=is_bold, italic=writer.chance(0.03))
    name = writer.wording.phrase("foreign_label" if is_translation else "abstract_label")
    scale = writer.usual("label size", 0.9, 1, 1, 1.1, 1.25)
    name_font = writer.display(scale, bold=writer.usual("label", True, True, True, False))
    name_font = name_font._replace(colour=writer.usual("label ink", font.colour, writer.style.accent))
    blocks: list[Block] = []
    lead = None
    if label in ("run-in", "dash"):
        end = "—" if label == "dash" else writer.rng.choice([". ", ". ", ": ", ": ", "  "])
        lead = Span(name + end, name_font._replace(size=font.size, italic=label == "dash"), role="paragraph")
    elif label != "none":
        name = " ".join(name.upper()) if label == "spaced" else name
        align = "center" if label == "center" else "left"
        after = writer.em(0.1, 0.9)
        blocks.append(writer.line("fixed-heading", name, name_font, align=align, after=after, sticky=True))
    align = writer.style.align if writer.chance(0.85) else "left"
    gap = writer.rng.choice([0, 2, 5])
    indent = writer.style.indent * (label == "center" and writer.chance(0.6))
    for heading, text in _abstract_parts(writer, is_translation):
        if heading:
            bold = font._replace(bold=True)
            blocks.append(writer.line("abstract-heading", heading, bold, before=gap + 3, after=2, sticky=True))
        layout = {"align": align, "leading": writer.style.leading, "after": gap, "indent": indent}
        blocks.append(writer.line("abstract", text, font, lead, **layout))
        lead = None
    if writer.design["family"] == "journal" and writer.chance(0.08):
        notice = writer.wording.fill("© {the_year} {the_publisher}. All rights reserved.")
        blocks.append(writer.line("text", notice, font, align=writer.rng.choice(["left", "right"])))
    return blocks


def _abstract_parts(writer: Writer, is_translation: bool) -> list[tuple[str, str]]:
    """Each paragraph, after the heading that stands over it, if any."""
    wording, rng, form = writer.wording, writer.rng, writer.design["structured"]
    if is_translation:
        return [("", wording.passage("foreign_sentence", rng.randint(4, 8)))]
    if form == "no":
        count = rng.randint(1, 7) if writer.design["field"] == "exact" else rng.randint(3, 9)
        texts = [f"{wording.phrase('abstract_opening')} {wording.passage('abstract_sentence', count)}"]
        texts += [wording.passage("abstract_sentence", rng.randint(1, 4)) for _ in range(rng.choice([0] * 9 + [1, 2]))]
        return [("", text) for text in texts]
    names = wording.phrase("abstract_parts")
    names = names.upper() if writer.chance(0.15) else names
    parts = [(name, wording.passage("abstract_sentence", rng.choice([1, 1, 2, 2, 3]))) for name in names.split(",")]
    if form == "heads":
        return parts
    pattern = rng.choice(["<b>{}:</b> {}"] * 4 + ["<b>{}</b>  {}", "<i>{}.</i> {}", "<b><i>{}:</i></b> {}", "{}: {}"])
    texts = [pattern.format(*part) for part in parts]
    return [("", text) for text in ([" ".join(texts)] if form == "run" else texts)]


def keywords(writer: Writer, font: Font, form: str) -> Paragraph:
    """`form` is line, over (the label has its own line) or side (so has each keyword)."""
    joint = "\n" if form == "side" and writer.chance(0.6) else writer.rng.choice([", ", ", ", "; ", "; ", " · ", " – "])
    slot = writer.rng.choice(["{keyword}", "{Keyword}"])
    text = joint.join(writer.wording.fill(slot) for _ in range(writer.rng.randint(3, 7)))
    label = writer.wording.phrase("keywords_label") + writer.rng.choice([":", ":", ":", ".", ""])
    tag = writer.rng.choice("bbbi")
    text = f"<{tag}>{label}</{tag}>" + (" " if form == "line" else "\n") + text
    return writer.line("keywords", text, font, before=writer.em(0.3, 1.2), after=writer.em(0.3, 1))


def extra(writer: Writer) -> list[Block]:
    """What follows an abstract and looks like one, or like a title, a heading or a reference."""
    font, wording = writer.font(writer.rng.uniform(0.85, 1)), writer.wording
    name_font = writer.display(writer.rng.uniform(1, 1.2), bold=True)
    match writer.design["extra"]:
        case "highlights":
            blocks: list[Block] = [writer.phrase("fixed-heading", "highlights_label", name_font, after=3, sticky=True)]
            for _ in range(writer.rng.randint(3, 5)):
                blocks.append(item(writer.restyled(body=font), "•", wording.phrase("abstract_sentence"), 0, 1, 0.2))
        case "summary":
            words = wording.passage("abstract_sentence", writer.rng.randint(3, 6))
            name = writer.phrase("fixed-heading", "summary_label", name_font, after=3, sticky=True)
            blocks = [name, writer.line("text", words, font, align=writer.style.align)]
        case "translation":
            return [Box(abstract(writer, is_translation=True), writer.em(1, 2), writer.em(1, 2))]
        case "citation":
            blocks = [writer.phrase("text", "how_to_cite", writer.font(0.85))]
        case "contents":
            name = writer.line("fixed-heading", "Contents", name_font, after=6, sticky=True)
            blocks = [name, tables.contents(writer, writer.rng.randint(4, 9), has_chapters=True)]
            return [Box(blocks, writer.em(1, 2), writer.em(1, 2))]
        case _:
            return []
    fill, rules = writer.rng.choice([(writer.style.tint, ""), (None, "tblr"), (None, "")])
    return [Box(blocks, writer.em(0.8, 1.6), writer.em(0.8, 1.6), padding=6, fill=fill, rules=rules)]
