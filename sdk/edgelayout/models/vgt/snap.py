"""Boxes that were found in pixels take the nodes in them, and snap to those."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import Boxes, areas, grown, intersections, ious, turned
from edgelayout.models.candidates import RUNNING_KINDS, Candidate, Nodes

# A node is in a box if this part of it is. A shape that reaches far past a box is its backdrop.
TEXT_INSIDE, SHAPE_INSIDE = 0.5, 0.85
# A side of a figure or formula snaps to what it holds from this near, in points. Further off, the parser has missed
# some of it, or the box is rightly smaller than an image with a white border.
SNAP_REACH = 2.0
FIT_POWER = 0.3  # a box that snapping has moved far keeps less of its score
OUTWARDS = np.array([-1, -1, 1, 1], np.float32)  # for each side of a box
# Regions that hold shapes as well as text, and whose box is more than the hull of their words.
DRAWN = _core.LabelKind.FIGURE, _core.LabelKind.FORMULA


class Detections(NamedTuple):
    boxes: Boxes
    chances: NDArray[np.float32]  # for each box and label

    def split(self, layout: _core.Layout) -> "list[tuple[_core.Layout, Detections]]":
        """Of a page's detections, those of its layout and those of its inset, each in that graph's coordinates."""
        if not (inset := layout.inset):
            return [(layout, self)]
        a, b, c, d, e, f = layout.turn
        boxes = turned(turned(self.boxes - np.tile([e, f], 2), (a, c, b, d, 0, 0)), inset.turn)
        own = _glyphs_inside(inset, boxes) > _glyphs_inside(layout, self.boxes)
        rest = Detections(self.boxes[~own], self.chances[~own])
        return [(layout, rest), (inset, Detections(boxes[own], self.chances[own]))]


def _share_inside(nodes: Nodes, boxes: Boxes) -> Boxes:
    padded = grown(nodes.boxes, 0.5)  # a rule has no area
    return intersections(boxes, padded) / areas(padded)


def _glyphs_inside(layout: _core.Layout, boxes: Boxes) -> Boxes:
    nodes = Nodes.of(layout)
    return np.asarray((_share_inside(nodes, boxes) * nodes.glyphs).sum(1))


def nodes_inside(nodes: Nodes, boxes: Boxes) -> NDArray[np.bool_]:
    """For each box and node."""
    return np.asarray(_share_inside(nodes, boxes) > np.where(nodes.glyphs > 0, TEXT_INSIDE, SHAPE_INSIDE))


def snap(layout: _core.Layout, nodes: Nodes, found: Detections, kinds: Sequence[_core.LabelKind]) -> list[Candidate]:
    """One candidate for each detection."""
    is_text = nodes.glyphs > 0
    inside = nodes_inside(nodes, found.boxes)
    chances = found.chances * [layout.has_margins or kind not in RUNNING_KINDS for kind in kinds]
    candidates = []
    for box, holds, label, score in zip(found.boxes, inside, chances.argmax(1), chances.max(1).tolist(), strict=True):
        is_drawn = kinds[label] in DRAWN
        members, snapped = np.flatnonzero(holds if is_drawn else holds & is_text), box
        if is_drawn and len(members):
            hull = nodes.hull(members)
            snapped = np.where((box - hull) * OUTWARDS < SNAP_REACH, hull, box)
        elif len(members):
            snapped = nodes.hull(members)
        fit = float(ious(box[None], snapped[None])[0, 0])
        candidates.append(Candidate(members, snapped, int(label), score * fit**FIT_POWER))
    return candidates
