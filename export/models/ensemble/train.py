"""Train the ensemble's scorer on pages that neither model saw, and cross-validate all three models."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgelayout import _core
from edgelayout.boxes import ious, turned
from edgelayout.models.base import ParsedPage
from edgelayout.models.candidates import Nodes
from edgelayout.models.ensemble import Ensemble
from edgelayout.models.ensemble.hearing import hear
from edgelayout.models.glam import Glam
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.snap import Detections
from edgelayout.pdf import open_parser, read_content, render_page
from edgelayout.pdf.source import read_source
from export import trainer
from export.checkpoint import as_run
from export.data.pageset import LabelledPage, read_pages
from export.metrics import MATCH_IOU, FoundRegion, boxes_of, evaluate, found_regions
from export.models.ensemble.scorer import Scorer
from export.models.glam import checkpoint as glam_runs
from export.models.glam.rescorer import Rescorer
from export.models.scoring import FOLD_RUN, Rows
from export.models.vgt import checkpoint as vgt_runs


class Case(NamedTuple):
    page: LabelledPage
    layout: _core.Layout
    found: Detections


class Fold(NamedTuple):
    glam: Glam
    vgt: Vgt
    cases: list[Case]


def read_cases(folder: Path, vgt: Vgt) -> Iterator[Case]:
    for page in read_pages(folder):
        parser, index = open_parser(read_source(folder / page["pdf"]), None), page["page"]
        content = read_content(parser, index)
        parsed = ParsedPage(index, content, _core.Layout(content), render_page(parser, index, content, vgt.pixels))
        yield Case(page, parsed.layout, vgt.detector([parsed])[0])


def make_rows(fold: Fold) -> Iterator[Rows]:
    """The scorer's inputs for each candidate, whether it is right, and the nearest true box."""
    for page, whole, found in fold.cases:
        for layout, own in found.split(whole) if page["regions"] else ():
            inputs = hear(fold.glam, layout, Nodes.of(layout), own).inputs
            true = turned(boxes_of(page["regions"]), layout.turn)
            labels = np.array([fold.glam.labels.index(region["label"]) for region in page["regions"]])
            overlap = ious(inputs["boxes"].mean(1), true)
            nearest = overlap.argmax(1)
            right = (overlap.max(1) >= MATCH_IOU) & (labels[nearest] == inputs["labels"])
            yield inputs | {"right": right.astype(np.float32), "true": true[nearest]}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "the held-out folds", steps=800, batch=256, rate=4e-3, decay=0.1, fp32=True)
    parser.add_argument("--glam", type=Path, nargs="+", required=True, help="for each fold, a run that has not seen it")
    parser.add_argument("--vgt", type=Path, nargs="+", required=True, help="the same for VGT")
    parser.add_argument("--rescorer", type=Path, required=True, help="the run of GLAM's rescorer on these folds")
    options = trainer.start(parser, arguments)
    if not 2 <= len(options.data) == len(options.glam) == len(options.vgt):
        parser.error("give two or more folds, and a run of each model for each")
    folds = []
    for number, data in enumerate(options.data):
        glam = glam_runs.as_model(glam_runs.load_network(options.glam[number]))
        # The final rescorer has seen this fold's mistakes, which would flatter GLAM and mislead the scorer.
        glam.rescorer = as_run(Rescorer.load(options.rescorer / FOLD_RUN.format(number + 1)))
        vgt = vgt_runs.as_model(vgt_runs.load_network(options.vgt[number]))
        folds.append(Fold(glam, vgt, list(read_cases(data.path, vgt))))
    scorers = Scorer.cross_validate(folds[0].glam.labels, [list(make_rows(fold)) for fold in folds], options)

    found: dict[str, list[list[FoundRegion]]] = {"glam": [], "vgt": [], "ensemble": []}
    for (glam, vgt, cases), scorer in zip(folds, scorers, strict=True):
        ensemble = Ensemble(glam, vgt.detector, as_run(scorer))
        for case in cases:
            found["glam"].append(found_regions(glam, glam.find_regions(case.layout)))
            found["vgt"].append(found_regions(vgt, vgt.regions(case.layout, case.found)))
            found["ensemble"].append(found_regions(ensemble, ensemble.regions(case.layout, case.found)))
    pages = [case.page for fold in folds for case in fold.cases]
    trainer.report(options.out, {name: evaluate(pages, regions) for name, regions in found.items()})


if __name__ == "__main__":
    main()
