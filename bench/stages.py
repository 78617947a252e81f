"""Where the default model's time goes: CPU milliseconds a page in each stage, with one page at a time."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from bench.latency import readable_files
from edgelayout import Document, Page, _core
from edgelayout.models import load_model
from edgelayout.models.glam import Glam
from edgelayout.pdf import open_parser, read_content
from edgelayout.pdf.source import read_source
from edgelayout.structure.regions import make_regions

Result = TypeVar("Result")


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
    print(f"{'stage, over pages':26}{'p50':>8}{'p95':>8}{'mean':>8}")
    for stage, values in times.items():
        print(f"{stage:26}{np.median(values):8.2f}{np.percentile(values, 95):8.2f}{np.mean(values):8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PDFs, or one PDF")
    folder = parser.parse_args().folder
    if not (pages := readable_files(folder)):
        parser.error(f"there is no readable PDF in {folder}")
    time_stages(pages)


if __name__ == "__main__":
    main()
