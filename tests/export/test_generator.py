import gzip
import random
import re
import shutil
from collections import Counter
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium
import pytest

import edgelayout
from export.data.boxes import Box
from export.data.content import read_content
from export.data.lines import letters
from export.data.pageset import read_pages, write_pages
from export.synth import hard_tables, tables, text
from export.synth.__main__ import main
from export.synth.blocks import Columns, Document, Float, Margins, Span
from export.synth.compose import OPENINGS, new_writer
from export.synth.finishing import SET_COLOUR, finish
from export.synth.generate import generate
from export.synth.kinds import MIXES
from export.synth.layouts import PARTS
from export.synth.marks import CODE_RED, TAGS
from export.synth.pictures import PAINTERS
from export.synth.prose import Library, read_library
from export.synth.readback import SpoiltPageError, read_labels
from export.synth.typesetters import find_fonts, typst_typesetter
from export.synth.wording import Wording

SYSTEM_FONTS = Path("/usr/share/fonts")
TYPST = typst_typesetter(find_fonts([]))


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


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    main([str(folder := tmp_path_factory.mktemp("papers")), "--mix", "papers", "--pages", "60"])
    return folder


def plain_writer(seed=0):
    """For the page of `typeset`."""
    writer = new_writer(random.Random(seed), MIXES["manuals"][0], Library(), TYPST).within(360, 300)
    body = writer.style.body._replace(size=10)
    return writer.restyled(margins=Margins(20, 20, 20, 20), body=body, gutter=20, body_left=0.0)


def typeset(writer, *body):
    math, margins = writer.style.families.math, writer.style.margins
    return TYPST.typeset(Document(400, 400, margins, "en", False, False, math, None, writer.codes, list(body), []))


def labels(writer, *body):
    """The regions and words of each page."""
    blocks, contents = {}, read_content(typeset(writer, *body), split_at_colours=True)
    return [read_labels(content, writer.codes, blocks) for content in contents]


def pages_of(folder, category, edges):
    [kind] = [replace(kind, edges={edges: 1}, colourful=0) for kind in MIXES["web"] if kind.category == category]
    documents = generate(folder, 1, [kind], Library(), {TYPST: 1}, Counter())
    return [page for _ in range(8) for page in next(documents)]


def patent_pages(folder, office, opening):
    """One page, not scanned."""
    [kind] = [kind for kind in MIXES["doclaynet"] if kind.office == office]
    kind = replace(kind, openings={opening: 1}, page_counts={"1": 1}, scanned=0)
    return next(generate(folder, 1, [kind], Library(), {TYPST: 1}, Counter()))


def test_a_patents_line_numbers_are_the_only_words_in_no_region(tmp_path):
    [page] = patent_pages(tmp_path, "us_grant", "none")
    boxes = [Box(*region["bbox"]) for region in page["regions"]]
    words = read_content(tmp_path / page["pdf"])[0].words
    stray = [word.text for word in words if not any(box.holds_centre_of(word.box) for box in boxes)]
    assert len(stray) > 8 and stray == [str(5 * line) for line in range(1, len(stray) + 1)]


@pytest.mark.parametrize("office", ["us_grant", "us_application", "ep", "wo"])
def test_a_patents_first_page_has_a_title_a_barcode_and_fields(tmp_path, office):
    [page] = patent_pages(tmp_path, office, "patent")
    found = Counter(region["label"] for region in page["regions"])
    assert found["title"] and found["picture"] and found["list-item"] > 3


def test_a_kind_whose_language_has_no_font_is_left_out(tmp_path):
    kinds = [kind for kind in MIXES["doclaynet"] if kind.office == "jp" or kind.category == "letters"]
    dropped = Counter()
    documents = generate(tmp_path, 1, kinds, Library(), {TYPST: 1}, dropped)
    assert {next(documents)[0]["category"] for _ in range(6)} == {"letters"}
    assert not dropped["a missing glyph"]


def test_the_pictures_in_a_table_are_part_of_it():
    writer = plain_writer()
    [(regions, _)] = labels(writer, hard_tables.pictorial(writer))
    assert [region["label"] for region in regions] == ["table"]


def test_a_journal_page_reads_from_masthead_over_title_to_imprint(tmp_path):
    for page in pages_of(tmp_path, "journals", "masthead/imprint"):
        order = [region["label"] for region in page["regions"]]
        assert order[0] == "page-header" and "title" in order and order[-1] == "page-footer"


