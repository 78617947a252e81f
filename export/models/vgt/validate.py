"""Accuracy of the network's own boxes on prepared pages: no snapping to words, so it compares training runs only."""

from typing import Any

import torch
from torch import Tensor

from export.data.pageset import LabelledPage
from export.metrics import FoundRegion, evaluate
from export.models.vgt.augment import as_inputs
from export.models.vgt.geometry import iou, pool
from export.models.vgt.inference import Body, Refiner
from export.models.vgt.network import Network
from export.models.vgt.store import Store

BATCH_PAGES = 16
# A box is kept from this score, unless a better one overlaps it this much.
LEAST_SCORE, SAME_IOU = 0.3, 0.4


def _detect(network: Network, image: Tensor, grid: Tensor) -> list[list[FoundRegion]]:
    features, boxes, xs, ys, state = Body(network)(image, grid)
    for number in range(len(network.stages)):
        pooled = pool(features.permute(0, 3, 1, 2), xs, ys)
        chances, boxes, xs, ys, state = Refiner(network, number)(pooled, boxes, state)
    scores, labels = chances.max(2)
    beaten = ((iou(boxes[:, :, None], boxes[:, None]) > SAME_IOU) & (scores[:, :, None] > scores[:, None])).any(1)
    kept, names = ~beaten & (scores > LEAST_SCORE), network.config.labels
    return [
        [
            {"label": names[label], "bbox": box, "score": score}
            for label, box, score in zip(*(t[page, kept[page]].tolist() for t in (labels, boxes, scores)), strict=True)
        ]
        for page in range(len(image))
    ]


@torch.no_grad()
def validate(network: Network, pages: Store, with_grid: bool) -> dict[str, Any]:
    truth: list[LabelledPage] = []
    found: list[list[FoundRegion]] = []
    for rows in torch.arange(len(pages)).split(BATCH_PAGES):
        batch = pages.take(rows)
        image, grid = as_inputs(batch, network.config.size)
        found += _detect(network, image, grid * with_grid)
        for boxes, labels, partial in zip(*(batch[n].tolist() for n in ("boxes", "labels", "partial")), strict=True):
            truth.append({"id": "", "pdf": "", "page": 0, "width": 1, "height": 1, "partial": partial, "regions": []})
            pairs = zip(labels, boxes, strict=True)
            truth[-1]["regions"] += [{"label": pages.labels[n], "bbox": box} for n, box in pairs if n >= 0]
    return evaluate(truth, found)
