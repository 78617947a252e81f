"""A chapter's HTML as a list of items: headings, paragraphs, list items, tables and so on. Knows DocBook and EPUB."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from export.synth.prose import INVISIBLE

Element: TypeAlias = etree._Element
Sort: TypeAlias = Literal["heading", "paragraph", "list-item", "term", "code", "caption", "figure", "table", "panel"]

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = frozenset(
    "article aside blockquote caption dd div dl dt figcaption figure header hgroup hr li main ol p pre section "
    "table tbody td tfoot th thead tr ul".split()
).union(HEADINGS)
EMPHASES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), "italic"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
    "sup": "raised",
}
# The next sets hold tags, classes and EPUB's types alike.
FOOTNOTES = frozenset({"footnote", "endnote", "rearnote"})
LEFT_OUT = frozenset(
    "audio docnav footer footnotes index navfooter navheader nav object pagebreak rearnotes rp rt script style svg "
    "toc video".split()
).union(FOOTNOTES)
PANELS = frozenset({"aside", "sidebar", "note", "tip", "important", "warning", "caution"})
EXHIBITS = frozenset({"figure", "table", "example"})
# A paragraph that is all bold and no longer than this is a heading to any reader.
MAX_TYPED_HEADING_CHARS = 80
WHITE_SPACE = re.compile(r"[ \t\r\n]+")


class Run(NamedTuple):
    text: str
    emphases: frozenset[str] = frozenset()  # of bold, italic, code, raised and link
    note: str = ""  # the footnote whose mark stands here


@dataclass(frozen=True)
class Item:
    sort: Sort
    runs: list[Run] = field(default_factory=list)  # a figure's or a table's are its caption
    level: int = 0  # a heading's rank, from 1; or the number of lists and quotations around the item
    number: int = 0  # of a list item; 0 for a bullet
    images: list[Path] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)  # the first is the head
    items: list["Item"] = field(default_factory=list)  # of a panel

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def read_items(path: Path) -> list[Item]:
    """Empty for a chapter with mathematics, whose sentences would have holes."""
    source = path.read_bytes()
    is_xml = path.suffix == ".xhtml" or source.startswith(b"<?xml")
    parser = etree.XMLParser(recover=True, resolve_entities=False) if is_xml else etree.HTMLParser(encoding="utf-8")
    root = etree.fromstring(source, parser) if source.strip() else None
    if root is None:
        return []
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction, etree.Entity)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    body = root.find("body")
    return [] if body is None or body.find(".//math") is not None else list(_Chapter(path, body).children(body, 0))


def _names(element: Element) -> set[str]:
    values = (value for key, value in element.items() if key == "class" or key.endswith(("}type", ":type")))
    return {element.tag, *" ".join(values).split()}


def _text(element: Element) -> str:
    return " ".join(INVISIBLE.sub("", "".join(element.itertext())).split())


def _trimmed(runs: list[Run]) -> list[Run]:
    """With white space collapsed, as a browser does."""
    kept: list[Run] = []
    for run in runs:
        text = run.text.lstrip(" ") if not kept or kept[-1].text.endswith((" ", "\n")) else run.text
        if text.strip() or run.note or (text and kept):
            kept.append(run._replace(text=text))
    while kept and not (kept[-1].text.strip() or kept[-1].note):
        kept.pop()
    return kept


def _is_title(element: Element) -> bool:
    return element.tag in ("caption", "figcaption", *HEADINGS) or bool(_names(element) & {"title", "caption"})


class _Chapter:
    def __init__(self, path: Path, body: Element) -> None:
        self.path = path
        notes = (element for element in body.iter(*BLOCK_TAGS) if _names(element) & FOOTNOTES)
        # A note starts with its own mark, and gets a new one.
        self.notes = {
            f"#{target.get('id')}": re.sub(r"^\[?[\d*†]+[].]?\s*", "", _text(note))
            for note in notes
            for target in note.iter()
            if target.get("id")
        }

    def runs(self, element: Element, emphases: frozenset[str] = frozenset()) -> Iterator[Run]:
        """Without the element's tail."""
        link = element.get("href", "")
        if link in self.notes:
            yield Run("", note=self.notes[link])
        elif element.tag == "br":
            yield Run("\n")
        elif not _names(element) & LEFT_OUT:
            emphases |= {EMPHASES[element.tag]} if element.tag in EMPHASES else {"link"} if link else set()
            yield self.run(element.text, emphases)
            for child in element:
                yield from self.runs(child, emphases)
                yield self.run(child.tail, emphases)
            # In print, the address of a link is a footnote.
            if link.startswith("http") and "://" not in _text(element) and _text(element):
                yield Run("", note=link)

    def run(self, text: str | None, emphases: frozenset[str] = frozenset()) -> Run:
        return Run(WHITE_SPACE.sub(" ", INVISIBLE.sub("", text or "")), emphases)

    def line(self, sort: Sort, runs: Iterator[Run] | list[Run], level: int = 0) -> list[Item]:
        item = Item(sort, _trimmed(list(runs)), level)
        is_bold = all("bold" in run.emphases for run in item.runs if run.text.strip())
        if sort == "paragraph" and not level and is_bold and len(item.text) <= MAX_TYPED_HEADING_CHARS:
            item = replace(item, sort="heading", level=len(HEADINGS))
        return [item] if item.text.strip() else []

    def children(self, element: Element, level: int) -> Iterator[Item]:
        """Text between block elements makes paragraphs of its own."""
        runs = [self.run(element.text)]
        for child in element:
            if child.tag in BLOCK_TAGS or (child.tag == "img" and not _text(element)):
                yield from self.line("paragraph", runs, level)
                yield from self.block(child, level)
                runs = []
            else:
                runs += self.runs(child)
            runs.append(self.run(child.tail))
        yield from self.line("paragraph", runs, level)

    def block(self, element: Element, level: int) -> Iterator[Item]:
        names, tag = _names(element), element.tag
        # Publican, which made the Debian Handbook, puts its banner in these.
        if names & LEFT_OUT or element.get("id") in ("banner", "title"):
            return
        if tag in HEADINGS:
            yield from self.line("heading", self.runs(element), int(tag[1]))
        elif tag in ("ul", "ol"):
            yield from self.list_items(element, level + 1)
        elif tag == "dt":
            yield from self.line("term", self.runs(element), level)
        elif tag == "pre":
            source = INVISIBLE.sub("", "".join(element.itertext())).expandtabs(4).strip("\n").rstrip()
            yield from [Item("code", [Run(source)], level)] if source else []
        elif names & PANELS:
            yield from self.panel(element)
        elif names & EXHIBITS or tag == "img":
            yield from self.exhibit(element, level)
        elif tag == "p" and _is_title(element):
            yield from self.line("heading", self.runs(element), len(HEADINGS))
        else:
            yield from self.children(element, level + (tag in ("dd", "blockquote")))

    def list_items(self, element: Element, level: int) -> Iterator[Item]:
        for number, entry in enumerate(element.iterchildren("li"), 1):
            items = list(self.children(entry, level))
            if items and items[0].sort == "paragraph":
                items[0] = replace(items[0], sort="list-item", number=number if element.tag == "ol" else 0)
            yield from items

    def panel(self, element: Element) -> Iterator[Item]:
        # DocBook lays a note out as a table of an icon, a name and the text.
        if (table := element.find("table")) is not None and table.find("tr/td/img") is not None:
            items = [item for name in table.iterfind("tr/th") for item in self.line("heading", self.runs(name))]
            items += self.children(table.findall("tr/td")[-1], 0)
        else:
            items = list(self.children(element, 0))
        yield from [Item("panel", items=items)] if items else []

    def exhibit(self, element: Element, level: int) -> Iterator[Item]:
        """A table, a figure or a listing, with its caption. A table that only lays things out is left out."""
        titles = [child for child in element if _is_title(child)]
        caption = _trimmed(list(self.runs(titles[0]))) if titles else []
        if (table := next(element.iter("table"), None)) is not None:
            if rows := _rows(table):
                yield Item("table", caption, rows=rows)
        elif sources := [unquote(image.get("src", "")) for image in element.iter("img")]:
            paths = [self.path.parent / source for source in sources if not re.match(r"\w*:|/", source)]
            if images := [path for path in paths if path.suffix != ".svg" and path.is_file()]:
                yield Item("figure", caption, images=images)
        else:
            yield from self.line("caption", caption, level)
            for child in element.iterchildren(*BLOCK_TAGS):
                yield from self.block(child, level) if child not in titles else []


def _rows(table: Element) -> list[list[str]]:
    """A cell that spans others leaves them empty. A table without a head has no rows."""
    if not table.xpath("thead|(tr|tbody/tr)[1][th and not(td)]"):
        return []
    texts: dict[tuple[int, int], str] = {}
    rows = table.xpath("tr|*/tr")
    for row, entry in enumerate(rows):
        column = 0
        for cell in entry.iterchildren("td", "th"):
            while (row, column) in texts:
                column += 1
            spans = (cell.get(name, "") for name in ("rowspan", "colspan"))
            down, across = (int(span) if span.isdecimal() else 1 for span in spans)
            texts |= {(row + below, column + beside): "" for below in range(down) for beside in range(across)}
            texts[row, column] = _text(cell)
    columns = 1 + max((column for _, column in texts), default=0)
    grid = [[texts.get((row, column), "") for column in range(columns)] for row in range(len(rows))]
    return grid if min(len(grid), columns) > 1 else []
