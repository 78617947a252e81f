"""Where a design puts each part of the front matter: under the title, by the abstract, at the foot or at the side."""

from dataclasses import replace

from . import front_matter as front
from . import masthead, text
from .blocks import Block, Box, Placed, Row, Space, height_of
from .pictures import picture
from .writer import Writer

# Heights are estimates, so a sidebar is filled to only this share of its room.
SIDEBAR_FILL = 0.75


def _place_of(writer: Writer, part: str) -> str:
    """Where the design puts a part. A design with nothing at the side sets it in line."""
    has_side = writer.design["sidebar"] != "none" or (writer.design["abstract"] == "info" and part != "affiliations")
    return "line" if writer.design[part] == "side" and not has_side else writer.design[part]


def title_block(writer: Writer, people: front.People) -> list[Block]:
    """Everything from the title to the abstract."""
    design, align = writer.design, writer.design["align"]
    if design["masthead"] == "aside":
        blocks: list[Block] = [masthead.beside_title(writer, front.title(writer.within(writer.width * 0.7)))]
        blocks = [Box(blocks, after=writer.em(1, 2))]
    else:
        blocks = front.title(writer)
    authors = front.byline(writer, people)
    blocks = [*authors, *blocks] if design["family"] == "journal" and writer.chance(0.04) else [*blocks, *authors]
    is_preprint = design["family"] == "preprint"
    small = writer.font(writer.rng.uniform(0.85, 1) if is_preprint else writer.rng.uniform(0.72, 0.95))
    place = _place_of(writer, "affiliations")
    if place in ("line", "lines", "run") and not front.has_addresses(writer, people):
        blocks += front.affiliations(writer, people, small._replace(italic=writer.chance(0.5)), align, place == "run")
        if is_preprint and writer.chance(0.3):
            blocks.append(front.emails(writer))
        elif design["field"] == "life" and writer.chance(0.45):
            blocks.append(writer.phrase("footnote", "contact", small, align=align, after=writer.em(0.4, 1)))
    if design["dates"] in ("tex", "dated"):
        blocks.append(front.tex_date(writer))
    elif _place_of(writer, "dates") == "line":
        blocks.append(front.history(writer, small, is_stacked=False, align=align))
    if design["extra"] == "dedication":
        blocks.append(writer.phrase("text", "dedication", small._replace(italic=True), align=align, after=8))
    if design["imprint"] == "flow":
        keys = [key for key in ("editor", "how_to_cite") if writer.chance(0.4)]
        blocks += [writer.phrase("text", key, small, after=writer.em(0.6, 1)) for key in (*keys, "licence")]
    return blocks


def summary(writer: Writer) -> list[Block]:
    """The abstract in its frame, with the keywords and whatever else comes before the body."""
    design, style, form = writer.design, writer.style, writer.design["abstract"]
    if form == "none":
        return [Space(writer.em(0.5, 1.5))]
    font = writer.font(writer.rng.uniform(0.85, 1))
    blocks, after = front.abstract(writer), front.extra(writer)
    place = _place_of(writer, "keywords")
    if place in ("line", "over"):
        (blocks if writer.chance(0.7) else after).insert(len(blocks), front.keywords(writer, font, place))
    if place == "codes" or writer.chance(0.1):
        blocks.append(writer.phrase("text", "codes", writer.font(0.85), before=writer.em(0.5, 1.2)))
    frame = Box(blocks, writer.em(0.6, 2.2), writer.em(1, 2.8), rule=(writer.rng.uniform(0.4, 1.2), style.accent))
    match form:
        case "inset" | "alone":
            frame.left = frame.right = writer.width * writer.rng.uniform(0.04, 0.12)
        case "shifted":
            frame.left = writer.width * writer.rng.uniform(0.12, 0.28)
        case "box":
            frame.padding = writer.em(0.6, 1.2)
            frame.fill, frame.rules = writer.rng.choice([(style.tint, ""), (style.tint, ""), (None, "tblr")])
        case "rules":
            frame.padding, frame.rules = writer.em(0.5, 1), writer.rng.choice(["tb", "tb", "b", "l"])
        case "info" | "graphic":
            narrow = writer.width * (writer.rng.uniform(0.22, 0.3) if form == "info" else 0.36)
            beside = _article_info(writer) if form == "info" else [picture(writer, "molecule", narrow, narrow * 0.7)]
            order = 1 if form == "info" and design["name"] != "taylor" else -1
            frame.blocks = [Row([narrow, writer.width - narrow - 24][::order], [beside, blocks][::order], 16)]
            frame.padding, frame.rules = 4, writer.rng.choice(["tb", "tb", ""])
    return [frame, *after]


