"""Start from each kind of encoder, and train, export and run tiny VILA models."""

from itertools import groupby

import numpy as np
import pytest
import torch
from page_sets import write_page_set
from pdfs import Maker, first_page, lines, paragraph, text

from bench.roles import measure
from edgelayout.models import load_model
from edgelayout.models.vila import stacked
from edgelayout.models.vila.lexicon import PIECES, RESERVED, UNKNOWN, Lexicon
from edgelayout.models.vila.sequence import Scheme, encode
from edgelayout.models.vila.words import BLOCK, BLOCK_FIELDS, LABELS, LINE, SPACE, PageWords
from export.data.pageset import read_pages
from export.models.vila import to_onnx, train
from export.models.vila.checkpoint import TrainedTagger
from export.models.vila.examples import Example, make_examples, read_examples, write_examples
from export.models.vila.pretrained import Encoder
from export.models.vila.roles import NO_ROLE, ROLES, confusion, group_entropies, macro_f1
from export.models.vila.shrink import shrink
from export.models.vila.targets import allowed_roles
from export.recipes.stand_ins import VOCABULARY, write_encoder

PARTS = {"title": (60, 110), "paragraph": (140, 230), "reference": (290, 360)}  # from and to, in points down the page
WORDS = Scheme("i-vila", "lines", 64, 12)


def paper(shift):
    content = text(72, 80 + shift, "Harvest of the Hills", 20, "B") + paragraph(72, 160 + shift)
    return content + "".join(lines(72, 310 + shift, [f"[{n}] A. Sample, Fields 12, 200{n}." for n in (1, 2)], 9))


@pytest.fixture(scope="module")
def word_set(tmp_path_factory):
    def words(shift):  # one entry spans many words
        return [["", 60, top + shift, 580, bottom + shift, role] for role, (top, bottom) in PARTS.items()]

    return write_page_set(tmp_path_factory.mktemp("words"), [(paper(n), words(n)) for n in (0, 30, 60)], "words")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    write_encoder(folder := tmp_path_factory.mktemp("encoder"), "bert")
    return folder


@pytest.fixture(scope="module", params=[("i-vila", "lines"), ("h-vila", "blocks")], ids="-".join)
def trained(request, word_set, encoder, tmp_path_factory):
    out, (method, groups) = tmp_path_factory.mktemp("model"), request.param
    options = f"--method {method} --groups {groups} --heads 2 --steps 40 --batch 4 --rate 3e-3 --fp32"
    train.main([str(word_set), "--encoder", str(encoder), "--out", str(out), "--held", str(word_set), *options.split()])
    to_onnx.main([str(out), str(out / "model")])
    return out / "model"


def network_inputs(checkpoint, example):
    return encode(example.words, Lexicon(checkpoint.tokenizer_json), checkpoint.network.scheme).inputs


@pytest.mark.parametrize("kind", ["bert", "layoutlm", "roberta", "distilbert"])
@pytest.mark.slow
def test_a_new_network_computes_what_its_encoder_does(kind, tmp_path):
    reference = write_encoder(tmp_path, kind)
    network = Encoder.read(str(tmp_path)).start(WORDS, ()).eval()
    ids = torch.randint(3, len(VOCABULARY), (1, 9))
    cells = torch.randint(0, 500, (1, 9, 2)).repeat(1, 1, 2) + torch.tensor([0, 0, 40, 12])
    pieces = torch.nn.functional.pad(ids[..., None] + RESERVED, (0, PIECES - 1))
    with torch.no_grad():
        network.boxes.waves.weight.zero_(), network.boxes.waves.bias.zero_()
        ours = network.encode(network.embed(pieces) + network.boxes(cells / 1000), ids > 0)
        theirs = reference(input_ids=ids, **({"bbox": cells} if kind == "layoutlm" else {})).last_hidden_state
    assert torch.allclose(ours, theirs, atol=1e-4)


def test_an_encoder_of_another_kind_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ValueError, match="gpt2"):
        Encoder.read(str(tmp_path))


def test_a_shrunk_encoder_keeps_the_words_of_the_data_with_their_embeddings(encoder, word_set):
    whole = Encoder.read(str(encoder))
    small = shrink(whole, [read_examples(word_set)], layers=1, inner=32, vocabulary=len(VOCABULARY) - 1)
    assert (small.shape.layers, small.shape.inner) == (1, 32)
    rows = [Lexicon(e.tokenizer_json).look_up(["Harvest", "zebra"])[0] for e in (whole, small)]
    tables = [e.start(WORDS, ()).pieces.weight for e in (whole, small)]
    assert torch.equal(tables[0][rows[0][0, 0]], tables[1][rows[1][0, 0]])
    assert rows[1][1].all()
    assert UNKNOWN not in rows[1][1]


@pytest.mark.slow
def test_a_trained_model_gives_the_roles_that_it_was_taught(trained):
    words = first_page(Maker().page(paper(15)).save(), model=trained).words
    assert [role for role, _ in groupby(word.role for word in words)] == list(PARTS)


@pytest.mark.slow
def test_the_benchmark_scores_a_tagger_above_regions_alone(trained, word_set):
    tagger, regions = (measure(word_set, read_pages(word_set), model=model) for model in (trained, "glam"))
    assert tagger["macro_f1"] == 100 > regions["macro_f1"]
    assert regions["inconsistency"] == 0


