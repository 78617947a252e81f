"""Train the ensemble's scorer on pages that neither model saw, and cross-validate all three models."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from edgelayout.boxes import ious, turned
from edgelayout.models.candidates import Nodes
from edgelayout.models.ensemble import Ensemble
from edgelayout.models.ensemble.evidence import gather_evidence
from edgelayout.models.glam import Glam
from edgelayout.models.vgt import Vgt
from export import trainer
from export.checkpoint import as_forward
from export.metrics import MATCH_IOU, boxes_of
from export.models.ensemble.scorer import Scorer
from export.models.glam import checkpoint as glam_runs
from export.models.glam.rescorer import Rescorer
from export.models.scoring import FOLD_RUN, Rows
from export.models.vgt import checkpoint as vgt_runs
from export.pages import measure, parse_pages


def make_rows(glam: Glam, vgt: Vgt, fold: Path) -> Iterator[Rows]:
    """The scorer's inputs for each candidate, whether it is right, and the nearest true box."""
    for page, parsed in parse_pages(fold, pixels=vgt.pixels):
        for layout, own in vgt.detector([parsed])[0].split(parsed.layout) if page["regions"] else ():
            inputs = gather_evidence(glam, layout, Nodes.of(layout), own).inputs
            true = turned(boxes_of(page["regions"]), layout.turn)
            labels = np.array([glam.labels.index(region["label"]) for region in page["regions"]])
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
    folds = [data.path for data in options.data]
    glams = [glam_runs.as_model(glam_runs.load_network(run)) for run in options.glam]
    vgts = [vgt_runs.as_model(vgt_runs.load_network(run)) for run in options.vgt]
    for number, glam in enumerate(glams, 1):
        # The final rescorer has seen this fold's mistakes, which would flatter GLAM and mislead the scorer.
        glam.rescorer = as_forward(Rescorer.load(options.rescorer / FOLD_RUN.format(number)))
    rows = [list(of_fold) for of_fold in map(make_rows, glams, vgts, folds)]
    scorers = Scorer.cross_validate(glams[0].labels, rows, options)
    ensembles = map(Ensemble, glams, (vgt.detector for vgt in vgts), map(as_forward, scorers))
    figures = {"glam": measure(glams, folds), "vgt": measure(vgts, folds), "ensemble": measure(ensembles, folds)}
    trainer.report(options.out, figures)


if __name__ == "__main__":
    main()
