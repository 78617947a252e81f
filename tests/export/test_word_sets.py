import gzip
import json

import pytest
from reportlab.pdfgen.canvas import Canvas

from export.data import docbank_tokens, jats_roles, publishers, s2vlue
from export.data.pageset import read_pages, write_pages

FRONT = """<front><journal-meta><publisher><publisher-name>Sample Press</publisher-name></publisher></journal-meta>
<article-meta><title-group><article-title>How rivers build their deltas</article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Sample</surname><given-names>Alpha</given-names></name>
</contrib></contrib-group>
<contrib-group><contrib contrib-type="editor"><name><surname>Specimen</surname><given-names>Beta Gamma</given-names>
</name><xref rid="e"/></contrib></contrib-group>
<aff id="a">Department of Rivers, Example University</aff><aff id="e">Institute of Editing, Exampleland</aff>
<abstract><sec><title>Background</title><p>Deltas grow wherever a river slows down.</p></sec></abstract>
<abstract abstract-type="summary"><p>Mud piles up at the mouths of rivers.</p></abstract>
<kwd-group><kwd>sediment</kwd><kwd>tides</kwd></kwd-group></article-meta></front>"""
REST = """<body><sec><title>Methods</title><p>We measured the grains at twelve sites.</p>
<fig><label>Figure 1</label><caption><p>Grain size along the channel.</p></caption></fig></sec></body>
<back><ref-list><title>References</title><ref>Example B. Tidal sorting of sand. 2001.</ref></ref-list></back>"""
FIRST_PAGE = [
    "Journal of Samples",
    "How rivers build their deltas",
    "Alpha Sample",
    "Department of Rivers, Example University",
    "Received: 3 May 2020",
    "Editor: Beta Gamma Specimen",
    "Institute of Editing, Exampleland",
    "Citation: Sample A (2020) J Samples 4",
    "Abstract Background: Deltas grow wherever a river slows down.",
    "Keywords: sediment, tides",
    "Mud piles up at the mouths of rivers.",
]
SECOND_PAGE = [
    "Methods",
    "We measured the grains at twelve sites.",
    "Figure 1. Grain size along the channel.",
    "Unexplained advertisement",
    "References",
    "1. Example B. Tidal sorting of sand. 2001.",
]


def write_pdf(path, *pages, size=(600, 800)):
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), pagesize=size)
    for lines in pages:
        canvas.setFont("Courier", 10)
        for number, line in enumerate(lines):
            canvas.drawString(60, 700 - 40 * number, line)
        canvas.showPage()
    canvas.save()


def aligned(folder, first_page=FIRST_PAGE):
    """The words of each role."""
    write_pdf(folder / "pdfs/a.pdf", first_page, SECOND_PAGE)
    (folder / "xml").mkdir()
    (folder / "xml/a.xml.gz").write_bytes(gzip.compress(f"<article>{FRONT}{REST}</article>".encode()))
    texts = {}
    for page in jats_roles.convert(folder):
        assert page["publisher"] == "Sample Press"
        for text, *_, role in page["words"]:
            texts[role] = f"{texts.get(role, '')} {text}".strip()
    return texts


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return aligned(tmp_path_factory.mktemp("jats"))


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("header", "Journal of Samples"),
        ("title", "How rivers build their deltas"),
        ("author", "Alpha Sample"),
        ("affiliation", "Department of Rivers, Example University"),
        ("date", "Received: 3 May 2020"),
        ("abstract", "Background: Deltas grow wherever a river slows down."),
        ("keywords", "Keywords: sediment, tides"),
        ("section", "Methods"),
        ("caption", "Grain size along the channel."),
        ("reference", "1. Example B. Tidal sorting of sand. 2001."),
        (None, "Unexplained advertisement"),
    ],
)
def test_each_role_has_its_own_words_and_no_others(texts, role, text):
    assert texts[role] == text


@pytest.mark.parametrize(
    "text", ["Editor: Beta", "Editing,", "Citation:", "Abstract", "Mud", "Figure 1.", "References"]
)
def test_editors_notices_summaries_and_template_words_are_paragraph(texts, text):
    assert text in texts["paragraph"]


def test_a_title_that_differs_a_little_from_the_xml_is_found(tmp_path):
    page = [line.replace("build their deltas", "build deltas") for line in FIRST_PAGE]
    assert aligned(tmp_path, page)["title"] == "How rivers build deltas"


