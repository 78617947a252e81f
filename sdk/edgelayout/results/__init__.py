"""The results: immutable, picklable, and independent of the file that they came from."""

from edgelayout.results.document import Block, BlockKind, Chunk, Document, Heading, Place
from edgelayout.results.page import Label, Page, Region, as_label
from edgelayout.results.paper import Paper, Reference, Section
from edgelayout.results.table import Cell, Table
from edgelayout.results.text import Box, Run, Runs, Word, Words

__all__ = [
    "Block",
    "BlockKind",
    "Box",
    "Cell",
    "Chunk",
    "Document",
    "Heading",
    "Label",
    "Page",
    "Paper",
    "Place",
    "Reference",
    "Region",
    "Run",
    "Runs",
    "Section",
    "Table",
    "Word",
    "Words",
    "as_label",
]
