"""A table as it is printed. Training starts from the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.characters import is_mostly_right_to_left
from edgelayout.models.found import FoundPage, FoundRegion, split_words


class PrintedTable(NamedTuple):
    """Boxes are on the displayed page, where the text runs `angle` degrees clockwise from level."""

    words: Sequence[str]
    boxes: NDArray[np.float64]  # one for each word
    segments: Sequence[int] | NDArray[np.int32]  # for each word, an id that it shares with its neighbours on a line
    shapes: NDArray[np.float64]  # each rule's or rectangle's box, colour and flags
    angle: int
    font_size: float

    @classmethod
    def of(cls, page: FoundPage, region: FoundRegion) -> "PrintedTable":
        return cls(
            words=split_words(region.text),
            boxes=page.words.box[region.words],
            segments=page.words.segment[region.words],
            shapes=np.empty(0) if region.shapes is None else region.shapes,
            angle=region.angle,
            font_size=region.size,
        )

    def lattice(self, styles: str = "") -> _core.Lattice | None:
        """None if there is no text. `styles` has one character for each of the words' and their spaces, or none."""
        text = " ".join(self.words)
        return _core.Lattice.of(
            text=text,
            styles=styles,
            boxes=self.boxes,
            segments=self.segments,
            shapes=self.shapes,
            quarter_turns=(self.angle + 45) // 90 % 4,
            font_size=self.font_size,
            is_right_to_left=is_mostly_right_to_left(text),
        )
