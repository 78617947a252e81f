"""Write a training run, or any VILA model folder again, as a model folder."""

from collections.abc import Sequence

import torch

from edgelayout.models.manifest import NETWORK_FILE, TOKENIZER_FILE, Manifest
from edgelayout.models.vila.hints import CONTEXT, HINTS, WORD_HINTS
from edgelayout.models.vila.lexicon import PIECES
from export.artifacts import Artifacts
from export.models.vila.checkpoint import TrainedTagger
from export.models.vila.roles import ROLES


def main(arguments: Sequence[str] | None = None) -> None:
    options = Artifacts.make_parser(__doc__).parse_args(arguments)
    tagger, folder, artifacts = TrainedTagger.read(options.run), options.out, Artifacts.from_options(options)
    network, scheme = tagger.network, tagger.network.scheme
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
    dynamic = dict.fromkeys(example, (0, 1))
    artifacts.write(network, example, ["roles"], folder / NETWORK_FILE, dynamic=dynamic, keep_float=["boxes", "hints"])
    (folder / TOKENIZER_FILE).write_text(tagger.tokenizer_json, encoding="utf-8")
    Manifest("vila", ROLES, tagger.settings).write(folder)


if __name__ == "__main__":
    main()
