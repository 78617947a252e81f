"""A file that is open in a parser: its pages' pixels, and our errors in place of the parser's."""

import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.errors import DamagedPdfError, LimitError, PageRangeError
from edgelayout.pdf import POINTS_PER_INCH, open_parser
from edgelayout.pdf.source import Source, read_source
from edgelayout.results import Bookmark, Metadata


class OpenFile:
    def __init__(self, source: Source, password: str | None = None, backend: str = "pdfium") -> None:
        file = read_source(source, backend)
        self._name, self._origin = file.name, file.origin
        self._parser = open_parser(file, password, backend)

    def __len__(self) -> int:
        return self._parser.page_count

    @property
    def bookmarks(self) -> tuple[Bookmark, ...]:
        """The file's own bookmarks, as a flat sequence with levels. No page is analysed."""
        return self._parser.navigation.bookmarks()

    @property
    def metadata(self) -> Metadata:
        """The file's title, authors and language. No page is analysed."""
        return self._parser.navigation.metadata()

    @cached_property
    def page_labels(self) -> tuple[str | None, ...]:
        """The printed number of each page, such as "xii", or `None` where the file gives none."""
        return tuple(map(self._parser.navigation.label, range(len(self))))

    def render(self, index: int, dpi: float = 96, bbox: Sequence[float] | None = None) -> NDArray[np.uint8]:
        """Draw a page, or the part of it in `bbox`, and return RGB pixels of shape (height, width, 3)."""
        index = self._position(index)
        if not dpi > 0:
            raise ValueError(f"dpi must be positive, not {dpi}.")
        if bbox is not None and not (bbox[0] <= bbox[2] and bbox[1] <= bbox[3]):
            raise ValueError(f"A box is x0, y0, x1, y1 from the top left, which {tuple(bbox)} is not.")
        try:
            return self._parser.render(index, dpi / POINTS_PER_INCH, bbox)
        except (_core.Damaged, _core.OverLimit) as cause:
            raise self._page_error(index, "drawn", cause) from None

    def close(self) -> None:
        """Close the file and free its memory. Pages and documents that were returned stay valid."""
        self._parser.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _position(self, index: int) -> int:
        index, count = operator.index(index), len(self)
        if not -count <= index < count:
            raise PageRangeError(f"{self._name} has no page at index {index}: its indices run from 0 to {count - 1}.")
        return index % count

    def _page_error(self, index: int, action: str, cause: Exception) -> DamagedPdfError | LimitError:
        kind = LimitError if isinstance(cause, _core.OverLimit) else DamagedPdfError
        return kind(f"Page {index + 1} of {self._name} cannot be {action}: {cause}.")
