"""Tables that go on over pages and columns."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgelayout.results import Block, BlockKind, Box, Cell, Place, Run, Table
from edgelayout.structure.long_tables import join_tables, says_continued
from edgelayout.structure.passage import Passage

HEAD = ["Plot", "Crop", "Rent"]
FIRST, SECOND = [["1", "Leeks", "20"], ["2", "Beans", "25"]], [["3", "Herbs", "30"], ["4", "Kale", "35"]]
PAGE_HEIGHT, FOOT, TOP = 800, 720, 60


def part(page, rows, header_rows=1, bold=False, lefts=(70, 170, 370), top=None):
    """At the foot of page 0, or at the top of a later one."""
    top = top or (TOP if page else FOOT - 20 * len(rows))
    cells = [
        Cell(
            row=y,
            column=x,
            text=text,
            bbox=Box(lefts[x], top + 20 * y, lefts[x] + 40, top + 20 * y + 12) if text else None,
            is_header=y < header_rows,
            styled=(Run(text, bold=True),) if bold and text and y < header_rows else (),
            page=page,
        )
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    ]
    place = Place(page, Box(lefts[0], top, lefts[len(rows[0]) - 1] + 40, top + 20 * len(rows)))
    return Block(BlockKind.TABLE, (Run(" ".join(cell.text for cell in cells)),), (place,), table=Table(cells))


def line(kind, page, text, x=70, figure=None):
    y = TOP - 20 if page else FOOT + 10
    return Block(kind, (Run(text),), (Place(page, Box(x, y, x + 100, y + 10)),), figure=figure and figure.places[0])


def joined(*blocks):
    return [passage.block for passage in join_tables((Passage(b, None) for b in blocks), lambda page: PAGE_HEIGHT)]


def test_a_repeated_header_appears_once_and_cells_lead_to_their_pages():
    [block] = joined(part(0, [HEAD, *FIRST]), part(1, [HEAD, *SECOND]))
    assert block.table.to_rows() == [HEAD, *FIRST, *SECOND] and block.table.header_rows == 1
    assert [place.page for place in block.places] == [0, 1]
    assert [cell.places[0].page for cell in block.table.cells] == [0] * 9 + [1] * 6


@pytest.mark.parametrize("header_rows", [0, 1])
def test_records_with_the_same_labels_stay_apart_and_keep_a_first_row_that_they_share(header_rows):
    records = [[["Owner:", "Anna Leek"], ["Plot:", plot], ["Crop:", crop]] for plot, crop in ("1A", "2B")]
    blocks = joined(*(part(page, rows, header_rows) for page, rows in enumerate(records)))
    assert [block.table.to_rows() for block in blocks] == records


def test_a_data_row_does_not_become_a_header():
    [block] = joined(part(0, [HEAD, *FIRST]), part(1, SECOND))
    assert block.table.to_rows() == [HEAD, *FIRST, *SECOND]
    assert [cell.text for cell in block.table.cells if cell.is_header] == HEAD


def test_a_data_row_that_equals_an_earlier_one_stays():
    [block] = joined(part(0, [HEAD, *FIRST]), part(1, [HEAD, *FIRST]))
    assert block.table.to_rows() == [HEAD, *FIRST, *FIRST]


def test_a_table_goes_on_in_the_next_column():
    left, right = (
        part(0, [HEAD, *FIRST], lefts=(50, 110, 200)),
        part(0, [HEAD, *SECOND], lefts=(320, 380, 470), top=TOP),
    )
    assert joined(left, right)[0].table.to_rows() == [HEAD, *FIRST, *SECOND]


def test_a_row_that_the_page_cuts_is_whole():
    upper = part(0, [HEAD, *FIRST, ["9", "Peas, and later on some sweet pota-", "40"]])
    [block] = joined(upper, part(1, [HEAD, ["", "toes", ""], *SECOND]))
    assert block.table.to_rows()[3:] == [["9", "Peas, and later on some sweet potatoes", "40"], *SECOND]
    assert [place.page for place in block.table.cells[10].places] == [0, 1]


def test_the_rest_of_a_cell_can_come_as_a_paragraph():
    upper = part(0, [HEAD, *FIRST, ["9", "Peas and", "40"]])
    [block] = joined(upper, line(BlockKind.PARAGRAPH, 1, "broad beans", x=170))
    assert block.table.to_rows()[-1] == ["9", "Peas and broad beans", "40"]


def test_a_row_of_figures_without_a_label_is_not_the_rest_of_a_row():
    [block] = joined(part(0, [HEAD, *FIRST]), part(1, [HEAD, ["", "", "45"], *SECOND]))
    assert block.table.to_rows()[2:4] == [FIRST[-1], ["", "", "45"]]


def test_a_column_that_is_empty_in_one_part_keeps_its_place():
    head, rows = [*HEAD, "Note"], [[*row, "Paid"] for row in FIRST]
    lower = part(1, [["3", "30", "Due"], ["4", "35", "Due"]], header_rows=0, lefts=(70, 370, 470))
    [block] = joined(part(0, [head, *rows], lefts=(70, 170, 370, 470)), lower)
    assert block.table.to_rows()[3:] == [["3", "", "30", "Due"], ["4", "", "35", "Due"]]


def test_marks_go_and_footnotes_follow_the_whole():
    upper, lower = part(0, [HEAD, *FIRST]), part(1, [HEAD, *SECOND])
    caption, note = line(BlockKind.CAPTION, 0, "Table 2. Rents", figure=upper), line(BlockKind.FOOTNOTE, 0, "A year.")
    marks = (
        line(BlockKind.PARAGRAPH, 0, "Continued on next page"),
        line(BlockKind.CAPTION, 1, "Table 2 (cont.)", figure=lower),
    )
    first, table, last = joined(caption, upper, marks[0], note, marks[1], lower)
    assert (first, last) == (caption, note) and table.table.shape == (5, 3)


def test_a_caption_under_the_last_part_is_that_of_the_whole():
    lower = part(1, [HEAD, *SECOND])
    table, caption = joined(part(0, [HEAD, *FIRST]), lower, line(BlockKind.CAPTION, 1, "Table 2. Rents", figure=lower))
    assert caption.figure == table.places[0] and len(table.places) == 2


NEXT = part(1, [HEAD, *SECOND])
OTHER_TABLES = {
    "another header": [part(1, [["Shed", "Tool", "Fee"], *SECOND], bold=True)],
    "another plain header": [part(1, [["Shed", "Tool", "Fee"], *SECOND])],
    "other columns": [part(1, SECOND, header_rows=0, lefts=(70, 270, 500))],
    "its own caption": [line(BlockKind.CAPTION, 1, "Table 3. Arrears", figure=NEXT), NEXT],
    "a heading": [line(BlockKind.HEADING, 1, "Arrears"), NEXT],
    "a sentence": [line(BlockKind.PARAGRAPH, 1, "The talks continued."), NEXT],
    "a page between": [part(2, [HEAD, *SECOND])],
}


@pytest.mark.parametrize("name", OTHER_TABLES)
def test_different_tables_stay_apart(name):
    blocks = [part(0, [HEAD, *FIRST]), *OTHER_TABLES[name]]
    assert joined(*blocks) == blocks


def test_a_table_that_ends_high_on_its_page_has_ended():
    blocks = [part(0, [HEAD, *FIRST], top=TOP), NEXT]
    assert joined(*blocks) == blocks


@pytest.mark.parametrize(
    "mark", ["(continued)", "Table 4.—Continued", "TABLE 2 continued", "Tabelle 1 (Forts.)", "表3（続き）"]
)
def test_marks_of_continuation(mark):
    assert says_continued(mark)


@pytest.mark.parametrize("text", ["Continued growth", "Operations continued", "Suite 200", "Hotel suite", "Contents"])
def test_other_uses_of_the_word_are_no_marks(text):
    assert not says_continued(text)


def test_stacked_tables_are_a_block_each():
    block = part(0, [HEAD, *FIRST, ["Shed", "Fee", ""], ["A", "5", ""]])
    cells = [cell._replace(is_header=cell.row in (0, 3)) for cell in block.table.cells]
    upper, lower = joined(block._replace(table=Table(cells)))
    assert upper.table.to_rows() == [HEAD, *FIRST] and lower.table.to_rows() == [["Shed", "Fee"], ["A", "5"]]


def test_a_single_box_is_a_paragraph():
    [block] = joined(part(0, [["We grow leeks."]], header_rows=0))
    assert (block.kind, block.text, block.table) == (BlockKind.PARAGRAPH, "We grow leeks.", None)


def test_only_one_table_is_held_back():
    def passages():
        yield Passage(part(0, [HEAD, *FIRST]), None)
        yield Passage(line(BlockKind.HEADING, 1, "Arrears"), None)
        raise AssertionError("read too far")

    assert next(join_tables(passages(), lambda page: PAGE_HEIGHT)).block.table


TEXTS = st.sampled_from(["", "7", "Oak", "ash and"])
LEFTS = st.lists(st.sampled_from([70, 100, 150, 200, 300]), min_size=2, max_size=4, unique=True).map(sorted)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.data())
def test_any_parts_give_whole_grids_and_lose_no_data(data):
    parts = []
    for page in range(3):
        lefts = data.draw(LEFTS)
        rows = data.draw(st.lists(st.lists(TEXTS, min_size=len(lefts), max_size=len(lefts)), min_size=1, max_size=4))
        parts.append(part(page, rows, header_rows=0, lefts=lefts, top=FOOT - 80))
    blocks = joined(*parts)
    for table in (block.table for block in blocks if block.table):
        covered = [
            position
            for cell in table.cells
            for position in product(
                range(cell.row, cell.row + cell.row_span), range(cell.column, cell.column + cell.column_span)
            )
        ]
        assert sorted(covered) == list(product(*map(range, table.shape)))
    words = [
        Counter(" ".join(b.table.to_text() if b.table else b.text for b in side).split()) for side in (parts, blocks)
    ]
    assert words[0] == words[1]


def test_a_part_with_the_mark_of_a_note_joins_one_that_has_two_header_rows():
    upper, lower = part(0, [HEAD, ["No.", "Kind", "Euros"], *FIRST], header_rows=2), part(1, SECOND, header_rows=0)
    *cells, last = lower.table.cells
    lower = lower._replace(table=Table([*cells, last._replace(styled=(Run("35"), Run("1", note=1)))]))
    [block] = joined(upper, lower)
    assert block.table.shape == (6, 3) and block.table.cells[-1].runs[-1].note == 1
