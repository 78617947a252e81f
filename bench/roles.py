"""Word roles on a word set: token macro F1, the paper's group inconsistency H(G), and time, for several models."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

import edgelayout
from bench.contestants import floor
from bench.record import changed, record, run_name
from edgelayout import Label, Page
from export.data.pageset import LabelledPage, read_pages
from export.models.vila.examples import labelled_boxes, labelled_roles, most_covering
from export.models.vila.roles import NO_ROLE, ROLES, confusion, f1_by_role, group_entropies, macro_f1

# For a model that finds only regions.
ROLE_OF_LABEL: dict[str, str] = {
    Label.CAPTION: "caption",
    Label.FOOTNOTE: "footnote",
    Label.FORMULA: "equation",
    Label.LIST_ITEM: "list",
    Label.PAGE_FOOTER: "footer",
    Label.PAGE_HEADER: "header",
    Label.PICTURE: "figure",
    Label.SECTION_HEADER: "section",
    Label.TABLE: "table",
    Label.TITLE: "title",
}


def _words(page: Page) -> Iterator[tuple[float, ...]]:
    """Each word's box, role and region."""
    for number, region in enumerate(page.regions):
        for word in region.words:
            yield *word.bbox, ROLES.index(word.role or ROLE_OF_LABEL.get(region.label, "paragraph")), number


def _cpu_ms(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), 1e3 * (time.process_time() - start)


def measure(folder: Path, pages: Sequence[LabelledPage], coarse: bool = False, **options: Any) -> dict[str, Any]:
    """A labelled word takes the role of the found word that covers most of it. Times are medians over files."""
    counts, entropies, times, floors = np.zeros((NO_ROLE, NO_ROLE + 1), np.intp), [], [], []
    edgelayout.analyze(folder / pages[0]["pdf"], pages=[0], **options)
    for pdf, labelled in groupby(pages, lambda page: page["pdf"]):
        document, milliseconds = _cpu_ms(partial(edgelayout.analyze, folder / pdf, **options))
        times.append(milliseconds / len(document.pages))
        floors.append(_cpu_ms(partial(floor, str(folder / pdf)))[1] / len(document.pages))
        for truth in labelled:
            words = np.array(list(_words(document.pages[truth["page"]]))).reshape(-1, 6)
            roles, regions = words[:, 4:].astype(int).T
            found = np.append(roles, NO_ROLE)[most_covering(labelled_boxes(truth), words[:, :4])]
            counts += confusion(labelled_roles(truth), found, coarse or truth.get("coarse", False))
            entropies.append(group_entropies(roles, regions))
    return {
        "macro_f1": macro_f1(counts),
        "inconsistency": 100 * float(np.concatenate(entropies).mean()),
        "ms": statistics.median(times),
        "times_floor": statistics.median(times) / statistics.median(floors),
        "f1": f1_by_role(counts),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a word set with PDFs, as docs/training/data.md describes it")
    parser.add_argument("models", nargs="*", default=["glam", "h-vila", "i-vila"], help="names or model folders")
    parser.add_argument("--coarse", action="store_true", help="its roles are DocBank's, though its pages do not say so")
    parser.add_argument("--runtime", default="onnxruntime")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_intermixed_args()
    pages = read_pages(options.folder)
    if not pages or not all("pdf" in page for page in pages):
        parser.error(f"{options.folder} needs pages, each with a PDF")
    engine = {"runtime": options.runtime, "device": options.device}
    for model in options.models:
        name = run_name(options.folder, model, changed=changed(parser, options, *engine))
        record("roles", name, measure(options.folder, pages, options.coarse, model=model, **engine))


if __name__ == "__main__":
    main()
