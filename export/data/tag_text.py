"""Labels for blocks of text. A tag is one witness; the look of the text says how far it can be trusted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from export.data.boxes import Box
from export.data.lines import MAX_WORD_GAP, TIGHT_LINE_GAP, Line
from export.data.tag_blocks import Block, Piece, Style, style_of
from export.data.tag_tree import HEADING_ROLES, NOTE_ROLES

# Symbol fonts put their bullets in the private use area.
BULLET = re.compile(r"[•◦▪▫■□●○◆◇♦‣⁃∙·・➢➤►▶✓✔❖\ue000-\uf8ff]|[-–—*o§]\s")
NUMBER = re.compile(r"([\[(（]?(\d{1,3}(\.\d+)*|[a-zA-Zа-я]|[ivxIVX]+)[\]).）．]|\d{1,2}(\.\d+)+|\d{1,2})\s|[①-⑳※]")
CAPTION = re.compile(
    r"(fig(ure|ura)?|table(au)?|tab[el]la|exhibit|chart|abbildung|рис\w*|таблица|図|表|图)\.?\s*[A-Z]?-?\d", re.I
)
SENTENCE_END = re.compile(r"[.!?;:。！？：][\"'”’)）]?\d{0,2}$")
LEADER = re.compile(r"(\. ?){6}|…{3}|_{5}")
# Characters.
MAX_HEADING_LENGTH = 120
MAX_CAPTION_LENGTH = 300
# Ratios to the size of the body.
HUGE, LARGE, SMALL = 1.5, 1.1, 0.95
# Shares of the page's height: where tagged text may be a running line, and where it may be a footnote.
RUNNING_BAND, NOTE_BAND = 0.09, 0.3
# Line heights between a caption and what it describes.
MAX_CAPTION_GAP = 2.0
# Rows of one paragraph are evenly spaced: a step of this many times the least one passes over a blank line.
BLANK_LINE_STEP = 1.45
# A row that fills less of the measure than this was ended by its author.
MIN_ROW_FILL = 0.7
# Line heights. Paragraphs with no more space between them than this look like the lines of one.
MAX_LEADING = 0.35


@dataclass(frozen=True)
class Setting:
    """What a piece's label depends on, apart from the piece."""

    body: Style
    page: Box
    floats: Sequence[Box]  # the page's tables and figures
    lowest_body_text: float  # the top of the page's last piece that is not in small type


def labels_of(block: Block, whole: Piece, piece: Piece, setting: Setting) -> list[str]:
    """The likeliest label of one piece of `block`, then the others that it may have. `whole` has all its rows."""
    if block.role in NOTE_ROLES:
        return ["footnote"] if piece.box.y1 > setting.page.height / 2 else ["footnote", "text", "list-item"]
    if block.role == "Formula":
        return ["formula"]
    if block.role == "Code":
        return ["text"]
    if block.role == "Caption":
        return ["caption"] if CAPTION.match(whole.text) else ["caption", "text", "section-header"]
    if block.role in HEADING_ROLES:
        labels = _heading_labels(block, whole, setting)
    elif block.role == "LI":
        labels = _item_labels(whole, setting)
    else:
        labels = _paragraph_labels(whole, setting)
    return list(dict.fromkeys(labels + _labels_by_place(block, whole, piece, setting)))


def _heading_labels(block: Block, whole: Piece, setting: Setting) -> list[str]:
    item = ["list-item"] if _marker(whole.text) else []
    if block.role == "Title":
        return ["title", "section-header"] if whole.page == 0 else ["section-header", "title"]
    if not _stands_out(whole, setting):
        if _is_short(whole) and not SENTENCE_END.search(whole.text):
            return ["section-header", "text", *item]
        return [*item, "text", "section-header"]
    if not _is_short(whole) or whole.text.endswith((".", "。")):
        return ["section-header", "text", *item]
    return ["section-header"]


def _item_labels(whole: Piece, setting: Setting) -> list[str]:
    labels = ["list-item"]
    if BULLET.match(whole.text):
        return labels
    if _is_short(whole) and not whole.text.endswith((".", ";", ",", "。")):
        if _stands_out(whole, setting):
            return ["section-header", "list-item"] if NUMBER.match(whole.text) else ["list-item", "section-header"]
        if re.match(r"\d+\.\d", whole.text):
            labels.append("section-header")
    if NUMBER.match(whole.text) and len(whole.rows) > 1 and not _hangs(whole):
        return ["text", *labels]
    return labels


def _paragraph_labels(whole: Piece, setting: Setting) -> list[str]:
    if BULLET.match(whole.text):
        return ["list-item", "section-header"] if _is_short(whole) and _stands_out(whole, setting) else ["list-item"]
    labels = ["text"]
    if NUMBER.match(whole.text):
        labels.insert(0 if _hangs(whole) else 1, "list-item")
    elif _hangs(whole):
        labels.append("list-item")
    if _is_short(whole):
        if _stands_out(whole, setting):
            labels.insert(len(labels) if SENTENCE_END.search(whole.text) else 0, "section-header")
        elif len(whole.rows) == 1 and not whole.text.endswith((".", ",", ";", "。")):
            labels.append("section-header")
        if "=" in whole.text:
            labels.append("formula")
    return labels


