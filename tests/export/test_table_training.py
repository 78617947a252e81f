"""Train the row network, and run it in the SDK."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
import torch

from edgelayout.structure import tables
from export.checkpoint import Checkpoint
from export.models.tables import to_onnx, train
from export.models.tables.examples import read_tables
from export.models.tables.network import Network
from export.recipes.stand_ins import ROWS, write_page_set


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    write_page_set(folder := tmp_path_factory.mktemp("tables"))
    return folder


@pytest.mark.slow
def test_a_trained_network_tells_a_wrapped_cell_from_a_new_row(pages, tmp_path, monkeypatch):
    train.main([str(pages), "--out", str(tmp_path), "--held", str(pages), "--steps", "60", "--typeset", "50"])
    assert json.loads((tmp_path / "figures.json").read_bytes()) == {str(pages): {"lines": 0, "phrases": 0}}
    to_onnx.main([str(tmp_path), str(tmp_path / "model")])
    monkeypatch.setattr(tables.network, "FOLDER", tmp_path / "model")
    cells = tables.find_cells(next(read_tables(pages)).printed)
    assert [cell.text for cell in cells] == [text.replace("\n", " ") for row in ROWS for text in row]


def test_the_shipped_network_answers_each_table_as_its_run_does_in_a_batch(pages):
    _, config, weights = Checkpoint.read(Path(train.__file__).with_name("runs") / "final", "tables")
    (network := Network(**config)).load_state_dict(weights)
    samples = train.samples_of(train.typeset_tables(list(read_tables(pages)), 20, random.Random(0)))
    alone = np.concatenate([np.array(tables.network.predict(s.features)[0])[~np.isnan(s.begins)] for s in samples])
    with torch.no_grad():
        np.testing.assert_allclose(train.answer(network, samples)["lines"].odds, alone, atol=1e-4)
    assert alone.min() < 0 < alone.max()
