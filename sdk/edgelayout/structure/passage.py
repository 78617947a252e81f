"""A block while it is being put together."""

from typing import NamedTuple

from edgelayout.results import Block, Place, Region, runs
from edgelayout.structure.lines import LineJoiner


class Passage(NamedTuple):
    block: Block
    region: Region | None  # the upright region with which it begins; a notice has none


def extended(passage: Passage, place: Place, more: runs.Styled) -> Passage:
    """With the text of a further region."""
    block, text = passage.block, passage.block.text
    following = "".join([run.text for run in more])
    cut, glue = LineJoiner([text[-2000:], following]).seam(text, following)
    longer = block._replace(
        runs=runs.joined(block.runs, cut, glue, more),
        places=(*block.places, place),
        starts=(*block.starts, len(text) - cut + len(glue)),
    )
    return passage._replace(block=longer)
