"""The ensemble's candidates, each with what both models say of it: the inputs of the scorer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import Boxes, ious, turned
from edgelayout.models.candidates import Candidate, Nodes, as_draft, choose
from edgelayout.models.ensemble.fusion import TINY, fuse, product
from edgelayout.models.glam import Glam
from edgelayout.models.vgt.snap import DRAWN, Detections, snap

# VGT's vote for a region is that of its best detection with these overlaps: the same region, a close one, a rough one.
SAME_IOU, CLOSE_IOU, ROUGH_IOU = 0.95, 0.75, 0.5


class Evidence(NamedTuple):
    members: list[NDArray[np.intp]]  # each candidate's nodes
    inputs: dict[str, NDArray[Any]]  # for the scorer


def _members(draft: _core.Draft) -> list[NDArray[np.intp]]:
    owners = draft.owners()
    order = np.argsort(owners, kind="stable")
    return np.split(order, np.searchsorted(owners[order], np.arange(len(draft))))[1:]


def _boxes(candidates: list[Candidate]) -> Boxes:
    return np.reshape([candidate.box for candidate in candidates], (-1, 4))


def _votes(overlap: Boxes, chances: NDArray[np.float32]) -> list[NDArray[np.float32]]:
    """At each overlap, for each candidate and label. A first detection of nothing stands for no match."""
    overlap, chances = np.pad(overlap, ((0, 0), (1, 0))), np.pad(chances, ((1, 0), (0, 0)))
    return [chances[((overlap >= least) * chances.max(1)).argmax(1)] for least in (SAME_IOU, CLOSE_IOU, ROUGH_IOU)]


def gather_evidence(glam: Glam, layout: _core.Layout, nodes: Nodes, found: Detections) -> Evidence:
    """The groups that the fused answers decode to, then what VGT sees better: figures, formulas, textless ones."""
    graph, is_drawn = layout.inputs(), np.array([kind in DRAWN for kind in glam.kinds])
    prediction = fuse(glam.predict(graph), graph["neighbours"], nodes, found, glam.kinds)
    detected = snap(layout, nodes, found, glam.kinds)
    seen = [c for c in choose(detected, nodes, glam.kinds) if is_drawn[c.label] or not len(c.nodes)]
    drafts = decoded, assessed = glam.decode(layout, prediction), as_draft(layout, seen, nodes, glam.kinds)
    assessed.assess(*prediction)
    members, count = [*_members(decoded), *(candidate.nodes for candidate in seen)], len(decoded)
    of_glam = {name: np.concatenate([draft.inputs()[name] for draft in drafts]) for name in ("labels", "evidence")}
    labels, texts = of_glam["labels"], [nodes.text_among(own) for own in members]
    glam_boxes = turned(np.concatenate([draft.boxes() for draft in drafts]), layout.turn)
    boxes = np.concatenate([glam_boxes[:count], _boxes(seen)])

    # Text is compared by the hull of its segments, so that the same segments are the same region to both models.
    compared = boxes.copy()
    for number, text in enumerate(texts):
        if len(text) and not is_drawn[labels[number]]:
            compared[number] = nodes.hull(text)
    overlap, agreement = ious(compared, _boxes(detected)), ious(compared[:count], compared[count:])
    weights = (overlap >= CLOSE_IOU) * found.chances.max(1) ** 2
    vgt_boxes = (product(weights, found.boxes) + TINY * boxes) / (weights.sum(1, keepdims=True) + TINY)
    votes = np.stack([np.concatenate([d.shares() for d in drafts])[:, :-1], *_votes(overlap, found.chances)], 2)
    evidence = [
        votes[np.arange(len(labels)), labels],
        votes.max(1),
        np.arange(len(members)) < count,
        [len(text) > 0 for text in texts],
        np.concatenate([agreement.max(1, initial=0), agreement.max(0, initial=0)]),
        overlap.max(1, initial=0),
        glam.rescorer(of_glam)[0] if glam.rescorer and members else np.zeros(len(members)),
        of_glam["evidence"],
    ]
    inputs = {"evidence": np.column_stack(evidence), "boxes": np.stack([boxes, glam_boxes, vgt_boxes], 1)}
    return Evidence(members, {"labels": labels} | {name: values.astype(np.float32) for name, values in inputs.items()})
