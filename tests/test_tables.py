"""Cells from words and rules. Positions are in points, and each letter is half an em wide."""

import math
from collections import Counter
from itertools import chain, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import CASES

import edgelayout
from edgelayout import _core
from edgelayout.regions.tables import find_cells
from edgelayout.regions.tables.model import find_grids
from edgelayout.regions.tables.sheet import PrintedTable
from edgelayout.results import Table

SIZE, LETTER, SPACE = 10, 5, 2.5
BLACK, PALE_BLUE = 0xFF000000, 0xFFCCEEFF
HARBOUR = [
    ["Berth", "Vessel", "Length", "Arrived", "Annual fee"],
    ["North 1", "Morning Star", "9.4 m", "4 April", "1,240"],
    ["North 2", "Grey Petrel", "11.2 m", "17 April", "1,515"],
    ["East 5", "Saint Brigid", "7.8 m", "2 June", "985"],
    ["East 6", "Kittiwake", "6.1 m", "23 June", "760"],
    ["South 3", "Patient Anne", "13.5 m", "8 July", "1,890"],
    ["South 4", "Whimbrel", "8.3 m", "30 July", "1,075"],
]


def set_rows(rows, xs, top=0, pitch=16):
    return [(x, top + pitch * n, text) for n, row in enumerate(rows) for x, text in zip(xs, row, strict=True) if text]


def level(y, x0, x1):
    return x0, y - 0.25, x1, y + 0.25, BLACK


def upright(x, y0, y1):
    return x - 0.25, y0, x + 0.25, y1, BLACK


def tint(x0, y0, x1, y1):
    return x0, y0, x1, y1, PALE_BLUE


def full_grid(xs, ys):
    return [level(y, xs[0], xs[-1]) for y in ys] + [upright(x, ys[0], ys[-1]) for x in xs]


def pack(boxes, move=lambda x, y: (x, y)):
    corners = ((move(x0, y0), move(x1, y1)) for x0, y0, x1, y1, *_ in boxes)
    return np.array([[*map(min, a, b), *map(max, a, b)] for a, b in corners], float).reshape(-1, 4)


def printed(phrases, rules=(), angle=0, move=lambda x, y: (x, y)):
    """Each phrase is its left side, its middle height and its text."""
    words, boxes, segments = [], [], []
    for segment, (x, y, text) in enumerate(sorted(phrases, key=lambda phrase: phrase[1::-1])):
        for word in text.split():
            words.append(word)
            boxes.append((x, y - 5.5, x + LETTER * len(word), y + 5.5))
            segments.append(segment)
            x += LETTER * len(word) + SPACE
    paints = np.reshape([(rule[4], _core.FILLED | _core.RECTANGLE) for rule in rules], (-1, 2))
    return PrintedTable(words, pack(boxes, move), segments, np.hstack([pack(rules, move), paints]), angle, SIZE)


def table_of(*arguments, **options):
    return Table(find_cells(printed(*arguments, **options)))


def spans_of(table):
    return {
        cell.text: (cell.row_span, cell.column_span) for cell in table.cells if cell.row_span * cell.column_span > 1
    }


def assert_is_a_grid(table):
    covered = Counter(
        position
        for cell in table.cells
        for position in product(
            range(cell.row, cell.row + cell.row_span), range(cell.column, cell.column + cell.column_span)
        )
    )
    assert covered == Counter(product(*map(range, table.shape)))
    assert [cell[:2] for cell in table.cells] == sorted(cell[:2] for cell in table.cells)
    assert all(cell.is_header for cell in table.cells if cell.row < table.header_rows)
    assert len({(cell.row, cell.is_header) for cell in table.cells}) == table.shape[0]
    assert all((cell.bbox is None) == (not cell.text) for cell in table.cells)


