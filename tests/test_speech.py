from itertools import count, islice

import pytest
from pdfs import SAMPLE

import edgelayout
from edgelayout import Block, BlockKind, Box, Cell, Place, Run, Table
from edgelayout.text.speech import MAX_SENTENCE_CHARACTERS, sentences, speaking_order


def block(kind, *runs, **fields):
    runs = tuple(Run(run) if isinstance(run, str) else run for run in runs)
    return Block(BlockKind(kind), runs, (Place(0, Box(0, 0, 9, 9)),), **fields)


def spoken(*blocks, **options):
    return [sentence.text for sentence in sentences(blocks, **options)]


@pytest.mark.parametrize(
    "expected",
    [
        ["It froze.", "Did it thaw?", "No!", "“It stayed so.”", "(We checked.)", "3 trees died."],
        [
            "Dr. J. R. Smith et al. (2020) found 3.5 mm, e.g. Fig. 2 and No. 7 in the U.S. Army.",
            "The answer was no.",
            "Fine.",
        ],
        ["2.1. The setup is simple.", "See www.example.org for more."],
        ["Am 3. Oktober kam z. B. Regen zu A.-K. Roth . . . und blieb.", "Dann Frost."],
        ["霜が降りた。", "「寒い！」", "木は枯れた。"],
    ],
)
def test_a_paragraph_is_cut_into_its_sentences(expected):
    paragraph = block("paragraph", ("" if expected[0].endswith("。") else " ").join(expected))
    found = [*sentences([paragraph])]
    assert [sentence.text for sentence in found] == [paragraph.text[s.start : s.end] for s in found] == expected


def test_marks_and_deleted_words_are_not_spoken_but_exponents_are():
    marks = Run("1", superscript=True, note="1-1"), Run(",", superscript=True), Run("2", superscript=True, note="1-2")
    paragraph = block(
        "paragraph", "It froze.", *marks, " Some 10", Run("6", superscript=True), " buds", marks[0],
        Run(" never", struck=True), " died.",
    )  # fmt: skip
    assert spoken(paragraph) == ["It froze.", "Some 10⁶ buds died."]


def test_a_note_or_a_figure_waits_for_the_end_of_the_sentence():
    blocks = [
        block("paragraph", "The yield is given by"),
        block("footnote", "Per tree.", marker="1"),
        block("formula", "y = 2x"),
        block("caption", "Figure 1"),
        block("paragraph", "where x is the rain."),
        block("paragraph", "It varies."),
    ]
    assert [*speaking_order(blocks)] == [blocks[at] for at in (0, 2, 4, 1, 3, 5)]
    assert [*speaking_order(blocks, notes=False)] == [blocks[at] for at in (0, 2, 4, 3, 5)]


@pytest.mark.parametrize("lead", ["The yields were:", "Yields by year"])
def test_a_table_stays_after_the_words_that_lead_to_it(lead):
    blocks = [block("paragraph", lead), block("table", "2020 7"), block("paragraph", "They fell.")]
    assert [*speaking_order(blocks)] == blocks


def test_a_note_is_spoken_before_the_next_section():
    blocks = [block("list-item", "Apples"), block("footnote", "Red ones."), block("heading", "Pears")]
    assert [*speaking_order(blocks)] == blocks


def test_items_rows_code_and_pictures_are_spoken_in_their_own_units():
    cells = [Cell(0, 0, "Year"), Cell(0, 1, "Yield"), Cell(1, 0, "2020"), Cell(1, 1, "")]
    assert spoken(
        block("heading", "1. Frost. An account"),
        block("list-item", "Wash. Dry.", marker="a)"),
        block("list-item", "Mill.", marker="•"),
        block("table", "Year Yield\n2020", table=Table(cells)),
        block("code", "x = 1. Y\n\n  y = 2"),
        block("picture", "0 10 20", alt_text="A rising curve"),
    ) == [
        "1. Frost. An account",
        "a) Wash.",
        "Dry.",
        "Mill.",
        "Year, Yield",
        "2020",
        "x = 1. Y",
        "y = 2",
        "A rising curve",
    ]


def test_an_endless_sentence_is_cut_at_pauses_and_loses_nothing():
    parts = spoken(block("paragraph", text := ", ".join(["apples and pears"] * 200)))
    assert " ".join(parts) == text
    assert all(len(part) <= MAX_SENTENCE_CHARACTERS and part.endswith(",") for part in parts[:-1])


def test_a_stream_is_read_no_further_than_needed():
    stream = (block("paragraph", f"Row {number} is ripe.") for number in count())
    assert [sentence.text for sentence in islice(sentences(stream), 2)] == ["Row 0 is ripe.", "Row 1 is ripe."]
    assert next(stream).text == "Row 2 is ripe."


def test_every_sentence_of_the_sample_can_be_highlighted_within_its_block():
    document = edgelayout.analyze(SAMPLE)
    assert sorted(map(id, document.speaking_order())) == sorted(map(id, document.blocks))
    found = [*document.sentences()]
    assert any(sentence.cells for sentence in found)
    for sentence in found:
        places = sentence.rectangles(document.pages)
        assert places
        for _, (x0, y0, x1, y1) in places:
            assert any(box.contains((x0 + x1) / 2, (y0 + y1) / 2) for _, box in sentence.block.places)
