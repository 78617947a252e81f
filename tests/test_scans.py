"""Pages without usable text, apart from the built-in OCR: routing, turning, real text, and an app's own engine."""

import pickle
import subprocess
import sys
import textwrap
import threading
from dataclasses import replace

import numpy as np
import pytest
from pdfs import CASES, PROSE, SAMPLE, Maker, first_page, image, one_page, paragraph, text
from PIL import Image, ImageDraw
from scanning import DPI, Copyist, drawn, saved, scanned_pdf, turned, unmappable

import edgelayout
from edgelayout import Box, Document
from edgelayout.geometry import Motion, Strip
from edgelayout.models import WEIGHTS
from edgelayout.results.turning import to_displayed
from edgelayout.scans import Reading
from edgelayout.scans.skew import find_skew

pytestmark = pytest.mark.slow

LETTER = one_page(text(72, 90, "The Orchard", 20, "B") + "".join(paragraph(72, y) for y in (130, 190)))
ANGLES = [90, 180, 270, 3, 357.5, 184]


def to_turned(page, angle, width, height):
    return Motion.between(complex(page.width, page.height) / 2, complex(width, height) / 2, 1, angle)


def run(code, *arguments, without=()):
    """In a new process, where those packages are missing."""
    start = f"import sys; sys.modules.update(dict.fromkeys({without!r})); import edgelayout\n"
    command = [sys.executable, "-c", start + textwrap.dedent(code), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def sample():
    return edgelayout.analyze(saved(drawn(SAMPLE)), ocr=Copyist(SAMPLE))


def test_a_scan_gets_the_structure_of_the_page_that_it_shows(sample):
    original = edgelayout.analyze(SAMPLE)
    page, tables = (
        sample.pages[0],
        [[r.table.to_rows() for r in d.pages[0].regions if r.table] for d in (sample, original)],
    )
    assert (page.needs_ocr, page.notice, page.angle) == (True, None, 0)
    assert [heading[:2] for heading in sample.outline] == [heading[:2] for heading in original.outline]
    assert tables[0] == tables[1] != []
    assert "OCR" not in sample.to_markdown()
    assert pickle.loads(pickle.dumps(sample)) == sample


@pytest.mark.parametrize("angle", [0, *ANGLES])
def test_a_turned_scan_is_read_in_order_with_its_boxes_where_they_are_displayed(angle):
    engine = Copyist(LETTER)
    page = first_page(saved(turned(drawn(LETTER), angle)), ocr=engine)
    motion = to_turned(engine.page, angle, page.width, page.height)
    assert page.angle == pytest.approx(angle, abs=0.2)
    assert [word.text for word in page.words] == [word.text for word in engine.page.words]
    for word, true in zip(page.words, engine.page.words, strict=True):
        assert word.bbox == pytest.approx(motion(Strip.within(true.bbox)).bbox, abs=4)
        assert page.region_at(*np.mean(np.reshape(word.bbox, (2, 2)), axis=0))
    assert engine.calls == 1 or angle not in (0, 3)


@pytest.mark.parametrize("angle", [90, 180, 267])
def test_the_cells_of_a_turned_table_lie_on_their_words(angle, sample):
    page = first_page(saved(turned(drawn(SAMPLE), angle)), ocr=Copyist(SAMPLE))
    (table,), (upright,) = ([region.table for region in p.regions if region.table] for p in (page, sample.pages[0]))
    assert table.to_rows() == upright.to_rows()
    for cell in (cell for cell in table.cells if " " not in cell.text):
        assert page.word_at(*np.mean(np.reshape(cell.bbox, (2, 2)), axis=0)).text == cell.text


@pytest.mark.parametrize("angle", ANGLES)
def test_lists_and_captions_are_judged_with_the_print_level(angle):
    items = []
    for y, x, item in ((150, 72, "Apples"), (170, 96, "Early ones"), (190, 96, "Late ones"), (210, 72, "Pears")):
        items.append(text(x, y, f"• {item}, which are picked by hand"))
    for source in (SAMPLE, one_page(paragraph(72, 90) + "".join(items))):
        original = edgelayout.analyze(source)
        page = original.pages[0]
        size = (page.height, page.width) if angle in (90, 270) else (page.width, page.height)
        regions = to_displayed(page.regions, to_turned(page, angle, *size), *size)
        scan = replace(page, width=size[0], height=size[1], regions=regions, angle=angle)
        blocks = [b for b in Document((scan,)).blocks if b.kind != "heading"]
        assert [(b.kind, b.text, b.level) for b in blocks] == [
            (b.kind, b.text, b.level) for b in original.blocks if b.kind != "heading"
        ]
        assert {place.bbox for block in blocks for place in block.places} <= {region.bbox for region in regions}
        for at in (at for at, region in enumerate(regions) if region.label in ("picture", "table")):
            assert scan.caption_of(regions[at]).text == page.caption_of(page.regions[at]).text


def test_noise_has_no_skew():
    assert find_skew(Image.fromarray(np.random.default_rng(0).integers(0, 255, (600, 500), np.uint8))) == 0


def test_a_line_is_split_into_words_where_its_ink_is():
    source = one_page(text(72, 100, "Millimetre-wide gaps in illicit WWW mills, it is said"))
    true = first_page(source).words
    box = np.multiply([true[0].bbox.x0 - 3, 89, true[-1].bbox.x1 + 3, 104], DPI / 72)
    page = first_page(saved(drawn(source)), ocr=lambda _: [Reading(" ".join(word.text for word in true), box)])
    assert [word.text for word in page.words] == [word.text for word in true]
    assert np.abs(np.array([word.bbox for word in page.words]) - [word.bbox for word in true]).max() < 2.5
    assert page.regions[0].font_size == pytest.approx(11, abs=0.7)


@pytest.mark.parametrize(
    "line",
    [
        "הנמל הישן (בצפון) נבנה בשנת 1820 ליד Marlow Sound בקיץ",
        "पुराना बंदरगाह बहुत सुंदर है",
        "古い港は小さな船を守ってきた",
    ],
)
def test_an_engine_may_read_any_script(line):
    page = first_page(saved(drawn(LETTER)), ocr=lambda _: [(line, (140, 900, 140 + 22 * len(line), 930))])
    assert line in [region.text for region in page.regions]


def test_a_bullet_that_ocr_passes_over_is_found():
    source = one_page("".join(text(90, y, "Apples are picked by hand from the north slope") for y in (100, 120)))
    ImageDraw.Draw(picture := drawn(source)).ellipse((150, 189, 157, 196), "black")
    words = [word.text for word in first_page(saved(picture), ocr=Copyist(source)).words]
    assert (words[:2], words.count("•")) == (["•", "Apples"], 1)


@pytest.mark.parametrize("ocr_sees_it", [True, False])
def test_a_stamp_on_a_scan_is_there_once(ocr_sees_it):
    stamp, engine = text(72, 780, "Scanned at the county library", 8), Copyist(LETTER)
    seen = [("Scanned at the cuunty library", (210, 2316, 505, 2347))] * ocr_sees_it

    def ocr(pixels):
        scale = pixels.shape[1] / 612
        return [*seen, *((word.text, np.multiply(word.bbox, scale)) for word in engine.page.words)]

    page = first_page(scanned_pdf(drawn(LETTER), stamp), ocr=ocr)
    assert [word.text for word in page.words] == f"The Orchard {PROSE} {PROSE} Scanned at the county library".split()


def test_only_the_scanned_page_of_a_file_goes_through_ocr():
    calls, path = [], CASES / "blank_and_scanned_pages.pdf"
    pages = edgelayout.analyze(path, ocr=lambda pixels: calls.append(pixels) or [(PROSE, (99, 99, 1700, 130))]).pages
    plain = edgelayout.analyze(path, ocr=False).pages
    assert [(pixels.dtype, pixels.shape[2]) for pixels in calls] == [(np.uint8, 3)]
    assert [page == other for page, other in zip(pages, plain, strict=True)] == [True, True, False, True]
    assert [page.notice for page in plain] == [None, None, "The text needs OCR, which is turned off.", None]


def test_cancelling_stops_before_the_next_scan():
    cancel, calls = threading.Event(), []
    data = Maker().page(image(0, 0, 612, 792)).page(image(0, 0, 612, 792)).save()
    with pytest.raises(edgelayout.CancelledError):
        edgelayout.analyze(
            data, ocr=lambda _: calls.append(cancel.set()) or [(PROSE, (99, 99, 1700, 130))], cancel=cancel
        )
    assert len(calls) == 1


def test_a_page_that_ocr_was_unsure_of_says_so():
    document = edgelayout.analyze(saved(drawn(LETTER)), ocr=lambda _: [Reading(PROSE[:90], (140, 240, 1000, 266), 0.4)])
    assert "could not read" in document.pages[0].notice
    assert document.pages[0].notice in document.to_text()


@pytest.mark.parametrize(
    "answer", ["word", ("word", (1, 2, 3)), ("word", (9, 9, 1, 1)), (7, (1, 1, 9, 9)), ("word", (1, 1, 9, 9), 87)]
)
def test_a_malformed_answer_of_an_engine_is_quoted(answer):
    with pytest.raises(ValueError, match="The OCR engine gave"):
        edgelayout.analyze(saved(drawn(LETTER, dpi=40)), ocr=lambda _: [answer])


@pytest.mark.parametrize("box", [(5, 5, 5, 5), (-50, -50, 9000, 9000), (0, 0, 1, 400), (9e5, 9e5, 1e6, 1e6)])
def test_an_odd_box_from_an_engine_stays_on_the_page(box):
    page = first_page(saved(drawn(LETTER, dpi=72)), ocr=lambda _: [("odd words", box), ("Kept", (70, 70, 180, 95))])
    whole = Box(0, 0, page.width, page.height)
    assert "Kept" in [word.text for word in page.words]
    assert all(whole.contains(*word.bbox[:2]) and whole.contains(*word.bbox[2:]) for word in page.words)


def test_ocr_must_be_a_switch_an_engine_or_a_recognisers_folder(tmp_path):
    with pytest.raises(TypeError, match="a folder or an OCR engine"):
        edgelayout.open(LETTER, ocr=3)
    with pytest.raises(edgelayout.ModelError, match="There is no OCR"):
        edgelayout.open(LETTER, ocr=tmp_path)


def test_a_model_with_classes_of_its_own_labels_the_scans_too(tmp_path):
    for file in (WEIGHTS / "glam").iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes().replace(b'\n    "text"', b'\n    "prose"'))
    page = first_page(saved(drawn(LETTER)), model=tmp_path, ocr=Copyist(LETTER))
    assert page.regions[-1].label == "prose"


