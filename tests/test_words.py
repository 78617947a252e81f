import string
import textwrap
from importlib.resources import files

import pytest
from pdfs import PROSE, Maker, first_page, lines, one_page, paragraph, text, text_of, width_of, words_of
from pikepdf import Dictionary, Name

from edgelayout.regions.lines import LineJoiner


def placed(x, y, pieces, gap, size=11, font="R"):
    operators = []
    for piece in pieces:
        operators.append(text(x, y, piece, size, font))
        x += width_of(piece, size, font) + gap
    return "".join(operators)


@pytest.mark.parametrize("gap", [1.2, 2, 2.75, 7])
def test_words_are_found_without_space_glyphs(gap, backend):
    words = PROSE.split()[:12]
    assert words_of(one_page(placed(72, 100, words, gap)), backend=backend) == words


@pytest.mark.parametrize(("width", "words"), [(0.9, ["Old", "trees"]), (0, ["Oldtrees"])])
def test_a_narrow_space_that_is_drawn_by_itself_parts_words_if_it_has_any_width(width, words):
    end = 72 + width_of("Old", 11, "R")
    line = text(72, 100, "Old") + text(end, 100, " ") + text(end + width, 100, "trees")
    assert words_of(one_page(line)) == words


def test_a_narrow_font_that_is_not_embedded_is_measured_by_its_advances():
    maker = Maker()
    maker.font("N", 300, Encoding=Name.WinAnsiEncoding)
    (line,) = first_page(maker.page(text(72, 100, "WARM", 10, "N") + text(86, 100, "MOW", 10, "N")).save()).regions
    assert [(word.text, word.bbox.x0, word.bbox.x1) for word in line.words] == [("WARM", 72, 84), ("MOW", 86, 95)]


def test_glyphs_that_all_claim_the_box_of_their_font_keep_their_words_and_lines():
    maker = Maker()
    glyph = maker.pdf.make_stream(b"0.5 0 -0.35 -0.9 1.2 1.1 d1 0.1 0 0.3 0.6 re f")
    names = [Name(f"/{letter}") for letter in string.ascii_lowercase]
    maker.resources.Font.T = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        FontMatrix=[1, 0, 0, 1, 0, 0],
        FontBBox=[-0.35, -0.9, 1.2, 1.1],
        FirstChar=ord("a"),
        LastChar=ord("z"),
        Widths=[0.5] * 26,
        Encoding=Dictionary(Differences=[ord("a"), *names]),
        CharProcs=Dictionary({str(name): glyph for name in names}),
        ToUnicode=maker.pdf.make_stream(b"begincmap 1 beginbfrange <61> <7a> <0061> endbfrange endcmap"),
    )
    rows = [["apples", "and", "pears"], ["plums", "and", "sloes"]]
    printed = (
        text(x, y, word, 10, "T")
        for y, row in zip((100, 112), rows, strict=True)
        for x, word in zip((72, 105, 123), row, strict=True)
    )
    assert words_of(maker.page("".join(printed)).save()) == [*rows[0], *rows[1]]


@pytest.mark.parametrize("spacing", [1, 2, 4, 6])
def test_a_letter_spaced_heading_keeps_its_words(spacing, backend):
    data = one_page(text(72, 100, "NOTES FOR A NEW ORCHARD", 12, "B", f"{spacing} Tc") + paragraph(72, 130))
    assert text_of(data, backend=backend) == f"NOTES FOR A NEW ORCHARD {PROSE}"


def test_letter_spacing_without_space_glyphs_keeps_its_words(backend):
    heading = placed(72, 100, "ORCHARD", 3, 12, "B") + placed(162, 100, "NOTES", 3, 12, "B")
    assert words_of(one_page(heading), backend=backend) == ["ORCHARD", "NOTES"]


def test_a_letter_spaced_word_in_an_ordinary_line_is_one_word(backend):
    line = text(72, 100, "It was a") + placed(114, 100, "splendid", 2.5) + text(175, 100, "crop in the upper rows")
    assert words_of(one_page(line), backend=backend)[2:5] == ["a", "splendid", "crop"]


