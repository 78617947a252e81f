"""The body in sections. Roles correct the regions' labels; the outline's rules and the reflow then do the rest."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import takewhile

from edgelayout.results import (
    HEADINGS,
    Block,
    BlockKind,
    Bookmark,
    Label,
    Region,
    RegionId,
    Role,
    Run,
    Section,
    UprightPage,
    runs,
)
from edgelayout.structure.network import predict
from edgelayout.structure.outline import find_headings
from edgelayout.structure.paper import labels
from edgelayout.structure.paper.lines import FLOATS, role_of
from edgelayout.structure.reflow import reflow

MAX_HEADING_CHARACTERS = 250
_FLOAT_ROLES = frozenset({Role.TABLE, Role.FIGURE, Role.CAPTION, Role.FOOTNOTE})
_BODY_ROLES = frozenset({Role.SECTION, Role.PARAGRAPH, Role.LIST, Role.EQUATION})
_TEXTS = frozenset({BlockKind.PARAGRAPH, BlockKind.LIST_ITEM, BlockKind.FORMULA, BlockKind.CODE, BlockKind.ASIDE})
# What is bold like a heading, and is none: "Proof.", or a word and a number, as "Lemma 2." and "Table S1."
_STATEMENT = re.compile(r"\w+\.? \(?[A-Z]?\.?\d|(?:Proof|Theorem|Lemma|Definition|Remark|Example|Corollary|Note)")
# A stray role does not take a paragraph of this length out of the body. Lost text is the worse fault.
LEAST_PROSE_CHARACTERS = 200
# One model alone makes a heading only of a line as short as this.
MAX_MISSED_CHARACTERS = 100


def _is_heading(region: Region, role: str) -> bool:
    """Both models have a say: either can add a short heading that the other does not take for something else."""
    is_short = len(region.text) <= MAX_MISSED_CHARACTERS
    if region.label in HEADINGS:
        return role == Role.SECTION or (role in _BODY_ROLES and is_short)
    is_text = region.label in (Label.TEXT, Label.LIST_ITEM, Label.CAPTION)
    return is_text and is_short and set(region.words.roles) == {Role.SECTION}


def _is_running_text(region: Region, role: str) -> bool:
    if region.label in FLOATS or role in _FLOAT_ROLES:
        return False
    return role in _BODY_ROLES or len(region.text) >= LEAST_PROSE_CHARACTERS


def _in_body(region: Region) -> Region:
    """What is not running text becomes an empty picture, across which a paragraph can go on."""
    role = role_of(region)
    if _is_heading(region, role):
        return replace(region, label=Label.SECTION_HEADER)
    if not _is_running_text(region, role):
        return Region(Label.PICTURE, region.bbox, region.score, "", id=region.id)
    return replace(region, label=Label.TEXT) if region.label in (*HEADINGS, Label.FOOTNOTE) else region


def _run_in(block: Block, region: Region | None) -> str:
    """The heading with which a paragraph begins: in a style of its own, and tagged as one or bold with a full stop."""
    if block.kind != BlockKind.PARAGRAPH or not region:
        return ""
    heading = "".join(run.text for run in takewhile(_stands_out, block.runs))
    is_bold = block.runs[0].bold and heading.rstrip().endswith(".") and heading != block.text and heading[0].isupper()
    if not (region.words.roles[:1] == (Role.SECTION,) or (is_bold and not _STATEMENT.match(heading))):
        return ""
    is_whole = heading[-1:].isspace() or not block.text[len(heading) :][:1].isalnum()
    # A block that a numbered heading was cut from begins later than its region.
    is_start = block.text.startswith(region.text[: len(heading)])
    return heading if is_whole and is_start and 2 < len(heading) <= MAX_HEADING_CHARACTERS else ""


def _stands_out(run: Run) -> bool:
    return run.bold or run.italic or run.superscript or run.subscript or not any(map(str.isalpha, run.text))


def _section(heading: Block | None, blocks: Sequence[Block]) -> Section:
    text = "\n\n".join(f"{block.marker} {block.text}".strip() for block in blocks)
    places = tuple(dict.fromkeys(place for block in [*filter(None, [heading]), *blocks] for place in block.places))
    return Section(heading.text, max(heading.level, 1), text, places) if heading else Section("", 1, text, places)


def find_sections(
    pages: Sequence[UprightPage], taken: Set[RegionId], bookmarks: Sequence[Bookmark]
) -> tuple[Section, ...]:
    """`taken` has the regions that belong to the front matter or the references."""
    body = [
        replace(page, regions=tuple(_in_body(region) for region in page.regions if region.id not in taken))
        for page in pages
    ]
    parts: list[tuple[Block | None, list[Block]]] = [(None, [])]
    level = 0
    # The roles have settled each region's kind, so the network only joins regions.
    said = predict(body)
    predictions = {r.id: said[r.id]._replace(kind=r.label) for page in body for r in page.regions}
    for block, region in reflow(body, predictions, find_headings(body, predictions, bookmarks), {}):
        if block.kind == BlockKind.HEADING:
            parts.append((block, []))
            level = max(block.level, 1)
        elif heading := _run_in(block, region):
            rest = block._replace(runs=runs.after(block.runs, len(heading)))
            parts.append((block._replace(runs=(Run(heading.strip()),), level=level + 1), [rest] if rest.runs else []))
        elif block.kind in _TEXTS and not labels.is_note(block.text):
            parts[-1][1].append(block)
    return tuple(_section(part, blocks) for part, blocks in parts if part or blocks)
