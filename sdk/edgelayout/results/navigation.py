"""What a file says about itself, and where its links lead."""

from typing import NamedTuple

from edgelayout.geometry import Box


class Metadata(NamedTuple):
    """`None` or empty where the file does not say."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    language: str | None = None  # a BCP 47 tag, such as "en-GB"


class Destination(NamedTuple):
    """A point in the file, on the displayed page. A link may name only the page, or only how far down it."""

    page: int  # the page's index
    x: float | None = None
    y: float | None = None


class Link(NamedTuple):
    """An area of a page that leads to `url`, or else to `page`. A link over several lines has one for each."""

    bbox: Box
    url: str | None = None  # an http, https or mailto address
    page: int | None = None  # these three are as in `Destination`
    x: float | None = None
    y: float | None = None
