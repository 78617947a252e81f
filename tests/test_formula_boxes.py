"""A displayed formula's box takes in the glyphs that reach beyond its lines."""

import pytest
from pdfs import Maker, text

from edgelayout import _core
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source

SIZE, BASELINE = 10, 200
HANGS_FROM = BASELINE - 12  # the baseline of a large operator


def formula_box(next_baseline):
    """Of a formula with an operator in a font like TeX's, which is 2.2 em deep and has no ascent to speak of."""
    maker = Maker()
    maker.font("Large", 1000)
    descriptor = maker.resources.Font.Large.FontDescriptor
    descriptor.Ascent, descriptor.Descent, descriptor.FontBBox = 40, -2200, [0, -2200, 1000, 40]
    content = text(200, HANGS_FROM, "X", SIZE, "Large") + text(230, BASELINE, "a + b", SIZE)
    data = maker.page(
        content + text(72, next_baseline, "where the sum is over all the rows of the orchard", SIZE)
    ).save()
    layout = _core.Layout(open_parser(read_source(data), None).read(0))
    nodes = layout.geometry()[:, :4]
    boxes = [[200, nodes[:2, 1].min(), 260, nodes[:2, 3].max()], nodes[2]]
    draft = layout.gather([0, 0, 1], boxes, [0, 1], [1, 1], [_core.LabelKind.FORMULA, _core.LabelKind.TEXT])
    return draft.finish()["regions"]["box"]


def test_a_large_operator_is_whole_in_its_formulas_box():
    (_, top, _, bottom), _ = formula_box(260)
    assert (top, bottom) == pytest.approx((HANGS_FROM - 0.04 * SIZE, HANGS_FROM + 2.2 * SIZE), abs=0.1)


def test_a_formulas_box_ends_above_the_next_line():
    formula, prose = formula_box(214)
    assert formula[3] == pytest.approx(prose[1], abs=0.01)
