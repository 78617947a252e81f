"""The abstract: one text among the summaries, translations and notes of a first page."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from edgelayout.results import HEADINGS, Label, Role
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.labels import label_end
from edgelayout.structure.paper.lines import TaggedLine, is_below, joined, same_size, share_of
from edgelayout.structure.paper.paragraphs import LEAST_PROSE_BYTES, Paragraph, paragraphs_of

# The white between the paragraphs of an abstract, or under its label, is at most this.
MOST_GAP_EM = 2.5
# Beyond this length, a text is no more likely to be the abstract.
USUAL_BYTES = 300
# A text counts for more under the label "Abstract", or over the keywords. It counts for less under another label, or
# after the introduction.
LABEL_WEIGHT, KEYWORDS_WEIGHT, OTHER_WEIGHT = 2.0, 1.8, 0.2
# The label and the first page are each worth a share of tagged words. Each further page costs a factor.
LABEL_SHARE, FIRST_PAGE_SHARE, PAGE_DECAY = 0.5, 0.25, 0.7
# A translation shares far fewer of its words with the paper than this part of what the abstract shares.
LEAST_FAMILIARITY = 0.45
# A line that fills less of its column ends its paragraph, with or without a full stop.
LEAST_FILL = 0.6

# What a publisher lets follow the last sentence in the same paragraph.
_TAIL = re.compile(
    r"(?<=[.!?)])\s+(?:(?:Crown )?(?:Copyright\s+)?(?:[©Ⓒⓒ]|\([cC]\) ?\d{4})|Copyright \d{4}|Published by [A-Z]"
    rf"|DOI:|{labels.RUN_IN_KEYWORDS}).*",
    re.DOTALL,
)
# Words that announce a text of their own, but can also open the last part of a structured abstract.
_LAST_PART = re.compile(r"(?:Significance|Summary)[:.] \w")
_OPENING_PARTS = frozenset({"background", "introduction"})
_CLOSING_PARTS = frozenset({"conclusion", "interpretation"})
_WORD = re.compile(r"[^\W\d_]{2,}")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _familiarity(lines: Sequence[TaggedLine], vocabulary: Set[str]) -> float:
    """The part of their words that the body has too."""
    words = words_of(" ".join(line.text for line in lines))
    return (sum(word in vocabulary for word in words) + 1) / (len(words) + 1)


class _Candidate:
    """A text that may be the abstract, growing paragraph by paragraph."""

    def __init__(
        self, weight: float, label: TaggedLine | None, start: Sequence[TaggedLine], vocabulary: Set[str]
    ) -> None:
        self.weight, self.label, self._vocabulary = weight, label, vocabulary
        self.paragraphs = [Paragraph(start)] if start else []
        self._last = start[-1] if start else label
        self._has_passed_body = False

    @property
    def lines(self) -> list[TaggedLine]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @property
    def _prose(self) -> Paragraph | None:
        return next((paragraph for paragraph in self.paragraphs if not paragraph.is_heading), None)

    @property
    def _is_structured(self) -> bool:
        return any(paragraph.part for paragraph in self.paragraphs[:2])

    @property
    def _is_open(self) -> bool:
        """Whether its last sentence is cut short."""
        prose = self._prose
        if not prose or (last := self.paragraphs[-1]).is_ended or last.is_heading:
            return False
        return last.last.box.width > LEAST_FILL * (last if len(last.lines) > 1 else prose).first.region.bbox.width

    def _is_under(self, paragraph: Paragraph, most_gap_em: float = MOST_GAP_EM) -> bool:
        return self._last is not None and is_below(paragraph.first, self._last, most_gap_em)

    def grow(self, rest: Sequence[Paragraph]) -> None:
        """Side columns, boxes and footnotes are passed over. Another label right under the text ends it."""
        aside: TaggedLine | None = None  # the last line of a box or a side column with a label of its own
        for at, paragraph in enumerate(rest):
            first, is_under = paragraph.first, self._is_under(paragraph, 2 * MOST_GAP_EM)
            if self._last and first.page > self._last.page + 1:
                break
            is_last_part = is_under and self._is_structured and paragraph.is_tagged and _LAST_PART.match(first.text)
            if paragraph.has_label and not is_last_part:
                is_rival = label_end(labels.ABSTRACT, first) and "continued" not in first.text.lower()
                if is_under and self.weight == 1 and label_end(labels.KEYWORDS, first):
                    self.weight = KEYWORDS_WEIGHT
                if is_rival or (is_under and not self._is_open):
                    break
                aside = None if label_end(labels.ABSTRACT, first) else paragraph.last
            elif aside and is_below(first, aside, MOST_GAP_EM / 2) and not is_under and not first.text[0].islower():
                aside = paragraph.last
            elif is_last_part or self._takes(paragraph, rest[at + 1] if at + 1 < len(rest) else None):
                self.paragraphs.append(paragraph)
                self._last = paragraph.last
            elif prose := self._prose:
                if paragraph.opens_body:
                    break
                is_body = paragraph.is_long and paragraph.is_prose and not paragraph.is_note
                self._has_passed_body |= is_body and first.size >= prose.first.size
        while self.paragraphs and self.paragraphs[-1].is_heading and not _has_content(self.paragraphs[-1]):
            self.paragraphs.pop()

    def _is_next_part(self, paragraph: Paragraph) -> bool:
        """The body has the same headings, but starts over with them."""
        parts = {own.part for own in self.paragraphs}
        is_new = paragraph.part not in ("", *_OPENING_PARTS, *parts)
        is_due = not (self._has_passed_body or parts & _CLOSING_PARTS)
        return self._is_structured and is_new and (paragraph.is_tagged or self._is_under(paragraph) or is_due)

    def _takes(self, paragraph: Paragraph, following: Paragraph | None) -> bool:
        first, prose, is_next = paragraph.first, self._prose, self._is_under(paragraph)
        if paragraph.is_note:
            return False
        if prose and is_next and self._is_structured and paragraph.is_keyed and same_size(first.size, prose.first.size):
            return True
        if not paragraph.is_prose:
            return False
        leads_to_tagged = following is not None and following.is_tagged
        if not prose:
            is_plain = not paragraph.is_heading or paragraph.part
            return paragraph.is_tagged or bool(is_plain and (is_next or (paragraph.part and leads_to_tagged)))
        is_alike = same_size(first.size, prose.first.size)
        if paragraph.is_heading and not (self._is_open and is_alike and first.region.label not in HEADINGS):
            heads_alike = following is not None and same_size(following.first.size, prose.first.size)
            if paragraph.part:
                return self._is_next_part(paragraph) and (heads_alike or _has_content(paragraph))
            return paragraph.is_tagged and leads_to_tagged and heads_alike and not paragraph.opens_body
        if not is_alike or self._is_translation(paragraph, prose):
            return False
        if paragraph.is_tagged or self.paragraphs[-1].is_heading or self._is_next_part(paragraph):
            return True
        if first.region.font != prose.first.region.font or first.region.label == Label.LIST_ITEM:
            return False
        if is_next:
            return self._is_open or leads_to_tagged or _is_full_line(self.paragraphs[-1], prose)
        return self._is_open and not first.text[0].isupper()

    def _is_translation(self, paragraph: Paragraph, prose: Paragraph) -> bool:
        own, usual = (_familiarity(text.lines, self._vocabulary) for text in (paragraph, prose))
        return paragraph.is_long and own < LEAST_FAMILIARITY * usual

    def score(self, first_page: int) -> float:
        lines = self.lines
        share = max(share_of(lines, Role.ABSTRACT), LABEL_SHARE * (self.weight == LABEL_WEIGHT))
        evidence = self.weight * (share + FIRST_PAGE_SHARE * (lines[0].page == first_page))
        length = min(sum(paragraph.length for paragraph in self.paragraphs) / USUAL_BYTES, 1)
        return evidence * length * _familiarity(lines, self._vocabulary) * PAGE_DECAY ** (lines[0].page - first_page)

    def text(self, joiner: LineJoiner) -> str:
        """A sub-heading goes in front of its paragraph, and a paragraph that a column or a page cuts is joined."""
        text = joined(self.paragraphs[0].lines, joiner)[0]
        for last, paragraph in pairwise(self.paragraphs):
            own = joined(paragraph.lines, joiner)[0]
            if last.is_heading and not (own[0].islower() or _has_content(last)):
                cut, glue = 0, ": " if text[-1].isalnum() else " "
            elif not paragraph.part and (not last.is_ended or _is_full_line(last, self.paragraphs[0])):
                cut, glue = joiner.seam(text, own)
            else:
                cut, glue = 0, "\n\n"
            text = text[: len(text) - cut] + glue + own
        return _TAIL.sub("", text)


def _has_content(short: Paragraph) -> bool:
    """Such as "Trial registration: NCT0123", or the last words of a text that has no full stop."""
    return short.first.text[0].islower() or any(map(str.isdigit, short.last.text[3:]))


def _is_full_line(paragraph: Paragraph, first: Paragraph) -> bool:
    """In a double-spaced text each line can be a region, and only its length says whether the paragraph goes on."""
    is_line = len(paragraph.lines) == 1 and paragraph.length > LEAST_PROSE_BYTES and paragraph is not first
    return is_line and abs(paragraph.last.box.x1 - first.first.box.x1) < 1


def _start(
    paragraph: Paragraph, rest: Sequence[Paragraph], body: TaggedLine | None, vocabulary: Set[str]
) -> _Candidate | None:
    """`body` is the introduction's heading, once it has been read. An abstract beside it or over it can come later."""
    first = paragraph.first
    in_body = body is not None and (first.page, first.box.y0) > (body.page, body.box.y0)
    if end := label_end(labels.ABSTRACT, first) or label_end(labels.DIGEST, first):
        weight = LABEL_WEIGHT if label_end(labels.ABSTRACT, first) and not in_body else OTHER_WEIGHT
        return _Candidate(
            weight, first, [line for line in (first.cut(end), *paragraph.lines[1:]) if line.text], vocabulary
        )
    if in_body or paragraph.has_label or paragraph.is_note:
        return None
    if paragraph.is_tagged or (not body and _is_placed(paragraph, rest)):
        return _Candidate(OTHER_WEIGHT if body else 1, None, paragraph.lines, vocabulary)
    return None


