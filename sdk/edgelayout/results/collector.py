"""Keeps Python's cycle collector from visiting results.

A long document is half a million objects, and a full collection holds the GIL for a third of a second over them.
Results are immutable and form no cycles, so counting references frees them all.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from edgelayout import _core
from edgelayout.results.page import Page
from edgelayout.results.region import Region
from edgelayout.results.table import Table
from edgelayout.results.words import Words

Result = TypeVar("Result")


def untracked(result: Result) -> Result:
    """The same page, block or tuple of results, with all that it holds hidden from the collector."""
    _core.untrack(result, (Region, Words, Table, Page))
    return result


@contextmanager
def collector_paused() -> Iterator[None]:
    """For the few milliseconds in which results are made and then untracked. Collecting them meanwhile is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
