"""The short notation in which a sheet's draft is corrected. docs/training/own-pages.md describes it."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from edgelayout.boxes import areas, intersections
from export.data.boxes import Box
from export.data.pageset import LabelledPage, LabelledRegion
from export.labelling.sheet import LEGEND, Sheet, pixels_per_point

LABELS = {letter: label for label, (letter, _) in LEGEND.items()}
FIGURES = "table", "picture", "formula"  # their boxes take in shapes as well as words
# A rough box takes in the shapes that reach no further out of it than this, in pixels.
SNAP_PIXELS = 12
# If its words and shapes fill less of a picture's rough box, the picture is part of a larger image.
LEAST_SNAPPED_SHARE = 0.5
MAX_OVERLAP = 0.5  # of the smaller of two regions

_LETTERS = rf"(?P<letters>[{''.join(LABELS)}]+|\?)"
_NUMBERS = r"\d+(?:\.\.\d+)?"
DELETE = re.compile(rf"-(?P<numbers>{_NUMBERS}(?:,{_NUMBERS})*)")
RELABEL = re.compile(rf"(?P<numbers>{_NUMBERS}(?:,{_NUMBERS})*) ?{_LETTERS}")
REGROUP = re.compile(rf"\+?(?P<numbers>{_NUMBERS}(?:\+{_NUMBERS})*) ?{_LETTERS}(?P<cuts> ?/[\d/ *{''.join(LABELS)}]+)?")
NEW_BOX = re.compile(rf"{_LETTERS} (?P<box>\d+ \d+ \d+ \d+)")


@dataclass(eq=False)
class Piece:
    letters: str  # the likeliest label first; "?" for none
    words: NDArray[np.bool_]
    frame: Box | None = None  # of a figure; other pieces are as large as their words


class Editor:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.scale = sheet, pixels_per_point(sheet.page)
        words, drafted = np.array(sheet.words).reshape(-1, 4), np.array([region["bbox"] for region in self.draft])
        # This leaves out watermarks and line numbers.
        self.words = words[intersections(words, drafted.reshape(-1, 4)).max(axis=1, initial=0) >= areas(words) / 2]
        self.centres = (self.words[:, :2] + self.words[:, 2:]) / 2
        self.pieces = [Piece(LEGEND[r["label"]][0], self._within(Box(*r["bbox"])), Box(*r["bbox"])) for r in self.draft]
        self.numbered = dict(enumerate(self.pieces, 1))
        # A word that lies in several regions belongs to the smallest.
        taken = np.zeros(len(self.words), bool)
        for piece in sorted(self.pieces, key=lambda piece: self._box(piece).area):
            piece.words, taken = piece.words & ~taken, taken | piece.words
            self._relabel(piece, piece.letters)

    @property
    def draft(self) -> list[LabelledRegion]:
        return self.sheet.page["regions"]

    def apply(self, edit: str) -> None:
        if match := DELETE.fullmatch(edit):
            self._take(match["numbers"])
        elif match := RELABEL.fullmatch(edit):
            for piece in self._named(match["numbers"]):
                self._relabel(piece, match["letters"])
        elif match := REGROUP.fullmatch(edit):
            self._regroup(self._take(match["numbers"]), match["letters"], match["cuts"])
        elif match := NEW_BOX.fullmatch(edit):
            self._add_box(match["letters"], Box(*(int(value) / self.scale for value in match["box"].split())))
        else:
            raise ValueError(f"{edit!r} is not an edit")

    def result(self) -> LabelledPage:
        regions: list[LabelledRegion] = []
        for piece in self.pieces:
            if piece.letters != "?" and (piece.words.any() or (piece.frame and LABELS[piece.letters[0]] in FIGURES)):
                first, *others = (LABELS[letter] for letter in piece.letters)
                region = self._box(piece).labelled(first)
                regions.append(region | {"alternatives": others} if others else region)
        is_partial = any(piece.letters == "?" for piece in self.pieces) or bool(self._stray_words())
        return self.sheet.page | {"regions": regions, "partial": is_partial}

    def doubts(self) -> list[str]:
        """What is most likely a slip. Text on a picture is not, since a picture may be its backdrop."""
        boxes = [Box(*region["bbox"]) for region in self.result()["regions"] if region["label"] != "picture"]
        doubts = [
            f"regions overlap at {self._in_pixels(a.clipped(b))}"
            for a, b in combinations(boxes, 2)
            if a.clipped(b).area > MAX_OVERLAP * min(a.area, b.area)
        ]
        if stray := self._stray_words():
            doubts.append(f"{len(stray)} words within {self._in_pixels(Box.around(stray))} are in no region")
        return doubts

    def _stray_words(self) -> list[list[float]]:
        covered = [piece.words | self._within(piece.frame) if piece.frame else piece.words for piece in self.pieces]
        return [box for box, *places in zip(self.words.tolist(), *covered, strict=True) if not any(places)]

    def _in_pixels(self, box: Box) -> str:
        return " ".join(str(round(value * self.scale)) for value in box)

    def _within(self, box: Box) -> NDArray[np.bool_]:
        return np.asarray(((self.centres >= box[:2]) & (self.centres <= box[2:])).all(axis=1))

    def _box(self, piece: Piece) -> Box:
        return piece.frame or Box.around(self.words[piece.words].tolist())

    def _named(self, numbers: str) -> list[Piece]:
        ranges = [[int(end) for end in part.split("..")] for part in re.split("[,+]", numbers)]
        named = [number for ends in ranges for number in range(ends[0], ends[-1] + 1)]
        if unknown := [number for number in named if self.numbered.get(number) not in self.pieces]:
            raise ValueError(f"there is no region {unknown[0]}, or an earlier edit has replaced it")
        return [self.numbered[number] for number in named]

    def _take(self, numbers: str) -> list[Piece]:
        taken = self._named(numbers)
        self.pieces = [piece for piece in self.pieces if piece not in taken]
        return taken

    def _relabel(self, piece: Piece, letters: str) -> None:
        """Text gives up its frame. A region without words has nothing else, and may be a logo taken for text."""
        piece.letters = letters
        if LABELS.get(letters[0]) not in FIGURES and piece.words.any():
            piece.frame = None

    def _regroup(self, parts: list[Piece], letters: str, cuts: str | None) -> None:
        words = np.any([part.words for part in parts], axis=0)
        if not cuts:
            boxes = [self._box(part) for part in parts if part.frame or part.words.any()]
            self.pieces.append(Piece(letters, words, Box.around(boxes) if LABELS.get(letters[0]) in FIGURES else None))
            return
        heights, starts = self.centres[:, 1], [(-np.inf, letters)]
        if "*" in cuts:
            levels, least = np.sort(heights[words]), np.median(self.words[words, 3] - self.words[words, 1]) / 2
            starts += [(level, letters) for level in levels[1:][np.diff(levels) > least]]
        for height, own in re.findall(r"(\d+) ?([A-Z]*)", cuts):
            starts.append((int(height) / self.scale, own or starts[-1][1]))
        for (top, own), (bottom, _) in zip(starts, [*starts[1:], (np.inf, "")], strict=True):
            if not (inside := words & (heights >= top) & (heights < bottom)).any():
                raise ValueError(f"the cuts {cuts.strip()} leave a part without words")
            self.pieces.append(Piece(own, inside))

    def _add_box(self, letters: str, rough: Box) -> None:
        """It takes the words within it from all other regions, and replaces the figures that lie in it."""
        words, label = self._within(rough), LABELS.get(letters[0])
        frame = self._snapped(rough, words, label) if label in FIGURES else None
        if not (frame or words.any() or letters == "?"):
            raise ValueError(f"there are no words within {self._in_pixels(rough)}")
        for piece in self.pieces:
            is_emptied = piece.words.any() and words[piece.words].all() and LABELS.get(piece.letters[0]) != "picture"
            is_covered = frame and piece.frame and piece.frame.clipped(frame).area > MAX_OVERLAP * piece.frame.area
            piece.words, piece.frame = piece.words & ~words, None if is_emptied or is_covered else piece.frame
        self.pieces.append(Piece(letters, words, frame))

    def _snapped(self, rough: Box, words: NDArray[np.bool_], label: str | None) -> Box:
        reach = SNAP_PIXELS / self.scale
        wide = Box(rough.x0 - reach, rough.y0 - reach, rough.x1 + reach, rough.y1 + reach)
        shapes = [Box(*shape) for shape in self.sheet.shapes]
        inside = [shape for shape in shapes if wide.clipped(shape) == shape] + self.words[words].tolist()
        if not inside or (label == "picture" and Box.around(inside).area < LEAST_SNAPPED_SHARE * rough.area):
            return rough
        return Box.around(inside)
