"""Paragraphs that the page model merged or cut, and what kind each is.

Authors press Enter in the middle of a sentence, break a line where they mean a new paragraph, and set whole articles in
a heading's style. So each change also has to fit what is printed.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise

from edgelayout.regions.markers import split_marker
from edgelayout.regions.prose import ends_sentence, is_sentence
from edgelayout.regions.tags.parts import Part
from edgelayout.regions.tags.tree import UNTAGGED, Role, TaggedPage, follows
from edgelayout.results import HEADINGS, RUNNING_LABELS, Box, Label
from edgelayout.results.styles import BOLD, CODE, ITALIC

TEXTS = frozenset({Label.TEXT, Label.LIST_ITEM, Label.FOOTNOTE, Label.CAPTION, *HEADINGS})
_PLAIN = Label.TEXT, Label.LIST_ITEM
LABELS: dict[int, Label] = {
    Role.HEADING: Label.SECTION_HEADER,
    Role.ITEM: Label.LIST_ITEM,
    Role.NOTE: Label.FOOTNOTE,
    Role.CAPTION: Label.CAPTION,
}
# In narrower text, a line can fill the width just by being the longest of some names.
LEAST_MEASURE_EM = 20
# A line was ended on purpose if the next word would have fitted on it with this much to spare.
LEAST_ROOM_EM = 1.5
# The lines of one paragraph are no further apart than this, even in double spacing.
MAX_LINE_GAP_EM = 1.6
# A marker is one or two words, such as "(a)" or "Article 12".
MAX_MARKER_CHARACTERS = 10
# So many short lines are an address or a signature, which stays one block. More are a list of names.
MAX_ADDRESS_LINES = 5
MAX_HEADING_CHARACTERS = 150
# What the page model takes for text with this score is a date or a signature that was set in a heading's style.
SURE_SCORE = 0.85


def _is_full(page: TaggedPage, above: Sequence[int], below: Sequence[int], measure: float, em: float) -> bool:
    """Whether the line `above` was broken for lack of room. A marker `below` says otherwise."""
    has_room = measure - page.box(above).width > page.boxes[below[0]].width + LEAST_ROOM_EM * em
    return not (has_room or split_marker(page.text(below[:2]))[0])


def _is_unfinished(page: TaggedPage, words: Sequence[int]) -> bool:
    return not ends_sentence(text := page.text(words[-2:])) and not text.endswith((":", ";"))


def _is_break(page: TaggedPage, part: Part, above: Sequence[int], below: Sequence[int]) -> bool:
    first, second = page.block_of[above[-1]], page.block_of[below[0]]
    if first == second or UNTAGGED in (first, second):
        return False
    ended, begun = page.blocks[first], page.blocks[second]
    if part.found.label in (*HEADINGS, Label.CAPTION):  # their lines are often broken by hand
        is_level = ended.role != begun.role or ended.level == begun.level
        return part.found.label == Label.SECTION_HEADER and begun.role == Role.HEADING and not is_level
    is_restyled = Role.HEADING in (ended.role, begun.role) and (ended.size, ended.font) != (begun.size, begun.font)
    is_mid_sentence = page.texts[below[0]][0].islower() and not split_marker(page.text(below[:2]))[0]
    if is_restyled or (begun.role in (Role.ITEM, Role.NOTE) and not is_mid_sentence):
        return True
    # An item's later paragraphs, which hang under its text, stay in it.
    is_hanging = page.boxes[below[0]].x0 > page.boxes[part.words[0]].x0 + part.found.size
    if part.found.label == Label.LIST_ITEM and is_hanging and not split_marker(page.text(below[:2]))[0]:
        return False
    is_address = part.found.text.count("\n") < MAX_ADDRESS_LINES
    measure, em = Box(*part.found.box).width, part.found.size
    is_prose = measure > LEAST_MEASURE_EM * em or page.texts[below[0]][0].islower()
    is_wrapped = is_prose and _is_full(page, above, below, measure, em)
    return not (_is_unfinished(page, above) and (is_address or is_wrapped)) or bool(
        split_marker(page.text(below[:2]))[0]
    )


def find_tabbed(page: TaggedPage, parts: Sequence[Part]) -> set[Part]:
    """The parts that share a paragraph with one beside them: columns that were typed with tabs, line by line."""
    by_block: defaultdict[int, list[tuple[list[int], Part]]] = defaultdict(list)
    for part in parts:
        if part.found.label in TEXTS and len(part.found.text) > MAX_MARKER_CHARACTERS:
            for block, words in groupby(part.words, page.block_of.__getitem__):
                by_block[block].append(([*words], part))
    by_block.pop(UNTAGGED, None)
    pairs = (pair for pieces in by_block.values() for pair in pairwise(pieces))
    return {
        part
        for (a, left), (b, right) in pairs
        if follows(page.boxes[a[-1]], page.boxes[b[0]])
        for part in (left, right)
    }


def split(page: TaggedPage, part: Part) -> Iterator[Part]:
    """Between lines. Each line of a listing is a paragraph in the tags."""
    found = part.found
    is_code = found.styles and ord(found.styles[0]) & ord(found.styles[-1]) & CODE
    if found.label not in TEXTS or found.angle or is_code or len({page.block_of[word] for word in part.words}) < 2:
        yield part
        return
    lines = page.lines(part.words)
    pieces = [list(lines[0])]
    for above, below in pairwise(lines):
        if _is_break(page, part, above, below):
            pieces.append([])
        pieces[-1] += below
    if len(pieces) == 1:
        yield part
        return
    for at, words in enumerate(pieces):
        is_plain = at and found.label in (Label.LIST_ITEM, *HEADINGS) and not split_marker(page.text(words[:2]))[0]
        piece = part.with_words(page, words, Label.TEXT if is_plain else found.label)
        # The lines of an address are no headings for being short.
        if found.label == Label.TEXT and (piece.found.size, piece.found.font) == (found.size, found.font):
            piece.found = piece.found._replace(score=1.0)
        yield piece


def _goes_on(page: TaggedPage, first: Part, second: Part) -> bool:
    """Of two parts of one block: whether they are one paragraph in print too."""
    if abs(first.found.size - second.found.size) > 1 or (first.found.label in HEADINGS) != (
        second.found.label in HEADINGS
    ):
        return False
    if page.blocks[first.block].role == Role.HEADING:
        return True
    if second.found.label == Label.LIST_ITEM and second.found.box[0] < first.found.box[0] + first.found.size:
        return False
    (*before, above), below = page.lines(first.words), page.lines(second.words)[0]
    measure, em = max(Box(*part.found.box).width for part in (first, second)), first.found.size
    # One line alone says little about the width of its column.
    is_measured = bool(before) or (measure > LEAST_MEASURE_EM * em and _is_unfinished(page, above))
    return is_measured and _is_full(page, above, below, measure, em)


def merge(page: TaggedPage, parts: Sequence[Part], tabbed: Container[Part]) -> list[Part]:
    """Parts of one paragraph become one region where they touch, and otherwise continue each other."""
    merged: list[Part] = []
    latest: dict[int, Part] = {}  # by block
    for part in parts:
        is_text = part.block != UNTAGGED and part.found.label in TEXTS and part.words and not part.found.angle
        if not is_text or part in tabbed or page.blocks[part.block].role in (Role.FIGURE, Role.CONTENTS_ENTRY):
            merged.append(part)
            continue
        if (last := latest.get(part.block)) and last is merged[-1] and (label := _label_of_both(page, last, part)):
            merged.pop()
            part = last.with_words(page, [*last.words, *part.words], label)
            part.continues = last.continues
        elif last and _goes_on(page, last, part):
            part.continues = last
        merged.append(part)
        latest[part.block] = part
    return merged


def _label_of_both(page: TaggedPage, first: Part, second: Part) -> Label | str | None:
    """None unless they touch: a marker and its text, or lines under each other."""
    end, start = page.boxes[first.words[-1]], page.boxes[second.words[0]]
    if follows(end, start):
        return second.found.label if len(page.text(first.words)) <= MAX_MARKER_CHARACTERS else None
    is_under = -start.height / 2 < start.y0 - end.y1 < MAX_LINE_GAP_EM * second.found.size and start.x0 < end.x1
    return first.found.label if is_under and _goes_on(page, first, second) else None


def _reads_as_heading(page: TaggedPage, part: Part, body_size: float) -> bool:
    text = page.text(part.words)
    is_set_apart = part.found.size > body_size or page.found.words.style[part.words[-1]] & (BOLD | ITALIC)
    is_statement = text.endswith((".", ";", ",")) or (is_sentence(text.replace(":", ".")) and not text.endswith("?"))
    return len(text) <= MAX_HEADING_CHARACTERS and bool(is_set_apart or text.isupper()) and not is_statement


def relabel(page: TaggedPage, part: Part, body_size: float) -> None:
    """A score of 1 settles it for the structure network. Plain paragraphs are no evidence, so it judges those."""
    found = part.found
    if part.block == UNTAGGED or found.label not in TEXTS | RUNNING_LABELS or part.continues:
        return
    label = LABELS.get(page.blocks[part.block].role)
    if label == Label.SECTION_HEADER:
        # A title has a heading's tag.
        is_open = found.label == Label.PAGE_HEADER or (found.label in _PLAIN and not SURE_SCORE < found.score < 1)
        is_believed = is_open and _reads_as_heading(page, part, body_size)
    elif label == Label.LIST_ITEM:
        # Numbered headings and paragraphs are tagged as items too, and so is the rest of an item from the page before.
        marker = split_marker(page.text(part.words[:2]))[0]
        is_believed = bool(marker) and found.label in ((Label.LIST_ITEM,) if marker[0].isdigit() else _PLAIN)
    else:
        is_believed = found.label not in HEADINGS
    if label and is_believed:
        part.found = found._replace(label=label, score=1.0)