def test_a_publisher_has_one_name():
    xml = "<article><journal-meta><publisher-name>{}</publisher-name></journal-meta></article>"
    names = ["Wiley", "John Wiley and Sons Inc."]
    assert {publishers.publisher_of(xml.format(name).encode()) for name in names} == {"Wiley"}


def test_whole_publishers_are_held_out(tmp_path):
    counts = {"A": 4, "B": 3, "C": 2, "D": 1, "E": 1, "F": 1}
    pages = [{"document": f"{name}{n}", "publisher": name} for name, count in counts.items() for n in range(count)]
    write_pages(tmp_path / "all", pages)
    publishers.main([str(tmp_path / name) for name in ("all", "kept", "held")])
    assert [page["publisher"] for page in read_pages(tmp_path / "held")] == list("BBBF")
    assert [page["publisher"] for page in read_pages(tmp_path / "kept")] == list("AAAACCDE")


def write_tokens(folder, *rows):
    lines = (f"{text}\t100\t500\t200\t520\t0\t0\t0\tABCDEF+CMR10\t{label}\r\n" for text, label in rows)
    (folder / "1.tar_0001.0001.gz_main_1.txt").write_bytes("".join(lines).encode())


def test_docbank_footers_are_footnotes_and_rules_are_not_words(tmp_path):
    write_tokens(tmp_path, ("Note", "footer"), ("##LTLine##", "equation"), ("##LTFigure##", "figure"))
    [page] = docbank_tokens.convert(tmp_path)
    assert page["words"] == [("Note", 61.2, 396.0, 122.4, 411.8, "footnote")]
    assert (page["document"], page["page"], page["coarse"]) == ("1.tar_0001.0001.gz_main", 1, True)
    assert "pdf" not in page


def test_docbank_boxes_are_scaled_to_the_pdf_where_there_is_one(tmp_path):
    write_tokens(tmp_path, ("On", "title"))
    write_pdf(tmp_path / "1.tar_0001.0001.gz_main_black.pdf", [], [], size=(500, 1000))
    [page] = docbank_tokens.convert(tmp_path)
    assert page["words"] == [("On", 50, 500, 100, 520, "title")]
    assert page["pdf"].endswith("main_black.pdf")


def test_a_bad_docbank_row_is_named(tmp_path):
    write_tokens(tmp_path, ("On", "title"), ("x", "heading"))
    with pytest.raises(ValueError, match=r"line 2 of .*main_1\.txt"):
        list(docbank_tokens.convert(tmp_path))


def read_split(folder, labels, **changes):
    sample = {
        "words": ["One", "##LTLine##", "two"],
        "bbox": [[50, 60, 90, 70], [50, 80, 90, 80], [50, 720, 550, 740]],
        "labels": [0, 0, 1],
        "line_ids": [0, 1, 2],
        "block_ids": [0, 0, 10002],
    }
    (folder / "labels.json").write_text(json.dumps(dict(enumerate(labels))))
    (folder / "train-token.json").write_text(json.dumps({"data": [sample | changes], "files": ["ab12-3"]}))
    [page] = s2vlue.convert(folder / "train-token.json")
    return page


def test_s2_vlue_pages_keep_their_groups_and_have_no_pdf(tmp_path):
    assert read_split(tmp_path, ["Title", "Bibliography"]) == {
        "id": "ab12-3",
        "document": "ab12",
        "page": 3,
        "width": 600,
        "height": 800,
        "words": [("One", 50, 60, 90, 70, "title"), ("two", 50, 720, 550, 740, "reference")],
        "lines": [0, 2],
        "blocks": [0, 10002],
    }


@pytest.mark.parametrize(
    ("labels", "roles", "coarse"),
    [
        (["Footer", "Bibliography"], ["footer", "reference"], False),
        (["footer", "reference"], ["footnote", "reference"], True),
        (["BODY_CONTENT", "REFERENCES"], [None, "reference"], False),
    ],
)
def test_a_label_means_what_its_own_set_means_by_it(tmp_path, labels, roles, coarse):
    page = read_split(tmp_path, labels)
    assert [word[5] for word in page["words"]] == roles
    assert page.get("coarse", False) == coarse


def test_unknown_labels_and_uneven_lists_are_refused(tmp_path):
    with pytest.raises(ValueError, match="no known set: sidebar"):
        read_split(tmp_path, ["Title", "Sidebar"])
    with pytest.raises(ValueError, match="1 group numbers for 3 words"):
        read_split(tmp_path, ["Title", "Author"], line_ids=[0])
