"""What a file tells without a page being analysed: its bookmarks, metadata and page labels, and where links lead."""

import sys
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from edgelayout import _core
from edgelayout.pdf.guard import Guard
from edgelayout.pdf.metadata import one_line, read_metadata
from edgelayout.results import Bookmark, Metadata


class Outline(Protocol):
    """Bookmarks in a form that is quick to make and does not need the file."""

    def __len__(self) -> int: ...
    def entries(self) -> list[tuple[str, int, int]]: ...  # text, level from 1, and page


class ListedOutline(list[tuple[str, int, int]]):
    def entries(self) -> list[tuple[str, int, int]]:
        return self


class Navigation:
    """Of a file that tells nothing, such as an image. Threads may share one.

    The bookmarks and the metadata are read once. What has been read can still be had after `close`.
    """

    def __init__(self) -> None:
        self._outline: Outline | None = None
        self._bookmarks: tuple[Bookmark, ...] | None = None
        self._metadata: Metadata | None = None
        self._deferred: weakref.WeakSet[_DeferredBookmarks] = weakref.WeakSet()

    def bookmarks(self) -> tuple[Bookmark, ...]:
        if self._bookmarks is None:
            entries = self._whole_outline().entries()
            make = partial(tuple.__new__, Bookmark)  # twice as quick as the class
            self._bookmarks = tuple([make((one_line(text), level, page)) for text, level, page in entries])
        return self._bookmarks

    def has_bookmarks(self) -> bool:
        return bool(self._read_outline(1) if self._outline is None else self._outline)

    def deferred_bookmarks(self) -> Sequence[Bookmark]:
        """All of them, for a result that may never use them. They are read at their first use, or by `close`."""
        if not self.has_bookmarks():
            return ()
        self._deferred.add(deferred := _DeferredBookmarks(self))
        return deferred

    def metadata(self) -> Metadata:
        if self._metadata is None:
            self._metadata = self._read_metadata()
        return self._metadata

    def label(self, index: int) -> str | None:
        return None

    def add_links(self, index: int, content: _core.Content) -> None:
        """Adds those that lead to a page of the file."""

    def close(self) -> None:
        """Before the file is closed."""
        if self._deferred:
            self._whole_outline()

    def _whole_outline(self) -> Outline:
        if self._outline is None:
            self._outline = self._read_outline(sys.maxsize)
        return self._outline

    def _read_outline(self, count: int) -> Outline:
        """At least so many of the first bookmarks."""
        return ListedOutline()

    def _read_metadata(self) -> Metadata:
        return Metadata()


class _DeferredBookmarks(Sequence[Bookmark]):
    """Never empty. It is pickled and copied as a tuple."""

    def __init__(self, navigation: Navigation) -> None:
        self._navigation = navigation

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._navigation.bookmarks())

    def __getitem__(self, index: Any) -> Any:
        return self._navigation.bookmarks()[index]

    def __iter__(self) -> Iterator[Bookmark]:
        return iter(self._navigation.bookmarks())

    def __reduce__(self) -> tuple[type, tuple[tuple[Bookmark, ...]]]:
        return tuple, (self._navigation.bookmarks(),)


class PdfNavigation(Navigation):
    """Reads the file's own objects where they are clear, and otherwise asks PDFium, which must have opened the file."""

    def __init__(self, guard: Guard, page_count: int) -> None:
        super().__init__()
        self._guard = guard
        self._navigator = guard.navigator(page_count)
        self._has_labels = guard.document.has_labels()

    @property
    def needs_pdfium(self) -> bool:
        """If so, links are best read with the page, which PDFium would otherwise load twice."""
        return self._navigator is None

    def label(self, index: int) -> str | None:
        return one_line(self._guard.document.label(index)) or None if self._has_labels else None

    def add_links(self, index: int, content: _core.Content, with_addresses: bool = False) -> None:
        """Links to addresses can be asked for only if PDFium is not needed."""
        if navigator := self._navigator:
            with suppress(_core.OverLimit):  # the page's text is worth more than the rest of its links
                navigator.add_links(index, content, with_addresses)
        elif index < self._guard.document.page_count:
            with suppress(_core.Damaged), self._guard.page(index) as findings:  # another back end may read that page
                self._guard.document.add_internal_links(index, findings.user_unit, content)

    def tag_tree(self, index: int) -> _core.TagTree | None:
        """`None` also if PDFium is needed."""
        with suppress(_core.OverLimit):  # the page is read as if it had no tags
            return navigator.tag_tree(index) if (navigator := self._navigator) else None
        return None

    def close(self) -> None:
        super().close()
        self._navigator = None

    def _read_outline(self, count: int) -> Outline:
        if navigator := self._navigator:
            with suppress(_core.OverLimit):
                return navigator.bookmarks(count)
        return self._guard.document.bookmarks(count)

    def _read_metadata(self) -> Metadata:
        document = self._guard.document
        return read_metadata(document.info("Title"), document.info("Author"), document.language(), self._guard.xmp())
