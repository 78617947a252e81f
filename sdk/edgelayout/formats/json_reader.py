"""A stored result back as objects. Keys that are not known are passed over, and values of a wrong type are refused."""

import json
import math
from collections.abc import Iterator
from typing import Any, TypeVar

from edgelayout.formats.json import SCHEMA_VERSION, SCORE_BY_RULE
from edgelayout.formats.preview import preview
from edgelayout.results import (
    Artifact,
    Box,
    Cell,
    Heading,
    Label,
    LeftOut,
    Page,
    Paper,
    Place,
    Reason,
    Reference,
    Region,
    RegionId,
    Run,
    Section,
    Styles,
    Table,
    Word,
    Words,
    as_label,
)
from edgelayout.results.markup import plain_text
from edgelayout.results.styles import STYLE_BITS
from edgelayout.structure.body import Stored
from edgelayout.structure.regions import safe_address

Value = TypeVar("Value")

# A stored table is laid out on a grid, so one with absurd spans must not get that far. Ours stay under 200,000.
MAX_TABLE_POSITIONS = 2_000_000


class _Malformed(Exception):
    """Its message says what is wrong, and where."""


class _Entry:
    """An object in the JSON, which gives its values by type."""

    __slots__ = ("_kind", "_values")

    def __init__(self, values: Any, kind: str) -> None:
        if not isinstance(values, dict):
            raise _Malformed(f"{kind} holds {values!r:.40}, not an object")
        self._values, self._kind = values, kind

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def fault(self, key: str) -> _Malformed:
        if key not in self._values:
            return _Malformed(f"{self._kind} lacks {key!r}")
        return _Malformed(f"{key!r} in {self._kind} cannot be {self._values[key]!r:.40}")

    def get(self, key: str, kind: type[Value]) -> Value:
        if type(value := self._values.get(key)) is not kind:
            raise self.fault(key)
        return value

    def optional(self, key: str, kind: type[Value]) -> Value | None:
        return None if self._values.get(key) is None else self.get(key, kind)

    def count(self, key: str, least: int = 0) -> int:
        if (value := self.get(key, int)) < least:
            raise self.fault(key)
        return value

    def number(self, key: str) -> float:
        if not _is_number(value := self._values.get(key)):
            raise self.fault(key)
        return float(value)  # type: ignore[arg-type]

    def box(self) -> Box:
        sides = self.get("bbox", list)
        if len(sides) != 4 or not all(map(_is_number, sides)):
            raise self.fault("bbox")
        return Box._make(map(float, sides))

    def texts(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(text, str) for text in self.get(key, list)):
            raise self.fault(key)
        return tuple(self._values[key])

    def entries(self, key: str) -> Iterator["_Entry"]:
        kind = repr(key)
        return (_Entry(values, kind) for values in self.get(key, list))


def _is_number(value: object) -> bool:
    return (type(value) is float or type(value) is int) and -math.inf < value < 1e300


def _runs(holder: _Entry) -> list[Run]:
    """A stored result may have been edited, and its links go into HTML."""
    return [
        Run(run.get("text", str), link=safe_address((run.optional("link", str) or "").encode()))._replace(
            **{style: run.get(style, bool) for style in STYLE_BITS if style in run}  # type: ignore[arg-type]
        )
        for run in (holder.entries("runs") if "runs" in holder else ())
        if run.get("text", str)
    ]


def _cell(cell: _Entry) -> Cell:
    text, runs = cell.get("text", str), _runs(cell)
    return Cell(
        row=cell.count("row"),
        column=cell.count("column"),
        text=text,
        bbox=None if cell.optional("bbox", list) is None else cell.box(),
        row_span=cell.count("row_span", least=1),
        column_span=cell.count("column_span", least=1),
        is_header=cell.get("is_header", bool),
        styled=tuple(runs) if plain_text(runs) == text else (),
    )


def _table(region: _Entry) -> Table:
    table = Table(map(_cell, region.entries("cells")))
    if math.prod(table.shape) > MAX_TABLE_POSITIONS:
        raise region.fault("cells")
    return table


