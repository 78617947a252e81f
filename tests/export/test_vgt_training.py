"""Prepare pages, then pre-train, train, export and run tiny VGTs of both kinds."""

import json
import re

import numpy as np
import pytest
import torch
from page_sets import write_page_set
from pdfs import first_page, image, one_page, paragraph, text
from PIL import Image
from safetensors.torch import save_file

from edgelayout.models.vgt import kernels
from export.checkpoint import Checkpoint
from export.data.pageset import write_pages
from export.models.vgt import geometry, prepare, pretrain, to_onnx, train
from export.models.vgt.augment import augment
from export.models.vgt.checkpoint import load_network
from export.models.vgt.damage import damage
from export.models.vgt.network import CONFIGS, Config
from export.models.vgt.pretrained import start_from_vit
from export.models.vgt.store import Store
from export.models.vgt.streams import TransformerStream
from export.recipes.stand_ins import write_encoder
from export.trainer import WeightedSet

SIZE, CPU = CONFIGS["tiny"].size, torch.device("cpu")


def content_at(top):
    regions = [
        {"label": "prose", "bbox": [72, top - 10, 500, top + 45]},
        {"label": "picture", "bbox": [200, top + 100, 420, top + 260]},
    ]
    return paragraph(72, top) + image(*regions[1]["bbox"]), regions


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds `prepared` pages and a small `layoutlm`."""
    folder = write_page_set(tmp_path_factory.mktemp("vgt"), map(content_at, range(80, 500, 70)))
    prepare.main([str(folder), str(folder / "prepared"), "--config", "tiny", "--scanned", "0"])
    write_encoder(folder / "layoutlm", "layoutlm", CONFIGS["tiny"].vocabulary)
    return folder


def run(command, folder, out, *options):
    common = "--out", str(out), "--layoutlm", str(folder / "layoutlm"), *"--batch 4 --fp32 --config tiny".split()
    command.main([str(folder / "prepared"), *common, *map(str, options)])


def test_the_pooling_kernel_agrees_with_the_pooling_of_training():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(10, 8, 3)).astype(np.float32)
    xs, ys = rng.uniform(-0.2, 1.2, (2, 6, 9)).astype(np.float32)
    wanted = geometry.pool(
        torch.tensor(features).permute(2, 0, 1)[None], torch.tensor(xs)[None], torch.tensor(ys)[None]
    )
    np.testing.assert_allclose(kernels.pool(features, xs, ys).reshape(6, -1), wanted[0], atol=1e-5)


def test_varied_pages_keep_their_ink_and_their_words_inside_their_regions(folder):
    torch.manual_seed(0)
    pages = Store([WeightedSet(folder / "prepared")], CPU).draw(40)
    images, grids, truth = augment(pages, SIZE, 30_522)
    assert 4 <= sum(not grid.any() for grid in grids) <= 25
    for pixels, grid, boxes, labels in zip(images, grids, truth.boxes, truth.labels, strict=True):
        for marked in (pixels - pixels.median()).abs() > 40, grid > 0:
            points = (marked.nonzero().flip(1) + 0.5) / torch.tensor(marked.shape[::-1])
            near = boxes[labels >= 0, None] + torch.tensor([-0.03, -0.03, 0.03, 0.03])
            assert ((points >= near[..., :2]) & (points <= near[..., 2:])).all(2).any(0).all()


def test_an_image_is_prepared_with_the_words_that_its_page_set_gives(tmp_path):
    Image.new("L", (400, 500), "white").save(tmp_path / "letter.png", dpi=(144, 144))
    page = {"id": "letter", "pdf": "letter.png", "page": 0, "width": 400, "height": 500}
    labels = {"regions": [{"label": "letterdear", "bbox": [100, 250, 200, 275]}]}
    write_pages(tmp_path, [page | labels | {"words": [["Dear", 100, 250, 200, 275, None]]}])
    prepare.main([str(tmp_path), str(tmp_path / "prepared"), "--config", "tiny"])
    pages = Store([WeightedSet(tmp_path / "prepared")], CPU).draw(1)
    assert pages["boxes"][0, 0].tolist() == pages["id_boxes"][0, 0].tolist() == pytest.approx([0.25, 0.5, 0.5, 0.55])
    assert pages["ids"][0, :3].tolist() == [0, 6203, 0]


@pytest.mark.parametrize("seed", range(8))
def test_print_survives_scan_damage(seed):
    pixels = np.full((400, 300), 255, np.uint8)
    pixels[100:104, 50:250] = 0
    damaged = np.asarray(damage(Image.fromarray(pixels), np.random.default_rng(seed)))
    assert damaged[101:103, 60:240].mean() < damaged[200:300, 60:240].mean() - 80


@pytest.mark.slow
def test_pre_training_lowers_both_losses_and_starts_the_grid_stream(folder, tmp_path, capsys):
    for steps in 1, 40:
        run(pretrain, folder, tmp_path / str(steps), "--steps", steps, "--rate", 0.02)
    reports = re.findall(r"sub-words ([\d.]+), segments ([\d.]+)", capsys.readouterr().out)
    before, after = np.array(reports, float)[[0, -1]]
    assert after[0] < before[0] and after[1] < before[1]
    run(train, folder, tmp_path / "run", "--steps", 1, "--rate", 0, "--grid", tmp_path / "40")
    started = load_network(tmp_path / "run").grid.stream.position
    assert torch.equal(started.half(), Checkpoint.read(tmp_path / "40", "vgt").weights["stream.position"])


@pytest.mark.slow
def test_a_compact_model_learns_its_own_labels_and_runs_in_int8(folder, tmp_path):
    run(train, folder, tmp_path / "run", "--steps", 160, "--rate", 0.01, "--held", folder)
    assert json.loads((tmp_path / "run/figures.json").read_bytes())[str(folder)]["micro_f1"] > 70
    to_onnx.main([str(tmp_path / "run"), str(tmp_path / "model"), "--calibrate", str(folder / "prepared")])
    regions = first_page(one_page(content_at(200)[0]), model=tmp_path / "model").regions
    assert [region.label for region in regions] == ["prose", "picture"]
    assert regions[0].text.startswith("The orchard") and regions[0].text.endswith("overnight.")


@pytest.mark.slow
def test_the_papers_kind_takes_steps_exports_and_runs(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(CONFIGS, "paper", Config(SIZE, (64,), 3, (64,), 3, 16, 4, 32, 3, 16))
    run(train, folder, tmp_path / "run", "--steps", 2, "--config", "paper")
    to_onnx.main([str(tmp_path / "run"), str(tmp_path / "model"), "--fp32"])
    assert len(list((tmp_path / "model").glob("stage-*.onnx"))) == 3
    page = first_page(one_page(text(72, 100, "Every word is kept")), model=tmp_path / "model")
    assert [word.text for word in page.words] == ["Every", "word", "is", "kept"]


def test_a_vit_gives_the_image_stream_its_blocks_and_its_view_of_grey(tmp_path):
    torch.manual_seed(0)
    shapes = {"layernorm_before": (64,), "layernorm_after": (64,), "intermediate.dense": (256, 64)}
    shapes |= {"output.dense": (64, 256), "attention.output.dense": (64, 64)}
    shapes |= {f"attention.attention.{part}": (64, 64) for part in ("query", "key", "value")}
    shapes = {f"encoder.layer.{n}.{name}": shape for n in range(3) for name, shape in shapes.items()}
    shapes["embeddings.patch_embeddings.projection"] = 64, 3, 16, 16
    vit = {f"vit.{name}.weight": torch.randn(shape) for name, shape in shapes.items()}
    vit |= {f"vit.{name}.bias": torch.randn(shape[0]) for name, shape in shapes.items()}
    save_file(vit | {"vit.embeddings.position_embeddings": torch.randn(1, 17, 64)}, tmp_path / "model.safetensors")
    start_from_vit(stream := TransformerStream(1, 1, 64, 3, SIZE), str(tmp_path), is_image=True)
    assert torch.equal(stream.blocks[2].qkv.weight[64:128], vit["vit.encoder.layer.2.attention.attention.key.weight"])
    ink, patches = torch.rand(1, 1, 16, 16), "vit.embeddings.patch_embeddings.projection"
    wanted = torch.conv2d((1 - 2 * ink).expand(1, 3, 16, 16), vit[f"{patches}.weight"], vit[f"{patches}.bias"])
    torch.testing.assert_close(stream.patches(ink), wanted, atol=1e-3, rtol=1e-3)
