"""A document as another author might have set it, for kinds of heading that the sources seldom have."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from edgelayout import Label, Page, Region, Run
from edgelayout.results import Styles
from edgelayout.structure.margins import common_size
from edgelayout.structure.names import DECIMAL

# How laws, rules and contracts number their sections.
NUMBERS = "Sec. {0}-{1}. ", "Section {1}. ", "§ {1}. ", "Art. {1}. - ", "Article {1} – ", "Rule {1}: ", "{0}.{1}. ", ""
# What the page model makes of such headings.
LABELS = Label.TEXT, Label.TEXT, Label.CAPTION, Label.LIST_ITEM, Label.SECTION_HEADER
SCORES = 0.2, 0.8


def with_plain_headings(pages: Sequence[Page], rng: np.random.Generator) -> list[Page]:
    """The bold headings in the size of the text, numbered, and often with a full stop."""
    size = common_size(region for page in pages for region in page.regions)
    number, end, chapter, counter = rng.choice(NUMBERS), rng.choice([".", ".", ":", ""]), rng.integers(1, 30), count(1)

    def plain(region: Region) -> Region:
        if region.label != Label.SECTION_HEADER or not region.text or not all(run.bold for run in region.runs):
            return region
        text = number.format(chapter, next(counter)) + DECIMAL.sub("", region.text, count=1).rstrip(".:") + end
        label, styles = LABELS[rng.integers(len(LABELS))], Styles.pack([Run(text, bold=True)])
        return replace(region, label=label, score=rng.uniform(*SCORES), text=text, styles=styles, font_size=size)

    return [replace(page, regions=tuple(map(plain, page.regions))) for page in pages]
