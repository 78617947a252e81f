"""The blocks of a file from any page on, with only a window of its pages in memory."""

from collections.abc import Callable, Iterator, Sequence

from edgelayout import _core
from edgelayout.results import Block, Bookmark, Page
from edgelayout.structure.body import Body
from edgelayout.structure.contents import Candidates
from edgelayout.structure.outline import History
from edgelayout.structure.reflow import Window, reflow_windows

# Reading begins this many pages early, for the start of the first paragraph and as context.
PAGES_BEFORE_START = 2
# The first windows are small, so that the first screen comes soon. Later ones spend less on their context.
FIRST_PAGES, MOST_PAGES = 2, 32
GROWTH = 1 / 3  # a window's share of the pages that have been read


def _windows(
    analyse: Callable[[range], Sequence[Page]], count: int, start: int, bookmarks: Sequence[Bookmark]
) -> Iterator[Window]:
    pages: list[Page] = []
    history, candidates = History(), Candidates()
    begin = read = max(start - PAGES_BEFORE_START, 0)
    end = start + _core.SEAM_PAGES + FIRST_PAGES
    while begin < count:
        wanted = min(end + _core.PAGES_AFTER, count)
        end = count if wanted == count else end
        pages = [*pages[-(_core.PAGES_BEFORE + read - begin) :], *analyse(range(read, wanted))]
        first = pages[0].index
        yield Body(pages, bookmarks, history=history, candidates=candidates).window(slice(begin - first, end - first))
        candidates.next_window()
        step = min(max(int(GROWTH * (end - start)), FIRST_PAGES), MOST_PAGES)
        begin, end, read = end, end + step, wanted


def stream_blocks(
    analyse: Callable[[range], Sequence[Page]], count: int, start: int, bookmarks: Sequence[Bookmark]
) -> Iterator[Block]:
    """`analyse` gives pages of the file, which has `count`. The first block may begin before page `start`."""
    passages = reflow_windows(_windows(analyse, count, start, bookmarks), _core.SEAM_PAGES)
    return (block for block, _ in passages if block.places[-1].page >= start)
