import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import one_page, text
from regions import document_of, region

import edgelayout
from edgelayout import BlockKind, Bookmark, Box, Destination, Label, Region, Run, Word
from edgelayout.results import Styles, Words
from edgelayout.structure.contents import find_contents, listed_headings

CHARACTER_WIDTH, LEADING = 5, 14


def rows(*lines, label=Label.TABLE):
    """Each line is a list of (x, text) or (x, run). They stand below each other."""
    runs, words, starts = [], [], []
    for number, line in enumerate(lines):
        y = 200 + LEADING * number
        starts.append(len(words))
        for at, (x, part) in enumerate(line):
            run = Run(part) if isinstance(part, str) else part
            runs += [Run(" " if at else "\n")] * bool(runs) + [run]
            for word in run.text.split():
                words.append(Word(word, Box(x, y, x := x + CHARACTER_WIDTH * len(word), y + 10)))
                x += CHARACTER_WIDTH
    bbox = Box(min(w.bbox.x0 for w in words), 200, max(w.bbox.x1 for w in words), words[-1].bbox.y1)
    whole = "".join(run.text for run in runs)
    return Region(label, bbox, 1.0, whole, Words.pack(words, starts[1:]), 10, None, Styles.pack(runs))


def heading(text):
    return region(Label.SECTION_HEADER, text, y=100, size=16)


def entries_of(*pages):
    blocks = document_of(*pages).blocks
    return [(b.text, b.level, b.page_label) for b in blocks if b.kind == BlockKind.CONTENTS_ENTRY]


NAMES = ["Soil", "Trees", "Harvest"]
PLAIN = [[(72, name), (500, str(number))] for name, number in zip(NAMES, (3, 5, 9), strict=True)]
EXPECTED = [("Soil", 0, "3"), ("Trees", 0, "5"), ("Harvest", 0, "9")]


def test_entries_point_to_their_headings():
    contents = region(Label.TABLE, "1 Soil ..... 2\n1.1 Clay, and how to\ndrain it . . . . 2\n2 Trees ..... 9")
    document = document_of(
        [contents], [heading("1 Soil"), replace(heading("1.1 Clay, and how to drain it"), bbox=Box(72, 300, 292, 320))]
    )
    entries = [block for block in document.blocks if block.kind == BlockKind.CONTENTS_ENTRY]
    assert [(entry.text, entry.level, entry.page_label) for entry in entries] == [
        ("1 Soil", 0, "2"),
        ("1.1 Clay, and how to drain it", 1, "2"),
        ("2 Trees", 0, "9"),
    ]
    assert [entry.target for entry in entries] == [*((h.page, h.bbox) for h in document.outline), None]
    assert document.to_markdown().startswith("- [1 Soil](#1-soil) … 2\n  - [1.1 Clay, and how to drain it](#11-clay-")
    assert document.to_text().startswith("1 Soil … 2\n\n  1.1 Clay")
    assert '<a href="#block-3">1 Soil</a> … 2' in document.to_html()


@pytest.mark.parametrize(
    "text",
    ["Pears 2\nPlums 5\nApples 9", "Pears ..... 40\nPlums ..... 5\nApples ..... 9", "A ... 1 2\nB ... 3 4\nC ... 5 6"],
)
def test_a_table_of_figures_is_no_table_of_contents(text):
    assert [block.kind for block in document_of([region(Label.TABLE, text)]).blocks] == [BlockKind.TABLE]


PIECES = st.sampled_from(["Soil", "clay", "1", "2.1", "7", "12", "iv", "IV", "A-1", ".....", ". .", "—", "x.....9"])


@settings(max_examples=200)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=4), min_size=1, max_size=4))
def test_no_letter_or_digit_of_a_contents_page_is_lost(lines):
    table = rows(*PLAIN, *([(72, " ".join(line))] for line in lines))
    document = document_of([heading("Contents"), table])
    for output in document.to_text(), re.sub(r"\(#.*?\)", "", document.to_markdown()):
        assert re.sub(r"\W", "", output) == re.sub(r"\W", "", f"Contents{table.text}")


def test_a_title_shows_entries_without_leaders_whose_headings_are_not_at_hand():
    assert entries_of([heading("Table of Contents"), rows(*PLAIN)]) == EXPECTED


@pytest.mark.parametrize(("numbers", "count"), [((12, 15, 21), 6), ((2, 4, 6), 3)])
def test_they_go_on_under_the_heading_of_a_part_if_their_numbers_do(numbers, count):
    further = [
        [(72, name), (500, str(number))] for name, number in zip(("Cider", "Juice", "Jam"), numbers, strict=True)
    ]
    assert len(entries_of([heading("Contents"), rows(*PLAIN), heading("In the kitchen"), rows(*further)])) == count


