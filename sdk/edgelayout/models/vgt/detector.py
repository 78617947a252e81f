"""Running VGT's networks, with the pooling kernel between them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import ModelError
from edgelayout.models.base import ParsedPage
from edgelayout.models.manifest import NETWORK_FILE, TOKENIZER_FILE, Manifest
from edgelayout.models.vgt.inputs import GRID_STRIDE, Frame, Splitter
from edgelayout.models.vgt.kernels import pool, rasterise
from edgelayout.models.vgt.snap import Detections
from edgelayout.runtime import Engine, Forward

STAGE_FILE = "stage-{}.onnx"  # from 1
GPU_BATCH_PAGES = 8  # a processor gains nothing from a batch
# A box with no higher chance for any label is dropped. It is low, since a doubtful box still groups the text in it.
LEAST_SCORE = 0.03


class Detector(NamedTuple):
    size: Sequence[int]  # rows and columns of the image
    splitter: Splitter
    body: Forward
    stages: Sequence[Forward]
    batch_pages: int = 1

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, engine: Engine) -> "Detector":
        size, count = manifest.settings["size"], manifest.settings["stages"]
        is_pair = isinstance(size, list) and len(size) == 2
        if not (is_pair and all(isinstance(number, int) and number > 0 for number in (*size, count))):
            raise ModelError(f"The manifest in {folder} describes no VGT model: size {size!r}, stages {count!r}.")
        stages = [engine.load(folder / STAGE_FILE.format(n + 1)) for n in range(count)]
        if list(stages[-1].output_shapes.get("scores", []))[2:] != [len(manifest.labels)]:
            raise ModelError(f"The network in {folder} does not fit the labels in its manifest.")
        splitter, body = Splitter(folder / TOKENIZER_FILE), engine.load(folder / NETWORK_FILE)
        return cls(size, splitter, body, stages, 1 if engine.device == "cpu" else GPU_BATCH_PAGES)

    def inputs(self, page: ParsedPage) -> dict[str, NDArray[Any]]:
        assert page.image is not None
        frame, (words, boxes, _) = Frame.of(page.content, page.layout), page.layout.words()
        pieces = self.splitter(words, frame.parts(boxes))
        grid = rasterise(pieces.ids, pieces.boxes, self.size[0] // GRID_STRIDE, self.size[1] // GRID_STRIDE)
        return {"image": frame.image(page.image, self.size), "grid": grid}

    def __call__(self, pages: Sequence[ParsedPage]) -> list[Detections]:
        """In the coordinates of each page's graph."""
        inputs = [self.inputs(page) for page in pages]
        features, boxes, xs, ys, state = self.body({name: np.stack([i[name] for i in inputs]) for name in inputs[0]})
        for stage in self.stages:
            pooled = np.stack([pool(*page) for page in zip(features, xs, ys, strict=True)]).reshape(*xs.shape[:2], -1)
            chances, boxes, xs, ys, state = stage({"pooled": pooled, "boxes": boxes, "state": state})
        return [
            Detections(own[kept] * Frame.of(page.content, page.layout).sides, scores[kept])
            for page, own, scores, kept in zip(pages, boxes, chances, chances.max(2) >= LEAST_SCORE, strict=True)
        ]