@pytest.mark.parametrize(("typed", "words"), [("O L D   T R E E S", "OLD TREES"), ("A B C D E F", "A B C D E F")])
def test_capitals_typed_with_spaces_are_words_unless_they_are_the_alphabet(typed, words):
    assert words_of(one_page(text(72, 300, typed))) == words.split()


def test_a_value_written_on_a_blank_follows_its_label():
    data = one_page(
        text(72, 300, f"Name: {'_' * 25} Date: {'_' * 12}") + text(110, 298, "Old Russet") + text(280, 298, "May")
    )
    assert [word for word in words_of(data) if "_" not in word] == ["Name:", "Old", "Russet", "Date:", "May"]


def test_the_hanging_bracket_of_a_negative_amount_is_part_of_it():
    assert words_of(one_page(placed(72, 100, ["(2,882", ")"], 2) + paragraph(72, 130)))[0] == "(2,882)"


def test_evenly_spaced_digits_stay_apart(backend):
    assert words_of(one_page(placed(72, 100, "123456", 4)), backend=backend) == list("123456")


@pytest.mark.parametrize("shift", [(0, 0), (0.3, 0), (0.5, 0.5), (-0.4, 0.2)])
def test_a_paragraph_printed_twice_is_read_once(shift, backend):
    filler = "".join(text(72, 400 + 14 * n, f"row{n}") for n in range(8))
    data = one_page(paragraph(72, 100) + filler + paragraph(72 + shift[0], 100 + shift[1]))
    assert text_of(data, backend=backend).partition(" row0")[0] == PROSE


def test_ligatures_and_astral_characters_come_out_as_letters(backend):
    maker = Maker()
    glyphs = [*"o", "\ufb03", *"ce ba", "ff", *"le ", "𝔸", " ", "😀"]
    encode = maker.unicode_font(glyphs)
    data = maker.page(text(72, 100, encode(glyphs), font="U")).save()
    assert words_of(data, backend=backend) == ["office", "baffle", "𝔸", "😀"]


@pytest.mark.parametrize("accent_first", [True, False])
def test_an_accent_drawn_apart_joins_its_letter(accent_first, backend):
    word, accent = text(72, 100, "Zurich and more"), text(72 + width_of("Z") + 1, 100, "¨")
    assert words_of(one_page(accent + word if accent_first else word + accent), backend=backend)[0] == "Zürich"


def test_a_combining_keycap_that_serves_as_a_check_box_stays_on_its_own_line():
    maker, rows = Maker(), ["Apples", "\u20e3 Pears", "\u20e3 Plums"]
    encode = maker.unicode_font("".join(rows))
    data = maker.page("".join(lines(72, 100, [encode(row) for row in rows], font="U"))).save()
    assert words_of(data) == " ".join(rows).split()


@pytest.mark.parametrize(("is_embedded", "height_em"), [(True, 0.93 + 0.301), (False, 0.718 + 0.207)])
def test_a_font_with_a_standard_name_has_its_own_height_only_if_it_is_embedded(is_embedded, height_em):
    maker = Maker()
    maker.font("Own", 500)
    font = maker.resources.Font.Own
    font.Subtype, font.BaseFont = Name.TrueType, Name("/Helvetica")
    font.FontDescriptor.Ascent, font.FontDescriptor.Descent = 930, -301
    if is_embedded:
        font.FontDescriptor.FontFile2 = maker.pdf.make_stream((files("reportlab") / "fonts/Vera.ttf").read_bytes())
    (word,) = first_page(maker.page(text(72, 100, "Orchard", 10, "Own")).save()).words
    assert word.bbox.height == pytest.approx(10 * height_em, abs=0.05)


def test_a_letter_in_a_circle_is_the_copyright_sign(backend):
    maker = Maker()
    circle = text(100, 300, maker.unicode_font("◯", advance=1000)("◯"), font="U")
    content = text(72, 300, "Text") + circle + text(103, 300, "c") + text(115, 300, "1990")
    assert words_of(maker.page(content).save(), backend=backend) == ["Text", "©", "1990"]


