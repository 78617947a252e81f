"""Write sheets for the pages on which GLAM and VGT disagree most, a few from each of many files."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from edgelayout.models import load_model
from edgelayout.models.base import Finder, ParsedPage
from edgelayout.results import Artifact
from export.data.collect import pdfs_in
from export.data.pageset import LabelledPage
from export.labelling.sheet import Sheet, draw_overlay
from export.metrics import found_regions, matches
from export.pages import parse_pages, sample_pages

CANDIDATES_PER_SHEET = 2.5
# A page with more regions is mostly a map or a table that fell apart, and its overlay cannot be read.
MAX_REGIONS = 60


def draft_sheet(page: LabelledPage, parsed: ParsedPage, finder: Finder) -> Sheet:
    content = parsed.content
    page = page | {"width": content.width, "height": content.height}
    page["regions"] = [
        {"label": str(region.label), "bbox": list(region.box)}
        for region in finder.find([parsed])[0].regions
        if not region.artifact or region.artifact is Artifact.TAGGED
    ]
    return Sheet(page, parsed.layout.words()[1].tolist(), [list(box) for box in content.shapes["box"].tolist()])


def disagreements(pages: Sequence[LabelledPage]) -> Iterator[tuple[float, LabelledPage]]:
    """Regions that only one model finds, over the root of their number, so that full pages do not always win."""
    glam, vgt = (load_model(name).finder for name in ("glam", "vgt"))
    for page, parsed in parse_pages(Path(), pages, vgt.pixels):
        first, second = (found_regions(finder.find([parsed])[0]) for finder in (glam, vgt))
        total = len(first) + len(second)
        if not parsed.layout.needs_ocr and 0 < len(first) <= MAX_REGIONS:
            yield (total - 2 * len(matches(first, second))) / total**0.5, page


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("sources", type=Path, help="folder with a folder for each source, as export.data.collect writes it")
    add("out", type=Path, help="folder of sheets; the new ones are numbered after those that it has")
    add("folders", nargs="+", help="within the sources")
    add("--pages", type=int, default=100, help="sheets to write")
    add("--per-file", type=int, default=3, help="at most")
    options = parser.parse_args(arguments)
    options.out.mkdir(parents=True, exist_ok=True)
    done = {Sheet.read(path).page["id"] for path in options.out.glob("*.json")}

    files = [pdf for folder in options.folders for pdf in pdfs_in(options.sources / folder)]
    random.Random(0).shuffle(files)
    candidates: list[LabelledPage] = []
    while files and len(candidates) < CANDIDATES_PER_SHEET * options.pages:
        sampled = sample_pages(options.sources, files.pop(), 2 * options.per_file)
        candidates += [page for page in sampled if page["id"] not in done]
    chosen, taken = list[LabelledPage](), Counter[str]()
    for _, page in sorted(disagreements(candidates), key=lambda pair: -pair[0]):
        if len(chosen) < options.pages and taken[page["document"]] < options.per_file:
            taken[page["document"]] += 1
            chosen.append(page)

    ensemble = load_model("ensemble").finder
    for number, (page, parsed) in enumerate(parse_pages(Path(), chosen, ensemble.pixels), len(done) + 1):
        sheet = draft_sheet(page, parsed, ensemble)
        draw_overlay(sheet.page, options.out / f"{number}.png")
        sheet.write(options.out / f"{number}.json")
    print(f"Sheets {len(done) + 1} to {len(done) + len(chosen)}, from {len(taken)} files")


if __name__ == "__main__":
    main()
