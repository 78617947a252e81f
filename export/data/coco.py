"""COCO annotations of page images, carried over to the single-page PDFs that the images were rendered from."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from export.data.boxes import Box
from export.data.content import page_box
from export.data.pageset import LabelledPage

Record = dict[str, Any]
Annotations = list[tuple[str, list[float]]]  # each a label, and x, y, width and height in pixels


def read_images(annotations: Path) -> list[tuple[Record, Annotations]]:
    """Each image's record and its annotations. Labels are the file's own category names, in lower case."""
    coco = json.loads(annotations.read_bytes())
    if not isinstance(coco, dict) or not {"categories", "images", "annotations"} <= coco.keys():
        raise ValueError(f"{annotations} is not a COCO file with categories, images and annotations")
    labels = {category["id"]: category["name"].lower() for category in coco["categories"]}
    by_image = defaultdict(list)
    for annotation in coco["annotations"]:
        by_image[annotation["image_id"]].append((labels[annotation["category_id"]], annotation["bbox"]))
    return [(image, by_image[image["id"]]) for image in coco["images"]]


def labelled_page(file: Path, page: Box, image: Record, found: Annotations) -> LabelledPage:
    """`file` has one page, whose box in points is `page`."""
    boxes = [(label, in_points(bbox, image, page)) for label, bbox in found]
    return page.page_of(file, 0) | {"regions": [box.labelled(label) for label, box in boxes if box.area > 0]}


def read_coco(annotations: Path, pdf_folder: Path) -> Iterator[tuple[Record, LabelledPage]]:
    """Each image's record and its page, whose PDF has the image's stem and lies anywhere under `pdf_folder`."""
    pdfs = {pdf.stem: pdf for pdf in pdf_folder.rglob("*.pdf")}
    for image, found in read_images(annotations):
        stem = Path(image["file_name"]).stem
        if stem not in pdfs:
            raise FileNotFoundError(f"{stem}.pdf is nowhere under {pdf_folder}")
        yield image, labelled_page(pdfs[stem], page_box(pdfs[stem], 0), image, found)


def in_points(bbox: list[float], image: Record, page: Box) -> Box:
    # The axes scale separately: DocLayNet stretches every page to a square.
    x_scale, y_scale = page.width / image["width"], page.height / image["height"]
    x, y, width, height = bbox
    return Box(x * x_scale, y * y_scale, (x + width) * x_scale, (y + height) * y_scale).clipped(page)
