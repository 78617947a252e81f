"""COCO annotations of page images, carried over to the single-page PDFs that the images were rendered from."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from export.data.boxes import Box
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
    return {
        "id": f"{file.stem}#0",
        "pdf": str(file),
        "page": 0,
        "width": round(page.width, 2),
        "height": round(page.height, 2),
        "regions": [box.labelled(label) for label, box in boxes if box.area > 0],
    }


def read_coco(annotations: Path, pdf_folder: Path) -> Iterator[tuple[Record, LabelledPage]]:
    """Each image's record and its page, whose PDF has the image's stem and lies anywhere under `pdf_folder`."""
    pdfs = {pdf.stem: pdf for pdf in pdf_folder.rglob("*.pdf")}
    for image, found in read_images(annotations):
        stem = Path(image["file_name"]).stem
        if stem not in pdfs:
            raise FileNotFoundError(f"{stem}.pdf is nowhere under {pdf_folder}")
        yield image, labelled_page(pdfs[stem], _page_box(pdfs[stem]), image, found)


def _page_box(pdf: Path) -> Box:
    try:
        with closing(pdfium.PdfDocument(pdf)) as document:
            return Box(0, 0, *document.get_page_size(0))
    except pdfium.PdfiumError as error:
        raise ValueError(f"{pdf} cannot be read as a PDF") from error


def in_points(bbox: list[float], image: Record, page: Box) -> Box:
    # The axes scale separately: DocLayNet stretches every page to a square.
    x_scale, y_scale = page.width / image["width"], page.height / image["height"]
    x, y, width, height = bbox
    return Box(x * x_scale, y * y_scale, (x + width) * x_scale, (y + height) * y_scale).clipped(page)
