"""Heads and feet of several lines: letterheads, control blocks, boilerplate, and a journal's imprint."""

import random
from collections.abc import Callable

from . import exhibits
from .blocks import Block, Box, Cell, Font, Paragraph, Placed, Table, height_of, spans
from .pictures import picture
from .writer import Writer

HEAD, FOOT = "page-header", "page-footer"
# Heights are estimated for a frame narrower by this factor, because wide fonts take more lines than the estimate.
CAUTIOUS_WIDTH_SHARE = 0.88
# Printers leave this much of the sheet blank, in points.
MIN_EDGE = 10.0
# Furniture seldom starts further in than this share of the page's height.
MAX_EDGE_SHARE = 0.11
# On a bare edge the body comes this much closer, to lie where running heads and feet usually do.
BARE_EDGE_SHARE = 0.75
# Nothing smaller, in points, can be read in print.
MIN_FONT_SIZE = 4.5
# The weight of each key in wording.toml for a piece of a head or a foot.
HEAD_TEXTS = {"academic_block": 3.0, "control_block": 3, "contact_block": 3, "course_block": 2, "publication_block": 2}
FOOT_TEXTS = {"academic_block": 1.5, "control_block": 3, "contact_block": 4, "course_block": 1, "rights_block": 3}
SCIENCE_TEXTS = {"journal_block": 4.0, "citation": 3, "academic_block": 2, "rights_block": 1.5}
ROW_ALIGNS = {2: ("left", "right"), 3: ("left", "center", "right")}


def furniture_font(writer: Writer, habit: random.Random, scale: float, bold_share: float) -> Font:
    style = writer.style
    family, ink = habit.choice(style.families[:2]), habit.choice([style.body.colour] * 3 + [style.accent, "#777777"])
    return writer.font(scale, bold=habit.random() < bold_share, italic=habit.random() < 0.12, family=family, colour=ink)


def _piece(writer: Writer, label: str, key: str, page: int, align: str, use: str = "") -> Paragraph:
    """A block that says the same on every page, apart from the page number. Its first line may stand out."""
    habit = writer.style.habit(f"{label} {key} {use}")
    number = writer.style.habit("folio").randint(1, 30) + page
    words = writer.wording.habitual(key, label + use).replace("#", str(number))
    block = writer.line(label, words, align=align, leading=writer.style.leading, before=writer.style.spacing)
    first, newline, rest = words.partition("\n")
    if rest and habit.random() < 0.35:
        bold = writer.font(habit.choice([1, 1, 1.15]), bold=True)
        block.spans = [*spans(first + newline, bold), *spans(rest, block.font)]
    return block


def _logo(writer: Writer, align: str) -> Block:
    habit = writer.style.habit("stationery logo")
    height = habit.uniform(18, 48)
    return picture(writer, "logo", min(writer.width, height * habit.uniform(1.2, 3.5)), height, align)


def _row(writer: Writer, label: str, keys: list[str], page: int) -> Block:
    """Pieces side by side. The key `logo` stands for a picture."""
    habit = writer.style.habit(f"{label} row")
    if len(keys) == 1:
        return _piece(writer, label, keys[0], page, habit.choice(["left", "left", "center", "center", "right"]))
    aligns = ROW_ALIGNS.get(len(keys), ()) if habit.random() < 0.75 else ()

    def fill(frame: Writer, at: int) -> list[Block]:
        align = aligns[at] if aligns else "left"
        return [_logo(frame, align) if keys[at] == "logo" else _piece(frame, label, keys[at], page, align, str(at))]

    shares = [0.35 if key in ("logo", "folio") else 1.0 for key in keys]
    return exhibits.side_by_side(writer, shares, fill, writer.style.spacing)


def _small_print(writer: Writer) -> Writer:
    size = min(writer.style.body.size, writer.style.habit("small print").uniform(MIN_FONT_SIZE, 8))
    return writer.restyled(body=writer.style.body._replace(size=size))


def _control_grid(writer: Writer, label: str, page: int) -> Block:
    """The ruled box of a controlled document. Each cell is a region, and the rules are none."""
    habit = writer.style.habit(f"{label} grid")
    columns, align = habit.randint(2, 4), habit.choice(["left", "center"])

    def cell(use: str) -> Cell:
        return Cell(_piece(writer, label, "control_field", page, align, use), rules="tblr")

    rows = [[cell(f"{row} {at}") for at in range(columns)] for row in range(habit.randint(1, 3))]
    return Table(writer.region(label), [writer.width / columns] * columns, rows, (4, habit.uniform(1.5, 4)))


def _running_block(writer: Writer, label: str, page: int) -> list[Block]:
    habit = writer.style.habit(f"{label} block")
    is_science = writer.kind.register == "science"
    if not is_science and habit.random() < 0.1:
        return [_control_grid(writer, label, page)]
    texts = SCIENCE_TEXTS if is_science else HEAD_TEXTS if label == HEAD else FOOT_TEXTS
    keys = habit.choices(list(texts), list(texts.values()), k=habit.choice([1, 1, 1, 2]))
    if label == FOOT and not is_science and habit.random() < 0.15:
        writer, keys = _small_print(writer), ["contact_block", "bank_block", "register_block"]
    elif habit.random() < 0.55:
        keys.insert(habit.choice([0, len(keys)]), habit.choice(["logo", "logo" if label == HEAD else "folio", "folio"]))
    blocks = [_row(writer, label, keys, page)]
    if label == FOOT and habit.random() < 0.35:
        align = habit.choice(["left", "justify", "center"])
        legal = _piece(_small_print(writer), label, "licence" if is_science else "boilerplate", page, align)
        running_line = _row(writer, label, ["general_head", "folio"], page)
        blocks = habit.choice([[legal], [*blocks, legal], [legal, running_line]])
    return blocks