def test_a_backtick_between_letters_is_no_accent(backend):
    assert words_of(one_page(text(72, 100, "run `ls` now", font="M")), backend=backend) == ["run", "`ls`", "now"]


@pytest.mark.parametrize(("opening", "height"), [("The", 2), ("The", 3), ("A quiet", 3)])
def test_a_drop_capital_joins_its_word(opening, height, backend):
    whole = opening + PROSE[3:]
    size, rest = 19 * height, textwrap.wrap(whole[1:], 70)
    indent = 75 + width_of(whole[0], size)
    capital = text(72, 100 + 13.75 * (height - 1), whole[0], size)
    beside, below = lines(indent, 100, rest[:height]), lines(72, 100 + 13.75 * height, rest[height:])
    assert text_of(one_page("".join([capital, *beside, *below])), backend=backend) == whole


def named_glyphs(names):
    maker = Maker()
    differences = [1, *(Name(f"/{name}") for name in names)]
    maker.font("N", 500, Encoding=Dictionary(BaseEncoding=Name.WinAnsiEncoding, Differences=differences))
    return maker


def test_glyph_names_stand_in_for_a_missing_to_unicode():
    maker = named_glyphs(["T_h", "f_f_i", "eacute", "uni0416", "one.osf", "summationdisplay"])
    data = maker.page(text(72, 100, b"\x01e o\x02ce caf\x03 a\x04 \x050 a\x06", font="N")).save()
    assert words_of(data) == ["The", "office", "café", "aЖ", "10", "a∑"]


def test_glyphs_named_by_their_ascii_number_are_read_if_that_gives_language():
    letters = sorted(set(PROSE) - {" "})[:31]
    sentence = "".join(c for c in PROSE[:90] if c in letters or c == " ")
    codes = bytes(32 if c == " " else 1 + letters.index(c) for c in sentence)
    data = named_glyphs([f"C{ord(c)}" for c in letters]).page(text(40, 100, codes, font="N")).save()
    assert words_of(data) == sentence.split()


@pytest.mark.parametrize("shift", [-29, -1, 3, 13])
@pytest.mark.slow
def test_codes_without_meaning_never_come_out_as_letters(shift):
    maker = Maker()
    maker.font("N", 500, Encoding=Dictionary(Differences=[33, *(Name(f"/glyph{n}x") for n in range(33, 256))]))
    codes = bytes(32 if c == " " else max(33, ord(c) + shift) for c in PROSE[:90])
    assert set("".join(words_of(maker.page(text(40, 100, codes, font="N")).save()))) == {"\ufffd"}


@pytest.mark.parametrize(
    ("broken", "joined"),
    [
        ("the equip-\nment came", "the equipment came"),
        ("Zusammen-\narbeit", "Zusammenarbeit"),
        ("пере-\nнос", "перенос"),
        ("INTRO-\nDUCTION", "INTRODUCTION"),
        ("the high-\nest wall", "the highest wall"),
        ("in-\ndependent", "independent"),
        ("a well-\nknown fact", "a well-known fact"),
        ("evidence-\nbased care", "evidence-based care"),
        ("by-catch and more by-\ncatch", "by-catch and more by-catch"),
        ("state-of-the-\nart", "state-of-the-art"),
        ("mother-in-\nlaw", "mother-in-law"),
        ("the mid-\n1970s", "the mid-1970s"),
        ("Anglo-\nNorwegian", "Anglo-Norwegian"),
        ("a 12-\nyear plan", "a 12-year plan"),
        ("an X-\nray", "an X-ray"),
        ("DNA-\nbinding", "DNA-binding"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("https://example.org/a-\nb", "https://example.org/a-b"),
        ("a dash -\nthen more", "a dash - then more"),
        ("pages 10–\n12", "pages 10–12"),
        ("古い港\nの修復", "古い港の修復"),
        ("한국어\n문장", "한국어 문장"),
    ],
)
def test_a_line_end_hyphen_goes_and_a_compounds_hyphen_stays(broken, joined):
    assert LineJoiner([broken]).join(broken, broken.replace("\n", " ")) == (joined, joined)
