"""The headings that a file's own bookmarks or tags name, and their levels."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from edgelayout.regions.prose import is_sentence
from edgelayout.results import HEADINGS, Bookmark, Label, Region, RegionId, UprightPage
from edgelayout.results.styles import BOLD, CODE
from edgelayout.structure.names import DECIMAL, MAX_NAME_CHARACTERS, name_of

# A first bookmark that holds this part of all is the document's title.
LEAST_ROOT_SHARE = 0.6
# No space between the words of a sentence is this wide.
LEAST_GAP_EM = 1.5
# In place of a level, for the second region of a heading.
REST = -1


def bold_lead(region: Region) -> str:
    """The bold words with which a paragraph begins, as in "**Frost.** It comes in April." Empty if there are none."""
    codes = region.styles.codes[:MAX_NAME_CHARACTERS]
    if region.label != Label.TEXT or not codes or not ord(codes[0]) & BOLD:
        return ""
    plain = (at for at, code in enumerate(codes) if not ord(code) & (BOLD | CODE) and region.text[at] != " ")
    end = next(plain, 0)
    return region.text[:end].rstrip() if region.text[end - 1] == " " and is_sentence(region.text[end:]) else ""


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


def _under_root(bookmarks: Sequence[Bookmark], pages: Sequence[UprightPage]) -> int:
    """Journals make the title a first bookmark that holds nearly all others. Returns how many that tree has, or 0."""
    if not bookmarks or (root := bookmarks[0]).page > 0 or DECIMAL.match(root.text):
        return 0
    end = next((at for at, mark in enumerate(bookmarks) if at and mark.level <= root.level), len(bookmarks))
    # What follows a title's entry are loose ends, such as the references, and not further trees.
    has_more_trees = any(mark.level > root.level for mark in bookmarks[end:])
    is_root = end >= max(3, LEAST_ROOT_SHARE * len(bookmarks)) and not has_more_trees
    return end if is_root and not _has_peer(bookmarks, pages) else 0


def _best(name: str, regions: Sequence[tuple[str, Region]]) -> Region | None:
    """A region with that name, or a short one that begins with it and goes on, as "abs  Absolute value" does."""
    fitting = [region for own, region in regions if own == name]
    if not any(region.label in HEADINGS for region in fitting):
        # These come first, since the bare name may be a running head or a line of code.
        fitting[:0] = [region for own, region in regions if own.startswith(name) and _begins_with(region, name)]
    return max(fitting, key=lambda region: (region.label in HEADINGS, region.font_size), default=None)


def _begins_with(region: Region, name: str) -> bool:
    """With whole words, which a heading may follow with any others, and other text only after a wide gap."""
    words = list(region.words.pairs())
    for count in range(1, len(words)):
        if name_of(" ".join(word for word, _ in words[:count])) == name:
            gap = words[count][1][0] - words[count - 1][1][2]
            return region.label in HEADINGS or gap > LEAST_GAP_EM * region.font_size
    return False


def _in_two_parts(name: str, regions: Sequence[tuple[str, Region]]) -> tuple[Region, Region] | None:
    """A heading whose lines are set apart, as "Annex A" and its title are."""
    for (_, first), (own, second) in pairwise(regions):
        is_next = second.id.number == first.id.number + 1 and own and name.endswith(own)
        if is_next and name_of(f"{first.text} {second.text}") == name:
            return first, second
    return None


def find_bookmarked(pages: Sequence[UprightPage], bookmarks: Sequence[Bookmark]) -> dict[RegionId, int]:
    """The regions that the bookmarks name, with their levels. Each bookmark takes one region, or two."""
    by_index = {page.index: page for page in pages}

    @cache
    def named(index: int) -> list[tuple[str, Region]]:
        regions = by_index[index].regions if index in by_index else ()
        texts = ((bold_lead(region) or region.text, region) for region in regions)
        return [(name_of(text), r) for text, r in texts if r.label in HEADINGS or len(text) <= MAX_NAME_CHARACTERS]

    levels: dict[RegionId, int] = {}
    # A bookmark can point at the foot of the page before.
    reached, under_root = {*by_index, *(index - 1 for index in by_index)}, _under_root(bookmarks, pages)
    for at, (text, level, index) in enumerate(bookmarks):
        if index not in reached or (under_root and not at) or not (name := name_of(text)):
            continue
        for near in index, index + 1:
            free = [(own, r) for own, r in named(near) if r.id not in levels and (near == index or r.label in HEADINGS)]
            if region := _best(name, free):
                levels[region.id] = level - (at < under_root)
                break
            if parts := _in_two_parts(name, free):
                levels[parts[0].id], levels[parts[1].id] = level - (at < under_root), REST
                break
    return levels
