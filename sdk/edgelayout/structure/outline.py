"""The outline: which regions are headings."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from edgelayout.results import HEADINGS, RUNNING_LABELS, Bookmark, Heading, Label, Region, RegionId, UprightPage
from edgelayout.results.styles import BOLD, ITALIC
from edgelayout.structure.bookmarks import listed_levels
from edgelayout.structure.levels import DECIMAL, Entry, Look, look_levels, name_of, number_levels
from edgelayout.structure.lists import is_bullet, split_marker
from edgelayout.structure.margins import LARGE_RATIO, common_size
from edgelayout.structure.prose import is_sentence

# Type this much larger than the body's is a heading's.
HEADING_SIZE_RATIO = 1.1
MAX_HEADING_CHARACTERS = 250
# Some files bookmark each reference, so a bookmark makes a heading only of a short line.
MAX_MISSED_CHARACTERS = 100


def _look(region: Region, text: str) -> Look:
    """Of the heading `text`, with which the region begins."""
    styles = region.styles.codes[: len(text)]
    flags = ord(max(set(styles), key=lambda style: (styles.count(style), style))) if styles else 0
    return Look(
        size=round(2 * region.font_size) / 2,
        is_capitals=sum(map(str.isupper, text)) > 4 * sum(map(str.islower, text)),
        is_bold=bool(flags & BOLD),
        is_upright=not flags & ITALIC,
        font=region.font,
    )


def run_in_heading(region: Region) -> str | None:
    """The numbered heading with which a paragraph begins, as in "2.1. **The setup.** Let ..."."""
    number = DECIMAL.match(region.text)
    styles = region.styles.codes
    if not number or not number[1] or not styles or not (emphasis := ord(styles[number.end()]) & (BOLD | ITALIC)):
        return None
    # Mathematics in the heading has no emphasis, so it ends at the first full stop that has.
    for end in range(number.end(), min(len(styles), MAX_HEADING_CHARACTERS)):
        if region.text[end] in ".:" and (ord(styles[end]) | ord(styles[end - 1])) & emphasis:
            return region.text[: end + 1]
    return None


class _Type:
    """How the document sets its body and its headings, to judge lines that the model did not take for headings."""

    def __init__(self, pages: Sequence[UprightPage]) -> None:
        regions = [region for page in pages for region in page.regions]
        self._body_size = common_size(regions)
        self._of_headings = {(region.font_size, region.font) for region in regions if region.label in HEADINGS}

    def _is_set_apart(self, region: Region) -> bool:
        look = _look(region, region.text)
        return look.is_bold or look.is_capitals or look.size > HEADING_SIZE_RATIO * self._body_size

    def is_like_heading(self, region: Region) -> bool:
        is_like_others = (region.font_size, region.font) in self._of_headings and self._is_set_apart(region)
        return (is_like_others or region.font_size > LARGE_RATIO * self._body_size) and not is_sentence(region.text)

    def may_be_heading(self, region: Region) -> bool:
        """For a line that the file calls a heading. Some authors set whole articles in a heading's style."""
        text = region.text
        if len(text) > MAX_MISSED_CHARACTERS or region.label == Label.CAPTION:
            return False
        if is_sentence(text.replace(":", ".")) and not text.endswith(("?", "？")):
            return False
        marker, _, kind = split_marker(text)
        has_item_marker = marker and (is_bullet(marker) or kind == "small" or text.endswith((".", ":")))
        return not (has_item_marker or text.endswith((";", ","))) or self._is_set_apart(region)


def _entries(
    pages: Sequence[UprightPage], left_out: Container[RegionId], levels: dict[int, dict[str, int]]
) -> Iterator[Entry]:
    document_type = _Type(pages)
    for page in pages:
        # A bookmark can point at the foot of the page before.
        own = levels.get(page.index, {})
        listed = levels.get(page.index - 1, {}) | own
        names = {name_of(region.text) for region in page.regions if region.label in HEADINGS} if own else set()
        for region in page.regions:
            text = region.text
            if not text or "\n" in text or region.label in (Label.TABLE, Label.PICTURE, Label.FORMULA):
                continue
            if region.id in left_out:
                continue
            is_heading = region.label in HEADINGS
            if region.label == Label.PAGE_HEADER and any(other.label not in RUNNING_LABELS for other in page.regions):
                is_heading = document_type.is_like_heading(region)  # it was kept, so it is no running line
            if not is_heading and own and (name := name_of(text)) in own and name not in names:
                # The model missed it, but the file lists it and the page has no other such heading.
                is_heading = document_type.may_be_heading(region)
                names |= {name} if is_heading else set()
            if is_heading or (text[0].isalnum() and (text := run_in_heading(region) or "")):
                yield Entry(text, page, region, _look(region, text), listed.get(name_of(text)) if listed else None)


def _is_contents(region: Region) -> bool:
    """A table whose lines end in page numbers that never fall."""
    ends = [line.rpartition(" ")[2].rpartition(".")[2] for line in region.text.split("\n")]
    numbers = [int(end) for end in ends if end.isdecimal() and len(end) <= 4]
    return len(numbers) > max(1, len(ends) // 2) and numbers == sorted(numbers)


def _without_contents(entries: list[Entry], pages: Sequence[UprightPage]) -> list[Entry]:
    """The parts of a table of contents are headed by the names of chapters that come later."""
    over_contents = {
        region.id
        for page in pages
        for region, following in pairwise(page.regions)
        if region.label in HEADINGS and following.label == Label.TABLE and _is_contents(following)
    }
    if not over_contents:
        return entries
    elsewhere = {name_of(entry.text) for entry in entries if entry.region.id not in over_contents}
    return [entry for entry in entries if entry.region.id not in over_contents or name_of(entry.text) not in elsewhere]


def _mark_title(entries: list[Entry]) -> None:
    """The largest heading of the first page, if the model calls it the title or no other heading is as large."""
    first = [entry for entry in entries if entry.page.index == 0]
    title = max(first, key=lambda entry: (entry.region.label == Label.TITLE, entry.look.size), default=None)
    if not title or DECIMAL.match(title.text) or sum(e.region.bbox.y1 < title.region.bbox.y0 for e in first) > 3:
        return
    others = [entry for entry in entries if entry is not title]
    is_largest = others and all(other.look.size < title.look.size for other in others)
    if not (title.region.label == Label.TITLE or is_largest):
        return
    if title.level and any(other.level == title.level and other.look == title.look for other in others):
        return  # the file lists it as the first of several chapters
    title.level = 0
    # What stands over a title is the kind of article, or a banner.
    del entries[: next(at for at, entry in enumerate(entries) if entry is title or entry.page.index)]


def find_headings(
    pages: Sequence[UprightPage], left_out: Container[RegionId], bookmarks: Sequence[Bookmark]
) -> dict[RegionId, Heading]:
    """In reading order."""
    entries = _without_contents([*_entries(pages, left_out, listed_levels(bookmarks, pages))], pages)
    _mark_title(entries)
    number_levels(entries)
    look_levels(entries)
    return {
        entry.region.id: Heading(entry.text, entry.level or 0, *entry.page.place(entry.region)) for entry in entries
    }
