"""Which regions are headings, by the network and by what the file names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from edgelayout.regions.markers import is_bullet, split_marker
from edgelayout.regions.prose import MOST_CAPITALISED_SHARE, ends_sentence, is_sentence
from edgelayout.results import HEADINGS, Label, Region, RegionId, UprightPage
from edgelayout.results.styles import BOLD, ITALIC
from edgelayout.structure.asides import is_admonition
from edgelayout.structure.bookmarks import REST, bold_lead
from edgelayout.structure.levels import Look
from edgelayout.structure.long_tables import says_continued
from edgelayout.structure.margins import LARGE_RATIO
from edgelayout.structure.names import ANNEX, DECIMAL, NUMBER_LINE
from edgelayout.structure.network import Prediction, Predictions

# A longer statement is a lead-in or a quotation, however it is set.
MAX_STATEMENT_CHARACTERS = 120
# With a bookmark, this probability of being a heading is enough even for a sentence or a list item.
LEAST_BOOKMARKED = 0.1

# A full stop or a colon, but not that of "e.g." or "3.5".
_STOP = re.compile(r"(?<!\.\w)[.:](?!\S)|(?<=\.\d)[.:](?!\S)")
# Often as large and bold as a heading: a numbered caption, a figure such as "2.6" or "10:30", and an address.
_LOOK_ALIKE = re.compile(
    r"(?:fig(?:ure|\.)?|table|chart) (?:[A-Z][-.]?)?\d[-.\d]*(?:[:.]| [-–—]) .*|(?!\d+$)[\W\d]+|\S+@\S+\.\w+|(?:https?://|www\.)\S+",
    re.IGNORECASE,
)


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
    for stop in _STOP.finditer(region.text, number.end()):
        if stop.end() > MAX_STATEMENT_CHARACTERS:
            break
        if (ord(styles[stop.start()]) | ord(styles[stop.start() - 1])) & emphasis:
            return region.text[: stop.end()]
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
    if prediction.kind not in HEADINGS or prediction.is_aside:
        return False
    # One letter or sign heads a part of an index, unless it is a word of a script without case.
    signs = "".join(filter(str.isalnum, text[:20]))
    is_letter = len(signs) < 2 and not (signs.isalpha() and signs.lower() == signs.upper())
    is_statement = len(text) > MAX_STATEMENT_CHARACTERS and text.endswith((".", ":")) and is_sentence(text[:-1] + ".")
    return not (is_letter or is_statement or is_admonition(text) or _LOOK_ALIKE.fullmatch(text))


def _is_long_heading(region: Region, prediction: Prediction, below: Region | None) -> bool:
    """The models take so many lines for a paragraph. But these are large, in title case, and over running text."""
    if not (below and below.label == Label.TEXT and region.font_size > LARGE_RATIO * below.font_size):
        return False
    if prediction.kind != Label.TEXT or prediction.is_aside or len(region.words.line_starts) < 2 or not region.id.page:
        return False
    words = [word for word in region.text.split() if word[0].isalpha()]
    is_title_case = sum(word[0].isupper() for word in words) > MOST_CAPITALISED_SHARE * len(words)
    is_names = region.text.count(",") > len(words) / 5
    return (
        is_title_case
        and not (is_names or region.text.isupper() or ends_sentence(region.text))
        and is_sentence(below.text)
    )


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
                or (region.in_image and region.id not in levels)
                or (below and below.table and says_continued(text))
            ):
                continue
            elif region.id in levels and (lead := bold_lead(region)):
                yield Candidate(lead, page, region, Look.of(region, lead), prediction, levels[region.id] or None)
            elif _is_heading(region, prediction, region.id in levels) or _is_long_heading(region, prediction, below):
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
