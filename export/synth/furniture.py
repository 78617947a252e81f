"""What surrounds the body: running heads, page numbers, logos, tabs, rules and backgrounds."""

from . import text
from .blocks import Box, Placed, height_of, text_width
from .decoration import decorate
from .pictures import picture
from .settings import weights
from .stationery import furniture_font, stationery
from .style import draw
from .writer import Writer

ALIGNS = ("left", "center", "right")
# The slots of a running line, from left to right: n is the page number, h and g are two texts, b is h with n.
HEADER_PATTERNS = weights("...:9 h..:3 .h.:2.5 ..h:2.5 h.g:1.5 h.n:2 ..n:1.5 .n.:0.4 ..b hng:0.4")
FOOTER_PATTERNS = weights(".n.:7 ..n:5 h.n:3 ..b:3.5 hng:0.8 .b.:0.5 gh.:0.2 ...:0.7")
# These leave room for a logo.
FREE_CORNER_PATTERNS = ("...", ".n.", "..n")
JOURNAL_HEADER_PATTERNS = weights("h..:3 h.n:4 ..h ..b")


def furnish(writer: Writer, page: int) -> list[Placed]:
    writer, habit = writer.for_furniture(), writer.style.habit("running lines")
    has_header, has_footer = writer.style.head == "line", writer.style.foot == "line"
    header = draw(habit, JOURNAL_HEADER_PATTERNS if _is_journal(writer) else HEADER_PATTERNS) if has_header else "..."
    footer = draw(habit, FOOTER_PATTERNS)
    if "n" in header or "b" in header:
        footer = habit.choice(["...", "...", "...", "h..", ".g."])
    elif writer.kind.register == "science" and habit.random() < 0.7:
        footer = "h.n" if _is_journal(writer) else ".n."
    footer = footer if has_footer else "..."
    return [
        *decorate(writer, page),
        *stationery(writer, page),
        *(_logo(writer, header, footer, page) if has_header and has_footer else []),
        *_running_line(writer, "page-header", header, page),
        *_running_line(writer, "page-footer", footer, page),
        *_line_numbers(writer, page),
    ]


def _is_journal(writer: Writer) -> bool:
    return writer.kind.register == "science" and writer.design["family"] == "journal"


def _is_mirrored(writer: Writer, label: str, page: int) -> bool:
    return page % 2 == 1 and writer.style.habit(f"mirrored {label}").random() < 0.5


def _running_line(writer: Writer, label: str, pattern: str, page: int) -> list[Placed]:
    style, wording, habit = writer.style, writer.wording, writer.style.habit(label)
    font = furniture_font(writer, habit, habit.uniform(0.75, 1.1), bold_share=0.2)
    is_large = label == "page-header" and writer.kind.register == "financial" and habit.random() < 0.2
    font = font._replace(size=min(font.size, 12) * (habit.uniform(1.2, 2.0) if is_large else 1))
    is_mirrored = _is_mirrored(writer, label, page)
    is_plain = "b" in pattern or (writer.kind.register == "science" and not _is_journal(writer))
    folio = "#" if is_plain else wording.habitual("journal_folio" if _is_journal(writer) else "folio")
    number = folio.replace("#", str(habit.choice([1, habit.randint(2, 60), habit.randint(10, 400)]) + page))
    is_science_foot = writer.kind.register == "science" and label == "page-footer"
    head_key = "science_foot" if is_science_foot else f"{writer.kind.register}_head"
    if wording.language != "en":
        head_key = "any_head"
    head = wording.habitual(head_key, f"{label}{page % 2}")
    if writer.kind.register in ("financial", "tender", "manual") and habit.random() < 0.14:
        head += "\n" + wording.habitual("any_head", "second line")
    joint, step = habit.choice(["   ", "  |  ", "      ", "  •  "]), -1 if is_mirrored else 1
    second = wording.habitual(habit.choice(["date", "general_head", head_key]), "second")
    texts = {"n": number, "h": head, "g": second, "b": joint.join([head.split("\n")[0], number][::step])}
    slots = [(align, texts[slot]) for align, slot in zip(ALIGNS, pattern[::step], strict=True) if slot != "."]
    room = style.text_width * (0.95, 0.95, 0.58, 0.36)[len(slots)]
    slots = [(align, _shortened(words, room, font.size)) for align, words in slots]
    lines = [writer.line(label, words, font, align=align) for align, words in slots]
    height = max((height_of([line], style.text_width) for line in lines), default=0.0)
    margin = style.margins.top if label == "page-header" else writer.style.foot_margin - style.blank_foot
    clear = 7 + max(0, margin - height - 20) * habit.uniform(0.1, 0.9)  # from the body
    y = max(4, margin - clear - height) if label == "page-header" else style.height - writer.style.foot_margin + clear
    y = min(y, style.height - height - 4)
    early = habit.random() < (0.7 if label == "page-header" else 0.4)
    placed = [Placed(style.margins.left, y, style.text_width, [line], early=early) for line in lines]
    if lines and habit.random() < 0.35:
        rule = Box([], rules="t", rule=(habit.uniform(0.3, 1.5), habit.choice([font.colour, style.accent])))
        rule_y = y + height + 2 if label == "page-header" else y - 3
        placed.append(Placed(style.margins.left, rule_y, style.text_width, [rule]))
    return placed


