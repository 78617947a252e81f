"""What is left out of the body. This is the only place that decides it.

A region goes only on evidence, which is given as its `Reason`. The page model's label counts as part of the evidence,
but is never enough. In doubt a region stays, and a sentence in the body's type always does.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence, Set

from edgelayout.results import HEADINGS, RUNNING_LABELS, Artifact, Label, LeftOut, Reason, RegionId, UprightPage
from edgelayout.structure.footnotes import split_mark
from edgelayout.structure.margins import LARGE_RATIO, MARGIN, OUTER_MARGIN, MarginLine, Side, find_margin_lines
from edgelayout.structure.prose import is_sentence

# A running line comes back within this many pages, left and right pages being different, and at this height in points.
REACH_PAGES, REACH_POINTS = 4, 3
# A line is set off from the text block by more than the leading, by a blank line, or by several, in ems.
LEAST_GAP_EM, CLEAR_GAP_EM, WIDE_GAP_EM = 0.5, 1.2, 4
# The model's score for a header or footer, from which small type is believed to be one, and type like the body's.
# They go with the shipped rescorer: choose them again after it, by `bench.dropped` and the checks on running lines.
LIKELY_SCORE, SURE_SCORE = 0.55, 0.65
# Below this score, a number at its end does not make a line a citation.
DOUBTFUL_SCORE = 0.35
# Below this score, columns of several lines are a letterhead or a part of a form.
SURE_OF_COLUMNS_SCORE = 0.75
# A line that begins like a field and has more words than this is a citation.
MOST_FIELD_WORDS = 5

_BY_ARTIFACT: dict[Artifact | None, Reason] = {
    Artifact.WATERMARK: Reason.WATERMARK,
    Artifact.LINE_NUMBERS: Reason.LINE_NUMBERS,
}
_DIGITS = re.compile(r"\d+")
_OUTER_NUMBER = re.compile(r"^[-–| ]{0,2}(\d{1,4})\b(?![.)]|[,/-]\d)|(?<!\d[.,/-])\b(\d{1,4})[-–| ]{0,2}$")
_PAGE_WORD = r"(?:page?|p[aá]g(?:in[ae])?|p|seite|s|sida|side|sivu|strona|стр|страница|第)"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:{_PAGE_WORD}\W*)?(?:(?:[A-Z]{{1,2}}[-–]|\d\d?[-–])?\d{{1,4}}|[ivxlc]{{1,7}})"
    rf"(?:\W*(?:/|of|de|von|sur|di|van|av|из)\W*\d{{1,4}})?\W*(?:{_PAGE_WORD}|页|頁)?\W*",
    re.IGNORECASE,
)
# What publishers and archives print around a page.
_IMPRINT = re.compile(
    r"^\W*(?:doi\b|https?://(?:dx\.)?doi\.org|copyright\W+(?:c\W+)?\d|arxiv:\d|journal homepage"
    r"|this content downloaded|downloaded (?:from|by|on)|available online|contents lists available)"
    r"|\b[ep]?issn\b|©|all rights reserved|creative\s?commons|see front matter",
    re.IGNORECASE,
)
_WEB_ADDRESS = re.compile(r"https?://|www\.")
# What a reader must not miss, wherever and however often it is printed: an amount, an account or a warning.
_VITAL = re.compile(
    r"[$€£¥₹] ?\d|\d ?(?:[€£]|(?:EUR|USD|GBP|CHF)\b)|\b(?:IBAN|BLZ|sort code)\b"
    r"|\b(?:total|due)\b[\w ]{0,8}:|^\W*(?:warning|caution|danger)\b",
    re.IGNORECASE,
)
# What a letter, a form or an invoice says near its edges: a date, or a field with its value.
_FIELD = re.compile(
    r"^\d{1,4}[-./]\d\d?[-./]\d{2,4}$|\binvoice\b"
    r"|^(?!doi|arxiv|e?-?issn)[^\W\d][\w. ]{1,24}[:：](?!//) ?(?:\S*\d|\S+(?: \S+){0,2}$)",
    re.IGNORECASE,
)
# One of a series of one-page parts counts up as pages do.
_PART_NAME = re.compile(
    r"(?:exhibit|appendix|annex|attachment|schedule|invoice|order)\b[\w .:#/-]{0,16}\d", re.IGNORECASE
)


def _outer_numbers(line: MarginLine) -> set[int]:
    """For a number at either end, how far it is ahead of the page's index. Page numbers keep that distance."""
    return {int(first or last) - line.page.index for first, last in _OUTER_NUMBER.findall(line.region.text)}


def _is_level(line: MarginLine, other: MarginLine) -> bool:
    return abs(other.region.bbox.y0 - line.region.bbox.y0) <= REACH_POINTS


