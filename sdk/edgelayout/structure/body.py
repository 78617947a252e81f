"""The order in which a document's structure is found. Each step runs once, when it is first needed."""

from collections import deque
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple, TypeVar

from edgelayout.results import Block, BlockKind, Bookmark, Heading, LeftOut, Page, Paper, Place, RegionId, UprightPage
from edgelayout.results.collector import untracked
from edgelayout.structure import contents
from edgelayout.structure.network import Predictions, predict
from edgelayout.structure.outline import History, find_headings
from edgelayout.structure.reflow import Window, reflow_windows
from edgelayout.structure.running import find_left_out

Entry = TypeVar("Entry", Heading, LeftOut)


class Stored(NamedTuple):
    """The structure of a stored result. It is taken as it is, since another release may have found it."""

    outline: tuple[Heading, ...]
    left_out: tuple[LeftOut, ...] | None  # None if the result does not say
    paper: Paper | None
    blocks: tuple[Block, ...] | None = None


def _without(pages: Sequence[UprightPage], ids: Container[RegionId]) -> list[UprightPage]:
    return [
        UprightPage(
            page.index, page.width, page.height, tuple([r for r in page.regions if r.id not in ids]), page.displayed
        )
        for page in pages
    ]


class Body:
    def __init__(
        self,
        pages: Sequence[Page],
        bookmarks: Sequence[Bookmark],
        stored: Stored | None = None,
        history: History | None = None,
        candidates: contents.Candidates | None = None,
    ) -> None:
        """`history` and `candidates` are for pages that are a window of a stream."""
        self._displayed = pages
        self._bookmarks, self._stored, self._history, self._candidates = bookmarks, stored, history, candidates

    @cached_property
    def _pages(self) -> list[UprightPage]:
        return [page.upright() for page in self._displayed]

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
        return contents.find_contents(self._kept, self._candidates)

    @cached_property
    def flowing(self) -> list[UprightPage]:
        """What the network reads: the pages without running lines and contents entries."""
        return _without(self._kept, self._contents) if self._contents else self._kept

    @cached_property
    def _predictions(self) -> Predictions:
        return predict(self.flowing)

    @cached_property
    def _headings(self) -> dict[RegionId, Heading]:
        if self._stored:
            return self._by_region(self._stored.outline)
        return find_headings(self.flowing, self._predictions, self._bookmarks, self._contents, self._history)

    def window(self, own: slice = slice(None)) -> Window:
        return Window(self._kept, self._predictions, self._headings, self._contents, own)

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        if self._stored and self._stored.left_out is not None:
            return self._stored.left_out
        return tuple(self._left_out.values())

    @cached_property
    def outline(self) -> tuple[Heading, ...]:
        return self._stored.outline if self._stored else tuple(self._headings.values())

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        if self._stored and self._stored.blocks is not None:
            return self._stored.blocks
        return tuple([untracked(passage.block) for passage in reflow_windows([self.window()])])

    def with_running_lines(self) -> tuple[Block, ...]:
        """The blocks, with what was left out of each page before or after those that begin on it."""
        merged: list[Block] = []
        waiting = deque(self.blocks)
        for page in self._pages:
            is_out = [region.id in self._left_out for region in page.regions]
            first_kept = is_out.index(False) if False in is_out else len(is_out)
            lines = [
                Block(BlockKind.RUNNING_LINE, region.runs, (page.place(region),))
                for region in compress(page.regions, is_out)
            ]
            merged += lines[:first_kept]
            while waiting and waiting[0].places[0].page == page.index:
                merged.append(waiting.popleft())
            merged += lines[first_kept:]
        return tuple(merged)

    @cached_property
    def paper(self) -> Paper | None:
        if self._stored and self._stored.paper:
            return self._stored.paper
        if not any(region.words.roles for page in self._pages for region in page.regions):
            return None
        from edgelayout.structure.paper import find_paper  # large, and few callers need it

        return find_paper(self._pages, self._left_out.keys(), self._bookmarks)
