"""Formulas are read back as they were typeset, and nothing else is taken for one."""

import json
import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import lxml.etree
import pytest
import typst
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pdfs import HEIGHT, Maker, paragraph, text, text_of
from pikepdf import Dictionary, Name

import edgelayout
from bench import formulas as bench
from bench.random_formulas import comparable, pairs
from bench.typesetters import TYPESETTERS
from edgelayout import BlockKind, Document

SAMPLE = Path(__file__).parents[1] / "docs" / "sample.pdf"
MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
PROSE = "The rows of the orchard are counted from the top of the slope, and cold air drains down them on a clear night."


def typeset(source, **options):
    page = f"#set par(justify: true)\n{PROSE} {PROSE}\n\n{source}\n\n{PROSE} {PROSE}"
    return edgelayout.analyze(typst.compile(page.encode(), ignore_system_fonts=True), **options)


def latex_of(document):
    return [formula.latex for formula in bench.formulas_of(document)]


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


@pytest.mark.parametrize(
    ("typesetter", "least_right"),
    [
        ("typst-new-computer-modern", 0.97),
        pytest.param("pdftex-computer-modern", 0.97, marks=needs("pdflatex")),
        pytest.param("pdftex-mathptmx", 0.97, marks=needs("pdflatex")),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_random_formulas_are_read_back_and_none_is_wrong(typesetter, least_right, seed):
    sources = pairs(seed, 40)
    try:
        pdf = TYPESETTERS[typesetter](sources)
    except subprocess.CalledProcessError:
        pytest.skip("TeX lacks a package or a font")
    document = edgelayout.analyze(pdf)
    wanted = {comparable(source.latex) for pair in sources for source in pair}
    found = {comparable(latex) for latex in latex_of(document)}
    assert found <= wanted
    assert len(found) >= least_right * len(wanted)
    for formula in bench.formulas_of(document):
        assert lxml.etree.fromstring(formula.mathml).tag == "{http://www.w3.org/1998/Math/MathML}math"
    assert Document.from_json(document.to_json()) == document


@needs("node", "katex")
def test_katex_accepts_every_symbol_and_every_structure():
    table = (Path(__file__).parents[1] / "csrc" / "math" / "symbols.cpp").read_text(encoding="utf-8")
    commands = re.findall(r"[^\x00-\x7f]((?:\\[A-Za-z]+)+)\s", table.partition("clang-format on")[0])
    assert len(commands) > 350
    document = edgelayout.analyze(TYPESETTERS["typst-new-computer-modern"](pairs(2, 40)))
    written = bench.written_formulas(document.to_markdown())
    assert len(written) > 70
    assert bench.rejected_by_katex([*((f"{command}{{x}}", False) for command in commands), *written]) == []
    assert bench.rejected_by_katex([(r"\nonsense", False)]) == [r"\nonsense"]


def test_the_samples_formula_is_in_every_format():
    document = edgelayout.analyze(SAMPLE)
    latex = r"Y(h) = Y_{0} \cdot \exp\left(-\frac{h}{\tau}\right) + \sum_{k=1}^{n}\varepsilon_{k}"
    assert f"\n\n$${latex} \\tag{{1}}$$\n\n" in document.to_markdown()
    assert "the hours $h$ that" in document.to_markdown()
    assert "<munderover><mo>∑</mo>" in document.to_html()
    assert "Y(h) = Y₀ ⋅ exp(−h/τ) + ∑ₖ₌₁ⁿ εₖ (1)" in document.to_text()
    assert "$" not in document.to_markdown(latex=False)
    assert json.dumps(latex) in document.to_json()


def test_without_latex_a_displayed_formula_is_an_image(tmp_path):
    document = edgelayout.analyze(SAMPLE)
    assert document.to_markdown(tmp_path).count("![") == 1
    assert document.to_markdown(tmp_path, latex=False).count("![") == 2


def test_a_displayed_formulas_box_takes_in_all_its_ink():
    with edgelayout.open(SAMPLE) as pdf:
        (block,) = [block for block in pdf.analyze().blocks if block.kind == BlockKind.FORMULA]
        ink = pdf.render(0, 144).min(axis=2) < 128
    x0, y0, x1, y1 = (round(2 * side) for side in block.places[0].bbox)
    assert ink[y0:y1, x0:x1].sum() == ink[y0 - 6 : y1 + 6, x0 - 6 : x1 + 6].sum() > 0


@pytest.mark.parametrize(
    ("source", "latex", "readable"),
    [
        ("root(3, x + 1)", r"\sqrt[3]{x + 1}", "³√(x + 1)"),
        ("(a + b) / c", r"\frac{a + b}{c}", "(a + b)/c"),
        ("x_1 + dots.c + x_n", r"x_{1} + \cdots + x_{n}", "x₁ + ⋯ + xₙ"),
        ("RR times frak(g)", r"\mathbb{R} \times \mathfrak{g}", "ℝ × 𝔤"),
        ("mat(1, 2; 3, 4; 5, x)", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \\ 5 & x \end{pmatrix}", "(1 2; 3 4; 5 x)"),
        ("u_(H^(1/2) (x))", r"u_{H^{\frac{1}{2}}(x)}", "u_(H^(1/2)(x))"),
        ("sqrt(a / b)", r"\sqrt{\frac{a}{b}}", "√(a/b)"),
        ("hat(c) / c", r"\frac{\hat{c}}{c}", "ĉ/c"),
    ],
)
def test_a_displayed_formula_has_its_latex_and_its_text(source, latex, readable):
    (formula,) = bench.formulas_of(typeset(f"$ y = {source} $"))
    assert (formula.latex, formula.text, formula.is_displayed) == (f"y = {latex}", f"y = {readable}", True)


def test_each_equation_keeps_its_number_apart():
    document = typeset('#set math.equation(numbering: "(1)")\n$ a = b + c $\n$ x^2 = f(2) $')
    assert [(f.latex, f.number) for f in bench.formulas_of(document)] == [("a = b + c", "(1)"), ("x^{2} = f(2)", "(2)")]


def test_headings_captions_and_cells_hold_formulas():
    rows = "".join(f"[Row {row}], [$|x_{row}| < {row}$], [{row}.5]," for row in range(1, 5))
    table = f"table(columns: 3, [Place], [Bound], [Loss], {rows})"
    document = typeset(f"= The bound on $x^2$\n{PROSE}\n#figure({table}, caption: [Losses for $alpha > 1$])")
    markdown = document.to_markdown()
    assert re.search(r"^#+ The bound on \$x\^\{2\}\$$", markdown, re.MULTILINE)
    assert r"Losses for $\alpha > 1$" in markdown
    assert r"| Row 2 | $\vert x_{2}\vert  < 2$ | 2.5 |" in markdown
    assert Document.from_json(document.to_json()) == document


def test_the_words_beside_a_formula_stay_prose():
    assert latex_of(typeset("#set text(spacing: 70%)\nWe take half of $f(x)$ if $g > 0$ for length-$n$ rows.")) == [
        "f(x)",
        "g > 0",
        "n",
    ]


def test_prices_units_citations_marks_and_code_stay_text_beside_mathematics():
    prose = r"It costs \$5 and \$6 for 10 m#super[2] [3, 4] at 5 ± 2 °C,#footnote[Measured.] as `y = a * x[1]` shows."
    document = typeset(f"Let $x in RR$ be given. {prose}")
    assert latex_of(document) == [r"x \in \mathbb{R}"]
    tokens = [child for token in MARKDOWN.parse(document.to_markdown()) for child in token.children or ()]
    assert [token.content for token in tokens if token.type == "math_inline"] == [r"x \in \mathbb{R}"]
    assert "It costs $5 and $6 for 10 m" in "".join(token.content for token in tokens)
    assert "°C,[^" in document.to_markdown()


@pytest.mark.parametrize("intruder", ["#circle(radius: 3pt)", "♞"])
def test_a_formula_with_an_unexplained_part_keeps_its_plain_symbols(intruder):
    document = typeset(f"$ y = a + {intruder} + b^2 $")
    assert latex_of(document) == []
    assert all(symbol in document.to_text() for symbol in "𝑦𝑎𝑏")


@pytest.mark.parametrize("words", [r"\\input{secret}", "a$b", "<script>x</script>", "](x)", "} % ^ ~ # _ `", "a&lt;"])
def test_text_within_a_formula_never_becomes_a_command_or_markup(words):
    document = typeset(f'$ y = x^2 + 1 quad "for {words} rows" $')
    for latex in latex_of(document):
        assert not re.search(r"\\input|[$`]|<\w|\]\(|(?<!\\)[%#]", latex)
    html = MARKDOWN.render(document.to_markdown()) + document.to_html()
    assert "<script" not in html
    assert 'href="x"' not in html
    assert "rows" in document.to_text().partition("night.\n")[2].partition("The rows")[0]


def test_another_parser_gives_no_wrong_formula(backend):
    sources = pairs(0, 40)
    document = edgelayout.analyze(TYPESETTERS["typst-new-computer-modern"](sources), backend=backend)
    assert {*map(comparable, latex_of(document))} <= {comparable(source.latex) for pair in sources for source in pair}


def in_font(name, glyphs, **entries):
    """A line of prose with glyphs of that font in it. They are strings, or else the font's own codes."""
    maker = Maker()
    if entries:
        maker.font("U", 500, **entries)
    else:
        glyphs = maker.unicode_font(glyphs)(glyphs)
    font = maker.resources.Font.U
    font.BaseFont = font.FontDescriptor.FontName = Name(f"/{name}")
    return maker.page(paragraph(72, 100) + text(72, 300, "Add") + text(96, 300, glyphs, font="U")).save()


def test_a_letter_that_word_has_doubled_is_read_once():
    assert latex_of(edgelayout.analyze(in_font("CambriaMath", ["𝑥𝑥", "=", "𝜇𝜇"]))) == [r"x = \mu"]


def test_a_doubled_letter_that_stands_for_two_glyphs_is_in_no_formula():
    cmap = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange 2 beginbfchar {} endbfchar endcmap"
    twice = "𝑥𝑥".encode("utf-16-be").hex()
    maker = Maker()
    to_unicode = maker.pdf.make_stream(cmap.format(f"<61> <{twice}> <62> <{twice}>").encode())
    maker.font("U", 500, Encoding=Name.WinAnsiEncoding, ToUnicode=to_unicode)
    font = maker.resources.Font.U
    font.BaseFont, font.Widths[ord("b")] = Name.CambriaMath, 700
    document = edgelayout.analyze(maker.page(paragraph(72, 100) + text(72, 300, "a=b", font="U")).save())
    assert latex_of(document) == []
    assert "\ufffd=\ufffd" in document.to_text()


def test_the_numbers_of_cambria_maths_glyphs_are_read_as_their_symbols():
    data = in_font("CambriaMath", [chr(number) for number in (1877, 3404, 1858, 4666, 2009, 4667)])
    assert latex_of(edgelayout.analyze(data)) == [r"y = f(\alpha)"]


@pytest.mark.parametrize(
    ("font", "names", "expected"),
    [
        ("MathematicalPi-One", "H11006 H9262 H11349", "±μ≤"),
        ("MathematicalPi-One", "six m comma", "±μ<"),
        ("RMTMI", "Delta1 Omega1 Phi1", "ΔΩΦ"),
    ],
)
def test_the_glyphs_of_a_publishers_symbol_font_have_their_characters(font, names, expected):
    encoding = Dictionary(Differences=[2, *(Name(f"/{name}") for name in names.split())])
    assert text_of(in_font(font, b"\2\3\4", Encoding=encoding)).endswith(expected)


def test_a_display_within_a_paragraph_is_a_block_of_its_own():
    document = typeset(f"#show math.equation: set block(spacing: 0.65em)\n{PROSE}\n$ y = a x + b $\n{PROSE}")
    assert "night.\n\n$$y = ax + b$$\n\nThe rows" in document.to_markdown()


def test_the_syntax_line_of_a_manual_is_no_formula():
    document = typeset('Let $x > 0$. Type `\\\\label`${ ⟨$_name_$⟩ }$ or ${ ⟨ "text" ⟩ }$ there.')
    assert latex_of(document) == ["x > 0"]


def test_a_root_whose_sign_is_drawn_with_strokes_is_read():
    maker = Maker()
    encode = maker.unicode_font("𝑦=𝑥")
    maker.resources.Font.U.BaseFont = Name.CambriaMath
    corners = [(108, 296), (110, 295), (113, 301), (117, 290), (124, 290)]
    strokes = "".join(f"0.5 w {a} {HEIGHT - b} m {c} {HEIGHT - d} l S\n" for (a, b), (c, d) in pairwise(corners))
    formula = text(96, 300, encode("𝑦="), font="U") + text(118, 300, encode("𝑥"), font="U") + strokes
    page = paragraph(72, 100) + text(72, 300, "Add") + formula + text(128, 300, "to the yield of each row.")
    assert latex_of(edgelayout.analyze(maker.page(page).save())) == [r"y = \sqrt{x}"]


def test_a_plot_of_many_strokes_leaves_the_pages_formulas_readable():
    maker = Maker()
    encode = maker.unicode_font("𝑦=𝑥")
    maker.resources.Font.U.BaseFont = Name.CambriaMath
    dots = [(72 + n % 200 * 2, 100 + n // 200 * 2) for n in range(20_000)]
    plot = "".join(f"0.3 w {x} {y} m {x + 1.5} {y + 1.5 * (n % 20 > 0)} l S\n" for n, (x, y) in enumerate(dots))
    line = text(72, 300, "Add") + text(96, 300, encode("𝑦=𝑥"), font="U") + text(118, 300, "to the yield of each row.")
    assert latex_of(edgelayout.analyze(maker.page(paragraph(72, 100) + line + plot).save())) == ["y = x"]
