"""What must hold in a stored result beyond its types. It may have been edited, and its parts go into HTML."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from edgelayout.formats.formulas import is_safe
from edgelayout.formats.stored import Malformed
from edgelayout.pdf.links import safe_address
from edgelayout.results import Block, BlockKind, Region, Table, Words
from edgelayout.results.formula import Formula
from edgelayout.results.styles import FIRST_FORMULA, FIRST_LINK

Check = Callable[[list[Any]], list[Any]]

# A table is laid out on a grid, so one with absurd spans must not get that far. Ours stay under 200,000.
MAX_TABLE_POSITIONS = 2_000_000
# Formats indent and nest by a list's depth.
MAX_DEPTH = 100
# Far beyond any page, and small enough that no sum or product of coordinates overflows.
MAX_NUMBER = 1e30

_NOTE_NAME = re.compile(r"[\w.-]+")
_LINKED = re.compile(f"[^\0-{re.escape(chr(FIRST_LINK - 1))}]")


def _each(holds: Callable[[Any], object]) -> Check:
    def check(values: list[Any]) -> list[Any]:
        if not all(map(holds, values)):
            raise Malformed(f"cannot be {next(value for value in values if not holds(value))!r:.40}")
        return values

    return check


def _at_least(least: int) -> Check:
    def check(values: list[int | None]) -> list[int | None]:
        _each(lambda value: value is None or value >= least)([*set(values)])
        return values

    return check


def _safe_link(link: object) -> object:
    """An address that is not for the web or for mail is dropped."""
    return safe_address(link.encode(errors="replace")) if isinstance(link, str) else link


@lru_cache(maxsize=4096)
def _safe_formula(formula: Formula | None) -> Formula | None:
    return formula if formula and is_safe(formula) else None


def _made_safe(make_safe: Callable[[Any], object]) -> Check:
    def check(values: list[Any]) -> list[Any]:
        safe = {value: make_safe(value) for value in set(values)}
        return [*map(safe.__getitem__, values)]

    return check


def _lists_made_safe(make_safe: Callable[[Any], object]) -> Check:
    """For the lists that all regions of a page share."""

    def check(lists: list[tuple[object, ...]]) -> list[tuple[object, ...]]:
        safe = {key: tuple(map(make_safe, own)) for key, own in {id(own): own for own in lists}.items()}
        return [safe[id(own)] for own in lists]

    return check


def _is_whole_words(words: Words) -> bool:
    count, starts = len(words), words.line_starts
    return (
        (words.text.count(" ") + 1 == count if count else not words.text)
        and len(words.roles) in (0, count)
        and (not starts or (starts[0] > 0 and starts[-1] < count and sorted(set(starts)) == list(starts)))
    )


def _has_fitting_styles(region: Region) -> bool:
    """There is a style for each character, and each link and formula that they count is there."""
    styles = region.styles
    for code in map(ord, set(_LINKED.findall(styles.codes))):
        is_link = code // FIRST_LINK <= len(styles.links) and code < FIRST_FORMULA
        if not (is_link or 0 <= (code - FIRST_FORMULA) // FIRST_LINK < len(styles.formulas)):
            return False
    return len(styles.codes) in (0, len(region.text))


def _is_whole_block(block: Block) -> bool:
    is_nested = block.kind != BlockKind.HEADING
    return bool(block.places) and len(block.starts) < len(block.places) and not (is_nested and block.level > MAX_DEPTH)


# By the name of a field, in whichever type. A check refuses its values, or gives them back, made safe.
FIELD_CHECKS: dict[str, Check] = {
    **dict.fromkeys(("index", "page", "row", "column", "level"), _at_least(0)),
    **dict.fromkeys(("row_span", "column_span"), _at_least(1)),
    "links": lambda lists: [tuple([link for link in own if link.url or link.page is not None]) for own in lists],
    **dict.fromkeys(("link", "url"), _made_safe(_safe_link)),
    "formula": _made_safe(_safe_formula),
    "depths": _each(lambda depths: not depths or (min(depths) >= 0 and max(depths) <= MAX_DEPTH)),
    "note": _each(lambda name: name is None or _NOTE_NAME.fullmatch(name)),
}
# For a field whose name is not enough.
OWN_CHECKS: dict[tuple[str, str], Check] = {
    ("Styles", "links"): _lists_made_safe(_safe_link),
    # A formula that does not have the length of its run is taken for plain text.
    ("Styles", "formulas"): _lists_made_safe(lambda formula: _safe_formula(formula) or Formula("", "", "")),
}
TYPE_CHECKS: dict[type, Check] = {
    Block: _each(_is_whole_block),
    Region: _each(_has_fitting_styles),
    Table: _each(lambda table: math.prod(table.shape) <= MAX_TABLE_POSITIONS),
    Words: _each(_is_whole_words),
}
