"""Train the second stage on the mistakes that a cross-validation made, and report what it gains there.

A network makes almost no mistakes on the pages that it was trained on, so only held-out pages can teach a score.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgelayout import _core
from edgelayout.boxes import ious
from edgelayout.models.glam import Glam, network_inputs
from export.metrics import MATCH_IOU, evaluate
from export.models.glam.augment import augment
from export.models.glam.checkpoint import as_model, as_run, load_network, predict
from export.models.glam.examples import Example, read_folds
from export.models.glam.rescorer import RESCORER_CHECKPOINT, Rescorer

REGIONS_PER_BATCH = 512
COCO_IOUS = 0.5, 0.95


def make_sample(model: Glam, example: Example) -> dict[str, Tensor]:
    layout = _core.Layout(example.content)
    draft = model.decode(layout, model.predict(network_inputs(layout, example.image)))
    inputs = draft.inputs()
    true_labels = np.array([model.labels.index(label) for label in example.labels])
    overlap = (ious(draft.boxes(), example.boxes) * (inputs["labels"][:, None] == true_labels)).max(axis=1)
    targets = {"right": overlap >= MATCH_IOU, "fit": np.interp(overlap, COCO_IOUS, [0, 1])}
    return {name: torch.from_numpy(array) for name, array in (inputs | targets).items()}


def train(samples: Sequence[dict[str, Tensor]], label_count: int, steps: int) -> Rescorer:
    torch.manual_seed(0)
    labels, evidence, right, fit = (torch.cat([sample[name] for sample in samples]) for name in samples[0])
    targets, weights = torch.stack([right, fit], dim=1).float(), torch.stack([torch.ones_like(right), right], dim=1)
    rescorer = Rescorer(label_count)
    optimiser = torch.optim.AdamW(rescorer.parameters(), 1e-2, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        batch = torch.randint(len(labels), [REGIONS_PER_BATCH])
        logits = rescorer.logits(labels[batch], evidence[batch])
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, targets[batch], weights[batch].float()).backward()
        optimiser.step()
        schedule.step()
    return rescorer


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("data", type=Path, help="the page set that was cross-validated")
    parser.add_argument("run", type=Path, help=f"folder of the cross-validation, which gets {RESCORER_CHECKPOINT}")
    parser.add_argument("--variations", type=int, default=3, help="of each page, besides the page itself")
    parser.add_argument("--steps", type=int, default=2000, help="number of batches")
    options = parser.parse_args(arguments)
    torch.set_num_threads(1)
    models = [as_model(load_network(run)) for run in sorted(options.run.glob("fold-?"))]
    folds = read_folds(options.data, len(models), models[0].visual)
    rng, label_count = np.random.default_rng(0), len(models[0].labels)
    samples = [
        [
            make_sample(model, augment(example, rng) if variation else example)
            for example in fold
            if example.labels
            for variation in range(1 + options.variations)
        ]
        for model, fold in zip(models, folds, strict=True)
    ]
    found = []
    for model, fold, own in zip(models, folds, samples, strict=True):
        others = [sample for part in samples if part is not own for sample in part]
        model.rescorer = as_run(train(others, label_count, options.steps))
        found += predict(model, fold)
    print(json.dumps(evaluate([example.page for fold in folds for example in fold], found)))
    final = train([sample for part in samples for sample in part], label_count, options.steps)
    torch.save(final.state_dict(), options.run / RESCORER_CHECKPOINT)


if __name__ == "__main__":
    main()
