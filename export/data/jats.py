"""Label the pages of journal articles by aligning the publisher's JATS XML to the words of the PDF.

IN holds pdfs/NAME.pdf and xml/NAME.xml.gz for each article.
"""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from export.data.boxes import Box
from export.data.command import run
from export.data.content import PageContent, read_content
from export.data.floats import with_pictures, with_ruling
from export.data.jats_align import HEADINGS, MIN_WORD_SHARE, Owners, align, word_share
from export.data.jats_blocks import NOTE_MARK, Block, read_blocks
from export.data.lines import MAX_ROW_GAP, Line, box_of, column_pieces, is_cut, join_words
from export.data.pageset import LabelledPage
from export.data.regions import Region, labelled_pages
from export.data.running_lines import split_running_lines

# Printed letters over the XML's. Below, part of the block was missed; above, something else was taken for it.
PROSE_COVERAGE = (0.85, 1.3)
# A table that runs over pages repeats its header.
TABLE_COVERAGE = (0.95, 1.3)
# The XML of a reference holds identifiers and authors that the page omits, and lacks the page's links.
REFERENCE_COVERAGE = (0.4, 2.0)
# Share of its column that even a ragged line fills.
MIN_LINE_FILL = 0.55
# Share of the page's height below which a note can be a footnote.
FOOT_OF_PAGE = 0.7


def articles(folder: Path) -> Iterator[tuple[Path, bytes]]:
    """Each PDF, with its XML."""
    for pdf in sorted(folder.glob("pdfs/*.pdf")):
        yield pdf, gzip.decompress((folder / "xml" / f"{pdf.stem}.xml.gz").read_bytes())


def convert(folder: Path) -> Iterator[LabelledPage]:
    for pdf, xml in articles(folder):
        contents = read_content(pdf)
        yield from labelled_pages(pdf, contents, find_regions(read_blocks(xml), contents))


def find_regions(blocks: Sequence[Block], contents: Sequence[PageContent]) -> list[Region]:
    running, lines = split_running_lines(contents, [line for page in contents for line in join_words(page.words)])
    owners = align_with_tables(blocks, lines)
    lines_of = defaultdict(list)
    for line in lines:
        lines_of[owners.get(line)].append(line)
    regions_of = {block: _block_regions(block, n, lines_of[block], lines_of[None]) for n, block in enumerate(blocks)}
    regions = running + [region for found in regions_of.values() for region in found]
    body = [region for block in blocks if not block.is_note for region in regions_of[block]]
    for block, found in regions_of.items():
        for region in found:
            if region.label and block.is_note and _is_at_foot(region, body, contents[region.page].box):
                region.label = "footnote" if NOTE_MARK.match(block.text) or block.text[0].isdigit() else None
    captions = [found[0] for block, found in regions_of.items() if block.is_figure_caption and found]
    return with_pictures(contents, with_ruling(contents, regions), captions)


def align_with_tables(blocks: Sequence[Block], lines: Sequence[Line]) -> Owners:
    owners = align(blocks, lines)
    for block in blocks:
        if block.label == "table":
            _claim_table(block, lines, owners)
    return owners


def _claim_table(table: Block, lines: Sequence[Line], owners: Owners) -> None:
    """Take the cells that were too short to match: those in or next to the table whose words it has."""
    table_letters = table.letters
    for page in {line.page for line, block in owners.items() if block is table}:
        on_page = [line for line in lines if line.page == page]
        while True:
            box = box_of(line for line in on_page if owners.get(line) is table)
            cells = [
                line
                for line in on_page
                if line not in owners
                and line.is_near(box, MAX_ROW_GAP)
                and (box.holds_centre_of(line.box) or word_share(line, table_letters) >= MIN_WORD_SHARE)
            ]
            if not cells:
                break
            owners.update(dict.fromkeys(cells, table))


def _block_regions(block: Block, number: int, lines: Sequence[Line], unowned: Sequence[Line]) -> list[Region]:
    if block.label in ("table", "formula"):
        pieces = [[line for line in lines if line.page == page] for page in sorted({line.page for line in lines})]
    else:
        pieces = column_pieces(lines)
    # Cells describe the whole table, so they are not given to one page of it.
    known = {"level": block.level, "cells": block.cells if len(pieces) == 1 else None}
    extra = {"block": number} | {key: value for key, value in known.items() if value}
    regions = []
    for piece in pieces:
        sound = block.label in (*HEADINGS, "formula") or (_is_covered(block, lines) and not is_cut(piece, unowned))
        if block.label == "text" and _has_break(piece):
            sound = False
        regions.append(Region(block.label if sound else None, piece[0].page, box_of(piece), extra))
    return regions


def _is_covered(block: Block, lines: Sequence[Line]) -> bool:
    low, high = {"table": TABLE_COVERAGE, "list-item": REFERENCE_COVERAGE}.get(block.label or "", PROSE_COVERAGE)
    return low <= sum(len(line.letters) for line in lines) / len(block.letters) <= high


def _has_break(piece: Sequence[Line]) -> bool:
    """Whether a line ends early, as where one element of the XML is printed as several paragraphs."""
    box = box_of(piece)
    return any(
        line.box.x1 < box.x0 + MIN_LINE_FILL * box.width and not line.box.shares_line_with(following.box)
        for line, following in pairwise(piece)
    )


def _is_at_foot(note: Region, body: Sequence[Region], page: Box) -> bool:
    column = [other.box for other in body if other.page == note.page and other.box.clipped(note.box).width > 0]
    return note.box.y0 > FOOT_OF_PAGE * page.height and all(box.y0 < note.box.y0 for box in column)


if __name__ == "__main__":
    run(convert, __doc__)
