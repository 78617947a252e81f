"""Tesseract as an OCR engine, for the scripts that the built-in one lacks. It runs as a program, once an image."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.errors import ModelError
from edgelayout.scans import Reading
from edgelayout.scans.spelling import is_right_to_left

# The words' boxes come as a table. It also parts Korean and Thai inside words, so the text has to say where spaces are.
SETTINGS = ("tessedit_create_tsv=1", "tessedit_create_txt=1", "preserve_interword_spaces=1")
# Modes of page segmentation. The first takes Korean syllables apart, and loses a fifth of the words.
FIND_COLUMNS, ONE_COLUMN = "3", "4"
TABLE_COLUMNS, WORD_LEVEL = 12, "5"
# Tesseract gives a word that is plainly right this confidence, of 100, and seldom more.
SURE_CONFIDENCE = 92


class _Word(NamedTuple):
    line: tuple[str, ...]
    text: str
    box: tuple[int, int, int, int]
    confidence: float


class Tesseract:
    """`languages` are Tesseract's, such as "rus" or "ara+eng". Raises `ModelError` if the program or one is missing."""

    def __init__(self, languages: str = "eng", *, program: str | os.PathLike[str] = "tesseract") -> None:
        self._languages, self._program = languages, os.fspath(program)
        installed = _installed_languages(self._program)
        if missing := [name for name in languages.split("+") if name not in installed]:
            raise ModelError(
                f"Tesseract has no data for the language {missing[0]!r}. Install it, or use {', '.join(installed)}."
            )

    def __call__(self, image: NDArray[np.uint8], /) -> list[Reading]:
        rows, columns, _ = image.shape
        pixmap = b"P6 %d %d 255\n" % (columns, rows) + image.tobytes()
        settings = [word for setting in SETTINGS for word in ("-c", setting)]
        mode = ONE_COLUMN if "kor" in self._languages.split("+") else FIND_COLUMNS
        answer = _run(self._program, ["stdin", "stdout", "-l", self._languages, "--psm", mode, *settings], pixmap)
        return [
            reading for _, line in groupby(_words(answer), lambda word: word.line) for reading in _readings([*line])
        ]


@lru_cache(4)
def _installed_languages(program: str) -> list[str]:
    return [name for name in _run(program, ["--list-langs"]).splitlines()[1:] if name != "osd"]


def _run(program: str, arguments: Sequence[str], given: bytes = b"") -> str:
    try:
        done = subprocess.run(
            [program, *arguments],
            input=given,
            capture_output=True,
            check=False,
            env={"OMP_THREAD_LIMIT": "1", **os.environ},  # its threads spin, and gain little
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise ModelError(f"{program} cannot be run: {error.strerror}. Install Tesseract, or give its path.") from error
    if done.returncode:
        raise ModelError(f"{program} failed: {' '.join(done.stderr.decode(errors='replace').split())}")
    return done.stdout.decode(errors="replace")


def _words(answer: str) -> Iterator[_Word]:
    """`answer` has the table and the text. Pieces that the text has no space between are joined."""
    rows = [line.split("\t") for line in answer.splitlines()]
    text, at, last = "\n".join(row[0] for row in rows if len(row) == 1), 0, None
    for level, _, *line, _, left, top, width, height, confidence, piece in (r for r in rows if len(r) == TABLE_COLUMNS):
        if level != WORD_LEVEL or not (piece := piece.strip()):
            continue
        x, y = int(left), int(top)
        word = _Word(tuple(line), piece, (x, y, x + int(width), y + int(height)), float(confidence))
        # The text lacks some spaces of right-to-left lines.
        if last and last.line == word.line and text.startswith(piece, at) and not is_right_to_left(piece):
            word = _Word(word.line, last.text + piece, _hull([last, word]), (last.confidence + word.confidence) / 2)
        elif last:
            yield last
        if (found := text.find(piece, at)) >= 0:
            at = found + len(piece)
        last = word
    if last:
        yield last


def _hull(words: Sequence[_Word]) -> tuple[int, int, int, int]:
    lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _readings(line: Sequence[_Word]) -> Iterator[Reading]:
    """All get the line's height and confidence, since a word's own depend on its letters."""
    x0, top, x1, bottom = _hull(line)
    confidence = float(np.average([word.confidence for word in line], weights=[len(word.text) for word in line]))
    for word in line:
        box = (word.box[0], top, word.box[2], bottom) if x1 - x0 > bottom - top else word.box
        yield Reading(word.text, box, min(max(confidence / SURE_CONFIDENCE, 0), 1))
