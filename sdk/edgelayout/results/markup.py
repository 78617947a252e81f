"""Runs as plain text and as HTML, which a table needs for its own formats. Nothing from the PDF acts as markup."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import compress, groupby

from edgelayout.results.formula import Formula
from edgelayout.results.styles import Run

_RAISED_SIGNS = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED_SIGNS = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
# What Unicode has raised and lowered signs for, with the commas between several note marks.
_SMALL_NUMBER = re.compile(r"[-+−–=()]*[0-9][-+−–=(),0-9]*")


def _plain_piece(text: str, is_raised: bool, follows_digit: bool) -> str:
    """Of raised or lowered text. "1st" and "H2O" are right as they are, but 10 to the 6 is not "106"."""
    if (is_raised or follows_digit) and _SMALL_NUMBER.fullmatch(text):
        return text.translate(_RAISED_SIGNS if is_raised else _LOWERED_SIGNS)
    if follows_digit and any(map(str.isdigit, text)):
        return f"{'^' if is_raised else '_'}({text})"
    return text


def plain_text(runs: Sequence[Run]) -> str:
    """The text for where there are no styles, with signs for those that change its meaning: 10⁶ and ~~deleted~~."""
    if not any(run.superscript or run.subscript or run.struck for run in runs):
        return "".join([run.text for run in runs])
    pieces: list[str] = []
    for is_struck, stretch in groupby(runs, lambda run: run.struck):
        text = ""
        for (is_raised, is_lowered), alike in groupby(stretch, lambda run: (run.superscript, run.subscript)):
            piece = "".join([run.text for run in alike])
            text += _plain_piece(piece, is_raised, text[-1:].isdigit()) if is_raised or is_lowered else piece
        core = text.strip()
        pieces.append(text.replace(core, f"~~{core}~~", 1) if is_struck and core else text)
    return "".join(pieces)


@cache
def _tags(style: tuple[bool, ...]) -> tuple[str, str]:
    """What opens and what closes text in a run's style."""
    names = list(compress(("b", "i", "code", "sup", "sub", "del"), style))
    return "".join(f"<{name}>" for name in reversed(names)), "".join(f"</{name}>" for name in names)


def _formula_html(formula: Formula) -> str:
    if not formula.number:
        return formula.mathml
    return f'<span class="equation">{formula.mathml} <span>{escape(formula.number)}</span></span>'


def _run_html(run: Run) -> str:
    if run.formula:
        return _formula_html(run.formula)
    opening, closing = _tags((run.bold, run.italic, run.code, run.superscript, run.subscript, run.struck))
    text = opening + escape(run.text, quote=False) + closing
    return f'<a href="#note-{run.note}" role="doc-noteref">{text}</a>' if run.note else text


def html_text(runs: Sequence[Run]) -> str:
    """It is also well-formed XML. A run's `target` is passed over, since only a whole document has anchors."""
    if len(runs) == 1 and runs[0].is_plain:
        return escape(runs[0].text, quote=False)
    parts = []
    for link, alike in groupby(runs, lambda run: None if run.note else run.link):
        text = "".join(map(_run_html, alike))
        if link:
            relation = "" if link[0] == "#" else ' rel="noreferrer"'
            text = f'<a href="{escape(link)}"{relation}>{text}</a>'
        parts.append(text)
    return "".join(parts)
