"""What is left out of the body. This is the only place that decides it.

A network judges the lines around each page's text block. The rules here hold what must be true whatever it says, and
name the evidence on which a line goes.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from edgelayout import _core
from edgelayout.models import WEIGHTS, load_helper
from edgelayout.regions.prose import is_sentence
from edgelayout.results import RUNNING_LABELS, Artifact, Label, LeftOut, Reason, Region, RegionId, UprightPage
from edgelayout.structure.margins import LARGE_RATIO, SMALL_RATIO, USUAL_SIZE, MarginLine, find_margin_lines
from edgelayout.structure.note_marks import split_mark

FOLDER = WEIGHTS / "running"
# What is left out of a page depends on no page further away than this.
REACH_PAGES = _core.REACH_PAGES
# Running lines lie within this part of the page from its edge, unless the text ends early.
MARGIN = _core.MARGIN
# The network's log odds from which a line goes. They already weigh lost words above kept running lines.
LEAST_ODDS = -2
# A line in the body's type needs these odds if the page model took it for text. If it is on one page only, it needs
# them, this score or a web address.
SURE_SCORE, SURE_ODDS = 0.6, 3
# Of the pages nearby. Fewer can be slides that share their title.
LEAST_BANNER_COPIES = 3

_OVERPRINTS: dict[Artifact | None, Reason] = {
    Artifact.WATERMARK: Reason.WATERMARK,
    Artifact.LINE_NUMBERS: Reason.LINE_NUMBERS,
}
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
# What a letter, a form or an invoice says once, near its edges: a date, or a field with its value.
_FIELD = re.compile(
    r"\d{1,4}[-./]\d\d?[-./]\d{2,4}$|[^\W\d][\w. ]{1,24}(?<!\d)[:：](?!//) ?(?:\S*\d|\S*(?: \S+){0,2}$)|.*\binvoice\b",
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


def _goes_on(paragraph: Region) -> bool:
    return paragraph.text[:1].islower() and bool(paragraph.words.line_starts)


class _Candidate:
    def __init__(self, line: MarginLine, pages: Sequence[UprightPage], odds: float) -> None:
        self._line, self._pages, self._odds = line, pages, odds
        self._page = page = pages[line.page]
        self.region = region = page.regions[line.region]
        self._is_labelled = region.label in RUNNING_LABELS
        self._is_small = region.font_size < SMALL_RATIO * line.least_size
        self._is_near_edge = line.depth < MARGIN
        # There are pages nearby, and none has anything like it.
        self._is_stray = bool(line.nearby_pages) and not (line.twins or line.recurs)

    def reason(self) -> Reason | None:
        line, region = self._line, self.region
        if is_logo(region):
            return Reason.RECURS if self._is_near_edge and line.copies >= (1 if region.artifact else 2) else None
        # Page sets call an article's imprint text or a footnote, so the network cannot learn that it goes.
        is_fine_print = self._is_imprint() or (self._is_small and region.artifact)
        is_page_label = region.text == self._page.displayed.label and self._is_near_edge and line.is_outside
        least_odds = LEAST_ODDS if self._is_labelled or self._is_small or region.artifact else SURE_ODDS
        is_believed = is_page_label or self._is_banner() or self._odds > least_odds
        reason = self._evidence() if is_believed or (is_fine_print and self._is_near_edge and line.is_outside) else None
        # A large number on one page only is a chapter's.
        if reason == Reason.PAGE_NUMBER and (not self._is_large(region) or (self._is_labelled and not self._is_stray)):
            return reason
        return None if reason and self._must_stay() else reason

    def _evidence(self) -> Reason | None:
        """The network's word alone is never enough."""
        line, region = self._line, self.region
        if not (self._is_near_edge or line.is_outside or line.recurs):
            return Reason.IN_MARGIN if self._is_imprint() else None
        # A running head that names the section has others in its place on the pages around it.
        recurs = line.recurs or line.twins > 1
        is_named = self._is_labelled or region.artifact or region.text == self._page.displayed.label
        if (recurs or is_named) and _PAGE_NUMBER.fullmatch(region.text):
            return Reason.PAGE_NUMBER
        if recurs or region.artifact:
            return Reason.RECURS if recurs else Reason.ARTIFACT
        is_address = "://" in region.text or region.text.startswith("www.")
        is_likely = region.score >= SURE_SCORE or self._odds >= SURE_ODDS or is_address
        is_sure = (is_likely or self._odds > 0) if self._is_small else (is_likely and not self._is_stray)
        is_in_margin = self._is_imprint() or (self._is_labelled and is_sure and not self._is_letterhead())
        return Reason.IN_MARGIN if is_in_margin else None

    def _must_stay(self) -> bool:
        line, region, page = self._line, self.region, self._page
        is_plain = not (self._is_labelled or self._is_small or self._is_near_edge or line.counting)
        return (
            is_plain
            # It may be the only place where a name or a chapter's title is printed. So is a lone copyright notice.
            or (self._is_large(region) and not ((self._is_labelled or self._is_banner()) and line.has_earlier_copy))
            or (self._is_stray and "©" in region.text)
            # Words that are all that a page has are its content, unless that is a scan that was not read.
            or (len(page.regions) == 1 and not (line.recurs or page.displayed.notice))
            or ((region.label == Label.FOOTNOTE or region.text[:1] in "*†") and bool(split_mark(region)[0]))
            or self._is_own_field()
            or bool(not (line.recurs or line.is_imprint) and _FIELD.match(region.text))
            or bool((line.renumbered_copies or not line.copies) and _PART_NAME.fullmatch(region.text))
            or _is_content(region.text, self._is_small, line.is_imprint)
        )

    def _is_imprint(self) -> bool:
        return self._line.is_imprint and (self._is_labelled or self.region.label in (Label.TEXT, Label.FOOTNOTE))

    def _is_own_field(self) -> bool:
        """A slide's source or contact stands at the foot of each, with other words."""
        line, region = self._line, self.region
        is_furniture = line.recurs or line.counting or line.is_imprint or region.artifact
        return line.is_low and line.twins > 0 and ": " in region.text and not is_furniture

    def _is_banner(self) -> bool:
        """Page after page has it in the margin, and it heads nothing, though it may look like any heading."""
        is_repeated = self._is_near_edge and self._line.copies >= LEAST_BANNER_COPIES
        return is_repeated and (bool(self.region.artifact) or (self._is_large(self.region) and self._cuts_a_sentence()))

    def _cuts_a_sentence(self) -> bool:
        """Whether a paragraph goes on in lower case under it, here or nearby. None does under a slide's title."""
        at, index = self._line.page, self._page.index
        return any(
            above.text == self.region.text and below.label == Label.TEXT and _goes_on(below)
            for page in self._pages[max(at - REACH_PAGES, 0) : at + REACH_PAGES + 1]
            if abs(page.index - index) <= REACH_PAGES
            for above, below in pairwise(page.regions)
        )

    def _is_large(self, region: Region) -> bool:
        return region.font_size > max(LARGE_RATIO * self._line.most_size, USUAL_SIZE + 1)

    def _is_letterhead(self) -> bool:
        """Whether it stands under a large name, or has several lines and stands beside one or another such column."""
        region = self.region
        is_column = bool(region.words.line_starts)
        reach = region.bbox.y1 if is_column else region.bbox.y0 - region.font_size
        above = (
            r for r in self._page.regions if r.label == Label.PAGE_HEADER and r is not region and r.bbox.y0 < reach
        )
        return not self._line.is_low and any(
            self._is_large(r) or (is_column and not self._is_small and r.words.line_starts) for r in above
        )


def find_left_out(pages: Sequence[UprightPage]) -> dict[RegionId, LeftOut]:
    """In the order of the pages and their regions."""
    printed = sorted([page for page in pages if page.regions], key=attrgetter("index"))
    lines, features = find_margin_lines(printed)
    odds = load_helper(FOLDER)({"lines": features})[0].tolist() if lines else []
    candidates = (_Candidate(line, printed, own) for line, own in zip(lines, odds, strict=True))
    reasons = {candidate.region.id: candidate.reason() for candidate in candidates}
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
