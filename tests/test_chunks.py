import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import PROSE, SAMPLE

import edgelayout
from edgelayout import Block, BlockKind, Box, Cell, Place, Run, Table
from edgelayout.formats.chunks import Sizes, to_chunks


def block(kind, text, level=0, pages=(0,), **fields):
    return Block(BlockKind(kind), (Run(text),), tuple(Place(page, Box(0, 0, 9, 9)) for page in pages), level, **fields)


def chunks(blocks, most=2000, least=0, overlap=0, length=len):
    return to_chunks(blocks, Sizes(most, least, overlap, length))


def count_words(text):
    return len(text.split())


def test_a_heading_without_text_goes_with_the_text_after_it_or_at_the_end_before_it():
    blocks = [
        block("heading", "Orchard", 1),
        block("heading", "Soil", 2),
        block("paragraph", "It is clay."),
        block("heading", "Rain", 2),
        block("paragraph", "It is rare."),
        block("heading", "Notes", 1),
    ]
    assert [(chunk.text, chunk.headings) for chunk in chunks(blocks)] == [
        ("Orchard\n\nSoil\n\nIt is clay.", ("Orchard", "Soil")),
        ("Rain\n\nIt is rare.\n\nNotes", ("Orchard", "Rain")),
    ]


def test_a_heading_keeps_the_first_sentences_of_a_paragraph_that_does_not_fit_with_it():
    first, *_ = chunks([block("heading", "The north slope", 1), block("paragraph", PROSE)], len(PROSE))
    assert first.text.startswith("The north slope\n\nThe orchard") and first.text.endswith("carried up.")


def test_a_document_of_nothing_but_a_title_is_not_lost():
    assert [chunk.text for chunk in chunks([block("heading", "Orchard")])] == ["Orchard"]
    assert chunks([]) == ()


def test_small_sections_are_joined_under_the_headings_that_they_share():
    blocks = [block("heading", "Orchard", 1)]
    for name in ("Soil", "Rain", "Wind"):
        blocks += [block("heading", name, 2), block("paragraph", f"{name} matters.")]
    assert len(chunks(blocks)) == 3
    assert [chunk.headings for chunk in chunks(blocks, least=40)] == [("Orchard",)]


def test_overlap_repeats_whole_sentences_and_never_those_of_another_section():
    rows = [f"Row {number} is ripe." for number in range(10, 22)]
    blocks = [block("paragraph", " ".join(rows)), block("heading", "Pears", 1), block("paragraph", "None.")]
    expected = [" ".join(rows[start : start + 5]) for start in (0, 3, 6, 9)]
    assert [chunk.text for chunk in chunks(blocks, 20, overlap=9, length=count_words)] == [*expected, "Pears\n\nNone."]


def test_every_chunk_of_a_long_table_has_its_header_and_only_its_own_pages():
    rows = [("Year", "Yield"), *((str(year), "7 t") for year in range(2000, 2040))]
    cells = [
        Cell(row, column, text, Box(0, 0, 1, 1), is_header=not row, page=row // 21)
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    ]
    table = block("table", "…", pages=(0, 1), table=Table(cells))
    found = chunks([block("heading", "Yields", 1), table, block("paragraph", PROSE[:80])], 100, overlap=20)
    parts = [chunk.text.removeprefix("Yields\n\n").split("\n") for chunk in found[:-1]]
    assert all(part[0] == "Year\tYield" for part in parts)
    assert [line for part in parts for line in part[1:]] == ["\t".join(row) for row in rows[1:]]
    assert (found[0].pages, found[-2].pages, found[-1].text) == ((0,), (1,), PROSE[:80].strip())


def test_text_without_spaces_is_cut_too():
    found = chunks([block("heading", "天気", 1), block("paragraph", text := "東京都の天気" * 30)], 50, least=30)
    assert "".join(chunk.text for chunk in found) == f"天気\n\n{text}"
    assert all(30 <= len(chunk.text) <= 50 for chunk in found)


WORDS = st.lists(st.sampled_from(["apple", "Pear.", "a", "orchards,"]), min_size=1, max_size=60).map(" ".join)
BLOCKS = st.lists(st.builds(block, st.just("paragraph"), WORDS) | st.just(block("heading", "#", 1)), max_size=12)


@given(BLOCKS, st.integers(40, 200), st.sampled_from([0, 0.3]), st.sampled_from([len, count_words]))
def test_chunks_keep_all_words_within_their_sizes_and_none_is_only_headings(blocks, most, share, length):
    blocks, least = [block("paragraph", PROSE), *blocks], min(int(share * most), 50)
    found = chunks(blocks, most, least, length=length)
    assert " ".join(chunk.text for chunk in found).split() == " ".join(block.text for block in blocks).split()
    assert all(least <= length(chunk.text) <= most and chunk.text.strip("#\n") for chunk in found)


@given(BLOCKS, st.integers(1, 60), st.floats(0, 0.99), st.floats(0, 1))
def test_any_sizes_give_chunks_that_fit(blocks, most, overlap, least):
    found = chunks(blocks, most, int(least * most), int(overlap * most))
    assert all(0 < len(chunk.text) <= most and chunk.places for chunk in found)
    assert sum(len("".join(chunk.text.split())) for chunk in found) >= sum(len("".join(b.text.split())) for b in blocks)


def test_the_length_function_is_given_little_more_than_a_chunk():
    sizes = []
    chunks([block("paragraph", PROSE * 100)], 50, length=lambda text: sizes.append(len(text)) or count_words(text))
    assert max(sizes) < 1000


def test_the_size_may_be_given_as_max_characters_and_bad_sizes_are_refused():
    document = edgelayout.analyze(SAMPLE)
    assert document.chunks(max_characters=300) == document.chunks(300) != document.chunks()
    for options in ({"max_size": 0}, {"min_size": 2001}, {"overlap": 2000}, {"overlap": -1}):
        with pytest.raises(ValueError, match=next(iter(options))):
            document.chunks(**options)
