import gzip
import random
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium
import pytest

from export.data.pageset import read_pages
from export.synth.__main__ import main
from export.synth.blocks import Columns, Document, Font, Margins, Paragraph, Span
from export.synth.compose import PARTS
from export.synth.finishing import SET_COLOUR, finish
from export.synth.generate import generate
from export.synth.kinds import KINDS
from export.synth.ledger import CODE_RED, Ledger, Region
from export.synth.mixes import WEB_KINDS
from export.synth.openings import OPENINGS
from export.synth.pictures import PAINTERS
from export.synth.prose import Library, read_library
from export.synth.readback import SpoiltPageError, read_regions
from export.synth.typesetters import find_fonts, typst_typesetter
from export.synth.wording import Wording

LABELS = {
    "caption",
    "footnote",
    "formula",
    "list-item",
    "page-footer",
    "page-header",
    "picture",
    "section-header",
    "table",
    "text",
    "title",
}
FONT = Font("Libertinus Serif", 10, "#336699")
SYSTEM_FONTS = Path("/usr/share/fonts")


@pytest.fixture(scope="module", params=["typst", "chromium"])
def generated(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "typst":
        main([str(folder), "--pages", "80", "--seed", "1"])
    else:
        pytest.importorskip("playwright")
        if not shutil.which("chromium") or not SYSTEM_FONTS.is_dir():
            pytest.skip("needs Chromium and system fonts")
        main([str(folder), "--pages", "60", "--seed", "1", "--chromium-share", "1", "--fonts", str(SYSTEM_FONTS)])
    return folder


def typeset(*body):
    document = Document(
        400,
        200,
        Margins(20, 20, 20, 20),
        "en",
        False,
        False,
        "New Computer Modern Math",
        None,
        Ledger(),
        list(body),
        [[]],
    )
    return typst_typesetter(find_fonts([])).typeset(document), document.ledger


def pages_of(folder, category, edges):
    [kind] = [replace(kind, edges={edges: 1}, colourful=0) for kind in WEB_KINDS if kind.category == category]
    documents = generate(folder, 1, [kind], Library(), {typst_typesetter(find_fonts([])): 1}, Counter())
    return [page for _ in range(8) for page in next(documents)]


def test_a_journal_page_has_its_title_between_masthead_and_imprint(tmp_path):
    for page in pages_of(tmp_path, "journals", ("masthead", "imprint")):
        tops = {region["label"]: region["bbox"][1] for region in sorted(page["regions"], key=lambda r: r["bbox"][1])}
        assert tops["page-header"] < tops["title"] < tops["page-footer"]


def test_bare_pages_have_no_furniture_and_their_body_nears_both_edges(tmp_path):
    pages = pages_of(tmp_path, "office_documents", ("bare", "bare"))
    regions = [(region, page["height"]) for page in pages for region in page["regions"]]
    assert not {"page-header", "page-footer"} & {region["label"] for region, _ in regions}
    assert min(region["bbox"][1] for region, _ in regions) < 30
    assert min(height - region["bbox"][3] for region, height in regions) < 30


def test_every_class_occurs(generated):
    assert {region["label"] for page in read_pages(generated) for region in page["regions"]} == LABELS


def test_every_glyph_lies_in_a_region(generated):
    for page in read_pages(generated)[::4]:
        with pdfium.PdfDocument(generated / page["pdf"]) as pdf:
            text = pdf[page["page"]].get_textpage()
            boxes = [region["bbox"] for region in page["regions"]]
            for index in range(text.count_chars()):
                if not chr(pdfium.raw.FPDFText_GetUnicode(text, index)).isspace():
                    left, bottom, right, top = text.get_charbox(index, loose=True)
                    x, y = (left + right) / 2, page["height"] - (top + bottom) / 2
                    assert any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes), page["id"]


def test_no_colour_code_or_tag_is_left_to_give_the_labels_away(generated):
    for path in (generated / "pdfs").iterdir():
        with pikepdf.open(path) as pdf:
            assert "/StructTreeRoot" not in pdf.Root
            for page in pdf.pages:
                for match in SET_COLOUR.finditer(page.Contents.read_bytes()):
                    red, green = (round(float(value) * 255) for value in match.groups()[:2])
                    assert red != CODE_RED or green > 8


def test_a_seed_gives_the_same_pages_again(tmp_path):
    for name in "ab":
        main([str(tmp_path / name), "--pages", "8", "--seed", "2"])
    assert read_pages(tmp_path / "a") == read_pages(tmp_path / "b")


def test_a_paragraph_broken_across_columns_is_one_region_a_column():
    coded, ledger = typeset(Columns(2, 20, [Paragraph(Region("text", (200,)), FONT, [Span("some words " * 70, FONT)])]))
    left, right = read_regions(pdfium.PdfDocument(coded)[0], ledger)
    assert left["bbox"][0] == pytest.approx(20, abs=0.5)
    assert left["bbox"][2] < 191 < 209 < right["bbox"][0]


def test_a_page_whose_text_collides_is_refused():
    first, second = (Paragraph(Region("text"), FONT, [Span(text, FONT)], leading=0.2) for text in ("above", "below"))
    coded, ledger = typeset(first, second)
    with pytest.raises(SpoiltPageError, match="collision"):
        read_regions(pdfium.PdfDocument(coded)[0], ledger)


def test_a_scan_is_one_image_with_invisible_text():
    coded, ledger = typeset(Paragraph(Region("text"), FONT, [Span("official words", FONT)]))
    page = pdfium.PdfDocument(finish(coded, ledger, {0: []}, random.Random(0)))[0]
    image, *words = page.get_objects()
    assert image.get_bounds() == (0, 0, 400, 200)
    modes = [pdfium.raw.FPDFTextObj_GetTextRenderMode(word) for word in words]
    assert modes == [pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE] * 2
    assert page.get_textpage().get_text_bounded().split() == ["official", "words"]


def test_a_scan_in_another_script_keeps_its_printed_text():
    coded, ledger = typeset(Paragraph(Region("text"), FONT, [Span("два слова", FONT)]))
    page = pdfium.PdfDocument(finish(coded, ledger, {0: []}, random.Random(0)))[0]
    assert page.get_textpage().get_text_bounded() == "два слова"


def test_prose_comes_from_the_articles_that_are_given(tmp_path):
    sentence = "Otters were counted along the river on every morning of the survey."
    article = f"<article><sec><title>2. Otters</title><p>{sentence}</p></sec></article>"
    (tmp_path / "otters.xml.gz").write_bytes(gzip.compress(article.encode()))
    library = read_library(tmp_path, None, None)
    assert library.science.headings == ["Otters"]
    wording = Wording(random.Random(0), library, "en", "science")
    assert sentence in [wording.sentences(1) for _ in range(10)]


def test_every_kind_names_only_what_exists():
    for kind in (*KINDS, *WEB_KINDS):
        assert kind.parts.keys() <= PARTS.keys()
        assert kind.openings.keys() <= OPENINGS.keys()
        assert kind.pictures.keys() <= PAINTERS.keys()


def test_a_missing_folder_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path), "--jats", str(tmp_path / "absent")])
    assert "absent is not a folder" in capsys.readouterr().err
