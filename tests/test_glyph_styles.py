"""Struck, raised and lowered text."""

import pytest
import typst
from pdfs import HEIGHT, Maker, annotation, fill, first_page, image, one_page, paragraph, text, width_of

BODY = paragraph(72, 100)
SENTENCE = text(72, 300, "The rent is forty fine fifty pounds")
LEFT, MIDDLE, RIGHT = (72 + width_of("The rent is " + words) for words in ("", "forty", "forty fine"))


def styled(data, style, **options):
    regions = first_page(data, **options).regions
    return [run.text.strip() for region in regions for run in region.runs if getattr(run, style)]


def line(x0, x1, y, width=0.6):
    return f"q {width} w {x0} {HEIGHT - y} m {x1} {HEIGHT - y} l S Q "


def typeset(source, font="Libertinus Serif"):
    return typst.compile(f'#set text(font: "{font}")\n{source}'.encode(), ignore_system_fonts=True)


STRIKES = {
    "a line": line(LEFT, RIGHT, 297),
    "a thin rectangle": fill(LEFT, 296.6, RIGHT, 297.3, "1 0 0 rg"),
    "two lines": line(LEFT, RIGHT, 296.2, 0.4) + line(LEFT, RIGHT, 297.8, 0.4),
    "a piece for each word": line(LEFT, MIDDLE, 297.5) + line(MIDDLE, RIGHT, 297.5),
    "with the spaces": line(LEFT - 2.75, RIGHT + 2.75, 297),
    "a thin image": image(LEFT, 296.8, RIGHT, 297.2),
}
OTHER_LINES = {
    "an underline": line(LEFT, RIGHT, 301.5),
    "an overline": line(LEFT, RIGHT, 292),
    "a grid line": line(40, 500, 297),
    "a rule in pieces": line(40, LEFT, 297) + line(LEFT, RIGHT, 297) + line(RIGHT, 500, 297),
    "a leader": line(230, 500, 297),
    "a highlight": fill(LEFT, 294, RIGHT, 300, "/Faint gs 1 1 0 rg"),
}


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("how", STRIKES)
def test_words_with_a_line_through_them_are_struck(how, rotate, backend):
    data = one_page(BODY + SENTENCE + STRIKES[how], Rotate=rotate)
    assert styled(data, "struck", backend=backend) == ["forty fine"]


@pytest.mark.parametrize("how", OTHER_LINES)
def test_other_lines_strike_nothing(how, backend):
    assert styled(one_page(BODY + SENTENCE + OTHER_LINES[how]), "struck", backend=backend) == []


def test_a_strike_can_run_on_over_a_tab(backend):
    row = text(72, 300, "(a)") + text(108, 300, "hens") + line(72, 108 + width_of("hens"), 297)
    assert " ".join(styled(one_page(BODY + row), "struck", backend=backend)).split() == ["(a)", "hens"]


def test_typst_s_strikes_are_found_and_its_fractions_are_not(backend):
    data = typeset("Pay #strike[the official] fee of #strike[5]6 or $a/b + overline(x) + sqrt(c)$ #underline[now].")
    assert styled(data, "struck", backend=backend) == ["the official", "5"]


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(("flags", "struck"), [(4, ["forty fine", "now"]), (2, [])])
def test_a_strike_out_annotation_strikes_the_words_in_its_quadrilaterals(flags, struck, rotate, backend):
    boxes = [(LEFT, 290, RIGHT, 303), (72, 303, 72 + width_of("now"), 316)]
    quads = [n for x0, y0, x1, y1 in boxes for y in (y0, y1) for x in (x0, x1) for n in (x, HEIGHT - y)]
    maker = Maker()
    mark = annotation(maker, "StrikeOut", (72, 290, RIGHT, 316), QuadPoints=quads, C=[1, 0, 0], F=flags)
    data = maker.page(BODY + SENTENCE + text(72, 313, "now and for ever"), Annots=[mark], Rotate=rotate).save()
    assert styled(data, "struck", backend=backend) == struck


def test_a_font_s_own_raised_and_lowered_forms_have_their_style():
    data = typeset("About 10#super[4] or 10#super[−12] litres of H#sub[2]O fell on the 3#super[rd] of May (1984-5).")
    assert styled(data, "superscript") == ["4", "−12", "rd"]
    assert styled(data, "subscript") == ["2"]


@pytest.mark.parametrize("font", ["Libertinus Serif", "New Computer Modern"])
def test_old_style_figures_and_small_capitals_are_not_raised_or_lowered(font):
    data = typeset('#set text(number-type: "old-style")\nIn 1234567890, #smallcaps[a Row] of (x+y=2) grew.', font)
    assert styled(data, "superscript") == styled(data, "subscript") == []


@pytest.mark.parametrize(
    ("base", "gap", "script"),
    [("10", 0, "-123"), ("ten acres", 3, "2"), ("ten acres", 7, "2"), ("x", 0, "n+1")],
    ids=["longer than its number", "after a space", "far after", "longer than its letter"],
)
def test_an_exponent_is_raised_wherever_it_stands(base, gap, script, backend):
    content = BODY + text(72, 300, base) + text(72 + width_of(base) + gap, 296, script, 7)
    assert styled(one_page(content), "superscript", backend=backend) == [script]


def test_a_word_that_is_slanted_by_its_matrix_is_italic_and_keeps_its_space():
    slanted = f"BT /R 11 Tf 1 0 0.33 1 72 {HEIGHT - 300} Tm (OLD ORCHARD ) Tj ET "
    data = one_page(BODY + slanted + text(72 + width_of("OLD ORCHARD "), 300, "RULES apply here"))
    assert styled(data, "italic") == ["OLD ORCHARD"]
    assert first_page(data).regions[-1].text == "OLD ORCHARD RULES apply here"


def test_a_small_title_beside_a_large_page_number_is_not_raised():
    assert styled(one_page(BODY + text(72, 300, "196", 14) + text(100, 297, "Orchard", 8)), "superscript") == []
