"""The abstract, apart from its translations."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from edgelayout.regions.lines import LineJoiner
from edgelayout.regions.prose import ends_sentence
from edgelayout.results import Role
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.lines import TaggedLine, by_region, is_below, joined
from edgelayout.structure.paper.network import Predictions

# A shorter text without a full stop is a sub-heading. In bytes, as a Chinese character says as much as a few letters.
LEAST_PROSE_BYTES = 60
# Beyond this length, a text is no more likely to be the abstract.
USUAL_CHARACTERS = 300
# A translation shares far fewer of its words with the body than this part of what the abstract shares.
LEAST_FAMILIARITY = 0.45

_PART = re.compile(r"[A-Z][^:.,]{2,45}: \S")  # of a structured abstract, as "Sample size: 120"
_CONTINUED = re.compile(r"\(?continued (?:on|from) \w+ page\)?", re.IGNORECASE)
# What a publisher lets follow the last sentence in the same paragraph.
_TAIL = re.compile(
    r"(?<=[.!?)])\s+(?:(?:Crown )?(?:Copyright\s+)?(?:[©Ⓒⓒ]|\([cC]\) ?\d{4})|Copyright \d{4}|Published by [A-Z]"
    rf"|DOI:|{labels.RUN_IN_KEYWORDS}).*",
    re.DOTALL,
)


def _is_label(line: TaggedLine) -> bool:
    return labels.label_end(labels.ABSTRACT, line) > 0 and "continued" not in line.text.lower()


def _goes_on(last: TaggedLine, line: TaggedLine) -> bool:
    """Whether the abstract takes in a line that the network has left out, as the next after `last`."""
    if _is_label(last) or labels.is_note(line.text) or labels.label_end(labels.KEYWORDS, line):
        return _is_label(last) and line.role == Role.ABSTRACT
    is_next_part = is_below(line, last, 1) and _PART.match(last.region.text) and _PART.match(line.region.text)
    is_rest = not ends_sentence(last.text) and (line.region is last.region or line.text[0].islower())
    return line.size == last.size and line.page <= last.page + 1 and bool(is_next_part or is_rest)


def _candidates(lines: Sequence[TaggedLine], predictions: Predictions) -> Iterator[list[TaggedLine]]:
    """Each label begins a text of its own, and is its first line."""
    own, last = set[TaggedLine](), None
    for line in (line for line in lines if not _CONTINUED.fullmatch(line.text)):
        if predictions[line].part == Role.ABSTRACT or _is_label(line) or (last and _goes_on(last, line)):
            own.add(last := line)
        elif last and line.size == last.size and line.role in (Role.PARAGRAPH, Role.SECTION):
            last = None
    # What stands under the introduction's heading is the body. An abstract over it or beside it can be read later.
    for heading in (line for line in lines if line.role == Role.SECTION and line.text.lower().endswith("introduction")):
        if heading not in own:
            own = {line for line in own if line.page <= heading.page and not is_below(line, heading, inf)}
    found: list[TaggedLine] = []
    for line in lines:
        if _is_label(line) or (found and line.page > found[-1].page + 1):
            yield found
            found = []
        if line in own:
            found.append(line)
    yield found


def _text(paragraphs: Sequence[str], joiner: LineJoiner) -> str:
    """A sub-heading goes in front of its paragraph, and a paragraph that a column or a page cuts is joined."""
    text = "".join(paragraphs[:1])
    for last, own in pairwise(paragraphs):
        if ends_sentence(last) or (own[0].isupper() and ":" in own[:30]):
            cut, glue = 0, "\n\n"
        elif len(last.encode(errors="replace")) < LEAST_PROSE_BYTES and not own[0].islower():
            cut, glue = 0, ": " if last[-1].isalnum() else " "
        else:
            cut, glue = joiner.seam(text, own)
        text = text[: len(text) - cut] + glue + own
    return _TAIL.sub("", text)


def find_abstract(
    lines: Sequence[TaggedLine], predictions: Predictions, joiner: LineJoiner
) -> tuple[str, list[TaggedLine]]:
    """Its text, and the lines that it and its label take. `lines` are those of the first pages."""
    body = (line for line, said in predictions.items() if said.part in (Role.PARAGRAPH, Role.TITLE))
    vocabulary = {word for line in body for word in line.text.lower().split()}

    def familiarity(part: Sequence[TaggedLine]) -> float:
        words = [word for line in part for word in line.text.lower().split()]
        return (sum(word in vocabulary for word in words) + 1) / (len(words) + 1)

    def worth(part: Sequence[TaggedLine]) -> float:
        length = min(sum(len(line.text) for line in part), USUAL_CHARACTERS)
        return familiarity(part) * length

    best = max(_candidates(lines, predictions), key=worth)
    if not best:
        return "", []
    rest = [line for line in (best[0].cut(labels.label_end(labels.ABSTRACT, best[0])), *best[1:]) if line.text]
    regions = by_region(rest)
    usual = max((familiarity(own) for own in regions if len(own) > 1), default=0)
    # A translation stands before the abstract or after it. What lies between two familiar paragraphs stays.
    kept = [at for at, own in enumerate(regions) if len(own) < 3 or familiarity(own) >= LEAST_FAMILIARITY * usual]
    regions = regions[kept[0] : kept[-1] + 1] if kept else []
    return _text([joined(own, joiner)[0] for own in regions], joiner), best if rest else []
