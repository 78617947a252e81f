"""Labelled pages as GLAM's training holds them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import Boxes
from edgelayout.models.glam import IMAGE_SIZE, stretched
from export.data.pageset import LabelledPage
from export.metrics import boxes_of
from export.pages import parse_pages


class Example(NamedTuple):
    page: LabelledPage
    content: _core.Content
    boxes: Boxes
    labels: list[str]
    alternatives: list[list[str]]  # for each region, the other labels that it may have
    image: NDArray[np.uint8] | None = None  # for the visual branch


def read_examples(folder: Path, pages: Iterable[LabelledPage] | None = None, visual: bool = False) -> Iterator[Example]:
    for page, parsed in parse_pages(folder, pages, IMAGE_SIZE[0] if visual else 0):
        regions, image = page["regions"], None if parsed.image is None else stretched(parsed.image)
        labels, alternatives = [r["label"] for r in regions], [r.get("alternatives", []) for r in regions]
        yield Example(page, parsed.content, boxes_of(regions), labels, alternatives, image)
