"""The structure network's examples, and its run beside the shipped folder."""

from pathlib import Path

import numpy as np
import torch
from pdfs import PROSE, SAMPLE
from regions import document_of, region

import edgelayout
from edgelayout import Bookmark, Label
from edgelayout.models import load_helper
from edgelayout.structure.network import FOLDER, KINDS
from export.checkpoint import Checkpoint
from export.models.row_examples import write_examples
from export.models.structure import train
from export.models.structure.examples import Analysed, make_example, read_examples
from export.models.structure.network import Network

PAGES = document_of(
    [region(Label.TEXT, "Soil", y=200, size=14), region(Label.TEXT, PROSE, lines=8)],
    [region(Label.TEXT, PROSE, lines=8), region(Label.SECTION_HEADER, "A", y=500, size=14)],
).pages


def kinds(targets):
    return [{kind for kind, is_allowed in zip(KINDS, row, strict=True) if is_allowed} for row in targets.allowed]


def test_a_page_sets_labels_and_blocks_become_targets(tmp_path):
    truth = [
        [{"label": "section-header", "alternatives": ["title"], "block": 0}, {"label": "text", "block": 1}],
        [{"label": "text", "block": 1}],
    ]
    labelled = [
        {"page": page.index, "regions": [true | {"bbox": r.bbox} for true, r in zip(own, page.regions, strict=False)]}
        for page, own in zip(PAGES, truth, strict=True)
    ]
    write_examples(tmp_path, [make_example(Analysed("", PAGES, (), labelled))] * 2)
    _, (features, targets) = read_examples(tmp_path)
    assert kinds(targets) == [{"section-header", "title"}, {"text"}, {"text"}, set(KINDS)]
    assert (features.earlier[2], targets.continues[2]) == (1, 1)


def test_bookmarks_become_targets_and_never_features():
    marked = make_example(Analysed("", PAGES, [Bookmark("Soil", 1, 0)], None))
    assert ["section-header" in allowed for allowed in kinds(marked.targets)] == [True, True, False, False]
    bare = make_example(Analysed("", PAGES, (), [{"page": index, "regions": []} for index in (0, 1)]))
    assert all(map(np.array_equal, marked.features, bare.features))


def test_the_shipped_network_answers_as_its_run_does():
    _, config, weights = Checkpoint.read(Path(train.__file__).with_name("runs") / "final", "structure")
    (network := Network(**config).eval()).load_state_dict(weights)
    pages = edgelayout.analyze(SAMPLE, pages=[0]).pages
    features, _ = make_example(Analysed("", pages, (), [{"page": 0, "regions": []}]))
    with torch.no_grad():
        answers = network(*map(torch.from_numpy, features))
    for shipped, answer in zip(load_helper(FOLDER)(features._asdict()), answers, strict=True):
        np.testing.assert_allclose(shipped, answer, atol=1e-3)