def _candidates(paragraphs: Sequence[Paragraph], vocabulary: Set[str]) -> Iterator[_Candidate]:
    used: set[TaggedLine] = set()
    body = None
    for at, paragraph in enumerate(paragraphs):
        if paragraph.first in used:
            continue
        if found := _start(paragraph, paragraphs[at + 1 :], body, vocabulary):
            found.grow(paragraphs[at + 1 :])
            used.update(found.lines)
            if found.paragraphs and (found.label or sum(own.length for own in found.paragraphs) >= LEAST_PROSE_BYTES):
                yield found
        elif not body and _is_introduction(paragraph):
            body = paragraph.first


def _is_placed(paragraph: Paragraph, rest: Sequence[Paragraph]) -> bool:
    """Prose that comes just before the keywords, or is long and before the introduction, needs no other sign."""
    if not (paragraph.is_long and paragraph.is_prose and rest):
        return False
    following = rest[0]
    if is_below(following.first, paragraph.last, 2 * MOST_GAP_EM) and label_end(labels.KEYWORDS, following.first):
        return True
    return any(map(_is_introduction, rest if paragraph.length > 2 * USUAL_BYTES else rest[:1]))


def _is_introduction(paragraph: Paragraph) -> bool:
    return paragraph.opens_body and paragraph.last.text.lower().endswith("introduction")


def find_abstract(
    lines: Sequence[TaggedLine], vocabulary: Set[str], joiner: LineJoiner
) -> tuple[str, list[TaggedLine]]:
    """Its text, and the lines that it and its label take. `vocabulary` holds the words of the body."""
    scored = [(found.score(lines[0].page), found) for found in _candidates(list(paragraphs_of(lines)), vocabulary)]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    if not (best and score):
        return "", []
    return best.text(joiner), [*filter(None, [best.label]), *best.lines]
