"""What a cell holds: paragraphs, lists, pictures and numbers."""

import pytest
from pdfs import fill, first_page, image, lines, one_page, paragraph, text

import edgelayout
from edgelayout.results import Cell, Run, Table
from edgelayout.results.figures import with_numbers

WRAPPED = [
    "Prune in late winter, while the tree is dormant and",
    "Frost is not expected for at least another two weeks.",
]


def ruled_table(middle):
    """`middle` draws what is in the second cell of the second row, from 206, 246 to 500, 330."""
    rules = [fill(72, y, 500, y + 0.6, "0 g") for y in (210, 232, 332, 354, 376)]
    rules += [fill(x, 210, x + 0.6, 376, "0 g") for x in (72, 200, 500)]
    cells = [text(78, 225, "Task", 11, "B"), text(206, 225, "Advice", 11, "B"), text(78, 246, "Pruning"), *middle]
    cells += [text(78, 347, "Picking"), text(206, 347, "By hand"), text(78, 369, "Storing"), text(206, 369, "Cool")]
    return one_page(paragraph(72, 120) + "".join(rules + cells) + paragraph(72, 430))


def advice(middle):
    [table] = [region.table for region in first_page(ruled_table(middle)).regions if region.table]
    assert table.shape == (4, 2)
    return table.cells[3], table


def test_a_wrapped_line_is_no_paragraph():
    cell, table = advice(lines(206, 246, WRAPPED))
    assert cell.text == " ".join(WRAPPED) and "<p>" not in table.to_html()


def test_paragraphs_stay_apart_in_every_format():
    middle = lines(206, 246, WRAPPED) + lines(206, 282, ["Burn what is cut."])
    cell, table = advice(middle)
    first = " ".join(WRAPPED)
    assert [part.runs for part in cell.paragraphs] == [(Run(first),), (Run("Burn what is cut."),)]
    assert f"<td><p>{first}</p> <p>Burn what is cut.</p></td>" in table.to_html()
    assert f'"{first}\nBurn what is cut."' in table.to_csv()
    assert table.to_text().split("\n")[1] == f"Pruning\t{first} Burn what is cut."
    assert f"| Pruning | {first}<br>Burn what is cut. |" in edgelayout.analyze(ruled_table(middle)).to_markdown()


def test_a_list_in_a_cell_is_a_list():
    middle = lines(206, 246, ["Take out:", "• dead wood", "• crossing branches"])
    middle += lines(224, 287.25, ["• the lower first"]) + lines(206, 301, ["• suckers"])
    cell, table = advice(middle)
    assert [(part.depth, part.marker) for part in cell.paragraphs] == [(0, ""), (1, "•"), (1, "•"), (2, "•"), (1, "•")]
    items = "<li>dead wood</li> <li>crossing branches <ul><li>the lower first</li></ul></li> <li>suckers</li>"
    assert f"<p>Take out:</p> <ul>{items}</ul>" in table.to_html() and not table.is_plain


def test_a_number_that_a_line_break_puts_first_is_no_list_item():
    cell, _ = advice(lines(206, 246, ["Prune in late winter, as is shown in the drawing on page", "12. Then wait."]))
    assert not cell.depths and "\n" not in cell.text


@pytest.mark.parametrize(
    ("printed", "html"),
    [
        ("1. a\n2. b", "<ol><li>a</li> <li>b</li></ol>"),
        ("3. a\n(<) b", '<ul class="marked"><li>3. a</li> <li>(&lt;) b</li></ul>'),
    ],
)
def test_markers_that_a_browser_would_not_print_stay(printed, html):
    assert html in Table([Cell(0, 0, printed, depths=(1, 1))]).to_html()


def test_a_picture_is_in_its_cell_and_nowhere_else():
    middle = [text(206, 246, "As drawn here"), image(206, 256, 300, 326)]
    cell, table = advice(middle)
    assert cell.pictures == ((0, (206, 256, 300, 326)),) and sum(len(other.pictures) for other in table.cells) == 1
    assert "<td><img/> As drawn here</td>" in table.to_html(lambda place: "<img/>")
    with edgelayout.open(ruled_table(middle)) as pdf:
        assert pdf.analyze().to_html(images=True, pdf=pdf).count("<img") == 1


def test_an_image_behind_a_cells_words_is_no_picture():
    cell, _ = advice([image(201, 233, 499, 331), text(206, 246, "In winter")])
    assert not cell.pictures


@pytest.mark.parametrize(
    ("column", "numbers"),
    [
        (["(1,234)", "$ 5", "12 %", "—", ""], [-1234, 5, 12, None, None]),
        (["$ (1,234.50)", "(3.5)%", "−7", "US$2", "12-"], [-1234.5, -3.5, -7, 2, -12]),
        (["1.234", "12,5 €", "1 000,25"], [1234, 12.5, 1000.25]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1'234.5", "12,34,567", "△120", "1.5e-3"], [1234.5, 1234567, -120, 0.0015]),
        (["1", "2", "n/a"], [1, 2, "n/a"]),
        (["007", "012", "120"], ["007", "012", "120"]),
        (["1.2.3", "2020-01-05", "3–5", "(12", "10⁶"], ["1.2.3", "2020-01-05", "3–5", "(12", "10⁶"]),
        (["Plums", "Pears", "12", ""], ["Plums", "Pears", "12", ""]),
    ],
)
def test_figures_become_numbers(column, numbers):
    assert with_numbers([[printed] for printed in column]) == [[number] for number in numbers]


def test_a_column_that_leaves_its_decimal_sign_open_takes_the_tables():
    assert with_numbers([["1.234", "2,5"]]) == [[1234, 2.5]]
    assert with_numbers([["1.234", "2.5"]]) == [[1.234, 2.5]]


def test_pandas_gets_numbers_only_if_asked():
    pytest.importorskip("pandas")
    rows = [["Item", "2024"], ["Sales", "$ 1,200"], ["Costs", "(200)"], ["Other", "—"]]
    table = Table(Cell(y, x, value, is_header=not y) for y, row in enumerate(rows) for x, value in enumerate(row))
    assert table.to_pandas()["2024"].tolist() == ["$ 1,200", "(200)", "—"]
    assert table.to_pandas(numbers=True)["2024"].sum() == 1000