def _is_copy(line: MarginLine, other: MarginLine) -> bool:
    """Of two lines with the same words: whether their numbers are the same too, or count the pages."""
    own, box, step = line.region, other.region.bbox, other.page.index - line.page.index
    if not own.text:
        return (
            _is_level(line, other)
            and abs(box.width - own.bbox.width) + abs(box.height - own.bbox.height) < REACH_POINTS
        )
    numbers = zip(_DIGITS.findall(own.text), _DIGITS.findall(other.region.text), strict=True)
    # A page that was printed from the web has its footer right under its text, at any height.
    may_move = line.side == Side.BOTTOM and (own.text != other.region.text or other.is_labelled)
    return all(int(b) - int(a) in (0, step) for a, b in numbers) and (may_move or _is_level(line, other))


def _is_artifact(line: MarginLine) -> bool:
    """Some programs mark whatever the author did not tag, so the mark alone is not enough."""
    looks_like_one = line.is_labelled or (line.is_small and line.gap > LEAST_GAP_EM)
    return bool(line.region.artifact) and line.depth < MARGIN and looks_like_one and not _FIELD.search(line.region.text)


def _is_letterhead(line: MarginLine) -> bool:
    """Whether it has several lines, and stands beside a large name or another such column."""
    own = line.region
    if not own.words.line_starts or own.score >= SURE_OF_COLUMNS_SCORE:
        return False
    beside = (r for r in line.page.regions if r is not own and r.bbox.y0 < own.bbox.y1 and r.bbox.y1 > own.bbox.y0)
    return any(other.words.line_starts or other.font_size > LARGE_RATIO * own.font_size for other in beside)


