"""Export a trained VILA network as a model folder."""

import argparse
from pathlib import Path

import torch

from edgelayout.models.manifest import NETWORK_FILE, TOKENIZER_FILE, Manifest
from edgelayout.models.vila.hints import CONTEXT, HINTS, WORD_HINTS
from edgelayout.models.vila.lexicon import PIECES
from export.artifacts import Artifacts, Precision
from export.models.vila.checkpoint import Checkpoint
from export.models.vila.roles import ROLES

INT8 = Artifacts(Precision.INT8)


def export(checkpoint: Checkpoint, folder: Path, artifacts: Artifacts = INT8) -> None:
    network, scheme = checkpoint.network, checkpoint.network.scheme
    size = (2, 7)
    words = (*size, scheme.group_words) if scheme.method == "h-vila" else size
    example = {
        "pieces": torch.ones(*words, PIECES, dtype=torch.int32),
        "boxes": torch.zeros(*size, 4),
        "hints": torch.zeros(*size, HINTS),
    }
    if scheme.method == "h-vila":
        example["word_hints"] = torch.zeros(*words, WORD_HINTS.stop)
    if scheme.context:
        example["context"] = torch.zeros(*size, CONTEXT, dtype=torch.int32)
    folder.mkdir(parents=True, exist_ok=True)
    dynamic = dict.fromkeys(example, (0, 1))
    artifacts.write(network, example, ["roles"], folder / NETWORK_FILE, dynamic=dynamic, keep_float=["boxes", "hints"])
    (folder / TOKENIZER_FILE).write_text(checkpoint.tokenizer_json, encoding="utf-8")
    Manifest("vila", ROLES, checkpoint.settings).write(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder that training wrote, or any VILA model folder")
    parser.add_argument("out", type=Path, help="model folder to write")
    Artifacts.add_options(parser)
    options = parser.parse_args()
    export(Checkpoint.read(options.run), options.out, Artifacts.from_options(options))


if __name__ == "__main__":
    main()