def test_the_names_of_chapters_show_entries_without_a_title():
    lines = [[(72, f"Chapter {n + 1}: {name}"), (500, str(3 + 4 * n))] for n, name in enumerate(NAMES)]
    assert [label for *_, label in entries_of([rows(*lines)])] == ["3", "7", "11"]


def test_they_go_on_over_the_next_page():
    more = [[(72, name), (500, str(number))] for name, number in (("Press", 12), ("Cellar", 20), ("Sale", 31))]
    assert len(entries_of([heading("Contents"), rows(*PLAIN)], [rows(*more)])) == 6


@pytest.mark.parametrize(("pages", "expected"), [((4, 6, 10), EXPECTED), ((10, 10, 10), [])])
def test_links_show_entries_if_they_go_with_the_numbers_as_those_of_citations_do_not(pages, expected):
    linked = [
        [name, (500, Run(number, target=Destination(page)))]
        for (name, (_, number)), page in zip(PLAIN, pages, strict=True)
    ]
    assert entries_of([rows(*linked)]) == expected


def test_a_date_above_the_contents_is_no_entry():
    date = region(Label.TEXT, "July 20, 2012", y=60)
    more = [*PLAIN, [(72, "Sale"), (500, "12")], [(72, "Index"), (500, "14")]]
    assert entries_of([date, heading("Contents"), rows(*more)])[:3] == EXPECTED


def test_numbers_in_regions_of_their_own_join_their_lines():
    sections = rows(*([(50, number)] for number in "123"), label=Label.TEXT)
    titles, numbers = rows(*(line[:1] for line in PLAIN)), rows(*(line[1:] for line in PLAIN), label=Label.TEXT)
    document = document_of([heading("Contents"), sections, titles, numbers])
    assert document.to_text() == "Contents\n\n1 Soil … 3\n\n2 Trees … 5\n\n3 Harvest … 9\n"
    assert document.block_index(0, numbers.bbox) == 1


def test_two_columns_in_one_table_are_read_in_turn():
    right = ("Press", "12"), ("Cellar", "20"), ("Sale", "31")
    lines = [
        [name, (290, number), (320, other), (530, page)]
        for (name, (_, number)), (other, page) in zip(PLAIN, right, strict=True)
    ]
    assert entries_of([heading("Contents"), rows(*lines)]) == [*EXPECTED, *((name, 0, page) for name, page in right)]


@pytest.mark.parametrize(
    "parts",
    [
        [(72, "Soil"), (90, "Clay"), (72, "Trees")],
        [(72, Run("Soil", bold=True)), (72, "Clay"), (72, Run("Trees", bold=True))],
    ],
)
def test_entries_without_numbers_nest_by_their_indent_or_their_weight(parts):
    lines = [[part, (500, number)] for part, number in zip(parts, "345", strict=True)]
    assert [level for _, level, _ in entries_of([heading("Contents"), rows(*lines)])] == [0, 1, 0]


def test_a_short_line_without_a_page_is_not_the_start_of_the_next_entry():
    assert entries_of([heading("Contents"), rows([(72, "Part One")], *PLAIN)]) == [("Part One", 0, ""), *EXPECTED]


def test_entries_become_bookmarks_at_the_offset_that_a_heading_shows():
    lines = [*PLAIN, [(72, "Figure 1 The slope"), (500, "9")]]
    pages = [page.upright() for page in document_of([heading("Contents"), rows(*lines)], [heading("Soil")]).pages]
    expected = [Bookmark("Soil", 1, 1), Bookmark("Trees", 1, 3), Bookmark("Harvest", 1, 7)]
    assert listed_headings(find_contents(pages), pages) == expected


def test_page_numbers_that_rise_by_one_after_spaced_leaders_stay_with_their_entries():
    names = [f"orchard.tool{letter}" for letter in "abcdefghijkl"]
    lines = (
        text(72, y, name) + "".join(text(x, y, ".") for x in range(160, 490, 9)) + text(500, y, str(557 + at))
        for at, name in enumerate(names)
        for y in [200 + LEADING * at]
    )
    blocks = edgelayout.analyze(one_page("".join(lines))).blocks
    assert [(block.text, block.page_label) for block in blocks] == [(n, str(557 + at)) for at, n in enumerate(names)]


def test_each_entry_is_placed_on_its_own_line_and_the_region_leads_to_the_first():
    document = document_of(
        [region(Label.SECTION_HEADER, "Contents", y=100), contents := rows(*PLAIN, label=Label.TEXT)]
    )
    entries = [block for block in document.blocks if block.kind == BlockKind.CONTENTS_ENTRY]
    assert [entry.places[0].bbox for entry in entries] == [(72, y, 505, y + 10) for y in (200, 214, 228)]
    assert document.rectangles(entries[1])[0].bbox == (72, 214, 97, 224)
    assert document.blocks[document.block_index(0, contents.bbox)] == entries[0]
