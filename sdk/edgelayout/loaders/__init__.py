"""A file's chunks as the documents of retrieval frameworks. Each module needs the extra of its name."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from edgelayout.pdf.source import Source
from edgelayout.reader import analyze


class ChunkSource:
    """The options of `Document.chunks`. All others are passed to `edgelayout.analyze`."""

    def __init__(
        self,
        *,
        max_size: int = 2000,
        min_size: int = 0,
        overlap: int = 0,
        length: Callable[[str], int] = len,
        **options: Any,
    ) -> None:
        self._max_size, self._min_size, self._overlap, self._length = max_size, min_size, overlap, length
        self._options = options

    def read(self, source: Source) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """Each chunk's text, and its metadata in the types that JSON has."""
        document = analyze(source, **self._options)
        labels = {page.index: page.label for page in document.pages}
        path = os.fspath(source) if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
        of_file = {"source": path if isinstance(path, str) else None, "title": document.metadata.title}
        chunks = document.chunks(self._max_size, min_size=self._min_size, overlap=self._overlap, length=self._length)
        for chunk in chunks:
            first = chunk.pages[0]
            yield (
                chunk.text,
                {name: value for name, value in of_file.items() if value}
                | {
                    "page": first,
                    "page_label": labels[first] or str(first + 1),
                    "pages": list(chunk.pages),
                    "headings": list(chunk.headings),
                    "boxes": [{"page": place.page, "bbox": list(place.bbox)} for place in chunk.places],
                },
            )
