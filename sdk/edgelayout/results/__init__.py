"""The results: immutable, picklable, and independent of the file that they came from."""

from edgelayout.results.document import Block, BlockKind, Chunk, Document, Heading, LeftOut, Place, Reason
from edgelayout.results.page import Artifact, Label, Page, Region, as_label
from edgelayout.results.paper import Paper, Reference, Section
from edgelayout.results.table import Cell, Table
from edgelayout.results.text import Box, Run, Runs, Word, Words

__all__ = [
    "Artifact",
    "Block",
    "BlockKind",
    "Box",
    "Cell",
    "Chunk",
    "Document",
    "Heading",
    "Label",
    "LeftOut",
    "Page",
    "Paper",
    "Place",
    "Reason",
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
