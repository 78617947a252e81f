"""What every network's training shares."""

import numpy as np
import pytest
import torch
from torch import nn

from edgelayout.models import load_model
from edgelayout.runtime import Engine
from export import average, folds, trainer
from export.checkpoint import Checkpoint
from export.data.pageset import read_pages, write_pages
from export.pages import measure
from export.trainer import WeightedSet


def fit(out, *arguments, stop_after=None, poisoned=None):
    """Draws with both generators, and has buffers."""
    parser = trainer.make_parser(None, "unused", steps=40, rate=0.1, fp32=True)
    options = trainer.start(parser, ["unused", "--out", str(out), *arguments])
    module, calls = nn.Sequential(nn.BatchNorm1d(2), nn.Dropout(0.01), nn.Linear(2, 1)), []

    def losses(rng):
        if len(calls) == stop_after:
            raise KeyboardInterrupt
        calls.append(points := torch.from_numpy(rng.standard_normal((64, 2), np.float32)))
        error = (module(points)[:, 0] - points.sum(1)).square().mean()
        return {"error": error * (np.nan if len(calls) == poisoned else 1)}

    return trainer.train(module, losses, options).state_dict(), len(calls)


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "SECONDS_PER_SAVE", 0)
    whole, _ = fit(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "broken", stop_after=33)
    for steps_left in 7, 0:
        resumed, steps = fit(tmp_path / "broken")
        assert steps == steps_left and all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_run_is_not_resumed_with_other_settings(tmp_path):
    fit(tmp_path)
    with pytest.raises(SystemExit, match="another 'rate'"):
        fit(tmp_path, "--rate", "0.2")


def test_a_step_whose_gradient_overflows_is_left_out(tmp_path):
    weights, _ = fit(tmp_path, poisoned=5)
    assert (weights["0.weight"] * weights["2.weight"][0]).tolist() == pytest.approx([1, 1], abs=0.1)


def test_a_set_is_drawn_by_its_weight_whatever_its_size():
    sets = [WeightedSet.parse("small=3"), WeightedSet.parse("large")]
    assert trainer.chances(sets, ["a", "bcd"], odds=[1, 2, 1, 1]).tolist() == [0.75, 0.125, 0.0625, 0.0625]
    with pytest.raises(SystemExit, match="large has nothing"):
        trainer.chances(sets, ["a", ""])


def test_runs_are_averaged_and_read_only_as_what_they_are(tmp_path):
    for value in 1.0, 2.0:
        Checkpoint("glam", {}, {"bias": torch.tensor([value])}).write(tmp_path / str(value))
    average.main(["glam", str(tmp_path / "1.0"), str(tmp_path / "2.0"), "--out", str(tmp_path)])
    assert Checkpoint.read(tmp_path, "glam").weights["bias"] == 1.5
    with pytest.raises(SystemExit, match="a run of 'glam'"):
        Checkpoint.read(tmp_path, "vgt")


def test_no_document_is_both_kept_and_held(tmp_path):
    write_pages(tmp_path, [{"pdf": "all.pdf", "document": name} for name in "aabbc"])
    folds.main([str(tmp_path), str(tmp_path), "--folds", "2"])
    names = "kept-0", "held-1", "kept-1", "held-2", "kept-2"
    documents = ["".join(page["document"] for page in read_pages(tmp_path / name)) for name in names]
    assert documents == ["aacbb", "aac", "bb", "bb", "aac"]


def test_an_empty_held_set_is_reported_and_does_not_fail_the_run(tmp_path, caplog):
    write_pages(tmp_path, [])
    assert measure([load_model("glam", Engine()).finder], [tmp_path]) == {}
    assert "no held-out page" in caplog.text