class _Neighbours:
    """Finds the lines of nearby pages that are on the same side, in the same size, and have a key in common."""

    def __init__(self, lines: Sequence[MarginLine], keys: Callable[[MarginLine], Set[Hashable]]) -> None:
        self._keys = {line: keys(line) for line in lines}
        self._groups: defaultdict[tuple[Side, Hashable], defaultdict[int, list[MarginLine]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for line, own in self._keys.items():
            for key in own:
                self._groups[line.side, key][line.page.index].append(line)

    def of(self, line: MarginLine) -> Iterator[MarginLine]:
        index, size = line.page.index, line.region.font_size
        for key in self._keys[line]:
            if len(by_page := self._groups[line.side, key]) > 1:
                for page in (*range(index - REACH_PAGES, index), *range(index + 1, index + REACH_PAGES + 1)):
                    yield from (other for other in by_page.get(page, ()) if abs(other.region.font_size - size) < 0.5)


class _Evidence:
    def __init__(self, pages: Sequence[UprightPage], lines: Sequence[MarginLine]) -> None:
        self._pages = {page.index: page for page in pages if page.regions}
        self._same_words = _Neighbours(lines, lambda line: {_DIGITS.sub("0", line.region.text)})
        self._same_numbering = _Neighbours(lines, _outer_numbers)
        self._page_numbers = {line.page.index: line for line in lines if self._is_page_number(line)}
        self._labelled = _Neighbours(lines, lambda line: {True} if line.is_labelled else set())

    def reason(self, line: MarginLine) -> Reason | None:
        if self._is_content(line):
            return None
        if self._is_page_number(line):
            return Reason.PAGE_NUMBER
        if self._recurs(line):
            return Reason.RECURS
        # Words that are all that a page has are its content, unless its content is a scan that was not read.
        is_all = len(line.page.regions) == 1 and not line.page.displayed.notice
        if line.is_large or is_all or not line.region.text:
            return None
        if _is_artifact(line):
            return Reason.ARTIFACT
        return Reason.IN_MARGIN if self._is_in_margin(line) else None

    def _is_content(self, line: MarginLine) -> bool:
        """What stays whatever speaks against it."""
        region, text = line.region, line.region.text
        if (not line.is_small and is_sentence(text)) or (_VITAL.search(text) and not _IMPRINT.search(text)):
            return True
        if _PART_NAME.fullmatch(text):
            return all(other.region.text != text for other in self._same_words.of(line))
        if region.label == Label.LIST_ITEM:
            return not region.artifact
        return region.label == Label.FOOTNOTE and bool(text and split_mark(region)[0])

    def _is_page_number(self, line: MarginLine) -> bool:
        if not _PAGE_NUMBER.fullmatch(line.region.text):
            return False
        counts_pages = any(self._same_numbering.of(line))
        if line.is_labelled or line.region.artifact:
            is_sure = line.region.score >= SURE_SCORE or (line.side == Side.BESIDE and line.depth < OUTER_MARGIN)
            return counts_pages or is_sure or (not line.is_large and (line.side != Side.WITHIN or line.depth < MARGIN))
        return counts_pages and not line.is_large and line.gap > LEAST_GAP_EM

    def _recurs(self, line: MarginLine) -> bool:
        region = line.region
        copies = [other for other in self._same_words.of(line) if _is_copy(line, other)]
        is_marked = any(other.is_labelled or other.region.artifact for other in (line, *copies))
        if line.is_large:
            # It may be the only place where a name or a chapter's title is printed, so its first copy stays.
            return line.is_labelled and any(other.page.index < line.page.index for other in copies)
        if not region.text:
            return line.depth < MARGIN and len(copies) >= (1 if is_marked else 2)
        if region.label not in (*HEADINGS, Label.CAPTION) and "\n" not in region.text:
            # Its words change with the section, but it has the page number, like the running lines around it.
            numbered = [other for other in self._same_numbering.of(line) if other.is_labelled]
            if len(numbered) >= (1 if line.is_labelled else 2) and line.gap > 0:
                return True
        if not copies:
            return False
        counts_pages = any(other.region.text != region.text for other in copies)
        if region.label == Label.TABLE:
            return bool(region.artifact) or (
                counts_pages and len(copies) >= 2 and line.depth < MARGIN and not _FIELD.search(region.text)
            )
        if counts_pages and (is_marked or (line.side == Side.BOTTOM and len(copies) >= 2)):
            return True
        if not is_marked and (len(copies) < 2 or counts_pages):
            return False  # two slides can have one title, and "Question 1" is followed by "Question 2"
        if line.depth < OUTER_MARGIN or region.artifact:
            return line.is_small or line.side == Side.TOP or bool(region.artifact) or not _FIELD.search(region.text)
        if line.is_small:
            return is_marked or (line.depth < MARGIN and line.gap > CLEAR_GAP_EM)
        return is_marked and line.gap > (0 if line.is_labelled else LEAST_GAP_EM) and not _FIELD.search(region.text)

    def _is_clear_of_neighbours(self, line: MarginLine) -> bool:
        """The titles of appendices also stand in one place, but other pages have their text there."""
        index, (_, top, _, bottom) = line.page.index, line.region.bbox
        pages = [
            self._pages[near] for near in range(index - REACH_PAGES, index + REACH_PAGES + 1) if near in self._pages
        ]
        taken = sum(
            any(
                r.text and r.label not in RUNNING_LABELS and r.bbox.y0 < bottom and r.bbox.y1 > top
                for r in page.regions
            )
            for page in pages
        )
        return line.side == Side.BESIDE or 4 * taken <= len(pages)

    def _is_in_margin(self, line: MarginLine) -> bool:
        """For a line that stands on this page only."""
        region, text = line.region, line.region.text
        is_imprint = bool(_IMPRINT.search(text))
        has_address, is_far_out = bool(_WEB_ADDRESS.search(text)), line.depth < OUTER_MARGIN
        if not line.is_labelled:
            is_set_off = line.gap > (0 if line.is_small else LEAST_GAP_EM) and line.depth < MARGIN
            return (
                region.label in (Label.TEXT, Label.FOOTNOTE)
                and is_set_off
                and (is_imprint or (has_address and is_far_out and region.score < LIKELY_SCORE))
            )
        if is_imprint:
            return line.depth < MARGIN or line.gap > LEAST_GAP_EM or line.is_small or region.score >= SURE_SCORE
        if _is_letterhead(line) and not has_address:
            return False
        is_sure = region.score >= SURE_SCORE
        if _FIELD.search(text) and not (
            line.is_small and is_sure and is_far_out and len(region.words) > MOST_FIELD_WORDS
        ):
            return False
        # A running head that names the section has others in its place on the pages around it.
        has_twin = any(_is_level(line, other) for other in self._labelled.of(line)) and self._is_clear_of_neighbours(
            line
        )
        is_likely, stands_off = region.score >= LIKELY_SCORE, is_far_out and line.gap > WIDE_GAP_EM
        has_number = bool(_OUTER_NUMBER.search(text)) and region.score >= DOUBTFUL_SCORE
        cites = (has_address or has_number) and not line.is_alone
        # If the next page or the one before has nothing like it, it is no running line.
        has_neighbour = line.page.index - 1 in self._pages or line.page.index + 1 in self._pages
        if line.is_small:
            is_plausible = not has_neighbour and (is_likely or stands_off)
            # The first page of an article has its own citation line.
            is_citation = cites and (not has_neighbour or line.page.index == 0)
            number = self._page_numbers.get(line.page.index)
            is_numbered = not has_neighbour and number is not None and _is_level(line, number)
            return line.gap > LEAST_GAP_EM and (has_twin or is_citation or is_plausible or is_numbered)
        if line.gap < (LEAST_GAP_EM if is_sure and is_far_out else CLEAR_GAP_EM) or line.depth > MARGIN:
            return False
        if has_twin:
            return is_likely
        return not has_neighbour and (
            is_sure or cites or (stands_off and not line.is_alone) or bool(line.page.displayed.notice)
        )


def find_left_out(pages: Sequence[UprightPage]) -> dict[RegionId, LeftOut]:
    """In the order of the pages and their regions."""
    lines = find_margin_lines(pages)
    evidence = _Evidence(pages, lines)
    reasons = {line.region.id: evidence.reason(line) for line in lines}
    return {
        region.id: LeftOut(region.text, reason, *page.place(region))
        for page in pages
        for region in page.regions
        if (reason := _BY_ARTIFACT.get(region.artifact) or reasons.get(region.id))
    }