def _article_info(writer: Writer) -> list[Block]:
    font = writer.font(0.8)
    blocks: list[Block] = []
    if writer.design["label"] == "spaced":
        blocks.append(writer.line("fixed-heading", "A R T I C L E   I N F O", writer.font(0.9), after=8))
    if writer.design["dates"] == "side":
        blocks += [writer.line("text", "<i>Article history:</i>", font)] * writer.chance(0.6)
        blocks.append(front.history(writer, font, is_stacked=True))
    if writer.design["keywords"] == "side":
        blocks.append(front.keywords(writer, font, "side"))
    return blocks


def notes(writer: Writer, people: front.People) -> list[Block]:
    """What stands at the foot of the first column."""
    design, font = writer.design, writer.font(writer.rng.uniform(0.72, 0.86))
    found, has_addresses = list[Block](), design["affiliations"] == "foot"
    if design["dates"] == "foot":
        found.append(front.history(writer, font, is_stacked=False))
    if design["keywords"] == "foot":
        found.append(writer.phrase("text", "codes", font))
        found.append(replace(front.keywords(writer, font, "line"), before=0, after=0))
    if design["family"] == "preprint":
        # DocBank has a preprint's addresses as footnotes when they stand at the foot.
        texts = people.affiliations[:3] if has_addresses and not front.has_addresses(writer, people) else []
        texts = [*texts, *(writer.wording.phrase("thanks") for _ in range(writer.rng.choice([0, 1, 1, 2, 3])))]
        found += [text.footnote(writer, mark, words) for mark, words in zip(front.SYMBOLS, texts, strict=False)]
    else:
        addresses = front.affiliations(writer, people, font, "left", writer.chance(0.5)) if has_addresses else []
        share = 0.7 if design["sidebar"] == "none" else 0.1
        contact: list[Block] = [writer.phrase("footnote", "contact", font, after=2)] * writer.chance(share)
        contact += [writer.phrase("footnote", "marked_note", font, after=2)] * writer.chance(share / 3)
        found += [*addresses, *contact] if writer.chance(0.5) else [*contact, *addresses]
    return [*found, *imprint(writer)] if design["imprint"] == "column" else found


def imprint(writer: Writer) -> list[Block]:
    font = writer.font(writer.rng.uniform(0.68, 0.82))
    shares = {"how_to_cite": 0.2, "declaration": 0.15, "licence": 1, "doi": 0.3}
    keys = [key for key, share in shares.items() if writer.chance(share)]
    return [writer.phrase("imprint", key, font, before=2) for key in keys]


def sidebar(writer: Writer, people: front.People, masthead_height: float) -> Placed:
    design, style = writer.design, writer.style
    font, gap = writer.display(writer.rng.uniform(0.68, 0.84)), writer.em(0.4, 1.1)
    align = "right" if design["sidebar"] == "left" and writer.chance(0.2) else "left"
    shares = {"access": 0.3, "how_to_cite": 0.7, "editor": 0.6, "contact": 0.5, "licence": 0.8, "declaration": 0.5}
    parts: list[Block] = [
        writer.phrase("footnote" if key == "contact" else "text", key, font, align=align, after=gap)
        for key in (*shares, "declaration")
        if writer.chance(shares[key])
    ]
    if writer.chance(0.4):
        writer.rng.shuffle(parts)
    if design["abstract"] != "info":
        if design["dates"] == "side":
            parts.insert(writer.rng.randint(0, min(len(parts), 3)), front.history(writer, font, True, align))
        if design["keywords"] == "side":
            parts.insert(writer.rng.randint(0, min(len(parts), 1)), front.keywords(writer, font, "side"))
    if design["affiliations"] == "side":
        parts = [*front.affiliations(writer, people, font, align, runs_on=False), *parts]
    room = (writer.room - masthead_height - 40) * SIDEBAR_FILL
    while height_of(parts, writer.width) > room:
        parts.pop()
    slack = room - height_of(parts, writer.width)
    x = style.margins.left + (style.text_width - writer.width) * (design["sidebar"] == "right")
    y = style.margins.top + masthead_height + 40 + slack * writer.rng.choice([1, writer.rng.random()])
    return Placed(x, y, writer.width, parts, early=writer.chance(0.5))
