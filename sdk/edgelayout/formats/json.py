"""The stored form of a result. schema.json, beside the package's modules, describes it."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from edgelayout.results import (
    Cell,
    Document,
    Label,
    Page,
    Paper,
    Reference,
    Region,
    Run,
    Section,
)

# Keys that are absent unless they say something need no new version: readers pass over those that they do not know.
SCHEMA_VERSION = 1
# Before regions had the key `artifact`, a watermark or line numbers showed only as a page header with this score.
SCORE_BY_RULE = 0.5

_dumps = partial(json.dumps, ensure_ascii=False, check_circular=False, separators=(",", ":"))


def _runs(runs: Sequence[Run]) -> list[dict[str, Any]]:
    return [{name: value for name, value in run._asdict().items() if value} for run in runs]


def _cell(cell: Cell) -> dict[str, Any]:
    stored = cell._asdict()
    if styled := stored.pop("styled"):
        stored["runs"] = _runs(styled)
    return stored


def _region(region: Region) -> dict[str, Any]:
    stored: dict[str, Any] = {
        "label": region.label,
        "bbox": region.bbox,
        "score": region.score,
        "text": region.text,
        "font_size": region.font_size,
        "font": region._runs.font,
        "words": [{"text": text, "bbox": box} for text, box in region.words.pairs()],
    }
    for word, role in zip(stored["words"], region.words.roles, strict=False):
        word["role"] = role
    runs = region.runs
    if any(any(run[1:]) for run in runs):
        stored["runs"] = _runs(runs)
    if region.table:
        stored["cells"] = [*map(_cell, region.table.cells)]
    if region.artifact or (region.label, region.score) == (Label.PAGE_HEADER, SCORE_BY_RULE):
        stored["artifact"] = region.artifact
    return stored


def _page(page: Page) -> dict[str, Any]:
    sizes = {"index": page.index, "width": page.width, "height": page.height}
    of_scan = {"notice": page.notice, "angle": page.angle} if page.needs_ocr or page.notice or page.angle else {}
    regions = [*map(_region, page.regions)]
    return sizes | {"needs_ocr": page.needs_ocr, "error": page.error, **of_scan, "regions": regions}


def _with_places(part: Section | Reference) -> dict[str, Any]:
    return part._asdict() | {"places": [place._asdict() for place in part.places]}


def paper_to_json(paper: Paper) -> str:
    parts = {"sections": [*map(_with_places, paper.sections)], "references": [*map(_with_places, paper.references)]}
    return _dumps(paper._asdict() | parts)


def to_json(document: Document) -> str:
    # Page by page, since the dictionaries of all words at once would take ten times the memory of the text.
    pages = ",".join(_dumps(_page(page)) for page in document.pages)
    outline = _dumps([heading._asdict() for heading in document.outline])
    paper = f'"paper":{paper_to_json(document.paper)},' if document.paper else ""
    left_out = f'"left_out":{_dumps([line._asdict() for line in document.left_out])},' if document.left_out else ""
    return f'{{"schema_version":{SCHEMA_VERSION},"outline":{outline},{left_out}{paper}"pages":[{pages}]}}\n'
