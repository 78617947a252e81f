"""Which regions are headings, by the network and by what the file names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from edgelayout.regions.markers import is_bullet, split_marker
from edgelayout.regions.prose import is_sentence
from edgelayout.results import HEADINGS, Label, Region, RegionId, UprightPage
from edgelayout.results.styles import BOLD, ITALIC
from edgelayout.structure.asides import is_admonition
from edgelayout.structure.bookmarks import REST, bold_lead
from edgelayout.structure.levels import Look
from edgelayout.structure.long_tables import says_continued
from edgelayout.structure.names import ANNEX, DECIMAL, NUMBER_LINE
from edgelayout.structure.network import Prediction, Predictions

MAX_HEADING_CHARACTERS = 250
# With a bookmark, this probability of being a heading is enough even for a sentence or a list item.
LEAST_BOOKMARKED = 0.1


@dataclass(slots=True)
class Candidate:
    """A heading on its way into the outline."""

    text: str
    page: UprightPage
    region: Region  # its first
    look: Look
    prediction: Prediction
    level: int | None = None


def _run_in_heading(region: Region) -> str | None:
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


def _is_heading(region: Region, prediction: Prediction, is_named: bool) -> bool:
    text = region.text
    if is_named:
        return prediction.heading > LEAST_BOOKMARKED or not (region.label == Label.CAPTION or _reads_as_body(text))
    # One letter or sign heads a part of an index, unless it is a word of a script without case.
    signs = "".join(filter(str.isalnum, text[:20]))
    is_letter = len(signs) < 2 and not (signs.isalpha() and signs.lower() == signs.upper())
    return prediction.kind in HEADINGS and not (is_letter or is_admonition(text) or prediction.is_aside)


def _entries(
    pages: Sequence[UprightPage], predictions: Predictions, levels: Mapping[RegionId, int]
) -> Iterator[Candidate]:
    for page in pages:
        for region, below in zip_longest(page.regions, page.regions[1:]):
            text, prediction = region.text, predictions[region.id]
            if region.corrected:
                if text and region.label in HEADINGS:
                    level = 0 if region.label == Label.TITLE else levels.get(region.id) or None
                    yield Candidate(text, page, region, Look.of(region, text), prediction, level)
            elif (
                not text
                or "\n" in text
                or region.label == Label.PICTURE
                or (below and below.table and says_continued(text))
            ):
                continue
            elif region.id in levels and (lead := bold_lead(region)):
                yield Candidate(lead, page, region, Look.of(region, lead), prediction, levels[region.id] or None)
            elif _is_heading(region, prediction, region.id in levels):
                yield Candidate(text, page, region, Look.of(region, text), prediction, levels.get(region.id) or None)
            elif prediction.kind in (Label.TEXT, Label.LIST_ITEM) and (run_in := _run_in_heading(region)):
                yield Candidate(run_in, page, region, Look.of(region, run_in), prediction)


def _is_number_of(above: Region, entry: Candidate) -> bool:
    """Whether it is "Chapter 2" or a large "2", over or beside the heading."""
    size = entry.region.font_size
    # An annex's number in the size of its title is a heading of its own, as the authors' tags have it.
    is_apart = (
        above.font_size < size if above.text[:1].isdigit() else ANNEX.match(above.text) and above.font_size >= size
    )
    is_numbered = DECIMAL.match(entry.text) or NUMBER_LINE.fullmatch(" ".join(entry.text.split()[:2]))
    return bool(NUMBER_LINE.fullmatch(above.text)) and not is_apart and not is_numbered


def _joined(entries: Sequence[Candidate]) -> list[Candidate]:
    """A heading can be in two regions: its number and its title, or its first line and its second."""
    whole: list[Candidate] = []
    for entry in entries:
        regions = entry.page.regions
        at = next(at for at, region in enumerate(regions) if region is entry.region)
        above = regions[at - 1] if at and entry.text == entry.region.text else None
        last = whole[-1] if whole and whole[-1].region is above else None
        is_rest = last and entry.prediction.continues == last.region.id and not (entry.level and last.level)
        if entry.level == REST:
            is_rest, entry.level = bool(last), None
        if above and (is_rest or _is_number_of(above, entry)) and (not last or last.text == above.text):
            entry.text, entry.region = f"{above.text} {entry.text}", above
            entry.level = (whole.pop().level if last else None) or entry.level
        whole.append(entry)
    return whole


def find_candidates(
    pages: Sequence[UprightPage], predictions: Predictions, named: Mapping[RegionId, int]
) -> list[Candidate]:
    """`named` has the regions that bookmarks, tags or contents entries name, with their level, or 0 for none."""
    return _joined([*_entries(pages, predictions, named)])
