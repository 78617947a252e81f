"""The paper network's examples, and its run beside the shipped folder."""

from pathlib import Path

import numpy as np
import torch
from test_paper import ENTRIES, SUMMARY, column, document_of, put, title

from edgelayout.models import load_helper
from edgelayout.structure.paper.network import FOLDER, PARTS
from export.checkpoint import Checkpoint
from export.models.paper import train
from export.models.paper.examples import make_example, read_examples
from export.models.paper.network import Network
from export.models.row_examples import write_examples

ITEMS = column(ENTRIES[:2], 400)
DOCUMENT = document_of(
    [
        title(),
        put("author", "Ada Sample", 160, size=12),
        put("author", "Sample A", 200, size=7),
        put("abstract", SUMMARY, 240),
        *ITEMS,
    ]
)
LABELLED = {
    "id": "a",
    "page": 0,
    "words": [(word.text, *word.bbox, word.role) for word in DOCUMENT.pages[0].words],
    "regions": [{"label": "list-item", "bbox": item.bbox, "block": n} for n, item in enumerate(ITEMS)],
}


def test_roles_and_blocks_become_targets_and_small_names_are_no_byline(tmp_path):
    write_examples(tmp_path, [make_example(DOCUMENT, [LABELLED])] * 2)
    _, (_, targets) = read_examples(tmp_path)
    parts = ["title"] * 2 + ["author", "paragraph"] + ["abstract"] * 2 + ["reference"] * 6
    assert [PARTS[part] for part in targets.part] == parts
    assert targets.begins.tolist() == [-1] * 6 + [1, 0, 0] * 2


def test_the_shipped_network_answers_as_its_run_does():
    _, config, weights = Checkpoint.read(Path(train.__file__).with_name("runs") / "final", "paper")
    (network := Network(**config).eval()).load_state_dict(weights)
    features, _ = make_example(DOCUMENT, [LABELLED])
    with torch.no_grad():
        answers = network(*map(torch.from_numpy, features))
    for shipped, answer in zip(load_helper(FOLDER)(features._asdict()), answers, strict=True):
        np.testing.assert_allclose(shipped, answer, atol=1e-3)
