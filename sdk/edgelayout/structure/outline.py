"""The outline: which regions are headings, by the network and the file's bookmarks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from edgelayout.results import HEADINGS, Bookmark, Heading, HeadingSource, Label, Region, RegionId, UprightPage
from edgelayout.results.styles import BOLD, ITALIC
from edgelayout.structure.asides import is_admonition
from edgelayout.structure.bookmarks import find_bookmarked
from edgelayout.structure.contents import Entry as ContentsEntry
from edgelayout.structure.levels import Entry, Look, find_levels
from edgelayout.structure.lists import is_bullet, split_marker
from edgelayout.structure.long_tables import says_continued
from edgelayout.structure.names import ANNEX, DECIMAL, NUMBER_LINE
from edgelayout.structure.network import Prediction, Predictions
from edgelayout.structure.prose import is_sentence

MAX_HEADING_CHARACTERS = 250
# With a bookmark, this probability of being a heading is enough even for a sentence or a list item.
LEAST_BOOKMARKED = 0.1
# Beside its large lines, a cover has no more text than an address.
MAX_COVER_CHARACTERS = 200
# Looking no further to either side keeps a long document linear.
NEARBY_PAGES = 3
# A stream remembers this many headings, to place the next ones under them.
HISTORY_HEADINGS = 500


@dataclass(slots=True)
class History:
    """What the earlier windows of a stream have shown."""

    entries: list[Entry] = field(default_factory=list)


@dataclass(slots=True)
class _Candidate:
    text: str
    page: UprightPage
    region: Region
    look: Look
    prediction: Prediction
    level: int | None = None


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


def _reads_as_body(text: str) -> bool:
    """Some authors set whole articles in a heading's style, and so their sentences and items get bookmarks."""
    marker, _, kind = split_marker(text)
    is_item = marker and (is_bullet(marker) or kind == "small" or text.endswith((".", ":")))
    is_statement = is_sentence(text.replace(":", ".")) and not text.endswith(("?", "？"))
    return bool(is_item) or is_statement or text.endswith((";", ","))


def _is_heading(region: Region, prediction: Prediction, is_bookmarked: bool) -> bool:
    text = region.text
    if is_bookmarked:
        return prediction.heading > LEAST_BOOKMARKED or not (region.label == Label.CAPTION or _reads_as_body(text))
    # One letter or sign heads a part of an index, unless it is a word of a script without case.
    signs = "".join(filter(str.isalnum, text[:20]))
    is_letter = len(signs) < 2 and not (signs.isalpha() and signs.lower() == signs.upper())
    return prediction.kind in HEADINGS and not (is_letter or is_admonition(text) or says_continued(text))


def _is_mistaken_header(region: Region, pages: Sequence[UprightPage]) -> bool:
    """A page header that was kept is no running line. If it is set as a heading nearby is, it is one too."""
    if region.label != Label.PAGE_HEADER or not region.text[0].isalpha():
        return False
    headings = (other for page in pages for other in page.regions if other.label == Label.SECTION_HEADER and other.text)
    return Look.of(region, region.text) in (Look.of(heading, heading.text) for heading in headings)


def _entries(
    pages: Sequence[UprightPage], predictions: Predictions, levels: Mapping[RegionId, int]
) -> Iterator[_Candidate]:
    for at, page in enumerate(pages):
        nearby = pages[max(at - NEARBY_PAGES, 0) : at + NEARBY_PAGES + 1]
        for region in page.regions:
            text, prediction = region.text, predictions[region.id]
            if region.corrected:
                if text and region.label in HEADINGS:
                    level = 0 if region.label == Label.TITLE else levels.get(region.id)
                    yield _Candidate(text, page, region, Look.of(region, text), prediction, level)
            elif not text or "\n" in text or region.label == Label.PICTURE:
                continue
            elif _is_heading(region, prediction, region.id in levels) or _is_mistaken_header(region, nearby):
                yield _Candidate(text, page, region, Look.of(region, text), prediction, levels.get(region.id))
            elif prediction.kind in (Label.TEXT, Label.LIST_ITEM) and (run_in := run_in_heading(region)):
                yield _Candidate(run_in, page, region, Look.of(region, run_in), prediction)


