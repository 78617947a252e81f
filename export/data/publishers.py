"""Split a word set by publisher: every fourth one, in the order of their numbers of articles, is held out."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from export.data.pageset import LabelledPage, read_pages, write_pages

# Starting from the second largest, so that the largest is trained on.
HELD = slice(1, None, 4)
# Publishers that go by several names, by a part of each name in lower case.
ALIASES = {
    "biomed central": "BMC",
    "elsevier": "Elsevier",
    "frontiers": "Frontiers",
    "mdpi": "MDPI",
    "nature": "Nature",
    "plos": "PLOS",
    "public library of science": "PLOS",
    "springer": "Springer",
    "wiley": "Wiley",
}


def publisher_of(xml: bytes) -> str:
    """The publisher of a JATS article, or its journal if it names none."""
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    name = root.findtext(".//journal-meta//publisher-name") or root.findtext(".//journal-title") or "unknown"
    return next((alias for part, alias in ALIASES.items() if part in name.lower()), " ".join(name.split()))


def held_publishers(pages: Sequence[LabelledPage]) -> set[str]:
    articles = Counter({page["document"]: page["publisher"] for page in pages}.values())
    return set(sorted(articles, key=lambda publisher: (-articles[publisher], publisher))[HELD])


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the word set that export.data.jats_roles wrote")
    parser.add_argument("kept", type=Path, help="word set to write, for training")
    parser.add_argument("held", type=Path, help="word set to write, for measuring")
    options = parser.parse_args(argv)
    pages = read_pages(options.pages)
    if not all("publisher" in page for page in pages):
        parser.error(f"the pages of {options.pages} name no publisher. Make them with export.data.jats_roles.")
    held = held_publishers(pages)
    write_pages(options.kept, (page for page in pages if page["publisher"] not in held))
    write_pages(options.held, (page for page in pages if page["publisher"] in held))
    print("Held out:", "; ".join(sorted(held)))


if __name__ == "__main__":
    main()
