"""Which roles count as right for a word. A fine label allows one; a coarse label may allow several.

DocBank calls `paragraph` whatever it has no rule for, and so a fifth of all titles, equations and references. To teach
that would give users wrong titles. Such a word is narrowed, or left open, by the region that it lies in.
"""

import re

import numpy as np
from numpy.typing import NDArray

from edgelayout.models.vila.words import BLOCK, LABELS, LINE
from edgelayout.results import Label
from export.models.vila.examples import Example
from export.models.vila.roles import COARSE, NO_ROLE, ROLES


def role_set(*names: str) -> int:
    return sum(1 << ROLES.index(name) for name in names)


ANY = role_set(*ROLES)
PARAGRAPH = ROLES.index("paragraph")
_FINE = np.array([*(1 << n for n in range(NO_ROLE)), ANY])
_COARSE = np.array([*(_FINE[n == COARSE].sum() | 1 << n for n in range(NO_ROLE)), ANY])

# What DocBank's `paragraph` may be, by the label of its region.
_UNRULED: dict[Label | None, int] = {
    None: role_set("paragraph", "figure", "header", "footer", "keywords"),
    Label.CAPTION: role_set("caption"),
    Label.FOOTNOTE: role_set("footnote", "affiliation", "keywords", "date"),
    Label.FORMULA: role_set("equation"),
    Label.LIST_ITEM: role_set("paragraph", "list", "reference", "footnote"),
    Label.PAGE_FOOTER: role_set("footer"),
    Label.PAGE_HEADER: role_set("header"),
    Label.PICTURE: role_set("figure"),
    Label.SECTION_HEADER: role_set("section", "paragraph", "title"),
    Label.TABLE: role_set("table", "paragraph", "figure"),
    Label.TEXT: role_set("paragraph"),
    Label.TITLE: role_set("title"),
}
_FRONT_MATTER = role_set("title", "author", "affiliation", "date", "keywords", "header", "paragraph", "abstract")
# Labels that a template prints before a part are `paragraph` in every set, as in DocBank.
_LEAD = re.compile(r"(abstract|summary|references|bibliography)\W*$|(fig(ure|\.)?|table) ?\S+", re.IGNORECASE)
_KEYWORDS = re.compile(r"key ?words|index terms|subject headings", re.IGNORECASE)
_NUMBERED_HEADING = re.compile(r"([\d.]+|[A-Z]\.|[IVX]+\.) [A-Z]")
_CONTENTS_ENTRY = re.compile(r"(\d+|[A-Z])(\.\d+)*\.? [A-Z][a-z]+\b.* \d{1,3}")
_YEAR = re.compile(r"\b(19|20)\d\d[a-z]?\b")
_ADDRESS = re.compile(r"Univers|Institut|Depart|Dipart|Laborat|School|College|Facult|Cent(er|re)\b")
# Share of a page's list items that must name a year for them to be a bibliography.
MIN_DATED_ITEMS = 0.6
# Words. A byline or an address is shorter; a longer block before the abstract is the abstract.
MAX_ADDRESS_WORDS = 60


def allowed_roles(example: Example, narrow: bool = True) -> NDArray[np.int32]:
    """For each word, a bit for each role that is no error. A word with no label allows any."""
    allowed = (_COARSE if example.coarse else _FINE)[example.roles].astype(np.int32)
    if not (example.coarse and narrow):
        return allowed
    page, roles = example.words, example.roles
    starts = page.starts(BLOCK).tolist()
    spans = [slice(*ends) for ends in zip(starts, [*starts[1:], len(roles)], strict=True)]
    labels, texts = [LABELS[n] for n in page.blocks["label"]], [" ".join(page.texts[span]) for span in spans]
    dated = [bool(_YEAR.search(text)) for label, text in zip(labels, texts, strict=True) if label == Label.LIST_ITEM]
    is_bibliography = sum(dated) >= max(3, MIN_DATED_ITEMS * len(dated))
    in_front = page.is_first
    for span, label, text in zip(spans, labels, texts, strict=True):
        counts = np.bincount(roles[span], minlength=NO_ROLE + 1)[:NO_ROLE]
        is_unruled = roles[span] == PARAGRAPH
        counts[PARAGRAPH] = 0
        main = ROLES[counts.argmax()] if counts.max() >= max(1, is_unruled.sum() / 2) else None
        in_front &= main != "abstract" and (main == "author" or len(is_unruled) <= MAX_ADDRESS_WORDS)
        if label in (Label.PAGE_HEADER, Label.PAGE_FOOTER) or (label and _KEYWORDS.match(text)):
            allowed[span] = role_set("keywords") if _KEYWORDS.match(text) else _UNRULED[label]
            continue
        if main == "author" or (in_front and label == Label.TEXT and _ADDRESS.search(text)):
            meant = role_set("author", "affiliation") | (0 if main else role_set("footnote"))
        elif main:
            meant = int(_COARSE[ROLES.index(main)])
        elif in_front and label in (None, Label.TEXT, Label.SECTION_HEADER, Label.LIST_ITEM):
            meant = _FRONT_MATTER | _UNRULED[label]
        elif label == Label.LIST_ITEM and is_bibliography:
            meant = role_set("reference")
        elif label == Label.SECTION_HEADER and _NUMBERED_HEADING.match(text):
            meant = role_set("section")
        elif label == Label.TABLE and _is_contents(page.texts[span], page.breaks[span]):
            meant = role_set("paragraph")
        else:
            meant = _UNRULED[label]
        allowed[span][is_unruled] = meant
        lead = _LEAD.match(text) or (main == "abstract" and _LEAD.match(page.texts[span.start]))
        if label and lead:
            count = lead[0].count(" ") + 1
            allowed[span][:count][is_unruled[:count]] = role_set("paragraph")
    return allowed


def _is_contents(words: list[str], breaks: NDArray[np.uint8]) -> bool:
    """GLAM calls a table of contents a table. It has no role of its own."""
    lines = [" ".join(line) for line in np.split(np.array(words), np.flatnonzero(breaks >= LINE)[1:])]
    return 2 * sum(bool(_CONTENTS_ENTRY.fullmatch(line)) for line in lines) > len(lines)
