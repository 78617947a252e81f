"""Self-training: our own runs, or a model, label a folder of PDFs. What they are unsure of stays unlabelled."""

import argparse
import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch

import edgelayout
from export.data.pageset import LabelledPage, write_pages
from export.metrics import FoundRegion, found_on
from export.models.glam.checkpoint import as_model, load_network, predict
from export.models.glam.examples import read_examples

log = logging.getLogger(__name__)

Answer = tuple[LabelledPage, tuple[float, float], list[FoundRegion]]


def choose_pages(folder: Path, most: int) -> Iterator[LabelledPage]:
    """The first page of each file, since those are scarce, and some others, so that no long file dominates."""
    for path in sorted(folder.absolute().rglob("*.pdf")):
        try:
            with edgelayout.open(path) as pdf:
                count = len(pdf)
        except (edgelayout.PdfError, OSError) as error:
            log.warning("Skipping: %s", error)
            continue
        name = str(path.relative_to(folder.absolute()))
        for index in [0, *sorted(random.Random(name).sample(range(1, count), min(count, most) - 1))]:
            yield {"id": f"{name}#{index}", "pdf": str(path), "page": index, "width": 0, "height": 0, "regions": []}


def ask_runs(runs: Sequence[Path], folder: Path, pages: Iterable[LabelledPage]) -> Iterator[Answer]:
    model = as_model(*map(load_network, runs))
    for example in read_examples(folder, pages, model.visual):
        yield example.page, (example.content.width, example.content.height), predict(model, [example])[0]


def ask_model(model: str, pages: Iterable[LabelledPage]) -> Iterator[Answer]:
    for page in pages:
        with edgelayout.open(page["pdf"], model=model, ocr=False) as pdf:
            found = pdf[page["page"]]
        yield page, (found.width, found.height), found_on(found)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("pdfs", type=Path, help="searched with its subfolders")
    parser.add_argument("out", type=Path, help="page set to write")
    teacher = parser.add_mutually_exclusive_group(required=True)
    teacher.add_argument("--teachers", type=Path, nargs="+", help="training runs")
    teacher.add_argument("--model", help="a model's name or folder, such as ensemble")
    parser.add_argument("--pages", type=int, default=6, help="at most this many of each file")
    parser.add_argument("--least-score", type=float, default=0.6, help="of a region that is kept")
    options = parser.parse_args(arguments)
    torch.set_num_threads(1)
    chosen = choose_pages(options.pdfs, options.pages)
    answers = ask_runs(options.teachers, options.pdfs, chosen) if options.teachers else ask_model(options.model, chosen)
    pages = []
    for page, (width, height), found in answers:
        sure = [region for region in found if region["score"] >= options.least_score]
        if 2 * len(sure) > len(found):
            page["width"], page["height"] = width, height
            page["regions"], page["partial"] = list(sure), len(sure) < len(found)
            pages.append(page)
    write_pages(options.out, pages)
    print(f"{len(pages)} pages, model-labelled, in {options.out}")


if __name__ == "__main__":
    main()
