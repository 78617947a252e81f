"""Labelled pages with their content, read through the SDK's own parser."""

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import PdfError, _core
from edgelayout.boxes import Boxes
from edgelayout.models.glam import IMAGE_SIZE, stretched
from edgelayout.pdf import open_parser, read_content, render_page
from edgelayout.pdf.source import read_source
from export.data.pageset import LabelledPage, read_pages
from export.metrics import boxes_of

log = logging.getLogger(__name__)


class Example(NamedTuple):
    page: LabelledPage
    content: _core.Content
    boxes: Boxes
    labels: list[str]
    image: NDArray[np.uint8] | None = None  # for the visual branch


def read_examples(folder: Path, pages: Iterable[LabelledPage] | None = None, visual: bool = False) -> Iterator[Example]:
    for name, same_file in groupby(read_pages(folder) if pages is None else pages, lambda page: page["pdf"]):
        try:
            parser = open_parser(read_source(folder / name), None)
            for page in same_file:
                content, regions = read_content(parser, page["page"]), page["regions"]
                image = stretched(render_page(parser, page["page"], content, IMAGE_SIZE[0])) if visual else None
                yield Example(page, content, boxes_of(regions), [region["label"] for region in regions], image)
        except (PdfError, _core.Damaged, _core.OverLimit) as error:
            log.warning("Skipping %s: %s", name, error)