@pytest.mark.parametrize("name", ["borderless_table", "sideways_table"])
def test_a_table_in_a_pdf_comes_out_cell_for_cell(name):
    [table] = [region.table for region in edgelayout.analyze(CASES / f"{name}.pdf").pages[0].regions if region.table]
    assert table.to_rows() == HARBOUR
    assert table.header_rows == 1


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_turned_table_reads_as_if_upright_and_keeps_its_boxes_on_the_page(angle):
    cos, sin = round(math.cos(math.radians(angle))), round(math.sin(math.radians(angle)))

    def turn(x, y):
        return 400 + x * cos - y * sin, 400 + x * sin + y * cos

    table = table_of(set_rows(HARBOUR, [0, 60, 140, 190, 250]), [level(8, 0, 300)], angle, turn)
    assert table.to_rows() == HARBOUR
    assert table.cells[0].bbox.contains(*turn(10, 0))


def test_a_right_to_left_table_begins_at_the_right():
    rows = [["שם הספינה", "אורך"], ["כוכב השחר", "12"], ["שחף אפור", "9"]]
    assert table_of(set_rows(rows, [0, 80]), move=lambda x, y: (300 - x, y)).to_rows() == rows


def test_an_empty_position_is_a_cell_without_a_box():
    rows = [["Crop", "May", "June"], ["Apples", "", "12"], ["Pears", "7", ""], ["Plums", "3", "4"]]
    table = table_of(set_rows(rows, [0, 60, 110]))
    assert table.to_rows() == rows
    assert_is_a_grid(table)


def test_wrapped_lines_join_within_their_cell():
    lines = [
        ["Tool", "Use", "Count"],
        ["Ladder", "Reaching the upper branches of the", "4"],
        ["", "older trees", ""],
        ["Press", "Turning the milled fruit into unfil-", "1"],
        ["", "tered juice", ""],
        ["Basket", "Carrying", "30"],
    ]
    assert [row[1] for row in table_of(set_rows(lines, [0, 50, 240], pitch=12)).to_rows()] == [
        "Use",
        "Reaching the upper branches of the older trees",
        "Turning the milled fruit into unfiltered juice",
        "Carrying",
    ]


def test_a_heading_spans_the_columns_of_its_rule():
    body = [["", "Sown", "Sold", "Sown", "Sold"], ["Oats", "12", "10", "14", "11"], ["Rye", "7", "6", "9", "8"]]
    phrases = [(0, 0, "Crop"), (60, 0, "2019"), (160, 0, "2020"), *set_rows(body, [0, 60, 110, 160, 210], top=16)]
    table = table_of(phrases, [level(8, 60, 135), level(8, 160, 235), level(24, 0, 235)])
    assert spans_of(table) == {"Crop": (2, 1), "2019": (1, 2), "2020": (1, 2)}
    assert table.header_rows == 2


def test_a_cell_spans_where_a_grid_has_no_rule():
    rows = [["Field", "Crop", "Tons"], ["North", "Oats", "12"], ["", "Rye", "7"], ["South", "Fallow", ""]]
    rules = [level(y, -5, 165) for y in (-8, 8, 40, 56)] + [level(24, 55, 165), upright(115, -8, 40)]
    table = table_of(set_rows(rows, [0, 60, 120]), rules + [upright(x, -8, 56) for x in (-5, 55, 165)])
    assert spans_of(table) == {"North": (2, 1), "Fallow": (1, 2)}


def test_a_label_spans_the_rows_that_it_is_centred_on():
    labels = ["Field", "", "North", "", "", "South", ""]
    rows = [[label, f"Plot {n}", f"{n}.5"] for n, label in enumerate(labels)]
    assert spans_of(table_of(set_rows(rows, [0, 60, 120]))) == {"North": (3, 1), "South": (3, 1)}


def test_a_rule_parts_words_that_stand_only_a_space_apart():
    table = table_of(set_rows([["Name Town"], ["Anna Leek"], ["Bert Bath"]], [0]), [upright(21.25, -8, 40)])
    assert table.to_rows() == [["Name", "Town"], ["Anna", "Leek"], ["Bert", "Bath"]]


def test_the_blank_rows_of_a_ruled_form_are_rows():
    rules = [level(y, -5, 120) for y in (-8, 8, 24, 40)] + [upright(x, -8, 40) for x in (-5, 55, 120)]
    assert table_of(set_rows([["Name", "Town"]], [0, 60]), rules).to_rows() == [["Name", "Town"], ["", ""], ["", ""]]


