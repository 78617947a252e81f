"""Write a training run as a model folder, which `edgelayout.analyze(..., model=FOLDER)` loads."""

from collections.abc import Sequence

import torch

from edgelayout.models.manifest import NETWORK_FILE, TOKENIZER_FILE, Manifest
from edgelayout.models.vgt.detector import STAGE_FILE
from edgelayout.models.vgt.inputs import GRID_STRIDE
from export.artifacts import Artifacts, Precision
from export.models.vgt.augment import as_inputs
from export.models.vgt.checkpoint import TOKENIZER, load_network
from export.models.vgt.geometry import pool
from export.models.vgt.inference import BODY_OUTPUTS, STAGE_OUTPUTS, Body, Refiner
from export.models.vgt.network import Network
from export.models.vgt.store import Store
from export.trainer import WeightedSet

CALIBRATION_PAGES = 48


def calibration(network: Network, sets: Sequence[WeightedSet]) -> list[dict[str, torch.Tensor]]:
    torch.manual_seed(0)
    pages = Store(sets, torch.device("cpu"))
    inputs = [as_inputs(pages.draw(1), network.config.size) for _ in range(CALIBRATION_PAGES)]
    return [{"image": image.round().byte(), "grid": grid * (n % 4 > 0)} for n, (image, grid) in enumerate(inputs)]


@torch.no_grad()
def main(arguments: Sequence[str] | None = None) -> None:
    parser = Artifacts.make_parser(__doc__)
    parser.add_argument("--calibrate", type=WeightedSet.parse, nargs="+", help="prepared pages; int8 needs some")
    options = parser.parse_args(arguments)
    artifacts = Artifacts.from_options(options)
    if artifacts.precision == Precision.INT8 and not options.calibrate:
        parser.error("int8 needs --calibrate; or choose another --precision.")
    network = load_network(options.run)
    config = network.config
    inputs = {
        "image": torch.zeros(2, *config.size, dtype=torch.uint8),
        "grid": torch.zeros(2, *(side // GRID_STRIDE for side in config.size), dtype=torch.int32),
    }
    pages = calibration(network, options.calibrate) if artifacts.precision == Precision.INT8 else []
    artifacts.write(
        Body(network),
        inputs,
        BODY_OUTPUTS,
        options.out / NETWORK_FILE,
        calibration=[{name: values.numpy() for name, values in page.items()} for page in pages],
        # Rounded scores would make plateaus of peaks.
        keep_float=["network.propose", "network.sample", "network.dense.1"],
    )
    features, boxes, xs, ys, state = Body(network)(**inputs)
    inputs = {"pooled": pool(features.permute(0, 3, 1, 2), xs, ys), "boxes": boxes, "state": state.contiguous()}
    for number in range(config.stages):
        path, exact = options.out / STAGE_FILE.format(number + 1), ["stage.describe", "stage.move", "sample"]
        artifacts.write(Refiner(network, number), inputs, STAGE_OUTPUTS, path, keep_float=exact)
    (options.out / TOKENIZER_FILE).write_bytes(TOKENIZER.read_bytes())
    Manifest("vgt", config.labels, {"size": config.size, "stages": config.stages}).write(options.out)


if __name__ == "__main__":
    main()
