"""Where something is in a file."""

from typing import NamedTuple

from edgelayout.geometry import Box


class Place(NamedTuple):
    """A box on a page."""

    page: int  # the page's index in the file
    bbox: Box
