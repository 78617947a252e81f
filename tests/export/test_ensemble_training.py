"""Train the ensemble's scorer from stored runs, and use its folder."""

import json
from pathlib import Path

import pytest
from page_sets import write_page_set
from pdfs import first_page, image, one_page, paragraph, text

from export.models.ensemble import to_onnx, train

RUNS = Path(train.__file__).parents[1]


def content_at(top):
    regions = [
        {"label": "section-header", "bbox": [72, top - 14, 128, top + 4]},
        {"label": "text", "bbox": [72, top + 15, 500, top + 70]},
        {"label": "picture", "bbox": [150, top + 100, 450, top + 300]},
    ]
    return text(72, top, "Harvest", 15, "B") + paragraph(72, top + 25) + image(*regions[2]["bbox"]), regions


@pytest.mark.slow
def test_a_scorer_is_cross_validated_and_written_as_a_model_folder(tmp_path):
    write_page_set(tmp_path, map(content_at, range(150, 310, 40)))
    for name in "fold-1", "fold-2":
        (tmp_path / name).symlink_to(RUNS / "glam/runs/rescorer")
    runs = ["--glam", *[RUNS / "glam/runs/final"] * 2, "--vgt", *[RUNS / "vgt/runs/final"] * 2, "--rescorer", tmp_path]
    train.main([*map(str, [tmp_path, tmp_path, *runs, "--steps", 60, "--out", tmp_path / "run"])])
    assert json.loads((tmp_path / "run/figures.json").read_bytes())["ensemble"]["micro_f1"] == 100
    to_onnx.main([str(tmp_path / "run"), str(tmp_path / "model")])
    regions = first_page(one_page(content_at(200)[0]), model=tmp_path / "model").regions
    assert [region.label for region in regions] == ["section-header", "text", "picture"]
    assert min(region.score for region in regions) > 0.8
