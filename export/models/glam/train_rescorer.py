"""Train GLAM's rescorer on the mistakes of a cross-validation, and measure that cross-validation."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from edgelayout import _core
from edgelayout.boxes import ious
from edgelayout.models.glam import Glam, network_inputs
from export import trainer
from export.checkpoint import as_forward
from export.metrics import MATCH_IOU
from export.models.glam.augment import augment
from export.models.glam.checkpoint import as_model, load_network
from export.models.glam.examples import read_examples
from export.models.glam.rescorer import Rescorer
from export.models.scoring import Rows
from export.pages import measure

COCO_IOUS = 0.5, 0.95


def make_rows(model: Glam, fold: Path, variations: int, rng: np.random.Generator) -> Iterator[Rows]:
    for page in (page for page in read_examples(fold, visual=model.visual) if page.labels):
        for example in (page, *(augment(page, rng) for _ in range(variations))):
            layout = _core.Layout(example.content)
            draft = model.decode(layout, model.predict(network_inputs(layout, example.image)))
            inputs = draft.inputs()
            true_labels = np.array([model.labels.index(label) for label in example.labels])
            overlap = (ious(draft.boxes(), example.boxes) * (inputs["labels"][:, None] == true_labels)).max(axis=1)
            targets = {"right": overlap >= MATCH_IOU, "fit": np.interp(overlap, COCO_IOUS, [0, 1])}
            yield inputs | {name: values.astype(np.float32) for name, values in targets.items()}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "the held-out folds", batch=512, rate=1e-2, decay=0.3, fp32=True)
    parser.add_argument("--glam", type=Path, nargs="+", required=True, help="for each fold, a run that has not seen it")
    parser.add_argument("--variations", type=int, default=3, help="of each page, besides the page itself")
    options = trainer.start(parser, arguments)
    if not 2 <= len(options.data) == len(options.glam):
        parser.error("give two or more folds, and a run for each")
    models = [as_model(load_network(run)) for run in options.glam]
    folds, rng = [data.path for data in options.data], np.random.default_rng(options.seed)
    rows = [list(make_rows(model, fold, options.variations, rng)) for model, fold in zip(models, folds, strict=True)]
    for model, rescorer in zip(models, Rescorer.cross_validate(models[0].labels, rows, options), strict=True):
        model.rescorer = as_forward(rescorer)
    trainer.report(options.out, {"glam": measure(models, folds)})


if __name__ == "__main__":
    main()
