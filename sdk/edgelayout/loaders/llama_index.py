"""A reader for LlamaIndex."""

from collections.abc import Iterator, Mapping
from typing import Any

from edgelayout.errors import MissingExtraError
from edgelayout.loaders import ChunkSource
from edgelayout.pdf.source import Source

try:
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document
except ModuleNotFoundError as error:
    raise MissingExtraError("This reader needs llama-index-core. Install edgelayout[llama-index].") from error

# LlamaIndex puts all other metadata in front of the text that it embeds and shows to a model.
FOR_APPS_ONLY = "source", "page", "pages", "boxes"


class EdgeLayoutReader(BaseReader):
    """Gives a document for each chunk of a file. It takes the options of `Document.chunks` and of `analyze`."""

    def __init__(self, **options: Any) -> None:
        self._chunks = ChunkSource(**options)

    def lazy_load_data(
        self, file: Source, extra_info: Mapping[str, Any] | None = None, fs: Any = None
    ) -> Iterator[Document]:
        """`SimpleDirectoryReader` passes `extra_info`, which is added to the metadata, and an fsspec file system."""
        named = {"source": str(file)} if fs else {}
        for text, metadata in self._chunks.read(fs.cat_file(str(file)) if fs else file):
            yield Document(
                text=text,
                metadata={**named, **metadata, **(extra_info or {})},
                excluded_embed_metadata_keys=list(FOR_APPS_ONLY),
                excluded_llm_metadata_keys=list(FOR_APPS_ONLY),
            )
