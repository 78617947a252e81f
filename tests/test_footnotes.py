"""Each note is one block, and is tied to its mark."""

import pytest
from regions import document_of, region

from edgelayout import BlockKind, Cell, Destination, Label, Run, Table


def marked(*parts):
    """Numbers are raised."""
    return [Run(str(part), superscript=isinstance(part, int)) for part in parts]


def small(label, text, y=700, **settings):
    return region(label, text, y=y, size=8, **settings)


def notes(*pages):
    blocks = document_of(*pages).blocks
    tied = {run.note for block in blocks for run in block.runs}
    return [(b.marker, b.text, b.note in tied - {None}) for b in blocks if b.kind == BlockKind.FOOTNOTE]


BODY = region(Label.TEXT, marked("Planted in 1998", 1, " and pruned since.", 2))
BOTH = [("1", "With pears.", True), ("2", "In winter.", True)]


def test_a_list_that_a_note_introduces_is_part_of_it_after_a_blank_line():
    items = small(Label.LIST_ITEM, "• Conference", 721), small(Label.LIST_ITEM, "• Comice", 731)
    ((_, note, _),) = notes([BODY, small(Label.FOOTNOTE, "1 With these pears:"), *items])
    assert note.split() == ["With", "these", "pears:", "•", "Conference", "•", "Comice"]


@pytest.mark.parametrize("label", [Label.FOOTNOTE, Label.LIST_ITEM, Label.TEXT])
def test_small_texts_at_the_foot_that_answer_marks_are_notes_whatever_their_label(label):
    assert notes([BODY, small(label, "1 With pears."), small(label, "2 In winter.", 710)]) == BOTH


def test_a_numbered_list_in_the_body_stays_a_list():
    assert not notes([BODY, region(Label.LIST_ITEM, "1. Pick", y=690), region(Label.LIST_ITEM, "2. Press", y=705)])


def test_notes_in_one_region_are_parted():
    assert notes([BODY, small(Label.FOOTNOTE, "1 With pears. 2 In winter.", lines=2)]) == BOTH


def test_a_line_that_begins_with_another_number_stays_in_its_note():
    assert notes([BODY, small(Label.FOOTNOTE, "1 See volume 14 of it.", lines=2)]) == [
        ("1", "See volume 14 of it.", True)
    ]


@pytest.mark.parametrize("label", [Label.FOOTNOTE, Label.TEXT])
def test_a_note_runs_on_to_the_next_page(label):
    second = [region(Label.TEXT, "The next page."), small(label, "and with plums.")]
    assert notes([BODY, small(Label.FOOTNOTE, "1 With pears")], second) == [("1", "With pears and with plums.", True)]


def test_endnotes_are_tied_to_marks_on_earlier_pages():
    items = region(Label.LIST_ITEM, "1. With pears."), region(Label.LIST_ITEM, "2. In winter.", y=315)
    assert notes([BODY], [], [region(Label.SECTION_HEADER, "Notes", y=200), *items]) == BOTH
    assert not notes([BODY], [], [region(Label.SECTION_HEADER, "References", y=200), *items])


def test_a_mark_in_a_cell_is_tied():
    cells = [Cell(row=0, column=0, text="Trees1", bbox=None, styled=tuple(marked("Trees", 1)))]
    table = region(Label.TABLE, marked("Trees", 1), table=Table(cells))
    markdown = document_of([table, small(Label.FOOTNOTE, "1 With pears.")]).to_markdown()
    assert "Trees[^1-1]" in markdown and "[^1-1]: With pears." in markdown


def test_notes_under_a_table_are_notes_wherever_the_table_stands():
    table = region(Label.TABLE, marked("Trees", 1, " Hedges", 2), y=100, table=Table([]))
    first, second = (small(Label.TEXT, marked(n, "With pears."), 110 + 12 * n) for n in (1, 2))
    assert [mark for mark, *_ in notes([table, first, second, region(Label.TEXT, "It rained.")])] == ["1", "2"]


def test_a_mark_alone_on_its_line_belongs_to_the_note_under_it():
    lines = small(Label.FOOTNOTE, "1"), small(Label.FOOTNOTE, "https://example.org/pears", 710)
    assert notes([BODY, *lines]) == [("1", "https://example.org/pears", True)]


def test_a_link_that_takes_in_the_letter_before_a_mark_does_not_make_it_an_exponent():
    target = Destination(0, 72, 700)
    body = region(Label.TEXT, [Run("With pear"), Run("s", target=target), Run("1", superscript=True, target=target)])
    assert notes([body, small(Label.FOOTNOTE, "1 Comice.")]) == [("1", "Comice.", True)]


@pytest.mark.parametrize(("base", "is_mark"), [("Directive 97/11", True), ("about 10", False), ("the sum x", False)])
def test_two_raised_digits_after_a_number_are_a_mark_unless_they_are_a_usual_power(base, is_mark):
    body = region(Label.TEXT, marked(base, 12))
    assert notes([body, small(Label.FOOTNOTE, "12 Repealed.")]) == [("12", "Repealed.", is_mark)]


def test_both_ends_of_a_range_of_marks_are_tied():
    body = region(Label.TEXT, [Run("Planted in spring"), Run("1–2", superscript=True), Run(" and pruned since.")])
    assert notes([body, small(Label.FOOTNOTE, "1 With pears."), small(Label.FOOTNOTE, "2 In winter.", 710)]) == BOTH


def test_an_item_under_a_large_line_is_not_the_note_of_its_number():
    page = [region(Label.TEXT, "Ada Pippin", y=100, size=16), region(Label.LIST_ITEM, "1. Pick", y=200), BODY]
    assert notes([*page, small(Label.FOOTNOTE, "1 With pears."), small(Label.FOOTNOTE, "2 In winter.", 710)]) == BOTH
