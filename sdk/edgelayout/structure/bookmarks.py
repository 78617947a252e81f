"""The levels that a file's own bookmarks or tags give to headings."""

from collections.abc import Sequence

from edgelayout.results import HEADINGS, Bookmark, UprightPage
from edgelayout.structure.levels import DECIMAL, name_of

# A first bookmark that holds this part of all is the document's title.
LEAST_ROOT_SHARE = 0.6


def _has_peer(bookmarks: Sequence[Bookmark], pages: Sequence[UprightPage]) -> bool:
    """Whether a later entry of the first one's level is printed in its size, as a chapter is and a title is not."""
    wanted = [(page, name_of(text)) for text, level, page in bookmarks if level <= bookmarks[0].level]
    numbers = {page for page, _ in wanted}
    sizes = {
        (page.index, name_of(r.text)): r.font_size
        for page in pages
        if page.index in numbers
        for r in page.regions
        if r.label in HEADINGS
    }
    return wanted[0] in sizes and any(sizes.get(entry) == sizes[wanted[0]] for entry in wanted[1:])


def _without_root(bookmarks: Sequence[Bookmark], pages: Sequence[UprightPage]) -> Sequence[Bookmark]:
    """Journals make the title a first bookmark that holds nearly all others, which puts the sections at level 2."""
    end = next((at for at, (_, level, _) in enumerate(bookmarks) if at and level <= bookmarks[0].level), len(bookmarks))
    if end < max(3, LEAST_ROOT_SHARE * len(bookmarks)) or bookmarks[0].page > 0 or DECIMAL.match(bookmarks[0].text):
        return bookmarks
    # What follows a title's entry are loose ends, such as the references, and not further trees.
    if any(level > bookmarks[0].level for _, level, _ in bookmarks[end:]) or _has_peer(bookmarks, pages):
        return bookmarks
    return [*(mark._replace(level=mark.level - 1) for mark in bookmarks[1:end]), *bookmarks[end:]]


def listed_levels(bookmarks: Sequence[Bookmark], pages: Sequence[UprightPage]) -> dict[int, dict[str, int]]:
    """By page, and by a heading's `name_of`."""
    levels: dict[int, dict[str, int]] = {}
    for text, level, page in _without_root(bookmarks, pages):
        if name := name_of(text):
            levels.setdefault(page, {}).setdefault(name, level)
    return levels
