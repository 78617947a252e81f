"""Train VGT on prepared pages."""

import argparse
import dataclasses
import json
import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from export.models.vgt.augment import augment
from export.models.vgt.checkpoint import load_weights, save_weights
from export.models.vgt.loop import make_parser, optimise
from export.models.vgt.loss import TERMS, detection_losses
from export.models.vgt.network import CONFIGS, Network
from export.models.vgt.pretrained import LAYOUTLM, grid_embedding, start_from_vit
from export.models.vgt.store import Store, labels_in
from export.models.vgt.streams import TransformerStream
from export.models.vgt.validate import validate

log = logging.getLogger(__name__)


def start_network(options: argparse.Namespace, labels: tuple[str, ...]) -> Network:
    torch.manual_seed(options.seed)
    if options.init:
        config, weights = load_weights(options.init)
        if not set(labels) <= set(config.labels):
            config = dataclasses.replace(config, labels=labels)
            weights = {name: t for name, t in weights.items() if ".classes." not in name and "dense.1." not in name}
        network = Network(config)
        network.load_state_dict(weights, strict=False)
        return network
    config = dataclasses.replace(CONFIGS[options.config], labels=labels)
    network = Network(dataclasses.replace(config, grid_widths=()) if options.no_grid else config)
    if options.vit and isinstance(network.image, TransformerStream):
        start_from_vit(network.image, options.vit, is_image=True)
    if network.grid and options.grid:
        network.grid.load_state_dict(load_weights(options.grid)[1])
    elif network.grid:
        network.grid.embedding.weight.copy_(grid_embedding(options.layoutlm))
    return network


def main(arguments: Sequence[str] | None = None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    parser = make_parser(__doc__, rate=2e-3)
    add = parser.add_argument
    add("--init", type=Path, help="run to go on from, such as export/models/vgt/runs/final")
    add("--grid", type=Path, help="run of export.models.vgt.pretrain to start the grid stream from")
    add("--no-grid", action="store_true", help="the image stream alone")
    add("--layoutlm", default=LAYOUTLM, help="the source of the embeddings, without --init or --grid")
    add("--vit", help="a ViT to start the paper's image stream from, such as google/vit-base-patch16-224")
    add("--hold", type=int, default=0, help="leave out this fold (1 to 3) of the first folder, and measure on it")
    add("--compile", action="store_true", help="torch.compile the step, which pays in a long run on a GPU")
    options = parser.parse_args(arguments)
    network = start_network(options, labels_in(options.data))
    config = network.config
    pages = Store(options.data, config.labels, options.device, options.hold)
    log.info("%d pages", len(pages))
    compiled = partial(torch.compile, disable=not options.compile)
    vary, body, judge = compiled(augment), compiled(network), compiled(detection_losses)

    def losses() -> Tensor:
        with torch.autocast(options.device.type, enabled=False):
            image, grid, truth = vary(pages.draw(options.batch), config.size, config.vocabulary)
        terms: Tensor = judge(network, *body(image, grid), truth)
        return terms

    trained = optimise(options, network, losses, TERMS)
    save_weights(options.out, config, trained)
    for with_grid in (True, False) if options.hold else ():
        print(json.dumps({"grid": with_grid} | validate(trained, pages, with_grid)), flush=True)


if __name__ == "__main__":
    main()
