"""The abstract: one text among the summaries, translations and notes of a first page."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from edgelayout.results import Label
from edgelayout.results.page import HEADINGS
from edgelayout.structure.lines import LineJoiner
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.labels import label_end
from edgelayout.structure.paper.lines import Line, by_region, is_below, joined, same_size, share_of

# The white between the paragraphs of an abstract, or under its label, is at most this.
MOST_GAP_EM = 2.5
# A line this short is a sub-heading or a stray; prose is longer.
LEAST_PROSE_CHARACTERS = 60
# Beyond this length, a text is no more likely to be the abstract.
USUAL_CHARACTERS = 600
# How much a label counts for or against the text under it. After the introduction, a text counts as a digest.
LABEL_WEIGHT, DIGEST_WEIGHT, PAGE_DECAY = 2.0, 0.2, 0.7
# A translation shares far fewer of its words with the paper than this part of what the abstract shares.
LEAST_FAMILIARITY = 0.45

_PART = re.compile(
    r"(?:background|introduction|context|importance|rationale|motivation|objectives?|aims?|purpose|goals?|design"
    r"|settings?|participants|patients|subjects|interventions?|materials?|methods?|methodology|measurements|main"
    r"|principal|results?|findings|outcomes?|discussion|conclusions?|interpretation|implications|limitations|case"
    r"|study|trial registration|systematic review registration|ethics and dissemination|level of evidence)"
    r"\b[\w ,/&()]{0,36}?(?::|\.\s|$)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:1|I)(?:\.|\s*\|)?\s+[A-Z]")
_SENTENCE_END = re.compile(r"""[.!?。]["'”’)\]]*[\d,–-]*$""")
_TAIL = re.compile(
    r"(?<=[.!?)])\s+(?:(?:Crown )?(?:Copyright\s+)?(?:[©Ⓒⓒ]|\([cC]\) ?\d{4})|Copyright \d{4}|Published by [A-Z]"
    r"|DOI:|(?:Key ?words?|KEY ?WORDS|Key Words|Index Terms)\s?[:—]).*",
    re.DOTALL,
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_NOT_PROSE = frozenset({Label.TABLE, Label.CAPTION})
_BODY_ROLES = frozenset({"abstract", "paragraph", "list", "equation", "section"})


@dataclass(slots=True)
class _Candidate:
    weight: float = 1
    label: list[Line] = field(default_factory=list)
    paragraphs: list[list[Line]] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph]


def _length(lines: Sequence[Line]) -> int:
    return sum(len(line.text) if line.text.isascii() else len(line.text.encode()) for line in lines)


def _is_tagged(lines: Sequence[Line]) -> bool:
    return share_of(lines, "abstract") >= 0.5


