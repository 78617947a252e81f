"""Runtimes, devices and threads."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper
from pdfs import CASES, SAMPLE

import edgelayout
from edgelayout import _core
from edgelayout.models import WEIGHTS, load_model
from edgelayout.runtime import LEAST_SHARED_BYTES, RUNTIMES, Engine
from edgelayout.runtime.sizes import fixed_size

pytestmark = pytest.mark.slow

WIDTH = 768
WEIGHT = np.random.default_rng(0).normal(size=(WIDTH, WIDTH)).astype(np.float32)
HAS_CUDA = "CUDAExecutionProvider" in onnxruntime.get_available_providers()
on_each_runtime = pytest.mark.parametrize("runtime", RUNTIMES)
counts_threads = pytest.mark.skipif(sys.platform != "linux" or os.cpu_count() < 2, reason="counts threads in /proc")


@pytest.fixture(scope="module")
def product(tmp_path_factory):
    """A network that is large enough to be given threads."""
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["rows", WIDTH]) for name in "xy")
    nodes = [helper.make_node("MatMul", ["x", "w"], ["y"])]
    graph = helper.make_graph(nodes, "product", [x], [y], [numpy_helper.from_array(WEIGHT, "w")])
    path = tmp_path_factory.mktemp("runtime") / "modèle.onnx"
    onnx.save(helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)]), path)
    assert path.stat().st_size > LEAST_SHARED_BYTES
    return path


def is_right(network, rows):
    """To a precision that bf16 and fp16 would miss."""
    x = np.random.default_rng(rows).normal(size=(rows, WIDTH)).astype(np.float32)
    # Not with @: a fork while another thread is in OpenBLAS can hang there.
    return np.allclose(network({"x": x})[0], np.einsum("ij,jk->ik", x, WEIGHT), atol=1e-3)


def python(program, *arguments, **options):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120, **options)


def test_the_runtimes_find_the_same_regions():
    for file in SAMPLE, CASES / "three_columns.pdf", CASES / "borderless_table.pdf":
        ours, theirs = (edgelayout.analyze(file, runtime=runtime).pages[0].regions for runtime in RUNTIMES)
        assert [(r.label, r.text) for r in ours] == [(r.label, r.text) for r in theirs]
        assert np.allclose([r.bbox for r in ours], [r.bbox for r in theirs], atol=1)


def test_fixed_sizes_are_few_and_waste_little():
    sizes = {count: fixed_size(count) for count in range(1, 2049)}
    assert len(set(sizes.values())) == 28
    assert all(count <= size < max(1.25 * count, count + 8) for count, size in sizes.items())


@pytest.mark.parametrize("count", [1, 17, 256, 257, 700])
def test_padding_does_not_change_what_glam_says(count):
    rng, path = np.random.default_rng(count), WEIGHTS / "glam" / "model.onnx"
    inputs = {
        "nodes": rng.random((count, _core.NODE_FEATURES), np.float32),
        "edges": rng.random((count, _core.SLOTS, _core.EDGE_FEATURES), np.float32),
        "neighbours": rng.integers(count, size=(count, _core.SLOTS), dtype=np.int32),
        "tokens": rng.integers(_core.VOCABULARY, size=(count, _core.TOKENS), dtype=np.int32),
    }
    engine = Engine("openvino")
    for own, exact in zip(load_model("glam", engine).finder.network(inputs), engine.load(path)(inputs), strict=True):
        assert own.shape == exact.shape and np.abs(own - exact).mean() < 2e-3


def test_the_runtimes_give_the_same_roles():
    ours, theirs = (edgelayout.analyze(SAMPLE, model="h-vila", runtime=runtime).pages[0].words for runtime in RUNTIMES)
    assert [word.role for word in ours] == [word.role for word in theirs]


@on_each_runtime
def test_threads_can_share_a_network(product, runtime):
    network = Engine(runtime, threads=2).load(product)
    assert [list(shape)[1:] for shape in network.output_shapes.values()] == [[WIDTH]]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda rows: is_right(network, rows), range(1, 40)))


@on_each_runtime
def test_an_answer_outlives_the_next_call(product, runtime):
    network = Engine(runtime).load(product)
    (first,) = network({"x": np.eye(1, WIDTH, dtype=np.float32)})
    network({"x": np.zeros((1, WIDTH), np.float32)})
    assert np.allclose(first[0], WEIGHT[0])


@counts_threads
def test_only_a_large_network_gets_threads_and_no_more_than_there_are_cores(product):
    def threads_for(path, threads):
        before = set(Path("/proc/self/task").iterdir())
        network = Engine(threads=threads).load(path)
        return 1 + len(set(Path("/proc/self/task").iterdir()) - before) if network else 0

    Engine().load(product)
    assert [threads_for(product, threads) for threads in (1, 2, 10**6)] == [1, 2, os.cpu_count()]
    assert threads_for(WEIGHTS / "glam" / "model.onnx", 2) == 1


@counts_threads
@on_each_runtime
def test_an_idle_runtime_keeps_no_thread_running(product, runtime):
    program = """if True:
        import pathlib, sys, time, numpy
        from edgelayout.runtime import Engine
        network = Engine(sys.argv[1], threads=2).load(pathlib.Path(sys.argv[2]))
        network({"x": numpy.ones((500, 768), "f")})
        time.sleep(0.3)
        for stat in pathlib.Path("/proc/self/task").glob("*/stat"):
            print(stat.read_text().rpartition(")")[2].split()[0])
    """
    states = python(program, runtime, product).stdout.split()
    assert len(states) > 1 and states.count("R") == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@on_each_runtime
def test_a_forked_child_can_use_an_inherited_network_and_exit(product, runtime):
    program = """if True:
        import os, pathlib, signal, sys, numpy
        from edgelayout.runtime import Engine
        network = Engine(sys.argv[1], threads=2).load(pathlib.Path(sys.argv[2]))
        inputs = {"x": numpy.ones((50, 768), "f")}
        (expected,) = network(inputs)
        for uses_it in True, False:
            if not os.fork():
                signal.alarm(60)
                sys.exit(uses_it and not numpy.allclose(network(inputs)[0], expected))
            assert os.wait()[1] == 0
    """
    python(program, runtime, product)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@on_each_runtime
def test_a_fork_in_the_middle_of_a_call_does_no_harm(product, runtime):
    network, stop = Engine(runtime).load(product), threading.Event()

    def work():
        while not stop.is_set():
            assert is_right(network, 64)

    with ThreadPoolExecutor(1) as pool:
        working, context = pool.submit(work), multiprocessing.get_context("fork")
        try:
            for _ in range(4):
                child = context.Process(target=lambda: sys.exit(not is_right(network, 3)), daemon=True)
                child.start()
                child.join(60)
                assert child.exitcode == 0
        finally:
            stop.set()
        working.result()


def test_openvino_is_silent_and_offline_writes_nothing_and_needs_no_onnx_runtime(tmp_path):
    program = """if True:
        import sys
        def watch(event, arguments):
            assert event not in ("socket.connect", "socket.getaddrinfo", "socket.sendto")
        sys.addaudithook(watch)
        import edgelayout
        assert edgelayout.analyze(sys.argv[1], runtime="openvino").pages[0].regions
        assert "onnxruntime" not in sys.modules
    """
    # OpenVINO's telemetry also turns itself off in CI, which would hide a fault here.
    environment = {name: value for name, value in os.environ.items() if name not in ("CI", "OPENVINO_TELEMETRY_OPTOUT")}
    done = python(program, SAMPLE, cwd=tmp_path, env=environment | {"HOME": str(tmp_path)})
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("", "", [])


def test_a_runtime_that_is_not_installed_names_its_extra(product, monkeypatch):
    monkeypatch.setitem(sys.modules, "openvino", None)
    monkeypatch.delitem(sys.modules, "edgelayout.runtime.ov", raising=False)
    monkeypatch.delattr("edgelayout.runtime.ov", raising=False)
    with pytest.raises(edgelayout.MissingExtraError, match=r"edgelayout\[openvino\]"):
        Engine("openvino").load(product)


@pytest.mark.skipif(HAS_CUDA, reason="needs the ONNX Runtime for CPUs")
@on_each_runtime
def test_an_absent_gpu_is_an_error(runtime):
    with pytest.raises(edgelayout.ModelError, match="'cuda' is not available"):
        edgelayout.analyze(SAMPLE, runtime=runtime, device="cuda")


@pytest.mark.skipif(HAS_CUDA, reason="needs the ONNX Runtime for CPUs")
def test_onnx_runtime_may_not_put_the_cpu_in_place_of_a_gpu(product, monkeypatch):
    # Like a build for GPUs whose libraries do not load, the runtime now lists the provider but starts without it.
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.warns(UserWarning, match="CUDA"), pytest.raises(edgelayout.ModelError, match="could not start"):
        Engine(device="cuda").load(product)


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", None])
def test_threads_must_be_a_positive_whole_number(threads):
    with pytest.raises(ValueError, match="threads"):
        edgelayout.analyze(SAMPLE, threads=threads)


@on_each_runtime
@pytest.mark.parametrize("kept", [0, 1000, None])
def test_a_damaged_or_missing_network_is_named(product, tmp_path, runtime, kept):
    if kept is not None:
        (tmp_path / "broken.onnx").write_bytes(product.read_bytes()[:kept])
    with pytest.raises(edgelayout.ModelError, match=r"broken\.onnx cannot be loaded"):
        Engine(runtime).load(tmp_path / "broken.onnx")


@on_each_runtime
def test_inputs_that_do_not_fit_are_an_error_and_the_network_survives(product, tmp_path, runtime):
    network = Engine(runtime).load(Path(shutil.copy(product, tmp_path / "model.onnx")))
    with pytest.raises(edgelayout.ModelError, match=r"model\.onnx failed to run"):
        network({"x": np.ones((2, 3), np.float32)})
    assert is_right(network, 2)
