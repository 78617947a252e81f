"""Read one split of DocLayNet (Pfitzmann et al. 2022) as published.

IN is COCO/train.json, val.json or test.json. The extra files' PDF folder must lie beside COCO.
"""

from collections.abc import Iterator
from pathlib import Path

from export.data.coco import read_coco
from export.data.command import run
from export.data.pageset import LabelledPage


def convert(annotations: Path) -> Iterator[LabelledPage]:
    for image, page in read_coco(annotations, annotations.parent.parent / "PDF"):
        # Some pages were annotated two or three times, to measure agreement.
        if image.get("precedence", 0) == 0:
            yield {**page, "document": image["doc_name"], "category": image["doc_category"]}


if __name__ == "__main__":
    run(convert, __doc__)
