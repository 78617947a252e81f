"""COCO JSON, for correcting regions in an annotation tool."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.results import Label, Page


def image_name(name: str, page: int) -> str:
    return f"{name}-{page + 1}.png"


def to_coco(pages: Sequence[Page], dpi: float, name: str) -> str:
    """DocLayNet's classes keep DocLayNet's ids, which count from 1 in alphabetical order."""
    scale = dpi / POINTS_PER_INCH
    labels = list(dict.fromkeys([*Label, *(region.label for page in pages for region in page.regions)]))
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for page in {page.index: page for page in pages}.values():
        # In single precision, as the renderer rounds.
        width, height = (math.ceil(np.float32(side) * np.float32(scale)) for side in (page.width, page.height))
        image = {"id": page.index + 1, "file_name": image_name(name, page.index), "width": width, "height": height}
        images.append(image | {"needs_ocr": page.needs_ocr, "error": page.error})
        for region in page.regions:
            box = [round(scale * value, 2) for value in (*region.bbox[:2], region.bbox.width, region.bbox.height)]
            annotations.append(
                {"id": len(annotations) + 1, "image_id": image["id"], "category_id": labels.index(region.label) + 1}
                | {
                    "bbox": box,
                    "area": round(box[2] * box[3], 2),
                    "segmentation": [],
                    "iscrowd": 0,
                    "score": region.score,
                }
            )
    categories = [{"id": number, "name": label} for number, label in enumerate(labels, 1)]
    return (
        json.dumps({"info": {"dpi": dpi}, "images": images, "annotations": annotations, "categories": categories})
        + "\n"
    )
