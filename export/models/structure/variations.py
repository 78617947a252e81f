"""A document as another author might have set it, for kinds of heading and mistake that the sources seldom have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from edgelayout import Label, Page, Region, Run
from edgelayout.regions.markers import is_bullet, split_marker
from edgelayout.results import Styles
from edgelayout.structure.names import DECIMAL

# How laws, rules and contracts number their sections.
NUMBERS = "Sec. {0}-{1}. ", "Section {1}. ", "§ {1}. ", "Art. {1}. - ", "Article {1} – ", "Rule {1}: ", "{0}.{1}. ", ""
# What the page model makes of such headings.
LABELS = Label.TEXT, Label.TEXT, Label.CAPTION, Label.LIST_ITEM, Label.SECTION_HEADER
SCORES = 0.2, 0.8
# It is surer when it takes an item for text.
TEXT_SCORES = 0.4, 0.98
# The share of the documents that are there a second time, with each variation.
VARIED_SHARE = 0.25
MISSED_ITEM_SHARE = 0.25


def _with_plain_headings(pages: Sequence[Page], rng: np.random.Generator) -> list[Page]:
    """The bold headings in the size of the text, numbered, and often with a full stop."""
    size = max((region for page in pages for region in page.regions), key=lambda region: len(region.text)).font_size
    number, end, chapter, counter = rng.choice(NUMBERS), rng.choice([".", ".", ":", ""]), rng.integers(1, 30), count(1)

    def plain(region: Region) -> Region:
        if region.label != Label.SECTION_HEADER or not region.text or not all(run.bold for run in region.runs):
            return region
        text = number.format(chapter, next(counter)) + DECIMAL.sub("", region.text, count=1).rstrip(".:") + end
        label, styles = LABELS[rng.integers(len(LABELS))], Styles.pack([Run(text, bold=True)])
        return replace(region, label=label, score=rng.uniform(*SCORES), text=text, styles=styles, font_size=size)

    return [replace(page, regions=tuple(map(plain, page.regions))) for page in pages]


def _with_headings_as_headers(pages: Sequence[Page], rng: np.random.Generator) -> list[Page]:
    """Where margins are narrow, the page model takes a heading at the top of a page for a running header."""

    def mistaken(page: Page) -> Page:
        if not page.regions or (first := page.regions[0]).label != Label.SECTION_HEADER:
            return page
        header = replace(first, label=Label.PAGE_HEADER, score=rng.uniform(*SCORES))
        return replace(page, regions=(header, *page.regions[1:]))

    return [*map(mistaken, pages)]


def _with_items_as_text(pages: Sequence[Page], rng: np.random.Generator) -> list[Page]:
    """The page model misses an item whose number touches its text, as a "10." does after "9."."""

    def mistaken(region: Region) -> Region:
        marker, begin, _ = split_marker(region.text)
        if region.label != Label.LIST_ITEM or is_bullet(marker) or rng.random() > MISSED_ITEM_SHARE:
            return region
        text = marker + rng.choice(["", " "]) + region.text[begin:]
        styles = region.styles._replace(codes=region.styles.codes[len(region.text) - len(text) :])
        return replace(region, label=Label.TEXT, score=rng.uniform(*TEXT_SCORES), text=text, styles=styles)

    return [replace(page, regions=tuple(map(mistaken, page.regions))) for page in pages]


def variations(pages: Sequence[Page], rng: np.random.Generator) -> Iterator[list[Page]]:
    """Mostly none. The regions keep their places, and so their labels in a page set."""
    for vary in _with_plain_headings, _with_headings_as_headers, _with_items_as_text:
        if rng.random() < VARIED_SHARE and any(page.regions for page in pages):
            varied = vary(pages, rng)
            if any(a.regions != b.regions for a, b in zip(varied, pages, strict=True)):
                yield varied
