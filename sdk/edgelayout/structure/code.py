"""Program text, which keeps its lines and its indentation."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from edgelayout.results import Block, BlockKind, Region, Run, Words
from edgelayout.results.styles import CODE, FIRST_LINK, STRUCK, SUPERSCRIPT
from edgelayout.structure.passage import Passage

LEAST_MONOSPACE_SHARE = 0.9
# Prose has almost none of these; code has one in every ten or twenty characters.
_CODE_SIGNS = re.compile(r"[{}\[\]<>=_\\#|]|\w\(")
_NUMBERED_LINES = re.compile(r"\d+:?(?: .*)?(?:\n\d+:?(?: .*)?)+")
LEAST_SIGN_SHARE = 0.02
MAX_INDENT, MAX_BLANK_LINES = 120, 2
USUAL_LEADING_EM = 1.2
# Code further below than this many lines, or in another size, is another listing.
MAX_STEP_LINES, MAX_SIZE_DIFFERENCE = 4.5, 0.08
# Margins differ between pages. A shift is indentation if it is this close to a whole number of characters, and no more
# than this many.
MAX_COLUMN_ERROR, MAX_CARRIED_INDENT = 0.1, 24


def _monospace_share(styles: str) -> float:
    return sum(styles.count(style) for style in set(styles[::7]) if ord(style) & CODE) / max(len(styles), 1)


def is_typewritten(page_styles: Sequence[str]) -> bool:
    """On a page set wholly in a monospaced font, that font says nothing."""
    sample = "".join([styles[::16] for styles in page_styles])
    return _monospace_share(sample) >= LEAST_MONOSPACE_SHARE


def _without_line_numbers(text: str, styles: str) -> str:
    """The styles of a listing. The numbers of its lines are often in another font, and smaller."""
    if not (text[:1].isdigit() and _NUMBERED_LINES.fullmatch(text)):
        return styles
    return "".join(styles[line.start(1) : line.end(1)] for line in re.finditer(r"(?m)^\d+:? (.+)", text))


def is_code(text: str, styles: str, typewritten: bool) -> bool:
    styles = styles and _without_line_numbers(text, styles)
    if not styles or not ord(styles[len(styles) // 2]) & CODE or _monospace_share(styles) < LEAST_MONOSPACE_SHARE:
        return False
    # A listing has no styles, so it could not show what is deleted or raised, nor a link.
    if any(ord(style) & (STRUCK | SUPERSCRIPT) for style in set(styles)):
        return False
    has_signs = len(_CODE_SIGNS.findall(text)) >= LEAST_SIGN_SHARE * len(text)
    return has_signs or ("\n" in text and not typewritten and ord(max(styles)) < FIRST_LINK)


def without_monospace(styles: str) -> str:
    return styles.translate({ord(style): ord(style) & ~CODE for style in set(styles)})


def _pitch(pairs: Sequence[tuple[str, tuple[float, ...]]]) -> float:
    """The width of a character."""
    return sorted((box[2] - box[0]) / max(len(word), 1) for word, box in pairs)[len(pairs) // 2] or 1


def _line_breaks(step: float, leading: float) -> str:
    return "\n" * min(max(round(step / leading), 1), MAX_BLANK_LINES + 1)


def with_spacing(text: str, words: Words) -> str:
    """Each word in the column and on the line that its position gives."""
    pairs = list(words.pairs())
    pitch, left, placed = _pitch(pairs), min(box[0] for _, box in pairs), iter(pairs)
    lines, tops = [], []
    for line in text.split("\n"):
        parts, end = [], None
        for _, (word, box) in zip(line.split(" "), placed, strict=False):
            spaces = round((box[0] - left) / pitch) if end is None else max(1, round((box[0] - end) / pitch))
            parts.append(" " * min(spaces, MAX_INDENT) + word)
            end = box[2]
        lines.append("".join(parts))
        tops.append(box[1])
    steps = [below - above for above, below in pairwise(tops)]
    leading = max(min(steps, default=0), 1.5 * pitch)
    breaks = (_line_breaks(step, leading) for step in steps)
    return lines[0] + "".join(gap + line for gap, line in zip(breaks, lines[1:], strict=True))


class _Piece(NamedTuple):
    """A block of code, and where it stands."""

    block: Block
    page: int
    size: float
    pitch: float
    leading: float | None  # unknown for a single line
    left: float
    first: float  # the tops of its first and last line
    last: float

    @classmethod
    def of(cls, block: Block, region: Region) -> "_Piece":
        pairs = list(region.words.pairs())
        first, last, breaks = pairs[0][1][1], pairs[-1][1][1], block.text.count("\n")
        leading = (last - first) / breaks if breaks and last > first else None
        left, size = min(box[0] for _, box in pairs), region.font_size or 10
        return cls(block, block.places[0].page, size, _pitch(pairs), leading, left, first, last)

    def is_below(self, other: "_Piece") -> bool:
        return self.page == other.page and self.first > other.last

    def continues(self, other: "_Piece") -> bool:
        is_far = self.is_below(other) and self.first - other.last > MAX_STEP_LINES * USUAL_LEADING_EM * self.size
        is_alike = abs(self.size - other.size) <= MAX_SIZE_DIFFERENCE * self.size
        return is_alike and not is_far and self.page - other.page in (0, 1)


def _listing(pieces: Sequence[_Piece]) -> Block:
    leading = min((piece.leading for piece in pieces if piece.leading), default=USUAL_LEADING_EM * pieces[0].size)
    indents, gaps, least = [0], [""], 0
    for last, piece in pairwise(pieces):
        shift = (piece.left - last.left) / piece.pitch
        is_indent = abs(shift - round(shift)) < MAX_COLUMN_ERROR and abs(shift) <= MAX_CARRIED_INDENT
        indents.append(indents[-1] + round(shift) if piece.is_below(last) or is_indent else least)
        gaps.append(_line_breaks(piece.first - last.last, leading) if piece.is_below(last) else "\n")
        least = min(least, indents[-1])
    texts = [
        textwrap.indent(piece.block.text, " " * min(indent - least, MAX_INDENT)) + gap
        for piece, indent, gap in zip(pieces, indents, [*gaps[1:], ""], strict=True)
    ]
    places, starts = tuple(piece.block.places[0] for piece in pieces), tuple(accumulate(map(len, texts[:-1])))
    return Block(BlockKind.CODE, (Run("".join(texts), code=True),), places, starts=starts)


def join_listings(passages: Iterable[Passage]) -> Iterator[Passage]:
    """The model ends a region at a blank line, a column or a page. A listing goes on across them."""
    for is_listing, group in groupby(passages, lambda passage: passage.block.kind == BlockKind.CODE):
        if not is_listing:
            yield from group
            continue
        run = list(group)
        pieces = [_Piece.of(block, region) for block, region in run if region and region.words] if len(run) > 1 else []
        if len(pieces) < len(run):
            yield from run
            continue
        starts = [at for at, (last, this) in enumerate(pairwise(pieces), 1) if not this.continues(last)]
        yield from (
            Passage(_listing(pieces[begin:end]), run[begin].region)
            for begin, end in pairwise([0, *starts, len(pieces)])
        )
