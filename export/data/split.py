"""Split a page set by document: every fifth one, in the order of their names, is held out for measuring."""

import argparse
from pathlib import Path

from export.data.pageset import LabelledPage, read_pages, write_pages

EVERY = 5


def _document(page: LabelledPage) -> str:
    return page.get("document", page["pdf"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the page set")
    parser.add_argument("kept", type=Path, help="page set to write, for training")
    parser.add_argument("held", type=Path, help="page set to write, for measuring")
    options = parser.parse_args()
    pages = read_pages(options.pages)
    for page in pages:
        page["pdf"] = str((options.pages / page["pdf"]).absolute())
    held = set(sorted(set(map(_document, pages)))[::EVERY])
    write_pages(options.kept, (page for page in pages if _document(page) not in held))
    write_pages(options.held, (page for page in pages if _document(page) in held))


if __name__ == "__main__":
    main()
