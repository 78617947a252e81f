"""A whole document: a paper's opening, or some pages from further on."""

from dataclasses import replace

from export.synth.blocks import Block, Box, Columns, Document, Float, PageBreak, Placed, Row, Space, height_of
from export.synth.pictures import picture

from . import back, body, front, margins
from .house import Pen

# Heights are estimates, so this much more is written than a page should hold.
OVERFILL = 1.15
# Share of the page's height past which front matter may run on to the next page, which is then kept too.
FULL_PAGE = 1.0
SIDEBAR_GAP = 16.0


def opening(pen: Pen) -> Document:
    """The first page; with a cover sheet before it, or the page after it if the front matter runs over."""
    house, style = pen.house, pen.style
    who = front.people(pen)
    top = margins.masthead(pen)
    side = pen.width * pen.rng.uniform(0.2, 0.29) + SIDEBAR_GAP if house["sidebar"] != "none" else 0.0
    main = pen.narrowed(pen.width - side)
    if side and main.width < style.body.size * 36:
        style = replace(style, columns=1)
        main = replace(main, style=style)
    heading = [*margins.banner(main), *_heading(main, who)]
    in_column = house["abstract"] == "column" and style.columns > 1
    column = _column_pen(main)
    summary = _summary(column if in_column else main)
    notes = _notes(column if in_column or pen.chance(0.7) else main, who)
    imprint = body.at_foot(main, _imprint(pen)) if house["imprint"] == "foot" else []
    taken = height_of(top, pen.width) + height_of(
        [*heading, *summary[: 0 if in_column else None], *imprint], main.width
    )
    runs_over = taken + height_of(notes, main.width) > FULL_PAGE * pen.room
    is_alone = house["abstract"] == "alone"
    room = (pen.room * (1 + runs_over) - taken) * style.columns * OVERFILL
    text = [] if is_alone else body.introduction(column, room)
    if in_column:
        flow = _in_columns(main, [*body.at_foot(column, notes), *summary, *text])
    elif style.columns == 1 or runs_over or is_alone:
        imprint = body.at_foot(main, [*notes, *(_imprint(pen) if imprint else [])])
        flow = [*summary, *_in_columns(main, text)]
    else:
        flow = [*summary, *_in_columns(main, [*body.at_foot(column, notes), *text])]
    left, right = (side, 0.0) if house["sidebar"] == "left" else (0.0, side)
    feet: list[Block] = [
        Float([Box(foot.blocks, left=left, right=right)], "bottom") for foot in imprint if isinstance(foot, Float)
    ]
    lowered: list[Block] = [Space(pen.em(0, 7 if is_alone else 3))] if not top else []
    blocks = [*top, *lowered, *feet, Box([*heading, *flow], left=left, right=right)]

    placed = [margins.running_lines(pen, 1 + number, is_first=not number) for number in range(1 + runs_over)]
    if side:
        placed[0].append(_sidebar(pen.narrowed(side - SIDEBAR_GAP), who, height_of(top, pen.width)))
    if house["cover"] == "yes":
        return _document(pen, [*margins.cover_sheet(pen, who), *blocks], [[], *placed])
    return _document(pen, blocks, placed)


def later_page(pen: Pen) -> Document:
    """A page of the body or the bibliography. An empty page comes first, so that it is not its file's first."""
    column = _column_pen(pen)
    room = pen.room * pen.style.columns * OVERFILL
    match pen.weighted({"body": 5, "ending": 3.5, "references": 1.5}):
        case "body":
            blocks = body.wide_float(pen) if pen.chance(0.25) else []
            blocks += [body.carried_over(column)] * pen.chance(0.6)
            blocks += body.running_text(column, room)
        case "ending":
            blocks = [*body.running_text(column, room * pen.rng.uniform(-0.1, 0.4)), *back.closing(column)]
            rest = (room - height_of(blocks, column.width)) * pen.rng.choice([0.5, 1, 1])
            blocks += [*back.bibliography(column, rest, is_continued=False), *back.afterword(column)]
        case _:
            share = pen.rng.choice([1, pen.rng.uniform(0.1, 0.8)])
            blocks = [*back.bibliography(column, room * share, is_continued=True), *back.afterword(column)]
    running = margins.running_lines(pen, pen.rng.randint(2, 12), is_first=False)
    return _document(pen, [PageBreak(), *_in_columns(pen, blocks)], [[], running])


