"""The results: immutable, picklable, and independent of the file that they came from. They import no other stage."""

from edgelayout.geometry import Box
from edgelayout.results.blocks import Block, BlockKind, Bookmark, Chunk, Heading, HeadingSource, LeftOut, Reason
from edgelayout.results.cell import CellParagraph
from edgelayout.results.formula import Formula
from edgelayout.results.html_section import HtmlSection
from edgelayout.results.navigation import Destination, Link, Metadata
from edgelayout.results.page import Origin, Page, UprightPage
from edgelayout.results.paper import Paper, Reference, Section
from edgelayout.results.region import HEADINGS, RUNNING_LABELS, Artifact, Label, Place, Region, RegionId, Tag, as_label
from edgelayout.results.styles import Run, Styles
from edgelayout.results.table import Cell, Table
from edgelayout.results.words import Role, Word, Words, as_role

__all__ = [
    "HEADINGS",
    "RUNNING_LABELS",
    "Artifact",
    "Block",
    "BlockKind",
    "Bookmark",
    "Box",
    "Cell",
    "CellParagraph",
    "Chunk",
    "Destination",
    "Formula",
    "Heading",
    "HeadingSource",
    "HtmlSection",
    "Label",
    "LeftOut",
    "Link",
    "Metadata",
    "Origin",
    "Page",
    "Paper",
    "Place",
    "Reason",
    "Reference",
    "Region",
    "RegionId",
    "Role",
    "Run",
    "Section",
    "Styles",
    "Table",
    "Tag",
    "UprightPage",
    "Word",
    "Words",
    "as_label",
    "as_role",
]
