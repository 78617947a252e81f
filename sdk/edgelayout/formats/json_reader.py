"""JSON back as a result. Keys that are not known are passed over, and values of a wrong type are refused."""

import json
import re
from array import array
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from edgelayout.formats.json import SCHEMA_VERSION, SCORE_BY_RULE
from edgelayout.formats.preview import preview
from edgelayout.formats.stored import Malformed, Result
from edgelayout.formats.stored.checks import TYPE_CHECKS
from edgelayout.formats.stored.codecs import Values, box_sides, codec_of, records_of
from edgelayout.results import (
    Artifact,
    Bookmark,
    Cell,
    Heading,
    Label,
    LeftOut,
    Metadata,
    Page,
    Paper,
    Region,
    RegionId,
    Role,
    Run,
    Styles,
    Table,
    Words,
)
from edgelayout.results.collector import collector_paused, untracked
from edgelayout.results.markup import plain_text
from edgelayout.results.region import NO_STYLES
from edgelayout.results.words import BOX

Row = dict[str, Any]

_SIGN = re.compile(r"[ \t\r\n]*(.?)[ \t\r\n]*", re.DOTALL)


class _Parser:
    """Parses the outer object and its pages one at a time. All at once would hold the GIL for seconds."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self._decoder = text, 0, json.JSONDecoder()

    def takes(self, sign: str) -> bool:
        """Moves past the sign if it comes next. The empty one is the end of the text."""
        found = _SIGN.match(self._text, self._at)
        if found and found[1] == sign:
            self._at = found.end()
        return bool(found and found[1] == sign)

    def expect(self, sign: str) -> None:
        if not self.takes(sign):
            raise Malformed(f"{repr(sign) if sign else 'the end'} is expected at character {self._at}")

    def value(self) -> Any:
        value, self._at = self._decoder.raw_decode(self._text, self._at)
        return value

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item of a list or an object, for the caller to parse it."""
        self.expect(opening)
        if not self.takes(closing):
            yield
            while self.takes(","):
                yield
            self.expect(closing)


def _read(key: str, read: Callable[[Values], Values], values: Values) -> Values:
    try:
        return read(values)
    except Malformed as fault:
        raise Malformed(f"{key!r} {fault}") from None


def _values(rows: list[Row], key: str, kind: Any, default: object = None) -> Values:
    return _read(key, codec_of(kind).from_rows, [row.get(key, default) for row in rows])


def _objects(row: Row, key: str) -> list[Row]:
    if type(rows := row.get(key)) is not list or set(map(type, rows)) - {dict}:
        raise Malformed(f"{key!r} is not a list of objects")
    return rows


def _runs(rows: list[Row]) -> list[list[Run]]:
    return [[run for run in runs if run.text] for runs in _values(rows, "runs", tuple[Run, ...], [])]


def _table(region: Row, page: int) -> Table:
    rows = _objects(region, "cells")
    # Styles that no longer fit an edited text are dropped.
    styled = [
        tuple(runs) if plain_text(runs) == row.get("text") else () for row, runs in zip(rows, _runs(rows), strict=True)
    ]
    table = Table(
        _read("cells", lambda rows: records_of(Cell).from_rows(rows, styled=styled, page=[page] * len(rows)), rows)
    )
    return _read("cells", TYPE_CHECKS[Table], [table])[0]  # type: ignore[no-any-return]


def _artifact(region: Row, name: str | None) -> Artifact | None:
    if "artifact" in region:
        return Artifact(name) if name and name in tuple(Artifact) else None
    if (region.get("label"), region.get("score")) != (Label.PAGE_HEADER, SCORE_BY_RULE):
        return None
    return Artifact.LINE_NUMBERS if str(region.get("text")).replace(" ", "").isdecimal() else Artifact.WATERMARK


