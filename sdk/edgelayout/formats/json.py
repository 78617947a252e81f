"""The stored form of a result. schema.json, beside the package's modules, describes it."""

import json
from functools import partial
from typing import Any

from edgelayout.results import (
    Box,
    Cell,
    Document,
    Heading,
    Page,
    Paper,
    Place,
    Reference,
    Region,
    Run,
    Runs,
    Section,
    Table,
    Word,
    Words,
    as_label,
)
from edgelayout.structure.regions import safe_address

# Keys that are absent unless they say something need no new version: readers pass over those that they do not know.
SCHEMA_VERSION = 1

_dumps = partial(json.dumps, ensure_ascii=False, check_circular=False, separators=(",", ":"))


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
    if any(any(run[1:]) for run in region.runs):
        stored["runs"] = [{name: value for name, value in run._asdict().items() if value} for run in region.runs]
    if region.table:
        stored["cells"] = [cell._asdict() for cell in region.table.cells]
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
    return f'{{"schema_version":{SCHEMA_VERSION},"outline":{outline},{paper}"pages":[{pages}]}}\n'


def _box(sides: list[float]) -> Box:
    return Box(*map(float, sides))


def _read_region(stored: dict[str, Any]) -> Region:
    words = Words.pack(Word(word["text"], _box(word["bbox"]), word.get("role")) for word in stored["words"])
    # A stored result may have been edited, and its links go into HTML.
    runs = [Run(**run | {"link": safe_address(run.get("link", "").encode())}) for run in stored.get("runs", ())]
    if runs and "".join(run.text for run in runs) != stored["text"]:
        runs = []
    cells = [Cell(**cell | {"bbox": cell["bbox"] and _box(cell["bbox"])}) for cell in stored.get("cells", ())]
    head = as_label(stored["label"]), _box(stored["bbox"]), stored["score"], stored["text"]
    return Region(
        *head, words, stored["font_size"], Table(cells) if "cells" in stored else None, Runs.pack(runs, stored["font"])
    )


def _read_page(page: dict[str, Any]) -> Page:
    regions = tuple(map(_read_region, page["regions"]))
    head = int(page["index"]), page["width"], page["height"], regions, page["needs_ocr"], page["error"]
    # A result from before there was OCR has no such key, and none of the page's text.
    notice = page.get("notice", "The text needs OCR." if page["needs_ocr"] else None)
    return Page(*head, notice=notice, angle=float(page.get("angle", 0)))


def _places(part: dict[str, Any]) -> tuple[Place, ...]:
    return tuple(Place(int(place["page"]), _box(place["bbox"])) for place in part["places"])


def _read_paper(stored: dict[str, Any]) -> Paper:
    return Paper(
        stored["title"],
        tuple(stored["authors"]),
        tuple(stored["affiliations"]),
        stored["abstract"],
        tuple(stored["keywords"]),
        tuple(Section(part["heading"], part["level"], part["text"], _places(part)) for part in stored["sections"]),
        tuple(Reference(part["text"], part["marker"], _places(part)) for part in stored["references"]),
    )


def from_json(text: str | bytes) -> Document:
    stored = json.loads(text)
    try:
        if (version := stored["schema_version"]) != SCHEMA_VERSION:
            raise ValueError(f"This result has schema version {version!r}. Upgrade edgelayout to read it.")
        document = Document(tuple(map(_read_page, stored["pages"])))
        # The file's bookmarks are not at hand any more, so the structure is taken as it was found then.
        vars(document)["outline"] = tuple(
            Heading(**entry | {"bbox": _box(entry["bbox"])}) for entry in stored["outline"]
        )
        if "paper" in stored:
            vars(document)["paper"] = _read_paper(stored["paper"])
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"This is not a result of edgelayout: {error!r}.") from error
    return document
