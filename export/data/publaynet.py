"""Read one split of PubLayNet (Zhong et al. 2019) as published, with its own five classes.

IN is train.json or val.json. PubLayNet_PDF.tar.gz must be unpacked somewhere under the same folder.
"""

from collections.abc import Iterator
from pathlib import Path

from export.data.coco import read_coco
from export.data.command import run
from export.data.pageset import LabelledPage


def convert(annotations: Path) -> Iterator[LabelledPage]:
    for image, page in read_coco(annotations, annotations.parent):
        # A page is named ARTICLE_PAGE.jpg.
        yield {**page, "document": image["file_name"].rpartition("_")[0], "category": "scientific_articles"}


if __name__ == "__main__":
    run(convert, __doc__)
