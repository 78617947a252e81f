"""The outline: the title, and the headings with their levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from edgelayout.regions.prose import is_sentence
from edgelayout.results import HEADINGS, Bookmark, Heading, HeadingSource, Label, RegionId, UprightPage
from edgelayout.structure.bookmarks import find_bookmarked
from edgelayout.structure.contents import Entry as ContentsEntry
from edgelayout.structure.contents import listed_headings
from edgelayout.structure.headings import LEAST_BOOKMARKED, Candidate, find_candidates
from edgelayout.structure.levels import Entry, Look, find_levels
from edgelayout.structure.names import DECIMAL
from edgelayout.structure.network import Predictions

# Beside its large lines, a cover has no more text than an address. A title page has no longer sentence.
MAX_COVER_CHARACTERS = 200
# Title pages lie before the contents, unless those come later than this page.
MAX_FRONT_PAGES = 12
# Fewer bookmarks than this are often what a program added by itself, and say less than tags.
LEAST_BOOKMARKS = 3
# A stream remembers this many headings, to place the next ones under them.
HISTORY_HEADINGS = 500
# The title of a slide is at least this share of its height; a heading on a sheet that lies on its side is smaller.
LEAST_SLIDE_TITLE_SHARE = 0.035
# Slide programs shrink a long title to fit, so the titles of slides are ranked as if all were set like this.
_SLIDE_TITLE = Look(size=1000, is_capitals=False, is_bold=True, is_upright=True, font=0)


@dataclass(slots=True)
class History:
    """What the earlier windows of a stream have shown."""

    entries: list[Entry] = field(default_factory=list)
    contents: dict[RegionId, Sequence[ContentsEntry]] = field(default_factory=dict)


def _mark_title(entries: list[Candidate]) -> None:
    """The likeliest title on the first page, if the network calls it one or no other heading is as large."""
    first = [entry for entry in entries if entry.page.index == 0 and any(map(str.isalpha, entry.text))]
    title = max(first, key=lambda entry: (entry.prediction.is_title, entry.look.size), default=None)
    if not title or any(entry.region.corrected for entry in first):
        return
    if DECIMAL.match(title.text) or sum(e.region.bbox.y1 < title.region.bbox.y0 for e in first) > 3:
        return
    others = [entry for entry in entries if entry is not title]
    is_largest = others and all(other.look.size < title.look.size for other in others)
    if not (title.prediction.is_title or is_largest):
        return
    if title.level and any(other.level == title.level and other.look == title.look for other in others):
        return  # the file lists it as the first of several chapters
    title.level = 0
    # What stands over a title is the kind of article, or a banner.
    del entries[: next(at for at, entry in enumerate(entries) if entry is title or entry.page.index)]


def _title_pages(pages: Sequence[UprightPage], entries: Sequence[Candidate], contents_page: int) -> set[int]:
    """Their large lines are a subtitle, authors, a university and a date."""
    found = set()
    for page in pages[:MAX_FRONT_PAGES]:
        texts = [region for region in page.regions if region.label not in (*HEADINGS, Label.PICTURE)]
        if page.index < contents_page < MAX_FRONT_PAGES and page.width < page.height:
            # Under a single heading, a few lines are a dedication or thanks.
            has_body = sum(entry.page is page for entry in entries) < 2 or any(
                r.label in (Label.TABLE, Label.LIST_ITEM)
                or (len(r.text) > MAX_COVER_CHARACTERS and is_sentence(r.text))
                for r in texts
            )
        elif not page.index and entries and entries[0].level == 0 and entries[-1].page.index:
            has_body = sum(len(region.text) for region in texts) > MAX_COVER_CHARACTERS
        else:
            continue
        if not has_body:
            found.add(page.index)
    return found


def _mark_slide_titles(entries: Sequence[Candidate]) -> None:
    """On a wide page, the first heading if it is large, and the largest."""
    for _, (first, *others) in groupby(entries, lambda entry: entry.page.index):
        page = first.page
        is_slide = page.width > page.height and first.look.size >= LEAST_SLIDE_TITLE_SHARE * page.height
        if is_slide and all(other.look.size < first.look.size for other in others):
            first.look = _SLIDE_TITLE


def _tagged_levels(pages: Sequence[UprightPage], predictions: Predictions) -> dict[RegionId, int]:
    """Authors choose a heading's style for its looks, so the network must also see something of a heading."""
    return {
        region.id: region.tag.level
        for page in pages
        for region in page.regions
        if region.tag and region.tag.label == Label.SECTION_HEADER and region.tag.level
        if region.label != Label.CAPTION and predictions[region.id].heading > LEAST_BOOKMARKED
    }


def _named(
    pages: Sequence[UprightPage],
    predictions: Predictions,
    bookmarks: Sequence[Bookmark],
    contents: Mapping[RegionId, Sequence[ContentsEntry]],
) -> tuple[dict[RegionId, int], HeadingSource]:
    """Bookmarks, tags and contents pages may count their levels differently, so only one of them is used."""
    if len(bookmarks) < LEAST_BOOKMARKS and (levels := _tagged_levels(pages, predictions)):
        return levels, HeadingSource.TAG
    if len(bookmarks) < LEAST_BOOKMARKS and len(listed := listed_headings(contents, pages)) > len(bookmarks):
        # A number tells a level more surely than an entry's indent does.
        marks = [mark._replace(level=0) if DECIMAL.match(mark.text) else mark for mark in listed]
        return find_bookmarked(pages, marks), HeadingSource.MODEL
    return find_bookmarked(pages, bookmarks), HeadingSource.BOOKMARK


def find_headings(
    pages: Sequence[UprightPage],
    predictions: Predictions,
    bookmarks: Sequence[Bookmark],
    contents: Mapping[RegionId, Sequence[ContentsEntry]] | None = None,
    history: History | None = None,
) -> dict[RegionId, Heading]:
    """In reading order, each under its first region. `history` is read, and brought up to date."""
    history = history or History()
    history.contents.update(contents or {})
    named, source = _named(pages, predictions, bookmarks, history.contents)
    found = find_candidates(pages, predictions, named)
    sources = {entry.region.id: source for entry in found if entry.level}
    _mark_title(found)
    covers = _title_pages(pages, found, min((region.page for region in history.contents), default=0))
    found = [e for e in found if e.page.index not in covers or e.level is not None or e.region.corrected]
    _mark_slide_titles(found)

    earlier = [entry for entry in history.entries[-HISTORY_HEADINGS:] if entry.page < pages[0].index]
    history.entries = earlier + [Entry(entry.text, entry.page.index, entry.look, entry.level) for entry in found]
    levels = [*find_levels(history.entries)][len(earlier) :]
    return {
        entry.region.id: Heading(
            entry.text, level, *entry.page.place(entry.region), sources.get(entry.region.id, HeadingSource.MODEL)
        )
        for entry, level in zip(found, levels, strict=True)
    }
