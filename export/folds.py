"""Cross-validation's split of a page set."""

from collections.abc import Sequence

from export.data.pageset import LabelledPage


def split_into_folds(pages: Sequence[LabelledPage], count: int) -> list[list[LabelledPage]]:
    """Folds of about one size. Pages of one document look alike, so they share a fold."""
    documents: dict[str, list[LabelledPage]] = {}
    for page in pages:
        documents.setdefault(page.get("document", page["pdf"]), []).append(page)
    folds: list[list[LabelledPage]] = [[] for _ in range(count)]
    for same in sorted(documents.values(), key=len, reverse=True):
        min(folds, key=len).extend(same)
    return folds
