"""The printed form of each patent office, from `settings/offices.toml`, and the style that it gives a patent."""

import random
import re
from dataclasses import dataclass, replace
from typing import Any

from ..blocks import Margins
from ..kinds import Kind
from ..settings import load
from ..style import BLACK, Style, random_style
from ..writer import Writer

# Japanese patents set Latin letters, digits and spaces as wide as any other character.
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
# Pages of one office differ by up to this much in each margin, in points.
MARGIN_JITTER = 4


@dataclass(frozen=True)
class Office:
    """A patent draws one item from each list of choices. A `y` is in points from the top, or else from the bottom."""

    margins: list[float]
    gutter: float
    leading: list[float]  # least and most, in ems
    spacings: list[float]  # between paragraphs, in points
    indents: list[float]  # in ems
    justified: float  # the share of patents
    trackings: list[float]  # in ems
    head: list[str]  # the running head's left, middle and right, parted by bars
    sheet_head: list[str]  # over drawings, where it differs
    head_y: float
    has_head_rule: bool
    column_numbers_y: float  # 0 where columns have no numbers
    folio: str
    folio_y: float
    line_numbers: list[str]  # left, right, gutter (left in one column) or empty
    line_step: int
    paragraph_marks: list[str]
    paragraph_form: str  # run-in, hanging or own-line
    claim_marks: list[str]
    claim_form: str  # as for paragraphs, or heading
    heading_align: str
    figure_names: list[str]
    figure_name_align: str  # left, center or any
    table_name: str
    compound_names: list[str]
    masthead: list[list[tuple[str, float, str]]]  # columns of tag, size in ems and text
    fields: list[str]  # of the first page, each after its code
    invention: tuple[str, str]  # the tag and text of field (54)
    abstract: tuple[str, str]  # the tag and text of its heading; with no tag, it runs in
    spine: str  # set sideways in the first page's margin


def _settings(name: str) -> dict[str, Any]:
    own = dict(load("offices")[name])
    return _settings(own.pop("like")) | own if "like" in own else own


OFFICES = {name: Office(**_settings(name)) for name in load("offices")}


def office_of(writer: Writer) -> Office:
    return OFFICES[writer.kind.office]


def with_number(pattern: str, number: int) -> str:
    """Each run of # becomes the number, with zeros in front to fill the run."""
    return re.sub("#+", lambda run: str(number).zfill(len(run[0])), pattern)


def in_office_script(writer: Writer, words: str) -> str:
    return words.translate(FULL_WIDTH) if writer.wording.language == "ja" else words


def patent_style(rng: random.Random, kind: Kind, available: frozenset[str], language: str) -> Style:
    office, style = OFFICES[kind.office], random_style(rng, kind, available, language)
    size = style.body.size
    return replace(
        style,
        margins=Margins(*(margin + rng.uniform(0, MARGIN_JITTER) for margin in office.margins)),
        gutter=office.gutter,
        body=style.body._replace(colour=BLACK, tracking=size * rng.choice(office.trackings)),
        leading=rng.uniform(*office.leading),
        align="justify" if rng.random() < office.justified else "left",
        indent=size * rng.choice(office.indents),
        spacing=rng.choice(office.spacings),
        body_left=0.0,
    )