def _shortened(words: str, room: float, size: float) -> str:
    while text_width(max(words.split("\n"), key=len), size) * 1.15 > room and " " in words:
        words = words.split(" ", 1)[1]
    return words


def strip_footnotes(writer: Writer) -> list[Placed]:
    """Footnotes in a strip that is kept free on every page, for a typesetter or a layout without floats."""
    style = writer.style
    notes = text.footnotes(writer.for_furniture().within(style.text_width), writer.rng.randint(1, 4))
    while notes and height_of(notes, style.text_width) > style.footnote_strip - 10:
        notes.pop()
    y = style.height - writer.style.foot_margin - height_of(notes, style.text_width)
    return [Placed(style.margins.left, y, style.text_width, notes, early=False)] if notes else []


def _logo(writer: Writer, header: str, footer: str, page: int) -> list[Placed]:
    style, habit = writer.style, writer.style.habit("logo")
    share = {"tender": 0.4, "financial": 0.14, "general": 0.18, "manual": 0.12}.get(writer.kind.register, 0.0)
    at_top = header in FREE_CORNER_PATTERNS and habit.random() < 0.75
    if not (at_top or footer in FREE_CORNER_PATTERNS) or style.blank_foot or habit.random() >= share * 1.5:
        return []
    margin = style.margins.top if at_top else writer.style.foot_margin
    height = min(habit.triangular(9, 45, 16), margin - 16)
    y = (margin - height) / 2 + (0 if at_top else style.height - margin)
    align = habit.choice(["left", "right"])
    if (header if at_top else footer) == "..n":
        align = "right" if _is_mirrored(writer, "page-header" if at_top else "page-footer", page) else "left"
    logo = picture(writer, "logo", height * habit.uniform(1.2, 4), height, align)
    return [Placed(style.margins.left, y, style.text_width, [logo])]


def _line_numbers(writer: Writer, page: int) -> list[Placed]:
    """A manuscript numbers each line."""
    style = writer.style
    if writer.kind.layout != "paper" or writer.design["spacing"] != "numbered":
        return []
    x = style.margins.left + style.text_width / 2 if style.columns == 2 else style.margins.left - 18
    lines = range(1, int(style.text_height / style.line))
    numbers = {line: writer.line("text", str(30 * page + line), align="center") for line in lines}
    return [Placed(x - 10, style.margins.top + (line - 1) * style.line, 20, [numbers[line]]) for line in lines]
