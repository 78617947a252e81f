"""Runs of styled text, and the packed form in which a region keeps them."""

from collections.abc import Sequence
from typing import NamedTuple

from edgelayout import _core
from edgelayout.results.formula import Formula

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
_BEFORE_FORMULA = _BY_BITS[0][:-1]


class Styles(NamedTuple):
    """The styles of a text, packed as a string with one character for each of the text's."""

    codes: str = ""  # may be empty if all of the text is plain
    links: tuple[str | None, ...] = ()  # None for an address that was refused
    formulas: tuple[Formula, ...] = ()

    @classmethod
    def pack(cls, runs: Sequence[Run]) -> "Styles":
        links = tuple(dict.fromkeys(run.link for run in runs if run.link))
        codes: list[str] = []
        formulas: list[Formula] = []
        for run in runs:
            if run.formula and len(formulas) < _core.MAX_FORMULAS:
                codes.append(chr(FIRST_FORMULA + FIRST_LINK * len(formulas)) * len(run.text))
                formulas.append(run.formula)
                continue
            bits = sum(bit for name, bit in STYLE_BITS.items() if getattr(run, name))
            codes.append(chr(bits + FIRST_LINK * (links.index(run.link) + 1 if run.link else 0)) * len(run.text))
        return cls("".join(codes), links, tuple(formulas))

    def runs(self, text: str) -> tuple[Run, ...]:
        stretches = _core.stretches(text, self.codes)
        if len(stretches) <= 1 and not any(code for _, code in stretches):
            return (Run(text),) if text else ()
        runs: list[Run] = []
        for part, code in stretches:
            if code >= FIRST_FORMULA:
                runs.append(self._formula_run(part, code))
                continue
            # A page can have hundreds of runs, and `Run(...)` takes twice as long.
            run = tuple.__new__(Run, (part, *_BY_BITS[code % FIRST_LINK]))
            if self.links:
                run = run._replace(link=self.links[code // FIRST_LINK - 1]) if code >= FIRST_LINK else run
                # A link that was refused, or one that goes on in the next line.
                if runs and runs[-1][1:] == run[1:]:
                    run = run._replace(text=runs.pop().text + part)
            runs.append(run)
        return tuple(runs)

    def _formula_run(self, text: str, code: int) -> Run:
        """A part of a formula, such as a table's cell may get, is only text."""
        formula = self.formulas[(code - FIRST_FORMULA) // FIRST_LINK]
        return tuple.__new__(Run, (text, *_BEFORE_FORMULA, formula if len(text) == len(formula.text) else None))
