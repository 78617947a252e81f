"""What a word's spelling tells a network: its word pieces, and the shape that an uncased tokenizer would lose."""

import re
import struct
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import MissingExtraError

# The rows of the embedding table that come before the tokenizer's. BOUNDARY is the paper's [BLK].
PADDING, BOUNDARY, UNKNOWN, RESERVED = range(4)
# A word takes one position, which holds its first three pieces and its last. Few words have more.
PIECES = 4
# Of a longer word, such as an address or a line of Chinese, only the two ends are read.
MAX_CHARACTERS = 32
# About ten megabytes, and the vocabulary of some hundred papers.
CACHED_WORDS = 1 << 16

SHAPES = [
    re.compile(pattern).search
    for pattern in (
        r"\d",
        r"^[\d.,]+$",
        r"^[(\[]?(\d{1,3}|[a-z]|[ivx]+)[.)\]]$",  # a marker or a number in brackets
        r"(?<!\d)(19|20)\d\d(?!\d)",
        r"\.$",
        r"[,;]$",
        r":$",
        r"@|://|www\.",
        r"[=+<>|\u0370-\u03ff\u2190-\u22ff\U0001d400-\U0001d7ff]",  # signs of mathematics
        r"^[^\w(\[]$",  # a bullet, a dash or a lone sign
    )
]
SHAPE_BITS = len(SHAPES) + 5  # three more for case, and two for length
_ROW = struct.Struct(f"{PIECES + 1}i")


class Lexicon:
    def __init__(self, tokenizer_json: str) -> None:
        try:
            from tokenizers import Tokenizer
        except ImportError as error:
            raise MissingExtraError("VILA needs tokenizers. Install edgelayout[vila].") from error
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._unknown = self._tokenizer.token_to_id(getattr(self._tokenizer.model, "unk_token", None) or "")
        self._cached_row = lru_cache(CACHED_WORDS)(self._row)

    def look_up(self, words: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Each word's rows in the embedding table, and the bits of its shape."""
        rows = np.frombuffer(b"".join(map(self._cached_row, map(_ends, words))), np.int32).reshape(-1, PIECES + 1)
        return rows[:, :PIECES], rows[:, PIECES]

    def _row(self, word: str) -> bytes:
        # The tokenizer refuses a lone surrogate. The space marks a word's start for those of RoBERTa's kind.
        ids = self._tokenizer.encode(" " + word.encode(errors="replace").decode(), add_special_tokens=False).ids
        if len(ids) > PIECES:
            del ids[PIECES - 1 : -1]
        pieces = [UNKNOWN if piece == self._unknown else piece + RESERVED for piece in ids] or [UNKNOWN]
        shape = 0
        for test in (word[:1].isupper(), word.isupper(), word.islower(), len(word) > 2, len(word) > 6):
            shape = 2 * shape + test
        for search in SHAPES:
            shape = 2 * shape + (search(word) is not None)
        return _ROW.pack(*pieces, *[PADDING] * (PIECES - len(pieces)), shape)


def _ends(word: str) -> str:
    return word if len(word) <= MAX_CHARACTERS else word[: MAX_CHARACTERS // 2] + word[-MAX_CHARACTERS // 2 :]
