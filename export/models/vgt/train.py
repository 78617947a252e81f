"""Train VGT on prepared pages."""

import argparse
import dataclasses
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from export import trainer
from export.checkpoint import Checkpoint
from export.models.vgt.augment import augment
from export.models.vgt.checkpoint import as_model, load_network
from export.models.vgt.loss import detection_losses
from export.models.vgt.network import CONFIGS, Network
from export.models.vgt.pretrained import LAYOUTLM, grid_embedding, start_from_vit
from export.models.vgt.store import Store
from export.models.vgt.streams import TransformerStream
from export.pages import measure


def start_network(options: argparse.Namespace, parent: Network | None, labels: tuple[str, ...]) -> Network:
    if parent:
        network, weights = Network(dataclasses.replace(parent.config, labels=labels)), parent.state_dict()
        if labels != parent.config.labels:
            weights = {name: t for name, t in weights.items() if ".classes." not in name and "dense.1." not in name}
        network.load_state_dict(weights, strict=False)
        return network
    config = dataclasses.replace(CONFIGS[options.config], labels=labels)
    network = Network(dataclasses.replace(config, grid_widths=()) if options.no_grid else config)
    if options.vit and isinstance(network.image, TransformerStream):
        start_from_vit(network.image, options.vit, is_image=True)
    if network.grid and options.grid:
        network.grid.load_state_dict(Checkpoint.read(options.grid, "vgt").weights)
    elif network.grid:
        network.grid.embedding.weight.copy_(grid_embedding(options.layoutlm))
    return network


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "prepared pages", batch=8)
    add = parser.add_argument
    add("--held", type=Path, nargs="+", default=[], help="page sets, not prepared, to measure on at the end")
    add("--config", choices=CONFIGS, default="compact", help="see network.py")
    add("--init", type=Path, help="run to go on from, such as export/models/vgt/runs/final")
    add("--grid", type=Path, help="run of export.models.vgt.pretrain to start the grid stream from")
    add("--no-grid", action="store_true", help="the image stream alone")
    add("--layoutlm", default=LAYOUTLM, help="the source of the embeddings, without --init or --grid")
    add("--vit", help="a ViT to start the paper's image stream from, such as google/vit-base-patch16-224")
    add("--compile", action=argparse.BooleanOptionalAction, help="torch.compile the step, for a long run on a GPU")
    options = trainer.start(parser, arguments)
    parent = options.init and load_network(options.init)
    pages = Store(options.data, options.device, parent.config.labels if parent else ())
    network = start_network(options, parent, pages.labels)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    config, compiled = network.config, partial(torch.compile, disable=not options.compile)
    vary, body, criterion = compiled(augment), compiled(network), compiled(detection_losses)

    def losses(_: object) -> trainer.Losses:
        with torch.autocast(options.device.type, enabled=False):
            image, grid, truth = vary(pages.draw(options.batch), config.size, config.vocabulary)
        terms: trainer.Losses = criterion(network, *body(image, grid), truth)
        return terms

    trained = trainer.train(network, losses, options, capture=True)
    Checkpoint("vgt", dataclasses.asdict(config), trained.state_dict()).write(options.out)
    trainer.report(options.out, {str(folder): measure([as_model(trained)], [folder]) for folder in options.held})


if __name__ == "__main__":
    main()
