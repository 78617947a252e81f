"""Add the corrected sheets to a folder of stored labels."""

import argparse
import zlib
from collections.abc import Sequence
from pathlib import Path

from export.data.stored_labels import StoredPage, read_stored, write_stored
from export.labelling.correct import corrected_pages

HELD_FILES = 7  # one file in this many is kept out of training, chosen by its path alone


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", type=Path, help="a folder that export.labelling.choose has written")
    parser.add_argument("labels", type=Path, help="such as export/data/labels")
    options = parser.parse_args(arguments)
    stored = {(page.file, page.page): page for page in read_stored(options.labels)}
    for page in corrected_pages(options.sheets):
        is_held = zlib.crc32(page["document"].encode()) % HELD_FILES == 0
        stored[page["document"], page["page"]] = StoredPage.of(page, is_held)
    write_stored(options.labels, stored.values())
    print(f"{len(stored)} pages, of which {sum(page.held for page in stored.values())} are held out")


if __name__ == "__main__":
    main()
