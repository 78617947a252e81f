"""Convert a corpus with Ray Data, into a Parquet table with one row for each PDF: path, Markdown, pages and error.

    python docs/examples/ray_corpus.py FOLDER OUT

On a cluster, both folders have to be where every node reaches them, such as s3://bucket/papers.
"""

import sys
from typing import Any

import ray

import edgelayout


def convert(row: dict[str, Any]) -> dict[str, Any]:
    """Each worker loads the model with its first file, and keeps it."""
    try:
        document = edgelayout.analyze(row["bytes"])
    except edgelayout.PdfError as error:
        return {"path": row["path"], "markdown": "", "pages": 0, "error": str(error)}
    faults = "; ".join(f"page {page.index + 1}: {page.error}" for page in document.pages if page.error)
    return {"path": row["path"], "markdown": document.to_markdown(), "pages": len(document.pages), "error": faults}


if __name__ == "__main__":
    source, target = sys.argv[1:]
    files = ray.data.read_binary_files(source, include_paths=True, file_extensions=["pdf"])
    files.map(convert).write_parquet(target)