SCANNED = """
    document = edgelayout.analyze(sys.argv[1], pages=[2])
    page = document.pages[0]
    print(page.needs_ocr, len(page.words), sum(region.label == "text" for region in page.regions) > 1)
    print(document.to_text())
"""


def test_without_extras_the_result_says_what_to_install():
    output = run(SCANNED, CASES / "blank_and_scanned_pages.pdf", without=("PIL", "numba", "tokenizers", "rapidocr"))
    assert output.startswith(
        "True 0 False\n[Page 3 has no usable text layer. The text needs OCR: install edgelayout[ocr]"
    )


def test_with_only_the_vgt_extra_a_scan_gets_regions_without_text():
    output = run(SCANNED, CASES / "blank_and_scanned_pages.pdf", without=("rapidocr",))
    assert output.startswith("True 0 True\n")
    assert "install edgelayout[ocr]" in output


def test_an_image_names_the_extra_that_opens_it(tmp_path):
    (path := tmp_path / "scan.png").write_bytes(saved(drawn(LETTER, dpi=20)))
    code = "try: edgelayout.analyze(sys.argv[1])\nexcept edgelayout.MissingExtraError as error: print(error)"
    assert "scan.png is a PNG image. Install edgelayout[ocr]" in run(code, path, without=("PIL",))


