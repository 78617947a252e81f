"""One network of every kind of layer, through each precision and on to each runtime and the GPU's graph."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from onnx import numpy_helper
from torch import nn

from edgelayout.runtime import RUNTIMES, Engine
from edgelayout.runtime.half import in_half_precision
from export.artifacts import Artifacts, Precision

pytestmark = pytest.mark.slow

WIDTH = 128
# More than fp16 can hold, and a coordinate that it cannot hold to a point.
MASKED, FAR = -1e9, 3000.25


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.stream = nn.Sequential(nn.Conv2d(3, 16, 3, 2), nn.ReLU(), nn.Conv2d(16, WIDTH, 3, 2), nn.ReLU6())
        self.words = nn.Embedding(500, WIDTH)
        self.query, self.value, self.gentle, self.exact = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.last = nn.Linear(WIDTH, WIDTH)

    def forward(self, image, tokens):
        x = self.words(tokens) + self.stream(image).mean((2, 3))[:, None]
        scores = self.query(x) @ x.transpose(1, 2) / WIDTH + (tokens == 0)[:, None] * MASKED
        x = self.last(self.gentle(self.exact(scores.softmax(-1) @ self.value(x))).relu())
        return x, x[..., :4] + FAR


def inputs(seed, pages=3, length=11):
    random = np.random.default_rng(seed)
    tokens = random.integers(1, 500, (pages, length))
    tokens[0, 4:] = 0
    return {"image": random.normal(size=(pages, 3, 32, 32)).astype(np.float32), "tokens": tokens}


def write(module, path, artifacts, **options):
    example = {name: torch.from_numpy(array) for name, array in inputs(0, 2, 5).items()}
    artifacts.write(module, example, ["vectors", "boxes"], path, dynamic={"image": [0], "tokens": [0, 1]}, **options)


@pytest.fixture(scope="module")
def module():
    torch.manual_seed(0)
    return Network()


@pytest.fixture(scope="module")
def files(module, tmp_path_factory):
    folder = tmp_path_factory.mktemp("artifacts")
    (folder / "fp32.xml").write_text("from an earlier export")
    for precision in Precision:
        options = {"calibration": map(inputs, range(8)), "keep_float": ["exact"], "weights_only": ["gentle"]}
        write(module, folder / f"{precision}.onnx", Artifacts(precision, precision == Precision.INT8), **options)
    return {precision: folder / f"{precision}.onnx" for precision in Precision}


def error(module, network):
    """The largest in either output, against the spread of the first."""
    given = inputs(99)
    with torch.no_grad():
        expected = module(**{name: torch.from_numpy(array) for name, array in given.items()})
    assert list(network.output_shapes) == ["vectors", "boxes"]
    return max(np.abs(a - b.numpy()).max() for a, b in zip(network(given), expected, strict=True)) / expected[0].std()


def kinds(model):
    return Counter(node.op_type for node in model.graph.node)


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.01), ("int8", 0.05), ("int8-weights", 0.05)])
def test_each_precision_answers_as_the_module_does_at_other_sizes(module, files, runtime, precision, tolerance):
    assert error(module, Engine(runtime).load(files[precision])) < tolerance


def test_int8_covers_all_but_the_layers_that_were_spared(files):
    model = onnx.load(files["int8"])
    large = [tensor for tensor in model.graph.initializer if np.prod(tensor.dims) >= WIDTH * WIDTH]
    assert Counter(tensor.data_type for tensor in large) == {onnx.TensorProto.INT8: 6, onnx.TensorProto.FLOAT: 1}
    assert kinds(model)["MatMulInteger"] == 3 and kinds(model)["QuantizeLinear"] == 3
    assert kinds(onnx.load(files["int8-weights"])).keys().isdisjoint({"MatMulInteger", "QuantizeLinear"})


def test_weights_of_int8_arithmetic_keep_to_seven_bits(files):
    graph = onnx.load(files["int8"]).graph
    used = {name for node in graph.node if node.op_type in ("MatMulInteger", "DequantizeLinear") for name in node.input}
    weights = [numpy_helper.to_array(t) for t in graph.initializer if t.name in used and len(t.dims) > 1]
    assert [np.abs(array).max() for array in weights] == [64] * 5


def test_no_file_names_the_machine_that_made_it(files):
    for file in files["fp32"].parent.iterdir():
        for folder in Path(__file__).parent, Path(torch.__file__).parent, file.parent:
            assert bytes(folder) not in file.read_bytes()


def test_openvino_takes_the_ir_and_none_is_left_from_an_earlier_export(module, files, tmp_path):
    assert not files["fp32"].with_suffix(".xml").exists()
    for suffix in ".xml", ".bin":
        shutil.copy(files["int8"].with_suffix(suffix), tmp_path)
    (tmp_path / "int8.onnx").touch()
    assert error(module, Engine("openvino").load(tmp_path / "int8.onnx")) < 0.05


@pytest.mark.parametrize("precision", ["int8", "int8-weights"])
def test_the_gpu_s_graph_has_its_int8_layers_in_fp16_but_not_masks_or_boxes(module, files, tmp_path, precision):
    model = in_half_precision(onnx.load(files[precision]))
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, tmp_path / "half.onnx")
    assert error(module, Engine().load(tmp_path / "half.onnx")) < 0.05
    assert not [kind for kind in kinds(model) if "uantize" in kind or "Integer" in kind]
    types = Counter(tensor.data_type for tensor in model.graph.initializer if np.prod(tensor.dims) >= WIDTH * WIDTH)
    assert types == {onnx.TensorProto.FLOAT16: 5, onnx.TensorProto.FLOAT: 1, onnx.TensorProto.INT8: 1}
    # The CPU computes fp16 steps in fp32, which would hide an overflow, so the graph itself is examined.
    halves = [numpy_helper.to_array(t) for t in model.graph.initializer if t.data_type == onnx.TensorProto.FLOAT16]
    assert max(np.abs(array).max() for array in halves) <= WIDTH
    assert all("fp16" not in node.output[0] for node in model.graph.node if node.op_type == "Softmax")


def test_sparing_a_submodule_that_does_not_exist_is_an_error(module, tmp_path):
    with pytest.raises(ValueError, match="no submodule 'head'"):
        write(module, tmp_path / "model.onnx", Artifacts(), keep_float=["head"])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", ("int8", False)),
        ("--fp32", ("fp32", False)),
        ("--precision int8-weights --openvino", ("int8-weights", True)),
    ],
)
def test_the_shared_options(arguments, expected):
    options = Artifacts.make_parser(None).parse_args(["run", "out", *arguments.split()])
    assert Artifacts.from_options(options) == expected
