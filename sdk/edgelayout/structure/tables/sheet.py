"""A table up to the point where its rows are decided. Training starts from the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgelayout.models.found import FoundPage, FoundRegion, split_words
from edgelayout.structure.tables.columns import Border, find_borders, place
from edgelayout.structure.tables.features import Features, describe, ruled_shares
from edgelayout.structure.tables.frame import Boxes, bounded, upright
from edgelayout.structure.tables.phrases import PhraseLine, find_lines
from edgelayout.structure.tables.rules import Rules, find_rules


class Sheet(NamedTuple):
    lines: list[PhraseLine]
    borders: list[Border]
    level: Rules
    upright: Rules
    ruled: list[float]  # for each line, the part of the table's width that has a rule just above it
    features: Features


class PrintedTable(NamedTuple):
    """Boxes are on the displayed page, where the text runs `angle` degrees clockwise from level."""

    words: Sequence[str]
    boxes: Boxes  # one for each word
    segments: Sequence[int]  # for each word, an id that it shares with the words that stand close to it on its line
    rules: Boxes
    angle: int
    font_size: float

    @classmethod
    def of(cls, page: FoundPage, region: FoundRegion) -> "PrintedTable":
        return cls(
            words=split_words(region.text),
            boxes=page.words.box[region.words],
            segments=page.words.segment[region.words].tolist(),
            rules=np.empty((0, 4)) if region.rules is None else region.rules,
            angle=region.angle,
            font_size=region.size,
        )


def read_sheet(table: PrintedTable) -> Sheet | None:
    """None if there are no words."""
    if not len(table.boxes):
        return None
    words, rules = upright(
        " ".join(table.words), bounded(table.boxes), bounded(table.rules), table.angle, table.font_size
    )
    level_rules, upright_rules = find_rules(rules)
    if not (lines := find_lines(table.words, words.tolist(), table.segments, upright_rules)):
        return None
    borders = find_borders(lines, upright_rules)
    lines = place(lines, borders)
    ruled = ruled_shares(lines, level_rules)
    return Sheet(lines, borders, level_rules, upright_rules, ruled, describe(lines, borders, level_rules, ruled))
