"""The roles, and how answers are scored against them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout import Role

ROLES = tuple(role.value for role in Role)
NO_ROLE = len(ROLES)
# DocBank has no class for these.
COARSE_NAMES = dict.fromkeys(("figure", "header", "footer", "keywords"), "paragraph") | {"affiliation": "author"}
COARSE = np.array([*(ROLES.index(COARSE_NAMES.get(role, role)) for role in ROLES), NO_ROLE])
# A set of papers has too few dates to score.
UNSCORED = "date"


def confusion(true: NDArray[Any], found: NDArray[Any], coarse: bool) -> NDArray[np.intp]:
    """Counts of words, by true role and found role. A word whose true role is NO_ROLE is left out."""
    if coarse:
        true, found = COARSE[true], COARSE[found]
    size = NO_ROLE + 1
    return np.bincount(true.astype(int) * size + found, minlength=size * size).reshape(size, size)[:NO_ROLE]


def f1_by_role(counts: NDArray[np.intp]) -> dict[str, float]:
    """In percent, for the roles that occur."""
    true, found = counts.sum(axis=1), counts.sum(axis=0)
    return {role: float(200 * counts[n, n] / (true[n] + found[n])) for n, role in enumerate(ROLES) if true[n]}


def macro_f1(counts: NDArray[np.intp]) -> float:
    return float(np.mean([f1 for role, f1 in f1_by_role(counts).items() if role != UNSCORED]))


def group_entropies(found: NDArray[Any], group_of: NDArray[Any]) -> NDArray[np.float64]:
    """The entropy of the roles within each group, in nats. The paper's H(G) is a hundred times their mean."""
    counts = np.zeros((group_of.max(initial=-1) + 1, NO_ROLE + 1))
    np.add.at(counts, (group_of, found), 1)
    counts = counts[counts.any(axis=1)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    entropies: NDArray[np.float64] = (shares * np.log(1 / np.where(shares > 0, shares, 1))).sum(axis=1)
    return entropies
