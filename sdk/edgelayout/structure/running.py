"""What is left out of the body. This is the only place that decides it.

A network judges the lines around each page's text block. The rules here hold what must be true whatever it says, and
name the evidence on which a line goes.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from edgelayout import _core
from edgelayout.models import WEIGHTS, load_helper
from edgelayout.results import RUNNING_LABELS, Artifact, Label, LeftOut, Reason, Region, RegionId, UprightPage
from edgelayout.structure.margins import SMALL_RATIO, USUAL_SIZE, MarginLine, find_margin_lines
from edgelayout.structure.prose import is_sentence

FOLDER = WEIGHTS / "running"
# What is left out of a page depends on no page further away than this.
REACH_PAGES = _core.REACH_PAGES
# Type is as large as a heading's above this ratio to the body's.
LARGE_RATIO = 1.27
# The network's log odds from which a line goes. They already weigh lost words above kept running lines.
LEAST_ODDS = -1
# A line in the body's type that is on one page only needs a page model or a network that is as sure as this.
SURE_SCORE, SURE_ODDS = 0.6, 3

_OVERPRINTS: dict[Artifact | None, Reason] = {
    Artifact.WATERMARK: Reason.WATERMARK,
    Artifact.LINE_NUMBERS: Reason.LINE_NUMBERS,
}
_FOOTERS = Label.PAGE_FOOTER, Label.TEXT, Label.TABLE  # what the page model takes them for
_PAGE_WORD = r"(?:page?|p[aá]g(?:in[ae])?|p|seite|s|sida|side|sivu|strona|стр|страница|第)"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:{_PAGE_WORD}\W*)?(?:(?:[A-Z]{{1,2}}[-–]|\d\d?[-–])?\d{{1,4}}|[ivxlc]{{1,7}})"
    rf"(?:\W*(?:/|of|de|von|sur|di|van|av|из)\W*\d{{1,4}})?\W*(?:{_PAGE_WORD}|页|頁)?\W*",
    re.IGNORECASE,
)
# What a reader must not miss, wherever and however often it is printed: an amount, an account or a warning.
_VITAL = re.compile(
    r"[$€£¥₹] ?\d|\d ?(?:[€£]|(?:EUR|USD|GBP|CHF)\b)|\b(?:IBAN|BLZ|sort code)\b"
    r"|\b(?:total|due)\b[\w ]{0,8}:|^\W*(?:warning|caution|danger)\b",
    re.IGNORECASE,
)
# One of a series of one-page parts counts up as pages do.
_PART_NAME = re.compile(
    r"(?:exhibit|appendix|annex|attachment|schedule|invoice|order)\b[\w .:#/-]{0,16}\d", re.IGNORECASE
)


def is_logo(region: Region) -> bool:
    """The network is not asked about these."""
    return region.label == Label.PICTURE or not region.text


@lru_cache(64)  # the same lines come on page after page
def _is_content(text: str, is_small: bool, is_imprint: bool) -> bool:
    return (not is_small and is_sentence(text)) or (not is_imprint and bool(_VITAL.search(text)))


class _Candidate(NamedTuple):
    line: MarginLine
    region: Region
    page: UprightPage
    odds: float

    @property
    def is_small(self) -> bool:
        return self.region.font_size < SMALL_RATIO * self.line.least_size

    @property
    def is_stray(self) -> bool:
        """Whether there are pages nearby, and none has anything like it."""
        return bool(self.line.nearby_pages) and not (self.line.twins or self.line.recurs)

    def is_large(self, region: Region) -> bool:
        return region.font_size > max(LARGE_RATIO * self.line.most_size, USUAL_SIZE + 1)

    def is_missed(self) -> bool:
        """The running lines that the network cannot learn, since page sets lack them or call them text."""
        line, region, page, _ = self
        if not line.is_outside:
            return False
        # A page that was printed from the web has its footer right under its text, at any height.
        ends_in_page_number = line.counting > 2 and region.text[-1].isdigit() and not region.words.line_starts
        if line.is_low and (line.renumbered_copies > 1 or ends_in_page_number) and region.label in _FOOTERS:
            return True
        is_everywhere = line.copies == line.nearby_pages > 1 and not line.renumbered_copies
        is_heading = region.label == Label.SECTION_HEADER and region is page.regions[0] and not self.is_large(region)
        is_fine_print = line.is_imprint or (self.is_small and (is_everywhere or bool(region.artifact)))
        return line.is_near_edge and (is_fine_print or (is_everywhere and is_heading))

    def is_letterhead(self) -> bool:
        """Whether it stands under a large name, or beside one in several lines."""
        line, region, page, _ = self
        reach = region.bbox.y1 if region.words.line_starts else region.bbox.y0 - region.font_size
        names = (other for other in page.regions if other.label == Label.PAGE_HEADER and self.is_large(other))
        return not line.is_low and any(name.bbox.y0 < reach for name in names)

    def evidence(self) -> Reason | None:
        """The network's word alone is never enough."""
        line, region, _, odds = self
        is_around = line.is_near_edge or line.is_outside
        is_labelled, is_artifact = is_around and region.label in RUNNING_LABELS, is_around and region.artifact
        # A running head that names the section has others in its place on the pages around it.
        recurs = line.recurs or (line.twins > 1 and is_around)
        if (recurs or is_labelled or is_artifact) and _PAGE_NUMBER.fullmatch(region.text):
            return Reason.PAGE_NUMBER
        if recurs or is_artifact:
            return Reason.RECURS if recurs else Reason.ARTIFACT
        is_sure = self.is_small or (not self.is_stray and (region.score >= SURE_SCORE or odds >= SURE_ODDS))
        return Reason.IN_MARGIN if line.is_imprint or (is_labelled and is_sure and not self.is_letterhead()) else None

    def must_stay(self) -> bool:
        line, region, page, _ = self
        return (
            # It may be the only place where a name or a chapter's title is printed.
            (self.is_large(region) and not line.has_earlier_copy)
            # Words that are all that a page has are its content, unless that is a scan that was not read.
            or (len(page.regions) == 1 and not (line.recurs or page.displayed.notice))
            # So is a copyright notice that the document prints once.
            or (self.is_stray and "©" in region.text)
            or (region.label in (Label.FOOTNOTE, Label.LIST_ITEM) and not (region.artifact or line.is_imprint))
            or bool((line.renumbered_copies or not line.copies) and _PART_NAME.fullmatch(region.text))
            or _is_content(region.text, self.is_small, line.is_imprint)
        )

    def reason(self) -> Reason | None:
        line, region, _, odds = self
        if is_logo(region):
            return Reason.RECURS if line.is_near_edge and line.copies >= (1 if region.artifact else 2) else None
        reason = self.evidence() if odds > LEAST_ODDS or self.is_missed() else None
        return None if reason not in (None, Reason.PAGE_NUMBER) and self.must_stay() else reason


def find_left_out(pages: Sequence[UprightPage]) -> dict[RegionId, LeftOut]:
    """In the order of the pages and their regions."""
    printed = sorted([page for page in pages if page.regions], key=attrgetter("index"))
    lines, features = find_margin_lines(printed)
    reasons = {}
    for line, odds in zip(lines, load_helper(FOLDER)({"lines": features})[0].tolist() if lines else (), strict=True):
        region = printed[line.page].regions[line.region]
        reasons[region.id] = _Candidate(line, region, printed[line.page], odds).reason()
    left_out = {}
    for page in pages:
        for region in page.regions:
            if region.corrected:
                reason = Reason.IN_MARGIN if region.label in RUNNING_LABELS else None
            else:
                reason = _OVERPRINTS.get(region.artifact) or reasons.get(region.id)
            if reason:
                left_out[region.id] = LeftOut(region.text, reason, *page.place(region))
    return left_out
