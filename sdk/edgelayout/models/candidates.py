"""From regions that may overlap and repeat each other to one region for each segment of a page."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import Boxes, areas, grown, intersections

# A region without text is kept from this score. One with text is kept at any, or its text would be lost.
LEAST_TEXTLESS_SCORE = 0.4
# It repeats a better region if this part of either lies in the other.
REPEAT_SHARE = 0.5
# The score of a stray: a segment that no candidate covers.
STRAY_SCORE = 0.01
# A fragment has less than this score, and touches what is this near, in points. A page is searched for this many.
FRAGMENT_SCORE, FRAGMENT_REACH, MAX_FRAGMENTS = 0.1, 6.0, 500
RUNNING_KINDS = _core.LabelKind.HEADER, _core.LabelKind.FOOTER


class Candidate(NamedTuple):
    """Boxes here are in the graph's coordinates."""

    nodes: NDArray[np.intp]
    box: Boxes
    label: int
    score: float


class Nodes(NamedTuple):
    boxes: Boxes
    glyphs: NDArray[np.float32]  # 0 for a shape

    @classmethod
    def of(cls, layout: _core.Layout) -> "Nodes":
        geometry = layout.geometry()
        return cls(geometry[:, :4], geometry[:, 6])

    def text_among(self, nodes: NDArray[np.intp]) -> NDArray[np.intp]:
        return nodes[self.glyphs[nodes] > 0]

    def hull(self, nodes: NDArray[np.intp]) -> Boxes:
        boxes = self.boxes[nodes]
        return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def _repeats(candidate: Candidate, chosen: Sequence[Candidate], kinds: Sequence[_core.LabelKind]) -> bool:
    """Text may lie on a picture, so a picture repeats only what it lies in, or the pictures and tables in it."""
    if not chosen:
        return False
    boxes = np.array([other.box for other in chosen])
    shared = intersections(boxes, candidate.box[None])[:, 0]
    is_figure = np.array([kinds[other.label] == _core.LabelKind.FIGURE for other in chosen])
    holds = (shared > REPEAT_SHARE * areas(boxes)) & (is_figure | (kinds[candidate.label] != _core.LabelKind.FIGURE))
    return bool(holds.any() or shared.sum() > REPEAT_SHARE * areas(candidate.box[None])[0])


def choose(candidates: Sequence[Candidate], nodes: Nodes, kinds: Sequence[_core.LabelKind]) -> list[Candidate]:
    """The best candidates take their nodes first. One that has lost some goes on with the rest, and a lower score."""
    queue = [(-candidate.score, number, candidate) for number, candidate in enumerate(candidates)]
    heapq.heapify(queue)
    is_free, chosen = np.ones(len(nodes.boxes), bool), list[Candidate]()
    while queue:
        _, number, candidate = heapq.heappop(queue)
        free = candidate.nodes[is_free[candidate.nodes]]
        glyphs, free_glyphs = nodes.glyphs[candidate.nodes].sum(), nodes.glyphs[free].sum()
        if free_glyphs < glyphs:
            if free_glyphs:
                share = float(free_glyphs / glyphs)
                keeps_box = kinds[candidate.label] == _core.LabelKind.FIGURE and share > REPEAT_SHARE
                box = candidate.box if keeps_box else nodes.hull(nodes.text_among(free))
                rest = Candidate(free, box, candidate.label, candidate.score * share**2)
                heapq.heappush(queue, (-rest.score, number, rest))
        elif glyphs or (candidate.score >= LEAST_TEXTLESS_SCORE and not _repeats(candidate, chosen, kinds)):
            is_free[free] = False
            chosen.append(candidate._replace(nodes=free))
    return chosen


def with_fragments_joined(
    chosen: Sequence[Candidate], nodes: Nodes, kinds: Sequence[_core.LabelKind]
) -> list[Candidate]:
    """A doubtful fragment that touches a better region is a line that its box fell short of, and joins it."""
    kept = list(chosen)
    boxes, scores = np.reshape([c.box for c in kept], (-1, 4)), np.array([c.score for c in kept])
    is_open = np.array([kinds[c.label] not in RUNNING_KINDS and len(c.nodes) > 0 for c in kept], bool)
    joined = set()
    for at in np.flatnonzero(scores < FRAGMENT_SCORE)[:MAX_FRAGMENTS]:
        fragment = kept[at]
        if not len(text := nodes.text_among(fragment.nodes)):
            continue
        hull = nodes.hull(text)
        touch = intersections(boxes, grown(hull[None], FRAGMENT_REACH))[:, 0] * (is_open & (scores >= FRAGMENT_SCORE))
        if touch.any():
            host = kept[best := int(touch.argmax())]
            boxes[best] = np.concatenate([np.minimum(host.box[:2], hull[:2]), np.maximum(host.box[2:], hull[2:])])
            kept[best] = host._replace(nodes=np.concatenate([host.nodes, text]), box=boxes[best])
            joined.add(at)
    return [candidate for at, candidate in enumerate(kept) if at not in joined]


def with_strays(chosen: Sequence[Candidate], nodes: Nodes, label: int) -> list[Candidate]:
    is_stray = nodes.glyphs > 0
    for candidate in chosen:
        is_stray[candidate.nodes] = False
    return [*chosen, *(Candidate(node, nodes.boxes[node[0]], label, STRAY_SCORE) for node in np.argwhere(is_stray))]


def as_draft(
    layout: _core.Layout, chosen: Sequence[Candidate], nodes: Nodes, kinds: Sequence[_core.LabelKind]
) -> _core.Draft:
    owners = np.full(len(nodes.boxes), -1, np.int32)
    for number, candidate in enumerate(chosen):
        owners[candidate.nodes] = number
    return layout.gather(owners, [c.box for c in chosen], [c.label for c in chosen], [c.score for c in chosen], kinds)
