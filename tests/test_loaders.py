import importlib
import json
import shutil
import socket
import sys

import pytest
from pdfs import SAMPLE

import edgelayout

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was attempted"))


def check_metadata(metadata, chunk):
    assert json.loads(json.dumps(metadata)) == metadata
    assert (metadata["page"], metadata["pages"], metadata["page_label"]) == (0, [0], "1")
    assert metadata["headings"] == list(chunk.headings)
    assert [(box["page"], tuple(box["bbox"])) for box in metadata["boxes"]] == list(chunk.places)


def test_langchain_gets_the_chunks_and_can_retrieve_them():
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    from edgelayout.loaders.langchain import EdgeLayoutLoader

    documents = EdgeLayoutLoader(SAMPLE, max_size=400, overlap=50, pages=[0]).load()
    for document, chunk in zip(documents, edgelayout.analyze(SAMPLE).chunks(400, overlap=50), strict=True):
        assert (document.page_content, document.metadata["source"]) == (chunk.text, str(SAMPLE))
        check_metadata(document.metadata, chunk)
    store = InMemoryVectorStore.from_documents(documents, DeterministicFakeEmbedding(size=16))
    assert store.similarity_search(documents[2].page_content, k=1)[0].metadata == documents[2].metadata
    assert "source" not in next(EdgeLayoutLoader(SAMPLE.read_bytes()).lazy_load()).metadata


def test_llama_index_reads_a_folder_and_embeds_no_boxes(tmp_path):
    from llama_index.core import MockEmbedding, SimpleDirectoryReader, VectorStoreIndex
    from llama_index.core.schema import MetadataMode

    from edgelayout.loaders.llama_index import EdgeLayoutReader

    path, reader = shutil.copy(SAMPLE, tmp_path), EdgeLayoutReader(max_size=400)
    documents = SimpleDirectoryReader(tmp_path, file_extractor={".pdf": reader}, raise_on_error=True).load_data()
    for document, chunk in zip(documents, edgelayout.analyze(SAMPLE).chunks(400), strict=True):
        assert (document.text, document.metadata["file_name"]) == (chunk.text, "sample.pdf")
        check_metadata(document.metadata, chunk)
        assert "bbox" not in document.get_content(MetadataMode.EMBED)
    assert [document.metadata["source"] for document in reader.load_data(path)] == [path] * len(documents)
    index = VectorStoreIndex(documents, embed_model=MockEmbedding(embed_dim=4))
    assert index.as_retriever().retrieve("frost")[0].metadata["boxes"]


@pytest.mark.parametrize(("name", "extra"), [("langchain", "langchain"), ("llama_index", "llama-index")])
def test_a_missing_framework_names_its_extra(name, extra, monkeypatch):
    monkeypatch.delitem(sys.modules, f"edgelayout.loaders.{name}", raising=False)
    for module in ("langchain_core.document_loaders", "llama_index.core.readers.base"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(edgelayout.MissingExtraError, match=rf"edgelayout\[{extra}\]"):
        importlib.import_module(f"edgelayout.loaders.{name}")
