"""The ensemble: GLAM's and VGT's answers are fused into candidates, which a small network, the scorer, scores."""

from pathlib import Path

from edgelayout import _core
from edgelayout.errors import ModelError
from edgelayout.models.candidates import Candidate, Nodes
from edgelayout.models.ensemble.evidence import gather_evidence
from edgelayout.models.glam import Glam
from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.detector import Detector
from edgelayout.models.vgt.snap import Detections
from edgelayout.runtime import Engine, Forward
from edgelayout.runtime.sizes import at_fixed_sizes


class Ensemble(Vgt):
    def __init__(self, glam: Glam, detector: Detector, scorer: Forward) -> None:
        super().__init__(glam.labels, detector)
        self.glam, self.scorer = glam, scorer

    @classmethod
    def of(cls, folder: Path, manifest: Manifest, engine: Engine, glam: Glam, vgt: Vgt) -> "Ensemble":
        if not glam.labels == vgt.labels == manifest.labels:
            raise ModelError(f"The labels in the manifest of {folder} are not those of GLAM and VGT.")
        scorer = engine.load(folder / NETWORK_FILE)
        return cls(glam, vgt.detector, at_fixed_sizes(scorer) if engine.wants_fixed_sizes else scorer)

    def candidates(self, layout: _core.Layout, nodes: Nodes, found: Detections) -> list[Candidate]:
        members, inputs = gather_evidence(self.glam, layout, nodes, found)
        if not members:
            return []
        scores, boxes = self.scorer(inputs)
        return list(map(Candidate, members, boxes, inputs["labels"].tolist(), scores.tolist()))