def _artifact(region: _Entry) -> Artifact | None:
    if "artifact" in region:
        name = region.optional("artifact", str)
        return Artifact(name) if name and name in tuple(Artifact) else None
    if region.get("label", str) != Label.PAGE_HEADER or region.number("score") != SCORE_BY_RULE:
        return None
    return Artifact.LINE_NUMBERS if region.get("text", str).replace(" ", "").isdecimal() else Artifact.WATERMARK


def _words(region: _Entry) -> Words:
    words = [Word(word.get("text", str), word.box(), word.optional("role", str)) for word in region.entries("words")]
    starts = region.optional("line_starts", list) or []
    if not all(type(start) is int for start in starts):
        raise region.fault("line_starts")
    # Those that no longer fit an edited list of words are dropped.
    return Words.pack(words, sorted({start for start in starts if 0 < start < len(words)}))


def _region(region: _Entry, region_id: RegionId) -> Region:
    text, runs = region.get("text", str), _runs(region)
    return Region(
        label=as_label(region.get("label", str)),
        bbox=region.box(),
        score=region.number("score"),
        text=text,
        words=_words(region),
        font_size=region.number("font_size"),
        table=_table(region) if "cells" in region else None,
        # Styles that no longer fit an edited text are dropped.
        styles=Styles.pack(runs if "".join(run.text for run in runs) == text else ()),
        font=region.get("font", int),
        artifact=_artifact(region),
        id=region_id,
    )


def _page(page: _Entry) -> Page:
    index, needs_ocr = page.count("index"), page.get("needs_ocr", bool)
    return Page(
        index=index,
        width=page.number("width"),
        height=page.number("height"),
        regions=tuple(_region(region, RegionId(index, n)) for n, region in enumerate(page.entries("regions"))),
        needs_ocr=needs_ocr,
        error=page.optional("error", str),
        # A result from before there was OCR has no such key, and none of the page's text.
        notice="The text needs OCR." if needs_ocr and "notice" not in page else page.optional("notice", str),
        angle=page.number("angle") if "angle" in page else 0.0,
        drawer=preview,
    )


def _places(part: _Entry) -> tuple[Place, ...]:
    return tuple(Place(place.count("page"), place.box()) for place in part.entries("places"))


def _paper(paper: _Entry) -> Paper:
    return Paper(
        title=paper.get("title", str),
        authors=paper.texts("authors"),
        affiliations=paper.texts("affiliations"),
        abstract=paper.get("abstract", str),
        keywords=paper.texts("keywords"),
        sections=tuple(
            Section(part.get("heading", str), part.count("level"), part.get("text", str), _places(part))
            for part in paper.entries("sections")
        ),
        references=tuple(
            Reference(part.get("text", str), part.get("marker", str), _places(part))
            for part in paper.entries("references")
        ),
    )


def _heading(heading: _Entry) -> Heading:
    return Heading(heading.get("text", str), heading.count("level"), heading.count("page"), heading.box())


def _left_out(line: _Entry) -> LeftOut:
    if (reason := line.get("reason", str)) not in tuple(Reason):
        raise line.fault("reason")
    return LeftOut(line.get("text", str), Reason(reason), line.count("page"), line.box())


def read_json(text: str | bytes) -> tuple[tuple[Page, ...], Stored]:
    try:
        result = _Entry(json.loads(text), "the file")
        if (version := result.get("schema_version", int)) != SCHEMA_VERSION:
            raise ValueError(f"This result has schema version {version!r}. Upgrade edgelayout to read it.")
        return tuple(map(_page, result.entries("pages"))), Stored(
            outline=tuple(map(_heading, result.entries("outline"))),
            paper=_paper(_Entry(result.get("paper", dict), "'paper'")) if "paper" in result else None,
            left_out=tuple(map(_left_out, result.entries("left_out"))) if "left_out" in result else None,
        )
    except (_Malformed, RecursionError) as error:
        raise ValueError(f"This is not a result of edgelayout: {error}.") from None
