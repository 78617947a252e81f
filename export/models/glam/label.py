"""Self-training: our own runs, or a model, label a folder of PDFs. What they are unsure of stays unlabelled."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch

from edgelayout.models import load_model
from export.data.collect import pdfs_in
from export.data.pageset import write_pages
from export.metrics import found_regions
from export.models.glam.checkpoint import as_model, load_network
from export.pages import parse_pages, sample_pages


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
    finder = as_model(*map(load_network, options.teachers)) if options.teachers else load_model(options.model).finder
    pages = []
    chosen = (page for pdf in pdfs_in(options.pdfs) for page in sample_pages(options.pdfs, pdf, options.pages))
    for page, parsed in parse_pages(Path(), chosen, finder.pixels):
        found = found_regions(finder.find([parsed])[0])
        sure = [region for region in found if region["score"] >= options.least_score]
        if 2 * len(sure) > len(found):
            page["width"], page["height"] = parsed.content.width, parsed.content.height
            page["regions"], page["partial"] = list(sure), len(sure) < len(found)
            pages.append(page)
    write_pages(options.out, pages)
    print(f"{len(pages)} pages, model-labelled, in {options.out}")


if __name__ == "__main__":
    main()
