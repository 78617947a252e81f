"""What each model is shown, and what comes out at the end, against the files in reference/.

A failure here means that behaviour has changed. If that is meant, run `./dev test tests/test_reference.py --update` and
read the difference. A change to a model's features also breaks the model folders that users have trained.
"""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from pdfs import CASES, SAMPLE

import edgelayout
from edgelayout import _core
from edgelayout.models import load_model
from edgelayout.models.base import ParsedPage
from edgelayout.models.candidates import Nodes
from edgelayout.models.ensemble.evidence import gather_evidence
from edgelayout.models.vila.sequence import encode
from edgelayout.models.vila.words import page_words
from edgelayout.pdf import open_parser, read_content, render_page
from edgelayout.pdf.source import read_source
from edgelayout.regions.tables.sheet import PrintedTable
from edgelayout.structure.features import features_of
from edgelayout.structure.margins import find_margin_lines

REFERENCE = Path(__file__).parent / "reference"
DOCUMENTS = [SAMPLE, CASES / "heading_levels.pdf", CASES / "running_headers.pdf", CASES / "rtl_hebrew.pdf"]


@pytest.fixture
def stored(request):
    """Gives the reference's text, which `--update` first replaces."""

    def read(name, text):
        if request.config.getoption("--update"):
            (REFERENCE / name).write_text(text, encoding="utf-8")
        return (REFERENCE / name).read_text(encoding="utf-8")

    return read


def parsed(path, finder):
    parser = open_parser(read_source(path), None)
    content = read_content(parser, 0)
    image = render_page(parser, 0, content, finder.pixels) if finder.pixels else None
    return ParsedPage(0, content, _core.Layout(content), image)


def glam_features(path):
    return parsed(path, load_model("glam").finder).layout.inputs()


def vila_features(path, name):
    finder, tagger = load_model(name)
    page = parsed(path, finder)
    return encode(page_words(page, finder.find([page])[0]), tagger.lexicon, tagger.scheme).inputs


def vgt_features(path):
    finder = load_model("vgt").finder
    return finder.detector.inputs(parsed(path, finder))


def ensemble_features(path):
    finder = load_model("ensemble").finder
    page = parsed(path, finder)
    inputs = gather_evidence(finder.glam, page.layout, Nodes.of(page.layout), finder.detector([page])[0]).inputs
    return {"evidence": inputs["evidence"]}


def table_features(path):
    finder = load_model("glam").finder
    (found,) = finder.find([parsed(path, finder)])
    table = next(region for region in found.regions if region.label == "table")
    return PrintedTable.of(found, table).lattice(table.styles).inputs()


def structure_features(path):
    return features_of([page.upright() for page in edgelayout.analyze(path).pages])._asdict()


def running_features(path):
    return {"lines": find_margin_lines([page.upright() for page in edgelayout.analyze(path).pages])[1]}


def summary(values):
    """The shape, and for each column a mean in which every row has a weight of its own, so that order counts."""
    rows = np.asarray(values, float).reshape(-1, values.shape[-1] if values.ndim > 1 else 1)
    means = np.average(rows, axis=0, weights=1 + np.arange(len(rows)) % 7)
    return {"shape": list(values.shape), "means": means.round(5).tolist()}


# What depends on a network's answer differs a little between processors. The rest is exact but for rounding.
@pytest.mark.parametrize(
    ("name", "features", "tolerance"),
    [
        ("glam", lambda: glam_features(SAMPLE), 1e-4),
        ("glam-hebrew", lambda: glam_features(CASES / "rtl_hebrew.pdf"), 1e-4),
        ("tables", lambda: table_features(SAMPLE), 1e-4),
        ("structure", lambda: structure_features(CASES / "heading_levels.pdf"), 0.03),
        ("running", lambda: running_features(CASES / "running_headers.pdf"), 0.03),
        ("i-vila", lambda: vila_features(SAMPLE, "i-vila"), 0.01),
        ("h-vila", lambda: vila_features(SAMPLE, "h-vila"), 0.01),
        ("vgt", lambda: vgt_features(SAMPLE), 0.01),
        ("ensemble", lambda: ensemble_features(SAMPLE), 0.03),
    ],
)
def test_a_model_is_shown_the_features_that_it_was_trained_on(name, features, tolerance, stored):
    found = {key: summary(values) for key, values in features().items()}
    expected = json.loads(stored(f"{name}.features.json", json.dumps(found) + "\n"))
    assert {key: part["shape"] for key, part in found.items()} == {key: part["shape"] for key, part in expected.items()}
    for key, part in found.items():
        assert part["means"] == pytest.approx(expected[key]["means"], abs=tolerance, rel=tolerance / 10), key


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.stem)
def test_a_document_gives_the_same_markdown(path, stored):
    markdown = edgelayout.analyze(path).to_markdown()
    assert markdown == stored(f"{path.stem}.md", markdown)


def test_the_sample_gives_the_same_text_html_and_paper(stored):
    document = edgelayout.analyze(SAMPLE, model="h-vila")
    html = re.sub(r' data-places="[^"]*"', "", document.to_html())
    paper = json.dumps([*document.paper[:5], [section[:3] for section in document.paper.sections]], indent=1) + "\n"
    for name, text in {"sample.txt": document.to_text(), "sample.html": html, "sample.paper.json": paper}.items():
        assert text == stored(name, text)


@pytest.mark.parametrize("model", ["glam", "vgt", "ensemble"])
def test_a_model_finds_the_same_regions(model, stored):
    regions = edgelayout.analyze(SAMPLE, model=model).pages[0].regions
    lines = "".join(json.dumps([region.label, len(region.words), *region.bbox]) + "\n" for region in regions)
    expected = [json.loads(line) for line in stored(f"sample.{model}.jsonl", lines).splitlines()]
    assert [[region.label, len(region.words)] for region in regions] == [row[:2] for row in expected]
    assert np.allclose([region.bbox for region in regions], [row[2:] for row in expected], atol=2)
