"""The outline: which regions are headings."""

from collections.abc import Sequence
from itertools import pairwise

from edgelayout.results import Heading, Label, Page, Place, Region
from edgelayout.results.page import FURNITURE, HEADINGS
from edgelayout.results.text import BOLD, ITALIC
from edgelayout.structure.levels import DECIMAL, Candidate, Style, name_of, number_levels, style_levels
from edgelayout.structure.lists import is_bullet, split_marker
from edgelayout.structure.margins import LARGE_RATIO, common_size
from edgelayout.structure.prose import is_sentence

# Type this much larger than the body's is a heading's.
HEADING_SIZE_RATIO = 1.1
MAX_HEADING_CHARACTERS = 250
# Some files bookmark each reference, so a bookmark makes a heading only of a short line.
MAX_MISSED_CHARACTERS = 100
LEAST_ROOT_SHARE = 0.6

Bookmark = tuple[str, int, int]  # text, level and page


def _candidate(page: Page, region: Region, text: str) -> Candidate:
    styles = region._runs.styles[: len(text)]
    flags = ord(max(set(styles), key=lambda style: (styles.count(style), style))) if styles else 0
    is_capitals = sum(map(str.isupper, text)) > 4 * sum(map(str.islower, text))
    style = Style(
        round(2 * region.font_size) / 2, is_capitals, bool(flags & BOLD), not flags & ITALIC, region._runs.font
    )
    return Candidate(text, Place(page.index, region.bbox), style, region.label == Label.TITLE)


def run_in_heading(region: Region) -> str | None:
    """The numbered heading with which a paragraph begins, as in "2.1. **The setup.** Let ..."."""
    number = DECIMAL.match(region.text)
    styles = region._runs.styles
    if not number or not number[1] or not styles or not (emphasis := ord(styles[number.end()]) & (BOLD | ITALIC)):
        return None
    # Mathematics in the heading has no emphasis, so it ends at the first full stop that has.
    for end in range(number.end(), min(len(styles), MAX_HEADING_CHARACTERS)):
        if region.text[end] in ".:" and (ord(styles[end]) | ord(styles[end - 1])) & emphasis:
            return region.text[: end + 1]
    return None


def _is_set_apart(style: Style, body_size: float) -> bool:
    return style.is_bold or style.is_capitals or style.size > HEADING_SIZE_RATIO * body_size


def _may_be_heading(page: Page, region: Region, body_size: float) -> bool:
    """For a line that the file calls a heading and the model does not. Authors set whole articles in heading styles."""
    text = region.text
    if len(text) > MAX_MISSED_CHARACTERS or region.label == Label.CAPTION:
        return False
    if is_sentence(text.replace(":", ".")) and not text.endswith(("?", "？")):
        return False
    marker, _, kind = split_marker(text)
    is_item = (
        (marker and (is_bullet(marker) or kind == "small"))
        or text.endswith((";", ","))
        or (marker and text.endswith((".", ":")))
    )
    return not is_item or _is_set_apart(_candidate(page, region, text).style, body_size)


def _candidates(
    pages: Sequence[Page], furniture: frozenset[Place], marks: dict[int, dict[str, int]]
) -> list[Candidate]:
    found = []
    body_size = common_size(region for page in pages for region in page.regions)
    heading_types = {(r.font_size, r._runs.font) for page in pages for r in page.regions if r.label in HEADINGS}
    for page in pages:
        # A bookmark can point at the foot of the page before.
        own = marks.get(page.index, {})
        listed = marks.get(page.index - 1, {}) | own
        keys = {name_of(region.text) for region in page.regions if region.label in HEADINGS} if own else set()
        for region in page.regions:
            text = region.text
            if not text or "\n" in text or region.label in (Label.TABLE, Label.PICTURE, Label.FORMULA):
                continue
            if (page.index, region.bbox) in furniture:
                continue
            is_heading = region.label in HEADINGS
            if region.label == Label.PAGE_HEADER and any(other.label not in FURNITURE for other in page.regions):
                # It was kept, so it is no running line. It is a heading if it is set like one.
                is_like_others = (region.font_size, region._runs.font) in heading_types
                is_set_apart = _is_set_apart(_candidate(page, region, text).style, body_size)
                is_heading = (
                    (is_like_others and is_set_apart) or region.font_size > LARGE_RATIO * body_size
                ) and not is_sentence(text)
            if not is_heading and own and (key := name_of(text)) in own and key not in keys:
                # The model missed it, but the file lists it and the page has no other such heading.
                is_heading = _may_be_heading(page, region, body_size)
                keys |= {key} if is_heading else set()
            if not is_heading and (not text[0].isalnum() or not (text := run_in_heading(region) or "")):
                continue
            found.append(candidate := _candidate(page, region, text))
            candidate.level = listed.get(name_of(text)) if listed else None
    return found


