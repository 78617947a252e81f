"""A tagged PDF's structure tree, with the words and graphics that each element marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pikepdf

from export.data.content import Graphic, PageContent, Word

HEADING_ROLES = {"H", "H1", "H2", "H3", "H4", "H5", "H6", "Title"}
NOTE_ROLES = {"Note", "FENote"}
GROUP_ROLES = set("Document DocumentFragment Part Art Sect Div Aside BlockQuote Index L LBody".split())
BLOCK_ROLES = HEADING_ROLES | NOTE_ROLES | GROUP_ROLES | set("P Caption LI TOC TOCI Table Figure".split())
# A role map is followed until it reaches one of these. "Title" is standard only in PDF 2.0, and is often mapped to "P".
KNOWN_ROLES = BLOCK_ROLES | set("THead TBody TFoot TR TH TD Lbl Span Link Code Formula NonStruct".split())
# Real trees are a few dozen elements deep at most, and Python's stack is finite.
MAX_DEPTH = 100


@dataclass(frozen=True)
class Marked:
    """What one marked-content sequence draws."""

    page: int
    words: list[Word] = field(default_factory=list)
    graphics: list[Graphic] = field(default_factory=list)


@dataclass(eq=False)
class Element:
    role: str
    name: str  # before the role map: often the name of the author's style
    children: list["Element | Marked"] = field(default_factory=list)
    row_span: int = 1
    column_span: int = 1

    def marked(self) -> Iterator[Marked]:
        for child in self.children:
            if isinstance(child, Marked):
                yield child
            else:
                yield from child.marked()

    def words(self) -> list[Word]:
        return [word for marked in self.marked() for word in marked.words]

    def find(self, *roles: str) -> Iterator["Element"]:
        """The outermost descendants that have one of `roles`."""
        for child in self.children:
            if isinstance(child, Element):
                yield from [child] if child.role in roles else child.find(*roles)


def read_tree(pdf: pikepdf.Pdf, contents: Sequence[PageContent]) -> Element:
    """The tree over `contents`, which are the first pages of `pdf`. Elements on later pages are left empty."""
    return _Reader(pdf, contents).root()


class _Reader:
    def __init__(self, pdf: pikepdf.Pdf, contents: Sequence[PageContent]) -> None:
        self._root = pdf.Root.StructTreeRoot
        self._role_map = {key[1:]: str(value)[1:] for key, value in _entries(self._root.get("/RoleMap")).items()}
        self._classes = _entries(self._root.get("/ClassMap"))
        self._page_numbers = {page.obj.objgen: number for number, page in enumerate(pdf.pages)}
        self._page_count = len(contents)
        self._seen: set[tuple[int, int]] = set()
        self._marked: list[dict[int, Marked]] = []
        for number, content in enumerate(contents):
            marked: dict[int, Marked] = defaultdict(lambda page=number: Marked(page))  # type: ignore[misc]
            for word in content.words:
                marked[word.mark].words.append(word)
            for graphic in content.graphics:
                marked[graphic.mark].graphics.append(graphic)
            self._marked.append(marked)

    def root(self) -> Element:
        return Element("Document", "", list(self._children(self._root.get("/K"), None, 0)))

    def _children(self, kids: Any, page: int | None, depth: int) -> Iterator[Element | Marked]:
        for kid in _listed(kids):
            if isinstance(kid, int):
                yield from self._take(page, kid)
            elif entries := _entries(kid):
                own_page = self._page_numbers.get(entries["/Pg"].objgen) if entries.get("/Pg") is not None else page
                if "/MCID" in entries and "/Stm" not in entries:
                    yield from self._take(own_page, entries["/MCID"])
                elif "/S" in entries and depth < MAX_DEPTH and kid.objgen not in self._seen:
                    if kid.is_indirect:
                        self._seen.add(kid.objgen)
                    yield self._element(entries, own_page, depth)

    def _element(self, entries: dict[str, Any], page: int | None, depth: int) -> Element:
        name = bytes(entries["/S"])[1:].decode(errors="replace")
        element = Element(self._role(name), name)
        if page is not None and page >= self._page_count and "/Pg" in entries and element.role not in GROUP_ROLES:
            return element
        element.children = list(self._children(entries.get("/K"), page, depth + 1))
        if element.role == "NonStruct" and any(isinstance(child, Element) for child in element.children):
            element.role = "Div"  # Chromium gives this role both to a run of text and to the <div> around such runs
        if element.role in ("TH", "TD"):
            classes = [self._classes.get(str(name)) for name in _listed(entries.get("/C"))]
            for attributes in map(_entries, [one for some in (*classes, entries.get("/A")) for one in _listed(some)]):
                element.row_span = max(int(attributes.get("/RowSpan", element.row_span)), 1)
                element.column_span = max(int(attributes.get("/ColSpan", element.column_span)), 1)
        return element

    def _role(self, name: str) -> str:
        for _ in range(MAX_DEPTH):
            if name in KNOWN_ROLES or self._role_map.get(name, name) == name:
                break
            name = self._role_map[name]
        return name

    def _take(self, page: int | None, mark: int) -> Iterator[Marked]:
        """Content goes to the first element that claims it."""
        if page is not None and page < self._page_count and mark >= 0 and mark in self._marked[page]:
            yield self._marked[page].pop(mark)


def _entries(value: Any) -> dict[str, Any]:
    return dict(value.items()) if isinstance(value, pikepdf.Dictionary) else {}


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return [value] if isinstance(value, int) or not isinstance(value, pikepdf.Array) else list(value.as_list())
