"""A part of the body as HTML."""

from typing import NamedTuple


class HtmlSection(NamedTuple):
    """The HTML from one heading to the next. A long section comes in parts, of which only the first has a `heading`."""

    heading: str
    level: int  # of the heading, as in the outline
    pages: tuple[int, ...]  # the indices of those that its blocks are on
    html: str  # one <section> element