@pytest.mark.slow
def test_bare_pages_have_no_furniture_and_their_body_nears_both_edges(tmp_path):
    pages = pages_of(tmp_path, "office_documents", "bare/bare")
    regions = [(region, page["height"]) for page in pages for region in page["regions"]]
    assert not {"page-header", "page-footer"} & {region["label"] for region, _ in regions}
    assert min(region["bbox"][1] for region, _ in regions) < 30
    assert min(height - region["bbox"][3] for region, height in regions) < 30


@pytest.mark.slow
def test_every_class_occurs(generated):
    assert {region["label"] for page in read_pages(generated) for region in page["regions"]} == set(edgelayout.Label)


@pytest.mark.slow
def test_no_region_of_the_body_is_read_right_after_one_that_lies_under_it(generated):
    for page in read_pages(generated):
        body = [Box(*r["bbox"]) for r in page["regions"] if r["label"] in ("list-item", "section-header", "table")]
        assert not any(b.y1 < a.y0 and a.x0 <= b.x0 and b.x1 <= a.x1 for a, b in pairwise(body)), page["id"]


@pytest.mark.slow
def test_every_glyph_lies_in_a_region(generated):
    # A patent's line numbers are in no region.
    for page in [page for page in read_pages(generated) if page["category"] != "patents"][::4]:
        with pdfium.PdfDocument(generated / page["pdf"]) as pdf:
            text = pdf[page["page"]].get_textpage()
            boxes = [region["bbox"] for region in page["regions"]]
            for index in range(text.count_chars()):
                if not chr(pdfium.raw.FPDFText_GetUnicode(text, index)).isspace():
                    left, bottom, right, top = text.get_charbox(index, loose=True)
                    x, y = (left + right) / 2, page["height"] - (top + bottom) / 2
                    assert any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes), page["id"]


@pytest.mark.slow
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


def test_a_paragraph_is_one_block_with_a_region_in_each_column_and_page():
    writer = plain_writer().restyled(columns=2).in_column()
    note = Float([writer.line("footnote", "a note")], "bottom")
    first, second = labels(writer, Columns(2, 20, [note, writer.line("text", "some words " * 300)]))
    left, footnote, right = first[0]
    assert left["bbox"][0] == pytest.approx(20, abs=0.5)
    assert left["bbox"][2] < 191 < 209 < right["bbox"][0]
    assert left["block"] == right["block"] == second[0][0]["block"] != footnote["block"]


def test_a_heading_has_the_level_that_its_number_shows():
    writer = plain_writer().restyled(numbering="decimal")
    [(regions, words)] = labels(writer, *(block for level in (0, 1, 2, 1) for block in text.heading(writer, level)))
    numbers = [word[0].strip(".") for word in words if re.fullmatch(r"[\d.]+", word[0])]
    assert [region["level"] for region in regions] == [len(number.split(".")) for number in numbers] == [1, 2, 3, 2]


def test_a_list_item_is_set_further_in_at_each_level():
    writer = plain_writer()
    pages = labels(writer, *(block for _ in range(8) for block in text.bullet_list(writer, "•")))
    items = [(r["level"], r["bbox"][0]) for regions, _ in pages for r in regions if r["label"] == "list-item"]
    lefts = [min(left for level, left in items if level == wanted) for wanted in (1, 2)]
    assert lefts[0] + 10 < lefts[1]


BUILDERS = [tables.data, tables.grid, tables.form, tables.schedule, lambda writer: tables.accounts(writer, 12)]
BUILDERS += [hard_tables.wide, hard_tables.tinted]


@pytest.mark.parametrize(("build", "seed"), list(product(BUILDERS, range(4))))
def test_cells_hold_the_printed_text_in_their_rows_and_columns(build, seed):
    writer = plain_writer(seed)
    for [table], words in labels(writer, build(writer)):
        cells, printed = table["cells"], [(Box(*word[1:5]), word[0]) for word in words]
        assert {cell["row"] for cell in cells} == set(range(cells[-1]["row"] + 1))
        for cell in cells:
            inside = "".join(word for box, word in printed if Box(*cell["bbox"]).holds_centre_of(box))
            assert letters(inside) == letters(cell["text"])
        assert sorted(letters("".join(c["text"] for c in cells))) == sorted(letters("".join(w[0] for w in words)))
        for a, b in product(cells, cells):
            is_above, is_left = a["last_row"] < b["row"], a["last_column"] < b["column"]
            assert not is_above or a["bbox"][3] < b["bbox"][1] + 3
            assert not is_left or a["bbox"][0] < b["bbox"][0]
            assert a is b or is_above or is_left or b["last_row"] < a["row"] or b["last_column"] < a["column"]
            assert is_above or not a["header"] or b["header"]