def test_the_shading_of_single_lines_does_not_part_a_cell():
    phrases = set_rows([["Kind of", "Tons in"], ["crop", "store"]], [0, 60], pitch=12)
    phrases += set_rows([["Oats", "12"], ["Rye", "7"]], [0, 60], top=28)
    rules = []
    for x in (0, 60):
        rules += [tint(x - 5, -6, x + 55, 18), tint(x, -6, x + 50, 6), tint(x, 6, x + 50, 18)]
    assert table_of(phrases, rules).to_rows()[0] == ["Kind of crop", "Tons in store"]


def test_a_currency_sign_belongs_to_its_number_and_leaders_go():
    rows = [
        ["", "", "2020", "", "2019"],
        ["Sales . . . . . . .", "$", "1,200", "$", "1,100"],
        ["Costs..........", "", "(700)", "", "(650)"],
        ["Profit", "$", "500", "$", "450"],
    ]
    assert table_of(set_rows(rows, [0, 120, 145, 185, 210])).to_rows() == [
        ["", "2020", "2019"],
        ["Sales", "$ 1,200", "$ 1,100"],
        ["Costs", "(700)", "(650)"],
        ["Profit", "$ 500", "$ 450"],
    ]


def test_rules_that_are_typed_are_rules_and_dashes_among_figures_are_text():
    rows = [["Crop", "Sown", "Sold"], ["Oats", "12", "-----"], ["Rye", "7", "6"]]
    phrases = [
        (x, y, text)
        for y, row in zip((0, 24, 36), rows, strict=True)
        for x, text in zip((0, 60, 110), row, strict=True)
    ]
    phrases += [(0, 12, "-" * 28), *((x, y, "|") for x, y in product((45, 95), (0, 24, 36)))]
    table = table_of(phrases)
    assert table.to_rows() == rows and table.header_rows == 1


def test_keys_and_values_have_no_header():
    assert table_of(set_rows([["Oats", "12"], ["Rye", "7"], ["Barley", "30"]], [0, 60])).header_rows == 0


WORDS = st.sampled_from(["a", "Oats", "12", "$", "%", "±", "•", "(3)", "1.", "two words", "a much longer phrase", "שם"])
PLACES = st.integers(0, 30).map(lambda n: 6 * n)
RULES = st.builds(level, PLACES, PLACES, PLACES) | st.builds(upright, PLACES, PLACES, PLACES)


@settings(deadline=None)
@given(st.lists(st.tuples(PLACES, PLACES, WORDS), max_size=40), st.lists(RULES, max_size=20))
def test_any_layout_gives_a_grid_with_each_word_once(phrases, rules):
    table = table_of(phrases, rules)
    assert_is_a_grid(table)
    assert Counter(" ".join(c.text for c in table.cells).split()) == Counter(" ".join(p[2] for p in phrases).split())


NUMBERS = st.floats() | st.floats(0, 50)
BOXES, SHAPES = (st.lists(st.tuples(*[NUMBERS] * count), max_size=12) for count in (4, 6))


@settings(deadline=None)
@pytest.mark.filterwarnings("error")
@given(st.data(), BOXES, SHAPES, st.integers(), st.floats())
def test_nonsense_gives_a_grid_and_no_error(data, boxes, rules, angle, size):
    words = [data.draw(st.text("a1.$-(", max_size=6)) for _ in boxes]
    segments = sorted(data.draw(st.integers(0, 5)) for _ in boxes)
    boxes, rules = np.array(boxes, float).reshape(-1, 4), np.array(rules, float).reshape(-1, 6)
    assert_is_a_grid(Table(find_cells(PrintedTable(words, boxes, segments, rules, angle, size))))


def test_a_diagonal_of_words_gives_a_bounded_grid():
    table = table_of([(30 * n, 16 * n, "1") for n in range(1500)] + [(30 * n, -16, "a") for n in range(1500)])
    assert math.prod(table.shape) < 250_000


