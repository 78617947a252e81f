"""A small network reads all lines of a paper, and says which part each is in and which ones begin a reference."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from edgelayout.models import WEIGHTS, load_helper
from edgelayout.results import Role
from edgelayout.structure.paper.features import features_of
from edgelayout.structure.paper.lines import TaggedLine

FOLDER = WEIGHTS / "paper"
# `paragraph` stands for all else: the body, labels on lines of their own, editors, and publishers' notes.
PARTS = Role.PARAGRAPH, Role.TITLE, Role.AUTHOR, Role.AFFILIATION, Role.ABSTRACT, Role.KEYWORDS, Role.REFERENCE


class Prediction(NamedTuple):
    part: Role
    score: float  # the probability of that part
    begins: bool  # if it is in a reference: it is the first line


Predictions = dict[TaggedLine, Prediction]


def predict(lines: Sequence[TaggedLine]) -> Predictions:
    if not lines:
        return {}
    parts, begins = load_helper(FOLDER)(features_of(lines)._asdict())
    # Lines of one region and size are mostly in one part, so they settle a line on which the network is in doubt.
    looks = [(line.region.id, line.size) for line in lines]
    starts = [at for at, (above, own) in enumerate(pairwise([None, *looks])) if above != own]
    counts = np.diff([*starts, len(lines)])
    parts = (parts + np.repeat(np.add.reduceat(parts, starts) / counts[:, None], counts, axis=0)) / 2
    columns = map(PARTS.__getitem__, parts.argmax(1).tolist()), parts.max(1).tolist(), (begins > 0).tolist()
    return dict(zip(lines, map(Prediction, *columns), strict=True))