def test_a_page_with_text_imports_nothing_for_scans():
    modules = run("edgelayout.analyze(sys.argv[1]).to_markdown(); print(*sys.modules)", SAMPLE).split()
    assert {"PIL", "numba", "rapidocr", "edgelayout.scans"}.isdisjoint(modules)


def test_glyphs_without_meaning_stay_marked_if_ocr_finds_nothing_there():
    page = first_page(unmappable(paragraph(72, 100)), ocr=lambda _: [])
    assert {word.text for word in page.words} == {"\ufffd"}
    assert "could not read" in page.notice


def test_a_clipped_paragraph_is_one_region_of_text():
    source = one_page(paragraph(6, 14))
    words = [(word.text, np.multiply(word.bbox, DPI / 72)) for word in first_page(source).words]
    page = first_page(saved(drawn(source, (0, 0, 440, 64))), ocr=lambda _: words)
    assert [(region.label, region.text) for region in page.regions] == [("text", PROSE)]


def test_a_photograph_is_a_picture_and_the_back_of_a_sheet_is_nothing():
    random = np.random.default_rng(0)
    photograph = Image.fromarray(random.integers(0, 255, (12, 9, 3), np.uint8)).resize((600, 800))
    back = Image.fromarray(random.integers(235, 245, (800, 600), np.uint8))
    found = [first_page(saved(picture), ocr=lambda _: []).regions for picture in (photograph, back)]
    assert [{region.label for region in regions} for regions in found] == [{"picture"}, set()]


@pytest.mark.parametrize("angle", ANGLES)
def test_a_turned_page_has_the_markdown_of_the_upright_one(angle):
    original = edgelayout.analyze(SAMPLE)
    page = original.pages[0]
    size = (page.height, page.width) if angle in (90, 270) else (page.width, page.height)
    regions = to_displayed(page.regions, to_turned(page, angle, *size), *size)
    scan = Document((replace(page, width=size[0], height=size[1], regions=regions, needs_ocr=True, angle=angle),))
    assert scan.to_markdown() == Document.from_json(scan.to_json()).to_markdown() == Document((page,)).to_markdown()


def test_a_result_from_before_ocr_still_marks_its_scans():
    page = '{"index":0,"width":612,"height":792,"needs_ocr":true,"error":null,"regions":[]}'
    assert "needs OCR" in Document.from_json(f'{{"schema_version":1,"outline":[],"pages":[{page}]}}').to_text()