def test_lines_with_figures_of_their_own_are_rows_however_tightly_they_are_set():
    rows = [["", "2025"], ["Balance at the end of March", "412,870"], ["Result", ""], ["Gifts", "-"]]
    rows += [["Interest", "76,667"], ["Costs", "(16,870)"], ["Total result for the year", "59,797"]]
    heights = [0, 26, 52, 63, 89, 100, 126]
    phrases = [
        (x, y, text)
        for y, row in zip(heights, rows, strict=True)
        for x, text in zip((0, 300), row, strict=True)
        if text
    ]
    assert table_of(phrases).to_rows() == rows


@pytest.mark.parametrize("headings", [["Assets"], ["Assets", "Current assets:"]])
def test_a_figure_does_not_reach_up_through_rows_that_have_only_a_label(headings):
    rows = [["", "2026", "2025"], *([heading, "", ""] for heading in headings)]
    rows += [[label, f"4,25{n}", f"5,92{n}"] for n, label in enumerate(["Cash", "Deposits", "Stock", "Plant", "Total"])]
    first = len(headings) + 1
    tints = [tint(-5, 16 * n - 8, 290 if n < first else 360, 16 * n + 8) for n in range(1, len(rows))]
    table = table_of(set_rows(rows, (0, 250, 320)), tints)
    assert table.to_rows() == rows
    assert all(cell.row_span == 1 for cell in table.cells)


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(PLACES, PLACES, WORDS), max_size=40), st.lists(RULES, max_size=20), st.integers(0, 2**32))
def test_any_answer_of_the_network_gives_grids_with_each_word_once(phrases, rules, seed):
    rng = np.random.default_rng(seed)

    def network(inputs):
        answers = {"sites": 2, "lines": 3, "strips": 1}
        return [rng.normal(0, 3, (len(inputs[name]), count)).astype(np.float32) for name, count in answers.items()]

    table = printed(phrases, rules)
    grids = find_grids(table, network=network)
    assert sorted(word for grid in grids for word in grid.words) == list(range(len(table.words)))
    for grid in grids:
        places = list(zip(grid.rows, grid.columns, grid.row_spans, grid.column_spans, strict=True))
        covered = [at for r, c, down, across in places for at in product(range(r, r + down), range(c, c + across))]
        assert sorted(covered) == list(product(range(grid.rows[-1] + 1), range(len(grid.edges) - 1)))
        assert all(row + down <= grid.header_rows for row, _, down, _ in places if row < grid.header_rows)


def test_boxes_that_do_not_match_the_words_are_refused():
    with pytest.raises(ValueError, match="a box and a segment for each word"):
        find_grids(printed([(0, 0, "two words")])._replace(words=["one"]))


def test_figures_with_units_stay_in_their_own_columns_however_close_they_stand():
    rows = [
        ["", "2025", "Change", "2024"],
        ["Gross margin", "12.1 %", "190 bps", "16.1 %"],
        ["Operating margin", "10.4 %", "120 bps", "11.6 %"],
        ["Tax rate", "21.0 %", "310 bps", "24.1 %"],
    ]
    assert table_of(set_rows(rows, [0, 120, 153, 191], pitch=13)).to_rows() == rows


def test_a_header_is_not_merged_with_a_first_row_that_follows_closely():
    rows = [["Berth", "Vessel", "Owner"], ["North", "Morning Star", "Anna Leek"], ["East", "Kittiwake", "Bert Bath"]]
    table = table_of(set_rows([*rows, ["South", "Whimbrel", "Cora Deal"]], [0, 60, 150], pitch=12))
    assert table.to_rows()[:3] == rows


def test_wrapped_headings_are_one_header_row():
    lines = [
        ["", "Area", "Weight of", ""],
        ["", "under", "fruit", "Price per"],
        ["Orchard", "trees", "picked", "tonne"],
    ]
    body = [["North", "12.5", "140", "310"], ["Meadow", "8.0", "95", "295"], ["Church", "3.5", "41", "330"]]
    xs = [0, 70, 120, 190]
    table = table_of(set_rows(lines, xs, pitch=11.5) + set_rows(body, xs, top=42), [level(32, 0, 240)])
    assert table.to_rows() == [["Orchard", "Area under trees", "Weight of fruit picked", "Price per tonne"], *body]
    assert table.header_rows == 1