def _is_contents(region: Region) -> bool:
    """A table whose lines end in page numbers that never fall."""
    ends = [line.rpartition(" ")[2].rpartition(".")[2] for line in region.text.split("\n")]
    numbers = [int(end) for end in ends if end.isdecimal() and len(end) <= 4]
    return len(numbers) > max(1, len(ends) // 2) and numbers == sorted(numbers)


def _without_contents(candidates: list[Candidate], pages: Sequence[Page]) -> list[Candidate]:
    """The parts of a table of contents are headed by the names of chapters that come later."""
    over_contents = {
        (page.index, region.bbox)
        for page in pages
        for region, following in pairwise(page.regions)
        if region.label in HEADINGS and following.label == Label.TABLE and _is_contents(following)
    }
    if not over_contents:
        return candidates
    elsewhere = {name_of(candidate.text) for candidate in candidates if candidate.place not in over_contents}
    return [c for c in candidates if c.place not in over_contents or name_of(c.text) not in elsewhere]


def _mark_title(candidates: list[Candidate]) -> None:
    """The largest heading of the first page, if the model calls it the title or no other heading is as large."""
    first = [candidate for candidate in candidates if candidate.place.page == 0]
    title = max(first, key=lambda candidate: (candidate.is_title, candidate.style.size), default=None)
    if not title or DECIMAL.match(title.text) or sum(c.place.bbox.y1 < title.place.bbox.y0 for c in first) > 3:
        return
    others = [candidate for candidate in candidates if candidate is not title]
    if not (title.is_title or (others and all(other.style.size < title.style.size for other in others))):
        return
    if title.level and any(other.level == title.level and other.style == title.style for other in others):
        return  # the file lists it as the first of several chapters
    title.level = 0
    # What stands over a title is the kind of article, or a banner.
    del candidates[: next(at for at, candidate in enumerate(candidates) if candidate is title or candidate.place.page)]


def _has_peer(bookmarks: Sequence[Bookmark], pages: Sequence[Page]) -> bool:
    """Whether a later entry of the first one's level is printed in its size, as a chapter is and a title is not."""
    wanted = [(page, name_of(text)) for text, level, page in bookmarks if level <= bookmarks[0][1]]
    numbers = {page for page, _ in wanted}
    sizes = {
        (page.index, name_of(r.text)): r.font_size
        for page in pages
        if page.index in numbers
        for r in page.regions
        if r.label in HEADINGS
    }
    return wanted[0] in sizes and any(sizes.get(entry) == sizes[wanted[0]] for entry in wanted[1:])


def _without_root(bookmarks: Sequence[Bookmark], pages: Sequence[Page]) -> Sequence[Bookmark]:
    """Journals make the title a first bookmark that holds nearly all others, which puts the sections at level 2."""
    end = next((at for at, (_, level, _) in enumerate(bookmarks) if at and level <= bookmarks[0][1]), len(bookmarks))
    if end < max(3, LEAST_ROOT_SHARE * len(bookmarks)) or bookmarks[0][2] > 0 or DECIMAL.match(bookmarks[0][0]):
        return bookmarks
    # What follows a title's entry are loose ends, such as the references, and not further trees.
    if any(level > bookmarks[0][1] for _, level, _ in bookmarks[end:]) or _has_peer(bookmarks, pages):
        return bookmarks
    return [*((text, level - 1, page) for text, level, page in bookmarks[1:end]), *bookmarks[end:]]


def find_outline(
    pages: Sequence[Page], furniture: frozenset[Place], bookmarks: Sequence[Bookmark]
) -> tuple[Heading, ...]:
    marks: dict[int, dict[str, int]] = {}
    for text, level, page in _without_root(bookmarks, pages):
        if key := name_of(text):
            marks.setdefault(page, {}).setdefault(key, level)
    candidates = _without_contents(_candidates(pages, furniture, marks), pages)
    _mark_title(candidates)
    number_levels(candidates)
    style_levels(candidates)
    return tuple(Heading(candidate.text, candidate.level or 0, *candidate.place) for candidate in candidates)
