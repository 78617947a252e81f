"""The ensemble: GLAM and VGT each propose regions and judge the other's, and a small network weighs what they say."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import ious, turned
from edgelayout.errors import ModelError
from edgelayout.models.base import Finder, ParsedPage
from edgelayout.models.candidates import Candidate, Nodes, as_draft, choose, with_strays
from edgelayout.models.glam import NETWORK_FILE, Glam, Outputs, Run
from edgelayout.models.manifest import Manifest
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.snap import DRAWN, Detections, possible_labels, snap
from edgelayout.runtime import Engine

# VGT's vote for a region is that of its best detection with these overlaps: the same region, a close one, a rough one.
VOTE_IOUS = 0.95, 0.75, 0.5


class Hearing(NamedTuple):
    """Every candidate of either model, with what both say of it."""

    members: list[NDArray[np.intp]]
    inputs: dict[str, NDArray[Any]]


def _members(draft: _core.Draft) -> list[NDArray[np.intp]]:
    owners = draft.owners()
    order = np.argsort(owners, kind="stable")
    return np.split(order, np.searchsorted(owners[order], np.arange(len(draft))))[1:]


def hear(glam: Glam, layout: _core.Layout, nodes: Nodes, found: Detections) -> Hearing:
    prediction: Outputs = glam.predict(layout.inputs())
    detected = snap(layout, nodes, found, glam.roles)
    chosen = choose(detected, nodes, glam.roles)
    drafts = glam.decode(layout, prediction), as_draft(layout, chosen, nodes, glam.roles)
    drafts[1].assess(*prediction)
    members = [*_members(drafts[0]), *(candidate.nodes for candidate in chosen)]
    judged = {name: np.concatenate([draft.inputs()[name] for draft in drafts]) for name in ("labels", "evidence")}
    glam_boxes = turned(np.concatenate([draft.boxes() for draft in drafts]), layout.turn)
    boxes = np.array([*glam_boxes[: len(drafts[0])], *(candidate.box for candidate in chosen)], np.float32).reshape(
        -1, 4
    )
    texts = [nodes.text_among(own) for own in members]
    hulls = np.array([nodes.hull(text) if len(text) else box for text, box in zip(texts, boxes, strict=True)])

    # Text is compared by the hull of its segments, so that the same segments are the same region to both models.
    is_drawn = np.array([role in DRAWN for role in glam.roles])[judged["labels"]]
    compared = np.where(is_drawn[:, None], boxes, hulls.reshape(-1, 4))
    # One more detection, of nothing, stands for no match.
    overlap = np.pad(ious(compared, np.reshape([c.box for c in detected], (-1, 4))), ((0, 0), (0, 1)))
    chances = np.pad(found.chances, ((0, 1), (0, 0)))
    votes = [
        chances[((overlap >= least) * chances.max(1)).argmax(1)] * (overlap >= least).any(1)[:, None]
        for least in VOTE_IOUS
    ]
    weights = (overlap >= VOTE_IOUS[1])[:, :-1] * found.chances.max(1) ** 2
    vgt_boxes = (weights @ found.boxes + 1e-6 * boxes) / (weights.sum(1, keepdims=True) + 1e-6)

    own = np.arange(len(members)) < len(drafts[0])
    agreement = ious(compared[own], compared[~own])
    facts = [
        own,
        [len(text) > 0 for text in texts],
        np.concatenate([agreement.max(1, initial=0), agreement.max(0, initial=0)]),
        overlap.max(1),
        ious(boxes, vgt_boxes).diagonal() if len(boxes) < 2000 else np.ones(len(boxes)),
        glam.rescorer(judged)[0] if glam.rescorer and members else np.zeros(len(members)),
    ]
    inputs = {
        "votes": np.stack([np.concatenate([draft.shares() for draft in drafts])[:, :-1], *votes], 2),
        "evidence": np.column_stack([*facts, judged["evidence"]]),
        "boxes": np.stack([boxes, glam_boxes, vgt_boxes], 1),
    }
    return Hearing(members, {name: values.astype(np.float32) for name, values in inputs.items()})


class Ensemble(Finder):
    def __init__(self, glam: Glam, vgt: Vgt, judge: Run) -> None:
        super().__init__(glam.labels)
        self.glam, self.vgt, self.judge = glam, vgt, judge
        self.pixels, self.batch_pages = vgt.pixels, vgt.batch_pages

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, engine: Engine, glam: Glam, vgt: Vgt) -> "Ensemble":
        if not glam.labels == vgt.labels == manifest.labels:
            raise ModelError(f"The labels in the manifest of {folder} are not those of GLAM and VGT.")
        return cls(glam, vgt, engine.load(folder / NETWORK_FILE))

    def find(self, pages: Sequence[ParsedPage]) -> "list[list[_core.RawRegion]]":
        return [self.regions(page.layout, found) for page, found in zip(pages, self.vgt.detect(pages), strict=True)]

    def regions(self, layout: _core.Layout, found: Detections) -> "list[_core.RawRegion]":
        regions, *inset = (self._draft(*part).finish() for part in found.split(layout))
        return self.with_inset(regions, *inset) if inset else regions

    def _draft(self, layout: _core.Layout, found: Detections) -> _core.Draft:
        nodes = Nodes.of(layout)
        members, inputs = hear(self.glam, layout, nodes, found)
        candidates = []
        if members:
            scores, boxes = self.judge(inputs)
            scores = scores * possible_labels(layout, boxes, self.roles)
            candidates = list(map(Candidate, members, boxes, scores.argmax(1).tolist(), scores.max(1).tolist()))
        chosen = with_strays(choose(candidates, nodes, self.roles), nodes, self.vgt.text_label)
        return as_draft(layout, chosen, nodes, self.roles)