def _document(pen: Pen, blocks: list[Block], placed: list[list[Placed]]) -> Document:
    style = pen.style
    letters = style.families.body if pen.chance(0.85) else None
    return Document(
        style.width,
        style.height,
        style.margins,
        "en",
        False,
        pen.chance(0.85),
        style.families.math,
        letters,
        pen.ledger,
        blocks,
        placed,
    )


def _column_pen(pen: Pen) -> Pen:
    return pen.narrowed((pen.width - pen.style.gutter * (pen.style.columns - 1)) / pen.style.columns)


def _in_columns(pen: Pen, blocks: list[Block]) -> list[Block]:
    return [Columns(pen.style.columns, pen.style.gutter, blocks)] if blocks else []


def _place_of(pen: Pen, part: str) -> str:
    """Where the house puts a part. A house with nothing at the side sets it in line."""
    has_side = pen.house["sidebar"] != "none" or (pen.house["abstract"] == "info" and part != "affiliations")
    return "line" if pen.house[part] == "side" and not has_side else pen.house[part]


def _heading(pen: Pen, who: front.People) -> list[Block]:
    """Everything from the title to the abstract."""
    house, align = pen.house, pen.house["align"]
    if house["masthead"] == "aside":
        blocks: list[Block] = [margins.beside_title(pen, front.title(pen.narrowed(pen.width * 0.7)))]
        blocks = [Box(blocks, after=pen.em(1, 2))]
    else:
        blocks = front.title(pen)
    authors = front.byline(pen, who)
    blocks = [*authors, *blocks] if house["family"] == "journal" and pen.chance(0.04) else [*blocks, *authors]
    is_preprint = house["family"] == "preprint"
    small = pen.font(pen.rng.uniform(0.85, 1) if is_preprint else pen.rng.uniform(0.72, 0.95))
    place = _place_of(pen, "affiliations")
    if place in ("line", "lines", "run") and not front.has_addresses(pen, who):
        blocks += front.affiliations(pen, who, small._replace(italic=pen.chance(0.5)), align, place == "run")
        if is_preprint and pen.chance(0.3):
            blocks.append(front.emails(pen))
        elif house["field"] == "life" and pen.chance(0.45):
            blocks.append(pen.phrase("footnote", "contact", small, align=align, after=pen.em(0.4, 1)))
    if house["dates"] in ("tex", "dated"):
        blocks.append(front.tex_date(pen))
    elif _place_of(pen, "dates") == "line":
        blocks.append(front.history(pen, small, is_stacked=False, align=align))
    if house["extra"] == "dedication":
        blocks.append(pen.phrase("paragraph", "dedication", small._replace(italic=True), align=align, after=8))
    if house["imprint"] == "flow":
        keys = [key for key in ("editor", "citation") if pen.chance(0.4)]
        blocks += [pen.phrase("paragraph", key, small, after=pen.em(0.6, 1)) for key in (*keys, "licence")]
    return blocks


def _summary(pen: Pen) -> list[Block]:
    """The abstract in its frame, with the keywords and whatever else comes before the body."""
    house, style, form = pen.house, pen.style, pen.house["abstract"]
    if form == "none":
        return [Space(pen.em(0.5, 1.5))]
    font = pen.font(pen.rng.uniform(0.85, 1))
    blocks, after = front.abstract(pen), front.extra(pen)
    place = _place_of(pen, "keywords")
    if place in ("line", "over"):
        (blocks if pen.chance(0.7) else after).insert(len(blocks), front.keywords(pen, font, place))
    if place == "codes" or pen.chance(0.1):
        blocks.append(pen.phrase("paragraph", "codes", pen.font(0.85), before=pen.em(0.5, 1.2)))
    frame = Box(blocks, pen.em(0.6, 2.2), pen.em(1, 2.8), rule=(pen.rng.uniform(0.4, 1.2), style.accent))
    match form:
        case "inset" | "alone":
            frame.left = frame.right = pen.width * pen.rng.uniform(0.04, 0.12)
        case "shifted":
            frame.left = pen.width * pen.rng.uniform(0.12, 0.28)
        case "box":
            frame.padding = pen.em(0.6, 1.2)
            frame.fill, frame.rules = pen.rng.choice([(style.tint, ""), (style.tint, ""), (None, "tblr")])
        case "rules":
            frame.padding, frame.rules = pen.em(0.5, 1), pen.rng.choice(["tb", "tb", "b", "l"])
        case "info" | "graphic":
            narrow = pen.width * (pen.rng.uniform(0.22, 0.3) if form == "info" else 0.36)
            beside = _article_info(pen) if form == "info" else [picture(pen, "molecule", narrow, narrow * 0.7)]
            order = 1 if form == "info" and house["name"] != "taylor" else -1
            frame.blocks = [Row([narrow, pen.width - narrow - 24][::order], [beside, blocks][::order], 16)]
            frame.padding, frame.rules = 4, pen.rng.choice(["tb", "tb", ""])
    return [frame, *after]


