import gzip
import random
import re

import pypdfium2 as pdfium
import pytest

from export.data.pageset import read_pages, write_pages
from export.synth.blocks import Document, Span
from export.synth.papers.__main__ import main
from export.synth.papers.house import in_role, new_pen
from export.synth.papers.readback import read_words
from export.synth.papers.stock import read_stock
from export.synth.papers.wording import PaperWording
from export.synth.typesetters import find_fonts, typst_typesetter

ROLES = """title author affiliation abstract keywords date section paragraph list equation figure table caption header
footer footnote reference"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    main([str(folder), "--openings", "14", "--later", "26"])
    return folder


def words(page, role):
    return [word[0] for word in page["words"] if word[5] == role]


def test_every_role_occurs_and_no_other(folder):
    assert {word[5] for page in read_pages(folder) for word in page["words"]} == {*ROLES.split(), None}


def test_openings_have_a_title_and_authors_and_later_pages_have_neither(folder):
    for page in read_pages(folder):
        is_opening = int(page["document"].split("-")[-1]) < 14
        if is_opening and page["page"] == 0:
            assert words(page, "title")
            assert words(page, "author")
        elif not is_opening:
            assert page["page"] == 1
            assert not words(page, "title") + words(page, "author")


def test_no_slot_or_tag_is_printed(folder):
    text = " ".join(word[0] for page in read_pages(folder) for word in page["words"] if word[5] != "equation")
    assert not re.search(r"\{\w{3,}\}|</?[bis]>|\$[ASGIJ]", text)


def test_the_stored_pdf_has_each_title_word_in_its_box(folder):
    for page in read_pages(folder):
        with pdfium.PdfDocument(folder / page["pdf"]) as pdf:
            text_page = pdf[page["page"]].get_textpage()
            for text, x0, y0, x1, y1, role in page["words"]:
                if role == "title" and text.isalpha():
                    assert text in text_page.get_text_bounded(x0, page["height"] - y1, x1, page["height"] - y0)


def test_the_same_seed_gives_the_same_papers(folder, tmp_path):
    main([str(tmp_path), "--openings", "2", "--later", "0"])
    pages = read_pages(tmp_path)
    assert pages == read_pages(folder)[: len(pages)] != []


def test_a_word_is_cut_where_its_role_changes():
    typesetter = typst_typesetter(find_fonts([]))
    pen = new_pen(random.Random(0), read_stock([], []), typesetter.families)
    font = pen.font()
    text = pen.text("abstract", "We <b>study</b> it", font, Span("Abstract—", in_role(font, "paragraph")))
    math = pen.style.families.math
    document = Document(600, 800, pen.style.margins, "en", False, False, math, None, pen.ledger, [text], [[]])
    with pdfium.PdfDocument(typesetter.typeset(document)) as pdf:
        found = [(word[0], word[5]) for word in read_words(pdf[0], pen.ledger)]
    assert found == [("Abstract—", "paragraph"), ("We", "abstract"), ("study", "abstract"), ("it", "abstract")]


def test_real_titles_are_spliced():
    stock = {"real_title": ["Growth of deltas", "Decay of dunes"]}
    wording = PaperWording(random.Random(0), stock, "life")
    assert {wording.phrase("real_title") for _ in range(20)} == {"Growth of dunes", "Decay of deltas"}


def test_only_the_articles_of_the_word_set_lend_their_text(tmp_path):
    (tmp_path / "jats/xml").mkdir(parents=True)
    for name in ("Keptname", "Heldname"):
        xml = f"<article><surname>{name}</surname></article>"
        (tmp_path / f"jats/xml/{name}.xml.gz").write_bytes(gzip.compress(xml.encode()))
    write_pages(tmp_path / "kept", [{"pdf": str(tmp_path / "jats/pdfs/Keptname.pdf")}])
    main([str(tmp_path / "out"), "--openings", "2", "--later", "0", "--jats", str(tmp_path / "kept")])
    text = " ".join(word[0] for page in read_pages(tmp_path / "out") for word in page["words"])
    assert "Keptname" in text
    assert "Heldname" not in text


def test_a_missing_source_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path), "--docbank", str(tmp_path / "nowhere")])
    assert "nowhere" in capsys.readouterr().err
