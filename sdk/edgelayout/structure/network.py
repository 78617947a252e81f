"""A small network reads the regions of a document, and says what each is and which earlier one it continues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgelayout.models import WEIGHTS, load_helper
from edgelayout.results import RUNNING_LABELS, Label, RegionId, UprightPage
from edgelayout.structure.asides import find_asides
from edgelayout.structure.features import LABELS, features_of
from edgelayout.structure.seams import find_continued

FOLDER = WEIGHTS / "structure"
KINDS = Label.TEXT, Label.LIST_ITEM, Label.SECTION_HEADER, Label.TITLE, Label.FOOTNOTE, Label.CAPTION
KIND_COLUMNS = [LABELS.index(kind) for kind in KINDS]
# The page model's label is overruled only by a kind that is likelier by this share. A score of 1 is never overruled.
LABEL_BONUS = 1
_HEADING, _TITLE = KINDS.index(Label.SECTION_HEADER), KINDS.index(Label.TITLE)
_DECIDED = frozenset({*KINDS, *RUNNING_LABELS})


class Prediction(NamedTuple):
    kind: Label | str  # one of `KINDS` but the title; the region's label if that is a figure's or a class of one's own
    heading: float  # the probability that it is a heading or the title
    is_title: bool
    continues: RegionId | None
    is_aside: bool


Predictions = dict[RegionId, Prediction]


def predict(pages: Sequence[UprightPage]) -> Predictions:
    """For each region of these pages, which may be any part of a document."""
    regions = [region for page in pages for region in page.regions]
    if not regions:
        return {}
    features = features_of(pages)
    kinds, odds = load_helper(FOLDER)(features._asdict())
    given, scores = features.labels[:, KIND_COLUMNS], features.labels[:, len(LABELS) :][:, KIND_COLUMNS]
    kinds = np.where((scores >= 1).any(1, keepdims=True), given, kinds * (1 + LABEL_BONUS * given))
    headings, is_title = kinds[:, _HEADING] + kinds[:, _TITLE], kinds[:, _TITLE] > kinds[:, _HEADING]
    kinds[:, _HEADING], kinds[:, _TITLE] = headings, 0
    columns = (column.tolist() for column in (kinds.argmax(1), headings / kinds.sum(1), is_title))
    earlier = [*find_continued(regions, features.earlier.tolist(), odds.tolist())]
    seams = [range(row + 1, at) for at, row in enumerate(earlier) if row is not None and not regions[at].panel]
    asides = find_asides(pages, regions, seams)
    return {
        region.id: Prediction(
            KINDS[kind] if region.label in _DECIDED else region.label,
            heading,
            title,
            None if row is None else regions[row].id,
            region.id in asides and not region.corrected,
        )
        for region, kind, heading, title, row in zip(regions, *columns, earlier, strict=True)
    }
