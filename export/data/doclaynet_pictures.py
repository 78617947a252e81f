"""Add the model-labelled pictures that our DocLayNet sample leaves out: those with no text in them.

IN is the `doclaynet-train` page set.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from export.data.command import run
from export.data.pageset import LabelledPage, LabelledRegion, read_pages

PICTURES_FILE = Path(__file__).with_suffix(".json")


def convert(folder: Path, pictures_file: Path = PICTURES_FILE) -> Iterator[LabelledPage]:
    added = json.loads(pictures_file.read_text(encoding="utf-8"))
    pages = read_pages(folder)
    # Another set's pages were never looked at, and must not be declared complete.
    if missing := added["pictures"].keys() - {page["id"] for page in pages}:
        raise ValueError(f"{folder} lacks {len(missing)} pages that {pictures_file.name} labels")
    for page in pages:
        page["pdf"] = str(folder / page["pdf"])
        for box in added["pictures"].get(page["id"], []):
            page["regions"].append(LabelledRegion(label="picture", bbox=box, model_labelled=True))
        page["textless_pictures_labelled"] = page["id"] not in added["undecided"]
        yield page


if __name__ == "__main__":
    run(convert, __doc__)
