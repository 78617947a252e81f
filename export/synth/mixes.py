"""The mixes of kinds that a set can be drawn from."""

from dataclasses import replace
from typing import Any

from .kinds import BOOK_SIZES, KINDS, OFFICE_SIZES, REPORT_SIZES, Kind

# Blocks and bare edges are about equally common, so that position alone never tells furniture from body.
WEB_EDGES = {
    ("block", "block"): 2.0,
    ("block", "line"): 1.2,
    ("line", "block"): 0.8,
    ("block", "bare"): 0.6,
    ("bare", "block"): 1.0,
    ("bare", "bare"): 4.0,
    ("bare", "line"): 0.8,
    ("line", "bare"): 0.5,
    ("line", "line"): 0.8,
}
DESIGNED_EDGES = {
    ("bare", "bare"): 4.0,
    ("bare", "block"): 2,
    ("bare", "line"): 2,
    ("line", "line"): 1,
    ("block", "line"): 1,
}
JOURNAL_EDGES = {
    ("masthead", "imprint"): 7.0,
    ("masthead", "line"): 1.5,
    ("line", "imprint"): 1,
    ("bare", "imprint"): 0.7,
    ("bare", "bare"): 1.3,
}
OFFICE_PARTS = {"odd_list": 1.4, "small_table": 1.3, "typed_formula": 0.5}
COURSE_PARTS = {**OFFICE_PARTS, "typed_formula": 1.8, "runaround": 0.7, "note": 0.6, "panel": 0.7}
NEWSLETTER_PARTS = {"runaround": 1.5, "inset_quote": 1, "panel": 1.2, "odd_list": 0.7}


def _web(model: str, share: float, parts: dict[str, float], **changes: Any) -> Kind:
    """The first kind of the category `model`, with more parts and the edges of the wider web."""
    kind = next(kind for kind in KINDS if kind.category == model)
    return replace(kind, **{"share": share, "parts": kind.parts | parts, "edges": WEB_EDGES, **changes})


WEB_KINDS = (
    _web(
        "scientific_articles",
        38,
        {"paragraph": 30, "formula": 0.5, "figure": 0.3, "gallery": 0, "references": 0},
        category="journals",
        openings={"journal": 1},
        edges=JOURNAL_EDGES,
        columns={1: 3.5, 2: 6.5},
        sizes=REPORT_SIZES,
        font_size=(8.5, 11.0),
        serif=0.7,
        colourful=0.55,
        footnotes=0.0,
        page_counts=(1,),
    ),
    _web("scientific_articles", 6, {"formula": 1, "typed_formula": 1.5, "small_table": 0.5}, openings={"none": 1}),
    _web(
        "scientific_articles",
        6,
        {**OFFICE_PARTS, "formula": 0.8, "typed_formula": 1.5},
        category="theses",
        openings={"none": 5, "banner": 3, "cover": 1},
        columns={1: 1},
        font_size=(10.5, 12.0),
        footnotes=0.5,
    ),
    _web("government_tenders", 11, {**OFFICE_PARTS, "small_table": 2.5}, category="office_documents", foreign=0.15),
    _web(
        "books",
        9,
        COURSE_PARTS,
        category="courses",
        sizes=(*OFFICE_SIZES * 4, *BOOK_SIZES),
        colourful=0.7,
        footnotes=0.3,
    ),
    _web("books", 3, {"runaround": 0.5}),
    _web("slides", 6, {"odd_list": 6, "small_table": 2, "typed_formula": 1.5}, edges=DESIGNED_EDGES),
    _web("magazines", 4, NEWSLETTER_PARTS, edges=DESIGNED_EDGES),
    _web(
        "magazines",
        6,
        NEWSLETTER_PARTS,
        category="brochures",
        openings={"none": 2, "feature": 2, "bleed": 1, "nameplate": 3},
        edges=DESIGNED_EDGES,
        columns={1: 1},
        sizes=(*OFFICE_SIZES * 2, (792.0, 612.0)),
        font_size=(8.5, 11.5),
        layout="bands",
    ),
    _web("manuals", 3, OFFICE_PARTS),
    _web("financial_reports", 2.5, {"odd_list": 0.3}, footnotes=0.3),
    _web("laws_and_regulations", 2.5, {"small_table": 0.4}),
    _web("forms", 4, {"odd_list": 1, "small_table": 1}),
    _web("letters", 6, {}),
    _web("invoices", 2, {}),
)
MIXES = {"doclaynet": KINDS, "web": WEB_KINDS, "manuals": tuple(k for k in KINDS if k.category == "manuals")}
