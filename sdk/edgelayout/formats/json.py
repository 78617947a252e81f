"""A result as JSON. schema.json, beside the package's modules, describes it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from edgelayout import _core
from edgelayout.formats.stored import Result
from edgelayout.formats.stored.codecs import records_of
from edgelayout.results import Bookmark, Cell, Heading, Label, LeftOut, Metadata, Page, Paper, Region, Run, Words

# Keys that are absent unless they say something need no new version: readers pass over those that they do not know.
SCHEMA_VERSION = 1
# Before regions had the key `artifact`, a watermark or line numbers showed only as a page header with this score.
SCORE_BY_RULE = 0.5


def _dumps(value: object) -> str:
    return _core.to_json(value, Words)


@lru_cache(maxsize=1024)
def _style(style: tuple[Any, ...]) -> dict[str, Any]:
    return records_of(Run).to_row(Run("", *style), without=("text",))


def _runs(runs: Sequence[Run]) -> list[dict[str, Any]]:
    return [{"text": run.text, **_style(run[1:])} for run in runs]


def _cell(cell: Cell) -> dict[str, Any]:
    always = {
        "bbox": cell.bbox,
        "row_span": cell.row_span,
        "column_span": cell.column_span,
        "is_header": cell.is_header,
    }
    row = records_of(Cell).to_row(cell, always, without=("styled", "page"))
    return row | {"runs": _runs(cell.styled)} if cell.styled else row


def _region(region: Region) -> dict[str, Any]:
    always = {"label": region.label, "font_size": region.font_size, "font": region.font}
    row = records_of(Region).to_row(region, always, without=("words", "styles", "table", "id"))
    if region.words.line_starts:
        row["line_starts"] = region.words.line_starts
    runs = region.runs
    if len(runs) > 1 or (runs and not runs[0].is_plain):
        row["runs"] = _runs(runs)
    if region.table:
        row["cells"] = [*map(_cell, region.table.cells)]
    if (region.label, region.score) == (Label.PAGE_HEADER, SCORE_BY_RULE):
        row["artifact"] = region.artifact
    row["words"] = region.words
    return row


def _page(page: Page) -> str:
    row = records_of(Page).to_row(page, without=("regions",)) | {"needs_ocr": page.needs_ocr, "error": page.error}
    if page.needs_ocr or page.notice or page.angle:
        row |= {"notice": page.notice, "angle": page.angle}
    return _dumps(row | {"regions": [*map(_region, page.regions)]})


def _paper(paper: Paper) -> dict[str, Any]:
    return paper._asdict() | records_of(Paper).to_row(paper)


def paper_to_json(paper: Paper) -> str:
    return _dumps(_paper(paper))


def to_json(result: Result) -> str:
    optional = {
        "left_out": [*map(records_of(LeftOut).to_row, result.left_out or ())],
        "bookmarks": [*map(records_of(Bookmark).to_row, result.bookmarks)],
        "metadata": records_of(Metadata).to_row(result.metadata),
        "paper": result.paper and _paper(result.paper),
    }
    row = {"schema_version": SCHEMA_VERSION, "outline": [*map(records_of(Heading).to_row, result.outline)]}
    row |= {key: value for key, value in optional.items() if value}
    # Page by page, so that other threads get their turn.
    pages = [piece for page in result.pages for piece in (",", _page(page))]
    return "".join([_dumps(row).removesuffix("}"), ',"pages":[', *pages[1:], "]}\n"])
