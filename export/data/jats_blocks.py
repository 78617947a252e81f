"""A JATS article as the blocks that a typesetter would make of it, in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from lxml import etree

from export.data.lines import letters
from export.data.pageset import LabelledCell

# Elements that break a paragraph, or float out of it.
DISPLAYS = {"disp-formula", "disp-quote", "list", "def-list", "boxed-text", "preformat", "code"}
FLOATS = {"fig", "fig-group", "table-wrap", "supplementary-material"}
# Elements whose text is never printed.
UNPRINTED = {"tex-math", "annotation", "alt-text", "contrib-id", "institution-id", "license_ref"}
PARAGRAPHS = {"p", "license-p", "aff", "kwd-group", "def-item", "preformat", "code", "copyright-statement"}
EMPHASES = {"bold", "italic", "underline"}
# Characters. A longer emphasised passage is a quotation or a summary.
MAX_LEAD_LENGTH = 120
BULLETS = tuple("•●▪■◦")
# Headings that are printed though the XML leaves them implied.
IMPLIED_HEADINGS = {"abstract": "Abstract", "ack": "Acknowledgments", "ref-list": "References"}
NOTE_MARK = re.compile(r"\s*[*∗†‡§¶#]")


@dataclass(eq=False)
class Block:
    label: str | None  # None where DocLayNet's annotators disagree about the class
    text: str
    level: int | None = None
    cells: list[LabelledCell] = field(default_factory=list)
    is_figure_caption: bool = False
    is_note: bool = False  # a footnote if it is printed at the foot of a page
    path: list[etree._Element] = field(default_factory=list)  # the elements that hold it, the innermost first

    @property
    def letters(self) -> str:
        return letters(self.text)


def read_blocks(xml: bytes) -> list[Block]:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    etree.strip_elements(root, *UNPRINTED, "journal-meta", "sub-article", with_tail=False)
    return [block for block in _blocks(root, 0) if block.letters or block.label == "formula"]


def _text(*elements: etree._Element | None, separator: str = "") -> str:
    texts = (separator.join(map(str, element.itertext())) for element in elements if element is not None)
    return " ".join(" ".join(texts).split())


def _blocks(element: etree._Element, depth: int) -> Iterator[Block]:
    for block in _split(element, depth):
        block.path.append(element)
        yield block


def _split(element: etree._Element, depth: int) -> Iterator[Block]:
    match element.tag:
        case "title-group":
            yield Block("title", _text(element.find("article-title"), element.find("subtitle")))
        case "title":
            yield Block("section-header", _text(element.find("../label"), element), level=max(depth, 1))
        case "contrib-group":
            yield Block("text", " ".join(map(_author, element.iter("contrib"))))
            yield from (Block("text", _text(aff), path=[aff]) for aff in element.iter("aff"))
        case "ref":
            yield Block("list-item", _text(element, separator=" "), level=1)
        case "list-item":
            blocks = list(_children(element, depth))
            if blocks:
                blocks[0].label, blocks[0].level = "list-item", len(list(element.iterancestors("list")))
                blocks[0].text = f"{_text(element.find('label'))} {blocks[0].text}"
            yield from blocks
        case "fig":
            yield Block("caption", f"{_caption(element)} {_doi(element)}", is_figure_caption=True)
        case "table-wrap":
            yield from _table(element)
        case "supplementary-material":
            yield Block("text", _caption(element))
        case "disp-formula":
            yield Block("formula", _text(element))
        case "fn" | "corresp":
            yield Block("text", _text(element), is_note=True)
        case tag if tag in PARAGRAPHS:
            yield from _paragraph(element, depth)
        case _:
            yield from _children(element, depth + (element.find("title") is not None))


def _children(element: etree._Element, depth: int) -> Iterator[Block]:
    if element.tag in IMPLIED_HEADINGS and element.find("title") is None and element.find("../title") is None:
        depth += 1
        yield Block("section-header", IMPLIED_HEADINGS[element.tag], level=depth)
    for child in element.iterchildren(etree.Element):
        yield from _blocks(child, depth)


def _paragraph(element: etree._Element, depth: int) -> Iterator[Block]:
    text = element.text or ""
    for child in element:
        if child.tag in EMPHASES and child.getprevious() is None and not text.strip() and _is_lead(child):
            yield Block("section-header", _text(child))
        elif child.tag in DISPLAYS:
            yield _prose(text)
            yield from _blocks(child, depth)
            text = ""
        elif child.tag not in FLOATS and isinstance(child.tag, str):
            text += _text(child)
        text += child.tail or ""
    yield _prose(text)
    for child in element.iterchildren(*FLOATS):
        yield from _blocks(child, depth)


def _is_lead(emphasis: etree._Element) -> bool:
    """Whether the emphasis that opens a paragraph may be a heading, which only the page can confirm."""
    is_alone = emphasis.getnext() is None and not (emphasis.tail or "").strip()
    in_list = next(emphasis.iterancestors("list-item", "disp-quote"), None) is not None
    return (is_alone or emphasis.tag == "bold") and len(_text(emphasis)) <= MAX_LEAD_LENGTH and not in_list


def _prose(text: str) -> Block:
    return Block("list-item" if text.lstrip().startswith(BULLETS) else "text", text)


def _author(contrib: etree._Element) -> str:
    names = (contrib.find(f".//{part}") for part in ("given-names", "surname", "collab", "degrees"))
    return _text(*names, *contrib.iterfind("xref"))


def _caption(element: etree._Element) -> str:
    return _text(element.find("label"), *element.iterfind("caption/*"), *element.iterfind("p"))


def _table(wrap: etree._Element) -> Iterator[Block]:
    yield Block("caption", _caption(wrap))
    for table in wrap.iter("table"):
        cells = _cells(table)
        yield Block("table", " ".join(cell["text"] for cell in cells), cells=cells)
    for note in wrap.iterfind("table-wrap-foot//p"):
        # A marked note under a table is variously a footnote, a list item or text.
        marked = note.find("../label") is not None or NOTE_MARK.match(_text(note)) or not (note.text or "").strip()
        yield Block(None if marked else "text", _text(note.find("../label"), note))
    yield Block(None, _doi(wrap))


def _doi(element: etree._Element) -> str:
    """PLOS prints a DOI under each figure and table."""
    return _text(element.find("object-id[@pub-id-type='doi']"))


def _cells(table: etree._Element) -> list[LabelledCell]:
    cells: list[LabelledCell] = []
    filled: set[tuple[int, int]] = set()
    for row, row_element in enumerate(table.iter("tr")):
        for cell in row_element.iterchildren("td", "th"):
            column = next(column for column in count() if (row, column) not in filled)
            rows = range(row, row + max(1, int(cell.get("rowspan") or 1)))
            columns = range(column, column + max(1, int(cell.get("colspan") or 1)))
            filled.update((r, c) for r in rows for c in columns)
            if text := _text(cell):
                cells.append(
                    LabelledCell(row=row, column=column, last_row=rows[-1], last_column=columns[-1], text=text)
                )
                if table.find("thead") is not None:
                    cells[-1]["header"] = row_element.getparent().tag == "thead"
    return cells
