"""What the structure network should say of the page model's regions, by a page set's labels or a file's bookmarks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgelayout.results import HEADINGS, RUNNING_LABELS, Bookmark, Box, Label, Region, UprightPage
from edgelayout.structure.bookmarks import find_bookmarked
from edgelayout.structure.network import KINDS
from edgelayout.structure.seams import continues, is_unfinished
from export.data.pageset import LabelledPage, LabelledRegion

UNKNOWN = -1
# Below this share of bookmarks that are found on their pages, a file's bookmarks say too little about its headings.
LEAST_FOUND_SHARE = 0.8


class Targets(NamedTuple):
    """One row for each region."""

    allowed: NDArray[np.bool_]  # the kinds that it may have; all, if nothing is known
    kind: NDArray[np.int64]  # the likeliest of them
    continues: NDArray[np.int64]  # 1 or 0

    @classmethod
    def unknown(cls, count: int) -> "Targets":
        return cls(np.ones((count, len(KINDS)), bool), *np.full((2, count), UNKNOWN))

    def allow(self, row: int, labels: Sequence[str]) -> None:
        """A running line that is not left out is text."""
        labels = [Label.TEXT if label in RUNNING_LABELS else label for label in labels]
        if labels[0] in KINDS:
            self.allowed[row], self.kind[row] = [kind in labels for kind in KINDS], KINDS.index(Label(labels[0]))


def _true_at(page: LabelledPage, region: Region, word: int) -> LabelledRegion | None:
    if not region.words:
        return None
    x0, y0, x1, y1 = region.words.box(word)
    return next((true for true in page["regions"] if Box(*true["bbox"]).contains((x0 + x1) / 2, (y0 + y1) / 2)), None)


def from_labels(pages: Sequence[UprightPage], labelled: Sequence[LabelledPage], earlier: Sequence[int]) -> Targets:
    by_index = {page["page"]: page for page in labelled}
    regions = [region for page in pages for region in page.regions]
    firsts, lasts = ([_true_at(by_index[r.id.page], r, word) for r in regions] for word in (0, -1))
    # Word's tags end every paragraph at the end of its page, so there they say nothing about a page break.
    blocks = {(true["block"], page["page"]) for page in labelled for true in page["regions"] if "block" in true}
    spans_pages = any((block, index + 1) in blocks for block, index in blocks)
    targets = Targets.unknown(len(regions))
    for row, (region, first, last) in enumerate(zip(regions, firsts, lasts, strict=True)):
        if not first:
            continue
        if last and last["label"] == first["label"]:
            targets.allow(row, [first["label"], *first.get("alternatives", ())])
        before, end = regions[earlier[row]], lasts[earlier[row]]
        if earlier[row] < row and end and first["label"] in (Label.TEXT, Label.LIST_ITEM, Label.FOOTNOTE, *HEADINGS):
            is_same = end is first or first.get("block", UNKNOWN) == end.get("block")
            if spans_pages or before.id.page == region.id.page or not is_unfinished(before):
                targets.continues[row] = is_same
            elif continues(before, region, odds=-np.inf):
                targets.continues[row] = True
    return targets


def from_bookmarks(pages: Sequence[UprightPage], bookmarks: Sequence[Bookmark]) -> Targets | None:
    """What is bookmarked is a heading. Minor headings are not, so of the rest only what cannot be one is known."""
    regions = [region for page in pages for region in page.regions]
    levels = find_bookmarked(pages, bookmarks)
    if len(levels) < max(1, LEAST_FOUND_SHARE * sum(mark.page <= pages[-1].index for mark in bookmarks)):
        return None
    looks = {(region.font, region.font_size) for region in regions if region.id in levels}
    targets = Targets.unknown(len(regions))
    for row, region in enumerate(regions):
        if region.id in levels:
            targets.allow(row, [Label.SECTION_HEADER, Label.TITLE])
        elif region.id.page > 0:
            is_set_apart = (region.font, region.font_size) in looks or all(
                run.bold or run.italic for run in region.runs
            )
            if not is_set_apart or sum(map(str.isalpha, region.text)) == 1 == len(region.text):
                targets.allowed[row] = [kind not in HEADINGS for kind in KINDS]
    return targets
