"""Writing that does not run from left to right, or has no spaces."""

import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st
from pdfs import Maker, text, text_of, width_of, words_of
from pikepdf import Dictionary

import edgelayout

HEBREW = ["שלום", "עולם", "הנמל", "הקטן", "אבנים"]
ARABIC = ["مرحبا", "بالعالم", "الميناء", "القديم", "حجر"]
INSERTS = ["45", "3.14", "1,240", "GPS", "New York", "Windows 11", "12:30"]
JAPANESE = ["古い港の壁は岬で切り出した石を", "積んで造られている。去年の冬ま", "では嵐を覚えている人はいない。"]


def line_as_seen(glyphs):
    maker = Maker()
    return maker.page(text(30, 100, maker.unicode_font(glyphs)(glyphs), 8, "U")).save()


@st.composite
def sentences(draw):
    own = st.lists(st.sampled_from(draw(st.sampled_from([HEBREW, ARABIC]))), min_size=3, max_size=4).map(" ".join)
    parts = [draw(own)]
    for insert in draw(st.lists(st.sampled_from(INSERTS), max_size=2)):
        parts += [insert + draw(st.sampled_from(["", ","])), draw(own)]
    return " ".join(parts) + draw(st.sampled_from(["", ".", "!"]))


@given(sentences())
def test_reading_undoes_the_unicode_bidirectional_algorithm(sentence):
    assert " ".join(words_of(line_as_seen(get_display(sentence)))) == sentence


@pytest.mark.parametrize(
    "sentence", ["The old sign says שלום עולם in blue letters", "הנמל הקטן גדל 45% השנה", "الميناء ٢٠٢٤ القديم"]
)
def test_mixed_lines_come_out_in_logical_order(sentence, backend):
    assert " ".join(words_of(line_as_seen(get_display(sentence)), backend=backend)) == sentence


@pytest.mark.parametrize("mirrored", [True, False])
def test_brackets_face_their_content_however_the_file_maps_them(mirrored, backend):
    seen = "םלוע (ןטקה) םולש" if mirrored else "םלוע )ןטקה( םולש"
    assert words_of(line_as_seen(seen), backend=backend) == ["שלום", "(הקטן)", "עולם"]


@pytest.mark.parametrize("glyphs", [["م", "لا", "س"], ["\ufee1", "\ufefc", "\ufeb3"]])
def test_arabic_ligatures_and_presentation_forms_come_out_as_letters_in_order(glyphs, backend):
    assert words_of(line_as_seen(glyphs), backend=backend) == ["سلام"]


def test_a_glyph_for_several_arabic_letters_keeps_their_order(backend):
    assert words_of(line_as_seen(["د", "محم"]), backend=backend) == ["محمد"]


def test_right_to_left_columns_are_read_from_the_right():
    maker = Maker()
    right, left = "שלום עולם הנמל הקטן שלום עולם הנמל", "אבנים הקטן אבנים עולם אבנים הקטן לו"
    encode = maker.unicode_font(right + left)
    rows = [text(x, 200 + 14 * n, encode(s[::-1]), font="U") for x, s in ((80, left), (330, right)) for n in range(8)]
    assert text_of(maker.page("".join(rows)).save()) == " ".join([right] * 8 + [left] * 8)


def test_a_word_that_is_set_into_the_blank_half_of_a_comma_follows_without_a_space(backend):
    maker = Maker()
    encode = maker.unicode_font("港の壁は，石を積んで", advance=1000)
    halves = text(150, 200, encode("港の壁は，"), 12, "U") + text(204, 200, encode("石を積んで"), 12, "U")
    assert text_of(maker.page(halves).save(), backend=backend) == "港の壁は，石を積んで"


@pytest.mark.parametrize("vertical", [False, True])
def test_japanese_set_glyph_by_glyph_joins_without_spaces(vertical, backend):
    maker = Maker()
    encode = maker.unicode_font("".join(JAPANESE), advance=1000)
    operators = [
        text(
            *((400 - 18 * n, 200 + 12.5 * at) if vertical else (150 + 12.5 * at, 200 + 18 * n)), encode(glyph), 12, "U"
        )
        for n, line in enumerate(JAPANESE)
        for at, glyph in enumerate(line)
    ]
    assert text_of(maker.page("".join(operators)).save(), backend=backend) == "".join(JAPANESE)


@pytest.mark.parametrize(
    "sentence", ["الميناء القديم 2020-2023 حجر", "الميناء القديم 15% حجر", "مرحبا «الميناء القديم» حجر"]
)
def test_arabic_ranges_signs_and_quotations_keep_their_order(sentence):
    assert " ".join(words_of(line_as_seen(get_display(sentence)))) == sentence


def test_brackets_after_a_latin_word_stay_with_it():
    assert words_of(line_as_seen("ןטקה למנה Apple (USA) םלוע םולש")) == [
        "שלום",
        "עולם",
        "Apple",
        "(USA)",
        "הנמל",
        "הקטן",
    ]


def test_a_letter_drawn_in_parts_is_read_once_by_its_actual_text_each_time():
    maker = Maker()
    maker.resources.Properties.Whole = Dictionary(ActualText="e\u0323\u0302")
    e = 72 + width_of("Vi")
    parts = f"/Span /Whole BDC {text(e + 1, 103, '.', 6)}{text(e, 100, 'e')} EMC "
    with edgelayout.open(maker.page(text(72, 100, "Vi") + parts + text(e + width_of("e"), 100, "t Nam")).save()) as pdf:
        assert [[word.text for word in pdf[0].words] for _ in range(2)] == [["Việt", "Nam"]] * 2


def test_vertical_japanese_keeps_its_shifted_stops_digit_pairs_and_turned_latin_in_place():
    maker, operators = Maker(), []
    columns = [[*"港は", "PDF", *"で残る。壁も残る"], [*"平成", "12", *"年に、石を積んだ。"]]
    encode = maker.unicode_font("".join(map("".join, columns)), advance=1000)
    for x, column in zip((400, 380), columns, strict=True):
        y = 200
        for cell in column:
            if cell == "PDF":
                operators.append(f"BT /M 12 Tf 0 -1 1 0 {x + 2} {792 - y + 9.6} Tm (PDF) Tj ET ")
            elif cell == "12":
                operators.append(text(x, y, cell, 12))
            else:
                operators.append(text(x + 7 * (cell in "、。"), y - 7 * (cell in "、。"), encode(cell), 12, "U"))
            y += 21.6 if cell == "PDF" else 12
    assert text_of(maker.page("".join(operators)).save()) == "".join(map("".join, columns))
