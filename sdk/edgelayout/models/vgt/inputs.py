"""What VGT is shown of a page, upright and stretched to one size: its pixels, and its sub-words with their boxes."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tokenizers import Tokenizer

from edgelayout import _core
from edgelayout.boxes import Boxes, turned
from edgelayout.errors import ModelError

GRID_STRIDE = 4  # pixels to a cell of the grid, which is about half the height of a line
PAD = 0  # the sub-word of a cell with no text, in BERT's vocabulary and in `rasterise`
CACHED_WORDS = 30_000  # the vocabulary of some dozens of papers
# A longer word is a row of dots or a sentence in a script without spaces. Its start says enough about it.
MAX_WORD_CHARACTERS = 64


class Frame(NamedTuple):
    """The page turned so that its text is level, as the layout's graph has it."""

    turn: tuple[float, ...]
    sides: NDArray[np.float32]  # width, height, width, height: what a box in parts of the page is multiplied by

    @classmethod
    def of(cls, content: _core.Content, layout: _core.Layout) -> "Frame":
        page = turned(np.array([[0, 0, content.width, content.height]], np.float32), layout.turn)
        return cls(layout.turn, np.tile(page[0, 2:], 2))

    def image(self, pixels: NDArray[np.uint8], size: Sequence[int]) -> NDArray[np.uint8]:
        """The displayed page's pixels, grey and with `size` rows and columns."""
        quarters = {(1, 0): 0, (0, -1): 1, (-1, 0): 2, (0, 1): 3}[round(self.turn[0]), round(self.turn[1])]
        grey = Image.fromarray(pixels).convert("L").rotate(90 * quarters, expand=True)
        return np.asarray(grey.resize((size[1], size[0]), Image.Resampling.BICUBIC))

    def parts(self, boxes: Boxes) -> NDArray[np.float32]:
        """Boxes on the displayed page, in parts of this one."""
        return (turned(boxes, self.turn) / self.sides).astype(np.float32)


class SubWords(NamedTuple):
    ids: NDArray[np.int32]
    boxes: NDArray[np.float32]
    words: NDArray[np.intp]  # the word that each is a part of


class Splitter:
    def __init__(self, path: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # the library raises nothing narrower
            raise ModelError(f"{path} cannot be loaded: {error}") from error
        self._cached = lru_cache(CACHED_WORDS)(self._split)

    def _split(self, word: str) -> tuple[float, ...]:
        """For each sub-word: its id, and where in the word it starts and ends, from 0 to 1."""
        found = self._tokenizer.encode(word.encode(errors="replace").decode(), add_special_tokens=False)
        pieces = zip(found.ids, found.offsets, strict=True)
        return tuple(value for id, (start, end) in pieces for value in (id, start / len(word), end / len(word)))

    def __call__(self, words: Sequence[str], boxes: NDArray[np.float32]) -> SubWords:
        """A word's box is shared out by characters."""
        pieces = [self._cached(word[:MAX_WORD_CHARACTERS]) for word in words]
        table = np.fromiter(chain.from_iterable(pieces), np.float32).reshape(-1, 3)
        owner = np.repeat(np.arange(len(words)), np.fromiter(map(len, pieces), int) // 3)
        parts = boxes[owner]
        parts[:, ::2] = parts[:, :1] + table[:, 1:] * (parts[:, 2:3] - parts[:, :1])
        return SubWords(table[:, 0].astype(np.int32), parts, owner)
