"""Add the corrected sheets to a folder of stored labels."""

import argparse
import zlib
from collections.abc import Sequence
from pathlib import Path

from export.data.collect import read_text, shingles
from export.data.pageset import LabelledPage
from export.data.stored_labels import StoredPage, read_stored, write_stored
from export.labelling.correct import corrected_pages

HELD_FILES = 7  # one file in this many is kept out of training
# A page with this part of its text on training pages is a copy of a template, and would measure nothing.
SEEN_SHARE = 0.3


def held_files(pages: Sequence[LabelledPage]) -> set[str]:
    """Chosen by their paths and their text, never by their labels."""
    held = {page["document"] for page in pages if zlib.crc32(page["document"].encode()) % HELD_FILES == 0}
    texts = [(p["document"], shingles(read_text(Path(p["pdf"]), slice(p["page"], p["page"] + 1)))) for p in pages]
    while True:
        seen = set[int]().union(*(text for file, text in texts if file not in held))
        if not (copies := {file for file, text in texts if file in held and len(text & seen) > SEEN_SHARE * len(text)}):
            return held
        held -= copies


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", type=Path, help="a folder that export.labelling.choose has written")
    parser.add_argument("labels", type=Path, help="such as export/data/labels")
    options = parser.parse_args(arguments)
    stored = {(page.file, page.page): page for page in read_stored(options.labels)}
    held = held_files(pages := list(corrected_pages(options.sheets)))
    for page in pages:
        stored[page["document"], page["page"]] = StoredPage.of(page, page["document"] in held)
    write_stored(options.labels, stored.values())
    print(f"{len(stored)} pages, of which {sum(page.held for page in stored.values())} are held out")


if __name__ == "__main__":
    main()
