"""A table or a passage that is an image on a page with text."""

import numpy as np
import pytest
from pdfs import PROSE, Maker, fill, image, one_page, paragraph, text
from PIL import Image, ImageDraw, ImageFilter
from scanning import drawn

import edgelayout
from edgelayout.scans.printed import is_print

BOX = 72, 250, 472, 380
ROWS = [
    ["Variety", "Trees", "Harvest", "Price"],
    ["Russet", "120", "September", "2.40"],
    ["Bramley", "85", "October", "1.90"],
    ["Pippin", "240", "November", "2.75"],
    ["Codlin", "64", "August", "1.15"],
]
TABLE = "".join(
    [
        text(80 + 100 * x, 272 + 24 * y, word, 11, "S" if y else "B")
        for y, row in enumerate(ROWS)
        for x, word in enumerate(row)
    ]
    + [fill(74, 255 + 24 * y, 470, 255.7 + 24 * y, "0 g") for y in range(6)]
)
PASSAGE = "Cider vinegar is made from what the press leaves over, and it needs a warm shed and a whole winter. " * 4


def page_with(picture, over=""):
    maker = Maker()
    maker.image("Pasted", picture.convert("L").tobytes(), picture.width)
    return maker.page(paragraph(72, 150) + image(*BOX, "Pasted") + over + paragraph(72, 440)).save()


def picture_of(content):
    return drawn(one_page(content), BOX, dpi=200)


def refusing(pixels):
    raise AssertionError("OCR was called")


def photograph():
    noise = np.random.default_rng(0).integers(0, 256, (130, 400), np.uint8)
    return Image.fromarray(noise).resize((1200, 390)).filter(ImageFilter.GaussianBlur(2))


def logo():
    picture = picture_of(text(190, 330, "Orchard Ltd", 44, "B"))
    ImageDraw.Draw(picture).ellipse((40, 60, 280, 300), "black")
    return picture


def chart():
    bars = [fill(110 + 60 * n, 360 - 15 * n - 20, 150 + 60 * n, 360, "0.4 g") for n in range(6)]
    labels = [
        text(115 + 60 * n, 374, str(2015 + n), 9, "S") + text(80, 360 - 20 * n, str(10 * n), 9, "S") for n in range(6)
    ]
    return picture_of("".join(bars + labels))


def test_an_image_of_a_grid_with_short_figures_is_taken_for_print():
    cells = [
        text(100 + 56 * x, 263 + 13 * y, f"{7 * x + y}" if x else ROWS[y % 5][0], 9, "S")
        for x in range(7)
        for y in range(9)
    ]
    rules = [fill(94, 253 + 13 * y, 462, 253.7 + 13 * y, "0 g") for y in range(10)]
    rules += [fill(x, 253, x + 0.7, 370, "0 g") for x in (94, *range(150, 470, 52))]
    assert is_print(np.array(drawn(one_page("".join(cells + rules)), BOX, dpi=108).convert("RGB")))


@pytest.mark.slow
def test_an_image_of_a_table_is_a_table_where_it_stood():
    pytest.importorskip("rapidocr")
    document = edgelayout.analyze(page_with(picture_of(TABLE)))
    before, table, after = document.blocks
    assert before.text == after.text == PROSE and table.table.to_rows() == ROWS
    assert not document.pages[0].needs_ocr
    assert table.table.cells[5].bbox.contains(188, 292) and table.table.cells[5].page == 0


@pytest.mark.slow
def test_an_image_of_a_passage_is_read():
    pytest.importorskip("rapidocr")
    document = edgelayout.analyze(page_with(picture_of(paragraph(76, 275, PASSAGE, columns=80))))
    assert [block.text for block in document.blocks] == [PROSE, PASSAGE.strip(), PROSE]


@pytest.mark.slow
def test_what_a_text_layer_covers_of_an_image_is_there_once():
    pytest.importorskip("rapidocr")
    layer = "".join(text(80 + 100 * x, 272, word, 11, "B", before="3 Tr") for x, word in enumerate(ROWS[0]))
    words = edgelayout.analyze(page_with(picture_of(TABLE), layer)).to_text().split()
    assert [words.count(word) for row in ROWS for word in row] == [1] * 20


def test_an_image_with_a_whole_text_layer_is_not_read():
    layer = paragraph(76, 275, PASSAGE, columns=80, before="3 Tr")
    data = page_with(picture_of(paragraph(76, 275, PASSAGE, columns=80)), layer)
    assert edgelayout.analyze(data, ocr=refusing).to_text().count("Cider vinegar") == 4


@pytest.mark.parametrize("make", [photograph, logo, chart])
def test_other_pictures_are_not_given_to_ocr(make):
    regions = edgelayout.analyze(page_with(make()), ocr=refusing).pages[0].regions
    assert [region.label for region in regions] == ["text", "picture", "text"]


@pytest.mark.parametrize("ocr", [False, lambda pixels: []])
def test_an_image_that_is_not_read_stays_a_picture(ocr):
    page = edgelayout.analyze(page_with(picture_of(TABLE)), ocr=ocr).pages[0]
    assert [region.label for region in page.regions] == ["text", "picture", "text"] and page.notice is None


def test_an_image_with_only_a_name_in_it_stays_a_picture():
    def name_only(pixels):
        scale = pixels.shape[1] / 612
        return [("Ministry of Orchards and Cider Presses", tuple(scale * side for side in (76, 265, 300, 279)))]

    page = edgelayout.analyze(page_with(picture_of(paragraph(76, 275, PASSAGE, columns=80))), ocr=name_only).pages[0]
    assert [region.label for region in page.regions] == ["text", "picture", "text"]


@pytest.mark.slow
def test_the_title_of_a_slide_that_is_an_image_is_no_heading_of_the_document():
    pytest.importorskip("rapidocr")
    slide = picture_of(text(76, 280, "1 Making Vinegar", 18, "B") + paragraph(76, 305, PASSAGE, columns=80))
    document = edgelayout.analyze(page_with(slide))
    assert [region.in_image for region in document.pages[0].regions] == [False, True, True, False]
    assert "Making Vinegar" in document.blocks[1].text and not document.outline
