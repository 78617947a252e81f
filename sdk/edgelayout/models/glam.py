"""GLAM: a graph network labels a page's nodes and edges, and C++ decodes its answers."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.errors import ModelError
from edgelayout.models.base import Finder, ParsedPage
from edgelayout.models.found import FoundPage
from edgelayout.models.glam_padding import padded, with_keys_as_inputs
from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.runtime import Engine, Forward, Inputs, Outputs
from edgelayout.runtime.sizes import at_fixed_sizes

RESCORER_FILE = "rescorer.onnx"
IMAGE_SIZE = 384, 288  # rows and columns
# The runtime takes some 25 kB for each node, so a very dense page goes through it in parts.
WINDOW_NODES = 2048


def stretched(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A rendered page as the visual branch takes it: grey, and of one size."""
    rows, columns = (
        np.linspace(0, size - 1, n).round().astype(int) for size, n in zip(pixels.shape, IMAGE_SIZE, strict=False)
    )
    image: NDArray[np.uint8] = pixels[rows][:, columns].mean(axis=2).astype(np.uint8)
    return image


def run_in_windows(network: Forward, inputs: Inputs) -> Outputs:
    count = len(inputs["nodes"])
    if count <= WINDOW_NODES:
        return network(inputs)
    answers = []
    for window in np.array_split(np.arange(count), math.ceil(count / WINDOW_NODES)):
        # What lies within two edges of the window goes in with it.
        is_in = np.zeros(count, bool)
        is_in[window] = True
        for _ in range(2):
            is_in[inputs["neighbours"][is_in]] = True
        nodes, places = np.flatnonzero(is_in), is_in.cumsum() - is_in
        part = {name: values if name == "image" else values[nodes] for name, values in inputs.items()}
        part["neighbours"] = places[part["neighbours"]].clip(max=len(nodes) - 1)
        answers.append([output[places[window]] for output in network(part)])
    return [np.concatenate(parts) for parts in zip(*answers, strict=True)]


class Glam(Finder):
    # Each page goes through the network alone, but the next then finds the weights in the processor's cache.
    batch_pages = 8
    is_small = True

    def __init__(
        self, labels: Sequence[str], network: Forward, rescorer: Forward | None = None, visual: bool = False
    ) -> None:
        super().__init__(labels)
        self.network, self.rescorer, self.visual = network, rescorer, visual
        self.pixels = IMAGE_SIZE[0] if visual else 0

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, engine: Engine) -> "Glam":
        network = engine.load(folder / NETWORK_FILE, with_keys_as_inputs if engine.wants_fixed_sizes else None)
        if list(network.output_shapes.get("classes", []))[1:] != [len(manifest.labels) + 1]:
            raise ModelError(f"The network in {folder} does not fit the labels in its manifest.")
        rescorer = engine.load(folder / RESCORER_FILE) if manifest.settings["rescorer"] else None
        visual = bool(manifest.settings["visual"])
        if engine.wants_fixed_sizes:
            return cls(manifest.labels, padded(network), rescorer and at_fixed_sizes(rescorer), visual)
        return cls(manifest.labels, network, rescorer, visual)

    def find(self, pages: Sequence[ParsedPage]) -> list[FoundPage]:
        images = [stretched(page.image) if self.visual and page.image is not None else None for page in pages]
        return self._find_all([page.layout for page in pages], images)

    def find_regions(self, layout: _core.Layout, image: NDArray[np.uint8] | None = None) -> FoundPage:
        """A visual model needs the `stretched` image."""
        return self._find_all([layout], [image])[0]

    def _find_all(self, layouts: Sequence[_core.Layout], images: Sequence[NDArray[np.uint8] | None]) -> list[FoundPage]:
        """Each step takes all pages before the next begins."""
        pages = zip(layouts, images, strict=True)
        parts = {part: image for layout, image in pages for part in (layout, layout.inset) if part}
        outputs = [self.predict(network_inputs(part, image)) for part, image in parts.items()]
        drafts = dict(zip(parts, map(self.rescore, [*map(self.decode, parts, outputs)]), strict=True))
        return [self.finish(drafts[layout], drafts[layout.inset] if layout.inset else None) for layout in layouts]

    def predict(self, inputs: Inputs) -> Outputs:
        return run_in_windows(self.network, inputs) if len(inputs["nodes"]) else [np.empty(0, np.float32)] * 4

    def decode(self, layout: _core.Layout, outputs: Outputs) -> _core.Draft:
        classes, links, margins, extents = outputs
        return layout.decode(classes, links, margins, extents, self.kinds)

    def rescore(self, draft: _core.Draft) -> _core.Draft:
        if self.rescorer and len(draft):
            draft.rescore(self.rescorer(draft.inputs())[0])
        return draft


def network_inputs(layout: _core.Layout, image: NDArray[np.uint8] | None) -> dict[str, NDArray[Any]]:
    inputs = layout.inputs()
    return inputs if image is None else inputs | {"image": image[None], "boxes": layout.image_boxes()}
