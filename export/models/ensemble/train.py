"""Train the ensemble's judge on pages that neither model saw, and write it as a model folder."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgelayout import _core
from edgelayout.boxes import ious, turned
from edgelayout.models.base import ParsedPage
from edgelayout.models.candidates import Nodes
from edgelayout.models.ensemble import Ensemble
from edgelayout.models.ensemble.hearing import hear
from edgelayout.models.glam import Glam
from edgelayout.models.manifest import NETWORK_FILE, Manifest
from edgelayout.models.vgt import Vgt
from edgelayout.models.vgt.snap import Detections
from edgelayout.pdf import open_parser, read_content, render_page
from edgelayout.pdf.source import read_source
from export.artifacts import Artifacts, Precision
from export.data.pageset import LabelledPage, read_pages
from export.folds import split_into_folds
from export.metrics import MATCH_IOU, boxes_of, evaluate, found_regions
from export.models.ensemble.judge import Judge
from export.models.glam import checkpoint as glam_runs
from export.models.glam.rescorer import load_rescorer
from export.models.vgt import checkpoint as vgt_runs
from export.models.vgt.geometry import iou

STEPS, BATCH, RATE, DECAY = 800, 256, 4e-3, 0.1
BOX_WEIGHT = 4  # of the blended box's IoU in the loss, beside the two cross-entropies
INPUTS = "labels", "evidence", "boxes"


class Case(NamedTuple):
    page: LabelledPage
    layout: _core.Layout
    found: Detections


class Fold(NamedTuple):
    glam: Glam
    vgt: Vgt
    cases: list[Case]


def read_cases(folder: Path, pages: Sequence[LabelledPage], vgt: Vgt) -> Iterator[Case]:
    for page in pages:
        parser, index = open_parser(read_source(folder / page["pdf"]), None), page["page"]
        content = read_content(parser, index)
        parsed = ParsedPage(index, content, _core.Layout(content), render_page(parser, index, content, vgt.pixels))
        yield Case(page, parsed.layout, vgt.detector([parsed])[0])


def examples(fold: Fold) -> dict[str, Tensor]:
    """The judge's inputs for each candidate, whether it is right, and the nearest true box."""
    rows = []
    for page, whole, found in fold.cases:
        for layout, own in found.split(whole) if page["regions"] else ():
            inputs = hear(fold.glam, layout, Nodes.of(layout), own).inputs
            true = turned(boxes_of(page["regions"]), layout.turn)
            labels = np.array([fold.glam.labels.index(region["label"]) for region in page["regions"]])
            overlap = ious(inputs["boxes"].mean(1), true)
            nearest = overlap.argmax(1)
            right = (overlap.max(1) >= MATCH_IOU) & (labels[nearest] == inputs["labels"])
            rows.append(inputs | {"right": right.astype(np.float32), "true": true[nearest]})
    return {name: torch.from_numpy(np.concatenate([row[name] for row in rows])) for name in rows[0]}


def train(parts: Sequence[dict[str, Tensor]], label_count: int) -> Judge:
    torch.manual_seed(0)
    data = {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
    judge = Judge(label_count, data["evidence"].shape[1])
    optimiser = torch.optim.AdamW(judge.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS)
    for rows in torch.randint(len(data["right"]), (STEPS, BATCH)):
        logits, box = judge.answer(*(data[name][rows] for name in INPUTS))
        right, overlap = data["right"][rows], iou(box, data["true"][rows])
        loss = functional.binary_cross_entropy_with_logits(logits[:, 0], right)
        fit = (2 * overlap.detach() - 1).clamp(0, 1)
        loss = loss + functional.binary_cross_entropy_with_logits(logits[:, 1], fit, right)
        optimiser.zero_grad()
        (loss - BOX_WEIGHT * (overlap * right).mean()).backward()
        optimiser.step()
        schedule.step()
    return judge.eval()


def crossvalidate(folds: Sequence[Fold], parts: Sequence[dict[str, Tensor]]) -> None:
    """Each fold is judged by a judge that was trained on the others."""
    pages = [case.page for fold in folds for case in fold.cases]
    found: dict[str, list[list[_core.RawRegion]]] = {"glam": [], "vgt": [], "ensemble": []}
    for number, (glam, vgt, cases) in enumerate(folds):
        judge = train([*parts[:number], *parts[number + 1 :]], len(glam.labels))
        ensemble = Ensemble(glam, vgt.detector, glam_runs.as_run(judge))
        found["glam"] += [glam.find_regions(case.layout) for case in cases]
        found["vgt"] += [vgt.regions(case.layout, case.found) for case in cases]
        found["ensemble"] += [ensemble.regions(case.layout, case.found) for case in cases]
    for name, regions in found.items():
        print(name, json.dumps(evaluate(pages, [found_regions(folds[0].glam, page) for page in regions])))


def write(judge: Judge, example: dict[str, Tensor], labels: Sequence[str], out: Path, openvino: bool) -> None:
    out.mkdir(parents=True, exist_ok=True)
    inputs = {name: example[name][:5] for name in INPUTS}
    artifacts = Artifacts(Precision.FP32, openvino)
    artifacts.write(judge, inputs, ["scores", "box"], out / NETWORK_FILE, dynamic=dict.fromkeys(INPUTS, (0,)))
    Manifest("ensemble", tuple(labels), {}).write(out)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="page set")
    parser.add_argument("out", type=Path, help="model folder to write")
    parser.add_argument("--glam", type=Path, required=True, help="GLAM's cross-validation, with its second stage")
    parser.add_argument("--vgt", type=Path, nargs="+", required=True, help="VGT's runs with --hold 1, 2 and 3")
    parser.add_argument("--openvino", action="store_true", help="also write OpenVINO IR")
    options = parser.parse_args(arguments)
    torch.set_num_threads(1)
    folds = []
    for number, pages in enumerate(split_into_folds(read_pages(options.pages), len(options.vgt))):
        glam = glam_runs.as_model(glam_runs.load_network(options.glam / f"fold-{number + 1}"))
        glam.rescorer = glam_runs.as_run(load_rescorer(options.glam, len(glam.labels)))
        vgt = vgt_runs.as_model(vgt_runs.load_network(options.vgt[number]))
        folds.append(Fold(glam, vgt, list(read_cases(options.pages, pages, vgt))))
    parts = [examples(fold) for fold in folds]
    crossvalidate(folds, parts)
    labels = folds[0].glam.labels
    write(train(parts, len(labels)), parts[0], labels, options.out, options.openvino)


if __name__ == "__main__":
    main()
