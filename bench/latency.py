"""Time, memory and cold start on a folder of PDFs, beside PDFium's floor and the peers that are installed."""

import argparse
import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import edgelayout
from bench import contestants
from edgelayout import Document, Page, _core
from edgelayout.models import load_model
from edgelayout.models.glam import Glam
from edgelayout.pdf import open_parser, read_content
from edgelayout.pdf.source import read_source
from edgelayout.structure.regions import make_regions

COLD_STARTS = 7
COLD_START_FILE = Path(__file__).parents[1] / "docs" / "sample.pdf"
BASELINE = "import-numpy-onnxruntime"
DEFAULT = ("floor", "edgelayout", "edgelayout-markdown", "edgelayout-json", "liteparse", "pymupdf4llm")

Result = TypeVar("Result")


def run_apart(name: str, files: list[Path]) -> dict[str, Any]:
    """In a new process, so that each contestant's memory is its own."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, contestants.__file__, name],
        input=json.dumps([str(file) for file in files]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return {"wall": time.perf_counter() - start, **json.loads(done.stdout.splitlines()[-1])}


def cold_start(name: str) -> str:
    runs = [run_apart(name, [COLD_START_FILE]) for _ in range(COLD_STARTS)]
    return f"{1e3 * np.median([run['wall'] for run in runs]):10.0f}{runs[0]['megabytes'] or np.nan:9.0f}"


def compare(pages: dict[Path, int], names: list[str]) -> None:
    files, counts = list(pages), np.array(list(pages.values()))
    print(f"{len(files)} files, {counts.sum()} pages. CPU ms a page over files, all threads counted.")
    print(f"{'':26}{'p50':>8}{'p95':>8}{'mean':>8}{'/ floor':>9}{'peak MB':>9}{'cold ms':>10}{'cold MB':>9}")
    base = np.nan
    for name in names:
        try:
            run = run_apart(name, [COLD_START_FILE, *files])
        except subprocess.CalledProcessError:
            print(f"{name:26}failed")
            continue
        times = 1e3 * np.array(run["seconds"][1:])
        p50, p95 = np.percentile(times / counts, [50, 95])
        base = p50 if name == "floor" else base
        figures = f"{p50:8.2f}{p95:8.2f}{times.sum() / counts.sum():8.2f}{p50 / base:9.1f}"
        print(f"{name:26}{figures}{run['megabytes'] or np.nan:9.0f}{cold_start(name)}", flush=True)
    print(f"{BASELINE:68}{cold_start(BASELINE)}")


def time_stages(pages: dict[Path, int]) -> None:
    times: defaultdict[str, list[float]] = defaultdict(list)

    def timed(stage: str, work: Callable[..., Result], *arguments: Any) -> Result:
        start = time.process_time()
        result = work(*arguments)
        times[stage].append(1e3 * (time.process_time() - start))
        return result

    model = load_model().finder
    assert isinstance(model, Glam)
    for file, count in pages.items():
        parser = timed("open (a file)", lambda path: open_parser(read_source(path), None), file)
        for index in range(count):
            content = timed("parse", read_content, parser, index)
            layout = timed("segments and graph", _core.Layout, content)
            inputs = timed("features", layout.inputs)
            outputs = timed("network", model.predict, inputs)
            draft = timed("decoding", model.decode, layout, outputs)
            found = timed("order and words", timed("rescoring", model.rescore, draft).finish)
            regions = timed("results", make_regions, found, model.label, content.links)
            timed("Markdown", Document((Page(index, content.width, content.height, regions),)).to_markdown)
        timed("close (a file)", parser.close)
    print(f"\n{'stage, over pages':26}{'p50':>8}{'p95':>8}{'mean':>8}")
    for stage, values in times.items():
        print(f"{stage:26}{np.median(values):8.2f}{np.percentile(values, 95):8.2f}{np.mean(values):8.2f}")


def readable_files(place: Path) -> dict[Path, int]:
    """With their numbers of pages."""
    pages = {}
    for file in sorted(place.glob("*.pdf")) if place.is_dir() else [place]:
        try:
            document = edgelayout.analyze(file)
        except edgelayout.PdfError as error:
            print(f"Left out: {error}", file=sys.stderr)
        else:
            if not any(page.error for page in document.pages):
                pages[file] = len(document.pages)
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PDFs, or one PDF")
    parser.add_argument("--only", nargs="+", choices=contestants.CONTESTANTS, default=DEFAULT, help="the contestants")
    options = parser.parse_args()
    if not (pages := readable_files(options.folder)):
        parser.error(f"there is no readable PDF in {options.folder}")
    compare(pages, [name for name in options.only if find_spec(contestants.CONTESTANTS[name][0])])
    time_stages(pages)


if __name__ == "__main__":
    main()
