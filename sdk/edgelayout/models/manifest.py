"""What a model folder says about itself."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from edgelayout import _core
from edgelayout.errors import ModelError

MANIFEST_FILE, TOKENIZER_FILE = "manifest.json", "tokenizer.json"
NETWORK_FILE = "model.onnx"
FORMAT_VERSION = 1
# For each architecture, the version of the inputs that this release computes.
FEATURE_VERSIONS = {
    "glam": _core.FEATURE_VERSION,
    "vila": 1,
    "vgt": 1,
    "ensemble": 1,
    "tables": 2,
    "structure": 1,
    "running": 1,
    "paper": 1,
}


class _Settings(dict[str, Any]):
    path: Path

    def __missing__(self, name: str) -> Any:
        raise ModelError(f"{self.path} is not a model manifest: it lacks {name!r}.")


class Manifest(NamedTuple):
    architecture: str
    labels: tuple[str, ...]
    settings: Mapping[str, Any]  # the architecture's own keys

    def write(self, folder: Path) -> None:
        versions = {"feature_version": FEATURE_VERSIONS[self.architecture], "format_version": FORMAT_VERSION}
        fields = {"labels": self.labels, **self.settings, "architecture": self.architecture, **versions}
        (folder / MANIFEST_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST_FILE
        try:
            fields = _Settings(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(f"{path} is not a model manifest: {error!r}.") from error
        fields.path = path

        def check(name: str, *known: object) -> None:
            if fields[name] not in known:
                raise ModelError(
                    f"{path} has {name} {fields[name]!r}, but this release reads {', '.join(map(repr, known))}. "
                    "Upgrade edgelayout to the release that made the model."
                )

        check("format_version", FORMAT_VERSION)
        check("architecture", *FEATURE_VERSIONS)
        check("feature_version", FEATURE_VERSIONS[fields["architecture"]])
        labels = fields["labels"]
        if not (isinstance(labels, list) and labels and all(isinstance(label, str) for label in labels)):
            raise ModelError(f"{path} is not a model manifest: its labels must be a list of names.")
        return cls(fields["architecture"], tuple(labels), fields)