def _is_number_of(above: Region, entry: _Candidate) -> bool:
    """Whether it is "Chapter 2" or a large "2", over or beside the heading."""
    size = entry.region.font_size
    # An annex's number in the size of its title is a heading of its own, as the authors' tags have it.
    is_apart = (
        above.font_size < size if above.text[:1].isdigit() else ANNEX.match(above.text) and above.font_size >= size
    )
    is_numbered = DECIMAL.match(entry.text) or NUMBER_LINE.fullmatch(" ".join(entry.text.split()[:2]))
    return bool(NUMBER_LINE.fullmatch(above.text)) and not is_apart and not is_numbered


def _joined(entries: Sequence[_Candidate]) -> list[_Candidate]:
    """A heading can be in two regions: its number and its title, or its first line and its second."""
    whole: list[_Candidate] = []
    for entry in entries:
        regions = entry.page.regions
        at = next(at for at, region in enumerate(regions) if region is entry.region)
        above = regions[at - 1] if at and entry.text == entry.region.text else None
        last = whole[-1] if whole and whole[-1].region is above else None
        is_rest = last and entry.prediction.continues == last.region.id and not (entry.level and last.level)
        if above and (is_rest or _is_number_of(above, entry)) and (not last or last.text == above.text):
            entry.text, entry.region = f"{above.text} {entry.text}", above
            entry.level = (whole.pop().level if last else None) or entry.level
        whole.append(entry)
    return whole


def _is_cover(page: UprightPage) -> bool:
    texts = (region.text for region in page.regions if region.label not in (*HEADINGS, Label.PICTURE))
    return sum(map(len, texts)) <= MAX_COVER_CHARACTERS


def _mark_title(entries: list[_Candidate]) -> None:
    """The likeliest title on the first page, if the network calls it one or no other heading is as large."""
    first = [entry for entry in entries if entry.page.index == 0 and any(map(str.isalpha, entry.text))]
    title = max(first, key=lambda entry: (entry.prediction.is_title, entry.look.size), default=None)
    if any(entry.region.corrected for entry in first):
        return
    if not title or DECIMAL.match(title.text) or sum(e.region.bbox.y1 < title.region.bbox.y0 for e in first) > 3:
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
    if entries[-1].page.index and _is_cover(title.page):  # its other large lines are a subtitle, authors and a date
        entries[:] = [entry for entry in entries if entry.page.index or entry.level is not None]


def _given_levels(
    pages: Sequence[UprightPage], bookmarks: Sequence[Bookmark]
) -> tuple[dict[RegionId, int], HeadingSource]:
    """Bookmarks and tags may count their levels differently, so only one of them is used."""
    if bookmarks:
        return find_bookmarked(pages, bookmarks), HeadingSource.BOOKMARK
    tagged = ((region, region.tag) for page in pages for region in page.regions if region.tag)
    levels = {region.id: tag.level for region, tag in tagged if tag.label == Label.SECTION_HEADER and tag.level}
    return levels, HeadingSource.TAG


def find_headings(
    pages: Sequence[UprightPage],
    predictions: Predictions,
    bookmarks: Sequence[Bookmark],
    contents: Mapping[RegionId, Sequence[ContentsEntry]] | None = None,
    history: History | None = None,
) -> dict[RegionId, Heading]:
    """In reading order, each under its first region. `history` is read, and brought up to date."""
    history = history or History()
    given, source = _given_levels(pages, bookmarks)
    found = _joined([*_entries(pages, predictions, given)])
    sources = {entry.region.id: source for entry in found if entry.level}
    _mark_title(found)
    entries = [entry for entry in history.entries[-HISTORY_HEADINGS:] if entry.page < pages[0].index]
    earlier = len(entries)
    entries += [Entry(entry.text, entry.page.index, entry.look, entry.level) for entry in found]
    history.entries = entries
    return {
        entry.region.id: Heading(
            entry.text, level, *entry.page.place(entry.region), sources.get(entry.region.id, HeadingSource.MODEL)
        )
        for entry, level in zip(found, [*find_levels(entries)][earlier:], strict=True)
    }