def test_a_ruled_row_is_one_row_however_far_apart_its_paragraphs_are():
    phrases = set_rows([["Tool", "Care"]], [0, 60]) + set_rows([["Saw", "Oil the blade after use."]], [0, 60], top=20)
    phrases += [(60, 44, "Have it sharpened each winter."), (0, 64, "Rake"), (60, 64, "Hang it up.")]
    rows = table_of(phrases, full_grid([-5, 55, 220], [-10, 10, 54, 74])).to_rows()
    assert [row[0] for row in rows] == ["Tool", "Saw", "Rake"]


def test_a_ruled_row_stays_whole_where_the_network_would_cut_one_of_its_cells():
    lines = [["Saw", "Oil the blade"], ["Hedge", "Wipe them dry and"], ["and rose", "hang them up in"]]
    lines += [["shears", "the shed until the"], ["", "spring comes"]]
    table = printed(set_rows(lines, [0, 60]), [level(8, 0, 160)])

    def network(inputs):
        sites, rows = np.full((5, 2, 2), -9, np.float32), np.full((5, 3), -9, np.float32)
        rows[[1, 3], 0] = sites[3, 1, 1] = 9
        return sites.reshape(-1, 2), rows, np.full((2, 1), 9, np.float32)

    [grid] = find_grids(table, network=network)
    assert grid.texts[2:] == [
        "Hedge\nand rose\nshears",
        "Wipe them dry and\nhang them up in\nthe shed until the\nspring comes",
    ]


def test_headings_side_by_side_each_get_the_columns_that_they_are_centred_on():
    body = [["Field", *["Sown", "Sold", "Lost"] * 2], *([name, *["1250"] * 6] for name in ("North", "South", "West"))]
    phrases = [(95, 0, "Barley"), (215, 0, "Clover"), *set_rows(body, [0, *range(60, 300, 40)], top=14)]
    table = table_of(phrases, [level(-8, 0, 280), level(22, 0, 280)])
    assert {
        cell.text: (cell.column, cell.column_span) for cell in table.cells if cell.text in ("Barley", "Clover")
    } == {
        "Barley": (1, 3),
        "Clover": (4, 3),
    }


def test_stacked_tables_keep_their_own_columns_and_headers():
    lower = [["Month", "Visitors", "Takings"], ["April", "1,204", "3,610"], ["May", "2,310", "6,930"]]
    phrases = set_rows(HARBOUR[:4], [0, 60, 140, 190, 250]) + set_rows(lower, [0, 110, 215], top=84)
    grids = find_grids(printed(phrases, [level(y, 0, 300) for y in (-8, 8, 56, 76, 92, 124)]))
    assert [(grid.texts, grid.header_rows) for grid in grids] == [([*chain(*rows)], 1) for rows in (HARBOUR[:4], lower)]


@pytest.mark.parametrize("rules", [[], full_grid([-5, 55, 135, 185, 245, 305], range(-8, 96, 16))])
def test_a_table_that_begins_with_data_has_no_header(rules):
    assert table_of(set_rows(HARBOUR[1:], [0, 60, 140, 190, 250]), rules).header_rows == 0


def test_a_ruled_column_with_nothing_in_it_is_kept():
    rows = [["Oats", "", "12"], ["Rye", "", "7"], ["Barley", "", "30"]]
    assert table_of(set_rows(rows, [0, 60, 120]), full_grid([-5, 55, 115, 160], range(-8, 48, 16))).to_rows() == rows


def test_a_table_of_thousands_of_rows_keeps_each_of_them():
    rows = [["Plot", "Area", "Rent"], *([f"Plot {n}", f"{n * 37 % 900}", f"{n % 70}.50"] for n in range(4000))]
    assert table_of(set_rows(rows, [0, 80, 130])).to_rows() == rows
