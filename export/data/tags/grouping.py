"""Whether an element is what a reader sees as one block. Authors type several into one, and one as several."""

import re
from itertools import pairwise

from export.data.lines import MAX_WORD_GAP, Line
from export.data.tags.blocks import Block, Piece, style_of
from export.data.tags.text import BULLET, LARGE, NUMBER, SENTENCE_END, has_marker
from export.data.tags.tree import HEADING_ROLES, NOTE_ROLES

LEADER = re.compile(r"(\. ?){6}|…{3}|_{5}")
# Rows of one paragraph are evenly spaced: a step of this many times the least one passes over a blank line.
BLANK_LINE_STEP = 1.45
# A row that fills less of the measure than this was ended by its author.
MIN_ROW_FILL = 0.7
# Ems between baselines. Paragraphs this close look like the lines of one; so do open lines, as of an address, at
# the second step, and a sentence that goes on in lower case at the third, which is also that of double spacing.
TIGHT_STEP, OPEN_STEP, DOUBLE_STEP = 1.45, 1.8, 2.6


def is_one_unit(block: Block, piece: Piece) -> bool:
    """False if the author seems to have typed several things into one element."""
    if block.role in ("Code", "Formula"):
        return True
    if not any(map(str.isalnum, piece.text)) or LEADER.search(piece.text):
        return False
    if any(_has_tab(row, may_have_marker=row is piece.rows[0]) for row in piece.rows):
        return False
    steps = [_baseline(below) - _baseline(above) for above, below in pairwise(piece.rows)]
    if steps and max(steps) > min(BLANK_LINE_STEP * min(steps), DOUBLE_STEP * piece.style.size):
        return False
    return not any(_is_break(above, below, piece) for above, below in pairwise(piece.rows))


def _baseline(row: Line) -> float:
    return max(row.words, key=lambda word: len(word.text)).baseline


def _has_tab(row: Line, may_have_marker: bool) -> bool:
    words = row.words[1:] if may_have_marker and has_marker(row.text) else row.words
    widest = max((abs(b.box.x0 - a.box.x1) for a, b in pairwise(words) if a.box.x0 < b.box.x0), default=0)
    return widest > MAX_WORD_GAP * row.height


def _is_break(above: Line, below: Line, piece: Piece) -> bool:
    """Whether a new paragraph or item starts at `below`. The lines of an address are one unit."""
    if BULLET.match(below.text) and not below.text.startswith(("-", "–", "—", "o", "§")):
        return True
    ends_early = above.box.width + below.words[0].box.width < MIN_ROW_FILL * piece.box.width
    if SENTENCE_END.search(above.text) and (ends_early or (has_marker(below.text) and has_marker(piece.text))):
        return True
    if not ends_early and len(piece.rows) > 2:
        return False
    is_restyled = style_of(above.words)[:2] != style_of(below.words)[:2] and above.words[-1].bold == above.words[0].bold
    return is_restyled or (ends_early and has_marker(below.text))


def may_be_one_unit(first: Block, above: Piece, second: Block, below: Piece) -> bool:
    """Whether two elements look like one, as where the author ended each line with a new paragraph."""
    if above.page != below.page:
        return False
    last, height = above.rows[-1], above.rows[-1].height
    if last.box.shares_line_with(below.rows[0].box):
        return last.box.gap(below.rows[0].box) < height or bool(NUMBER.fullmatch(above.text + " "))
    if second.role in {"LI", *NOTE_ROLES} and first.role not in NOTE_ROLES:
        return False
    sizes = sorted((above.style.size, below.style.size))
    is_alike = above.style.bold == below.style.bold and sizes[1] <= LARGE * sizes[0]
    step = (_baseline(below.rows[0]) - _baseline(last)) / max(sizes[1], 1)
    if has_marker(below.text) or not is_alike or above.box.clipped(below.box).width <= 0 or not 0 < step < DOUBLE_STEP:
        return False
    is_open, are_lines = not SENTENCE_END.search(last.text), len(above.rows) == len(below.rows) == 1
    if is_open and below.text[0].islower():
        return True
    if first.role in HEADING_ROLES or second.role in HEADING_ROLES:
        return first.role == second.role and step < OPEN_STEP
    return step < OPEN_STEP if is_open and are_lines else step < TIGHT_STEP and (is_open or are_lines)
