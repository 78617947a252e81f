import gzip
import json
import subprocess
import sys
from pathlib import Path

import pikepdf
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from export.data import docbank, doclaynet, doclaynet_pictures, jats, publaynet
from export.data.content import read_content
from export.data.pageset import read_pages, write_pages

WIDTH, HEIGHT = 600, 800
RIVERS = ["Rivers carry sediment from the hills down to the", "sea, where it settles in wide fans."]
TIDES = ["Tides then sort the grains by their weight and", "shape over many years."]


def write_pdf(path, *pages):
    """Each page is a list of (x, y, text) and (x0, y0, x1, y1, "image" or "rule"), with y from the top."""
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT))
    for items in pages:
        canvas.setFont("Courier", 10)
        for item in items:
            match item:
                case x, y, text:
                    canvas.drawString(x, HEIGHT - y, text)
                case x0, y0, x1, y1, "rule":
                    canvas.line(x0, HEIGHT - y0, x1, HEIGHT - y1)
                case x0, y0, x1, y1, "image":
                    canvas.drawImage(ImageReader(Image.new("RGB", (2, 2))), x0, HEIGHT - y1, x1 - x0, y1 - y0)
        canvas.showPage()
    canvas.save()
    return path


def rows(x, y, texts):
    return [(x, y + 12 * number, text) for number, text in enumerate(texts)]


def labels(page):
    return [region["label"] for region in page["regions"]]


def paragraph(texts):
    return f"<p>{' '.join(texts)}</p>"


@pytest.fixture
def article(tmp_path):
    def convert(xml, *pages):
        write_pdf(tmp_path / "pdfs/a.pdf", *pages)
        (tmp_path / "xml").mkdir()
        (tmp_path / "xml/a.xml.gz").write_bytes(gzip.compress(f"<article>{xml}</article>".encode()))
        return list(jats.convert(tmp_path))

    return convert


@pytest.mark.parametrize(
    ("rotation", "expected"),
    [(0, (90, 80, 190, 130)), (90, (640, 90, 690, 190)), (180, (390, 640, 490, 690)), (270, (80, 390, 130, 490))],
)
def test_boxes_are_on_the_displayed_page(tmp_path, rotation, expected):
    with pikepdf.open(write_pdf(tmp_path / "a.pdf", [(100, 100, 200, 150, "image")])) as pdf:
        pdf.pages[0].CropBox = [10, 10, 590, 780]
        pdf.pages[0].Rotate = rotation
        pdf.save(tmp_path / "b.pdf")
    assert read_content(tmp_path / "b.pdf")[0].graphics[0].box == pytest.approx(expected)


def test_jats_regions_follow_the_xml_and_carry_heading_levels(article):
    xml = (
        "<front><title-group><article-title>On deltas</article-title></title-group></front>"
        f"<body><sec><title>Methods</title><sec><title>Sites</title>{paragraph(RIVERS)}</sec></sec></body>"
    )
    [page] = article(
        xml, [(50, 200, "1.1 Sites"), *rows(50, 220, RIVERS), (50, 170, "1 Methods"), (50, 99, "On deltas")]
    )
    assert labels(page) == ["title", "section-header", "section-header", "text"]
    assert [region.get("level") for region in page["regions"]] == [None, 1, 2, None]
    assert not page["partial"]


def test_a_run_in_heading_is_part_of_its_paragraph(article):
    printed = rows(50, 200, [f"Sites. {RIVERS[0]}", RIVERS[1]])
    [page] = article(f"<sec><title>Sites</title>{paragraph(RIVERS)}</sec>", printed)
    assert labels(page) == ["text"]


def test_a_paragraph_is_one_region_in_each_column(article):
    [page] = article(paragraph(RIVERS + TIDES), rows(10, 600, RIVERS) + rows(310, 200, TIDES))
    assert [round(region["bbox"][0]) for region in page["regions"]] == [10, 310]
    assert len({region["block"] for region in page["regions"]}) == 1


def test_text_that_the_xml_lacks_is_left_out_of_a_partial_page(article):
    [page] = article(paragraph(RIVERS), rows(50, 200, RIVERS) + rows(50, 400, TIDES))
    assert labels(page) == ["text"]
    assert page["partial"]


def test_a_reference_keeps_its_number_and_the_links_under_it(article):
    xml = "".join(f"<ref><mixed-citation>{texts[0]}</mixed-citation></ref>" for texts in (RIVERS, TIDES))
    printed = [(50, 200, "1."), (80, 200, RIVERS[0]), (80, 212, "[PubMed]"), (50, 224, "2."), (80, 224, TIDES[0])]
    [page] = article(f"<ref-list>{xml}</ref-list>", printed)
    assert [(region["label"], region["level"]) for region in page["regions"]] == [("list-item", 1)] * 2
    x0, _, _, y1 = page["regions"][0]["bbox"]
    assert x0 == pytest.approx(50, abs=1)
    assert y1 > 212


def test_the_panels_over_a_caption_are_one_picture(article):
    printed = [(50, 200, 150, 300, "image"), (170, 200, 270, 300, "image"), (50, 320, f"Figure 1. {RIVERS[0]}")]
    [page] = article(f"<fig><label>Figure 1</label><caption>{paragraph(RIVERS[:1])}</caption></fig>", printed)
    assert labels(page) == ["picture", "caption"]
    assert page["regions"][0]["bbox"] == [50, 200, 270, 300]


