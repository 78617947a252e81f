"""The stored form of a result. schema.json, beside the package's modules, describes it."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from edgelayout.results import (
    Cell,
    Heading,
    Label,
    LeftOut,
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
        "font": region.font,
        "words": [{"text": text, "bbox": box} for text, box in region.words.pairs()],
    }
    for word, role in zip(stored["words"], region.words.roles, strict=False):
        word["role"] = role
    if region.words.line_starts:
        stored["line_starts"] = region.words.line_starts
    runs = region.runs
    if not all(run.is_plain for run in runs):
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


def to_json(pages: Sequence[Page], outline: Sequence[Heading], left_out: Sequence[LeftOut], paper: Paper | None) -> str:
    parts = {"schema_version": str(SCHEMA_VERSION), "outline": _dumps([heading._asdict() for heading in outline])}
    if left_out:
        parts["left_out"] = _dumps([line._asdict() for line in left_out])
    if paper:
        parts["paper"] = paper_to_json(paper)
    # Page by page, since the dictionaries of all words at once would take ten times the memory of the text.
    parts["pages"] = f"[{','.join(_dumps(_page(page)) for page in pages)}]"
    return "{" + ",".join(f'"{key}":{value}' for key, value in parts.items()) + "}\n"