def _words(regions: list[Row]) -> Iterator[Words]:
    """For each region of a page."""
    by_region = [_objects(region, "words") for region in regions]
    rows = [word for words in by_region for word in words]
    texts = iter(_values(rows, "text", str))
    boxes, at = array("d", _read("bbox", box_sides, [word.get("bbox") for word in rows])).tobytes(), 0
    has_roles = "role" in set().union(*rows)
    for words, starts in zip(by_region, _values(regions, "line_starts", tuple[int, ...] | None), strict=True):
        count, text = len(words), " ".join(islice(texts, len(words)))
        named = [word for word in words if word.get("role") is not None] if has_roles else []
        if count and text.count(" ") >= count:
            raise Malformed("a word holds a space")
        if 0 < len(named) < count:
            raise Malformed("only some of a region's words have a role")
        roles = tuple(_values(named, "role", Role | str)) if named else ()
        # Those that no longer fit an edited list of words are dropped.
        starts = tuple(sorted({start for start in starts if 0 < start < count})) if starts else ()
        yield Words(text, boxes[at : (at := at + count * BOX.size)], roles, starts)


def _regions(page: Row, index: int) -> tuple[Region, ...]:
    rows = _objects(page, "regions")
    fitting = (
        runs if "".join([run.text for run in runs]) == row.get("text") else ()
        for row, runs in zip(rows, _runs(rows), strict=True)
    )
    own: dict[str, Values] = {
        "words": [*_words(rows)],
        "table": [_table(row, index) if "cells" in row else None for row in rows],
        "styles": [Styles.pack(runs) if runs else NO_STYLES for runs in fitting],
        "artifact": [*map(_artifact, rows, _values(rows, "artifact", str | None))],
        "id": [RegionId(index, number) for number in range(len(rows))],
    }
    return tuple(_read("regions", lambda rows: records_of(Region).from_rows(rows, **own), rows))


def _page(row: Any) -> Page:
    if type(row) is not dict:
        raise Malformed(f"a page cannot be {row!r:.40}")
    # A result from before there was OCR has no such key, and none of the page's text.
    if row.get("needs_ocr") is True and "notice" not in row:
        row["notice"] = "The text needs OCR."
    regions = _regions(row, *_values([row], "index", int))
    page: Page = records_of(Page).from_rows([row], regions=[regions], drawer=[preview])[0]
    return page


def _next_page(parser: _Parser) -> Page:
    with collector_paused():
        return untracked(_page(parser.value()))


def _check_version(result: Row) -> None:
    if (version := _values([result], "schema_version", int)[0]) != SCHEMA_VERSION:
        raise ValueError(f"This result has schema version {version!r}. Upgrade edgelayout to read it.")


def _parse(text: str) -> Row:
    """The outer object, with its pages made already."""
    parser, result = _Parser(text), Row()
    for _ in parser.items("{", "}"):
        key = str(parser.value())
        parser.expect(":")
        result[key] = tuple([_next_page(parser) for _ in parser.items("[", "]")]) if key == "pages" else parser.value()
        if key == "schema_version":
            _check_version(result)
    parser.expect("")
    if missing := {"schema_version", "pages", "outline"} - result.keys():
        raise Malformed(f"it lacks {min(missing)!r}")
    if isinstance(paper := result.get("paper"), dict) and (missing := set(Paper._fields) - paper.keys()):
        raise Malformed(f"'paper' lacks {min(missing)!r}")
    return result


def read_json(text: str | bytes) -> Result:
    def part(key: str, kind: Any) -> Any:
        return untracked(_values([result], key, kind)[0]) if key in result else None

    try:
        is_text = isinstance(text, str)
        result = _parse(text if is_text else text.decode(json.detect_encoding(text), "surrogatepass"))  # type: ignore[arg-type, union-attr]
        return Result(
            pages=result["pages"],
            outline=part("outline", tuple[Heading, ...]),
            left_out=part("left_out", tuple[LeftOut, ...]),
            paper=part("paper", Paper),
            bookmarks=part("bookmarks", tuple[Bookmark, ...]) or (),
            metadata=part("metadata", Metadata) or Metadata(),
        )
    except (Malformed, json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError(f"This is not a result of edgelayout: {error}.") from None