def test_a_table_has_its_rules_and_its_cells(article):
    xml = (
        "<table-wrap><table><thead><tr><th rowspan='2'>Sampling station</th><th>Depth</th></tr></thead>"
        "<tr><td>metres</td></tr></table></table-wrap>"
    )
    cells = [(60, 215, "Sampling station"), (250, 215, "Depth"), (250, 230, "metres")]
    [page] = article(xml, [(50, 203, 320, 203, "rule"), *cells, (50, 236, 320, 236, "rule")])
    [table] = page["regions"]
    assert table["bbox"] == pytest.approx([50, 203, 320, 236], abs=1.5)
    places = [(cell["row"], cell["column"], cell["last_row"], cell["header"]) for cell in table["cells"]]
    assert places == [(0, 0, 1, True), (0, 1, 0, True), (1, 1, 1, False)]


def test_text_repeated_at_the_edge_is_a_page_header_or_footer(article):
    pages = [
        [(300, 770, str(number)), (50, 30, "Coastal Letters"), *rows(50, 200, texts)]
        for number, texts in enumerate((RIVERS, TIDES), 1)
    ]
    for page in article(paragraph(RIVERS) + paragraph(TIDES), *pages):
        assert labels(page) == ["page-header", "text", "page-footer"]


def test_docbank_paragraph_words_are_text_only_where_they_are_set_as_prose(tmp_path):
    full = "the river lays down sand as it meets the sea"
    printed = {
        "section": [(50, 200, "2 Deltas")],
        "paragraph": [
            *rows(50, 220, [full, full, "and slows."]),
            (62, 256, full[2:]),
            *rows(50, 268, [full, "again."]),
        ],
        "equation": [(150, 310, "q = u h"), (296, 310, "(1)")],
        "reference": [(50, 500, f"[1] {RIVERS[0]}"), (74, 512, RIVERS[1]), (50, 524, f"[2] {TIDES[0]}")],
    }
    axis_label = (200, 400, "depth in metres")
    write_pdf(tmp_path / "pdfs/a.pdf", [item for items in printed.values() for item in items] + [axis_label])
    printed["paragraph"].append(axis_label)
    words = [[text, x, y - 7, x + 6 * len(text), y, role] for role, items in printed.items() for x, y, text in items]
    write_pages(tmp_path, [{"id": "a#0", "pdf": "pdfs/a.pdf", "page": 0, "words": words}])
    [page] = docbank.convert(tmp_path)
    assert labels(page) == ["section-header", "text", "text", "formula", "list-item", "list-item"]
    assert page["partial"]


def test_added_pictures_are_marked_and_undecided_pages_stay_incomplete(tmp_path):
    write_pages(tmp_path, [{"id": name, "pdf": f"{name}.pdf", "regions": []} for name in "abc"])
    added = tmp_path / "added.json"
    added.write_text(json.dumps({"pictures": {"a": [[1, 2, 3, 4]]}, "undecided": ["c"]}))
    pages = list(doclaynet_pictures.convert(tmp_path, added))
    assert pages[0]["regions"] == [{"label": "picture", "bbox": [1, 2, 3, 4], "model_labelled": True}]
    assert [page["textless_pictures_labelled"] for page in pages] == [True, True, False]


def test_pictures_are_not_added_to_another_set(tmp_path):
    write_pages(tmp_path, [{"id": "a", "pdf": "a.pdf", "regions": []}])
    with pytest.raises(ValueError, match="lacks"):
        list(doclaynet_pictures.convert(tmp_path))


def write_coco(path, category, images, bbox):
    path.parent.mkdir(exist_ok=True)
    coco = {
        "categories": [{"id": 7, "name": category}],
        "images": [{"id": number, **image} for number, image in enumerate(images)],
        "annotations": [{"image_id": number, "category_id": 7, "bbox": bbox} for number in range(len(images))],
    }
    path.write_text(json.dumps(coco))
    return path


def test_doclaynet_squares_are_stretched_back_and_repeat_annotations_skipped(tmp_path):
    write_pdf(tmp_path / "PDF/abc.pdf", [])
    image = {"file_name": "abc.png", "width": 1025, "height": 1025, "doc_name": "r.pdf", "doc_category": "manuals"}
    images = [{**image, "precedence": 0}, {**image, "precedence": 1}]
    [page] = doclaynet.convert(write_coco(tmp_path / "COCO/train.json", "Page-header", images, [205, -1, 205, 206]))
    assert page["regions"] == [{"label": "page-header", "bbox": [120, 0, 240, 160]}]
    assert (page["document"], page["category"]) == ("r.pdf", "manuals")


@pytest.fixture
def publaynet_split(tmp_path):
    image = {"file_name": "PMC1_00002.jpg", "width": WIDTH, "height": HEIGHT}
    return write_coco(tmp_path / "val.json", "figure", [image], [10, 20, 30, 40])


def run_publaynet(source, out):
    command = [sys.executable, "-m", publaynet.__name__, source, out]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_the_publaynet_command_writes_a_page_set_with_publaynet_classes(tmp_path, publaynet_split):
    pdf = write_pdf(tmp_path / "pdfs/dev/PMC1_00002.pdf", [])
    assert run_publaynet(publaynet_split, tmp_path / "out").stdout == "1 pages: 1 figure\n"
    [page] = read_pages(tmp_path / "out")
    assert page["regions"] == [{"label": "figure", "bbox": [10, 20, 40, 60]}]
    assert (page["document"], Path(page["pdf"])) == ("PMC1", pdf.resolve())


def test_a_missing_pdf_is_named_and_nothing_is_written(tmp_path, publaynet_split):
    result = run_publaynet(publaynet_split, tmp_path / "out")
    assert result.returncode == 2
    assert "PMC1_00002.pdf is nowhere under" in result.stderr
    assert not (tmp_path / "out").exists()
