"""A scholarly paper in its parts."""

from typing import NamedTuple

from edgelayout.results.region import Place


class Section(NamedTuple):
    """A heading and the text up to the next one of any level. Text before the first heading has the heading ""."""

    heading: str  # as printed, with its number
    level: int  # from 1
    text: str  # with a blank line between paragraphs, and without figures, tables, captions and footnotes
    places: tuple[Place, ...]  # of the heading, then of the text


class Reference(NamedTuple):
    """An entry of a paper's bibliography."""

    text: str
    marker: str  # such as "[12]" or "12.", as printed, or ""; it is not in `text`
    places: tuple[Place, ...]


class Paper(NamedTuple):
    """The parts of a scientific paper. A part that was not found is empty."""

    title: str = ""
    authors: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    abstract: str = ""  # with a blank line between paragraphs
    keywords: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    references: tuple[Reference, ...] = ()
