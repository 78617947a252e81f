"""The order in which a document's structure is found. Each step runs once, when it is first needed."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from edgelayout.results import Block, Bookmark, Heading, LeftOut, Page, Paper, Place, RegionId, UprightPage
from edgelayout.structure import contents
from edgelayout.structure.names import name_of
from edgelayout.structure.network import Predictions, predict
from edgelayout.structure.outline import find_headings
from edgelayout.structure.reflow import reflow, with_running_lines
from edgelayout.structure.running import find_left_out

Entry = TypeVar("Entry", Heading, LeftOut)


class Stored(NamedTuple):
    """The structure of a stored result. It is taken as it is, since the file's bookmarks are no longer at hand."""

    outline: tuple[Heading, ...]
    left_out: tuple[LeftOut, ...] | None  # None if the result does not say
    paper: Paper | None


def _without(pages: Sequence[UprightPage], ids: Container[RegionId]) -> list[UprightPage]:
    return [
        UprightPage(
            page.index, page.width, page.height, tuple([r for r in page.regions if r.id not in ids]), page.displayed
        )
        for page in pages
    ]


class Body:
    def __init__(self, pages: Sequence[Page], bookmarks: Sequence[Bookmark], stored: Stored | None) -> None:
        self._pages = [page.upright() for page in pages]
        self._bookmarks, self._stored = bookmarks, stored

    def _by_region(self, entries: Iterable[Entry]) -> dict[RegionId, Entry]:
        """A stored result names a region by its place."""
        ids = {page.place(region): region.id for page in self._pages for region in page.regions}
        return {ids[place]: entry for entry in entries if (place := Place(entry.page, entry.bbox)) in ids}

    @cached_property
    def _left_out(self) -> dict[RegionId, LeftOut]:
        if self._stored and self._stored.left_out is not None:
            return self._by_region(self._stored.left_out)
        return find_left_out(self._pages)

    @cached_property
    def _kept(self) -> list[UprightPage]:
        return _without(self._pages, self._left_out)

    @cached_property
    def _contents(self) -> dict[RegionId, list[contents.Entry]]:
        return contents.find_contents(self._kept)

    @cached_property
    def flowing(self) -> list[UprightPage]:
        """What the network reads: the pages without running lines and contents entries."""
        return _without(self._kept, self._contents) if self._contents else self._kept

    @cached_property
    def named(self) -> set[str]:
        """The names that the contents pages list."""
        return {name_of(entry.title) for entries in self._contents.values() for entry in entries} - {""}

    @cached_property
    def _predictions(self) -> Predictions:
        return predict(self.flowing, self.named)

    @cached_property
    def _headings(self) -> dict[RegionId, Heading]:
        if self._stored:
            return self._by_region(self._stored.outline)
        return find_headings(self.flowing, self._predictions, self._bookmarks)

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        return tuple(self._left_out.values())

    @cached_property
    def outline(self) -> tuple[Heading, ...]:
        return self._stored.outline if self._stored else tuple(self._headings.values())

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        passages = reflow(self._kept, self._predictions, self._headings, self._contents)
        return tuple(passage.block for passage in passages)

    def with_running_lines(self) -> tuple[Block, ...]:
        return with_running_lines(self.blocks, self._pages, self._left_out)

    @cached_property
    def paper(self) -> Paper | None:
        if self._stored and self._stored.paper:
            return self._stored.paper
        if not any(region.words.roles for page in self._pages for region in page.regions):
            return None
        from edgelayout.structure.paper import find_paper  # large, and few callers need it

        return find_paper(self._pages, self._left_out.keys(), self._bookmarks)
