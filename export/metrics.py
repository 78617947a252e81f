"""Accuracy of found regions against labelled pages: F1 at IoU 0.5, and COCO's mAP."""

import contextlib
import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from edgelayout import Page
from edgelayout.boxes import Boxes, ious
from edgelayout.models.found import FoundPage
from export.data.pageset import LabelledPage, LabelledRegion

MATCH_IOU = 0.5
SCORE_BINS = (0.0, 0.3, 0.5, 0.7, 0.85, 0.95, 1.01)


class ScoredRegion(LabelledRegion):
    score: float


def found_regions(page: FoundPage) -> list[ScoredRegion]:
    return [{"label": str(region.label), "bbox": region.box, "score": region.score} for region in page.regions]


def found_on(page: Page) -> list[ScoredRegion]:
    return [{"label": str(region.label), "bbox": list(region.bbox), "score": region.score} for region in page.regions]


def boxes_of(regions: Sequence[LabelledRegion]) -> Boxes:
    return np.array([region["bbox"] for region in regions], np.float32).reshape(-1, 4)


def scorable(page: LabelledPage, found: Sequence[ScoredRegion]) -> list[ScoredRegion]:
    """Leaves out what this page's labels say nothing about, and accepts a true region's alternative labels."""
    if page.get("title_is_heading"):
        found = [{**r, "label": "section-header"} if r["label"] == "title" else r for r in found]
    found, overlap = list(found), ious(boxes_of(found), boxes_of(page["regions"]))
    for f, t in np.argwhere(overlap >= MATCH_IOU).tolist():
        if found[f]["label"] in page["regions"][t].get("alternatives", ()):
            found[f] = {**found[f], "label": page["regions"][t]["label"]}
    touches = [row.any() for row in overlap > 0.02]
    lacks_pictures = page.get("textless_pictures_labelled") is False
    return [
        region
        for region, touch in zip(found, touches, strict=True)
        if page.get("only", region["label"]) == region["label"]
        and (touch or not (page.get("partial") or (lacks_pictures and region["label"] == "picture")))
    ]


def matches(true: Sequence[LabelledRegion], found: Sequence[LabelledRegion]) -> dict[int, int]:
    """From found to true regions of the same label, one to one, the best overlap first."""
    overlap = ious(boxes_of(found), boxes_of(true))
    pairs: dict[int, int] = {}
    for f, t in sorted(np.argwhere(overlap >= MATCH_IOU).tolist(), key=lambda pair: -overlap[*pair]):
        if f not in pairs and t not in pairs.values() and true[t]["label"] == found[f]["label"]:
            pairs[f] = t
    return pairs


def _coco(pages: Sequence[Sequence[LabelledRegion]], labels: list[str]) -> COCO:
    annotations: list[dict[str, Any]] = []
    for image, regions in enumerate(pages):
        for region in (region for region in regions if region["label"] in labels):
            x0, y0, x1, y1 = region["bbox"]
            annotations.append(
                {"id": len(annotations) + 1, "image_id": image, "category_id": labels.index(region["label"])}
                | {"bbox": [x0, y0, x1 - x0, y1 - y0], "area": 1, "iscrowd": 0, "score": region.get("score")}
            )
    coco = COCO()
    coco.dataset = {
        "images": [{"id": image} for image in range(len(pages))],
        "categories": [{"id": label} for label in range(len(labels))],
        "annotations": annotations,
    }
    coco.createIndex()
    return coco


def _percent(value: Any) -> float:
    return round(100 * float(value), 1)


def evaluate(pages: Sequence[LabelledPage], predictions: Sequence[Sequence[ScoredRegion]]) -> dict[str, Any]:
    """All figures are in percent. `calibration` has, for each range of scores: regions, mean score, share right."""
    scored = [scorable(page, found) for page, found in zip(pages, predictions, strict=True)]
    hits, totals = Counter[str](), Counter[str]()
    scores, right = [], []
    for page, found in zip(pages, scored, strict=True):
        pairs = matches(page["regions"], found)
        hits.update(found[f]["label"] for f in pairs)
        totals.update(region["label"] for region in [*page["regions"], *found])
        scores += [region["score"] for region in found]
        right += [f in pairs for f in range(len(found))]
    labels = sorted({region["label"] for page in pages for region in page["regions"]})
    f1 = {label: 2 * hits[label] / totals[label] for label in labels}

    with contextlib.redirect_stdout(io.StringIO()):
        run = COCOeval(_coco([page["regions"] for page in pages], labels), _coco(scored, labels), "bbox")
        run.params.areaRng, run.params.maxDets = run.params.areaRng[:1], [100]
        run.evaluate()
        run.accumulate()
    precision = run.eval["precision"][:, :, :, 0, 0]
    bins = np.digitize(scores, SCORE_BINS)
    return {
        "macro_f1": _percent(np.mean(list(f1.values()))),
        "micro_f1": _percent(2 * hits.total() / totals.total()),
        "map": _percent(precision.mean()),
        "f1": {label: _percent(value) for label, value in f1.items()},
        "ap": {label: _percent(precision[:, :, i].mean()) for i, label in enumerate(labels)},
        "calibration": [
            [int(chosen.sum()), _percent(np.mean(scores, where=chosen)), _percent(np.mean(right, where=chosen))]
            for chosen in (bins == number for number in np.unique(bins))
        ],
    }
