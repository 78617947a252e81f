"""The links that a parser found on a page, as results."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote

from edgelayout import _core
from edgelayout.geometry import Box
from edgelayout.results.navigation import Destination, Link

# An address as the file has it, or the fields of a `Destination`.
ParsedLink = bytes | tuple[int, float | None, float | None]

_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_make = tuple.__new__  # twice as quick as a class's `_make`, and a page of an index has hundreds of links


@lru_cache(maxsize=256)
def safe_address(address: bytes) -> str | None:
    """Only links to the web and to mail get through, with nothing in them that could end an attribute or a link."""
    quoted = quote(address.strip(), safe="%/:?#@!$&*+,;=~")
    quoted = f"http://{quoted}" if quoted.startswith("www.") else quoted
    return quoted if _SAFE_ADDRESS.match(quoted) else None


def link_targets(links: Sequence[ParsedLink]) -> tuple[str | Destination | None, ...]:
    """Where each of a content's links leads. `None` stands for an address that was refused."""
    return tuple([safe_address(link) if isinstance(link, bytes) else _make(Destination, link) for link in links])


def page_links(content: _core.Content) -> tuple[Link, ...]:
    """From the top of the page down."""
    links = []
    for box, link in sorted(zip(content.link_boxes, content.links, strict=True), key=lambda pair: pair[0][1::-1]):
        if not isinstance(link, bytes):
            links.append(_make(Link, (_make(Box, box), None, *link)))
        elif url := safe_address(link):
            links.append(Link(_make(Box, box), url))
    return tuple(links)
