"""Labelled pages, read through the SDK's own parser and models."""

import logging
import random
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import edgelayout
from edgelayout import PdfError, _core
from edgelayout.models.base import Finder, ParsedPage
from edgelayout.pdf import open_parser, read_content, render_page
from edgelayout.pdf.source import read_source
from export.data.pageset import LabelledPage, read_pages
from export.metrics import evaluate, found_regions

log = logging.getLogger(__name__)


def sample_pages(folder: Path, pdf: Path, most: int) -> list[LabelledPage]:
    """Unlabelled pages of a file within `folder`: the first, since those are scarce, and some others."""
    try:
        with edgelayout.open(pdf) as opened:
            count = len(opened)
    except (PdfError, OSError) as error:
        log.warning("Skipping: %s", error)
        return []
    name = pdf.relative_to(folder).as_posix()
    blank = LabelledPage(id=name, document=name, pdf=str(pdf.absolute()), page=0, width=0, height=0, regions=[])
    others = random.Random(name).sample(range(1, count), min(count, most) - 1)
    return [blank | {"id": f"{name}#{index}", "page": index} for index in [0, *sorted(others)]]


def parse_pages(
    folder: Path, pages: Iterable[LabelledPage] | None = None, pixels: int = 0
) -> Iterator[tuple[LabelledPage, ParsedPage]]:
    """Those pages of a page set, or all. `pixels` is the longer side of their images, or 0 for none."""
    for name, same_file in groupby(read_pages(folder) if pages is None else pages, lambda page: page["pdf"]):
        try:
            parser = open_parser(read_source(folder / name), None)
            for page in same_file:
                content = read_content(parser, page["page"])
                image = render_page(parser, page["page"], content, pixels) if pixels else None
                yield page, ParsedPage(page["page"], content, _core.Layout(content), image)
        except (PdfError, _core.Damaged, _core.OverLimit) as error:
            log.warning("Skipping the rest of %s: %s", name, error)


def measure(finders: Iterable[Finder], folders: Iterable[Path]) -> dict[str, Any]:
    """The accuracy over all the page sets, each read by its own finder. Empty if they have no page."""
    pages, found = [], []
    for finder, folder in zip(finders, folders, strict=True):
        for page, parsed in parse_pages(folder, pixels=finder.pixels):
            pages.append(page)
            found.append(found_regions(finder.find([parsed])[0]))
    if not pages:
        log.warning("There is no held-out page to measure on.")
        return {}
    return evaluate(pages, found)
