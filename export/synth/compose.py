"""A whole document: an opening, a body in its kind's layout, and the furniture of each page."""

import random
from collections.abc import Callable
from dataclasses import replace

from . import layouts, openings, papers, title_pages
from .blocks import Block, Document, PageBreak, height_of
from .decoration import backdrop
from .designs import draw_design, paper_style
from .fonts import can_set
from .furniture import furnish, strip_footnotes
from .kinds import Kind
from .openings import Opening
from .patents import first_page, sheets
from .patents import furniture as patent_furniture
from .patents.offices import patent_style
from .prose import Library
from .stationery import make_room
from .style import draw, random_style
from .typesetters import Typesetter
from .wording import Wording
from .writer import Writer

OPENINGS: dict[str, Callable[[Writer], Opening]] = {
    **openings.OPENINGS,
    **title_pages.OPENINGS,
    **papers.OPENINGS,
    "patent": first_page.first_page,
    "drawings": sheets.drawings,
    "search_report": sheets.search_report,
}
# DocLayNet's pages that are not English are mostly in these languages.
COMMON_LANGUAGES = ("de", "fr", "ja", "zh", "ru")
EUROPEAN_PATENT_LANGUAGES = ("de", "fr")
RIGHT_TO_LEFT_LANGUAGES = ("ar", "fa")


def new_writer(rng: random.Random, kind: Kind, library: Library, typesetter: Typesetter) -> Writer:
    """With a language, a style and wording of its own."""
    families, language = typesetter.families, kind.language or "en"
    languages = [code for code in library.handbook if code != "en" and can_set(code, families)]
    if kind.layout == "patent":
        languages = [code for code in languages if code in EUROPEAN_PATENT_LANGUAGES]
    if languages and rng.random() < kind.foreign:
        language = draw(rng, {code: 5 if code in COMMON_LANGUAGES else 1 for code in languages})
    design = draw_design(rng, kind)
    if kind.layout == "paper":
        style = paper_style(rng, kind, design, families)
    else:
        style = (patent_style if kind.layout == "patent" else random_style)(rng, kind, families, language)
    # Each document leans towards some parts, so that there are pages full of tables, of lists or of formulas.
    kind = replace(kind, parts={part: weight * rng.lognormvariate(0, 0.7) for part, weight in kind.parts.items()})
    wording = Wording(rng, library, language, kind.register, design["field"])
    has_floats = typesetter.has_floats and kind.layout in ("flow", "paper")
    writer = make_room(Writer(rng, kind, style, design, wording, has_floats, style.text_width, style.text_height))
    for what in ("figure", "table", "formula", "footnote"):
        writer.counters[what] = rng.choice([0, rng.randint(0, 25)])
    return writer


def compose(
    rng: random.Random,
    kind: Kind,
    library: Library,
    typesetter: Typesetter,
    body: Callable[[Writer, int, float, list[Block]], list[Block]] = layouts.body,
) -> Document:
    writer = new_writer(rng, kind, library, typesetter)
    if layouts.has_footnotes(writer) and not writer.has_floats:
        strip, margins = writer.em(4, 7), writer.style.margins
        writer = writer.restyled(footnote_strip=strip, margins=margins._replace(bottom=margins.bottom + strip))
        writer = writer.within(writer.width, writer.style.text_height)
    style, language = writer.style, writer.wording.language

    opening = OPENINGS[writer.weighted(kind.openings)](writer.restyled(body_left=0.0))
    page_count = max(int(writer.weighted(kind.page_counts)), opening.own_pages)
    taken = 0.0 if opening.own_pages else height_of(opening.blocks, writer.width)
    blocks = opening.blocks + body(writer, page_count - opening.own_pages, taken, opening.notes)
    if isinstance(blocks[-1], PageBreak):
        blocks.pop()

    placed = [[backdrop(writer, style.paper)] if style.paper else [] for _ in range(opening.bare_pages)]
    for number in range(opening.bare_pages, page_count):
        if kind.layout == "patent":
            placed.append(patent_furniture.furnish(writer, number, has_body=number >= opening.own_pages))
        else:
            placed.append(furnish(writer, number))
    placed[max(opening.bare_pages - 1, 0)] += opening.placed
    for page in placed[opening.own_pages :] if style.footnote_strip else []:
        page += strip_footnotes(writer)
    return Document(
        style.width,
        style.height,
        style.margins,
        language,
        right_to_left=language in RIGHT_TO_LEFT_LANGUAGES,
        hyphenate=style.align == "justify" and rng.random() < 0.7,
        math_family=style.families.math,
        math_letters=style.families.body if rng.random() < 0.85 else None,
        codes=writer.codes,
        body=blocks,
        placed=placed,
    )
