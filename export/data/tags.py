"""Regions from the tags that authors gave their PDFs. IN is a folder, searched with its subfolders.

Files that are untagged, encrypted or broken are passed over. Only the first 30 pages of a file are read, or as many
as `--most-pages N` says.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium

from export.data.boxes import Box
from export.data.command import run
from export.data.content import PageContent, Word, read_content
from export.data.pageset import LabelledPage, LabelledRegion
from export.data.regions import Region, labelled_pages
from export.data.tag_blocks import WHOLE_ROLES, Block, Piece, blocks_of, pieces_of, style_of
from export.data.tag_figures import figure_regions, may_be_in_diagram
from export.data.tag_running import running_regions
from export.data.tag_tables import contents_regions, table_regions
from export.data.tag_text import SMALL, Setting, is_one_unit, labels_of, may_be_one_unit
from export.data.tag_tree import Element, read_tree

# A long document repeats itself, and would outweigh the short ones.
MOST_PAGES = 30


def convert(folder: Path, most_pages: int = MOST_PAGES) -> Iterator[LabelledPage]:
    for pdf in sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".pdf"):
        try:
            yield from read_document(pdf, pdf.relative_to(folder).as_posix(), most_pages)
        except (pikepdf.PdfError, pikepdf.PasswordError, pdfium.PdfiumError, OSError, ValueError, TypeError) as error:
            print(f"passed over {pdf}: {error}", file=sys.stderr)


def read_document(pdf: Path, name: str, most_pages: int = MOST_PAGES) -> list[LabelledPage]:
    with pikepdf.open(pdf, inherit_page_attributes=False) as document:
        root = document.Root.get("/StructTreeRoot")
        if not isinstance(root, pikepdf.Dictionary) or not root.get("/K"):
            return []
        contents = read_content(pdf, most_pages=most_pages)
        tree = read_tree(document, contents)
    pages = list(labelled_pages(pdf.resolve(), contents, _regions(tree, contents)))
    for page in pages:
        del page["category"]
        page.update({"id": f"{name}#{page['page']}", "document": name})
        page["regions"], page["ordered"] = _in_reading_order(page["regions"])
    return pages


def _regions(tree: Element, contents: Sequence[PageContent]) -> list[Region]:
    tagged = set(tree.words())
    if not tagged:
        return []
    blocks = blocks_of(tree)
    found = {block: list(_whole_regions(block, contents)) for block in blocks if block.role in WHOLE_ROLES}
    floats, tables = defaultdict(list), defaultdict(list)
    for block, regions in found.items():
        for region in regions:
            floats[region.page].append(region.box)
            if block.role == "Table":
                tables[region.page].append(region.box)
    found |= _text_regions([block for block in blocks if block.words], contents, floats)
    regions = [
        Region(region.label, region.page, region.box, {**region.extra, "block": number})
        for number, block in enumerate(blocks)
        for region in found.get(block, [])
    ]
    for page, content in enumerate(contents):
        untagged = [word for word in content.words if word not in tagged]
        if len(untagged) < len(content.words):
            body = [region.box for region in regions if region.page == page and "text" in region.extra]
            regions += running_regions(page, content, untagged, body + tables[page], tables[page])
            _drop_cut_regions([region for region in regions if region.page == page], untagged)
    return regions


def _whole_regions(block: Block, contents: Sequence[PageContent]) -> Iterator[Region]:
    if block.role == "TOC":
        return contents_regions(block.element)
    return (table_regions if block.role == "Table" else figure_regions)(block.element, contents)


def _text_regions(
    blocks: Sequence[Block], contents: Sequence[PageContent], floats: dict[int, list[Box]]
) -> dict[Block, list[Region]]:
    if not blocks:
        return {}
    prose = [block for block in blocks if block.role in ("P", "LI")] or blocks
    body = style_of(word for block in prose for word in block.words)
    pieces = [(block, piece) for block in blocks for piece in pieces_of(block.words)]
    doubtful = {piece for block, piece in pieces if not _is_sound(block, piece, contents[piece.page])}
    for above, below in pairwise(pieces):
        if may_be_one_unit(*above, *below):
            doubtful |= {above[1], below[1]}
    lowest: dict[int, float] = defaultdict(float)
    rows = defaultdict(list)
    for block, piece in pieces:
        rows[block] += piece.rows
        if piece.style.size >= SMALL * body.size and len(piece.words) > 3:
            lowest[piece.page] = max(lowest[piece.page], piece.box.y0)
    regions = defaultdict(list)
    for block, piece in pieces:
        setting = Setting(body, contents[piece.page].box, floats.get(piece.page, []), lowest[piece.page])
        whole = piece if len(rows[block]) == len(piece.rows) else Piece(rows[block])
        label, *alternatives = labels_of(block, whole, piece, setting)
        known = {"text": piece.text, "alternatives": alternatives, "level": _level(block, label)}
        extra = {key: value for key, value in known.items() if value}
        regions[block].append(Region(None if piece in doubtful else label, piece.page, piece.box, extra))
    return regions


def _is_sound(block: Block, piece: Piece, content: PageContent) -> bool:
    if block.role == "P" and may_be_in_diagram(piece.text, piece.box, content):
        return False
    return all(word.upright for word in piece.words) and is_one_unit(block, piece)


def _level(block: Block, label: str) -> int | None:
    if label == "section-header" and block.role[0] == "H" and block.role[1:].isdigit():
        return int(block.role[1:])
    return block.level if label == "list-item" else None


def _drop_cut_regions(regions: Sequence[Region], untagged: Sequence[Word]) -> None:
    """Untagged text that touches tagged text may be part of it, like a marker or a repeated header row."""
    loose = [
        word.box
        for word in untagged
        if word.upright and not any(region.box.holds_centre_of(word.box) for region in regions)
    ]
    for region in regions:
        if any(region.box.gap(box) < box.height for box in loose):
            region.label = None


def _in_reading_order(regions: list[LabelledRegion]) -> tuple[list[LabelledRegion], bool]:
    """Also whether the order can be trusted. Tags have notes and floats at their anchors, and slides in any order."""
    place = {"page-header": -1, "footnote": 1, "page-footer": 2}
    regions = sorted(regions, key=lambda region: place.get(region["label"], 0))
    slots = [slot for slot, region in enumerate(regions) if region["label"] not in place]
    pairs = list(combinations([Box(*regions[slot]["bbox"]) for slot in slots], 2))
    if not any(first.shares_line_with(second) for first, second in pairs):
        body = sorted((regions[slot] for slot in slots), key=lambda region: region["bbox"][1])
        for slot, region in zip(slots, body, strict=True):
            regions[slot] = region
        return regions, True
    return regions, not any(_comes_before(second, first) for first, second in pairs)


def _comes_before(box: Box, other: Box) -> bool:
    if box.clipped(other).width > 0:
        return box.y0 < other.y0 and not box.shares_line_with(other)
    return box.x0 < other.x0 and box.y0 < other.y1 and box.shares_line_with(other)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--most-pages", type=int, default=MOST_PAGES)
    options, sys.argv[1:] = parser.parse_known_args()
    run(partial(convert, most_pages=options.most_pages), __doc__)
