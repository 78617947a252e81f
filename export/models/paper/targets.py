"""What the paper network should say of each line, from a page set's words and regions."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.results import Role
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.lines import TaggedLine, by_region
from edgelayout.structure.paper.network import PARTS
from export.data.pageset import LabelledPage

UNKNOWN = -1
# Names in type that is smaller than this part of the byline's are in a citation or an address.
SMALLER = 0.93
_AUTHOR, _ABSTRACT, _KEYWORDS, _REFERENCE = map(
    PARTS.index, (Role.AUTHOR, Role.ABSTRACT, Role.KEYWORDS, Role.REFERENCE)
)


class Targets(NamedTuple):
    part: NDArray[np.int64]  # a position in `PARTS`
    begins: NDArray[np.int64]  # 1 or 0, for a line of a reference


def _holds(boxes: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For each box, which of the points lie in it."""
    return np.asarray(((boxes[:, None, :2] <= points) & (points <= boxes[:, None, 2:])).all(axis=2))


def _parts(lines: Sequence[TaggedLine], page: LabelledPage) -> list[int]:
    """A label that opens a line does not count against the line's part."""
    words = page.get("words", [])
    boxes = np.array([box for _, *box, _ in words]).reshape(-1, 4)
    parts = []
    for held in _holds(np.array([line.box for line in lines]), (boxes[:, :2] + boxes[:, 2:]) / 2):
        letters = Counter[str | None]()
        for text, *_, role in (words[at] for at in np.flatnonzero(held)):
            letters[role] += len(text) * (3 if role in PARTS[1:] else 1)
        role = max(letters, key=letters.__getitem__, default=None)
        parts.append(UNKNOWN if role is None else PARTS.index(Role(role)) if role in PARTS else 0)
    return parts


def _blocks(lines: Sequence[TaggedLine], page: LabelledPage) -> list[int]:
    items = [region for region in page.get("regions", []) if region["label"] == "list-item"]
    boxes, own = np.array([item["bbox"] for item in items]).reshape(-1, 4), np.array([line.box for line in lines])
    held = _holds(boxes, (own[:, :2] + own[:, 2:]) / 2).T
    return [items[row.argmax()].get("block", UNKNOWN) if row.any() else UNKNOWN for row in held]


def _corrected(lines: Sequence[TaggedLine], parts: Sequence[int]) -> list[int]:
    """The sources label what prints the XML's words. So a sentence of the body can be `abstract`, and a citation
    `author`, while the paper's own are only those that stand together.
    """
    # They also miss a sentence of the abstract that the body repeats.
    own = {
        line: UNKNOWN if (part, line.role) == (0, Role.ABSTRACT) else part
        for line, part in zip(lines, parts, strict=True)
    }
    for region in by_region(lines):
        found = [own[line] for line in region]
        is_note = labels.is_note(region[0].text) and _ABSTRACT in found
        if is_note or (set(found) == {UNKNOWN} and region[0].role not in PARTS[1:]):
            own.update(dict.fromkeys(region, 0))
    for above, line in pairwise(lines):
        end = labels.label_end(labels.KEYWORDS, above)
        if end and own[above] == _ABSTRACT:
            own[above] = _KEYWORDS
        if (
            own[above] == _KEYWORDS
            and own[line] == _ABSTRACT
            and (above.region is line.region or end == len(above.text))
        ):
            own[line] = _KEYWORDS
    for _, group in groupby(lines, lambda line: line.page):
        authors = [line for line in group if own[line] == _AUTHOR]
        size = max((line.size for line in authors), default=0)
        own.update({line: 0 for line in authors if line.size < SMALLER * size})
    abstract = [line for line in lines if own[line] == _ABSTRACT]
    for region in by_region(abstract):
        is_echo = region[0].page > abstract[0].page and all(line.role != Role.ABSTRACT for line in region)
        own.update(dict.fromkeys(region if is_echo else (), 0))
    return list(own.values())


def find_targets(lines: Sequence[TaggedLine], pages: dict[int, LabelledPage]) -> Targets:
    """`pages` are by index."""
    parts, blocks = list[int](), list[int]()
    for index, group in groupby(lines, lambda line: line.page):
        own = list(group)
        parts += _parts(own, pages[index]) if index in pages else [UNKNOWN] * len(own)
        blocks += _blocks(own, pages[index]) if index in pages else [UNKNOWN] * len(own)
    part, block = np.array(_corrected(lines, parts)), np.array(blocks)
    is_first = np.zeros(len(block), int)
    is_first[np.unique(block, return_index=True)[1]] = 1
    # A page can begin within an entry whose first line the source does not have.
    is_cut = np.array([line.text[:1].islower() for line in lines]) & (is_first > 0)
    return Targets(part, np.where((part == _REFERENCE) & (block != UNKNOWN) & ~is_cut, is_first, UNKNOWN))
