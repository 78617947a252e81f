"""Word roles from the VILA models."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import CASES, PROSE, SAMPLE, Maker, first_page, lines, one_page, paragraph, text, width_of

import edgelayout
from edgelayout import _core
from edgelayout.models import WEIGHTS, load_model
from edgelayout.models.base import ParsedPage
from edgelayout.models.vila import Vila
from edgelayout.models.vila.hints import HINTS
from edgelayout.models.vila.lexicon import BOUNDARY, PADDING, UNKNOWN
from edgelayout.models.vila.sequence import Scheme, encode, windows
from edgelayout.models.vila.words import BLOCK, LINE, page_words
from edgelayout.pdf import open_parser, read_content
from edgelayout.pdf.source import read_source

ABSTRACT = (
    "We study how the depth of a seed bed affects the yield of barley on upland farms. Forty plots were sown over "
    "three seasons, and their harvests were weighed. We find that shallow beds yield a tenth more, and we propose a "
    "simple model that explains this result."
)


def centred(y, string, size, font="R"):
    return text(306 - width_of(string, size, font) / 2, y, string, size, font)


def opening_page():
    content = centred(110, "Seed Depth and the Yield of Upland Barley", 18, "B")
    content += centred(145, "Maria Sample and Peter Example", 12)
    content += centred(163, "Department of Agriculture, University of Nowhere, Norway", 10)
    content += centred(205, "Abstract", 10, "B") + paragraph(115, 222, ABSTRACT, 92, size=9)
    content += text(72, 300, "1 Introduction", 14, "B")
    return content + "".join(paragraph(72, y) for y in range(325, 680, 70))


def words_on(source):
    content = read_content(open_parser(read_source(source), None), 0)
    page, finder = ParsedPage(0, content, _core.Layout(content)), load_model("glam").finder
    return page_words(page, finder.find([page])[0])


@pytest.fixture(params=["h-vila", "i-vila"])
def model(request):
    return request.param


@pytest.fixture
def lexicon():
    return load_model("h-vila").tagger.lexicon


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(WEIGHTS / "h-vila", tmp_path / "model")


@pytest.mark.parametrize("runtime", ["onnxruntime", "openvino"])
def test_the_parts_of_a_first_page_get_their_roles(model, runtime):
    roles = {word.text: word.role for word in first_page(one_page(opening_page()), model=model, runtime=runtime).words}
    expected = {
        "Upland": "title",
        "Maria": "author",
        "University": "affiliation",
        "Forty": "abstract",
        "Introduction": "section",
        PROSE.split()[-1]: "paragraph",
    }
    assert {word: roles[word] for word in expected} == expected


def test_a_bibliography_is_not_a_list(model):
    items = [
        f"[{n}] A. Sample and B. Example. Barley on hills. J. Field Res., {n}(2):10-19, 199{n}." for n in range(1, 9)
    ]
    page = Maker().page(paragraph(72, 90))
    page.page(paragraph(72, 90) + text(72, 190, "References", 14, "B") + "".join(lines(72, 215, items, 10)))
    words = edgelayout.analyze(page.save(), model=model).pages[1].words
    assert {word.role for word in words if word.bbox.y0 > 200} == {"reference"}


def test_roles_change_neither_regions_nor_words(model):
    plain, tagged = (first_page(SAMPLE, model=name) for name in ("glam", model))
    assert [(r.label, r.bbox, r.text) for r in tagged.regions] == [(r.label, r.bbox, r.text) for r in plain.regions]
    assert [(word.text, word.bbox) for word in tagged.words] == [(word.text, word.bbox) for word in plain.words]


@pytest.mark.parametrize(
    "case", ["astral_characters", "blank_and_scanned_pages", "cjk_vertical", "rtl_hebrew", "sideways_table"]
)
@pytest.mark.slow
def test_every_word_has_a_role_in_any_script_and_direction(model, case):
    words = [word for page in edgelayout.analyze(CASES / f"{case}.pdf", model=model).pages for word in page.words]
    assert words
    assert {word.role for word in words} <= set(load_model(model).tagger.labels)


def test_a_page_of_several_windows_has_a_role_for_every_word(model):
    page = first_page(one_page("".join(lines(40, 20, [PROSE[:70]] * 150, size=4))), model=model)
    assert len(page.words) == 150 * len(PROSE[:70].split())
    assert all(word.role for word in page.words)


@given(st.integers(1, 3000), st.integers(1, 600))
def test_windows_answer_for_each_position_once(length, most):
    spans = [(range(length)[window], kept) for window, kept in windows(length, most)]
    assert [position for window, kept in spans for position in window[kept]] == list(range(length))
    assert max(len(window) for window, _ in spans) <= most


def test_a_turned_page_is_read_as_the_upright_one():
    upright, turned = (words_on(one_page(opening_page(), Rotate=angle)) for angle in (0, 90))
    assert (turned.texts, turned.width) == (upright.texts, upright.width)
    assert np.allclose(turned.boxes, upright.boxes, atol=0.05)
    assert not turned.blocks["sideways"].any()


@pytest.mark.parametrize(("groups", "level"), [("lines", LINE), ("blocks", BLOCK)])
def test_i_vila_puts_a_boundary_with_the_box_of_each_group_before_it(lexicon, groups, level):
    page = words_on(one_page(opening_page()))
    inputs, positions = encode(page, lexicon, Scheme("i-vila", groups, 512, 12))
    boundaries = np.flatnonzero(inputs["pieces"][:, 0] == BOUNDARY)
    assert (boundaries + 1).tolist() == positions[page.starts(level)].tolist()
    title = inputs["boxes"][1 : boundaries[1]]
    assert inputs["boxes"][0].tolist() == [*title[:, :2].min(axis=0), *title[:, 2:].max(axis=0)]
    assert inputs["hints"].shape == (len(page.texts) + len(boundaries), HINTS)


def test_h_vila_reads_both_ends_of_a_long_group(lexicon):
    page = words_on(one_page(text(72, 100, "a b c d e f g") + text(72, 400, "h")))
    inputs, positions = encode(page, lexicon, Scheme("h-vila", "lines", 128, 4))
    assert inputs["pieces"][0].tolist() == lexicon.look_up(["a", "b", "c", "g"])[0].tolist()
    assert (inputs["pieces"][1, 1:] == PADDING).all()
    assert positions.tolist() == [0] * 7 + [1]


def test_a_word_that_the_tokenizer_cannot_spell_still_takes_a_position(lexicon):
    pieces, _ = lexicon.look_up(["\ufffd", "\U0001f600", "\u4e2d" * 100_000, "\ud800", ""])
    assert pieces[:3, 0].tolist() == [UNKNOWN] * 3
    assert pieces[:, 0].all()


def test_pages_in_a_batch_get_the_roles_that_they_get_alone(model):
    alone = load_model(model).tagger
    batched = Vila(alone.labels, alone.scheme, alone.lexicon, alone.network, batch=4)
    pages = [words_on(source) for source in (one_page(opening_page()), one_page(""), SAMPLE)]
    # The range of int8 is measured over the batch, so a close call may turn.
    assert np.mean(np.concatenate(batched.predict(pages)) == np.concatenate(alone.predict(pages))) > 0.97


@pytest.mark.parametrize("change", [{"method": "x-vila"}, {"groups": ["lines"]}, {"window": 0}, {"labels": ["title"]}])
def test_a_manifest_that_does_not_fit_is_a_model_error(folder, change):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(edgelayout.ModelError, match="manifest"):
        edgelayout.analyze(SAMPLE, model=folder)


def test_a_damaged_tokenizer_is_a_model_error(folder):
    (folder / "tokenizer.json").write_text("{}")
    with pytest.raises(edgelayout.ModelError, match=r"tokenizer\.json"):
        edgelayout.analyze(SAMPLE, model=folder)


def test_without_tokenizers_the_error_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(edgelayout.MissingExtraError, match=r"edgelayout\[vila\]"):
        edgelayout.analyze(SAMPLE, model=folder)


def test_running_imports_nothing_of_the_training_stack():
    script = (
        "import sys, edgelayout; edgelayout.analyze(sys.argv[1], model='h-vila');"
        "sys.exit(' '.join({'torch', 'transformers', 'huggingface_hub'} & sys.modules.keys()) or 0)"
    )
    subprocess.run([sys.executable, "-c", script, SAMPLE], check=True)


def test_a_shipped_model_is_under_16_megabytes(model):
    assert sum(file.stat().st_size for file in (WEIGHTS / model).iterdir()) < 16e6
