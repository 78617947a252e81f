"""VGT: a detector that sees a page's pixels and its text together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.errors import ModelError
from edgelayout.models.base import Finder, ParsedPage
from edgelayout.models.candidates import Nodes, as_draft, choose, mended, with_strays
from edgelayout.models.glam import NETWORK_FILE, Run
from edgelayout.models.manifest import Manifest
from edgelayout.models.vgt.inputs import GRID_STRIDE, TOKENIZER_FILE, Frame, Splitter, read_words, split_words
from edgelayout.models.vgt.kernels import pool, rasterise
from edgelayout.models.vgt.snap import Detections, snap
from edgelayout.runtime import Engine

STAGE_FILE = "stage-{}.onnx"  # from 1
# A processor gains nothing from a batch. This many pages of the paper's size fit a GPU of 16 GB.
GPU_BATCH_PAGES = 8
LEAST_SCORE = 0.03


class Vgt(Finder):
    def __init__(
        self, labels: Sequence[str], size: Sequence[int], splitter: Splitter, body: Run, stages: Sequence[Run]
    ) -> None:
        super().__init__(labels)
        self.size, self.pixels, self.splitter, self.body, self.stages = size, max(size), splitter, body, stages
        self.text_label = next((n for n, label in enumerate(labels) if label == "text"), None) or next(
            (n for n, role in enumerate(self.roles) if role == _core.Role.TEXT), 0
        )

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, engine: Engine) -> "Vgt":
        stages = [engine.load(folder / STAGE_FILE.format(n + 1)) for n in range(manifest.settings["stages"])]
        if not stages or list(stages[-1].output_shapes.get("scores", []))[2:] != [len(manifest.labels)]:
            raise ModelError(f"The network in {folder} does not fit the labels in its manifest.")
        splitter, body = Splitter(folder / TOKENIZER_FILE), engine.load(folder / NETWORK_FILE)
        model = cls(manifest.labels, manifest.settings["size"], splitter, body, stages)
        model.batch_pages = 1 if engine.device == "cpu" else GPU_BATCH_PAGES
        return model

    def inputs(self, page: ParsedPage) -> dict[str, NDArray[Any]]:
        """A batch of one."""
        assert page.image is not None
        frame, (text, boxes) = Frame.of(page.content, page.layout), read_words(page.layout)
        pieces = self.splitter(split_words(text), frame.parts(boxes))
        grid = rasterise(pieces.ids, pieces.boxes, self.size[0] // GRID_STRIDE, self.size[1] // GRID_STRIDE)
        return {"image": frame.image(page.image, self.size)[None], "grid": grid[None]}

    def detect(self, pages: Sequence[ParsedPage]) -> list[Detections]:
        """In the coordinates of each page's graph."""
        if not pages:
            return []
        inputs = [self.inputs(page) for page in pages]
        features, boxes, xs, ys, state = self.body(
            {name: np.concatenate([i[name] for i in inputs]) for name in inputs[0]}
        )
        for stage in self.stages:
            pooled = np.stack([pool(*page) for page in zip(features, xs, ys, strict=True)]).reshape(*xs.shape[:2], -1)
            chances, boxes, xs, ys, state = stage({"pooled": pooled, "boxes": boxes, "state": state})
        return [
            Detections(own[kept] * Frame.of(page.content, page.layout).sides, scores[kept])
            for page, own, scores, kept in zip(pages, boxes, chances, chances.max(2) >= LEAST_SCORE, strict=True)
        ]

    def find(self, pages: Sequence[ParsedPage]) -> "list[list[_core.RawRegion]]":
        return [self.regions(page.layout, found) for page, found in zip(pages, self.detect(pages), strict=True)]

    def regions(self, layout: _core.Layout, found: Detections) -> "list[_core.RawRegion]":
        regions, *inset = (self._draft(*part).finish() for part in found.split(layout))
        return self.with_inset(regions, *inset) if inset else regions

    def _draft(self, layout: _core.Layout, found: Detections) -> _core.Draft:
        nodes = Nodes.of(layout)
        chosen = choose(snap(layout, nodes, found, self.roles), nodes, self.roles)
        return as_draft(layout, mended(with_strays(chosen, nodes, self.text_label), nodes, self.roles), nodes, self.roles)
