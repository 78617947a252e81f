"""A tagged file's pages, with their regions in reading order."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium

from export.data.boxes import Box
from export.data.collect import pdfs_in
from export.data.content import PageContent, Word, read_content
from export.data.lines import Line
from export.data.pageset import LabelledPage, LabelledRegion
from export.data.regions import Region, labelled_pages
from export.data.tags.blocks import Block, Piece, Style, blocks_of, pieces_of, style_of
from export.data.tags.figures import diagram_bounds, figure_regions, may_be_in_diagram
from export.data.tags.grouping import is_one_unit, may_be_one_unit
from export.data.tags.running import running_regions
from export.data.tags.tables import contents_regions, table_regions
from export.data.tags.text import labels_of, page_settings
from export.data.tags.tree import Element, read_tree

# A long document repeats itself, and would outweigh the short ones.
MOST_PAGES = 30
# Characters. A shorter paragraph is a fragment of a formula, a form or a diagram.
MIN_TEXT_LENGTH = 4
# Points. Numbers that are set flush right start up to this far apart at one level.
MAX_MARKER_SHIFT = 10.0


def convert(folder: Path, most_pages: int = MOST_PAGES) -> Iterator[LabelledPage]:
    for pdf in pdfs_in(folder):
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
        page.pop("category")
        page.update({"id": f"{name}#{page['page']}", "document": name})
        page["regions"], page["ordered"] = _in_reading_order(page["regions"])
        _drop_false_levels(page["regions"])
    return pages


def _regions(tree: Element, contents: Sequence[PageContent]) -> list[Region]:
    tagged = set(tree.words())
    if not tagged:
        return []
    blocks = blocks_of(tree)
    prose = [word for block in blocks if block.role in ("P", "LI") for word in block.words]
    body = style_of(prose or [word for content in contents for word in content.words])
    diagrams = diagram_bounds((block.element for block in blocks if block.role == "Figure"), contents)
    found: dict[Block, list[Region]] = {}
    floats, tables = defaultdict(list), defaultdict(list)
    for block in blocks:
        if block.role == "TOC":
            found[block] = list(contents_regions(block.element))
        elif block.role == "Table":
            found[block] = list(table_regions(block.element, contents, tagged))
        elif block.role == "Figure":
            found[block] = list(figure_regions(block.element, contents, diagrams))
        for region in found.get(block, []):
            floats[region.page].append(region.box)
            if block.role == "Table":
                tables[region.page].append(region.box)
    found |= _text_regions(blocks, contents, body, floats, diagrams)
    regions = [
        Region(region.label, region.page, region.box, {**region.extra, "block": number})
        for number, block in enumerate(blocks)
        for region in found.get(block, [])
    ]
    for page, content in enumerate(contents):
        if any(word in tagged for word in content.words):
            on_page = [region for region in regions if region.page == page]
            untagged = _outside(tables[page], (word for word in content.words if word not in tagged))
            text = [region.box for region in on_page if "text" in region.extra]
            running = list(running_regions(page, content, untagged, text + tables[page], tables[page], body.size))
            _drop_cut_regions(on_page + running, untagged)
            regions += running
    return regions


def _outside(boxes: Sequence[Box], words: Iterable[Word]) -> list[Word]:
    return [word for word in words if not any(box.holds_centre_of(word.box) for box in boxes)]


def _text_regions(
    blocks: Sequence[Block],
    contents: Sequence[PageContent],
    body: Style,
    floats: Mapping[int, list[Box]],
    diagrams: Mapping[int, Box],
) -> dict[Block, list[Region]]:
    pieces = [(block, piece) for block in blocks for piece in pieces_of(block.words)]
    doubtful = {
        piece
        for block, piece in pieces
        if not (all(word.upright for word in piece.words) and is_one_unit(block, piece))
        or (
            block.role == "P"
            and may_be_in_diagram(piece.text, piece.box, contents[piece.page], diagrams.get(piece.page))
        )
    }
    for above, below in pairwise(pieces):
        if may_be_one_unit(*above, *below):
            doubtful |= {above[1], below[1]}
    settings = page_settings([piece for _, piece in pieces], contents, body, floats)
    rows: dict[Block, list[Line]] = defaultdict(list)
    regions = defaultdict(list)
    for block, piece in pieces:
        rows[block] += piece.rows
    for block, piece in pieces:
        whole = piece if len(rows[block]) == len(piece.rows) else Piece(rows[block])
        label, *alternatives = labels_of(block, whole, piece, settings[piece.page])
        if label == "text" and len(whole.text) < MIN_TEXT_LENGTH:
            doubtful.add(piece)
        known = {"text": piece.text, "alternatives": alternatives, "level": _level(block, label)}
        extra = {key: value for key, value in known.items() if value}
        regions[block].append(Region(None if piece in doubtful else label, piece.page, piece.box, extra))
    return regions


def _level(block: Block, label: str) -> int | None:
    if label == "section-header" and block.role[0] == "H" and block.role[1:].isdigit():
        return int(block.role[1:])
    return block.level if label == "list-item" else None


def _drop_cut_regions(regions: Sequence[Region], untagged: Sequence[Word]) -> None:
    """Untagged text that touches tagged text may be part of it, like a marker or a repeated header row."""
    loose = [word.box for word in _outside([region.box for region in regions], untagged) if word.upright]
    for region in regions:
        if any(region.box.gap(box) < box.height for box in loose):
            region.label = None


def _drop_false_levels(regions: Sequence[LabelledRegion]) -> None:
    """Authors often nest a list by indenting it, which its tags do not show."""
    items = [region for region in regions if region["label"] == "list-item" and "level" in region]
    for above, below in pairwise(items):
        shift = below["bbox"][0] - above["bbox"][0]
        indent = (shift > MAX_MARKER_SHIFT) - (shift < -MAX_MARKER_SHIFT)
        is_one_column = Box(*above["bbox"]).clipped(Box(*below["bbox"])).width > 0
        if is_one_column and indent and indent * (below["level"] - above["level"]) <= 0:
            for item in items:
                del item["level"]
            return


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