def _is_label(line: Line) -> bool:
    return any(label_end(label, line) for label in (labels.ABSTRACT, labels.DIGEST, labels.KEYWORDS))


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Regions, cut where a label or a note begins, and where a byline runs into the text."""
    for region in by_region(lines):
        first = 0
        for at, line in enumerate(region[1:], 1):
            above = region[at - 1]
            may_begin = _SENTENCE_END.search(above.text) or above.role != line.role or len(above.text) < 40
            is_new = may_begin and (_is_label(line) or labels.NOTE.match(line.text))
            leaves_byline = (
                line.role == "abstract"
                and share_of(region[first:at], "abstract") < 0.2
                and above.role not in _BODY_ROLES
            )
            if is_new or (leaves_byline and not line.text[0].islower()):
                yield region[first:at]
                first = at
        yield region[first:]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class _Search:
    def __init__(self, lines: Sequence[Line], vocabulary: Set[str]) -> None:
        self._paragraphs, self._vocabulary = list(_paragraphs(lines)), vocabulary

    def familiarity(self, lines: Sequence[Line]) -> float:
        """The part of their words that the body has too."""
        words = words_of(" ".join(line.text for line in lines))
        return (sum(word in self._vocabulary for word in words) + 1) / (len(words) + 1)

    def candidates(self) -> Iterator[_Candidate]:
        used: set[Line] = set()
        in_body = False
        for at, (first, *rest) in enumerate(self._paragraphs):
            if first in used:
                continue
            found = _Candidate(DIGEST_WEIGHT if in_body else 1)
            is_introduction = first.text.lower().endswith("introduction") and _opens_body([first, *rest])
            in_body = in_body or is_introduction
            if end := label_end(labels.ABSTRACT, first) or label_end(labels.DIGEST, first):
                found.weight = LABEL_WEIGHT if label_end(labels.ABSTRACT, first) else DIGEST_WEIGHT
                found.label, rest = [first], [first.cut(end), *rest] if first.text[end:] else rest
                found.paragraphs += [rest] if rest else []
            elif _is_tagged([first, *rest]) and not (_is_label(first) or labels.NOTE.match(first.text)):
                found.paragraphs.append([first, *rest])
            else:
                continue
            self._extend(found, at + 1)
            while found.paragraphs and _is_subheading(found.paragraphs[-1]):
                found.paragraphs.pop()
            used.update(found.lines)
            if found.paragraphs:
                yield found

    def _extend(self, found: _Candidate, start: int) -> None:
        """Side columns, footnotes and running heads are passed over. What lies right under the abstract ends it."""
        for at, paragraph in enumerate(self._paragraphs[start:], start):
            first, last = paragraph[0], (found.lines or found.label)[-1]
            is_under = is_below(first, last, 2 * MOST_GAP_EM)
            is_open = bool(found.paragraphs) and not _SENTENCE_END.search(last.text)
            if first.page > last.page + 1:
                return
            if _is_label(first) and not (is_under and _is_structured(found) and _is_own_part(first)):
                is_rival = label_end(labels.ABSTRACT, first) and "continued" not in first.text.lower()
                if is_rival or (is_under and not (is_open and label_end(labels.DIGEST, first))):
                    return
            elif self._belongs(found, at, last, is_open):
                found.paragraphs.append(paragraph)
            elif _opens_body(paragraph) and found.paragraphs:
                return

    def _belongs(self, found: _Candidate, at: int, last: Line, is_open: bool) -> bool:
        paragraph, following = self._paragraphs[at], self._paragraphs[at + 1 : at + 2]
        first, is_tagged = paragraph[0], _is_tagged(paragraph)
        is_next, is_body = is_below(first, last, MOST_GAP_EM), first.role in _BODY_ROLES
        if labels.NOTE.match(first.text) or (first.region.label in _NOT_PROSE and not is_tagged):
            return False
        prose = next((lines for lines in found.paragraphs if not _is_subheading(lines)), None)
        if _is_subheading(paragraph) and not (is_open and prose and first.region.label not in HEADINGS):
            # "Introduction" can head the abstract's first part, but never a later one.
            is_part = _PART.match(first.text) and not (prose and first.text.lower().startswith("introduction"))
            heads_tagged = bool(following) and _is_tagged(following[0])
            if prose and not _is_structured(found):
                return is_tagged and heads_tagged and not is_part and not _opens_body(paragraph)
            return bool(is_part or is_tagged) and (is_tagged or heads_tagged or (is_next and not prose))
        if not prose:
            return is_tagged or (is_next and is_body)
        if not same_size(first.size, prose[0].size):
            return False
        is_long = _length(paragraph) > 3 * LEAST_PROSE_CHARACTERS
        if is_long and self.familiarity(paragraph) < LEAST_FAMILIARITY * self.familiarity(prose):
            return False
        same_font = first.region._runs.font == prose[0].region._runs.font
        is_cut = is_open or (is_next and len(found.paragraphs[-1]) == 1 and _is_full(last, prose[0]))
        if is_cut and is_body and same_font and (first.text[0].islower() or is_next):
            return True
        if is_body and _is_structured(found) and _PART.match(first.text) and not _opens_body(paragraph):
            return is_tagged or is_next
        is_between = is_next and is_body and same_font and any(_is_tagged(lines) for lines in following)
        return is_tagged or is_between


def _is_subheading(paragraph: Sequence[Line]) -> bool:
    return _length(paragraph) < LEAST_PROSE_CHARACTERS and not _SENTENCE_END.search(paragraph[-1].text)


def _is_full(line: Line, other: Line) -> bool:
    """In a double-spaced text each line can be a region, and only its length says whether the paragraph goes on."""
    return len(line.text) > LEAST_PROSE_CHARACTERS and line is not other and abs(line.box.x1 - other.box.x1) < 1


def _is_structured(found: _Candidate) -> bool:
    return bool(found.paragraphs and _PART.match(found.paragraphs[0][0].text))


def _is_own_part(line: Line) -> bool:
    """Two words that announce a text of their own elsewhere, and the last part of a structured abstract."""
    return line.role == "abstract" and bool(re.match(r"(?:Significance|Summary)[:.] \w", line.text))


def _opens_body(paragraph: Sequence[Line]) -> bool:
    first = paragraph[0]
    is_heading = first.role == "section" or first.text.lower() == "introduction"
    return _is_subheading(paragraph) and (is_heading or bool(_NUMBERED.match(first.text)))


def _text(paragraphs: Sequence[list[Line]], joiner: LineJoiner) -> str:
    """A sub-heading goes in front of its paragraph, and a paragraph that a column or a page cuts is joined."""
    texts: list[str] = []
    last: Sequence[Line] = ()
    for paragraph in paragraphs:
        text = joined(paragraph, joiner)[0]
        if last and _is_subheading(last) and not text[0].islower():
            texts[-1] += f"{':' if texts[-1][-1].isalnum() else ''} {text}"
        elif (
            last
            and (not _SENTENCE_END.search(texts[-1]) or (len(last) == 1 and _is_full(last[0], paragraphs[0][0])))
            and not (text[0].isupper() and _PART.match(text))
        ):
            cut, glue = joiner.seam(texts[-1], text)
            texts[-1] = texts[-1][: len(texts[-1]) - cut] + glue + text
        else:
            texts.append(text)
        last = paragraph
    return _TAIL.sub("", "\n\n".join(texts))


def find_abstract(lines: Sequence[Line], vocabulary: Set[str], joiner: LineJoiner) -> tuple[str, list[Line]]:
    """Its text, and the lines that it and its label take. `vocabulary` holds the words of the body."""
    search = _Search(lines, vocabulary)

    def score(found: _Candidate) -> float:
        own = found.lines
        evidence = found.weight * (share_of(own, "abstract") + 0.25 * (own[0].page == lines[0].page))
        length = min(_length(own) / USUAL_CHARACTERS, 1)
        return evidence * length * search.familiarity(own) * PAGE_DECAY ** abs(own[0].page - lines[0].page)

    best = max(search.candidates(), key=score, default=None)
    if best is None or not score(best):
        return "", []
    return _text(best.paragraphs, joiner), best.label + best.lines
