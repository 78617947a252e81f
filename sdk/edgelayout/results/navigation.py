"""What a file says about itself, and where its links lead."""

from typing import NamedTuple

from edgelayout.geometry import Box


class Metadata(NamedTuple):
    """A file's title, authors and language. Each is `None` or empty if the file does not give it."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    language: str | None = None  # a BCP 47 tag, such as "en-GB"


class Destination(NamedTuple):
    """Where a link within the file leads. `x` and `y` are in points, or `None` if the link does not give them."""

    page: int  # the page's index
    x: float | None = None
    y: float | None = None


class Link(NamedTuple):
    """A clickable area of a page, which has either a `url` or a `page`. A link that wraps has one for each line."""

    bbox: Box
    url: str | None = None  # an http, https or mailto address
    page: int | None = None  # these three are as in `Destination`
    x: float | None = None
    y: float | None = None
