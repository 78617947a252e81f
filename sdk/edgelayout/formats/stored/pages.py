"""The pages of a saved result, whose regions and links are unpacked when they are first used.

They are two thirds of the work of loading, and an app that shows the blocks needs only the few that it highlights on.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

from edgelayout.results import Page

DEFERRED = "regions", "links"
_AT_HAND = [field.name for field in fields(Page) if field.name not in DEFERRED]


class _SavedPage(Page):
    """Its deferred fields are not set, so that asking for one goes to `__getattr__`. A copy of it is a plain `Page`."""

    __slots__ = ("_whole",)
    _whole: Callable[[], Page]

    def __new__(cls, *values: Any, **named: Any) -> Any:
        return Page(*values, **named)

    def __getattr__(self, name: str) -> Any:
        if name not in DEFERRED:
            raise AttributeError(f"'Page' object has no attribute {name!r}")
        object.__setattr__(self, name, value := getattr(self._whole(), name))
        return value

    def __eq__(self, other: object) -> bool:
        return self._whole() == other

    def __hash__(self) -> int:
        return hash(self._whole())

    def __repr__(self) -> str:
        return repr(self._whole())

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Page, tuple(getattr(self, field.name) for field in fields(Page))


def deferred_pages(bare: Sequence[Page], unpack: Callable[[], Sequence[Page]]) -> tuple[Page, ...]:
    """`bare` has the pages without their deferred fields. `unpack` gives them whole, and is called once."""
    unpack_once = cache(unpack)

    def deferred(at: int) -> Page:
        page = object.__new__(_SavedPage)
        for name in _AT_HAND:
            object.__setattr__(page, name, getattr(bare[at], name))
        object.__setattr__(page, "_whole", lambda: unpack_once()[at])
        return page

    return tuple(map(deferred, range(len(bare))))
