"""What the two stored forms of a result share, and the packed one. JSON is in the folder above."""

from collections.abc import Sequence
from typing import NamedTuple

from edgelayout.results import Block, Bookmark, Heading, LeftOut, Metadata, Page, Paper


class Result(NamedTuple):
    """All that is stored of a document."""

    pages: tuple[Page, ...]
    outline: tuple[Heading, ...]
    left_out: tuple[LeftOut, ...] | None  # None if the stored form does not say
    paper: Paper | None
    bookmarks: Sequence[Bookmark]  # to find the structure again after a correction
    metadata: Metadata
    blocks: tuple[Block, ...] | None = None  # JSON has none


class Malformed(Exception):
    """Its message says what is wrong in a stored result, and where."""
