"""VILA: a text encoder that is told of a page's lines or blocks gives each word a role."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import MissingExtraError, ModelError
from edgelayout.models.base import ParsedPage
from edgelayout.models.found import FoundPage
from edgelayout.models.manifest import NETWORK_FILE, TOKENIZER_FILE, Manifest
from edgelayout.models.vila.lexicon import Lexicon
from edgelayout.models.vila.sequence import METHODS, Inputs, Scheme, encode, windows
from edgelayout.models.vila.words import GROUPS, PageWords, page_words
from edgelayout.results import as_role
from edgelayout.runtime import Engine, Forward
from edgelayout.runtime.sizes import at_fixed_sizes

# Pages, and windows, that go to a GPU at once. On a CPU one window fills the core, and a batch only adds padding.
GPU_BATCH = 16


class Vila:
    def __init__(
        self, labels: Sequence[str], scheme: Scheme, lexicon: Lexicon, network: Forward, batch: int = 1
    ) -> None:
        self.labels, self.scheme, self.lexicon, self.network = tuple(map(as_role, labels)), scheme, lexicon, network
        self.batch_pages = batch

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, engine: Engine) -> "Vila":
        scheme = Scheme(*(manifest.settings[name] for name in Scheme._fields))
        are_counts = all(isinstance(count, int) and count > 0 for count in (scheme.window, scheme.group_words))
        if scheme.method not in METHODS or scheme.groups not in tuple(GROUPS) or not are_counts:
            raise ModelError(f"The manifest in {folder} describes no VILA model: {scheme}.")
        try:
            lexicon = Lexicon((folder / TOKENIZER_FILE).read_text(encoding="utf-8"))
        except MissingExtraError:
            raise
        except Exception as error:  # the tokenizer raises no narrower class
            raise ModelError(f"{folder / TOKENIZER_FILE} cannot be loaded: {error}") from error
        network = engine.load(folder / NETWORK_FILE)
        if list(network.output_shapes.get("roles", []))[2:] != [len(manifest.labels)]:
            raise ModelError(f"The network in {folder} does not fit the labels in its manifest.")
        forward = at_fixed_sizes(network, axis=1, most=scheme.window) if engine.wants_fixed_sizes else network
        return cls(manifest.labels, scheme, lexicon, forward, 1 if engine.device == "cpu" else GPU_BATCH)

    def tag(self, pages: Sequence[ParsedPage], found: Sequence[FoundPage]) -> list[list[str]]:
        """For each page, one role a word."""
        words = [page_words(page, regions) for page, regions in zip(pages, found, strict=True)]
        return [[*map(self.labels.__getitem__, indices.tolist())] for indices in self.predict(words)]

    def predict(self, pages: Sequence[PageWords]) -> list[NDArray[np.intp]]:
        """For each word of each page, the index of its role in `labels`."""
        encoded = [encode(page, self.lexicon, self.scheme) if page.texts else None for page in pages]
        spans = [windows(len(page.inputs["boxes"]), self.scheme.window) if page else [] for page in encoded]
        answers = self._answers(
            [
                {name: rows[window] for name, rows in page.inputs.items()}
                for page, page_spans in zip(encoded, spans, strict=True)
                if page
                for window, _ in page_spans
            ]
        )
        return [
            np.concatenate([next(answers)[kept] for _, kept in page_spans])[page.positions]
            if page
            else np.empty(0, np.intp)
            for page, page_spans in zip(encoded, spans, strict=True)
        ]

    def _answers(self, parts: Sequence[Inputs]) -> Iterator[NDArray[np.intp]]:
        for first in range(0, len(parts), self.batch_pages):
            yield from self.network(stacked(parts[first : first + self.batch_pages]))[0].argmax(axis=-1)


def stacked(parts: Sequence[Inputs]) -> Inputs:
    """A batch, padded with zeros."""
    longest = max(len(part["boxes"]) for part in parts)
    batch = {name: np.zeros((len(parts), longest, *rows.shape[1:]), rows.dtype) for name, rows in parts[0].items()}
    for number, part in enumerate(parts):
        for name, rows in part.items():
            batch[name][number, : len(rows)] = rows
    return batch
