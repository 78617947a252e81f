"""Find the headings, paragraphs, tables, pictures and formulas of a PDF, in reading order.

    document = edgelayout.analyze("report.pdf")
    print(document.to_markdown())

`analyze` reads a whole file and returns a `Document`. `open` reads pages only as they are needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from edgelayout._core import VERSION as __version__
from edgelayout.document import Document
from edgelayout.errors import (
    CancelledError,
    DamagedPdfError,
    EdgeLayoutError,
    LimitError,
    MissingExtraError,
    ModelError,
    NotPdfError,
    PageRangeError,
    PasswordError,
    PdfError,
)
from edgelayout.reader import Pdf, analyze, open
from edgelayout.results import (
    Artifact,
    Block,
    BlockKind,
    Bookmark,
    Box,
    Cell,
    CellParagraph,
    Chunk,
    Destination,
    Formula,
    Heading,
    HeadingSource,
    HtmlSection,
    Label,
    LeftOut,
    Link,
    Metadata,
    Page,
    Paper,
    Place,
    Reason,
    Reference,
    Region,
    Role,
    Run,
    Section,
    Table,
    Tag,
    Word,
)

if TYPE_CHECKING:
    from edgelayout.text.rectangles import rectangles
    from edgelayout.text.search import Hit, Span
    from edgelayout.text.speech import Sentence, sentences, speaking_order
else:

    def __getattr__(name: str) -> object:
        """Search and speech are loaded when they are first used."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"edgelayout.text.{_MODULES[name]}"), name)


_MODULES = {
    "rectangles": "rectangles",
    **dict.fromkeys(["Hit", "Span"], "search"),
    **dict.fromkeys(["Sentence", "sentences", "speaking_order"], "speech"),
}

__all__ = [
    "Artifact",
    "Block",
    "BlockKind",
    "Bookmark",
    "Box",
    "CancelledError",
    "Cell",
    "CellParagraph",
    "Chunk",
    "DamagedPdfError",
    "Destination",
    "Document",
    "EdgeLayoutError",
    "Formula",
    "Heading",
    "HeadingSource",
    "Hit",
    "HtmlSection",
    "Label",
    "LeftOut",
    "LimitError",
    "Link",
    "Metadata",
    "MissingExtraError",
    "ModelError",
    "NotPdfError",
    "Page",
    "PageRangeError",
    "Paper",
    "PasswordError",
    "Pdf",
    "PdfError",
    "Place",
    "Reason",
    "Reference",
    "Region",
    "Role",
    "Run",
    "Section",
    "Sentence",
    "Span",
    "Table",
    "Tag",
    "Word",
    "__version__",
    "analyze",
    "open",
    "rectangles",
    "sentences",
    "speaking_order",
]
