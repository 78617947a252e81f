"""VGT's inputs, and the way from its boxes to regions. Here the boxes are given; test_models.py runs the networks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import PROSE, image, one_page, paragraph, text

from edgelayout import Label, _core
from edgelayout.models import WEIGHTS
from edgelayout.models.base import ParsedPage
from edgelayout.models.manifest import TOKENIZER_FILE
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.detector import Detector
from edgelayout.models.vgt.inputs import Splitter
from edgelayout.models.vgt.kernels import rasterise
from edgelayout.models.vgt.snap import Detections
from edgelayout.pdf import open_parser, render_page
from edgelayout.pdf.source import read_source

pytestmark = pytest.mark.slow

LABELS = list(Label)
SPLITTER = Splitter(WEIGHTS / "vgt" / TOKENIZER_FILE)
MODEL = Vgt(LABELS, Detector((640, 512), SPLITTER, None, []))
PAGE = text(72, 100, "Harvest", 15, "B") + paragraph(72, 130) + image(100, 300, 400, 500)
HEADING, BODY, PHOTO = [70, 86, 130, 105], [70, 118, 510, 176], [100, 300, 400, 500]


def parse(content, **entries):
    parser = open_parser(read_source(one_page(content, **entries)), None)
    content = parser.read(0)
    return ParsedPage(0, content, _core.Layout(content), render_page(parser, 0, content, MODEL.pixels))


def regions(page, *detections):
    boxes = np.array([box for _, box, _ in detections], np.float32).reshape(-1, 4)
    chances = np.zeros((len(boxes), len(LABELS)), np.float32)
    for row, (label, _, score) in zip(chances, detections, strict=True):
        row[LABELS.index(label)] = score
    found = MODEL.regions(page.layout, Detections(boxes, chances))
    return [(region.label, region.box, region.text.split()) for region in found.regions]


def test_a_sub_word_fills_the_cells_whose_centres_it_covers_or_else_the_nearest():
    boxes = np.array([[0.1, 0.2, 0.6, 0.45], [0.76, 0.76, 0.78, 0.78], [1.5, -1, 2, -0.5]], np.float32)
    grid = rasterise(np.array([7, 8, 9], np.int32), boxes, 4, 4)
    assert grid.tolist() == [[0, 0, 0, 9], [7, 7, 0, 0], [0, 0, 0, 0], [0, 0, 0, 8]]


def test_a_words_box_is_shared_out_among_its_sub_words():
    pieces = SPLITTER(["Windfalls,", "\ud800"], np.array([[0, 0, 10, 1], [20, 0, 21, 1]], np.float32))
    assert pieces.words.tolist() == [0, 0, 0, 1]
    np.testing.assert_allclose(pieces.boxes[:3, ::2], [[0, 4], [4, 9], [9, 10]], atol=1e-5)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_shown_upright(angle):
    upright, turned = (MODEL.detector.inputs(parse(PAGE, Rotate=rotation)) for rotation in (0, angle))
    assert (upright["grid"] != turned["grid"]).mean() < 0.002
    assert np.abs(upright["image"].astype(int) - turned["image"]).mean() < 2


def test_a_rough_box_snaps_to_its_words():
    page = parse(PAGE)
    exact = regions(page, ("section-header", HEADING, 0.9), ("text", BODY, 0.9), ("picture", PHOTO, 0.9))
    rough = ("section-header", [60, 88, 120, 110], 0.9), ("text", [80, 121, 480, 180], 0.9)
    assert regions(page, *rough, ("picture", [99, 303, 401, 499], 0.9)) == exact
    assert [(label, words) for label, _, words in exact] == [
        ("section-header", ["Harvest"]),
        ("text", PROSE.split()),
        ("picture", []),
    ]


def test_of_two_boxes_over_the_same_words_the_better_one_wins():
    both = [*HEADING[:2], *BODY[2:]]
    found = regions(parse(PAGE), ("text", both, 0.5), ("list-item", BODY, 0.6), ("section-header", HEADING, 0.9))
    assert [label for label, *_ in found] == ["section-header", "list-item"]


def test_a_line_that_a_box_fell_short_of_joins_its_paragraph():
    found = regions(parse(PAGE), ("section-header", HEADING, 0.9), ("text", [*BODY[:3], 158], 0.9))
    assert [words for *_, words in found] == [["Harvest"], PROSE.split()]


def test_a_picture_is_found_once_and_the_text_on_it_can_stay_text():
    page = parse(image(*PHOTO) + text(120, 400, "Picking day", 20, "B"))
    title = "title", [118, 382, 240, 406], 0.9
    found = regions(page, title, ("picture", PHOTO, 0.8), ("picture", [100, 300, 250, 380], 0.7))
    assert sorted((label, words) for label, _, words in found) == [("picture", []), ("title", ["Picking", "day"])]


def test_a_page_without_text_keeps_its_boxes_as_they_are():
    found = regions(parse(image(0, 0, 612, 792)), ("text", BODY, 0.9), ("section-header", HEADING, 0.9))
    assert found == [("section-header", HEADING, []), ("text", BODY, [])]


sides = st.tuples(st.floats(0, 612), st.floats(0, 600), st.floats(1, 600), st.floats(1, 300))
boxes = sides.map(lambda s: [s[0], s[1], s[0] + s[2], s[1] + s[3]])


@given(st.lists(st.tuples(st.sampled_from(LABELS), boxes, st.floats(0.03, 1)), max_size=12))
def test_whatever_is_detected_every_word_is_in_one_region(detections):
    found = regions(parse(PAGE), *detections)
    assert sorted(word for *_, words in found for word in words) == sorted(["Harvest", *PROSE.split()])
