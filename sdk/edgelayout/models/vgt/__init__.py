"""VGT: a detector that sees a page's pixels and its text together."""

from collections.abc import Sequence
from pathlib import Path

from edgelayout import _core
from edgelayout.models.base import Finder, ParsedPage
from edgelayout.models.candidates import Candidate, Nodes, as_draft, choose, with_fragments_joined, with_strays
from edgelayout.models.found import FoundPage
from edgelayout.models.manifest import Manifest
from edgelayout.models.vgt.detector import Detector
from edgelayout.models.vgt.snap import Detections, snap
from edgelayout.results import Label
from edgelayout.runtime import Engine


class Vgt(Finder):
    def __init__(self, labels: Sequence[str], detector: Detector) -> None:
        super().__init__(labels)
        self.detector, self.pixels, self.batch_pages = detector, max(detector.size), detector.batch_pages
        plain = [n for n, kind in enumerate(self.kinds) if kind == _core.LabelKind.TEXT] or [0]
        self._stray_label = labels.index(Label.TEXT) if Label.TEXT in labels else plain[0]

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, engine: Engine) -> "Vgt":
        return cls(manifest.labels, Detector.load(folder, manifest, engine))

    def find(self, pages: Sequence[ParsedPage]) -> list[FoundPage]:
        return [self.regions(page.layout, found) for page, found in zip(pages, self.detector(pages), strict=True)]

    def regions(self, layout: _core.Layout, found: Detections) -> FoundPage:
        return self.finish(*(self._draft(*part) for part in found.split(layout)))

    def candidates(self, layout: _core.Layout, nodes: Nodes, found: Detections) -> list[Candidate]:
        return snap(layout, nodes, found, self.kinds)

    def _draft(self, layout: _core.Layout, found: Detections) -> _core.Draft:
        nodes = Nodes.of(layout)
        chosen = with_strays(choose(self.candidates(layout, nodes, found), nodes, self.kinds), nodes, self._stray_label)
        return as_draft(layout, with_fragments_joined(chosen, nodes, self.kinds), nodes, self.kinds)
