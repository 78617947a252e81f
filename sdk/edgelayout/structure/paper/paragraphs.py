"""The paragraphs of a first page, with what they tell of an abstract."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from edgelayout.results import Label, Role
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.labels import label_end
from edgelayout.structure.paper.lines import FLOATS, TaggedLine, by_region, share_of

# A shorter text is a sub-heading or a stray, and one that is three times as long is prose for certain.
LEAST_PROSE_BYTES = 60
# A tagger that is in doubt changes its mind from line to line, so this part of a long paragraph is a vote for all.
LEAST_TAGGED_SHARE = 0.2

SENTENCE_END = re.compile(r"""[.!?。]["'”’)\]]*[\d,–-]*$""")
# The first word of a part of a structured abstract.
_PART = re.compile(
    r"(background|introduction|context|importance|rationale|motivation|objective|aim|purpose|goal|design|setting"
    r"|participant|patient|subject|intervention|material|method|methodology|measurement|main|principal|result|finding"
    r"|outcome|discussion|conclusion|interpretation|implication|limitation|case|study|trial|systematic|ethic|level"
    r"|availability|registration)s?\b(?P<stop>[\w ,/&()]{0,36}?(?::|\.\s|$))?",
    re.IGNORECASE,
)
# A part can have any name, as "Sample size: 120".
_KEY = re.compile(r"[A-Z][^:.,]{2,45}: \S")
_NUMBERED = re.compile(r"(?:1|I)(?:\.|\s*\|)?\s+[A-Z]")
_BODY_ROLES = frozenset({Role.ABSTRACT, Role.PARAGRAPH, Role.LIST, Role.EQUATION, Role.SECTION})


def _is_label(line: TaggedLine) -> bool:
    return any(label_end(label, line) for label in (labels.ABSTRACT, labels.DIGEST, labels.KEYWORDS))


class Paragraph:
    def __init__(self, lines: Sequence[TaggedLine]) -> None:
        self.lines, self.first, self.last = lines, lines[0], lines[-1]
        self.share = share_of(lines, Role.ABSTRACT)
        # In bytes, since a Chinese character says as much as a few letters.
        self.length = sum(len(line.text.encode(errors="replace")) for line in lines)
        self.is_long = self.length > 3 * LEAST_PROSE_BYTES
        self.is_tagged = self.share >= (LEAST_TAGGED_SHARE if self.is_long else 0.5)
        self.is_ended = bool(SENTENCE_END.search(self.last.text))
        self.is_heading = self.length < LEAST_PROSE_BYTES and not self.is_ended
        self.is_keyed = bool(_KEY.match(self.first.text))
        self.is_note = labels.is_note(self.first.text)

    @cached_property
    def has_label(self) -> bool:
        return _is_label(self.first)

    @property
    def is_prose(self) -> bool:
        is_float = self.first.region.label in (*FLOATS, Label.FOOTNOTE)
        return self.is_tagged or (self.first.role in _BODY_ROLES and not is_float)

    @cached_property
    def part(self) -> str:
        """Such as "method", if it opens with "Methods:" or with that word in a style of its own."""
        found, styles = _PART.match(self.first.text), self.first.styles
        if not found or self.first.text[0].islower():
            return ""
        return found[1].lower() if found["stop"] is not None or found[1].isupper() or styles[0] != styles[-1] else ""

    @property
    def opens_body(self) -> bool:
        is_named = self.first.role == Role.SECTION or self.part == "introduction"
        return self.is_heading and (is_named or bool(_NUMBERED.match(self.first.text)))


def paragraphs_of(lines: Sequence[TaggedLine]) -> Iterator[Paragraph]:
    """Regions, cut where a label or a note begins, and where a byline runs into the text."""
    for region in by_region(lines):
        first = 0
        for at, line in enumerate(region[1:], 1):
            above = region[at - 1]
            is_short = above.box.width < 0.8 * above.region.bbox.width
            may_begin = SENTENCE_END.search(above.text) or is_short or line.role not in _BODY_ROLES
            is_new = may_begin and (_is_label(line) or labels.is_note(line.text))
            leaves_byline = line.role == Role.ABSTRACT and above.role not in _BODY_ROLES and not line.text[0].islower()
            if is_new or (leaves_byline and not share_of(region[first:at], Role.ABSTRACT)):
                yield Paragraph(region[first:at])
                first = at
        yield Paragraph(region[first:])
