"""Loading PP-OCR's networks: the detector, and the built-in recogniser or another from a folder."""

from contextlib import suppress
from pathlib import Path

from edgelayout.errors import ModelError
from edgelayout.runtime import Engine, Forward
from edgelayout.scans.detection import detector_at_fixed_sizes
from edgelayout.scans.recognition import Recogniser


def load_detector(path: Path, engine: Engine) -> Forward:
    try:
        from edgelayout.scans.tuning import quick_detector
    except ModuleNotFoundError:  # an app may leave out onnx, and then has the networks as they are
        return engine.load(path)
    detector = engine.load(path, quick_detector)
    return detector_at_fixed_sizes(detector) if engine.wants_fixed_sizes else detector


def load_built_in(path: Path, engine: Engine) -> Recogniser:
    quick = None
    with suppress(ModuleNotFoundError):
        from edgelayout.scans.tuning import quick_recogniser

        quick = engine.load(path, quick_recogniser)
    return Recogniser(engine.load(path), _own_alphabet(path), quick, fixed_sizes=engine.wants_fixed_sizes)


def load_other(folder: Path, engine: Engine) -> Recogniser:
    """It runs as it is. Its alphabet is in its metadata, or else in the folder's text file, a character to a line."""
    path, lists = next(folder.glob("*.onnx")), sorted(folder.glob("*.txt"))
    network = engine.load(path)
    alphabets = [_own_alphabet(path), *(_lines(file.read_text("utf-8-sig", "replace")) for file in lists)]
    shape = next(iter(network.output_shapes.values()))
    # The network has two more classes, for no character and for the space.
    fitting = [alphabet for alphabet in alphabets if alphabet and list(shape)[2:] == [len(alphabet) + 2]]
    if not fitting:
        raise ModelError(
            f"{path} is no PP-OCR recogniser, or its alphabet is missing. Put its dictionary beside it, as a .txt file."
        )
    return Recogniser(network, fitting[0], fixed_sizes=engine.wants_fixed_sizes)


def _lines(text: str) -> list[str]:
    """`splitlines` would also part the text at some characters of an alphabet."""
    return [line for line in text.replace("\r", "").split("\n") if line]


def _own_alphabet(path: Path) -> list[str]:
    """RapidOCR's networks have it in their metadata, which only this runtime gives."""
    import onnxruntime

    from edgelayout.runtime.ort import session_options

    options = session_options()
    options.intra_op_num_threads, options.graph_optimization_level = 1, onnxruntime.GraphOptimizationLevel(0)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return _lines(session.get_modelmeta().custom_metadata_map.get("character", ""))
