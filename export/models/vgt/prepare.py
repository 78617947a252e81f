"""Render a page set and split its words, once, into files that training reads: about 0.5 MB a page."""

import argparse
import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from edgelayout.models.vgt.inputs import GRID_STRIDE
from edgelayout.models.vgt.kernels import rasterise
from export.data.pageset import LabelledPage, read_pages
from export.models.vgt.network import CONFIGS
from export.models.vgt.sheets import Picture, Sheet, cut_pictures, read_sheets, swap_pictures

SHARD_PAGES = 128
# Pages are padded or cut to these counts. Pre-training looks at as many sub-words as LayoutLM can.
MAX_REGIONS, MAX_SUB_WORDS, PRETRAINED_SUB_WORDS = 96, 4095, 510
# The stored grid is finer than the network's, since it is resampled when the page is moved.
STORED_STRIDE = GRID_STRIDE // 2
SWAPPED_SHARE = 0.55  # of the pages, which get the pictures that --pictures lends


def _padded(values: NDArray[Any], count: int, fill: int = 0) -> NDArray[Any]:
    padded = np.full((count, *values.shape[1:]), fill, values.dtype)
    padded[: len(values)] = values[:count]
    return padded


def as_arrays(sheet: Sheet, labels: Sequence[str], rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    page, (rows, columns) = sheet.page, sheet.image.shape
    # Any part of the page may come first, so that pre-training does not see only its top.
    order = np.roll(np.arange(len(sheet.ids)), -rng.integers(max(len(sheet.ids) - PRETRAINED_SUB_WORDS, 0) + 1))
    order = order[:MAX_SUB_WORDS]
    ids, boxes, segments = sheet.ids[order], sheet.boxes[order], sheet.segments[order]
    places = np.arange(1, len(ids) + 1, dtype=np.int32)
    is_partial = page.get("partial") or "only" in page or page.get("textless_pictures_labelled") is False
    return {
        "image": sheet.image,
        "places": rasterise(places, boxes, rows // STORED_STRIDE, columns // STORED_STRIDE).astype(np.int16),
        "ids": _padded(np.concatenate([[0], ids]).astype(np.int32), MAX_SUB_WORDS + 1),  # by place
        "id_boxes": _padded(boxes, PRETRAINED_SUB_WORDS),
        "segments": _padded(
            np.unique(segments[:PRETRAINED_SUB_WORDS], return_inverse=True)[1], PRETRAINED_SUB_WORDS, -1
        ),
        "boxes": _padded(sheet.regions, MAX_REGIONS),
        "labels": _padded(np.array([labels.index(r["label"]) for r in page["regions"]], np.int64), MAX_REGIONS, -1),
        "partial": np.array(bool(is_partial) or len(sheet.regions) > MAX_REGIONS),
    }


def _cut(size: Sequence[int], folder: Path, pages: Sequence[LabelledPage]) -> list[Picture]:
    return [picture for sheet in read_sheets(folder, pages, size) for picture in cut_pictures(sheet)]


def _write_shard(options: argparse.Namespace, pictures: list[Picture], number: int, pages: list[LabelledPage]) -> int:
    rng = np.random.default_rng([options.seed, number])
    labels = sorted({region["label"] for page in pages for region in page["regions"]})
    rows = []
    for sheet in read_sheets(options.pages, pages, CONFIGS[options.config].size, options.scanned, options.seed):
        sheet = swap_pictures(sheet, pictures, rng) if pictures and rng.random() < SWAPPED_SHARE else sheet
        rows.append(as_arrays(sheet, labels, rng))
    if rows:
        # Under another name at first, since a training run may start while pages are still being prepared.
        draft = options.out / f"{options.pages.name}-{options.seed}-{number}.part"
        save_file(
            {name: np.stack([row[name] for row in rows]) for name in rows[0]},
            draft,
            {"pages": str(len(rows)), "labels": json.dumps(labels)},
        )
        draft.replace(draft.with_suffix(".safetensors"))
    return len(rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("pages", type=Path, help="page set")
    add("out", type=Path, help="folder to add to; another --seed adds the pages again, damaged in other ways")
    add("--config", choices=CONFIGS, default="compact", help="the network that will take them")
    add("--scanned", type=float, default=0.2, help="part of the pages that are damaged as by a scanner")
    add("--pictures", type=Path, nargs="+", default=[], help="page sets that lend their pictures to these pages")
    add("--seed", type=int, default=0, help="of the damage")
    add("--jobs", type=int, default=1, help="worker processes")
    options = parser.parse_args(arguments)
    options.out.mkdir(parents=True, exist_ok=True)
    pages = read_pages(options.pages)
    with ProcessPoolExecutor(options.jobs) as pool:
        pictures: list[Picture] = []
        for folder in options.pictures:
            lenders = [page for page in read_pages(folder) if any(r["label"] == "picture" for r in page["regions"])]
            parts = [lenders[n :: options.jobs] for n in range(options.jobs)]
            pictures += chain(*pool.map(partial(_cut, CONFIGS[options.config].size, folder), parts))
        shards = [pages[first : first + SHARD_PAGES] for first in range(0, len(pages), SHARD_PAGES)]
        counts = pool.map(partial(_write_shard, options, pictures), range(len(shards)), shards)
        print(f"{sum(counts)} pages in {options.out}")


if __name__ == "__main__":
    main()
