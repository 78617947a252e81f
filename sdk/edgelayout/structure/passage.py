"""A block while it is being put together."""

from collections.abc import Sequence
from typing import NamedTuple

from edgelayout.regions.lines import LineJoiner
from edgelayout.results import Block, Place, Region, runs

# This much of the text before a break is evidence on how the broken word is spelt.
SEAM_CHARACTERS = 2000


class Passage(NamedTuple):
    block: Block
    region: Region | None  # the upright region with which it begins; a notice has none


class Part(NamedTuple):
    """The text of a further region of a block."""

    place: Place
    text: runs.Styled


def _joined(texts: Sequence[runs.Styled], seams: Sequence[tuple[int, str]]) -> runs.Styled:
    """By halves, since copying the whole for each part would be quadratic in an endless paragraph."""
    if not seams:
        return texts[0]
    half = len(texts) // 2
    return runs.joined(_joined(texts[:half], seams[: half - 1]), *seams[half - 1], _joined(texts[half:], seams[half:]))


def extended(passage: Passage, parts: Sequence[Part]) -> Passage:
    if not parts:
        return passage
    block, tail = passage.block, passage.block.text
    length, seams, starts = len(tail), [], []
    for part in parts:
        following = "".join([run.text for run in part.text])
        tail = tail[-SEAM_CHARACTERS:]
        cut, glue = LineJoiner([tail, following]).seam(tail, following)
        seams.append((cut, glue))
        starts.append(length - cut + len(glue))
        length, tail = starts[-1] + len(following), tail[: len(tail) - cut] + glue + following
    longer = block._replace(
        runs=_joined([block.runs, *(part.text for part in parts)], seams),
        places=(*block.places, *(part.place for part in parts)),
        starts=(*block.starts, *starts),
    )
    return Passage(longer, passage.region)
