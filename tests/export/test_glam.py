"""Train, export and run a tiny model."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from page_sets import write_page_set
from pdfs import SAMPLE, first_page, one_page, paragraph, text

from edgelayout import _core
from edgelayout.models import load_model
from edgelayout.models.glam import network_inputs
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source
from export import folds, trainer
from export.data.pageset import read_pages
from export.metrics import evaluate
from export.models.glam import label, to_onnx, train, train_rescorer
from export.models.glam.augment import augment
from export.models.glam.checkpoint import as_model, load_network
from export.models.glam.examples import read_examples
from export.models.glam.targets import make_sample

TINY = "--width 32 --hidden 32 --message 8 --layers cac --batch 4 --fp32 --rate 0.02".split()


def sections(top):
    """Two headings with a paragraph each. "prose" is no class of DocLayNet's."""
    content, regions = "", []
    for y in (top, top + 110):
        content += text(72, y, "Harvest", 15, "B") + paragraph(72, y + 25)
        regions += [
            {"label": "section-header", "bbox": [72, y - 14, 128, y + 4]},
            {"label": "prose", "bbox": [72, y + 15, 500, y + 70]},
        ]
    return content, regions


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return write_page_set(tmp_path_factory.mktemp("pages"), map(sections, range(80, 440, 60)))


@pytest.fixture(scope="module")
def trained(pages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train.main([str(pages), "--out", str(folder / "run"), "--steps", "80", *TINY])
    to_onnx.main([str(folder / "run"), str(folder / "model"), "--fp32"])
    return folder


@pytest.mark.slow
def test_an_exported_model_finds_the_classes_that_it_was_taught(trained):
    page = first_page(one_page(sections(230)[0]), model=trained / "model")
    assert [region.label for region in page.regions] == ["section-header", "prose"] * 2


@pytest.mark.parametrize(
    "data",
    [
        SAMPLE.read_bytes(),
        one_page(text(72, 100, "alone")),
        one_page("".join(text(40 + 55 * (n % 10), 40 + 12 * (n // 10), str(n), 8) for n in range(600))),
    ],
    ids=["sample", "one node", "more nodes than attention has keys"],
)
@pytest.mark.slow
def test_pytorch_and_onnx_agree(trained, data):
    inputs = _core.Layout(open_parser(read_source(data), None).read(0)).inputs()
    expected = as_model(load_network(trained / "run")).network(inputs)
    for found, wanted in zip(load_model(trained / "model").finder.network(inputs), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-4)


def test_a_region_with_alternatives_may_be_taught_as_any_of_them(tmp_path):
    content, regions = sections(80)
    regions[0]["alternatives"] = ["title", "unknown to this model"]
    example = next(read_examples(write_page_set(tmp_path, [(content, regions)])))
    allowed = make_sample(example, ["prose", "section-header", "title"])["allowed"]
    assert allowed[:2].tolist() == [[False, True, True, False], [True, False, False, False]]


@pytest.mark.slow
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(pages, tmp_path, monkeypatch):
    def command(name):
        return [str(pages), "--out", str(tmp_path / name), "--steps", "6", *TINY]

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "SECONDS_PER_SAVE", 0)
    train.main(command("whole"))
    save = trainer.save
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "save", save_and_stop)
        train.main(command("broken"))
    train.main(command("broken"))
    whole, resumed = (load_network(tmp_path / name).state_dict() for name in ("whole", "broken"))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


@pytest.mark.slow
def test_a_visual_model_trains_exports_and_agrees_with_pytorch(pages, trained, tmp_path):
    options = ["--init", str(trained / "run"), "--visual", "slim", "--steps", "5", *TINY]
    train.main([str(pages), "--out", str(tmp_path / "run"), *options])
    to_onnx.main([str(tmp_path / "run"), str(tmp_path / "model"), "--fp32"])
    example = next(read_examples(pages, visual=True))
    inputs = network_inputs(_core.Layout(example.content), example.image)
    exported = load_model(tmp_path / "model").finder.network
    np.testing.assert_allclose(
        exported(inputs)[2], as_model(load_network(tmp_path / "run")).network(inputs)[2], atol=1e-4
    )
    assert not np.allclose(exported(inputs)[2], exported(inputs | {"image": inputs["image"] * 0})[2])
    assert first_page(SAMPLE, model=tmp_path / "model").regions


@pytest.mark.slow
def test_cross_validation_feeds_the_rescorer_which_exports_with_the_model(pages, trained, tmp_path):
    folds.main([str(pages), str(tmp_path), "--folds", "2"])
    kept, held, runs = ([str(tmp_path / f"{name}-{n}") for n in (1, 2)] for name in ("kept", "held", "run"))
    for n in 0, 1:
        train.main([kept[n], "--held", held[n], "--out", runs[n], "--steps", "60", *TINY])
    train_rescorer.main([*held, "--glam", *runs, "--out", str(tmp_path), "--steps", "50"])
    for run, name in (runs[0], held[0]), (tmp_path, "glam"):
        assert json.loads(Path(run, "figures.json").read_bytes())[name]["micro_f1"] == 100
    to_onnx.main([str(trained / "run"), str(tmp_path / "model"), "--rescorer", str(tmp_path)])
    assert (
        min(region.score for region in first_page(one_page(sections(230)[0]), model=tmp_path / "model").regions) > 0.7
    )


@pytest.mark.slow
def test_an_ensemble_labels_new_pages(pages, trained, tmp_path):
    label.main([str(pages), str(tmp_path), "--teachers", *[str(trained / "run")] * 2, "--pages", "3"])
    labelled = read_pages(tmp_path)
    assert [[region["label"] for region in page["regions"]] for page in labelled] == [
        ["section-header", "prose"] * 2
    ] * 3


def test_the_shipped_model_is_the_kept_run_in_int8():
    inputs = _core.Layout(open_parser(read_source(SAMPLE), None).read(0)).inputs()
    kept = as_model(load_network(Path(train.__file__).parent / "runs" / "final"))
    for shipped, exact in zip(load_model().finder.network(inputs), kept.network(inputs), strict=True):
        assert 0 < np.abs(shipped - exact).mean() < 0.02


def test_variations_keep_every_line_in_its_region(pages):
    labels, example = ["prose", "section-header"], next(read_examples(pages))
    for seed in range(30):
        varied = augment(example, np.random.default_rng(seed))
        lines = make_sample(varied, labels)["allowed"].sum(axis=0).tolist()
        assert lines == [4 * varied.labels.count("prose"), varied.labels.count("section-header"), 0]


def test_the_scores_count_hits_misses_and_wrong_labels(pages):
    truth = read_pages(pages)
    found = [[region | {"score": 0.9} for region in page["regions"]] for page in truth]
    assert evaluate(truth, found)["map"] == 100
    for regions in found:
        regions[0]["label"] = "prose"
    figures = evaluate(truth, found)
    assert (figures["f1"], figures["micro_f1"]) == ({"prose": 80.0, "section-header": 66.7}, 75.0)
    for page in truth:
        page["regions"][0]["alternatives"] = ["prose"]
    assert evaluate(truth, found)["micro_f1"] == 100
