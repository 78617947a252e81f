"""The figures of a table as numbers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Value = str | int | float | None

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪￥]|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|SGD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|円|元)"
_UNIT = rf"(?:\s*(?:{CURRENCY}|[%％]))?"
# Japanese accounts mark a negative amount with a triangle.
_MINUS = "-−–－△▲"
_FIGURE = re.compile(
    rf"""{_UNIT} \s* (?P<opening>\()? \s* (?P<sign>[+{re.escape(_MINUS)}])? {_UNIT} \s*
    (?P<digits>[.,]?\d(?:[\d.,'’\s]{{0,40}}\d)?) (?P<exponent>[eE][-+−]?\d\d?)?
    (?P<trailing_minus>-)? {_UNIT} \s* (?(opening)\)) {_UNIT}""",
    re.VERBOSE,
)
_NO_VALUE = re.compile(rf"{_UNIT}\s*[-−–—―－]*{_UNIT}")
# By the decimal sign. Groups have three digits, or two as in India.
_CONVENTIONS = {
    decimal: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}([{group}'’\s])(?:\d\d\d\2)*\d\d\d|[1-9]\d?(?:,\d\d)+,\d\d\d)"
        rf"(?:[{decimal}](?P<fraction>\d+))?"
    )
    for decimal, group in (".,", ",.")
}
# A float holds no more digits exactly. A longer figure is the number of an account or a card.
MAX_DIGITS = 15


class _Figure(NamedTuple):
    """What a text is worth under each decimal sign with which it can be read."""

    with_point: int | float | None
    with_comma: int | float | None


def _magnitude(digits: str, exponent: str, decimal: str) -> int | float | None:
    if not (found := _CONVENTIONS[decimal].fullmatch(digits)):
        return None
    whole, fraction = "".join(filter(str.isdecimal, found["whole"])), found["fraction"]
    is_code = len(whole) > MAX_DIGITS or (len(whole) > 1 and unicodedata.decimal(whole[0]) == 0)
    if is_code:
        return None
    return float(f"{whole or 0}.{fraction or 0}{exponent.replace('−', '-')}") if fraction or exponent else int(whole)


def _figure(text: str) -> _Figure:
    if not (found := _FIGURE.fullmatch(text)):
        return _Figure(None, None)
    is_negative = found["opening"] or found["trailing_minus"] or (found["sign"] or "+") in _MINUS
    sizes = (_magnitude(found["digits"], found["exponent"] or "", decimal) for decimal in ".,")
    return _Figure(*(-size if size and is_negative else size for size in sizes))


def _votes_for_comma(figures: Iterable[_Figure]) -> int:
    """`1,5` and `1.234.567` count for a decimal comma, `1.5` counts against it, and `1,234` says nothing."""
    return sum((figure.with_comma is not None) - (figure.with_point is not None) for figure in figures)


def _column(texts: Sequence[str], figures: Sequence[_Figure], has_comma: bool) -> list[Value]:
    numbers = [figure.with_comma if has_comma else figure.with_point for figure in figures]
    values: list[Value] = [
        text if number is None and not _NO_VALUE.fullmatch(text) else number
        for text, number in zip(texts, numbers, strict=True)
    ]
    count, others = len(numbers) - numbers.count(None), sum(isinstance(value, str) for value in values)
    return values if count and count >= others else list(texts)


def with_numbers(rows: Sequence[Sequence[str]]) -> list[list[Value]]:
    """In a column that is at least half figures, each figure is a number, a blank or a dash is None, and text stays.

    A column's own figures tell its decimal sign. Where they leave it open, the table's do.
    """
    texts = list(zip(*rows, strict=True))
    figures = [[*map(_figure, column)] for column in texts]
    votes = [*map(_votes_for_comma, figures)]
    of_table = sum(votes)
    columns = (
        _column(column, read, has_comma=(own or of_table) > 0)
        for column, read, own in zip(texts, figures, votes, strict=True)
    )
    return [list(row) for row in zip(*columns, strict=True)]
