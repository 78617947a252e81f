"""Train once for each fold of the first page set, and report the accuracy on the pages that each run left out."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from export.metrics import FoundRegion, evaluate
from export.models.glam.checkpoint import as_model, predict
from export.models.glam.examples import Example, read_folds
from export.models.glam.train import load_data, make_parser, train


def main(arguments: Sequence[str] | None = None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    parser = make_parser(__doc__)
    parser.add_argument("--folds", type=int, default=3, help="split by document")
    options = parser.parse_args(arguments)
    templates, loaded = options.replay, None
    tested: list[Example] = []
    found: list[list[FoundRegion]] = []
    folds = read_folds(options.data[0], options.folds, bool(options.visual))
    for number, fold in enumerate(folds, 1):
        # Pages that a model has labelled must come from one that never saw this fold.
        options.replay = [Path(str(folder).replace("{fold}", str(number))) for folder in templates]
        if not loaded or options.replay != templates:
            loaded = load_data(options)
        held = {example.page["id"] for example in fold}
        rest = [example for example in loaded[0] if example.page["id"] not in held]
        found += predict(as_model(train(options, rest, loaded[1], options.out / f"fold-{number}")), fold)
        tested += fold
    pages = [example.page for example in tested]
    by_page = {page["id"]: regions for page, regions in zip(pages, found, strict=True)}
    (options.out / "predictions.json").write_text(json.dumps(by_page))
    print(json.dumps(evaluate(pages, found)))


if __name__ == "__main__":
    main()
