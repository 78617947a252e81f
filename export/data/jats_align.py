"""Decide which block of the XML each line of the PDF prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from export.data.jats_blocks import Block
from export.data.lines import TIGHT_LINE_GAP, Line, letters

HEADINGS = ("title", "section-header")
MAX_HEADING_LINES = 7
# Letters. Shorter runs match by chance: one long word can be anywhere in an article.
MIN_RUN = 16
# Letters of the next block that confirm a heading's place.
OPENING = 8
# Share of a line's letters that must be in a block's runs, or among its words if the line adjoins the block.
MIN_RUN_SHARE = 0.5
MIN_WORD_SHARE = 0.6
# Letters. A run may spill over its block's end by a letter or two by chance.
MIN_SHARED_LETTERS = 4
# Fractions and limits break a displayed formula into at most about this many lines.
MAX_FORMULA_LINES = 25

Owners = dict[Line, Block]


def align(blocks: Sequence[Block], lines: Sequence[Line]) -> Owners:
    """The block of each line that has one. A run-in heading is added to the text of its paragraph."""
    owners = _find_headings(blocks, lines)
    placed = set(owners.values())
    for heading, block in pairwise(blocks):
        if heading.label == "section-header" and heading not in placed and block.label == "text":
            block.text = f"{heading.text} {block.text}"
    prose = [block for block in blocks if block.label not in (*HEADINGS, "formula")]
    shares = _match_runs(prose, [line for line in lines if line not in owners])
    for line, share in shares.items():
        if share.total() >= MIN_RUN_SHARE * len(line.letters):
            owners[line] = share.most_common(1)[0][0]
    _find_formulas(blocks, lines, owners)
    _claim_neighbours(lines, owners)
    _claim_hanging_lines(lines, owners)
    return _join_run_on_blocks(prose, shares, owners)


def word_share(line: Line, block_letters: str) -> float:
    """The share of the line's letters that are in words, or numbers, that the block has too."""
    tokens = [letters(token) for token in re.findall(r"\d+|[^\W\d]+", line.text)]
    return sum(len(token) for token in tokens if token in block_letters) / max(len(line.letters), 1)


def _find_headings(blocks: Sequence[Block], lines: Sequence[Line]) -> Owners:
    """Only whole lines count: a heading that shares its line is part of the paragraph."""
    spans = defaultdict(list)
    for start in range(len(lines)):
        for end in range(start + 1, min(start + MAX_HEADING_LINES, len(lines)) + 1):
            if end - start > 1 and not lines[end - 1].is_near(lines[end - 2].box):
                break
            if lines[start].letters and lines[end - 1].letters:
                spans[_unnumbered("".join(line.letters for line in lines[start:end]))].append(range(start, end))
    owners: Owners = {}
    for needs_opening in (True, False):
        for block, following in pairwise(blocks):
            if block.label not in HEADINGS or block in owners.values():
                continue
            free = [span for span in spans[_unnumbered(block.letters)] if not any(lines[i] in owners for i in span)]
            if block.label == "title":
                # The title is also in the "cite this article" note, but smaller.
                free = sorted(free, key=lambda span: -lines[span.start].height)[:1]
            elif needs_opening:
                free = [span for span in free if _opens(following, lines[span.stop : span.stop + 2])]
            elif len({span.stop for span in free}) > 1 or any(lines[span.start].text[0].islower() for span in free):
                free = []
            owners.update((lines[i], block) for span in free[:1] for i in span)
    return owners


def _unnumbered(text: str) -> str:
    return text.lstrip("0123456789")


def _opens(block: Block, lines: Sequence[Line]) -> bool:
    return _unnumbered("".join(line.letters for line in lines)).startswith(_unnumbered(block.letters)[:OPENING])


