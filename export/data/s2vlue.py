"""Read one split of S2-VLUE (S2-VL, or its editions of DocBank and GROTOAP2) into a word set.

IN is a file such as train-token.json, with labels.json beside it.
"""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from export.data import docbank_tokens
from export.data.boxes import Box
from export.data.command import run
from export.data.pageset import LabelledPage

PAGE_NAME = re.compile(r"(.+)[-_](\d+)(\.[a-z]+)?")
S2_VL_ROLES: dict[str, str | None] = {
    **{role: role for role in ("title", "abstract", "keywords", "section", "paragraph", "list", "equation")},
    **{role: role for role in ("author", "figure", "table", "caption", "header", "footer", "footnote")},
    "bibliography": "reference",
    "algorithm": "paragraph",
}
GROTOAP2_ROLES: dict[str, str | None] = {
    **{role: role for role in ("title", "author", "affiliation", "abstract", "keywords", "equation")},
    **dict.fromkeys(("acknowledgment", "acknowledgments", "conflict_statement", "copyright"), "paragraph"),
    **dict.fromkeys(("editor", "glossary"), "paragraph"),
    # Each of these holds several roles: the body has the headings, and a figure or a table has its caption.
    **dict.fromkeys(("body_content", "figure", "table", "bib_info", "page_number", "title_author", "unknown")),
    "correspondence": "footnote",
    "dates": "date",
    "references": "reference",
    "type": "header",
}


def convert(path: Path) -> Iterator[LabelledPage]:
    labels = {int(key): name.lower() for key, name in json.loads(path.with_name("labels.json").read_bytes()).items()}
    roles = _scheme(set(labels.values()))
    split = json.loads(path.read_bytes())
    try:
        for name, sample in zip(split["files"], split["data"], strict=True):
            if sample["words"]:
                page = _page(name, sample, {key: roles[label] for key, label in labels.items()})
                yield {**page, "coarse": True} if roles is docbank_tokens.ROLES else page
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} does not follow S2-VLUE's schema ({error!r})") from error


def _scheme(labels: set[str]) -> Mapping[str, str | None]:
    """The three sets use some of the same names for different things, so the whole list decides."""
    schemes: list[Mapping[str, str | None]] = [S2_VL_ROLES, docbank_tokens.ROLES, GROTOAP2_ROLES]
    scheme = min(schemes, key=lambda scheme: len(labels - scheme.keys()))
    if unknown := labels - scheme.keys():
        raise ValueError(f"labels.json has labels of no known set: {', '.join(sorted(unknown))}")
    return scheme


def _page(name: str, sample: dict[str, Any], roles: Mapping[int, str | None]) -> LabelledPage:
    rows = list(zip(sample["words"], sample["bbox"], sample["labels"], strict=True))
    kept = [at for at, (text, _, _) in enumerate(rows) if text not in docbank_tokens.NOT_WORDS]
    extent = Box.around(sample["bbox"])
    parts = PAGE_NAME.fullmatch(name)
    page: LabelledPage = {
        "id": name,
        "page": int(parts[2]) if parts else 0,
        # The files do not give the page's size, so the margins are taken to be even.
        "width": extent.x1 + max(extent.x0, 0),
        "height": extent.y1 + max(extent.y0, 0),
        "document": parts[1] if parts else name,
        "words": [Box(*box).with_role(text, roles[label]) for text, box, label in (rows[at] for at in kept)],
    }
    if "line_ids" in sample:
        page["lines"] = _groups(sample["line_ids"], len(rows), kept)
    if "block_ids" in sample:
        page["blocks"] = _groups(sample["block_ids"], len(rows), kept)
    return page


def _groups(numbers: list[float], count: int, kept: list[int]) -> list[int]:
    if len(numbers) != count:
        raise ValueError(f"{len(numbers)} group numbers for {count} words")
    return [int(numbers[at]) for at in kept]


if __name__ == "__main__":
    run(convert, __doc__)
