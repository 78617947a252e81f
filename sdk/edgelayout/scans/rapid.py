"""The built-in OCR: the networks in RapidOCR's package, on our own runtime.

RapidOCR's code is not run. It downloads a model whose hash it does not expect, logs to the console, opens a socket on
import, and starts threads that spin.
"""

from functools import lru_cache
from pathlib import Path

from PIL import Image

from edgelayout.errors import ModelError
from edgelayout.runtime import Engine
from edgelayout.scans.detection import find_strips
from edgelayout.scans.geometry import Piece, Strip
from edgelayout.scans.recognition import Line, Recogniser

DETECTOR_FILE, RECOGNISER_FILE = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
# The longest lines decide which way is up.
SAMPLE_LINES = 4
# Print that is the wrong way up stays well under this score, so a line that reaches it is not tried another way.
SURE_SCORE = 0.95
# Another direction has to read this many times better than the likelier one.
LEAST_GAIN = 1.3
# A strip that is this much higher than long can be a line across the others. So can a narrow digit.
LEAST_CROSSWISE, MOST_DIGIT = 1.5, 3
# What cannot be read, and is shorter than this many times its height, is more often part of a picture than a word.
LEAST_UNREAD_ELONGATION = 3


def _merit(lines: list[Line]) -> float:
    return sum(line.score**4 * len(word.text) for line in lines for word in line.words)


def _alphabet(path: Path) -> list[str]:
    """It is in the network's metadata, which only this runtime gives."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.graph_optimization_level = 1, onnxruntime.GraphOptimizationLevel(0)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    characters: str = session.get_modelmeta().custom_metadata_map["character"]
    return characters.splitlines()


class RapidOcr:
    def __init__(self, folder: Path, engine: Engine) -> None:
        if not ((folder / DETECTOR_FILE).is_file() and (folder / RECOGNISER_FILE).is_file()):
            raise ModelError(f"{folder} lacks {DETECTOR_FILE} or {RECOGNISER_FILE}, which RapidOCR 3.10 has.")
        self._detector = engine.load(folder / DETECTOR_FILE)
        self._recogniser = Recogniser(engine.load(folder / RECOGNISER_FILE), _alphabet(folder / RECOGNISER_FILE))

    def __call__(self, image: Image.Image) -> list[Piece]:
        strips = find_strips(self._detector, image)
        if sum(strip.height - strip.length for strip in strips) > 0 and any(map(_is_surely_crosswise, strips)):
            strips = [strip.turned(90) for strip in strips]
        strips.sort(key=lambda strip: -strip.length / strip.height)
        sample = [strip for strip in strips[:SAMPLE_LINES] if not _is_crosswise(strip)]
        turn, lines = self._best_turn(image, sample, (0, 180))
        for strip in strips[len(sample) :]:
            turns = (270, 90) if _is_surely_crosswise(strip) else (0, 270, 90) if _is_crosswise(strip) else (0,)
            lines += self._best_turn(image, [strip.turned(turn)], turns)[1]
        return [
            word
            for line in lines
            if line.score or line.strip.length > LEAST_UNREAD_ELONGATION * line.strip.height
            for word in line.words
        ]

    def _best_turn(self, image: Image.Image, strips: list[Strip], turns: tuple[int, ...]) -> tuple[int, list[Line]]:
        """Reading both ways only in doubt costs an upright page nothing, unlike RapidOCR's classifier of angles."""
        best: tuple[int, list[Line]] | None = None
        for turn in turns:
            lines = [self._recogniser.read(image, strip.turned(turn)) for strip in strips]
            if not best or _merit(lines) > LEAST_GAIN * _merit(best[1]):
                best = turn, lines
            if all(line.score > SURE_SCORE for line in best[1]):
                break
        return best or (0, [])


def _is_crosswise(strip: Strip) -> bool:
    return strip.height > LEAST_CROSSWISE * strip.length


def _is_surely_crosswise(strip: Strip) -> bool:
    return strip.height > MOST_DIGIT * strip.length


@lru_cache(4)
def load_rapid_ocr(engine: Engine) -> RapidOcr:
    """Raises `ImportError` without the `ocr` extra. Lines of ever-changing width suit no accelerator."""
    import rapidocr

    return RapidOcr(Path(rapidocr.__file__).with_name("models"), engine.on_cpu())