def _match_runs(blocks: Sequence[Block], lines: Sequence[Line]) -> dict[Line, Counter[Block]]:
    """How many letters of each line come from each block.

    The longest common runs are claimed first, on both sides, so a repeated phrase goes to where its context is.
    """
    printed = "".join(line.letters for line in lines)
    line_at = [line for line in lines for _ in line.letters]
    starts = defaultdict(list)
    for at in range(len(printed) - MIN_RUN + 1):
        starts[printed[at : at + MIN_RUN]].append(at)
    runs = [(*run, block) for block in blocks for run in _common_runs(block.letters, printed, starts)]
    used_printed: set[int] = set()
    used_source: dict[Block, set[int]] = defaultdict(set)
    shares: dict[Line, Counter[Block]] = defaultdict(Counter)
    for length, source, at, block in sorted(runs, key=lambda run: -run[0]):
        free = [i for i in range(length) if at + i not in used_printed and source + i not in used_source[block]]
        if len(free) >= MIN_RUN:
            for i in free:
                used_printed.add(at + i)
                used_source[block].add(source + i)
                shares[line_at[at + i]][block] += 1
    return shares


def _common_runs(source: str, printed: str, starts: dict[str, list[int]]) -> Iterator[tuple[int, int, int]]:
    """Each maximal run that the two have in common, as its length and its start in each."""
    for start in range(len(source) - MIN_RUN + 1):
        for at in starts.get(source[start : start + MIN_RUN], ()):
            if start and at and source[start - 1] == printed[at - 1]:
                continue
            length, limit = MIN_RUN, min(len(source) - start, len(printed) - at)
            while length < limit and source[start + length] == printed[at + length]:
                length += 1
            yield length, start, at


def _find_formulas(blocks: Sequence[Block], lines: Sequence[Line], owners: Owners) -> None:
    """MathML says little about the order of glyphs, so a formula is whatever lies between its neighbours."""
    places = defaultdict(list)
    for at, line in enumerate(lines):
        places[owners.get(line)].append(at)
    for before, formula, after in zip(blocks, blocks[1:], blocks[2:], strict=False):
        if formula.label != "formula" or not places[before] or not places[after]:
            continue
        between = lines[places[before][-1] + 1 : places[after][0]]
        if len(between) <= MAX_FORMULA_LINES and not any(line in owners for line in between):
            # What starts at the margin is the paragraph's own short last line.
            margin = lines[places[before][-1]].box.x0
            indented = [line.box for line in between if line.is_indented_from(margin)]
            owners.update((line, formula) for line in between if any(map(line.box.shares_line_with, indented)))


def _claim_neighbours(lines: Sequence[Line], owners: Owners) -> None:
    """Give a line with no long run, such as a paragraph's last word, to the adjoining block that has its words."""
    block_letters = {block: block.letters for block in set(owners.values())}
    for order in (range(len(lines)), reversed(range(len(lines)))):
        for at in order:
            line = lines[at]
            if line in owners:
                continue
            shares = {
                owners[other]: word_share(line, block_letters[owners[other]]) if line.letters else 1
                for other in lines[max(at - 1, 0) : at + 2]
                if other in owners
                and owners[other].label not in (*HEADINGS, "formula")
                and other.page == line.page
                and line.is_near(other.box)
            }
            if shares and max(shares.values()) >= MIN_WORD_SHARE:
                owners[line] = max(shares, key=shares.__getitem__)


def _claim_hanging_lines(lines: Sequence[Line], owners: Owners) -> None:
    """A reference often ends with links that the XML lacks; its hanging indent shows that they belong to it."""
    first: dict[Block, Line] = {}
    for previous, line in pairwise(lines):
        block = owners.get(previous)
        if block is None or block.label != "list-item":
            continue
        start = first.setdefault(block, previous)
        hangs = line.is_indented_from(start.box.x0) and line.is_near(previous.box, TIGHT_LINE_GAP)
        if line not in owners and line.page == start.page and hangs:
            owners[line] = block


def _join_run_on_blocks(blocks: Sequence[Block], shares: dict[Line, Counter[Block]], owners: Owners) -> Owners:
    """Blocks that share a line, like the parts of a structured abstract, are one paragraph on the page."""
    sharing = {
        pair
        for share in shares.values()
        for pair in pairwise(sorted((b for b in share if share[b] >= MIN_SHARED_LETTERS), key=blocks.index))
    }
    head: dict[Block, Block] = {}
    for block, following in pairwise(blocks):
        if (block, following) in sharing and block.label in ("text", None) and following.label != "table":
            head[following] = head.get(block, block)
            head[following].text += f" {following.text}"
    return {line: head.get(block, block) for line, block in owners.items()}
