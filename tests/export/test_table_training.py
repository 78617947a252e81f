"""Train the table network, and run it in the SDK."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
import torch

from edgelayout.models import load_helper
from edgelayout.regions.tables import find_cells, model
from export.checkpoint import Checkpoint
from export.models.tables import examples, samples, to_onnx, train, variations
from export.models.tables.batches import NEIGHBOURS, Samples
from export.models.tables.contents import Writer
from export.models.tables.measure import agreement
from export.models.tables.network import Network
from export.models.tables.targets import make_sample
from export.recipes.stand_ins import ROWS, write_page_set

TEXTS = [text.replace("\n", " ") for row in ROWS for text in row]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_page_set(pages := tmp_path_factory.mktemp("pages"))
    examples.main([str(pages), str(out := tmp_path_factory.mktemp("tables"))])
    return out / "kept"


@pytest.fixture(scope="module")
def made(folder):
    writer, rng = Writer(examples.read_tables(folder)), random.Random(0)
    return [samples.made_table(writer, rng) for _ in range(60)]


def test_words_are_matched_by_their_text_to_cells_that_have_no_boxes(folder):
    table = examples.read_tables(folder)[0]
    words = np.array(table.printed.words)
    assert [" ".join(words[table.owners == cell]) for cell in range(len(table.cells))] == TEXTS


def test_the_true_answers_give_back_the_true_cells(made):
    def score(table, sample):
        odds = [np.nan_to_num(20 * true - 10, nan=-0.01) for true in (sample.sites, sample.lines, sample.strips)]
        return agreement(table, model.find_grids(table.printed, table.styles, lambda _: odds))

    scores = [score(table, sample) for table in made if not table.parts and (sample := make_sample(table))]
    assert len(scores) > 50 and np.mean(scores) > 0.98


def test_what_follows_a_page_break_has_no_header(folder):
    table = examples.read_tables(folder)[0]._replace(header_rows=1)
    parts = [variations.cut(table, random.Random(seed)) for seed in range(100)]
    assert {("Orchard" in part.printed.words, part.header_rows) for part in parts} == {(True, 1), (False, 0)}


@pytest.mark.slow
def test_a_trained_network_tells_a_wrapped_cell_from_a_new_row(folder, tmp_path, monkeypatch):
    samples.main([str(folder), "--out", str(tmp_path / "samples")])
    train.main(
        [str(tmp_path / "samples"), "--out", str(tmp_path), "--held", str(folder), "--steps", "60", "--batch", "4"]
    )
    assert json.loads((tmp_path / "figures.json").read_bytes())[str(folder)]["exact"] == 100
    to_onnx.main([str(tmp_path), str(tmp_path / "model")])
    monkeypatch.setattr(model, "FOLDER", tmp_path / "model")
    assert [cell.text for cell in find_cells(examples.read_tables(folder)[0].printed)] == TEXTS


def test_the_shipped_network_answers_each_table_as_its_run_does_in_a_batch(made):
    _, config, weights = Checkpoint.read(Path(train.__file__).with_name("runs") / "final", "tables")
    (network := Network(**config)).load_state_dict(weights)
    own = [sample for table in made[:20] if (sample := make_sample(table))]
    arrays, _, members = train.Store(Samples.of(own), torch.device("cpu")).batch(np.arange(len(own)))
    with torch.no_grad():
        together = network(**{name: arrays[name] for name in (*train.FEATURES, *NEIGHBOURS)}, batch=members)
    alone = zip(*(load_helper(model.FOLDER)(sample.inputs) for sample in own), strict=True)
    for odds, parts in zip(together, alone, strict=True):
        np.testing.assert_allclose(odds, np.concatenate(parts), atol=0.05)  # samples are stored in fp16
        assert odds.min() < 0 < odds.max()