def test_a_word_is_cut_where_its_role_changes():
    writer = plain_writer()
    lead = Span("Abstract—", writer.style.body, role="paragraph")
    [(regions, words)] = labels(writer, writer.line("abstract", "We <b>study</b>", lead=lead))
    assert [(word[0], word[5]) for word in words] == [
        ("Abstract—", "paragraph"),
        ("We", "abstract"),
        ("study", "abstract"),
    ]
    assert [region["label"] for region in regions] == ["text"]


def test_a_page_whose_text_collides_is_refused():
    writer = plain_writer()
    with pytest.raises(SpoiltPageError, match="collision"):
        labels(writer, *(writer.line("text", words, leading=0.2) for words in ("above", "below")))


@pytest.mark.parametrize("words", ["official words", "два слова"])
def test_a_scan_is_one_image_with_invisible_text_in_its_place(words):
    writer = plain_writer()
    coded = typeset(writer, writer.line("text", words))
    scan = finish(coded, writer.codes, read_content(coded), [{"page": 0, "regions": []}], random.Random(0))
    image, *hidden = pdfium.PdfDocument(scan)[0].get_objects()
    assert image.get_bounds() == (0, 0, 400, 400)
    assert {pdfium.raw.FPDFTextObj_GetTextRenderMode(item) for item in hidden} == {
        pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE
    }
    for printed, read in zip(read_content(coded)[0].words, read_content(scan)[0].words, strict=True):
        assert printed.text == read.text and printed.box.holds_centre_of(read.box)


@pytest.mark.slow
def test_papers_have_every_role_and_class_and_print_no_slot_or_tag(papers):
    words = [word for page in read_pages(papers) for word in page["words"]]
    assert {word[5] for word in words} == {None, *(role for _, role in TAGS.values())}
    assert {region["label"] for page in read_pages(papers) for region in page["regions"]} == set(edgelayout.Label)
    assert not re.search(
        r"\{\w{3,}\}|</?[bis]>|\$[ASGIJ]", " ".join(word[0] for word in words if word[5] != "equation")
    )


@pytest.mark.slow
def test_the_first_page_of_a_paper_has_its_authors_and_the_title_where_the_labels_say(papers):
    for page in (page for page in read_pages(papers) if page["page"] == 0):
        assert {"title", "author"} <= {word[5] for word in page["words"]}
        text_page = pdfium.PdfDocument(papers / page["pdf"])[0].get_textpage()
        for word, x0, y0, x1, y1, role in page["words"]:
            if role == "title" and word.isalpha():
                assert word in text_page.get_text_bounded(x0, page["height"] - y1, x1, page["height"] - y0)


def test_real_titles_are_spliced():
    library = Library({"life": {"real_title": ["Growth of deltas", "Decay of dunes"]}})
    wording = Wording(random.Random(0), library, "en", "science", "life")
    assert {wording.phrase("real_title") for _ in range(20)} == {"Growth of dunes", "Decay of deltas"}


def test_a_folder_lends_the_text_of_all_its_articles_and_a_page_set_only_its_own(tmp_path):
    (tmp_path / "xml").mkdir()
    for name in ("Held", "Kept"):
        xml = f"<article><sec><title>2. {name}</title></sec></article>"
        (tmp_path / f"xml/{name}.xml.gz").write_bytes(gzip.compress(xml.encode()))
    write_pages(tmp_path / "kept", [{"pdf": str(tmp_path / "pdfs/Kept.pdf")}])
    assert read_library(tmp_path / "xml").science["life"] == {"real_heading": ["Held", "Kept"]}
    assert read_library(tmp_path / "kept").science["life"] == {"real_heading": ["Kept"]}


def test_every_kind_names_only_what_exists():
    for kind in (kind for kinds in MIXES.values() for kind in kinds):
        assert kind.parts.keys() <= PARTS.keys()
        assert kind.openings.keys() <= OPENINGS.keys()
        assert kind.pictures.keys() <= PAINTERS.keys()


def test_a_missing_folder_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path), "--jats", str(tmp_path / "absent")])
    assert "absent is not a folder" in capsys.readouterr().err
