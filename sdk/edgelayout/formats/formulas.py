"""Formulas in whole blocks and in stored results."""

import re
from collections.abc import Sequence
from functools import cache

from edgelayout import _core
from edgelayout.results import Block, Run, Table
from edgelayout.results.formula import Formula
from edgelayout.results.runs import without_formulas

_ELEMENTS = "math|mrow|mi|mn|mo|mtext|mspace|msub|msup|msubsup|munder|mover|munderover|mfrac|msqrt|mroot|mtable|mtr|mtd"
_ATTRIBUTES = "display|mathvariant|stretchy|accent|accentunder|linethickness|width|columnalign|displaystyle"
_MATHML = _core.MathmlChecker(_ELEMENTS.split("|"), _ATTRIBUTES.split("|"))
# What would end a formula in Markdown, or be a tag, a link or code to a renderer that knows no mathematics.
_UNSAFE_LATEX = r"[$`\0-\x1f]|<[^ ]|\]\(|://"
_NUMBER = r"[(\[][\w.,'′*∗†‡⋆ –-]+[)\]]"
_compiled = cache(re.compile)  # most programs never load a result


def is_all_displayed(runs: Sequence[Run]) -> bool:
    """Whether a block is wholly displayed formulas, and so needs no image."""
    return bool(runs) and all(run.formula.is_displayed if run.formula else run.text.isspace() for run in runs)


def as_symbols(block: Block) -> Block:
    """With its formulas as plain Unicode."""
    table = block.table
    if table and any(run.formula for cell in table.cells for run in cell.styled):
        table = Table([cell._replace(styled=without_formulas(cell.styled)) for cell in table.cells])
    return block._replace(runs=without_formulas(block.runs), table=table)


def is_safe(formula: Formula) -> bool:
    """A stored result may have been edited, and its formulas go into Markdown, HTML and XML as they are."""
    latex = formula.latex
    return (
        bool(latex)
        and latex == latex.strip()
        and (len(latex) - len(latex.rstrip("\\"))) % 2 == 0  # an odd backslash would escape the closing sign
        and not _compiled(_UNSAFE_LATEX).search(latex)
        and (not formula.number or bool(_compiled(_NUMBER).fullmatch(formula.number)))
        and _MATHML.accepts(formula.mathml.encode(errors="replace"))
    )
