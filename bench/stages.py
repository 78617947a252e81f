"""Where the default model's time goes: CPU milliseconds a page in each stage, with one page at a time."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from bench.latency import readable_files
from bench.record import record, run_name
from edgelayout import Document, Page, _core
from edgelayout.models import load_model
from edgelayout.models.glam import Glam
from edgelayout.pdf import open_parser, read_content
from edgelayout.pdf.source import read_source
from edgelayout.regions import make_regions

Result = TypeVar("Result")


def time_stages(pages: dict[Path, int]) -> dict[str, list[float]]:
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
            found = timed("order and words", model.finish, timed("rescoring", model.rescore, draft))
            regions = timed("results", make_regions, index, found, content.links)
            timed("Markdown", Document((Page(index, content.width, content.height, regions),)).to_markdown)
        timed("close (a file)", parser.close)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PDFs, or one PDF")
    folder = parser.parse_args().folder
    if not (pages := readable_files(folder)):
        parser.error(f"there is no readable PDF in {folder}")
    times = time_stages(pages)
    figures = {f"p{n}": {stage: round(float(np.percentile(ms, n)), 2) for stage, ms in times.items()} for n in (50, 95)}
    record("stages", run_name(folder), figures)


if __name__ == "__main__":
    main()
