"""Runs of styled text, and the packed form in which a region keeps them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from edgelayout import _core
from edgelayout.results.formula import Formula
from edgelayout.results.navigation import Destination

# The bits of a character's style. From `FIRST_LINK` up, a style counts the page's links, and from `FIRST_FORMULA`
# up its formulas, in the same steps.
BOLD, ITALIC, CODE, STRUCK = _core.BOLD_TEXT, _core.ITALIC_TEXT, _core.CODE_TEXT, _core.STRUCK_TEXT
SUPERSCRIPT, SUBSCRIPT, FIRST_LINK = _core.SUPERSCRIPT, _core.SUBSCRIPT, _core.FIRST_LINK
FIRST_FORMULA = _core.FIRST_FORMULA

STYLE_BITS = {
    "bold": BOLD,
    "italic": ITALIC,
    "code": CODE,
    "superscript": SUPERSCRIPT,
    "subscript": SUBSCRIPT,
    "struck": STRUCK,
}


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    superscript: bool = False
    subscript: bool = False
    link: str | None = None  # an http, https or mailto address
    note: str | None = None  # in a block: the `note` of the footnote that this mark refers to
    struck: bool = False  # a line runs through it: it has been deleted
    formula: Formula | None = None  # the run is this whole formula, and its text is the formula's
    target: Destination | None = None  # of a link within the file

    @property
    def style(self) -> tuple[object, ...]:
        """All but the text, for comparing runs."""
        return self[1:]

    @property
    def is_plain(self) -> bool:
        return not any(self[1:])


# For each combination of the bits, a run's `style`.
_BY_BITS = [
    tuple(bool(code & STYLE_BITS[name]) if name in STYLE_BITS else None for name in Run._fields[1:])
    for code in range(FIRST_LINK)
]
_BEFORE_FORMULA = _BY_BITS[0][: Run._fields.index("formula") - 1]


@lru_cache(1024)
def _linked_style(bits: int, link: str | Destination | None) -> tuple[object, ...]:
    run = tuple.__new__(Run, ("", *_BY_BITS[bits]))
    return (run._replace(target=link) if isinstance(link, Destination) else run._replace(link=link)).style


class Styles(NamedTuple):
    """The styles of a text, packed as a string with one character for each of the text's."""

    codes: str = ""  # may be empty if all of the text is plain
    links: tuple[str | Destination | None, ...] = ()  # None for an address that was refused
    formulas: tuple[Formula, ...] = ()

    @classmethod
    def pack(cls, runs: Sequence[Run]) -> "Styles":
        links = tuple(dict.fromkeys(run.link or run.target for run in runs if run.link or run.target))
        codes: list[str] = []
        formulas: list[Formula] = []
        for run in runs:
            if run.formula and len(formulas) < _core.MAX_FORMULAS:
                codes.append(chr(FIRST_FORMULA + FIRST_LINK * len(formulas)) * len(run.text))
                formulas.append(run.formula)
                continue
            bits = sum(bit for name, bit in STYLE_BITS.items() if getattr(run, name))
            link = run.link or run.target
            codes.append(chr(bits + FIRST_LINK * (links.index(link) + 1 if link else 0)) * len(run.text))
        return cls("".join(codes), links, tuple(formulas))

    def runs(self, text: str) -> tuple[Run, ...]:
        if not (stretches := _core.stretches(text, self.codes)):
            return (Run(text),) if text else ()
        runs: list[Run] = []
        last: tuple[object, ...] = ()
        for part, code in stretches:
            style = _BY_BITS[code] if code < FIRST_LINK else self._style(code, len(part))
            # Codes can differ where styles do not: a link was refused, or goes on in the next line.
            goes_on = style == last and not runs[-1].formula
            # A page can have hundreds of runs, and `Run(...)` takes twice as long.
            runs.append(tuple.__new__(Run, (runs.pop().text + part if goes_on else part, *style)))
            last = style
        return tuple(runs)

    def _style(self, code: int, length: int) -> tuple[object, ...]:
        """Of a link or a formula. A part of a formula, such as a table's cell may get, is only text."""
        if code < FIRST_FORMULA:
            number, bits = divmod(code, FIRST_LINK)
            return _linked_style(bits, self.links[number - 1])
        formula = self.formulas[(code - FIRST_FORMULA) // FIRST_LINK]
        return (*_BEFORE_FORMULA, formula, None) if length == len(formula.text) else _BY_BITS[0]
