"""A formula, in the three forms that csrc/math writes from one tree."""

from typing import NamedTuple


class Formula(NamedTuple):
    """An inline or displayed formula, as readable text, LaTeX and MathML."""

    text: str  # readable Unicode, as in "x² + √(a/b)", followed by the number
    latex: str  # on one line, without dollar signs and without the number
    mathml: str  # a <math> element, which is well-formed XML; without the number
    number: str = ""  # of a displayed equation, as printed: "(3.1)"
    is_displayed: bool = False
