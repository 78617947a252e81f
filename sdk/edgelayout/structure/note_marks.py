"""The marks of footnotes: in the text that refers to a note, and at the note's beginning."""

import re
from collections.abc import Iterator

from edgelayout.results import Label, Region, Run, UprightPage, runs
from edgelayout.results.runs import Styled
from edgelayout.results.styles import SUPERSCRIPT

_SIGN = r"\d{1,3}|[*∗†‡§¶]{1,3}"
_MARK = re.compile(rf"({_SIGN})[.)]?(?:\s+|(?=[^\W\d]|[“‘\"(]))")
_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹∗", "0123456789*")
# Signs that are raised by their design, in text that is not. A font's raised digits only cling to a word.
# The pattern begins with a set of characters, which `re` finds quickly, and then looks behind that character.
_RAISED = re.compile(
    r"([0-9⁰¹²³⁴⁵⁶⁷⁸⁹*∗†‡](?:(?<=\S[⁰¹²³⁴⁵⁶⁷⁸⁹])[⁰¹²³⁴⁵⁶⁷⁸⁹]*|(?<=\S[*∗†‡])[*∗†‡]{0,2}(?!\w)"
    r"|(?:(?<=[a-z]{4}\d)|(?<=[a-z]{2}[.,;?!]\d))\d{0,2}(?=[.,;]?(?: |$))))"
)
# A mark that links to its note is a run of its own, with nothing before it for `_RAISED` to look at.
_RAISED_ALONE = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}|[*∗†‡]{1,3}")
# One of several can be an end of a range, as in "1-3".
_IN_SUPERSCRIPT = re.compile(
    rf"(?:(?<![^\s,(\[.])|(?<=\d[-–])(?=\d))({_SIGN}|[a-z]{{1,3}})(?:(?![^\s,)\].])|(?<=\d)(?=[-–]\d))"
)
# What an exponent follows: a number other than a year, a symbol or a unit.
_BASE = re.compile(r"(?<![^\s(/])(?:(?!(?:19|20)\d\d$)[\d.,]*\d|\d*(?:[A-Za-zα-ω]|[cdkmµμn]m|ft))$")


def split_mark(footnote: Region, begin: int = 0) -> tuple[str, int]:
    """The mark with which a note begins at that place in the region's text, and where the note's own text begins."""
    text, codes = footnote.text, footnote.styles.codes[begin : begin + 4]
    count = 0
    if codes and ord(codes[0]) & SUPERSCRIPT:
        count = next((at for at, code in enumerate(codes) if not ord(code) & SUPERSCRIPT), 0)
    if count and (mark := text[begin : begin + count].strip(" ).")) and (rest := text[begin + count :].lstrip()):
        return mark.translate(_RAISED_DIGITS), len(text) - len(rest)
    found = _MARK.match(text[begin : begin + 8].translate(_RAISED_DIGITS))
    return (found[1], begin + found.end()) if found and begin + found.end() < len(text) else ("", begin)


def lone_mark(region: Region) -> str:
    """A note that begins with a long address leaves its mark alone on a line, and in a region of its own."""
    is_mark = region.label == Label.FOOTNOTE and len(region.text) < 4 and re.fullmatch(_SIGN, region.text)
    return region.text if is_mark else ""


def is_raised(region: Region, at: int) -> bool:
    return bool(ord(region.styles.codes[at : at + 1] or "\0") & SUPERSCRIPT) or region.text[at] in "⁰¹²³⁴⁵⁶⁷⁸⁹"


def _is_exponent(sign: str, before: str) -> bool:
    """Of numbers, only 2 and 10 are often raised to a power of several digits."""
    base = sign.isalnum() and _BASE.search(before)
    return bool(base and (len(sign) == 1 or not base[0][-1].isdigit() or base[0] in ("2", "10")))


def pieces(text: Styled, before: str = "") -> Iterator[tuple[Run, str]]:
    """The runs, cut around all that may be a mark. Each piece comes with that mark, or with an empty string.

    A mark follows some text, such as that `before` the runs.
    """
    for run in text:
        parts = [run.text] if run.formula else (_IN_SUPERSCRIPT if run.superscript else _RAISED).split(run.text)
        if run.target and _RAISED_ALONE.fullmatch(run.text):
            parts = ["", run.text, ""]
        for at, part in enumerate(parts):
            is_mark = at % 2 and before and not _is_exponent(part, before)
            if part:
                yield (
                    runs.with_text(run, part) if len(parts) > 1 else run,
                    part.translate(_RAISED_DIGITS) if is_mark else "",
                )
                before = before if run.superscript else (before + part)[-12:]


def marks_on(page: UprightPage) -> set[str]:
    """All that may be a mark in the page's text."""
    bodies = (region for region in page.regions if region.label != Label.FOOTNOTE)
    return {mark for region in bodies for _, mark in pieces(region.runs)} - {""}
