"""D4LA's published layout, on a folder made here."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import edgelayout
from export.data import d4la
from export.data.pageset import read_pages

CLASSES = (
    "DocTitle ParaTitle ParaText ListText RegionTitle Date LetterHead LetterDear LetterSign Question OtherText "
    "RegionKV RegionList Abstract Author TableName Table Figure FigureName Equation Reference Footer PageHeader "
    "PageFooter Number Catalog PageNumber"
).split()
GRID = {
    "input_ids": np.array([6203, 2909]),
    "bbox_subword_list": np.array([[100.0, 200, 60, 20], [170, 200, 40, 20]]),
    "texts": ["Dear", "Sir"],
    "bbox_texts_list": np.array([[100.0, 200, 60, 20], [170, 200, 40, 20]]),
}
WORDS = [("Dear", [100, 200, 60, 20]), ("Sir", [170, 200, 40, 20])]


@pytest.fixture
def annotations(tmp_path):
    for folder in ("json", "test_images", d4la.GRID_FOLDER):
        (tmp_path / folder).mkdir()
    image = Image.new("L", (760, 1000), "white")
    ImageDraw.Draw(image).text((100, 200), "Dear Sir", 0)
    image.save(tmp_path / "test_images" / "news_article_01.png")
    image.save(tmp_path / "test_images" / "letter_02.png", dpi=(144, 144))
    (tmp_path / d4la.GRID_FOLDER / "letter_02.pkl").write_bytes(pickle.dumps(GRID))
    names = ["news_article_01.png", "letter_02.png"]
    coco = {
        "categories": [{"id": number, "name": name} for number, name in enumerate(CLASSES, 1)],
        "images": [{"id": n, "file_name": name, "width": 760, "height": 1000} for n, name in enumerate(names)],
        "annotations": [{"image_id": 0, "category_id": n, "bbox": [50, 30 * n, 600, 25]} for n in range(1, 28)]
        + [{"image_id": 1, "category_id": 8, "bbox": [100, 200, 110, 20]}],
    }
    (path := tmp_path / "json" / "test.json").write_text(json.dumps(coco))
    return path


def test_all_27_classes_are_kept(annotations):
    page, _ = d4la.convert(annotations)
    assert [region["label"] for region in page["regions"]] == [name.lower() for name in CLASSES]
    assert (page["category"], page["regions"][0]["bbox"], "words" in page) == ("news_article", [50, 30, 650, 55], False)


def test_boxes_are_in_the_points_that_the_sdk_gives_the_image(annotations, tmp_path):
    command = [sys.executable, "-m", "export.data.d4la", annotations, tmp_path / "out"]
    subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parents[2])
    page = read_pages(tmp_path / "out")[1]
    opened = edgelayout.analyze(page["pdf"], ocr=False).pages[0]
    assert (page["width"], page["height"]) == (opened.width, opened.height) == (380, 500)
    assert page["regions"] == [{"label": "letterdear", "bbox": [50, 100, 105, 110]}]
    assert page["words"] == [["Dear", 50, 100, 80, 110, None], ["Sir", 85, 100, 105, 110, None]]


@pytest.mark.parametrize("protocol", [3, 4, 5])
@pytest.mark.parametrize(
    "boxes",
    [
        GRID["bbox_texts_list"],
        np.asfortranarray(GRID["bbox_texts_list"], ">i4"),
        [*map(tuple, GRID["bbox_texts_list"])],
    ],
    ids=["array", "columns first", "scalars"],
)
def test_a_grid_is_read_however_numpy_stored_it(tmp_path, protocol, boxes):
    grid = GRID | {"bbox_texts_list": boxes, "texts": np.array(GRID["texts"])}
    (path := tmp_path / "a.pkl").write_bytes(pickle.dumps(grid, protocol))
    assert d4la.read_grid(path) == WORDS


def test_a_grid_that_names_a_function_is_refused_without_calling_it(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    (path := tmp_path / "a.pkl").write_bytes(pickle.dumps(GRID | {"input_ids": Touch()}))
    with pytest.raises(ValueError, match=r"not a word grid: it would call _?io\.open"):
        d4la.read_grid(path)
    assert not (tmp_path / "touched").exists()


def test_a_missing_image_is_named(annotations):
    (annotations.parents[1] / "test_images" / "letter_02.png").unlink()
    with pytest.raises(FileNotFoundError, match="letter_02"):
        list(d4la.convert(annotations))
