"""Glyphs that PDFium drops, or leaves without their characters."""

import pytest
from pdfs import PROSE, Maker, first_page, one_page, rectangle, text, text_of, width_of, words_of
from pikepdf import Dictionary, Name


@pytest.mark.parametrize("tips_first", [True, False])
def test_letters_whose_tips_are_drawn_in_a_band_of_their_own_are_read_once(tips_first, backend):
    row = "Blue Ridge 55.3"
    band, rest = (f"{rectangle(60, top, 300, bottom)} W n" for top, bottom in ((285, 293.5), (293.5, 310)))
    tips = "".join(text(72 + width_of(row[:n]), 300, row[n], before=band) for n in (0, 1, 5, 7, 11, 12, 14))
    whole = text(72, 300, row, before=rest)
    assert words_of(one_page(tips + whole if tips_first else whole + tips), backend=backend) == row.split()


def with_composite_font(codes, to_unicode):
    """`to_unicode` is a name, or the body of a CMap."""
    maker = Maker()
    descendant = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=Name.Orchard,
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        FontDescriptor=Dictionary(
            FontName=Name.Orchard, Flags=32, Ascent=800, Descent=-200, FontBBox=[0, -200, 900, 800]
        ),
        DW=500,
    )
    if isinstance(to_unicode, str):
        cmap = f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{to_unicode}\nendcmap"
        to_unicode = maker.pdf.make_stream(cmap.encode())
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name("/Orchard-Identity-H"), ToUnicode=to_unicode)
    font.Encoding, font.DescendantFonts = Name("/Identity-H"), [maker.pdf.make_indirect(descendant)]
    maker.resources.Font.C = maker.pdf.make_indirect(font)
    return maker.page(text(72, 300, b"".join(code.to_bytes(2) for code in codes), font="C")).save()


def test_a_to_unicode_that_names_the_identity_gives_the_codes():
    words = "Zamówienie płatności"
    assert text_of(with_composite_font(map(ord, words), Name("/Identity-H"))) == words


def test_glyph_numbers_are_not_read_as_unicode_although_the_font_says_so():
    data = with_composite_font([ord(letter) - 29 for letter in "Pay now"], Name("/Identity-H"))
    assert set("".join(words_of(data, ocr=False))) == {"\ufffd"}


@pytest.mark.parametrize("backend", ["pdfium", "pdfminer"])
@pytest.mark.parametrize("empty", ["1 beginbfchar <0050> <> endbfchar", "1 beginbfrange <0050> <0050> [<>] endbfrange"])
def test_a_glyph_mapped_to_nothing_adds_no_mark_and_no_space(empty, backend):
    letters = "3 beginbfchar <0041> <0915093f> <0042> <0924> <0043> <0020> endbfchar\n"
    data = with_composite_font(b"PABCBPAB", letters + empty)
    assert words_of(data, backend=backend) == ["कित", "तकित"]


@pytest.mark.parametrize(("name", "signs"), [("Wingdings-Regular", "→✗☐✓"), ("Icons", "\uf0e0\uf0fb\uf06f•")])
def test_the_signs_of_wingdings_get_their_characters(name, signs):
    maker = Maker()
    encode = maker.unicode_font(private := "\uf0e0\uf0fb\uf06f\uf0fc")
    maker.resources.Font.U.BaseFont = maker.resources.Font.U.FontDescriptor.FontName = Name(f"/{name}")
    page = text(72, 300, "Pears") + text(102, 300, encode(private), font="U")
    assert words_of(maker.page(page).save()) == ["Pears", signs]


@pytest.mark.parametrize(("lost", "needs_ocr"), [(" ", True), ("e", True), ("k", False)])
def test_a_page_with_unknown_glyphs_in_most_words_needs_ocr(lost, needs_ocr):
    maker = Maker()
    prose = PROSE.replace(lost, "\ufffd")
    encode = maker.unicode_font(prose * 2)
    page = "".join(text(72, 100 + n / 4, encode((prose * 2)[n : n + 60]), font="U") for n in range(0, 600, 60))
    assert first_page(maker.page(page).save(), ocr=False).needs_ocr == needs_ocr
