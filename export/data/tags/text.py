"""Labels for blocks of text. A tag is one witness; the look of the text says how far it can be trusted."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from export.data.boxes import Box
from export.data.content import PageContent
from export.data.lines import Line
from export.data.regions import Region
from export.data.running_lines import split_running_lines
from export.data.tags.blocks import Block, Piece, Style
from export.data.tags.tree import HEADING_ROLES, NOTE_ROLES

# Symbol fonts put their bullets in the private use area.
BULLET = re.compile(r"[•◦▪▫■□●○◆◇♦‣⁃∙·・➢➤►▶✓✔❖\ue000-\uf8ff]|[-–—*o§]\s")
NUMBER = re.compile(r"([\[(（]?(\d{1,3}(\.\d+)*|[a-zA-Zа-я]|[ivxIVX]+)[\]).）．]|\d{1,2}(\.\d+)+|\d{1,2})\s|[①-⑳※]")
CAPTION = re.compile(
    r"(fig(ure|ura)?|table(au)?|tab[el]la|exhibit|chart|abbildung|рис\w*|таблица|図|表|图)\.?\s*[A-Z]{0,3}[-.]?\d[\d.-]*",
    re.I,
)
SENTENCE_END = re.compile(r"[.!?;:。！？：][\"'”’)）]?\d{0,2}$")
# Characters.
MAX_HEADING_LENGTH = 120
MAX_CAPTION_LENGTH = 300
MIN_PROSE_LENGTH = 20  # longer than a page number
# Ratios to the size of the body.
HUGE, LARGE, SMALL = 1.5, 1.1, 0.95
# Shares of the page's height: where tagged text may be a running line, and where it may be a footnote.
RUNNING_BAND, NOTE_BAND = 0.1, 0.3
# Line heights between a caption and what it describes.
MAX_CAPTION_GAP = 2.0


@dataclass(frozen=True)
class Setting:
    """What a piece's label depends on, apart from the piece."""

    body: Style
    page: Box
    floats: Sequence[Box]  # the page's tables and figures
    markers: Sequence[Box]  # the page's graphics that are small enough to be bullets
    repeated: Sequence[Region]  # text that stands at this place on many pages
    largest_size: float
    lowest_body_text: float  # the top of the page's last piece that is not in small type


def page_settings(
    pieces: Sequence[Piece], contents: Sequence[PageContent], body: Style, floats: Mapping[int, list[Box]]
) -> list[Setting]:
    repeated, _ = split_running_lines(contents, [row for piece in pieces for row in piece.rows])
    prose = [piece for piece in pieces if piece.style.size >= SMALL * body.size and len(piece.text) > MIN_PROSE_LENGTH]
    return [
        Setting(
            body,
            content.box,
            floats=floats.get(page, []),
            markers=[item.box for item in content.graphics if max(item.box.width, item.box.height) < HUGE * body.size],
            repeated=[region for region in repeated if region.page == page],
            largest_size=max((piece.style.size for piece in pieces if piece.page == page), default=0),
            lowest_body_text=max((piece.box.y0 for piece in prose if piece.page == page), default=0),
        )
        for page, content in enumerate(contents)
    ]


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
    if _is_numbered_caption(whole) and _is_by_float(piece, setting):
        return ["caption"]
    if block.role in HEADING_ROLES:
        labels = _heading_labels(block, whole, setting)
    elif block.role == "LI":
        labels = _item_labels(whole, setting)
    else:
        labels = _paragraph_labels(whole, setting)
    labels += _labels_by_place(block, whole, piece, setting)
    if (
        "title" in labels
        and whole.page == 0
        and piece.style.size >= max(setting.largest_size, HUGE * setting.body.size)
    ):
        labels.insert(0, "title")
    for line in setting.repeated:
        if line.label and line.label in labels and line.box.holds_centre_of(piece.box):
            labels = [line.label] if piece.style.size <= setting.body.size else [line.label, *labels]
    return list(dict.fromkeys(labels))


def _heading_labels(block: Block, whole: Piece, setting: Setting) -> list[str]:
    item = ["list-item"] if has_marker(whole.text) else []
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
    elif _hangs(whole) or _has_drawn_bullet(whole.rows[0], setting):
        labels.append("list-item")
    if _is_short(whole):
        if _stands_out(whole, setting):
            labels.insert(len(labels) if whole.text.endswith((".", "。")) else 0, "section-header")
        elif len(whole.rows) == 1 and not whole.text.endswith((".", ",", ";", "。")):
            labels.append("section-header")
        if "=" in whole.text:
            labels.append("formula")
    return labels


def _labels_by_place(block: Block, whole: Piece, piece: Piece, setting: Setting) -> list[str]:
    labels, height, box = [], setting.page.height, piece.box
    is_plain = block.role not in {"LI", *HEADING_ROLES}
    is_by_float = _is_by_float(piece, setting)
    if CAPTION.match(whole.text) or (is_plain and is_by_float and _may_be_caption(whole, setting)):
        labels.append("caption")
    may_lead = is_plain or block.role in ("H", "H1") or whole.style.size > HUGE * setting.body.size
    if whole.page == 0 and may_lead and _is_short(whole) and _stands_out(whole, setting):
        labels.append("title")
    if (
        block.role not in HEADING_ROLES
        and not BULLET.match(whole.text)
        and whole.style.size < SMALL * setting.body.size
    ):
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


def _is_by_float(piece: Piece, setting: Setting) -> bool:
    reach = MAX_CAPTION_GAP * piece.rows[0].height
    return any(piece.box.gap(other) <= reach and piece.box.clipped(other).width > 0 for other in setting.floats)


def _is_numbered_caption(whole: Piece) -> bool:
    """Not a sentence such as "Table 2 shows the depths"."""
    label = CAPTION.match(whole.text)
    return bool(label and _is_short(whole) and not whole.text[label.end() :].lstrip()[:1].islower())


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


def has_marker(text: str) -> bool:
    return bool(BULLET.match(text) or NUMBER.match(text))


def _has_drawn_bullet(row: Line, setting: Setting) -> bool:
    return any(box.x1 <= row.box.x0 and row.box.shares_line_with(box) and row.is_near(box) for box in setting.markers)


def _hangs(piece: Piece) -> bool:
    """Whether the second row starts to the right of the first, and the text is not centred."""
    if len(piece.rows) < 2 or len(piece.rows[0].words) < 2:
        return False
    first, second = piece.rows[:2]
    return second.is_indented_from(first.box.x0) and second.box.x0 < first.words[1].box.x0 + first.height
