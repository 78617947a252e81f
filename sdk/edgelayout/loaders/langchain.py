"""A document loader for LangChain."""

from collections.abc import Iterator
from typing import Any

from edgelayout.errors import MissingExtraError
from edgelayout.loaders import ChunkSource
from edgelayout.pdf.source import Source

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
except ModuleNotFoundError as error:
    raise MissingExtraError("This loader needs langchain-core. Install edgelayout[langchain].") from error


class EdgeLayoutLoader(BaseLoader):
    """Gives a document for each chunk of a file. It takes the options of `Document.chunks` and of `analyze`."""

    def __init__(self, source: Source, **options: Any) -> None:
        self._source, self._chunks = source, ChunkSource(**options)

    def lazy_load(self) -> Iterator[Document]:
        for text, metadata in self._chunks.read(self._source):
            yield Document(page_content=text, metadata=metadata)