@pytest.mark.slow
def test_padding_in_a_batch_does_not_change_the_exported_answers(trained, word_set, tmp_path):
    checkpoint = TrainedTagger.read(trained.parent)
    to_onnx.main([str(trained.parent), str(tmp_path), "--fp32"])
    whole = network_inputs(checkpoint, read_examples(word_set)[0])
    short = {name: rows[:2] for name, rows in whole.items()}
    batched = load_model(tmp_path).tagger.network(stacked([short, whole]))[0]
    for row, part in zip(batched, (short, whole), strict=True):
        [[alone]] = checkpoint.as_model().network(stacked([part]))
        assert np.allclose(row[: len(alone)], alone, atol=1e-4)


@pytest.mark.slow
def test_a_model_folder_without_its_checkpoint_still_gives_its_weights(trained):
    exact, recovered = (TrainedTagger.read(folder).network.state_dict() for folder in (trained.parent, trained))
    for name, values in exact.items():
        assert (recovered[name] - values).abs().max() <= values.abs().max() / 60, name


def test_examples_survive_their_file(word_set, tmp_path):
    examples = read_examples(word_set)
    write_examples(tmp_path / "examples.xz", examples)
    for before, after in zip(examples, read_examples(tmp_path / "examples.xz"), strict=True):
        assert after.words.texts == before.words.texts
        assert np.allclose(after.words.boxes, before.words.boxes, atol=0.07)
        for part in ("styles", "breaks", "blocks"):
            assert (getattr(after.words, part) == getattr(before.words, part)).all()
        assert (after.roles == before.roles).all()


def test_a_page_without_a_pdf_brings_its_own_words_and_groups(tmp_path):
    words = [[f"w{n}", 10 * n, 5, 10 * n + 8, 15, role] for n, role in enumerate(["title", "title", None, "date"])]
    page = {"id": "p", "page": 0, "width": 99, "height": 99, "document": "d", "words": words}
    [example] = make_examples(tmp_path, [page | {"lines": [4, 4, 2, 3], "blocks": [1, 1, 1, 0]}])
    assert example.words.breaks.tolist() == [BLOCK, SPACE, LINE, BLOCK]
    assert example.roles.tolist() == [0, 0, NO_ROLE, ROLES.index("date")]


def test_a_page_with_neither_pdf_nor_groups_is_cut_at_its_white(tmp_path):
    words = [["w", x, y, x + 8, y + 10, "paragraph"] for x, y in [(0, 0), (10, 0), (0, 12), (0, 40)]]
    page = {"id": "p", "page": 0, "width": 99, "height": 99, "document": "d", "words": words}
    [example] = make_examples(tmp_path, [page])
    assert example.words.breaks.tolist() == [BLOCK, SPACE, LINE, BLOCK]


def allowed_in(*blocks, is_first=True):
    """Each block is GLAM's label, DocBank's role and the text. The answer is the roles that its last word may have."""
    texts = [string.split() for _, _, string in blocks]
    breaks = np.array([BLOCK * (n == 0) for words in texts for n in range(len(words))], np.uint8)
    records = np.zeros(len(blocks), BLOCK_FIELDS)
    records["label"] = [LABELS.index(label) for label, _, _ in blocks]
    counts = list(map(len, texts))
    page = PageWords([word for words in texts for word in words], None, None, breaks, records, 612, 792, is_first)
    roles = np.repeat([ROLES.index(role) for _, role, _ in blocks], counts)
    allowed = allowed_roles(Example(page, roles, "paper", coarse=True))[np.cumsum(counts) - 1]
    return [{role for n, role in enumerate(ROLES) if bits >> n & 1} for bits in allowed]


def test_a_title_or_byline_that_docbank_missed_is_not_taught_as_a_paragraph():
    title, byline, address, _, body = allowed_in(
        ("title", "paragraph", "On Hills"),
        ("text", "paragraph", "A. Sample"),
        ("text", "paragraph", "University of Nowhere"),
        ("text", "abstract", "We study hills."),
        ("text", "paragraph", "Hills are high."),
    )
    assert (title, body) == ({"title"}, {"paragraph"})
    assert "author" in byline
    assert "affiliation" in address
    assert "paragraph" not in address


def test_dated_list_items_that_docbank_missed_are_references():
    items = [("list-item", "paragraph", f"A. Sample, Fields (200{n})") for n in range(3)]
    assert allowed_in(*items, is_first=False) == [{"reference"}] * 3


def test_coarse_scoring_forgives_what_docbank_cannot_tell_apart():
    true, found = (
        np.array([ROLES.index(role) for role in roles.split()])
        for roles in ("author paragraph title", "affiliation header title")
    )
    assert macro_f1(confusion(true, found, coarse=True)) == 100
    assert macro_f1(confusion(true, found, coarse=False)) == pytest.approx(100 / 3)


def test_group_inconsistency_is_the_entropy_of_the_roles_in_a_group():
    assert group_entropies(np.array([1, 1, 1, 2]), np.array([0, 0, 2, 2])) == pytest.approx([0, np.log(2)])
