"""What holds for every shipped model."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest
from pdfs import CASES, SAMPLE, Maker, first_page, image, one_page, paragraph, text

import edgelayout
from edgelayout import Document, Label, ModelError
from edgelayout.boxes import ious
from edgelayout.models import NAMES, WEIGHTS
from export.metrics import boxes_of

pytestmark = pytest.mark.slow

STORED = CASES.parent / "stored"
SEEING = "vgt", "ensemble"


def words(page):
    return sorted((word.text, word.bbox) for word in page.words)


def boxes(page):
    return boxes_of([{"bbox": region.bbox} for region in page.regions])


@pytest.mark.parametrize("model", SEEING)
def test_the_sample_page_gets_every_kind_of_region_that_it_has(model):
    wanted, found = first_page(SAMPLE), first_page(SAMPLE, model=model)
    assert {region.label for region in found.regions} == set(Label)
    assert (ious(boxes(wanted), boxes(found)).max(1) > 0.7).mean() > 0.9


@pytest.mark.parametrize("model", SEEING)
@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_reads_as_the_upright_one(model, angle):
    content = text(72, 100, "Harvest", 15, "B") + paragraph(72, 125) + paragraph(72, 200)
    upright, turned = (first_page(one_page(content, Rotate=a), model=model).regions for a in (0, angle))
    assert [(r.label, r.text) for r in turned] == [(r.label, r.text) for r in upright]
    assert all(r.bbox.contains(w.bbox.x0 + 2, w.bbox.y0 + 2) for r in turned for w in r.words)


@pytest.mark.parametrize("model", SEEING)
def test_no_awkward_file_loses_a_word_to_another_model(model):
    for path in sorted(CASES.glob("*.pdf")):
        try:
            wanted = first_page(path, pages=[0], ocr=False)
        except edgelayout.PdfError:
            continue
        found = first_page(path, pages=[0], ocr=False, model=model)
        assert sorted("".join(w.text for w in found.words)) == sorted("".join(w.text for w in wanted.words)), path.name


@pytest.mark.parametrize("model", SEEING)
def test_a_page_with_more_regions_than_proposals_keeps_its_words(model):
    data = one_page("".join(text(20 + 58 * (n % 10), 30 + 25 * (n // 10), f"Row{n}", 7) for n in range(300)))
    assert words(first_page(data, model=model)) == words(first_page(data))


@pytest.mark.parametrize("model", NAMES)
def test_a_blank_page_has_no_regions_and_a_result_survives_storage(model):
    document = edgelayout.analyze(Maker().page("").page(paragraph(72, 100)).save(), model=model)
    assert not document.pages[0].regions and document.pages[1].regions
    assert Document.from_json(document.to_json()) == pickle.loads(pickle.dumps(document)) == document


@pytest.mark.parametrize("model", SEEING)
def test_a_folder_whose_labels_do_not_fit_is_refused(model, tmp_path):
    shutil.copytree(WEIGHTS / model, tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"labels": ["text"]}))
    with pytest.raises(ModelError, match="labels"):
        edgelayout.analyze(SAMPLE, model=tmp_path)


@pytest.mark.parametrize("fault", [{"stages": "2"}, {"stages": 0}, {"size": 640}, {"size": [640]}, {"size": [0, 0]}])
def test_a_vgt_folder_with_impossible_settings_is_refused(fault, tmp_path):
    shutil.copytree(STORED / "vgt-1", tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | fault))
    with pytest.raises(ModelError, match="describes no VGT model"):
        edgelayout.analyze(SAMPLE, model=tmp_path)


@pytest.mark.parametrize(("name", "label"), [("vgt-1", "prose"), ("ensemble-1", "text")])
def test_stored_folders_that_see_pixels_still_run(name, label):
    page = first_page(one_page(paragraph(72, 200) + image(200, 300, 420, 460)), model=STORED / name)
    assert [region.label for region in page.regions] == [label, "picture"]


def test_a_stored_vila_folder_still_gives_roles():
    content = text(72, 95, "Harvest of the Hills", 20, "B") + paragraph(72, 175)
    roles = [word.role for word in first_page(one_page(content), model=STORED / "vila-1").words]
    assert (roles[:4], roles[4]) == (["title"] * 4, "paragraph")


def test_only_vgt_imports_numba_and_without_it_the_error_names_the_extra():
    program = f"""
import sys, edgelayout
sys.modules["numba"] = None
edgelayout.analyze({str(SAMPLE)!r}, model="h-vila").to_markdown()
try:
    edgelayout.analyze({str(SAMPLE)!r}, model="vgt")
except edgelayout.MissingExtraError as error:
    print(error)
"""
    assert "edgelayout[vgt]" in subprocess.check_output([sys.executable, "-c", program], text=True)