def _labels_by_place(block: Block, whole: Piece, piece: Piece, setting: Setting) -> list[str]:
    labels, height, box = [], setting.page.height, piece.box
    is_plain = block.role not in {"LI", *HEADING_ROLES}
    reach = MAX_CAPTION_GAP * piece.rows[0].height
    is_by_float = any(box.gap(other) <= reach and box.clipped(other).width > 0 for other in setting.floats)
    if CAPTION.match(whole.text) or (is_plain and is_by_float and _may_be_caption(whole, setting)):
        labels.append("caption")
    may_lead = is_plain or block.role in ("H", "H1") or whole.style.size > HUGE * setting.body.size
    if whole.page == 0 and may_lead and _is_short(whole) and _stands_out(whole, setting):
        labels.append("title")
    if block.role not in HEADING_ROLES and whole.style.size < SMALL * setting.body.size:
        if box.y0 > setting.lowest_body_text and box.y1 > (1 - NOTE_BAND) * height:
            labels += ["footnote", "page-footer"]
        elif is_by_float and not whole.text[0].isalpha():
            labels += ["footnote", "list-item"]
    if is_plain and _is_short(whole):
        if box.y0 < RUNNING_BAND * height:
            labels.append("page-header")
        elif box.y1 > (1 - RUNNING_BAND) * height:
            labels.append("page-footer")
    return labels


def _may_be_caption(whole: Piece, setting: Setting) -> bool:
    return _is_short(whole) or (len(whole.text) <= MAX_CAPTION_LENGTH and whole.style != setting.body)


def _is_short(piece: Piece) -> bool:
    return len(piece.text) <= MAX_HEADING_LENGTH


def _stands_out(piece: Piece, setting: Setting) -> bool:
    style, body = piece.style, setting.body
    last = piece.words[-1]  # a bold lead-in does not make its paragraph a heading
    is_bold = style.bold and last.bold and not body.bold
    is_coloured = style.size > body.size and style.colour != body.colour
    return is_bold or is_coloured or style.size >= LARGE * body.size or (piece.text.isupper() and len(piece.text) > 5)


def _marker(text: str) -> re.Match[str] | None:
    return BULLET.match(text) or NUMBER.match(text)


def _hangs(piece: Piece) -> bool:
    """Whether the second row starts to the right of the first, and the text is not centred."""
    if len(piece.rows) < 2 or len(piece.rows[0].words) < 2:
        return False
    first, second = piece.rows[:2]
    return second.is_indented_from(first.box.x0) and second.box.x0 < first.words[1].box.x0 + first.height


def is_one_unit(block: Block, piece: Piece) -> bool:
    """False if the author seems to have typed several things into one element."""
    if block.role in ("Code", "Formula"):
        return True
    if not any(map(str.isalnum, piece.text)) or LEADER.search(piece.text):
        return False
    if any(_has_tab(row, may_have_marker=row is piece.rows[0]) for row in piece.rows):
        return False
    steps = [_baseline(below) - _baseline(above) for above, below in pairwise(piece.rows)]
    if steps and max(steps) > min(BLANK_LINE_STEP * min(steps), 2.2 * piece.rows[0].height):
        return False
    return not any(_is_break(above, below, piece) for above, below in pairwise(piece.rows))


def _baseline(row: Line) -> float:
    return max(row.words, key=lambda word: len(word.text)).baseline


def _has_tab(row: Line, may_have_marker: bool) -> bool:
    words = row.words[1:] if may_have_marker and _marker(row.text) else row.words
    widest = max((abs(b.box.x0 - a.box.x1) for a, b in pairwise(words) if a.box.x0 < b.box.x0), default=0)
    return widest > MAX_WORD_GAP * row.height


def _is_break(above: Line, below: Line, piece: Piece) -> bool:
    """Whether a new paragraph or item starts at `below`. The lines of an address are one unit."""
    if BULLET.match(below.text) and not below.text.startswith(("-", "–", "—", "o", "§")):
        return True
    ends_early = above.box.width + below.words[0].box.width < MIN_ROW_FILL * piece.box.width
    if SENTENCE_END.search(above.text) and (ends_early or (_marker(below.text) and _marker(piece.text))):
        return True
    if not ends_early and len(piece.rows) > 2:
        return False
    is_restyled = style_of(above.words)[:2] != style_of(below.words)[:2] and above.words[-1].bold == above.words[0].bold
    return is_restyled or (ends_early and bool(_marker(below.text)))


def may_be_one_unit(first: Block, above: Piece, second: Block, below: Piece) -> bool:
    """Whether two elements look like one, as where the author ended each line with a new paragraph."""
    if above.page != below.page:
        return False
    last, height = above.rows[-1], above.rows[-1].height
    if last.box.shares_line_with(below.rows[0].box):
        return last.box.gap(below.rows[0].box) < height or bool(NUMBER.fullmatch(above.text + " "))
    if second.role in {"LI", *NOTE_ROLES} and first.role not in NOTE_ROLES:
        return False
    if _marker(below.text) or above.style != below.style or above.box.clipped(below.box).width <= 0:
        return False
    gap = (below.box.y0 - last.box.y1) / height
    if not -1 < gap < 1:
        return False
    is_open = not SENTENCE_END.search(last.text)
    if is_open and below.text[0].islower():
        return True
    if first.role in HEADING_ROLES or second.role in HEADING_ROLES:
        return first.role == second.role and gap < TIGHT_LINE_GAP
    return gap < MAX_LEADING and (is_open or len(above.rows) == len(below.rows) == 1)
