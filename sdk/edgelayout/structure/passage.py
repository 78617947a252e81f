"""A block while it is being put together."""

from typing import NamedTuple

from edgelayout.results import Block, Region


class Passage(NamedTuple):
    block: Block
    region: Region | None  # the upright region with which it begins; a notice has none