def _article_info(pen: Pen) -> list[Block]:
    font = pen.font(0.8)
    blocks: list[Block] = []
    if pen.house["label"] == "spaced":
        blocks.append(pen.text("paragraph", "A R T I C L E   I N F O", pen.font(0.9), after=8))
    if pen.house["dates"] == "side":
        blocks += [pen.text("paragraph", "<i>Article history:</i>", font)] * pen.chance(0.6)
        blocks.append(front.history(pen, font, is_stacked=True))
    if pen.house["keywords"] == "side":
        blocks.append(front.keywords(pen, font, "side"))
    return blocks


def _notes(pen: Pen, who: front.People) -> list[Block]:
    """What stands at the foot of the first column."""
    house, font = pen.house, pen.font(pen.rng.uniform(0.72, 0.86))
    notes: list[Block] = []
    if house["dates"] == "foot":
        notes.append(front.history(pen, font, is_stacked=False))
    if house["keywords"] == "foot":
        notes += [pen.phrase("paragraph", "codes", font), replace(front.keywords(pen, font, "line"), before=0, after=0)]
    if house["family"] == "preprint":
        # DocBank has a preprint's addresses as footnotes when they stand at the foot.
        texts = who.affiliations[:3] if house["affiliations"] == "foot" and not front.has_addresses(pen, who) else []
        texts = [*texts, *(pen.wording.phrase("thanks") for _ in range(pen.rng.choice([0, 1, 1, 2, 3])))]
        notes += [body.footnote(pen, mark, text) for mark, text in zip(front.SYMBOLS, texts, strict=False)]
    else:
        addresses = (
            front.affiliations(pen, who, font, "left", pen.chance(0.5)) if house["affiliations"] == "foot" else []
        )
        share = 0.7 if house["sidebar"] == "none" else 0.1
        contact: list[Block] = [pen.phrase("footnote", "contact", font, after=2)] * pen.chance(share)
        contact += [pen.phrase("footnote", "author_note", font, after=2)] * pen.chance(share / 3)
        notes += [*addresses, *contact] if pen.chance(0.5) else [*contact, *addresses]
    return [*notes, *_imprint(pen)] if house["imprint"] == "column" else notes


def _imprint(pen: Pen) -> list[Block]:
    font = pen.font(pen.rng.uniform(0.68, 0.82))
    keys = [
        key
        for key, share in {"citation": 0.2, "statement": 0.15, "licence": 1, "doi_line": 0.3}.items()
        if pen.chance(share)
    ]
    return [pen.phrase("paragraph", key, font, before=2) for key in keys]


def _sidebar(pen: Pen, who: front.People, masthead_height: float) -> Placed:
    house, style = pen.house, pen.style
    font, gap = pen.display(pen.rng.uniform(0.68, 0.84)), pen.em(0.4, 1.1)
    align = "right" if house["sidebar"] == "left" and pen.chance(0.2) else "left"
    shares = {"access": 0.3, "citation": 0.7, "editor": 0.6, "contact": 0.5, "licence": 0.8, "statement": 0.5}
    parts: list[Block] = [
        pen.phrase("footnote" if key == "contact" else "paragraph", key, font, align=align, after=gap)
        for key in (*shares, "statement")
        if pen.chance(shares[key])
    ]
    if pen.chance(0.4):
        pen.rng.shuffle(parts)
    if house["abstract"] != "info":
        if house["dates"] == "side":
            parts.insert(pen.rng.randint(0, min(len(parts), 3)), front.history(pen, font, True, align))
        if house["keywords"] == "side":
            parts.insert(pen.rng.randint(0, min(len(parts), 1)), front.keywords(pen, font, "side"))
    if house["affiliations"] == "side":
        parts = [*front.affiliations(pen, who, font, align, runs_on=False), *parts]
    room = (pen.room - masthead_height - 40) / OVERFILL**2
    while height_of(parts, pen.width) > room:
        parts.pop()
    slack = room - height_of(parts, pen.width)
    x = style.margins.left + (style.text_width - pen.width) * (house["sidebar"] == "right")
    y = style.margins.top + masthead_height + 40 + slack * pen.rng.choice([1, pen.rng.random()])
    return Placed(x, y, pen.width, parts, early=pen.chance(0.5))