def _imprint(writer: Writer, label: str, page: int) -> list[Block]:
    habit = writer.style.habit("imprint")
    keys = habit.sample(["rights_block", "rights_block", "licence", "how_to_cite", "doi"], habit.choice([1, 1, 2]))
    align = habit.choice(["left", "left", "left", "justify", "center"])
    blocks: list[Block] = [_piece(writer, "imprint", key, page, align, str(at)) for at, key in enumerate(keys)]
    if habit.random() < 0.6:
        rows = [["journal_line", "folio"], ["folio", "journal_line"], ["logo", "doi", "folio"], ["download"]]
        last = habit.choice(rows)
        blocks.append(_row(writer, label, last, page))
    return blocks


BUILDERS: dict[str, Callable[[Writer, str, int], list[Block]]] = {"block": _running_block, "imprint": _imprint}


def _blocks(writer: Writer, label: str, page: int) -> list[Block]:
    style, habit = writer.style, writer.style.habit(f"{label} stationery")
    sort = style.head if label == HEAD else style.foot
    if sort not in BUILDERS:
        return []
    scales = [1, habit.uniform(0.6, 1), habit.uniform(0.7, 0.9)] if sort == "block" else [habit.uniform(0.65, 0.9)]
    font = furniture_font(writer, habit, habit.choice(scales) * min(1, 12 / style.body.size), bold_share=0.07)
    frame = writer.for_furniture().within(style.text_width)
    frame = frame.restyled(body=font, leading=habit.uniform(1.1, 1.4), spacing=font.size * habit.uniform(0.6, 1.4))
    blocks = BUILDERS[sort](frame, label, page)
    if habit.random() < 0.45:
        rule = Box([], 4, 4, rules="t", rule=(habit.triangular(0.3, 3, 0.4), habit.choice([font.colour, style.accent])))
        blocks.insert(len(blocks) if label == HEAD else 0, rule)
    return blocks


def _distances(writer: Writer, label: str) -> tuple[float, float]:
    """From the edge of the sheet to the furniture, and from the furniture to the body."""
    habit = writer.style.habit(f"{label} distances")
    furthest = writer.style.height * MAX_EDGE_SHARE
    return habit.triangular(MIN_EDGE, furthest, furthest / 4), habit.triangular(3, 32, 8)


def make_room(writer: Writer) -> Writer:
    """The writer with margins that fit its head and foot, or that nearly vanish where an edge is bare."""
    style = writer.style

    def margin(label: str, sort: str, usual: float) -> float:
        if sort == "line":
            return usual
        edge, gap = _distances(writer, label)
        if sort not in BUILDERS:
            return max(MIN_EDGE, edge * BARE_EDGE_SHARE)
        return edge + height_of(_blocks(writer, label, 0), style.text_width * CAUTIOUS_WIDTH_SHARE) + gap

    top, bottom = margin(HEAD, style.head, style.margins.top), margin(FOOT, style.foot, style.margins.bottom)
    margins = style.margins._replace(top=top, bottom=bottom)
    writer = writer.restyled(margins=margins, blank_foot=style.blank_foot * (style.foot == "line"))
    return writer.within(writer.width, writer.style.text_height)


def _sideways(writer: Writer, page: int) -> list[Placed]:
    """A library's stamp or a form's number, running along a side margin."""
    style, habit = writer.style, writer.style.habit("sideways")
    is_stamped = writer.kind.layout == "paper" and writer.design["stamp"] == "download"
    if not is_stamped and habit.random() > {"imprint": 0.3, "block": 0.08}.get(style.foot, 0.0):
        return []
    frame = _small_print(writer.for_furniture()).restyled(leading=1.15, spacing=0.0)
    key = habit.choice(["download", "download", "rights_block"]) if writer.kind.register == "science" else "file_stamp"
    stamp = _piece(frame, FOOT, key, page, habit.choice(["left", "center"]), "sideways")
    length, is_left = style.height * 0.9, habit.random() < 0.5
    slack = (style.margins.left if is_left else style.margins.right) - height_of([stamp], length * CAUTIOUS_WIDTH_SHARE)
    if slack < MIN_EDGE:
        return []
    inset = slack * habit.uniform(0.2, 0.6)
    x, y, angle = (inset, style.height * 0.95, -90) if is_left else (style.width - inset, style.height * 0.05, 90)
    return [Placed(x, y, length, [stamp], angle, early=False)]


def stationery(writer: Writer, page: int) -> list[Placed]:
    """The head and foot of one page, for a writer that came from `make_room`."""
    style, habit = writer.style, writer.style.habit("stationery order")
    tops = {HEAD: _distances(writer, HEAD)[0], FOOT: style.height - style.foot_margin + _distances(writer, FOOT)[1]}
    placed = [
        Placed(style.margins.left, y, style.text_width, blocks, early=habit.random() < 0.55)
        for label, y in tops.items()
        if (blocks := _blocks(writer, label, page))
    ]
    return placed + _sideways(writer, page)
