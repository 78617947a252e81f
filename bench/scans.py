"""A page set as bare images: region F1, the share of the PDF's own words that OCR finds, and time."""

import argparse
import io
import time
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import edgelayout
from bench.record import changed, record, run_name
from edgelayout.geometry import Motion, Strip
from export.data.pageset import LabelledPage, read_pages
from export.metrics import ScoredRegion, evaluate, found_on

# An angle that is found within this many degrees is right.
ANGLE_TOLERANCE = 0.5
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")


class Trial(NamedTuple):
    truth: LabelledPage  # turned as the image is
    found: list[ScoredRegion]
    words: int
    words_read: int
    angle_error: float
    is_doubtful: bool
    seconds: float


def word_counts(page: edgelayout.Page) -> Counter[str]:
    """Those with a letter or a digit, compared with case and punctuation."""
    texts = (unicodedata.normalize("NFKC", word.text).translate(_PLAIN_PUNCTUATION) for word in page.words)
    return Counter(text for text in texts if any(map(str.isalnum, text)))


def turned_truth(truth: LabelledPage, angle: float, width: float, height: float) -> LabelledPage:
    motion = Motion.between(complex(truth["width"], truth["height"]) / 2, complex(width, height) / 2, 1, angle)
    return truth | {
        "regions": [region | {"bbox": [*motion(Strip.within(region["bbox"])).bbox]} for region in truth["regions"]]
    }


def try_page(folder: Path, truth: LabelledPage, dpi: int, angle: float, options: dict[str, Any]) -> Trial:
    with edgelayout.open(folder / truth["pdf"], ocr=False) as pdf:
        original, image = pdf[truth["page"]], Image.fromarray(pdf.render(truth["page"], dpi))
    image = image.rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    image.save(file := io.BytesIO(), "PNG", dpi=(dpi, dpi), compress_level=1)
    start = time.process_time()
    page = edgelayout.analyze(file, **options).pages[0]
    seconds = time.process_time() - start
    words = Counter[str]() if original.needs_ocr else word_counts(original)
    return Trial(
        turned_truth(truth, angle, page.width, page.height),
        found_on(page),
        words.total(),
        (words & word_counts(page)).total(),
        abs((page.angle - angle + 180) % 360 - 180),
        page.notice is not None,
        seconds,
    )


def summary(trials: list[Trial]) -> dict[str, Any]:
    figures = evaluate([trial.truth for trial in trials], [trial.found for trial in trials])
    recalls = [trial.words_read / trial.words for trial in trials if trial.words]
    return {name: figures[name] for name in ("micro_f1", "macro_f1", "map", "f1")} | {
        "pages": len(trials),
        "word_recall": round(100 * sum(t.words_read for t in trials) / max(sum(t.words for t in trials), 1), 1),
        "median_word_recall": round(100 * float(np.median(recalls or [0])), 1),
        "pages_at_the_right_angle": sum(trial.angle_error <= ANGLE_TOLERANCE for trial in trials),
        "pages_with_a_notice": sum(trial.is_doubtful for trial in trials),
        "median_cpu_seconds": round(float(np.median([trial.seconds for trial in trials])), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set, as docs/training/own-pages.md describes it")
    parser.add_argument("--every", type=int, default=1, help="take every nth page")
    parser.add_argument("--dpi", type=int, default=150)
    parser.add_argument("--angles", type=float, nargs="+", default=[0], help="degrees clockwise, taken in rotation")
    parser.add_argument("--model", default="glam")
    parser.add_argument("--runtime", default="onnxruntime")
    arguments = parser.parse_args()
    options, angles = {"model": arguments.model, "runtime": arguments.runtime}, arguments.angles
    trials = [
        try_page(arguments.folder, truth, arguments.dpi, angles[number % len(angles)], options)
        for number, truth in enumerate(read_pages(arguments.folder)[:: arguments.every])
    ]
    unusual = changed(parser, arguments, "every", "angles", "dpi", "runtime")
    record("scans", run_name(arguments.folder, arguments.model, changed=unusual), summary(trials))


if __name__ == "__main__":
    main()
